/* A computer player. It thinks inside `step` on every peer, keeps its memory in a region, and
 * writes the same commands as a person does. So it needs no host, and a save or a joiner has all of
 * it. */
#include "survey.h"

enum {
    THINK_TURNS = 16,
    WORKERS = 22,
    FIRST_WAVE = 12,
    WAVE_GROWTH = 8,
    PATIENCE_TURNS = 5400, /* after which it attacks with whatever it has */
    ALARM_TURNS = 90,
    FADE_TURNS = 256
};

/* The commands of one turn, and what is left to spend after them. */
typedef struct {
    town_survey found;
    town_mind *mind;
    ls_rng *rng;
    int32_t turn;
    town_stock stock;
    uint8_t *bytes;
    size_t size, capacity;
} plan;

typedef enum {
    ONE_SLOT,
    OF_A_KIND,
    ALL_FIGHTERS,
    IDLE_FIGHTERS
} choice_kind;

typedef struct {
    choice_kind kind;
    uint32_t which; /* the slot, or the kind */
    const town_survey *found;
} choice;

static bool is_chosen(void *context, uint32_t slot) {
    const choice *who = context;
    const skirmish_unit *unit = &who->found->view.units[slot];
    return unit->owner == who->found->army &&
           (who->kind == ONE_SLOT ? slot == who->which
            : who->kind == OF_A_KIND
                ? unit->kind == who->which
                : town_is_fighter(unit->kind) &&
                      (who->kind == ALL_FIGHTERS || town_is_idle(who->found, slot)));
}

static void command(plan *p, choice_kind kind, uint32_t which, town_command given) {
    choice who = {kind, which, &p->found};
    p->size += town_write(p->found.world, given, is_chosen, &who, p->bytes + p->size,
                          p->capacity - p->size);
}

static void send_to(plan *p, uint32_t slot, uint32_t target) {
    const ls_units *table = &p->found.view.table;
    if (slot != LS_NO_UNIT_SLOT && target != LS_NO_UNIT_SLOT) {
        command(p, ONE_SLOT, slot,
                (town_command){.verb = VERB_SEND,
                               .point = table->positions[target],
                               .target = table->ids[target]});
    }
}

/* What it cannot afford yet, it saves for: later wishes get only what is left beyond that. */
static bool spend_on(plan *p, uint8_t kind) {
    bool affords = town_can_afford(&p->stock, kind) == NULL;
    for (int resource = 0; resource < RESOURCES; resource++) {
        int32_t *amount = &p->stock.amounts[resource];
        *amount = ls_fix_max(ls_fix_sub(*amount, skirmish_traits_of(kind)->cost[resource]), 0);
    }
    return affords;
}

static void train(plan *p, uint8_t kind) {
    uint8_t maker = skirmish_traits_of(kind)->maker;
    if (p->found.unbusy[maker] > 0 &&
        p->found.view.armies[p->found.army].units < p->stock.housing && spend_on(p, kind)) {
        p->found.unbusy[maker]--;
        command(p, OF_A_KIND, maker, (town_command){.verb = VERB_TRAIN, .product = kind});
    }
}

/* This many tiles from home, towards the middle of the map. */
static ls_vec2 in_front(const plan *p, int32_t tiles) {
    ls_fix middle = p->found.view.rules->map_size * LS_FIX_HALF;
    ls_vec2 way = ls_vec2_normalize(ls_vec2_sub((ls_vec2){middle, middle}, p->found.home));
    return ls_vec2_add(p->found.home, ls_vec2_scale(way, ls_fix_from_int(tiles)));
}

