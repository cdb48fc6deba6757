/* Content on its way from a host to guests, into caches, and into replays. */
#include "map_game.h"
#include "netcode/scene.h"
#include "protocol/content/fetch.h"
#include "replay/cache.h"
#include "support/allocator.h"
#include "support/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <utime.h>

enum {
    MAP_SIZE = 300 * 1000,
    NOISE_SIZE = 5 * 1000 * 1000
};

static uint8_t noise[NOISE_SIZE];

static ls_content map_at(size_t offset, size_t size) {
    return (ls_content){.name = "map", .data = noise + offset, .size = size};
}

static scene *host(const ls_content *items, size_t count, ls_match_def def) {
    def.game = &map_game;
    def.content = items;
    def.content_count = count;
    return scene_open(&(scene_def){.match = def, .round_trip_ms = 20});
}

static bool plays(const scene *stage, int32_t machine) {
    return status_on(stage, machine).player >= 0 && status_on(stage, machine).agreed_turn > 10;
}

static void assert_has_map(const scene *stage, int32_t machine, const ls_content *map) {
    assert_int_equal(map_hash_of(ls_match_world(match_on(stage, machine))), hash_of_item(map));
}

static int count_files(const char *folder) {
    int count = 0;
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        count += entry->d_name[0] != '.';
    }
    closedir(listing);
    return count;
}

static ls_cache_path cached(const char *folder, const scene *stage, size_t index) {
    return ls_cache_path_of(folder, &ls_match_content(match_on(stage, 0), NULL)[index]);
}

/* Changes what a peer supplies, behind its back. */
static void spoil(const scene *stage, int32_t machine) {
    ((uint8_t *)ls_match_content(match_on(stage, machine), NULL)->data)[MAP_SIZE / 2] ^= 1;
}

static void guests_get_what_they_lack_before_the_match_starts(void **state) {
    (void)state;
    const ls_content items[] = {map_at(0, MAP_SIZE),
                                {.name = "empty"},
                                {.name = "../escape", .data = "abc", .size = 3},
                                {.name = "mod", .data = noise + 1, .size = 2 * 16384UL}};
    const char *cache = temporary_path("lobby");
    scene *stage = host(items, 4, (ls_match_def){.players = 3});
    scene_set_links(stage, -1, 40, 10);
    scene_join(stage, 1, 0, &(ls_match_def){.content_cache = cache});
    scene_join(stage, 2, 0, &(ls_match_def){0});
    scene_await(stage, status_on(stage, 0).players == 3, MS(3000));
    scene_await(stage, ls_match_player(match_on(stage, 0), 1).content_percent > 0, MS(3000));
    assert_in_range(ls_match_player(match_on(stage, 0), 1).content_percent, 1, 99);
    assert_false(ls_match_player(match_on(stage, 0), 1).ready);
    assert_int_equal(ls_match_start(match_on(stage, 0)), LS_ERROR_STATE);
    assert_contains(ls_match_error_text(match_on(stage, 0)), "yet to get all of the content");
    size_t count = 0;
    const ls_content *seen = ls_match_content(match_on(stage, 1), &count);
    assert_true(count == 4 && seen[0].size == MAP_SIZE && seen[0].data == NULL);

    scene_await(stage, plays(stage, 1) && plays(stage, 2), MS(20000));
    assert_has_map(stage, 1, items);
    assert_has_map(stage, 2, items);
    assert_in_range(heard(stage, 1, LS_NOTICE_CONTENT), 4, 11);
    assert_int_equal(last_heard(stage, 1, LS_NOTICE_CONTENT)->value, 100);
    assert_int_equal(status_on(stage, 0).desyncs, 0);
    assert_int_equal(count_files(cache), 3);
    assert_false(file_exists(temporary_path("escape")));
    /* BLAKE2b-256 of "abc". */
    assert_true(file_exists(temporary_path(
        "lobby/bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319.lsc")));
    scene_close(stage);
}

