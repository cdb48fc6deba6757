/* An economy in a match: the computer player's memory, and peers who arrive in the middle. */
#include "netcode/scene.h"
#include "skirmish/economy/realm.h"
#include "support/files.h"

enum {
    BOT = 3,
    LAST_TURN = 1300
};

/* Enough units for the bot to attack at once, and so to have something to remember. */
static const char SETTINGS[] = "economy=1 units=14 stock=99999";
static const ls_region MINDS = {.name = "minds"};

static scene *open_scene(ls_match_def def) {
    def.game = &skirmish_game;
    return scene_open(&(scene_def){.match = def, .idle = true, .unwitnessed = true});
}

/* Three people, who give no orders, and a bot. One seat is left. */
static scene *start_match(const char *record_path) {
    scene *stage = open_scene((ls_match_def){.max_players = 5,
                                             .manual_start = true,
                                             .late_join = true,
                                             .turns = LAST_TURN,
                                             .seed = 1,
                                             .settings = SETTINGS,
                                             .settings_size = sizeof SETTINGS - 1,
                                             .record_path = record_path});
    for (int32_t machine = 1; machine < BOT; machine++) {
        scene_join(stage, machine, 0, &(ls_match_def){0});
        scene_await(stage, status_on(stage, machine).player == machine, MS(1000));
    }
    assert_int_equal(ls_match_add_bot(match_on(stage, 0), "Hal", 0, NULL), LS_OK);
    scene_run(stage, MS(300));
    assert_int_equal(ls_match_start(match_on(stage, 0)), LS_OK);
    return stage;
}

static const ls_world *world_on(const scene *stage, int32_t machine) {
    return ls_match_world(match_on(stage, machine));
}

static town_mind mind_in(const ls_world *world) {
    return ((const town_mind *)ls_world_read(world, &MINDS))[BOT];
}

/* Until it is on an attack, and has seen who defends. */
static void run_until_it_remembers(scene *stage) {
    scene_await(stage, status_on(stage, 0).agreed_turn > 0, MS(3000));
    scene_await(stage, mind_in(world_on(stage, 0)).seen[KIND_SOLDIER] > 1, MS(20000));
    scene_run(stage, MS(200));
    assert_true(mind_in(world_on(stage, 0)).attackers > 0);
    assert_in_range(status_on(stage, 0).turn, 300, LAST_TURN - 200);
}

static const ls_world *finish(scene *stage, int32_t machine) {
    scene_await(stage, peer_on(stage, machine)->result == LS_FINISHED, MS(20000));
    assert_int_equal(status_on(stage, machine).desyncs, 0);
    return world_on(stage, machine);
}

/* As the same match goes with no network, and nothing to disturb it. */
static void assert_played_undisturbed(const ls_world *world) {
    ls_timeline *alone = ls_timeline_create(
        &(ls_timeline_def){.game = &skirmish_game, .setup = ls_world_setup(world)}, NULL);
    ls_event joins[BOT + 1];
    for (int32_t player = 0; player <= BOT; player++) {
        joins[player] = (ls_event){.kind = LS_EVENT_JOIN, .player = player};
    }
    for (size_t count = BOT + 1; ls_timeline_advance(alone, joins, count, NULL) == LS_OK;) {
        count = 0;
    }
    assert_int_equal(ls_world_turns(world), LAST_TURN);
    static const char *const NAMES[] = {"minds", "landmarks", "units",
                                        "jobs",  "stocks",    "rts.position"};
    const ls_region *region;
    size_t compared = 0;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        for (size_t name = 0; name < sizeof NAMES / sizeof NAMES[0]; name++) {
            if (strcmp(region->name, NAMES[name]) == 0) {
                assert_memory_equal(ls_world_read(world, region),
                                    ls_world_read(ls_timeline_world(alone), region),
                                    ls_world_count(world, region) * region->item_size);
                compared++;
            }
        }
    }
    assert_int_equal(compared, sizeof NAMES / sizeof NAMES[0]);
    ls_timeline_destroy(alone);
}

static void it_gives_several_commands_in_a_turn(void **state) {
    (void)state;
    ls_setup setup = {
        .players = 1, .settings = "economy=1 computers=2 units=14", .settings_size = 30};
    ls_timeline *t =
        ls_timeline_create(&(ls_timeline_def){.game = &skirmish_game, .setup = &setup}, NULL);
    const ls_world *world = ls_timeline_world(t);
    while (ls_timeline_turns(t) < 2) { /* army 1 first thinks on turn 1 */
        assert_int_equal(ls_container_count(world, &TOWN_TASKS), 12);
        ls_timeline_advance(t, NULL, 0, NULL);
    }
    /* A worker to train, a workshop to build, and an attack. */
    assert_int_equal(town_stocks(world)[1].amounts[GOLD], SKIRMISH_STOCK - 50 - 100);
    assert_int_equal(ls_container_count(world, &TOWN_TASKS), 12 + 1 + 1 + 14);
    ls_timeline_destroy(t);
}