/* KIND_COUNT for none. */
static uint8_t next_building(const plan *p) {
    const town_survey *found = &p->found;
    const int32_t *owned = found->owned;
    int32_t spare =
        ls_fix_sub(p->stock.housing, found->trainees + owned[KIND_WORKER] + found->fighters);
    if (spare < 2 * owned[KIND_BARRACKS] + 2 && found->sites[KIND_HOUSE] == 0 &&
        p->stock.housing < found->view.rules->unit_limit) {
        return KIND_HOUSE;
    }
    if (found->far_carrier != LS_NO_UNIT_SLOT && found->sites[KIND_DEPOT] == 0) {
        return KIND_DEPOT;
    }
    int32_t barracks =
        ls_fix_min(owned[KIND_WORKER] / 9, 2) + ls_fix_min(p->stock.amounts[GOLD] / 400, 2);
    if (owned[KIND_BARRACKS] < barracks) {
        return KIND_BARRACKS;
    }
    if (owned[KIND_WORKSHOP] == 0 && found->fighters >= FIRST_WAVE / 2) {
        return KIND_WORKSHOP;
    }
    return owned[KIND_TOWER] < ls_fix_min(p->mind->waves, 3) ? KIND_TOWER : KIND_COUNT;
}

static void build(plan *p) {
    town_survey *found = &p->found;
    uint8_t kind = next_building(p);
    skirmish_resource trade = found->gatherer[WOOD] != LS_NO_UNIT_SLOT ? WOOD : GOLD;
    uint32_t builder = kind == KIND_DEPOT ? found->far_carrier : found->gatherer[trade];
    if (builder == LS_NO_UNIT_SLOT) {
        return;
    }
    if (found->site != LS_NO_UNIT_SLOT && found->builders == 0) { /* its builder is dead */
        send_to(p, builder, found->site);
    } else if (kind != KIND_COUNT && spend_on(p, kind)) {
        ls_vec2 place = kind == KIND_DEPOT ? found->view.table.positions[builder]
                                           : in_front(p, kind == KIND_TOWER ? 12 : 5);
        if (!town_find_plot(found, kind, &place, p->rng)) {
            return;
        }
        command(p, ONE_SLOT, builder,
                (town_command){.verb = VERB_PLACE, .product = kind, .point = place});
    } else {
        return;
    }
    found->gatherer[trade] = LS_NO_UNIT_SLOT; /* or it might be called away at once */
}

/* Three on gold for two on wood, and more on whichever is short. */
static void manage_workers(plan *p) {
    const town_survey *found = &p->found;
    const int32_t *amounts = town_stocks(found->world)[found->army].amounts;
    int32_t surplus = ls_fix_clamp(ls_fix_sub(amounts[GOLD], amounts[WOOD]) / 40, -20, 20);
    int32_t lean = 2 * found->gatherers[GOLD] - 3 * found->gatherers[WOOD] + surplus;
    skirmish_resource wanted = lean > 0 ? WOOD : GOLD;
    uint32_t worker = found->idle_worker;
    if (worker == LS_NO_UNIT_SLOT && ls_fix_abs(lean) > 8) {
        worker = found->gatherer[!wanted];
    }
    if (worker != LS_NO_UNIT_SLOT) {
        uint32_t deposit = town_find_deposit(found, wanted, p->rng);
        bool settles = deposit == LS_NO_UNIT_SLOT && worker == found->idle_worker;
        send_to(p, worker, settles ? town_find_deposit(found, !wanted, p->rng) : deposit);
    }
}

/* Half the time, whatever beats the commonest enemy that it remembers. */
static uint8_t next_fighter(const plan *p) {
    uint32_t commonest = ls_rng_below(p->rng, KIND_BASE);
    bool counters = ls_rng_below(p->rng, 2) == 0;
    for (uint32_t kind = 0; kind < KIND_BASE && counters; kind++) {
        commonest = p->mind->seen[kind] > p->mind->seen[commonest] ? kind : commonest;
    }
    return (uint8_t)((commonest + KIND_BASE - 1) % KIND_BASE);
}

static void raise_army(plan *p) {
    const town_survey *found = &p->found;
    if (found->unrallied != LS_NO_UNIT_SLOT) {
        command(p, ONE_SLOT, found->unrallied,
                (town_command){.verb = VERB_SEND, .point = in_front(p, 15)});
    }
    if (found->owned[KIND_CATAPULT] <= found->fighters / 10) {
        train(p, KIND_CATAPULT);
    }
    for (int32_t barracks = ls_fix_min(found->unbusy[KIND_BARRACKS], 4); barracks > 0; barracks--) {
        train(p, next_fighter(p));
    }
}

