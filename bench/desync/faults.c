/* Two instances of a game play the same events, and single bits are flipped in one of them. The
 * flips are made here, behind the library's back, and each report is checked against the byte. */
#include "desync/pages.h"

#include "base/error.h"
#include "base/memory.h"
#include "timeline/event_codec.h"
#include "timeline/transfer.h"
#include "world/place.h"
#include "world/sweep.h"

#include <stdlib.h>

enum {
    FAULTS = 100000,
    GAME_SECONDS = 8, /* a real game gets as many faults as fit */
    GAME_REPAIRS = 20,
    TIMED_REPAIRS = 7,
    MATCH_TURNS = 3000,
    PLAYERS = 2,
    UNIT_COUNT = 4000,
    CELL_COUNT = 16384
};

typedef struct unit {
    ls_vec2 position;
    int32_t hp;
    ls_angle facing;
    uint8_t ammo[2];
} unit;

static const ls_field unit_fields[] = {
    LS_FIELD(unit, position, LS_TYPE_VEC2),
    LS_FIELD(unit, hp, LS_TYPE_I32),
    LS_FIELD(unit, facing, LS_TYPE_ANGLE),
    LS_FIELD(unit, ammo, LS_TYPE_U8),
    {0},
};
static const ls_field cell_fields[] = {LS_VALUE_FIELD(LS_TYPE_U16), {0}};
static const ls_region UNITS = {.name = "units", .item_size = sizeof(unit), .fields = unit_fields};
static const ls_region CELLS = {
    .name = "cells", .item_size = sizeof(uint16_t), .fields = cell_fields, .tracked = true};

static ls_result sample_init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_result result = ls_world_add(world, &UNITS, UNIT_COUNT);
    return result == LS_OK ? ls_world_add(world, &CELLS, CELL_COUNT) : result;
}

static void sample_step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    ls_rng *rng = ls_world_rng(world);
    unit *moved = (unit *)ls_world_edit(world, &UNITS) + ls_rng_below(rng, UNIT_COUNT);
    moved->position.x = ls_fix_add(moved->position.x, (ls_fix)ls_rng_below(rng, LS_FIX_ONE));
    ++*(uint16_t *)ls_world_edit_items(world, &CELLS, ls_rng_below(rng, CELL_COUNT), 1);
}

static const ls_game sample = {.name = "sample", .init = sample_init, .step = sample_step};

typedef struct pair {
    const ls_game *game;
    ls_timeline *good;
    ls_timeline *bad;
    ls_rng rng;
    ls_buffer events;
    uint8_t *command;
    bool armed;      /* the next step of `bad` ends with a flip */
    ls_store *store; /* where the last one fell */
    size_t offset;
    ls_error error;
} pair;

typedef struct tally {
    int64_t faults, missed, misnamed, late, unhealed, overwritten, clean_turns, false_alarms;
} tally;

/* Without regions of its own, a game has its generator to spoil. */
static size_t size_if_spoilable(const ls_world *world, size_t index) {
    const ls_store *store = &world->stores[index];
    bool spoilable = !store->internal || index == LS_STORE_RNG;
    return spoilable ? store->count * store->region.item_size : 0;
}

static void flip(pair *p, ls_world *world) {
    size_t total = 0;
    for (size_t i = 0; i < world->store_count; i++) {
        total += size_if_spoilable(world, i);
    }
    size_t index = 0;
    p->offset = ls_rng_below(&p->rng, (uint32_t)total);
    for (; p->offset >= size_if_spoilable(world, index); index++) {
        p->offset -= size_if_spoilable(world, index);
    }
    p->store = &world->stores[index];
    p->store->live[p->offset] ^= (uint8_t)(1 << ls_rng_below(&p->rng, 8));
    p->armed = false;
}

/* The game's context is its own, so the pair travels as the allocator's. */
static void spoiling_step(ls_world *world, const ls_turn *turn) {
    pair *p = ls_world_allocator(world)->context;
    p->game->step(world, turn);
    if (p->armed) {
        flip(p, world);
    }
}