/* Plays a match of two, and returns the bytes that the guest received. */
static int64_t cost_of_joining(const ls_content *map, ls_match_def guest, ls_cache_path *file) {
    scene *stage = host(map, 1, (ls_match_def){0});
    scene_join(stage, 1, 0, &guest);
    scene_await(stage, plays(stage, 1), MS(5000));
    assert_has_map(stage, 1, map);
    int64_t received = status_on(stage, 1).bytes_received;
    if (file != NULL) {
        *file = cached(guest.content_cache, stage, 0);
    }
    scene_close(stage);
    return received;
}

static void a_cache_spares_the_download_unless_its_file_is_altered_or_cut(void **state) {
    (void)state;
    const ls_content map = map_at(0, NOISE_SIZE / 2); /* over one slice of reading and writing */
    ls_match_def guest = {.content_cache = temporary_path("spares")};
    ls_cache_path file;
    assert_true(cost_of_joining(&map, guest, &file) > (int64_t)map.size);
    for (int cut = 0; cut < 2; cut++) {
        noise[map.size - 2] ^= 1;
        write_file(file.text, noise, map.size - (size_t)cut);
        noise[map.size - 2] ^= 1;
        assert_true(cost_of_joining(&map, guest, NULL) > (int64_t)map.size);
    }
    guest.content_limit = -1;
    assert_true(cost_of_joining(&map, guest, NULL) < 20000);
    assert_int_equal(count_files(guest.content_cache), 1);
}

static void a_full_cache_loses_its_own_least_used_file_and_no_other(void **state) {
    (void)state;
    const ls_content maps[] = {map_at(0, 100000), map_at(1, 100000), map_at(2, 100000),
                               map_at(3, 250001)};
    ls_match_def guest = {.content_cache = temporary_path("full"), .content_cache_size = 250000};
    ls_cache_path files[4];
    for (int i = 0; i < 2; i++) {
        cost_of_joining(&maps[i], guest, &files[i]);
        assert_int_equal(utime(files[i].text, &(struct utimbuf){1000 + i, 1000 + i}), 0);
    }
    write_file(temporary_path("full/notes.lsc"), noise, 300000);
    cost_of_joining(&maps[0], guest, NULL);
    cost_of_joining(&maps[2], guest, &files[2]);
    cost_of_joining(&maps[3], guest, &files[3]);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(file_exists(files[i].text), i % 2 == 0);
    }
    assert_int_equal(count_files(guest.content_cache), 3);
}

static void a_guest_may_bring_its_own_set_a_limit_or_refuse(void **state) {
    (void)state;
    const ls_content map = map_at(0, MAP_SIZE);
    const ls_content own[] = {map_at(1, MAP_SIZE),
                              {.name = "other", .data = noise, .size = MAP_SIZE}};
    ls_match_def guest = {.content = own, .content_count = 2, .content_limit = -1};
    assert_true(cost_of_joining(&map, guest, NULL) < 20000);
    assert_true(cost_of_joining(&map, (ls_match_def){.content_limit = MAP_SIZE}, NULL) > MAP_SIZE);

    scene *stage = host(&map, 1, (ls_match_def){0});
    guest.content_count = 1;
    ls_arena_peer *peer = scene_join(stage, 1, 0, &guest);
    scene_await(stage, peer->result == LS_ERROR_REFUSED, MS(1000));
    assert_contains(peer->failure.text, "\"map\" (300000 bytes), which this peer lacks");
    scene_run(stage, MS(200));
    peer = scene_join(stage, 2, 0, &(ls_match_def){.content_limit = MAP_SIZE - 1});
    scene_await(stage, peer->result == LS_ERROR_LIMIT, MS(1000));
    assert_contains(peer->failure.text, "their limit is 299999");
    scene_run(stage, MS(200));
    assert_int_equal(status_on(stage, 0).phase, LS_PHASE_LOBBY);
    assert_true(status_on(stage, 0).bytes_sent < 20000);
    scene_close(stage);
}