static void advance(plan *p, choice_kind who, ls_vec2 place) {
    command(p, who, 0, (town_command){.verb = VERB_ATTACK, .point = place});
}

/* It attacks in waves, each larger than the last that failed. */
static void wage_war(plan *p) {
    const town_survey *found = &p->found;
    town_mind *mind = p->mind;
    int32_t wave = ls_fix_min(FIRST_WAVE + WAVE_GROWTH * ls_fix_clamp(mind->waves, 0, 100),
                              TOWN_MOST_UNITS - WORKERS - 8);
    int32_t waited = ls_fix_sub(p->turn, mind->changed_turn);
    ls_vec2 target;
    if (p->stock.alarm_turn != 0 && ls_fix_sub(p->turn, p->stock.alarm_turn) < ALARM_TURNS) {
        advance(p, IDLE_FIGHTERS, p->stock.alarm_place);
    } else if (!town_find_target(found, &target)) {
        return;
    } else if (mind->attackers == 0) {
        if (found->idle_fighters >= wave || (waited > PATIENCE_TURNS && found->fighters > 0)) {
            mind->attackers = found->fighters;
            mind->changed_turn = p->turn;
            advance(p, ALL_FIGHTERS, target);
        }
    } else if (found->fighters <= mind->attackers / 2) {
        mind->waves = ls_fix_add(mind->waves, 1);
        mind->attackers = 0;
        mind->changed_turn = p->turn;
        command(p, ALL_FIGHTERS, 0, (town_command){.verb = VERB_SEND, .point = in_front(p, 15)});
    } else if (found->idle_fighters > found->fighters / 4) {
        advance(p, IDLE_FIGHTERS, target);
    }
}

static size_t think(const ls_world *world, int32_t army, town_mind *mind, ls_rng *rng, void *bytes,
                    size_t capacity) {
    plan p = {town_look_round(world, army), mind,  rng, (int32_t)ls_world_turns(world),
              town_stocks(world)[army],     bytes, 0,   capacity};
    for (int kind = 0; kind < KIND_BASE; kind++) {
        int32_t faded = ls_fix_sub(mind->seen[kind], p.turn % FADE_TURNS < THINK_TURNS);
        mind->seen[kind] = ls_fix_max(faded, p.found.enemies[kind]);
    }
    if (p.found.owned[KIND_WORKER] < WORKERS) {
        train(&p, KIND_WORKER);
    }
    build(&p);
    manage_workers(&p);
    raise_army(&p);
    wage_war(&p);
    return p.size;
}

static bool is_computer(const ls_world *world, const skirmish_rules *rules, int32_t army) {
    const ls_setup *setup = ls_world_setup(world);
    return army >= rules->seats || (setup->seats != NULL && setup->seats[army].bot);
}

void town_play_computers(const town_realm *realm) {
    const skirmish_battle *battle = realm->battle;
    const skirmish_instance *instance = ls_world_context(realm->world);
    for (int32_t army = (int32_t)(realm->turn % THINK_TURNS); army < battle->rules->armies;
         army += THINK_TURNS) {
        if (is_computer(realm->world, battle->rules, army) &&
            battle->armies[army].standing == ARMY_PLAYING) {
            size_t size = think(realm->world, army, &realm->minds[army], ls_world_rng(realm->world),
                                instance->scratch, instance->scratch_size);
            town_obey(battle, army, instance->scratch, size);
        }
    }
}

/* For a person's seat, as in `lockstep check` and the soak. Outside `step` it can remember nothing,
 * so it takes an army that is large enough for an attack to be on one. */
size_t town_bot(const ls_world *world, int player, ls_rng *rng, void *commands, size_t capacity) {
    skirmish_view view = skirmish_read(world);
    if (player < 0 || player >= view.rules->seats || is_computer(world, view.rules, player) ||
        view.armies[player].standing != ARMY_PLAYING || ls_rng_below(rng, THINK_TURNS) != 0) {
        return 0;
    }
    town_mind mind = {.attackers = view.armies[player].units >= WORKERS + FIRST_WAVE,
                      .changed_turn = (int32_t)ls_world_turns(world)};
    return think(world, player, &mind, rng, commands, capacity);
}