static bool start_pair(pair *p, const ls_game *game) {
    ls_game spoiling = *game;
    spoiling.step = spoiling_step;
    *p = (pair){.game = game, .command = malloc((size_t)LS_MAX_COMMAND_SIZE)};
    ls_rng_seed(&p->rng, 1);
    ls_setup setup = {.seed = 1, .players = PLAYERS};
    ls_timeline_def def = {.game = game, .setup = &setup, .allocator = {.context = p}};
    ls_error_set(&p->error, LS_ERROR_MEMORY, "Out of memory.");
    p->good = p->command == NULL ? NULL : ls_timeline_create(&def, &p->error);
    def.game = &spoiling;
    p->bad = p->good == NULL ? NULL : ls_timeline_create(&def, &p->error);
    return p->bad != NULL;
}

static void end_pair(pair *p) {
    ls_timeline_destroy(p->good);
    ls_timeline_destroy(p->bad);
    ls_buffer_free(&p->events);
    free(p->command);
}

static bool is_over(const pair *p) {
    return ls_timeline_turns(p->good) >= ls_timeline_end(p->good);
}

static bool restart_if_due(pair *p) {
    if (!is_over(p) && ls_timeline_turns(p->good) < MATCH_TURNS) {
        return true;
    }
    return ls_timeline_restart(p->good, &p->error) == LS_OK &&
           ls_timeline_restart(p->bad, &p->error) == LS_OK;
}

static bool run_turn(pair *p, bool with_fault) {
    int64_t turn = ls_timeline_turns(p->good);
    ls_timeline_settle(p->good, turn);
    ls_timeline_settle(p->bad, turn);
    ls_buffer_clear(&p->events);
    for (int i = 0; turn == 0 && i < PLAYERS; i++) {
        ls_event_write(&p->events, &(ls_event){.kind = LS_EVENT_JOIN, .player = i});
    }
    for (int i = 0; p->game->bot != NULL && i < PLAYERS; i++) {
        ls_event event = {.kind = LS_EVENT_MESSAGE, .player = i, .data = p->command};
        event.size = p->game->bot(ls_timeline_world(p->good), i, &p->rng, p->command,
                                  (size_t)LS_MAX_COMMAND_SIZE);
        if (event.size > 0 && ls_event_check(&event, NULL) == LS_OK) {
            ls_event_write(&p->events, &event);
        }
    }
    ls_bytes events = ls_buffer_bytes(&p->events);
    bool ran = ls_timeline_run(p->good, events, 0, &p->error) == LS_OK;
    p->armed = with_fault;
    return ran && ls_timeline_run(p->bad, events, 0, &p->error) == LS_OK;
}

static bool agree(const pair *p) {
    return ls_timeline_checksum(p->good) == ls_timeline_checksum(p->bad);
}

static bool is_byte_sound(const pair *p) {
    const uint8_t *good = ls_world_read(ls_timeline_world(p->good), &p->store->region);
    return good[p->offset] == p->store->live[p->offset];
}

/* The name must lead back to the flipped byte. One from a library's hook cannot be read back. */
static bool names_the_byte(const pair *p, const char *name) {
    const ls_world *world = ls_timeline_world(p->bad);
    ls_span span;
    if (p->store->region.name_place != NULL) {
        ls_place place;
        ls_place_at(world, p->store, p->offset, &place);
        return strcmp(place.name, name) == 0;
    }
    return ls_place_find(world, name, &span) && span.store == p->store &&
           p->offset - span.offset < span.size && span.size <= sizeof(uint64_t);
}

/* Takes the sweep's findings; false if there are none. */
static bool take_findings(pair *p, bool *named) {
    bool any = false;
    ls_field_difference field;
    while (ls_timeline_take_stray_field(p->bad, &field)) {
        *named = *named || (p->store != NULL && names_the_byte(p, field.place));
        any = true;
    }
    return any;
}

static bool heal(pair *p, bool *named) {
    int64_t turn = ls_timeline_turns(p->bad) - 1;
    uint64_t checksum = 0;
    ls_difference difference;
    if (ls_timeline_probe(p->bad, turn, &checksum, &difference, &p->error) != LS_OK) {
        return false;
    }
    take_findings(p, named);
    for (uint32_t i = 0; i < difference.count; i++) {
        *named = *named || names_the_byte(p, difference.fields[i].place);
    }
    return ls_timeline_roll_back(p->bad, turn, &p->error) == LS_OK &&
           ls_timeline_run(p->bad, ls_buffer_bytes(&p->events), 0, &p->error) == LS_OK;
}