static scene *start_with_room(const ls_content *map, int32_t players) {
    scene *stage =
        host(map, 1, (ls_match_def){.players = players, .max_players = 4, .late_join = true});
    for (int32_t machine = 1; machine < players; machine++) {
        scene_join(stage, machine, 0, &(ls_match_def){0});
    }
    scene_await(stage, plays(stage, 0), MS(8000));
    return stage;
}

static void a_late_joiner_goes_on_from_another_player_when_its_source_dies(void **state) {
    (void)state;
    const ls_content map = map_at(0, 2000000);
    scene *stage = start_with_room(&map, 3);
    ls_conditions slow = {.latency_us = 5000, .bytes_per_s = 1000000};
    ls_arena_set_links(&stage->arena, 3, &slow);
    int64_t sent = status_on(stage, 0).bytes_sent;
    scene_join(stage, 3, 0, &(ls_match_def){0});
    scene_run(stage, MS(500));
    scene_await(stage, status_on(stage, 3).content_percent >= 50, MS(5000));
    assert_true(status_on(stage, 0).bytes_sent - sent > 1000000);
    assert_null(ls_match_world(match_on(stage, 3)));
    assert_int_equal(status_on(stage, 1).stalls, 0);
    ls_arena_kill(peer_on(stage, 0));
    scene_await(stage, plays(stage, 3), MS(10000));
    assert_has_map(stage, 3, &map);
    assert_in_range(status_on(stage, 3).bytes_received, 2000000, 2600000);

    scene_join(stage, 4, 3, &(ls_match_def){.spectate = true});
    scene_await(stage, status_on(stage, 4).agreed_turn > 10, MS(10000));
    assert_has_map(stage, 4, &map);
    scene_close(stage);
}

static void an_altered_download_is_never_used(void **state) {
    (void)state;
    const ls_content map = map_at(0, MAP_SIZE);
    scene *stage = start_with_room(&map, 2);
    spoil(stage, 0);
    scene_set_links(stage, 1, 200, 0); /* so that the joiner is slow to reach it */
    scene_join(stage, 2, 0, &(ls_match_def){0});
    scene_await(stage, plays(stage, 2), MS(8000));
    assert_has_map(stage, 2, &map);
    assert_in_range(status_on(stage, 2).bytes_received, 2 * MAP_SIZE, 3 * MAP_SIZE);

    spoil(stage, 1);
    spoil(stage, 2);
    const char *cache = temporary_path("altered");
    ls_arena_peer *peer = scene_join(stage, 3, 0, &(ls_match_def){.content_cache = cache});
    scene_await(stage, peer->result == LS_ERROR_DAMAGED, MS(15000));
    assert_contains(peer->failure.text, "\"map\" is not what the match names");
    assert_int_equal(heard(stage, 3, LS_NOTICE_LOADING), 0);
    assert_int_equal(count_files(cache), 0);
    scene_close(stage);
}

static void a_stalled_download_is_asked_for_again_and_bad_messages_are_dropped(void **state) {
    (void)state;
    const ls_content map = map_at(0, NOISE_SIZE / 2);
    scene *stage = host(&map, 1, (ls_match_def){0});
    scene_join(stage, 1, 0, &(ls_match_def){0});
    scene_await(stage, status_on(stage, 1).player == 1 && status_on(stage, 1).content_percent > 1,
                MS(2000));
    ls_link *link = match_on(stage, 1)->endpoint.mesh.links[0];
    uint64_t id = ls_manifest_id(ls_node_epoch(match_on(stage, 1)->node)->content);
    uint8_t storage[64];
    ls_buffer message = ls_buffer_over(storage, sizeof storage);
    ls_content_request_write(&message, &(ls_content_request){id, UINT64_MAX, map.size});
    ls_link_post(link, LS_CONTROL, &message);
    ls_inventory_write(&message, &(ls_inventory){id, 1, 101});
    ls_link_post(link, LS_CONTROL, &message);
    ls_content_piece_write(&message, &(ls_content_piece){id, 0, 0, {noise, 8}});
    ls_link_post(link, LS_CONTROL, &message);
    scene_run(stage, MS(4000));
    assert_int_equal(ls_match_drops(match_on(stage, 0), LS_DROP_MALFORMED), 2);
    assert_true(status_on(stage, 1).content_percent < 100);
    scene_await(stage, plays(stage, 1), MS(4000));
    assert_has_map(stage, 1, &map);
    assert_true(status_on(stage, 1).bytes_received < (int64_t)map.size * 9 / 8);
    scene_close(stage);
}

