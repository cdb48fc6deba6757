/* A computer player. It knows where the bases are, as everyone does, and otherwise only what its
 * team can see. It keeps no memory: idle units are all the plan that it needs. */
#include "battle.h"

enum {
    TURNS_BETWEEN_DECISIONS = 24,
    GUARD_TILES = 10
};

typedef struct {
    skirmish_view view;
    int32_t army;
    int32_t idle;
    int32_t seen[KIND_COUNT]; /* enemies */
    int32_t intruders;
    ls_vec2 intruder; /* the nearest to home */
    bool calls_everyone;
} survey;

static bool is_called(void *context, uint32_t slot) {
    const survey *found = context;
    const skirmish_unit *unit = &found->view.units[slot];
    return unit->owner == found->army && unit->kind != KIND_BASE &&
           (found->calls_everyone || (unit->order == ORDER_NONE && !unit->fighting));
}

static void look_round(const ls_world *world, survey *found) {
    const skirmish_view *view = &found->view;
    const skirmish_army *army = &view->armies[found->army];
    ls_vision vision = ls_vision_read(world);
    ls_fix camp = ls_vec2_distance(skirmish_camp_place(army->home, view->rules->units), army->home);
    ls_fix guarded = ls_fix_add(camp, ls_fix_from_int(GUARD_TILES));
    int64_t nearest = INT64_MAX;
    for (uint32_t slot = 0; slot < view->table.slots; slot++) {
        const skirmish_unit *unit = &view->units[slot];
        ls_vec2 position = view->table.positions[slot];
        if (view->table.ids[slot].bits == 0 || unit->owner >= view->rules->armies) {
            continue;
        }
        found->idle += is_called(found, slot);
        if (view->armies[unit->owner].team == army->team || unit->kind == KIND_BASE ||
            ls_vision_at(&vision, army->team, position) != LS_SIGHT_VISIBLE) {
            continue;
        }
        found->seen[unit->kind % KIND_COUNT]++;
        int64_t distance = ls_vec2_distance_squared(position, army->home).raw;
        found->intruders += distance < ls_wide_product(guarded, guarded).raw;
        if (distance < nearest) {
            nearest = distance;
            found->intruder = position;
        }
    }
}

/* Whatever beats the commonest enemy in sight, unless the dice say otherwise. */
static skirmish_kind kind_to_build(const survey *found, ls_rng *rng) {
    uint32_t commonest = ls_rng_below(rng, KIND_BASE);
    bool counters = ls_rng_below(rng, 2) == 0;
    for (uint32_t kind = 0; kind < KIND_BASE && counters; kind++) {
        commonest = found->seen[kind] > found->seen[commonest] ? kind : commonest;
    }
    return (skirmish_kind)((commonest + KIND_BASE - 1) % KIND_BASE);
}

/* The nearest enemy's home; with no enemy, anywhere. */
static ls_vec2 place_to_attack(const survey *found, ls_rng *rng) {
    const skirmish_view *view = &found->view;
    const skirmish_army *own = &view->armies[found->army];
    ls_vec2 place;
    place.x = ls_rng_between(rng, 0, ls_fix_from_int(view->rules->map_size));
    place.y = ls_rng_between(rng, 0, ls_fix_from_int(view->rules->map_size));
    int64_t nearest = INT64_MAX;
    for (int32_t number = 0; number < view->rules->armies; number++) {
        const skirmish_army *other = &view->armies[number];
        int64_t distance = ls_vec2_distance(other->home, own->home);
        distance += ls_rng_below(rng, 4 * LS_FIX_ONE);
        if (other->standing == ARMY_PLAYING && other->team != own->team && distance < nearest) {
            nearest = distance;
            place = other->home;
        }
    }
    return place;
}

size_t skirmish_bot(const ls_world *world, int player, ls_rng *rng, void *command,
                    size_t capacity) {
    if (((const skirmish_instance *)ls_world_context(world))->rules.economy) {
        return town_bot(world, player, rng, command, capacity);
    }
    if (ls_rng_below(rng, TURNS_BETWEEN_DECISIONS) != 0) {
        return 0;
    }
    survey found = {.view = skirmish_read(world), .army = player};
    const skirmish_rules *rules = found.view.rules;
    if (player < 0 || player >= rules->armies ||
        found.view.armies[player].standing != ARMY_PLAYING) {
        return 0;
    }
    look_round(world, &found);
    if (ls_rng_below(rng, 4) == 0) {
        return skirmish_write_build(kind_to_build(&found, rng), command, capacity);
    }
    ls_vec2 goal = found.intruder;
    if (found.intruders > 0) {
        found.calls_everyone = found.intruders > rules->units / 4 && ls_rng_below(rng, 8) == 0;
        if (found.idle <= rules->units / 50 && !found.calls_everyone) {
            return 0;
        }
    } else if (found.idle > ls_rng_between(rng, rules->units / 5, rules->units - 1)) {
        goal = place_to_attack(&found, rng);
        if (ls_world_turns(world) < rules->shield) { /* no use besieging it yet */
            goal = ls_vec2_lerp(found.view.armies[player].home, goal,
                                ls_rng_between(rng, LS_FIX_ONE * 2 / 5, LS_FIX_ONE * 3 / 4));
        }
    } else {
        return 0;
    }
    return skirmish_write_order(world, ORDER_ATTACK, goal, is_called, &found, command, capacity);
}