static void its_memory_survives_a_change_of_host(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    run_until_it_remembers(stage);
    ls_arena_kill(peer_on(stage, 0));
    assert_played_undisturbed(finish(stage, 2));
    assert_int_equal(status_on(stage, 2).host, 1);
    scene_close(stage);
}

static void its_memory_reaches_a_late_joiner(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    run_until_it_remembers(stage);
    scene_join(stage, 5, 1, &(ls_match_def){.spectate = true});
    assert_played_undisturbed(finish(stage, 5));
    scene_close(stage);
}

static void its_memory_survives_a_save(void **state) {
    (void)state;
    const char *path = temporary_path("economy.lsr");
    scene *stage = start_match(path);
    run_until_it_remembers(stage);
    scene_close(stage);

    stage = open_scene((ls_match_def){0});
    ls_arena_kill(peer_on(stage, 0));
    scene_join(stage, 2, -1, &(ls_match_def){.resume_path = path, .players = 2});
    assert_played_undisturbed(finish(stage, 2));
    assert_in_range(last_heard(stage, 2, LS_NOTICE_STARTED)->turn, 300, LAST_TURN - 200);
    scene_close(stage);
}

static bool builds_or_is_built(void *context, uint32_t slot) {
    const skirmish_view *view = context;
    return view->units[slot].kind == KIND_WORKER || view->units[slot].kind == KIND_HOUSE;
}

static bool fights(void *context, uint32_t slot) {
    return town_is_fighter(((const skirmish_view *)context)->units[slot].kind);
}

/* A house goes up near home, or now and then they all come down, and the army walks among them. */
static void churn(scene *stage, int32_t machine, ls_rng *rng) {
    const ls_world *world = world_on(stage, machine);
    skirmish_view view = skirmish_read(world);
    ls_vec2 way = ls_vec2_from_angle((ls_angle)ls_rng_next(rng));
    ls_vec2 place =
        ls_vec2_add(view.armies[machine].home,
                    ls_vec2_scale(way, ls_rng_between(rng, 3 * LS_FIX_ONE, 12 * LS_FIX_ONE)));
    uint32_t roll = ls_rng_below(rng, 20);
    town_command command = {.verb = roll == 0  ? VERB_DEMOLISH
                                    : roll < 3 ? VERB_SEND
                                               : VERB_PLACE,
                            .product = KIND_HOUSE,
                            .point = place};
    uint8_t bytes[256];
    size_t size =
        town_write(world, command, command.verb == VERB_SEND ? fights : builds_or_is_built, &view,
                   bytes, sizeof bytes);
    assert_int_equal(ls_match_send(match_on(stage, machine), bytes, size), LS_OK);
}

/* The others have mended their paths edit by edit, and the joiner builds its own at one go. */
static void a_player_joins_after_many_terrain_edits(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    scene_await(stage, status_on(stage, 0).agreed_turn > 10, MS(3000));
    uint32_t changes = ls_terrain_read(world_on(stage, 0)).changes;
    for (bool joined = false; status_on(stage, 0).turn < LAST_TURN - 50;) {
        for (int32_t machine = 0; machine < BOT; machine++) {
            churn(stage, machine, &rng);
        }
        scene_run(stage, MS(50));
        if (!joined && status_on(stage, 0).turn > 800) {
            assert_true(ls_terrain_read(world_on(stage, 0)).changes - changes > 400);
            scene_join(stage, 5, 1, &(ls_match_def){0});
            joined = true;
        }
    }
    const ls_world *world = finish(stage, 5);
    finish(stage, 0);
    assert_int_equal(status_on(stage, 5).checksum, status_on(stage, 0).checksum);
    assert_int_equal(status_on(stage, 5).player, 4);
    assert_true(town_stocks(world)[4].amounts[GOLD] > 99999);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_several_commands_in_a_turn),
        cmocka_unit_test(its_memory_survives_a_change_of_host),
        cmocka_unit_test(its_memory_reaches_a_late_joiner),
        cmocka_unit_test(its_memory_survives_a_save),
        cmocka_unit_test(a_player_joins_after_many_terrain_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