static void the_host_may_change_the_map_and_a_rematch_keeps_it(void **state) {
    (void)state;
    const ls_content maps[] = {map_at(0, NOISE_SIZE), map_at(7, MAP_SIZE)};
    const char *cache = temporary_path("changed");
    scene *stage = host(maps, 1, (ls_match_def){.turns = 30});
    scene_join(stage, 1, 0, &(ls_match_def){.manual_ready = true, .content_cache = cache});
    scene_await(stage, status_on(stage, 1).player == 1 && status_on(stage, 1).content_percent > 1,
                MS(2000));
    assert_int_equal(ls_match_set_ready(match_on(stage, 1), true), LS_OK);
    assert_int_equal(ls_match_set_content(match_on(stage, 0), maps, 2), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_match_content(match_on(stage, 0), NULL)->size, NOISE_SIZE);
    assert_int_equal(ls_match_set_content(match_on(stage, 0), maps + 1, 1), LS_OK);
    scene_run(stage, MS(1500));
    assert_int_equal(ls_match_player(match_on(stage, 0), 1).content_percent, 100);
    assert_int_equal(status_on(stage, 0).phase, LS_PHASE_LOBBY);
    assert_int_equal(count_files(cache), 1);
    assert_int_equal(ls_match_set_ready(match_on(stage, 1), true), LS_OK);
    scene_await(stage, peer_on(stage, 0)->finished && peer_on(stage, 1)->finished, MS(3000));
    assert_has_map(stage, 1, &maps[1]);
    assert_int_equal(ls_match_set_content(match_on(stage, 0), maps, 1), LS_ERROR_STATE);

    int64_t received = status_on(stage, 1).bytes_received;
    for (int32_t machine = 0; machine < 2; machine++) {
        peer_on(stage, machine)->unwatched = true;
        assert_int_equal(ls_match_return_to_lobby(match_on(stage, machine)), LS_OK);
    }
    scene_run(stage, MS(500));
    assert_int_equal(ls_match_set_ready(match_on(stage, 1), true), LS_OK);
    scene_await(stage, heard(stage, 1, LS_NOTICE_STARTED) == 2, MS(3000));
    assert_has_map(stage, 1, &maps[1]);
    assert_true(status_on(stage, 1).bytes_received - received < 20000);
    scene_close(stage);
}

static ls_error play_replay(ls_replay_def def) {
    ls_error error = {0};
    def.game = &map_game;
    ls_replay *replay = ls_replay_open(&def, &error);
    if (replay != NULL) {
        assert_true(ls_replay_status(replay).last_turn > 0);
        ls_replay_verify(replay, &error);
    }
    ls_replay_close(replay);
    return error;
}

