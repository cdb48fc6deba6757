/* A command is COMMAND_BUILD and a kind, or an order, a goal and a selection. */
#include "battle.h"

#include <stdio.h>
#include <string.h>

enum {
    COMMAND_BUILD = ORDER_ATTACK + 1,
    ORDER_HEADER = 1 + sizeof(ls_vec2),
    MOST_ROUTES = 8
};

size_t skirmish_write_order(const ls_world *world, skirmish_order order, ls_vec2 goal,
                            bool (*chosen)(void *context, uint32_t slot), void *context,
                            void *command, size_t capacity) {
    uint8_t *bytes = command;
    if (capacity < ORDER_HEADER) {
        return 0;
    }
    bytes[0] = (uint8_t)order;
    memcpy(bytes + 1, &goal, sizeof goal);
    size_t size =
        ls_selection_write(world, chosen, context, bytes + ORDER_HEADER, capacity - ORDER_HEADER);
    return size > 0 ? ORDER_HEADER + size : 0;
}

size_t skirmish_write_build(skirmish_kind kind, void *command, size_t capacity) {
    const uint8_t bytes[] = {COMMAND_BUILD, (uint8_t)kind};
    if (capacity < sizeof bytes) {
        return 0;
    }
    memcpy(command, bytes, sizeof bytes);
    return sizeof bytes;
}

typedef struct {
    const skirmish_battle *battle;
    int32_t army;
    uint8_t order, route;
    uint32_t count;
} briefing;

static bool takes_orders(const briefing *brief, uint32_t slot) {
    const skirmish_unit *unit = &brief->battle->units[slot];
    return unit->owner == brief->army && unit->kind != KIND_BASE;
}

static void halt(void *context, uint32_t slot) {
    briefing *brief = context;
    if (takes_orders(brief, slot)) {
        skirmish_unit *unit = &brief->battle->units[slot];
        unit->order = ORDER_NONE;
        unit->fighting = false;
        unit->target = (ls_unit_id){0};
        ls_crowd_stop(brief->battle->crowd, slot);
        brief->count++;
    }
}

static void dispatch(void *context, uint32_t slot) {
    const briefing *brief = context;
    if (takes_orders(brief, slot)) {
        skirmish_unit *unit = &brief->battle->units[slot];
        unit->order = brief->order;
        unit->route = brief->route;
        ls_crowd_follow(brief->battle->crowd, slot, skirmish_route_of(brief->battle->rules, unit));
    }
}

static bool is_under_way(const briefing *brief, uint32_t slot) {
    return takes_orders(brief, slot) && brief->battle->units[slot].order != ORDER_NONE;
}

/* Frees the army's routes that nobody follows, and returns one. If all are in use, the smallest
 * group under way is halted for it. */
static uint8_t free_a_route(briefing *brief) {
    const skirmish_battle *battle = brief->battle;
    uint32_t slots = ls_units_read(battle->world).slots;
    uint32_t followers[MOST_ROUTES] = {0};
    for (uint32_t slot = 0; slot < slots; slot++) {
        followers[battle->units[slot].route % MOST_ROUTES] += is_under_way(brief, slot);
    }
    int32_t least = 0;
    for (int32_t route = 0; route < battle->rules->routes; route++) {
        least = followers[route] < followers[least] ? route : least;
        if (followers[route] == 0) {
            ls_route_release(battle->world,
                             (uint32_t)(brief->army * battle->rules->routes + route));
        }
    }
    for (uint32_t slot = 0; slot < slots && followers[least] > 0; slot++) {
        if (is_under_way(brief, slot) && battle->units[slot].route == least) {
            halt(brief, slot);
        }
    }
    return (uint8_t)least;
}

void skirmish_obey(const skirmish_battle *battle, int32_t army, const void *command, size_t size) {
    const uint8_t *bytes = command;
    if (size == 2 && bytes[0] == COMMAND_BUILD && bytes[1] < KIND_BASE) {
        battle->armies[army].building = bytes[1];
    }
    if (size <= ORDER_HEADER || bytes[0] > ORDER_ATTACK) {
        return;
    }
    briefing brief = {.battle = battle, .army = army, .order = bytes[0]};
    ls_selection_read(battle->world, bytes + ORDER_HEADER, size - ORDER_HEADER, halt, &brief);
    if (brief.count == 0 || brief.order == ORDER_NONE) {
        return;
    }
    ls_vec2 goal;
    memcpy(&goal, bytes + 1, sizeof goal);
    brief.route = free_a_route(&brief);
    ls_route_request(battle->world, (uint32_t)(army * battle->rules->routes + brief.route), goal);
    ls_selection_read(battle->world, bytes + ORDER_HEADER, size - ORDER_HEADER, dispatch, &brief);
}

static void count_unit(void *context, uint32_t slot) {
    (void)slot;
    ++*(int *)context;
}

bool skirmish_describe_selection(const ls_world *world, const char *verb, const void *selection,
                                 size_t size, char *text, size_t capacity) {
    int count = 0;
    if (ls_selection_read(world, selection, size, count_unit, &count) != LS_OK) {
        return false;
    }
    size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%s%d unit%s: %s", used > 0 ? "; " : "", count,
             count == 1 ? "" : "s", verb);
    return true;
}

void skirmish_describe_point(const char *preposition, ls_vec2 point, char *text, size_t capacity) {
    size_t used = strlen(text);
    snprintf(text + used, capacity - used, " %s (%d, %d)", preposition, (int)(point.x / LS_FIX_ONE),
             (int)(point.y / LS_FIX_ONE));
}

void swarm_describe(const ls_world *world, const void *command, size_t size, char *text,
                    size_t capacity) {
    static const char *const verbs[] = {"stop", "move", "attack"};
    const uint8_t *bytes = command;
    if (size == 2 && bytes[0] == COMMAND_BUILD && bytes[1] < KIND_BASE) {
        snprintf(text, capacity, "build %ss", skirmish_traits_of(bytes[1])->name);
    } else if (size > ORDER_HEADER && bytes[0] <= ORDER_ATTACK &&
               skirmish_describe_selection(world, verbs[bytes[0]], bytes + ORDER_HEADER,
                                           size - ORDER_HEADER, text, capacity) &&
               bytes[0] != ORDER_NONE) {
        ls_vec2 goal;
        memcpy(&goal, bytes + 1, sizeof goal);
        skirmish_describe_point("towards", goal, text, capacity);
    }
}
