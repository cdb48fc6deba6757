/* Each unit works through its queue of tasks, and leaves off for a fight if its task allows. */
#include "realm.h"

enum {
    FURTHEST_STATION = 8 * LS_FIX_ONE
};

static bool needs_work(const town_realm *realm, uint32_t slot) {
    return skirmish_is_structure(realm->units[slot].kind) &&
           (realm->jobs[slot].unbuilt != 0 || realm->units[slot].hp < town_traits(realm, slot)->hp);
}

/* Whether the unit's team knows where the other is. An order could otherwise find it by its id. */
static bool knows_of(const town_realm *realm, uint32_t slot, uint32_t other) {
    uint8_t team = realm->battle->teams[slot];
    uint8_t kind = realm->units[other].kind;
    ls_vision vision = ls_vision_read(realm->world);
    ls_sight sight = ls_vision_at(&vision, team, realm->positions[other]);
    return sight >= (town_is_deposit(kind) ? LS_SIGHT_EXPLORED : LS_SIGHT_VISIBLE) ||
           kind == KIND_BASE || realm->battle->teams[other] == team ||
           ls_map_read(realm->world, &TOWN_LANDMARKS, town_landmark_key(team, realm->ids[other])) !=
               NULL;
}

town_task town_task_for(const town_realm *realm, uint32_t slot, ls_vec2 point, ls_unit_id target) {
    uint32_t other = town_slot(realm, target);
    bool works = realm->units[slot].kind == KIND_WORKER;
    if (other != LS_NO_UNIT_SLOT && knows_of(realm, slot, other)) {
        town_task task = {.point = realm->positions[other],
                          .target = target,
                          .product = realm->units[other].kind};
        task.kind = town_is_enemy(realm, slot, other)           ? TASK_ATTACK
                    : !works                                    ? TASK_NONE
                    : town_is_deposit(realm->units[other].kind) ? TASK_GATHER
                    : needs_work(realm, other)                  ? TASK_BUILD
                                                                : TASK_NONE;
        if (task.kind != TASK_NONE) {
            return task;
        }
    }
    return (town_task){.kind = TASK_MOVE, .point = point};
}

static void drop_task_in_hand(const town_realm *realm, uint32_t slot) {
    realm->jobs[slot].progress = 0;
    realm->jobs[slot].started = realm->jobs[slot].in_formation = false;
    realm->units[slot].fighting = false;
    realm->units[slot].target = (ls_unit_id){0};
}

bool town_assign(const town_realm *realm, uint32_t slot, town_task task, bool queued) {
    town_job *job = &realm->jobs[slot];
    if (!queued) {
        ls_list_clear(realm->world, &TOWN_TASKS, &job->tasks);
    }
    bool first = job->tasks.count == 0;
    if (first) {
        drop_task_in_hand(realm, slot);
        job->station = (ls_vec2){0, 0};
    }
    town_task *added =
        task.kind != TASK_NONE && job->tasks.count < TOWN_MOST_TASKS
            ? ls_list_insert(realm->world, &TOWN_TASKS, &job->tasks, job->tasks.count)
            : NULL;
    if (added != NULL) {
        *added = task;
    }
    return added != NULL && first;
}

static void order(const town_realm *realm, uint32_t slot, ls_order given) {
    ls_movement_order(realm->battle->movement, &slot, 1, &given);
}

ls_progress town_approach(const town_realm *realm, uint32_t slot, uint32_t target, ls_fix range) {
    uint8_t kind = realm->units[target].kind;
    order(realm, slot,
          skirmish_is_structure(kind)
              ? (ls_order){.kind = LS_ORDER_FOOTPRINT,
                           .footprint = town_footprint(kind, realm->positions[target]),
                           .range = range}
              : (ls_order){.kind = LS_ORDER_UNIT, .target = realm->ids[target], .range = range});
    return ls_body_progress(realm->world, slot);
}

/* A unit that goes on alone, after a fight or to its next point, keeps its place among the rest. */
static void note_station(const town_realm *realm, uint32_t slot, const town_task *task) {
    town_job *job = &realm->jobs[slot];
    if (job->in_formation && task != NULL) {
        ls_vec2 station = ls_vec2_sub(ls_body_read(realm->world, slot).destination, task->point);
        job->station = ls_vec2_length(station) <= FURTHEST_STATION ? station : (ls_vec2){0, 0};
    }
    job->in_formation = false;
}