static void a_replay_names_its_content_or_embeds_it_and_resumes_with_it(void **state) {
    (void)state;
    const ls_content items[] = {map_at(0, 4000000), {.name = "empty"}, {.name = "mod", "abc", 3}};
    const char *named = temporary_path("named.lsr");
    const char *whole = temporary_path("whole.lsr");
    const char *cache = temporary_path("replays");
    scene *stage = host(items, 3, (ls_match_def){.record_path = named, .content_cache = cache});
    scene_join(stage, 1, 0, &(ls_match_def){.record_path = whole, .embed_content = true});
    scene_await(stage, plays(stage, 1), MS(5000));
    ls_cache_path file = cached(cache, stage, 0);
    scene_close(stage);

    size_t size = 0;
    free(read_file(named, &size));
    assert_true(size < 2000);
    ls_error error = play_replay((ls_replay_def){.path = named});
    assert_int_equal(error.code, LS_ERROR_NOT_FOUND);
    assert_contains(error.text, "\"map\" (4000000 bytes)");
    ls_replay_def given = {.path = named, .content = items, .content_count = 3};
    assert_string_equal(play_replay(given).text, "");
    ls_replay_def from_cache = {.path = named, .content_cache = cache};
    assert_string_equal(play_replay(from_cache).text, "");
    write_file(file.text, noise + 1, items[0].size);
    assert_int_equal(play_replay(from_cache).code, LS_ERROR_NOT_FOUND);

    char *bytes = read_file(whole, &size);
    ls_replay_def embedded = {.data = bytes, .size = size};
    assert_string_equal(play_replay(embedded).text, "");
    embedded.size = size / 2;
    assert_int_equal(play_replay(embedded).code, LS_ERROR_NOT_FOUND);
    embedded.size = size;
    bytes[size / 2] ^= 1;
    assert_int_equal(play_replay(embedded).code, LS_ERROR_DAMAGED);
    free(bytes);

    stage = scene_open(&(scene_def){.match = {.game = &map_game, .resume_path = whole}});
    assert_int_equal(ls_match_set_content(match_on(stage, 0), items, 1), LS_ERROR_STATE);
    scene_join(stage, 1, 0, &(ls_match_def){0});
    scene_await(stage, status_on(stage, 1).agreed_turn > 60, MS(8000));
    assert_has_map(stage, 1, items);
    scene_close(stage);
}

static void wrong_content_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        ls_content items[2];
        ls_result code;
        const char *text;
    } CASES[] = {
        {{{.name = "a"}, {.name = ""}}, LS_ERROR_ARGUMENT, "Item 1 of the content needs a name"},
        {{{.name = "a\n"}, {.name = "b"}}, LS_ERROR_ARGUMENT, "Item 0 of the content needs a name"},
        {{{.name = "a"}, {.name = "a"}}, LS_ERROR_ARGUMENT, "are named \"a\""},
        {{{.name = "a"}, {.name = "b", .size = 1}}, LS_ERROR_ARGUMENT, "a size but no data"},
        {{{.name = "a", .data = "", .size = 1},
          {.name = "b", .data = "", .size = (size_t)LS_MAX_CONTENT_SIZE}},
         LS_ERROR_LIMIT,
         "With \"b\", the content is past the limit of 256 MiB"},
    };
    ls_error error;
    ls_match_def def = {.game = &map_game, .bind = "127.0.0.1", .any_port = true};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        def.content = CASES[i].items;
        def.content_count = 2;
        assert_null(ls_match_host(&def, &error));
        assert_int_equal(error.code, CASES[i].code);
        assert_contains(error.text, CASES[i].text);
    }
    def.content_count = LS_MAX_CONTENT_ITEMS + 1;
    assert_null(ls_match_host(&def, &error));
    assert_contains(error.text, "65 items of content; the limit is 64");
    def.content_count = 0;
    def.content_cache = source_path("README.md");
    assert_null(ls_match_host(&def, &error));
    assert_contains(error.text, "cannot be the cache folder");
}

