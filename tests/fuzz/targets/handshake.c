/* An impostor calls a host, or answers a joiner. This reaches datagrams before decryption, the
 * handshake, introductions, the link's frames, and whatever a guest may say. */
#include "fuzz/impostor.h"
#include "fuzz/promises.h"
#include "fuzz/strict_game.h"
#include "fuzz/targets.h"
#include "match/state.h"

enum {
    VICTIM_JOINS = IMPOSTOR_OWN_SETTING,
    VICTIM_PLAYS_ALONE = IMPOSTOR_OWN_SETTING * 2,
    CALLER_KNOWS_MATCH = IMPOSTOR_OWN_SETTING * 4,
    MOST_BYTES = 64 * 1024 * 1024
};

typedef struct victim {
    ls_match *match;
    ls_result result;
    bool hosts_lobby; /* and has done so all along */
} victim;

static void update(void *context) {
    victim *peer = context;
    ls_result result = ls_match_update(peer->match, 0);
    require(peer->result >= LS_OK || peer->result == LS_ERROR_ALONE || result == peer->result,
            "an error is final, but for being alone");
    require(!peer->hosts_lobby || result == LS_OK, "no caller can end a lobby");
    peer->result = result;
    peer->hosts_lobby &= ls_match_status(peer->match).phase == LS_PHASE_LOBBY;
    for (ls_notice notice; ls_match_poll(peer->match, &notice);) {
        require_clean(notice.text);
    }
    for (int32_t number = 0; number < ls_match_status(peer->match).max_players; number++) {
        ls_player player = ls_match_player(peer->match, number);
        require_clean(player.name);
        require_clean(player.address);
    }
}

bool fuzz_handshake(ls_bytes input) {
    victim peer = {0};
    impostor other = {.context = &peer, .update = update};
    impostor_open(&other, input);
    other.calls = peer.hosts_lobby = (other.settings & VICTIM_JOINS) == 0;
    test_heap heap = {0};
    ls_transport transport = ls_simnet_transport(&other.net, VICTIM_MACHINE);
    ls_match_def def = {.game = &strict_game,
                        .players = (other.settings & VICTIM_PLAYS_ALONE) != 0 ? 1 : 3,
                        .max_players = 3,
                        .late_join = true,
                        .allocator = test_allocator(&heap),
                        .logger.write = require_clean_log,
                        .transport = &transport};
    peer.match = other.calls ? ls_match_host(&def, NULL) : ls_match_join(&def, "1", NULL);
    require(peer.match != NULL, "a match opens");

    /* The victim's own introduction suits it. It ends with the match's id, and one byte. */
    const ls_mesh *mesh = &peer.match->endpoint.mesh;
    uint8_t storage[LS_LONGEST_INTRODUCTION];
    ls_buffer introduction = ls_buffer_over(storage, sizeof storage);
    mesh->hooks.introduce(mesh->hooks.context, &introduction);
    if ((other.settings & CALLER_KNOWS_MATCH) == 0) {
        memset(storage + introduction.size - 1 - sizeof(uint64_t), 0, sizeof(uint64_t));
    }
    other.introduction = ls_buffer_bytes(&introduction);

    impostor_play(&other);
    bool accepted = mesh->link_count > 0 && mesh->drops[LS_DROP_MALFORMED] == 0;
    ls_match_free(peer.match);
    impostor_close(&other);
    require_returned(&heap, MOST_BYTES);
    return accepted;
}