static bool try_fault(pair *p, tally *t) {
    bool named = false;
    bool found = false;
    int turns = 0;
    do {
        if (!run_turn(p, turns++ == 0)) {
            return false;
        }
        found = take_findings(p, &named) || !agree(p);
    } while (!found && !is_byte_sound(p) && turns <= LS_SWEEP_TURNS && !is_over(p));
    if (!found && is_over(p)) {
        ls_timeline_sweep(p->bad);
        found = take_findings(p, &named);
    }
    if (!agree(p) && !heal(p, &named)) {
        return false;
    }
    bool overwritten = !found && is_byte_sound(p) && p->store->region.tracked;
    t->faults++;
    t->overwritten += overwritten;
    t->missed += !found && !overwritten;
    t->misnamed += found && !named;
    t->late += !p->store->region.tracked && turns > 1;
    if (!agree(p) || !is_byte_sound(p)) {
        t->unhealed++;
        return ls_timeline_restart(p->good, &p->error) == LS_OK &&
               ls_timeline_restart(p->bad, &p->error) == LS_OK;
    }
    return true;
}

static bool try_clean_turn(pair *p, tally *t) {
    bool named = false;
    if (!run_turn(p, false)) {
        return false;
    }
    t->clean_turns++;
    t->false_alarms += take_findings(p, &named) || !agree(p);
    return true;
}