/* A full manifest, from one stock to another. */
static ls_result pass_stock(ls_allocator allocator, void *context) {
    (void)context;
    ls_content items[LS_MAX_CONTENT_ITEMS];
    for (size_t i = 0; i < LS_MAX_CONTENT_ITEMS; i++) {
        items[i] = map_at(i, i == 5 ? LS_CONTENT_PIECE_SIZE + 1 : i);
        memset(items[i].name, (int)('0' + i), LS_NAME_SIZE - 1);
    }
    ls_stock from = {.allocator = &allocator};
    ls_stock to = {.allocator = &allocator, .limit = SIZE_MAX};
    uint8_t storage[LS_LARGEST_MANIFEST];
    ls_buffer manifest = ls_buffer_over(storage, sizeof storage);
    ls_buffer message = {0};
    ls_result result = ls_stock_bring(&from, items, LS_MAX_CONTENT_ITEMS, NULL);
    ls_manifest_write(&manifest, from.brought.items, from.brought.count);
    result = result == LS_OK ? ls_stock_follow(&from, ls_buffer_bytes(&manifest), NULL) : result;
    result = result == LS_OK ? ls_stock_follow(&to, ls_buffer_bytes(&manifest), NULL) : result;
    ls_content_request request = ls_stock_wants(&to);
    while (result == LS_OK && ls_stock_supply(&from, &request, &message)) {
        ls_reader reader = ls_reader_over(ls_buffer_bytes(&message));
        ls_content_piece piece;
        assert_true(ls_content_piece_read(&reader, &piece));
        assert_true(ls_stock_inventory(&to).percent < 100);
        result = ls_stock_take(&to, &piece);
        assert_true(result != LS_OK || ls_stock_take(&to, &piece) == LS_ERROR_STATE);
    }
    assert_int_equal(ls_stock_inventory(&to).items == UINT64_MAX, result == LS_OK);
    ls_buffer_free(&message);
    ls_stock_free(&from);
    ls_stock_free(&to);
    return result;
}

static void a_stock_takes_each_piece_once_and_survives_a_lack_of_memory(void **state) {
    (void)state;
    fail_each_allocation(pass_stock, NULL);
}

/* The quick check can be forged, so it must not be what decides. */
static void bytes_that_pass_the_check_must_still_have_the_hash(void **state) {
    (void)state;
    ls_stock stock = {.limit = SIZE_MAX};
    assert_int_equal(
        ls_stock_bring(&stock, &(ls_content){.name = "a", .data = "abc", .size = 3}, 1, NULL),
        LS_OK);
    ls_content named = stock.brought.items[0];
    named.hash[LS_CONTENT_HASH_SIZE - 1] ^= 1;
    uint8_t storage[LS_LARGEST_MANIFEST];
    ls_buffer manifest = ls_buffer_over(storage, sizeof storage);
    ls_manifest_write(&manifest, &named, 1);
    assert_int_equal(ls_stock_follow(&stock, ls_buffer_bytes(&manifest), NULL), LS_OK);
    ls_content_piece piece = {stock.id, 0, 0, {named.data, named.size}};
    assert_int_equal(ls_stock_take(&stock, &piece), LS_ERROR_DAMAGED);
    assert_null(stock.list.items[0].data);
    ls_stock_free(&stock);
}

static void a_timeline_keeps_its_own_copy(void **state) {
    (void)state;
    char bytes[] = "hills";
    const ls_content map = {.name = "map", .data = bytes, .size = 5};
    ls_setup setup = {.players = 1, .content = &map, .content_count = 1};
    ls_timeline *first =
        ls_timeline_create(&(ls_timeline_def){.game = &map_game, .setup = &setup}, NULL);
    bytes[0] = 'm';
    ls_timeline_def again = {.game = &map_game, .setup = ls_world_setup(ls_timeline_world(first))};
    ls_timeline *second = ls_timeline_create(&again, NULL);
    ls_timeline_destroy(first);
    const ls_setup *kept = ls_world_setup(ls_timeline_world(second));
    assert_memory_equal(ls_setup_content(kept, "map")->data, "hills", 5);
    assert_null(ls_setup_content(kept, "mod"));
    ls_timeline_destroy(second);
}

