/* Plays five seconds of tug of war on this machine.
 *
 *     tug host PORT PLAYERS
 *     tug join ADDRESS:PORT */
#include "tug.h"

#include <lockstep/lockstep.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ls_result play(ls_match *match) {
    ls_result result = LS_OK;
    for (int64_t next_pull = 30; result == LS_OK;) {
        const uint8_t strength = 150;
        int64_t turn = ls_match_status(match).turn;
        if (turn >= next_pull && ls_match_send(match, &strength, sizeof strength) == LS_OK) {
            next_pull = turn + 30;
        }
        result = ls_match_update(match, 10);
        for (ls_notice notice; ls_match_poll(match, &notice);) {
            fprintf(stderr, "%s\n", notice.text);
        }
    }
    return result;
}

int main(int argc, char **argv) {
    /* Without `bind`, the match is open to the whole network. */
    ls_match_def def = {.game = &tug_game, .bind = "127.0.0.1", .turn_rate = 60, .turns = 300};
    ls_error error;
    ls_match *match = NULL;
    if (argc == 4 && strcmp(argv[1], "host") == 0) {
        def.port = (uint16_t)strtol(argv[2], NULL, 10);
        def.players = (int32_t)strtol(argv[3], NULL, 10);
        match = ls_match_host(&def, &error);
    } else if (argc == 3 && strcmp(argv[1], "join") == 0) {
        match = ls_match_join(&def, argv[2], &error);
    } else {
        fputs("Usage: tug host PORT PLAYERS | tug join ADDRESS:PORT\n", stderr);
        return 2;
    }
    if (match == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    bool finished = play(match) == LS_FINISHED;
    if (finished) {
        const tug_rope *rope = ls_world_read(ls_match_world(match), &TUG_ROPE);
        printf("rope at %.3f\n", ls_fix_to_double(rope->position));
    }
    ls_match_close(match);
    return finished ? 0 : 1;
}
