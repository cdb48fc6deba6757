#include "soak/viewers.h"

#include "base/memory.h"
#include "view/authority.h"

#include <inttypes.h>
#include <xxhash.h>

#define LONGEST_BLINDNESS (5 * LS_SECOND)

enum {
    INVARIANT = 6,
    VIEWERS = 2, /* the first plays, and the second watches */
    CHUNK_SIZE = 30,
    CHUNKS_IN_VIEW = 24, /* of each region */
    KEPT_TURNS = 4096,
    LONGEST_SILENCE_MS = 3600 * 1000
};

typedef struct filtered {
    int64_t turns;
    uint64_t hash, earlier_hash; /* the last turn can be shown twice, once it is final */
} filtered;

typedef struct watcher {
    ls_viewer *viewer;
    int32_t machine; /* whose link to the authority's it borrows */
    filtered expected[KEPT_TURNS];
    uint64_t ids; /* a sum over those that have entered and not left */
    int64_t views, bot_turn;
    ls_time viewed_at;
} watcher;

struct ls_viewers {
    ls_arena *arena;
    ls_simnet net;
    ls_rng rng;
    ls_arena_peer *host;
    int32_t seat;
    bool host_played_bot;
    ls_authority *authority;
    watcher watchers[VIEWERS];
    int64_t checked;
};

static uint64_t hash_of_id(uint32_t id) {
    return XXH3_64bits(&id, sizeof id);
}

/* Any game will do: each viewer sees a window that slides over every region's bytes. */
static void filter(void *context, const ls_world *world, int32_t player, ls_view_builder *builder) {
    ls_viewers *viewers = context;
    int64_t turns = ls_world_turns(world);
    uint64_t hash = 0;
    const ls_region *region = NULL;
    for (uint32_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        const uint8_t *bytes = ls_world_read(world, region);
        size_t size = ls_world_count(world, region) * region->item_size;
        size_t places = (size_t)ls_min((int64_t)(size / CHUNK_SIZE) + CHUNKS_IN_VIEW, 1 << 24);
        for (size_t n = 0; n < CHUNKS_IN_VIEW; n++) {
            size_t at = ((size_t)(turns / (player < 0 ? 3 : 7)) + n) % places;
            if (at * CHUNK_SIZE < size) {
                uint8_t chunk[CHUNK_SIZE] = {0};
                uint32_t id = i << 24 | (uint32_t)at;
                memcpy(chunk, bytes + at * CHUNK_SIZE,
                       (size_t)ls_min(CHUNK_SIZE, (int64_t)(size - at * CHUNK_SIZE)));
                ls_view_add(builder, 0, id, chunk);
                hash += XXH3_64bits_withSeed(chunk, sizeof chunk, id);
            }
        }
    }
    filtered *expected = &viewers->watchers[player < 0].expected[turns % KEPT_TURNS];
    *expected = (filtered){turns, hash, expected->turns == turns ? expected->hash : hash};
}

static const ls_view_rules RULES = {
    .name = "soak", .kinds = {{.item_size = CHUNK_SIZE}}, .filter = filter};

static void on_change(void *context, int32_t kind, uint32_t id, bool entered) {
    (void)kind;
    ((watcher *)context)->ids += entered ? hash_of_id(id) : 0 - hash_of_id(id);
}

static void on_entered(void *context, const ls_event *event) {
    ls_witness_command(((ls_viewers *)context)->host, event->data, event->size);
}

ls_viewers *ls_viewers_start(ls_arena *arena, uint64_t seed) {
    ls_viewers *viewers = ls_allocate(NULL, sizeof *viewers);
    if (viewers == NULL) {
        return NULL;
    }
    viewers->arena = arena;
    ls_rng_seed(&viewers->rng, seed);
    if (!ls_simnet_init(&viewers->net, 1 + VIEWERS, ls_rng_next(&viewers->rng))) {
        ls_viewers_stop(viewers);
        return NULL;
    }
    return viewers;
}

static void detach(ls_viewers *viewers) {
    for (watcher *each = viewers->watchers; each < viewers->watchers + VIEWERS; each++) {
        ls_viewer_close(each->viewer);
        memset(each, 0, sizeof *each);
    }
    ls_authority_close(viewers->authority);
    viewers->authority = NULL;
    viewers->host = NULL;
}

int64_t ls_viewers_stop(ls_viewers *viewers) {
    if (viewers == NULL) {
        return 0;
    }
    int64_t checked = viewers->checked;
    if (viewers->host != NULL) {
        viewers->host->plays_bot = viewers->host_played_bot;
    }
    detach(viewers);
    ls_simnet_free(&viewers->net);
    ls_release(NULL, viewers, sizeof *viewers);
    return checked;
}