static void the_source_is_one_that_has_the_next_item_and_the_fewest_faults(void **state) {
    (void)state;
    ls_content_request wanted = {.manifest = 7, .items = 0xe, .offset = 100};
    const ls_inventory some = {7, 0x7, 50};
    const ls_supplier best_first[] = {
        {some, .is_seated = true, .round_trip = MS(10)},
        {some, .is_seated = true, .round_trip = MS(900)},
        {some, .round_trip = MS(1)},
        {some, .is_routed = true, .is_seated = true},
        {some, .faults = 1, .is_seated = true},
        {.inventory = {7, 0xd, 50}, .is_seated = true},
    };
    for (size_t i = 1; i < sizeof best_first / sizeof *best_first; i++) {
        assert_true(ls_fetch_rank(&wanted, &best_first[i - 1]) <
                    ls_fetch_rank(&wanted, &best_first[i]));
    }
    assert_int_equal(ls_fetch_rank(&wanted, &best_first[5]), LS_NEVER);
    assert_int_equal(ls_fetch_rank(&wanted, &(ls_supplier){.inventory = {9, 0xf, 100}}), LS_NEVER);

    ls_fetch fetch = {0};
    assert_false(ls_fetch_start(&fetch, 1, &some, &wanted, 0));
    assert_true(wanted.items == 0x6 && wanted.offset == 100 && ls_fetch_covers(&fetch, &wanted));
    assert_false(ls_fetch_covers(&fetch, &(ls_content_request){7, 0x8, 0}));
    assert_true(!ls_fetch_has_stalled(&fetch, MS(5000)) && ls_fetch_has_stalled(&fetch, MS(5001)));
    assert_true(ls_fetch_count_bad_item(&fetch, 0));
    assert_false(ls_fetch_start(&fetch, 1, &some, &wanted, 0));
    assert_true(ls_fetch_start(&fetch, 2, &some, &wanted, 0) && wanted.offset == 0);
}

static ls_result play_stored(ls_allocator allocator, void *context) {
    ls_replay_def *def = context;
    def->allocator = allocator;
    return play_replay(*def).code;
}

/* Neither the files nor these values may ever change. */
static void stored_content_still_opens(void **state) {
    (void)state;
    ls_replay_def defs[] = {{.path = source_path("tests/formats/content/embedded.lsr")},
                            {.path = source_path("tests/formats/content/named.lsr"),
                             .content_cache = source_path("tests/formats/content")}};
    for (size_t i = 0; i < 2; i++) {
        fail_each_allocation(play_stored, &defs[i]);
    }
    assert_contains(play_replay((ls_replay_def){.path = defs[1].path}).text,
                    "\"map\" (1200 bytes)");
}

int main(void) {
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (size_t i = 0; i < NOISE_SIZE; i += sizeof(uint64_t)) {
        memcpy(noise + i, &(uint64_t){ls_rng_next(&rng)}, sizeof(uint64_t));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guests_get_what_they_lack_before_the_match_starts),
        cmocka_unit_test(a_cache_spares_the_download_unless_its_file_is_altered_or_cut),
        cmocka_unit_test(a_full_cache_loses_its_own_least_used_file_and_no_other),
        cmocka_unit_test(a_guest_may_bring_its_own_set_a_limit_or_refuse),
        cmocka_unit_test(a_late_joiner_goes_on_from_another_player_when_its_source_dies),
        cmocka_unit_test(an_altered_download_is_never_used),
        cmocka_unit_test(a_stalled_download_is_asked_for_again_and_bad_messages_are_dropped),
        cmocka_unit_test(the_host_may_change_the_map_and_a_rematch_keeps_it),
        cmocka_unit_test(a_replay_names_its_content_or_embeds_it_and_resumes_with_it),
        cmocka_unit_test(wrong_content_is_refused_with_its_cause),
        cmocka_unit_test(a_stock_takes_each_piece_once_and_survives_a_lack_of_memory),
        cmocka_unit_test(bytes_that_pass_the_check_must_still_have_the_hash),
        cmocka_unit_test(a_timeline_keeps_its_own_copy),
        cmocka_unit_test(the_source_is_one_that_has_the_next_item_and_the_fewest_faults),
        cmocka_unit_test(stored_content_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
