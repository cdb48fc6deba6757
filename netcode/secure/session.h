/* Encrypted datagrams between two peers: ChaCha20-Poly1305, a key for each direction, and a window
 * against replays.
 *
 *     0 m m c c c c c | c c c c c c c c | ciphertext | 16-byte tag
 *
 * The first bit tells these from handshake messages, `m` are marks for the layer above, and `c` is
 * the low end of the counter that serves as the nonce. */
#ifndef LS_SECURE_SESSION_H
#define LS_SECURE_SESSION_H

#include "base/bytes.h"
#include "secure/identity.h"

enum {
    LS_CIPHER_HEADER = 2,
    LS_CIPHER_OVERHEAD = LS_CIPHER_HEADER + 16,
    LS_REPLAY_WORDS = 16
};

typedef struct ls_session {
    ls_key send_key;
    ls_key receive_key;
    uint64_t id; /* the same at both ends; zero for no session */
    uint64_t sent;
    uint64_t expected; /* one past the highest counter received */
    uint64_t seen[LS_REPLAY_WORDS];
} ls_session;

typedef enum ls_opening {
    LS_OPENED,
    LS_OPEN_REPEATED,
    LS_OPEN_ALTERED
} ls_opening;

static inline bool ls_is_encrypted(ls_bytes datagram) {
    return (datagram.data[0] & 0x80) == 0;
}

static inline uint8_t ls_datagram_marks(ls_bytes datagram) {
    return (uint8_t)(datagram.data[0] >> 5);
}

/* Writes LS_CIPHER_OVERHEAD more bytes than it reads. */
void ls_session_encrypt(ls_session *session, uint8_t marks, ls_bytes plain, uint8_t *datagram);
/* The datagram has at least LS_CIPHER_OVERHEAD bytes; `plain` receives that many fewer. */
ls_opening ls_session_decrypt(ls_session *session, ls_bytes datagram, uint8_t *plain);

#endif