static ls_result attach(ls_viewers *viewers, ls_arena_peer *peer, ls_error *error) {
    viewers->host = peer;
    viewers->seat = peer->status.player;
    viewers->host_played_bot = peer->plays_bot;
    peer->plays_bot = false;
    /* New ports, so that nothing of the last authority reaches this one. */
    for (int32_t i = 0; i <= VIEWERS; i++) {
        viewers->net.sockets[i].port++;
    }
    ls_transport transport = ls_simnet_transport(&viewers->net, 0);
    ls_view_network network = {.transport = &transport, .silence_ms = LONGEST_SILENCE_MS};
    ls_authority_def def = {.rules = &RULES,
                            .context = viewers,
                            .match = peer->match,
                            .seats = UINT64_C(1) << viewers->seat,
                            .max_spectators = 1,
                            .turns_per_view = ls_rng_between(&viewers->rng, 1, 3),
                            .max_command_size = (size_t)LS_MAX_COMMAND_SIZE,
                            .network = network};
    viewers->authority = ls_authority_open(&def, error);
    if (viewers->authority == NULL) {
        return error->code;
    }
    viewers->authority->on_entered = on_entered;
    for (int32_t i = 0; i < VIEWERS; i++) {
        watcher *each = &viewers->watchers[i];
        int32_t machines = viewers->arena->def.machines;
        transport = ls_simnet_transport(&viewers->net, 1 + i);
        ls_viewer_def own = {.rules = &RULES,
                             .context = each,
                             .spectate = i > 0,
                             .on_change = on_change,
                             .network = network};
        each->machine = (peer->machine + ls_rng_between(&viewers->rng, 1, machines - 1)) % machines;
        each->viewed_at = viewers->net.now;
        each->viewer = ls_viewer_open(&own, "0", error);
        if (each->viewer == NULL) {
            return error->code;
        }
    }
    return LS_OK;
}

static void check_view(ls_viewers *viewers, const watcher *each, const ls_view *view) {
    ls_view_list list = ls_view_items(view, 0);
    uint64_t hash = 0;
    uint64_t ids = 0;
    for (size_t i = 0; i < list.count; i++) {
        hash += XXH3_64bits_withSeed((const uint8_t *)list.items + i * CHUNK_SIZE, CHUNK_SIZE,
                                     list.ids[i]);
        ids += hash_of_id(list.ids[i]);
    }
    int64_t turns = ls_view_turns(view);
    const filtered *expected = &each->expected[turns % KEPT_TURNS];
    if (expected->turns > turns) {
        return;
    }
    viewers->checked++;
    if (expected->turns != turns || (hash != expected->hash && hash != expected->earlier_hash)) {
        ls_arena_violate(viewers->arena, INVARIANT, viewers->host,
                         "its viewer's view at %" PRId64 " turns is not what the filter chose.",
                         turns);
    } else if (ids != each->ids) {
        ls_arena_violate(viewers->arena, INVARIANT, viewers->host,
                         "its viewer missed an enter or a leave by %" PRId64 " turns.", turns);
    }
}

/* A viewer has no world for the game's bot to read, so it is lent the authority's. */
static void play_bot(ls_viewers *viewers, watcher *each, const ls_viewer_info *status) {
    ls_arena *arena = viewers->arena;
    const ls_world *world = ls_match_world(viewers->host->match);
    if (viewers->host_played_bot && status->player >= 0 && status->turn != each->bot_turn &&
        world != NULL) {
        each->bot_turn = status->turn;
        size_t size = arena->def.game->bot(world, status->player, &viewers->rng, arena->command,
                                           LS_MAX_COMMAND_SIZE);
        if (size > 0) {
            ls_viewer_send(each->viewer, arena->command, size);
        }
    }
}

static ls_result watch(ls_viewers *viewers, int32_t index, bool expects_views, ls_error *error) {
    watcher *each = &viewers->watchers[index];
    const ls_simnet *outer = &viewers->arena->net;
    int32_t host = viewers->host->machine;
    *ls_simnet_link(&viewers->net, 0, 1 + index) = *ls_simnet_link(outer, host, each->machine);
    *ls_simnet_link(&viewers->net, 1 + index, 0) = *ls_simnet_link(outer, each->machine, host);
    ls_result result = ls_viewer_update(each->viewer, 0, error);
    ls_viewer_info status = ls_viewer_status(each->viewer);
    if (status.views != each->views || !expects_views) {
        each->viewed_at = outer->now;
    }
    if (status.views != each->views && result >= LS_OK) {
        each->views = status.views;
        check_view(viewers, each, ls_viewer_frame(each->viewer).newest);
        play_bot(viewers, each, &status);
    }
    if (outer->now - each->viewed_at >
        LONGEST_BLINDNESS + 3 * LS_SECOND / ls_max(viewers->host->status.turn_rate, 1)) {
        return LS_FAIL(error, LS_ERROR_UNREACHABLE, "No view has come since the faults ended.");
    }
    return result;
}

void ls_viewers_update(ls_viewers *viewers, ls_arena_peer *peer, bool is_calm) {
    ls_arena_peer *host = viewers->host;
    viewers->net.now = ls_arena_now(viewers->arena);
    if (host != NULL && (host->match == NULL || host->result < LS_OK ||
                         (host->status.player >= 0 && host->status.player != viewers->seat))) {
        host->plays_bot = viewers->host_played_bot;
        detach(viewers);
    }
    ls_error error;
    ls_result result = LS_OK;
    bool playing = peer->status.phase == LS_PHASE_PLAYING && peer->result == LS_OK;
    if (viewers->host == NULL && playing && peer->status.player >= 0) {
        result = attach(viewers, peer, &error);
    }
    if (peer != viewers->host) {
        return;
    }
    result = result < LS_OK ? result : ls_authority_update(viewers->authority, 0, &error);
    for (int32_t i = 0; i < VIEWERS && result >= LS_OK; i++) {
        result = watch(viewers, i, is_calm && playing, &error);
    }
    if (result < LS_OK) {
        ls_arena_violate(viewers->arena, INVARIANT, peer, "its views failed. %s", error.text);
    }
}
