#include "stage.h"

#include "strict_game.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 64 * 1024 * 1024
};

/* Also makes the calls that an application makes on every frame. */
static void inspect(void *context, ls_arena_peer *peer) {
    (void)context;
    for (int32_t number = 0; number < peer->status.max_players; number++) {
        ls_match_player(peer->match, number);
    }
    if (peer->live_bytes > MOST_BYTES) {
        ls_arena_violate(peer->arena, 5, peer, "It holds %zu bytes.", peer->live_bytes);
    }
}

static void write_log(void *context, ls_log_level level, const char *text) {
    (void)context, (void)level;
    fprintf(stderr, "%s\n", text);
}

void stage_open(ls_arena *arena, size_t max_datagram, void *context) {
    ls_arena_def def = {
        .game = &strict_game,
        .machines = STAGE_MACHINES,
        .seed = 1,
        .frame_rate = LS_SECOND / STAGE_FRAME,
        .max_datagram = max_datagram,
        .unwitnessed = true,
        .logger.write = getenv("ROGUE_LOG") != NULL ? write_log : NULL,
        .context = context,
        .on_update = inspect,
    };
    if (ls_arena_init(arena, &def, NULL) != LS_OK) {
        abort();
    }
}

ls_arena_peer *stage_start(ls_arena *arena, int32_t machine, const ls_match_def *def,
                           int32_t call) {
    ls_arena_peer *peer = ls_arena_start(arena, machine, def, call, NULL);
    /* Turns must cost time, or the budget of an update would never run out. */
    peer->step_cost = LS_MILLISECOND;
    return peer;
}

void stage_close(ls_arena *arena) {
    ls_error violation;
    if (ls_arena_free(arena, &violation) != LS_OK) {
        fprintf(stderr, "%s\n", violation.text);
        abort();
    }
}

ls_bytes stage_decrypt(const ls_session *sender, ls_bytes datagram, uint8_t *plain) {
    ls_session opener = {
        .receive_key = sender->send_key, .id = sender->id, .expected = sender->sent - 1};
    if (ls_session_decrypt(&opener, datagram, plain) != LS_OPENED) {
        return (ls_bytes){0};
    }
    return (ls_bytes){plain, datagram.size - LS_CIPHER_OVERHEAD};
}
