/* Holding one build of a game against another. The leader plays a match and writes its trace, and
 * the follower plays the same events as it reads. Up to the first turn that differs their worlds
 * are equal, so that one turn's changes give the follower the leader's whole world.
 *
 * In a file, the changes of every turn are written just in case. A follower that runs at the same
 * time answers each head and each run of turns instead, and so asks only for those that it needs.
 */
#ifndef LS_TRACE_TRACE_H
#define LS_TRACE_TRACE_H

#include "base/file.h"
#include "timeline/driver.h"

#include <lockstep/trace.h>

#include <stdio.h>

/* An answer is an int64_t: this, or the count of turns after which the checksums differ. */
#define LS_TRACE_GO_ON INT64_C(-1)

typedef struct ls_trace_channel {
    FILE *records;
    FILE *answers; /* NULL for a file */
} ls_trace_channel;

/* Kept up to date during the match, so that another process can tell where the game crashed. */
typedef struct ls_trace_progress {
    char game[LS_NAME_SIZE];
    char build[LS_NAME_SIZE];
    int64_t turns; /* that the world has, or is about to have */
} ls_trace_progress;

ls_trace_progress ls_trace_progress_of(const ls_game *game);

/* The game and the setup in `def` are whole. `most_turns` stands for its `turns`, and may be 0. */
ls_result ls_trace_lead(const ls_trace_def *def, int64_t most_turns, ls_trace_channel channel,
                        ls_trace_progress *progress, ls_error *error);
/* Close the file even if this fails. */
ls_result ls_trace_open_file(ls_new_file *file, const ls_trace_def *def, const char *path,
                             ls_error *error);

typedef struct ls_trace_follower {
    /* Its game and hooks, and where content is. A replay must be of the same match, and gives what
     * it embeds. */
    const ls_trace_def *match;
    int64_t most_turns;
    ls_difference_visitor *visit; /* ours is the follower's value, and theirs the leader's */
    void *context;
} ls_trace_follower;

typedef struct ls_trace_verdict {
    ls_trace_progress progress;
    char leader_build[LS_NAME_SIZE];
    bool other_version;         /* the leader's game has another version or content hash */
    int64_t agreed;             /* turns that both ran alike */
    bool differs;               /* at `progress.turns` */
    bool has_changes;           /* of that turn, so its fields have been visited */
    char regions[LS_TEXT_SIZE]; /* a sentence, if it is the regions that differ */
} ls_trace_verdict;

/* LS_OK whether or not the builds differ. After an error `verdict` holds what was found before it.
 * LS_ERROR_GAME if the game failed the match in both builds alike. */
ls_result ls_trace_follow(const ls_trace_follower *follower, ls_trace_channel channel,
                          ls_trace_verdict *verdict, ls_error *error);

#endif