static void report_faults(bench_run *run, const char *name, const tally *t) {
    const struct {
        int64_t value;
        bench_goal goal;
        const char *what;
    } rows[] = {
        {t->faults, BENCH_NO_TARGET, "single-bit faults"},
        {t->missed, BENCH_AT_MOST, "faults missed"},
        {t->misnamed, BENCH_AT_MOST, "faults put at the wrong field"},
        {t->late, BENCH_AT_MOST, "untracked faults put at the wrong turn"},
        {t->unhealed, BENCH_AT_MOST, "faults that needed state from a peer"},
        {t->overwritten, BENCH_NO_TARGET, "tracked faults overwritten harmlessly"},
        {t->clean_turns, BENCH_NO_TARGET, "clean turns"},
        {t->false_alarms, BENCH_AT_MOST, "false alarms"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        bench_report(run, (bench_row){(double)rows[i].value, "", rows[i].goal, 0}, "%s: %s", name,
                     rows[i].what);
    }
}

static void inject_faults(bench_run *run, const ls_game *game, double seconds) {
    pair p;
    tally t = {0};
    bool going = start_pair(&p, game);
    double deadline = bench_cpu_seconds() + seconds;
    while (going && t.faults < FAULTS && (seconds == 0 || bench_cpu_seconds() < deadline)) {
        for (uint32_t i = 1 + ls_rng_below(&p.rng, 2); going && i > 0; i--) {
            going = restart_if_due(&p) && try_clean_turn(&p, &t);
        }
        going = going && restart_if_due(&p) && try_fault(&p, &t);
    }
    if (going) {
        report_faults(run, game->name, &t);
    } else {
        bench_fail(run, "%s", p.error.text);
    }
    end_pair(&p);
}

void measure_faults(bench_run *run) {
    inject_faults(run, &sample, 0);
    const ls_game *game = bench_game(run, "skirmish");
    if (game != NULL) {
        inject_faults(run, game, GAME_SECONDS);
    }
}

/* Repairs `bad` by page, and adds the size of every message to `bytes`. */
static bool repair(ls_timeline *good, ls_timeline *bad, size_t *bytes, ls_error *error) {
    ls_sender *sender = NULL;
    ls_receiver *receiver = NULL;
    ls_buffer offer = {0};
    ls_buffer message = {0};
    ls_result result = ls_sender_create(good, ls_timeline_turns(good), &sender, error);
    if (result == LS_OK) {
        ls_sender_write_offer(sender, &offer);
        result = ls_receiver_create(bad, ls_buffer_bytes(&offer), &receiver, error);
    }
    if (result == LS_OK) {
        ls_receiver_write_reply(receiver, &message);
        result = ls_sender_take_reply(sender, ls_buffer_bytes(&message), error);
    }
    *bytes += offer.size + message.size;
    while (result == LS_OK) {
        ls_buffer_clear(&message);
        result = ls_sender_write_chunk(sender, &message, error);
        *bytes += message.size;
        result = result < 0 ? result
                            : ls_receiver_take_chunk(receiver, ls_buffer_bytes(&message), error);
    }
    result = result == LS_FINISHED ? ls_receiver_apply(receiver, NULL, error) : result;
    ls_sender_destroy(sender);
    ls_receiver_destroy(receiver);
    ls_buffer_free(&offer);
    ls_buffer_free(&message);
    if (result == LS_OK && ls_timeline_checksum(good) != ls_timeline_checksum(bad)) {
        result = LS_FAIL(error, LS_ERROR_DESYNC, "A repair left the worlds different.");
    }
    return result == LS_OK;
}

static bool repair_random_bytes(bench_run *run, size_t *bytes, double *seconds) {
    page_load load = {.size = 16 * MIB, .share = 0.01};
    ls_timeline *good = page_world_start(run, &load, (ls_timeline_def){0});
    ls_timeline *bad = page_world_start(run, &load, (ls_timeline_def){0});
    ls_error error = {.text = "A turn did not run."};
    ls_corruption fault = {.turn = 3, .place = "words[1234567]", .sticky = true};
    bool going = good != NULL && bad != NULL && ls_timeline_corrupt(bad, &fault, &error) == LS_OK;
    for (int turn = 0; going && turn <= fault.turn; turn++) {
        going = page_world_advance(good) && page_world_advance(bad);
    }
    *bytes = 0;
    double start = bench_cpu_seconds();
    going = going && repair(good, bad, bytes, &error);
    *seconds = bench_cpu_seconds() - start;
    if (!going) {
        bench_fail(run, "%s", error.text);
    }
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
    return going;
}

static void measure_random_repair(bench_run *run) {
    size_t bytes = 0;
    double seconds[TIMED_REPAIRS];
    for (int i = 0; i < TIMED_REPAIRS; i++) {
        if (!repair_random_bytes(run, &bytes, &seconds[i])) {
            return;
        }
    }
    bench_report(run, (bench_row){(double)bytes / 1000, "kB", BENCH_AT_MOST, 32},
                 "one bad field in 16 MiB of random bytes: repair messages");
    bench_report_spread(run, bench_scaled(bench_spread_of(seconds, TIMED_REPAIRS), 1000),
                        (bench_row){.unit = "ms"}, "the same: CPU time of both peers");
}

/* Plays on to a turn that can be sent, which ends with a fault. */
static bool spoil_for_repair(pair *p) {
    bool going = restart_if_due(p);
    for (int turn = 0; going && turn < MATCH_TURNS / GAME_REPAIRS; turn++) {
        going = run_turn(p, false) && restart_if_due(p);
    }
    int64_t turn = ls_timeline_turns(p->bad);
    ls_corruption fault = {.turn = turn, .seed = ls_rng_next(&p->rng)};
    going = going && ls_timeline_corrupt(p->bad, &fault, &p->error) == LS_OK && run_turn(p, false);
    while (going && ls_timeline_restorable(p->good, INT64_MAX) <= turn) {
        going = run_turn(p, false);
    }
    return going;
}

void measure_repair(bench_run *run) {
    measure_random_repair(run);
    const ls_game *game = bench_game(run, "skirmish");
    if (game == NULL) {
        return;
    }
    pair p;
    size_t bytes = 0;
    bool going = start_pair(&p, game);
    for (int i = 0; going && i < GAME_REPAIRS; i++) {
        going = spoil_for_repair(&p) && repair(p.good, p.bad, &bytes, &p.error);
    }
    if (going) {
        bench_report(run, (bench_row){.value = (double)bytes / GAME_REPAIRS / 1000, .unit = "kB"},
                     "%s: repair messages for one bad field, mean", game->name);
    } else {
        bench_fail(run, "%s", p.error.text);
    }
    end_pair(&p);
}
