#include "netcode/scene.h"

#include <stdio.h>
#include <stdlib.h>

static void on_notice(void *context, ls_arena_peer *peer, const ls_notice *notice) {
    scene_memory *memory = &((scene *)context)->heard[peer->machine];
    memory->counts[notice->kind]++;
    memory->last[notice->kind] = *notice;
    if (notice->event != NULL) {
        memory->last_event = *notice->event;
    }
}

static void write_log(void *context, ls_log_level level, const char *text) {
    (void)context, (void)level;
    fprintf(stderr, "%s\n", text);
}

ls_conditions scene_link(int32_t round_trip_ms, int32_t loss_percent) {
    return (ls_conditions){.latency_us = (round_trip_ms > 0 ? round_trip_ms : 1) * 500,
                           .loss_ppm = loss_percent * 10000};
}

void scene_set_links(scene *stage, int32_t machine, int32_t round_trip_ms, int32_t loss_percent) {
    ls_conditions link = scene_link(round_trip_ms, loss_percent);
    ls_arena_set_links(&stage->arena, machine, &link);
}

ls_arena_peer *scene_join(scene *stage, int32_t machine, int32_t call, const ls_match_def *def) {
    ls_error error;
    ls_arena_peer *peer =
        ls_arena_start(&stage->arena, machine, def != NULL ? def : &stage->def.match, call, &error);
    if (peer == NULL) {
        fail_msg("%s", error.text);
        abort();
    }
    peer->plays_bot = peer->plays_bot && !stage->def.idle;
    memset(&stage->heard[machine], 0, sizeof stage->heard[machine]);
    return peer;
}

scene *scene_open(const scene_def *def) {
    scene *stage = calloc(1, sizeof *stage);
    if (stage == NULL) {
        abort();
    }
    stage->def = *def;
    stage->def.match.game = NULL;
    stage->def.match.turn_rate = 60;
    ls_arena_def arena = {.game = def->match.game != NULL ? def->match.game : &ledger_game,
                          .machines = SCENE_MACHINES,
                          .seed = def->seed,
                          .frame_rate = 60,
                          .unwitnessed = def->unwitnessed,
                          .max_datagram = def->max_datagram,
                          .logger.write = getenv("SCENE_LOG") != NULL ? write_log : NULL,
                          .context = stage,
                          .on_notice = on_notice};
    assert_int_equal(ls_arena_init(&stage->arena, &arena, NULL), LS_OK);
    scene_set_links(stage, -1, def->round_trip_ms, def->loss_percent);
    scene_join(stage, 0, -1, NULL);
    return stage;
}

scene *scene_start(const scene_def *def) {
    scene *stage = scene_open(def);
    for (int32_t machine = 1; machine < def->match.players; machine++) {
        scene_join(stage, machine, 0, NULL);
        scene_await(stage, status_on(stage, machine).player == machine, MS(8000));
    }
    scene_await(stage, status_on(stage, 0).agreed_turn >= 60, MS(10000));
    return stage;
}

void scene_run(scene *stage, ls_time duration) {
    ls_arena_run_until(&stage->arena, ls_arena_now(&stage->arena) + duration);
    if (stage->arena.violation.code != LS_OK) {
        fail_msg("%s", stage->arena.violation.text);
    }
}

void scene_close(scene *stage) {
    ls_error error;
    ls_result result = ls_arena_free(&stage->arena, &error);
    free(stage);
    if (result != LS_OK) {
        fail_msg("%s", error.text);
    }
}

void assert_playing(scene *stage, uint32_t machines) {
    int64_t before[SCENE_MACHINES] = {0};
    LS_EACH_SEAT (machine, machines) {
        before[machine] = status_on(stage, machine).agreed_turn;
    }
    scene_run(stage, MS(1000));
    LS_EACH_SEAT (machine, machines) {
        assert_string_equal(peer_on(stage, machine)->failure.text, "");
        assert_int_equal(status_on(stage, machine).phase, LS_PHASE_PLAYING);
        assert_in_range(status_on(stage, machine).agreed_turn - before[machine], 45, 80);
    }
}
