/* A message is any number of commands: each an town_command, the size of a selection in two
 * bytes, and that selection. People and computers alike are obeyed through here. */
#include "realm.h"

#include <stdio.h>
#include <string.h>

enum {
    HEAD_SIZE = sizeof(town_command) + sizeof(uint16_t),
    SITE_HEALTH = 10 /* percent */
};

size_t town_write(const ls_world *world, town_command command,
                  bool (*chosen)(void *context, uint32_t slot), void *context, void *bytes,
                  size_t capacity) {
    if (capacity < HEAD_SIZE) {
        return 0;
    }
    uint8_t *head = bytes;
    size_t room = capacity - HEAD_SIZE;
    uint16_t size = (uint16_t)ls_selection_write(world, chosen, context, head + HEAD_SIZE,
                                                 room < UINT16_MAX ? room : UINT16_MAX);
    memcpy(head, &command, sizeof command);
    memcpy(head + sizeof command, &size, sizeof size);
    return size > 0 ? HEAD_SIZE + size : 0;
}

/* A command, and those of its units that belong to its sender. */
typedef struct {
    const town_realm *realm;
    int32_t army;
    town_command command;
    uint32_t *slots;
    uint32_t count;
} briefing;

static void enlist(void *context, uint32_t slot) {
    briefing *brief = context;
    if (brief->realm->units[slot].owner == brief->army) {
        brief->slots[brief->count++] = slot;
    }
}

static town_task task_from(const briefing *brief, uint32_t slot) {
    const town_command *command = &brief->command;
    if (command->verb == VERB_STOP || command->verb == VERB_HOLD) {
        return (town_task){.kind = command->verb == VERB_HOLD ? TASK_HOLD : TASK_NONE};
    }
    town_task task = town_task_for(brief->realm, slot, command->point, command->target);
    bool advances = command->verb == VERB_ATTACK && task.kind != TASK_ATTACK;
    return advances ? (town_task){.kind = TASK_ADVANCE, .point = command->point} : task;
}

static void drop_last_trainee(const town_realm *realm, uint32_t slot) {
    town_job *job = &realm->jobs[slot];
    const town_task *last =
        ls_list_read(realm->world, &TOWN_TASKS, &job->tasks, job->tasks.count - 1);
    if (last != NULL) {
        town_pay(town_stock_of(realm, slot), (uint8_t)last->product, -1);
        ls_list_remove(realm->world, &TOWN_TASKS, &job->tasks, job->tasks.count - 1);
        job->progress = (int16_t)(job->tasks.count > 0 ? job->progress : 0);
    }
}

static void direct_building(const briefing *brief, uint32_t slot) {
    const town_command *command = &brief->command;
    if (command->verb == VERB_SEND) {
        brief->realm->jobs[slot].rally =
            (town_task){.kind = TASK_MOVE, .point = command->point, .target = command->target};
    } else if (command->verb == VERB_STOP) {
        drop_last_trainee(brief->realm, slot);
    }
}

/* Those who set out for the point now do so as one group. */
static void direct(const briefing *brief) {
    const town_realm *realm = brief->realm;
    uint32_t marchers = 0;
    for (uint32_t i = 0; i < brief->count; i++) {
        uint32_t slot = brief->slots[i];
        if (skirmish_is_structure(realm->units[slot].kind)) {
            direct_building(brief, slot);
            continue;
        }
        town_task task = task_from(brief, slot);
        if (town_assign(realm, slot, task, brief->command.queued != 0) &&
            (task.kind == TASK_MOVE || task.kind == TASK_ADVANCE)) {
            realm->jobs[slot].started = realm->jobs[slot].in_formation = true;
            brief->slots[marchers++] = slot;
        }
    }
    ls_movement_order(realm->battle->movement, brief->slots, marchers,
                      &(ls_order){.kind = LS_ORDER_POINT, .point = brief->command.point});
}

/* Builders who were gathering go back to it afterwards. */
static void send_builder(const briefing *brief, uint32_t slot, uint32_t site) {
    const town_realm *realm = brief->realm;
    town_job *job = &realm->jobs[slot];
    const town_task *last =
        ls_list_read(realm->world, &TOWN_TASKS, &job->tasks, job->tasks.count - 1);
    town_task after = last != NULL && last->kind == TASK_GATHER ? *last : (town_task){0};
    if (after.kind == TASK_GATHER && job->tasks.count > 1) {
        ls_list_remove(realm->world, &TOWN_TASKS, &job->tasks, job->tasks.count - 1);
    }
    town_assign(realm, slot, town_task_for(realm, slot, realm->positions[site], realm->ids[site]),
                brief->command.queued != 0);
    town_assign(realm, slot, after, true);
}

/* The army's own units make way, but anyone else's stop it. */
static void place(const briefing *brief) {
    const town_realm *realm = brief->realm;
    uint8_t kind = brief->command.product;
    const skirmish_traits *traits = skirmish_traits_of(kind);
    town_stock *stock = &realm->stocks[brief->army];
    ls_rect tiles = town_footprint(kind, brief->command.point);
    ls_body_filter others = {
        .skip_teams = UINT64_C(1) << (realm->battle->armies[brief->army].team % LS_MAX_TEAMS)};
    uint32_t workers = 0;
    for (uint32_t i = 0; i < brief->count; i++) {
        if (realm->units[brief->slots[i]].kind == KIND_WORKER) {
            brief->slots[workers++] = brief->slots[i];
        }
    }
    if (workers == 0 || traits->maker != KIND_WORKER || town_can_afford(stock, kind) != NULL ||
        town_can_place(realm->world, brief->army, kind, brief->command.point) != NULL ||
        ls_bodies_on_footprint(realm->battle->movement, tiles, &others)) {
        return;
    }
    uint32_t site = skirmish_raise(realm->battle, brief->army, kind, town_middle(tiles));
    if (site == LS_NO_UNIT_SLOT) {
        return;
    }
    town_pay(stock, kind, 1);
    stock->buildings = ls_fix_add(stock->buildings, 1);
    realm->jobs[site].unbuilt = traits->turns;
    realm->units[site].hp = (int16_t)(traits->hp * SITE_HEALTH / 100);
    realm->battle->sights[site] = TOWN_SITE_SIGHT;
    for (uint32_t i = 0; i < workers; i++) {
        send_builder(brief, brief->slots[i], site);
    }
}

