#include "playback.h"

#include "base/memory.h"
#include "fuzz/stage.h"
#include "fuzz/targets.h"

#include <lockstep/lobby.h>

enum {
    MOST_FRAMES = 100
};

typedef struct pair {
    ls_arena arena;
    ls_arena_peer *listener;
    ls_arena_peer *speaker;
    int64_t frames;  /* the listener's, at the last datagram */
    uint64_t sealed; /* datagrams, in playback; the handshake has taken counter 0 */
    ls_buffer *recording;
} pair;

static pair *open_pair(int32_t listener) {
    pair *both = ls_allocate(NULL, sizeof *both);
    stage_open(&both->arena, 0, both);
    ls_match_def def = {.turn_rate = 30, .max_players = 3, .late_join = true};
    stage_start(&both->arena, 0, &def, -1);
    stage_start(&both->arena, 1, &def, 0);
    both->listener = both->arena.on[listener];
    both->speaker = both->arena.on[1 - listener];
    return both;
}

static ls_status close_pair(pair *both) {
    ls_status status = both->listener->status;
    stage_close(&both->arena);
    ls_release(NULL, both, sizeof *both);
    return status;
}

static void record(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    (void)from;
    pair *both = context;
    if (to != both->listener->machine) {
        return;
    }
    uint8_t plain[LS_LARGEST_DATAGRAM];
    uint8_t head = (uint8_t)(both->listener->frames - both->frames);
    both->frames = both->listener->frames;
    if (ls_is_encrypted(datagram)) {
        head |= PLAYBACK_SEAL;
        datagram =
            stage_decrypt(both->speaker->match->endpoint.mesh.links[0]->sessions, datagram, plain);
    }
    ls_write_u8(both->recording, head);
    ls_write_blob(both->recording, datagram.data, datagram.size);
}

ls_status playback_record(int32_t listener, ls_buffer *recording) {
    pair *both = open_pair(listener);
    both->recording = recording;
    both->arena.net.tap = record;
    both->arena.net.tap_context = both;
    ls_write_u8(recording, (uint8_t)listener);
    ls_arena_run_until(&both->arena, 12 * STAGE_FRAME);
    ls_match_chat(both->speaker->match, "hello", false);
    /* The world of machine 1 goes wrong in playback too. */
    ls_match_corrupt(both->arena.on[1]->match, 8, NULL, true);
    ls_arena_run_until(&both->arena, 40 * STAGE_FRAME);
    both->arena.net.tap = NULL;
    return close_pair(both);
}

static void run_frame(pair *both) {
    ls_arena_run_until(&both->arena, both->listener->next_update + 1);
    if (both->listener->machine == 1 && both->listener->frames == 12) {
        ls_match_corrupt(both->listener->match, 8, NULL, true);
    }
}

static void deliver(pair *both, bool seal, ls_bytes bytes) {
    ls_mesh *mesh = &both->listener->match->endpoint.mesh;
    uint8_t sealed[LS_LARGEST_DATAGRAM + LS_CIPHER_OVERHEAD];
    if (seal && mesh->link_count > 0) {
        const ls_session *theirs = mesh->links[0]->sessions;
        ls_session ours = {.send_key = theirs->receive_key, .sent = ++both->sealed};
        ls_session_encrypt(&ours, LS_MARK_HEARD | LS_MARK_HEARD_DIRECTLY, bytes, sealed);
        bytes = (ls_bytes){sealed, bytes.size + LS_CIPHER_OVERHEAD};
    }
    ls_transport from = ls_simnet_transport(&both->arena.net, both->speaker->machine);
    ls_address to;
    if (bytes.size > 0 &&
        from.resolve(from.context, both->listener->machine == 0 ? "0" : "1", &to, NULL) == LS_OK) {
        from.send(from.context, &to, bytes.data, bytes.size);
    }
    /* The next datagram may need the session that this one brings. */
    if (!seal) {
        ls_match_pump(both->listener->match);
    }
}

ls_status playback_play(ls_bytes recording) {
    ls_reader reader = ls_reader_over(recording);
    pair *both = open_pair(ls_read_u8(&reader) % 2);
    ls_arena_kill(both->speaker);
    while (reader.left > 0 && both->frames < MOST_FRAMES) {
        uint8_t head = ls_read_u8(&reader);
        for (int left = head & PLAYBACK_FRAMES; left > 0; left--, both->frames++) {
            run_frame(both);
        }
        deliver(both, (head & PLAYBACK_SEAL) != 0, ls_read_blob(&reader, LS_LARGEST_DATAGRAM));
    }
    run_frame(both);
    run_frame(both);
    return close_pair(both);
}

bool fuzz_playback(ls_bytes input) {
    return playback_play(input).agreed_turn > 0;
}

/* A stored recording would go stale with any change to the protocol, so fresh ones are mixed in. */
size_t mutate_recording(mutation input) {
    if (input.size >= 2 && input.seed % 512 >= 2) {
        return mutate_steps(input);
    }
    ls_buffer fresh = ls_buffer_over(input.data, input.capacity);
    playback_record((int32_t)(input.seed % 2), &fresh);
    return fresh.size;
}