static bool walk(const town_realm *realm, uint32_t slot, const town_task *task) {
    if (!realm->jobs[slot].started) {
        order(realm, slot,
              (ls_order){.kind = LS_ORDER_POINT,
                         .point = ls_vec2_add(task->point, realm->jobs[slot].station)});
    }
    ls_progress progress = ls_body_progress(realm->world, slot);
    return progress == LS_PROGRESS_WAITING || progress == LS_PROGRESS_MOVING;
}

/* Buildings stay where they were seen, but a unit is lost in the fog. */
static bool attack(const town_realm *realm, uint32_t slot, town_task *task) {
    uint32_t enemy = town_slot(realm, task->target);
    if (enemy == LS_NO_UNIT_SLOT) {
        return false;
    }
    if (realm->jobs[slot].started && !town_thinks(realm, slot)) {
        return true;
    }
    if (!knows_of(realm, slot, enemy)) {
        return false;
    }
    task->point = realm->positions[enemy];
    town_engage(realm, slot, enemy, false);
    return true;
}

static void stand(const town_realm *realm, uint32_t slot, ls_order_kind kind) {
    if (!realm->jobs[slot].started) {
        order(realm, slot, (ls_order){.kind = kind});
    }
}

/* False once the task is over. */
static bool carry_out(const town_realm *realm, uint32_t slot, town_task *task) {
    switch (task->kind) {
    case TASK_MOVE:
    case TASK_ADVANCE:
        return walk(realm, slot, task);
    case TASK_HOLD: /* until another is queued */
        stand(realm, slot, LS_ORDER_HOLD);
        return realm->jobs[slot].tasks.count == 1;
    case TASK_ATTACK:
        return attack(realm, slot, task);
    case TASK_GATHER:
        return town_gather(realm, slot, task);
    case TASK_BUILD:
        return town_build(realm, slot, task);
    case TASK_TRAIN:
        return town_train(realm, slot, task);
    default:
        return false;
    }
}

/* True while it is fighting of its own accord. */
static bool fights(const town_realm *realm, uint32_t slot, const town_task *task) {
    skirmish_unit *unit = &realm->units[slot];
    town_task_kind kind = task != NULL ? task->kind : TASK_NONE;
    bool alert = kind == TASK_ADVANCE || kind == TASK_HOLD ||
                 (kind == TASK_NONE && unit->kind != KIND_WORKER);
    if (!alert || town_traits(realm, slot)->damage == 0 || !town_thinks(realm, slot)) {
        return alert && unit->fighting;
    }
    bool stays = kind == TASK_HOLD || skirmish_is_structure(unit->kind);
    uint32_t enemy = town_choose_enemy(realm, slot, stays);
    if (enemy == LS_NO_UNIT_SLOT) {
        if (unit->fighting) {
            drop_task_in_hand(realm, slot);
        }
        return false;
    }
    note_station(realm, slot, task);
    unit->fighting = !stays;
    town_engage(realm, slot, enemy, stays);
    return unit->fighting;
}

void town_act(const town_realm *realm, uint32_t slot) {
    town_job *job = &realm->jobs[slot];
    skirmish_unit *unit = &realm->units[slot];
    unit->reload = (uint8_t)(unit->reload - (unit->reload > 0 && town_thinks(realm, slot)));
    town_task *task = ls_list_edit(realm->world, &TOWN_TASKS, &job->tasks, 0);
    if (job->unbuilt != 0 || fights(realm, slot, task)) {
        return;
    }
    if (task == NULL) {
        stand(realm, slot, LS_ORDER_STOP);
    }
    bool over = task != NULL && !carry_out(realm, slot, task);
    job->started = true;
    if (over) {
        /* One that is stuck on its last walk goes on trying, though it is free to fight. */
        bool walked = task->kind == TASK_MOVE || task->kind == TASK_ADVANCE;
        note_station(realm, slot, task);
        ls_list_remove(realm->world, &TOWN_TASKS, &job->tasks, 0);
        drop_task_in_hand(realm, slot);
        job->started = walked && job->tasks.count == 0;
    }
}
