/* BLAKE2b-256 of bytes that come in parts. */
#ifndef LS_SECURE_DIGEST_H
#define LS_SECURE_DIGEST_H

#include "base/bytes.h"

enum {
    LS_DIGEST_SIZE = 32
};

/* libsodium's state, which it wants on 64 bytes. An allocator need not give that, so each call
 * works on a copy. */
typedef struct ls_digest {
    uint8_t state[384];
} ls_digest;

void ls_digest_begin(ls_digest *digest);
void ls_digest_add(ls_digest *digest, ls_bytes bytes);
void ls_digest_end(const ls_digest *digest, uint8_t hash[LS_DIGEST_SIZE]);

#endif
