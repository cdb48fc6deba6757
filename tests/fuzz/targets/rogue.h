/* A simulated match in which one peer, with real sessions, misbehaves as a script says. The rogue
 * plays on between its misdeeds, so most of them are edits to real traffic at the right moment.
 *
 * A script is one byte of ROGUE_ bits, then acts of five bytes: the act, an argument, and an edit.
 * Any bytes are a script. */
#ifndef TESTS_FUZZ_TARGETS_ROGUE_H
#define TESTS_FUZZ_TARGETS_ROGUE_H

#include "fuzz/edit.h"

enum {
    ROGUE_SEAT = 3,     /* 0: the host; 1 and 2: a player; 3: a spectator */
    ROGUE_IN_LOBBY = 4, /* the script begins before the first call, and not after turn 0 */
    ROGUE_PREDICTION = 8,
    ROGUE_SHORT_MATCH = 16,
    ROGUE_SMALL_DATAGRAMS = 32,
    ROGUE_SMALL_WINDOW = 64,
    ROGUE_LOSS = 128
};

typedef enum rogue_act {
    ACT_WAIT,          /* for so many frames */
    ACT_HAPPEN,        /* a rogue_happening, to the machine in the edit's `way` */
    ACT_EDIT_NEXT,     /* lane messages of one ls_message kind */
    ACT_REPEAT,        /* the last real message of one kind, edited */
    ACT_EDIT_FRAMES,   /* of so many datagrams, before they are sealed */
    ACT_EDIT_DATAGRAM, /* as sent, handshakes included */
    ACT_EDIT_INTRODUCTION,
    ACT_EDIT_EPOCH, /* a forgery of the next; sent if the argument is even, and else added to */
    ACT_SEND,       /* the script's next `value` bytes, by the rogue_channel in the argument */
    ROGUE_ACTS
} rogue_act;

typedef enum rogue_happening {
    HAPPEN_DESYNC,
    HAPPEN_STICKY_DESYNC,
    HAPPEN_RESTART,
    HAPPEN_SPECTATE,
    HAPPEN_KILL,
    HAPPEN_LEAVE,
    HAPPEN_PAUSE,
    HAPPEN_CHAT,
    HAPPEN_HITCH,
    HAPPEN_REMATCH,
    HAPPEN_KICK,
    ROGUE_HAPPENINGS
} rogue_happening;

typedef enum rogue_channel {
    CHANNEL_CONTROL,
    CHANNEL_BULK,
    CHANNEL_FRAMES,
    CHANNEL_DATAGRAM,
    ROGUE_CHANNELS
} rogue_channel;

/* Of the honest peers. */
typedef struct rogue_outcome {
    int64_t least_agreed; /* among the first players who still run */
    int64_t malformed;
    int32_t failures;
    uint32_t kinds_posted; /* by the rogue: a bit for each ls_message */
} rogue_outcome;

/* Aborts on a leak, or if a peer holds too much memory. */
rogue_outcome rogue_play(ls_bytes script);

#endif
