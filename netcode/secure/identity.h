/* Who a peer is: an Ed25519 key pair, and the file that keeps it across restarts. */
#ifndef LS_SECURE_IDENTITY_H
#define LS_SECURE_IDENTITY_H

#include <lockstep/base.h>

#include <string.h>

enum {
    LS_KEY_SIZE = 32,
    LS_SIGNATURE_SIZE = 64
};

typedef struct ls_key {
    uint8_t bytes[LS_KEY_SIZE];
} ls_key;

typedef struct ls_identity {
    ls_key public_key;
    uint8_t secret_key[2 * LS_KEY_SIZE];
} ls_identity;

static inline bool ls_key_equal(const ls_key *a, const ls_key *b) {
    return memcmp(a->bytes, b->bytes, LS_KEY_SIZE) == 0;
}

/* Makes libsodium ready. Safe to repeat, from any thread. */
ls_result ls_secure_start(ls_error *error);
void ls_key_random(ls_key *key);
void ls_wipe(void *memory, size_t size);

void ls_identity_from_seed(ls_identity *identity, const ls_key *seed);
/* Reads the file, or makes it if there is none. Never changes one that exists. */
ls_result ls_identity_load(ls_identity *identity, const char *path, ls_error *error);

/* Random bytes that follow from one secret seed, so that a soak can replay a whole peer. */
typedef struct ls_entropy {
    ls_key seed;
    uint64_t draws;
} ls_entropy;

void ls_entropy_key(ls_entropy *entropy, ls_key *key);
uint64_t ls_entropy_id(ls_entropy *entropy); /* never zero */

#endif
