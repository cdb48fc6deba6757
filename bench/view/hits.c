/* Shots aimed exactly at a dodging target as it is drawn, with and without lag compensation. */
#include "harness/bench.h"
#include "range.h"
#include "rig.h"
#include "soak/arena.h"

enum {
    SHOTS = 3000,
    FRAMES_PER_SHOT = 5,
    SETTLING_FRAMES = 180
};

static const ls_conditions LINK = {.latency_us = 75000, .jitter_us = 10000, .loss_ppm = 20000};

static range_tally shoot_as_viewer(bool compensated) {
    view_rig rig;
    range_tally tally = {0};
    ls_authority_def def = {.rules = &RANGE_RULES,
                            .game = &RANGE_GAME,
                            .setup = &(ls_setup){.players = 1, .turn_rate = RANGE_TURN_RATE}};
    if (rig_open(&rig, def, &LINK, 1) &&
        rig_join(&rig, 0, (ls_viewer_def){.rules = &RANGE_RULES}) != NULL) {
        ls_smoother smoother = {0};
        rig_run(&rig, SETTLING_FRAMES);
        for (int frame = 0; frame < SHOTS * FRAMES_PER_SHOT &&
                            ls_viewer_status(rig.viewers[0]).phase == LS_PHASE_PLAYING;
             frame++) {
            range_shot shot = range_aim_in_view(rig.viewers[0], &smoother);
            shot.compensated = compensated;
            if (frame % FRAMES_PER_SHOT == 0) {
                ls_viewer_send(rig.viewers[0], &shot, sizeof shot);
            }
            rig_run(&rig, 1);
        }
        rig_run(&rig, SETTLING_FRAMES);
        tally = *range_tally_of(ls_authority_world(rig.authority));
    }
    rig_close(&rig);
    return tally;
}

typedef struct shooter {
    bool compensated;
    ls_smoother smoother;
    int frames;
} shooter;

static void shoot_in_frame(void *context, ls_arena_peer *peer) {
    shooter *own = context;
    if (peer->machine == 1 && peer->status.turn > SETTLING_FRAMES &&
        own->frames < SHOTS * FRAMES_PER_SHOT) {
        range_shot shot = range_aim_in_match(peer->match, &own->smoother);
        shot.compensated = own->compensated;
        if (own->frames++ % FRAMES_PER_SHOT == 0) {
            ls_arena_send(peer, &shot, sizeof shot);
        }
    }
}

static range_tally shoot_as_peer(bool compensated) {
    ls_arena arena;
    range_tally tally = {0};
    shooter own = {.compensated = compensated};
    ls_arena_def def = {.game = &RANGE_GAME,
                        .machines = 2,
                        .seed = 1,
                        .frame_rate = RANGE_TURN_RATE,
                        .context = &own,
                        .on_update = shoot_in_frame};
    if (ls_arena_init(&arena, &def, NULL) != LS_OK) {
        return tally;
    }
    ls_match_def match = {.turn_rate = RANGE_TURN_RATE, .seed = 1};
    ls_arena_set_links(&arena, -1, &LINK);
    ls_arena_peer *host = ls_arena_start(&arena, 0, &match, -1, NULL);
    if (host != NULL && ls_arena_start(&arena, 1, &match, 0, NULL) != NULL) {
        ls_arena_run_until(&arena, (SHOTS * FRAMES_PER_SHOT / RANGE_TURN_RATE + 10) * LS_SECOND);
        tally = host->status.turn > 0 ? *range_tally_of(ls_match_world(host->match)) : tally;
    }
    return ls_arena_free(&arena, NULL) == LS_OK ? tally : (range_tally){0};
}

static void report(bench_run *run, const char *who, range_tally (*shoot)(bool)) {
    for (int compensated = 1; compensated >= 0; compensated--) {
        range_tally tally = shoot(compensated);
        if (tally.shots != SHOTS) {
            bench_fail(run, "%u of the %s's %d shots ran.", tally.shots, who, SHOTS);
        }
        bench_row row = {100.0 * tally.hits / SHOTS, "%",
                         compensated ? BENCH_AT_LEAST : BENCH_NO_TARGET, 99};
        bench_report(run, row, "hits at 150 ms, %s, %s compensation", who,
                     compensated ? "with" : "without");
    }
}

BENCHMARK(prediction_hits) {
    report(run, "view client", shoot_as_viewer);
    report(run, "peer", shoot_as_peer);
}
