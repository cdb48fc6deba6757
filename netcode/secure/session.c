#include "secure/session.h"

#include <sodium.h>

enum {
    COUNTER_SPAN = 1 << 13,
    REPLAY_SPAN = LS_REPLAY_WORDS * 64
};

typedef struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} nonce;

static nonce nonce_of(uint64_t counter) {
    nonce result = {0};
    memcpy(result.bytes, &counter, sizeof counter);
    return result;
}

void ls_session_encrypt(ls_session *session, uint8_t marks, ls_bytes plain, uint8_t *datagram) {
    uint64_t counter = session->sent++;
    nonce once = nonce_of(counter);
    datagram[0] = (uint8_t)((marks & 3U) << 5 | (counter % COUNTER_SPAN) >> 8);
    datagram[1] = (uint8_t)counter;
    crypto_aead_chacha20poly1305_ietf_encrypt(datagram + LS_CIPHER_HEADER, NULL, plain.data,
                                              plain.size, datagram, LS_CIPHER_HEADER, NULL,
                                              once.bytes, session->send_key.bytes);
}

/* The one counter with these low bits that lies in or after the replay window. */
static uint64_t expand_counter(const ls_session *session, uint64_t low) {
    uint64_t oldest = session->expected > REPLAY_SPAN ? session->expected - REPLAY_SPAN : 0;
    return oldest + (low - oldest) % COUNTER_SPAN;
}

static uint64_t *word_of(ls_session *session, uint64_t counter) {
    return &session->seen[counter / 64 % LS_REPLAY_WORDS];
}

static uint64_t bit_of(uint64_t counter) {
    return UINT64_C(1) << (counter % 64);
}

ls_opening ls_session_decrypt(ls_session *session, ls_bytes datagram, uint8_t *plain) {
    uint64_t counter = expand_counter(session, (datagram.data[0] & 0x1FU) << 8 | datagram.data[1]);
    nonce once = nonce_of(counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(
            plain, NULL, NULL, datagram.data + LS_CIPHER_HEADER, datagram.size - LS_CIPHER_HEADER,
            datagram.data, LS_CIPHER_HEADER, once.bytes, session->receive_key.bytes) != 0) {
        return LS_OPEN_ALTERED;
    }
    if (counter < session->expected && (*word_of(session, counter) & bit_of(counter)) != 0) {
        return LS_OPEN_REPEATED;
    }
    for (; session->expected <= counter; session->expected++) {
        *word_of(session, session->expected) &= ~bit_of(session->expected);
    }
    *word_of(session, counter) |= bit_of(counter);
    return LS_OPENED;
}