static void train(const briefing *brief) {
    const town_realm *realm = brief->realm;
    uint8_t kind = brief->command.product;
    uint32_t best = LS_NO_UNIT_SLOT;
    uint32_t shortest = TOWN_MOST_TRAINEES;
    for (uint32_t i = 0; i < brief->count; i++) {
        const town_job *job = &realm->jobs[brief->slots[i]];
        if (realm->units[brief->slots[i]].kind == skirmish_traits_of(kind)->maker &&
            job->unbuilt == 0 && job->tasks.count < shortest) {
            shortest = job->tasks.count;
            best = brief->slots[i];
        }
    }
    town_stock *stock = &realm->stocks[brief->army];
    if (best != LS_NO_UNIT_SLOT && !skirmish_is_structure(kind) &&
        town_can_afford(stock, kind) == NULL) {
        town_assign(realm, best, (town_task){.kind = TASK_TRAIN, .product = kind}, true);
        town_pay(stock, kind, realm->jobs[best].tasks.count > shortest);
    }
}

/* A site that is given up is paid back, and so are trainees. */
static void demolish(const briefing *brief) {
    const town_realm *realm = brief->realm;
    for (uint32_t i = 0; i < brief->count; i++) {
        uint32_t slot = brief->slots[i];
        if (town_traits(realm, slot)->maker == KIND_WORKER) {
            town_pay(&realm->stocks[brief->army], realm->units[slot].kind,
                     -(realm->jobs[slot].unbuilt != 0));
            for (int trainee = 0; trainee < TOWN_MOST_TRAINEES; trainee++) {
                drop_last_trainee(realm, slot);
            }
            skirmish_remove(realm->battle, slot);
        }
    }
}

/* Gives the size of the first command with its selection, or 0 if its head is not valid. */
static size_t read_head(const uint8_t *bytes, size_t size, town_command *command) {
    uint16_t selection_size;
    if (size < HEAD_SIZE) {
        return 0;
    }
    memcpy(command, bytes, sizeof *command);
    memcpy(&selection_size, bytes + sizeof *command, sizeof selection_size);
    bool valid = selection_size <= size - HEAD_SIZE && command->verb < VERB_COUNT &&
                 command->product < KIND_COUNT;
    return valid ? HEAD_SIZE + (size_t)selection_size : 0;
}

void town_obey(const skirmish_battle *battle, int32_t army, const void *commands, size_t size) {
    town_realm realm = town_open(battle);
    const skirmish_instance *instance = ls_world_context(battle->world);
    const uint8_t *bytes = commands;
    for (int count = 0; count < TOWN_MOST_COMMANDS; count++) {
        briefing brief = {.realm = &realm, .army = army, .slots = instance->slots};
        size_t length = read_head(bytes, size, &brief.command);
        if (length == 0 || ls_selection_read(battle->world, bytes + HEAD_SIZE, length - HEAD_SIZE,
                                             enlist, &brief) != LS_OK) {
            return;
        }
        uint8_t verb = brief.command.verb;
        (verb == VERB_PLACE      ? place
         : verb == VERB_TRAIN    ? train
         : verb == VERB_DEMOLISH ? demolish
                                 : direct)(&brief);
        bytes += length;
        size -= length;
    }
}

void town_describe(const ls_world *world, const void *commands, size_t size, char *text,
                   size_t capacity) {
    static const char *const verbs[VERB_COUNT] = {"stop",  "hold",  "go",      "attack",
                                                  "place", "train", "demolish"};
    const uint8_t *bytes = commands;
    for (int count = 0; count < TOWN_MOST_COMMANDS; count++) {
        town_command command;
        size_t length = read_head(bytes, size, &command);
        if (length == 0) {
            return;
        }
        uint8_t verb = command.verb;
        bool makes = verb == VERB_PLACE || verb == VERB_TRAIN;
        char words[48];
        snprintf(words, sizeof words, "%s%s%s%s", command.queued ? "then " : "", verbs[verb],
                 makes ? " " : "", makes ? skirmish_traits_of(command.product)->name : "");
        if (!skirmish_describe_selection(world, words, bytes + HEAD_SIZE, length - HEAD_SIZE, text,
                                         capacity)) {
            return;
        }
        bool aims = verb == VERB_SEND || verb == VERB_ATTACK;
        if (aims && command.target.bits != 0) {
            size_t used = strlen(text);
            snprintf(text + used, capacity - used, "%s unit %lu", verb == VERB_SEND ? " to" : "",
                     (unsigned long)command.target.bits);
        } else if (aims || verb == VERB_PLACE) {
            skirmish_describe_point(aims ? "towards" : "at", command.point, text, capacity);
        }
        bytes += length;
        size -= length;
    }
}
