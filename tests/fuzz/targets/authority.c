/* An impostor is a viewer of a dedicated authority. An honest viewer may play beside it. */
#include "view/authority.h"

#include "fuzz/impostor.h"
#include "fuzz/promises.h"
#include "fuzz/targets.h"
#include "range.h"

enum {
    WITH_BYSTANDER = IMPOSTOR_OWN_SETTING,
    SEATS = 2,
    LONGEST_COMMAND = 100,
    PATIENCE_MS = 5000,
    MOST_BYTES = 32 * 1024 * 1024
};

typedef struct server {
    ls_authority *authority;
    ls_viewer *bystander;
    const ls_simnet *net;
    ls_time updated_at;
    bool has_stalled; /* for so long that the bystander may have been given up */
    bool present[SEATS];
} server;

static void require_possible(server *own, const ls_event *event) {
    require(event->player >= 0 && event->player < SEATS, "an event's player has a seat");
    bool *present = &own->present[event->player];
    require(*present == (event->kind != LS_EVENT_JOIN), "a player joins once, before all else");
    *present = event->kind != LS_EVENT_LEAVE;
    require(event->kind != LS_EVENT_LEAVE || event->size == 1, "a leave holds its cause");
    require(event->kind != LS_EVENT_JOIN || ls_text_is_clean(event->data, event->size),
            "a name is safe to show");
    require(event->size + event->extra_size <= LONGEST_COMMAND, "a command is within the limit");
    require(event->kind != LS_EVENT_MESSAGE || RANGE_RULES.validate(own, NULL, event),
            "a command has been validated");
}

static void step_strictly(ls_world *world, const ls_turn *turn) {
    for (size_t i = 0; i < turn->event_count; i++) {
        require_possible(ls_world_context(world), &turn->events[i]);
    }
    RANGE_GAME.step(world, turn);
}

static void update(void *context) {
    server *own = context;
    own->has_stalled |= own->net->now - own->updated_at > PATIENCE_MS * LS_MILLISECOND / 8;
    own->updated_at = own->net->now;
    if (own->bystander != NULL) {
        ls_error error = {0};
        require(ls_viewer_update(own->bystander, 0, &error) >= LS_OK || own->has_stalled ||
                    error.code == LS_ERROR_MATCH_FULL,
                "no viewer can put another out");
    }
    require(ls_authority_update(own->authority, 0, NULL) >= LS_OK,
            "no viewer can make its authority fail");
}

static ls_viewer *open_bystander(ls_simnet *net) {
    ls_transport transport = ls_simnet_transport(net, BYSTANDER_MACHINE);
    return ls_viewer_open(&(ls_viewer_def){.rules = &RANGE_RULES, .network.transport = &transport},
                          "0", NULL);
}

bool fuzz_authority(ls_bytes input) {
    server own = {0};
    impostor viewer = {.context = &own, .update = update, .calls = true};
    impostor_open(&viewer, input);
    own.net = &viewer.net;
    own.updated_at = viewer.net.now;
    test_heap heap = {0};
    ls_game game = RANGE_GAME;
    game.step = step_strictly;
    ls_transport transport = ls_simnet_transport(&viewer.net, VICTIM_MACHINE);
    ls_authority_def def = {
        .rules = &RANGE_RULES,
        .context = &own,
        .game = &game,
        .setup = &(ls_setup){.players = 1, .max_players = SEATS, .turn_rate = RANGE_TURN_RATE},
        .max_spectators = 1,
        .commands_per_second = 10,
        .max_command_size = LONGEST_COMMAND,
        .network = {.transport = &transport, .silence_ms = PATIENCE_MS},
        .allocator = test_allocator(&heap),
        .logger.write = require_clean_log};
    own.authority = ls_authority_open(&def, NULL);
    require(own.authority != NULL, "an authority opens");
    own.bystander = (viewer.settings & WITH_BYSTANDER) != 0 ? open_bystander(&viewer.net) : NULL;

    /* As a player without a name. */
    uint8_t storage[LS_LONGEST_INTRODUCTION];
    ls_buffer introduction = ls_buffer_over(storage, sizeof storage);
    ls_write_u64(&introduction, LS_VIEW_MAGIC);
    ls_write_u64(&introduction, own.authority->station.layout.hash);
    ls_write_u8(&introduction, false);
    ls_write_text(&introduction, "");
    viewer.introduction = ls_buffer_bytes(&introduction);

    impostor_play(&viewer);
    ls_authority_info totals = ls_authority_status(own.authority);
    ls_viewer_close(own.bystander);
    ls_authority_close(own.authority);
    impostor_close(&viewer);
    require_returned(&heap, MOST_BYTES);
    return totals.commands > 0 && totals.malformed == 0;
}
