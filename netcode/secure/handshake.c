#include "secure/handshake.h"

#include "base/error.h"

#include <sodium.h>

enum {
    MAGIC = 'L' | 'S' << 8,
    /* No answer to an unproved caller is larger than its HELLO, so none can amplify a flood. */
    HELLO_SIZE = 168,
    START_SIZE = 11,
    LONGEST_REFUSAL = LS_LONGEST_HANDSHAKE - START_SIZE - 4
};

ls_result ls_credentials_take_salt(ls_credentials *credentials, const uint8_t *salt,
                                   const char *passphrase, ls_error *error) {
    memcpy(credentials->salt, salt, LS_SALT_SIZE);
    if (passphrase == NULL) {
        return LS_OK;
    }
    if (crypto_pwhash(
            credentials->passphrase_key.bytes, LS_KEY_SIZE, passphrase, strlen(passphrase),
            credentials->salt, crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
            crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        return LS_FAIL(error, LS_ERROR_MEMORY, "The passphrase needs 64 MiB of memory to check.");
    }
    credentials->has_passphrase = true;
    return LS_OK;
}

static void write_start(ls_buffer *to, ls_handshake_kind kind, uint64_t attempt) {
    ls_write_u8(to, (uint8_t)kind);
    ls_write_u16(to, MAGIC);
    ls_write_u64(to, attempt);
}

ls_handshake_kind ls_handshake_read_start(ls_reader *reader, uint64_t *attempt) {
    uint8_t kind = ls_read_u8(reader);
    if (ls_read_u16(reader) != MAGIC || kind < LS_HELLO || kind > LS_WELCOME) {
        ls_reader_fail(reader);
    }
    *attempt = ls_read_u64(reader);
    return (ls_handshake_kind)kind;
}

/* A hash of the handshake up to and including the message of this kind. */
static ls_key transcript(const ls_handshake *handshake, ls_handshake_kind kind) {
    uint8_t storage[LS_LONGEST_HANDSHAKE];
    ls_buffer said = ls_buffer_over(storage, sizeof storage);
    write_start(&said, kind, handshake->attempt);
    ls_write_u16(&said, LS_PROTOCOL_VERSION);
    ls_write_bytes(&said, &handshake->caller_ephemeral, LS_KEY_SIZE);
    ls_write_bytes(&said, &handshake->answerer_ephemeral, LS_KEY_SIZE);
    ls_write_bytes(&said, &handshake->answerer_identity, LS_KEY_SIZE);
    ls_write_u64(&said, handshake->answerer_incarnation);
    ls_write_u8(&said, handshake->has_passphrase);
    ls_write_bytes(&said, handshake->salt, LS_SALT_SIZE);
    if (kind != LS_REPLY) {
        ls_write_bytes(&said, &handshake->caller_identity, LS_KEY_SIZE);
    }
    ls_key hash;
    crypto_generichash(hash.bytes, LS_KEY_SIZE, said.data, said.size, NULL, 0);
    return hash;
}

static void write_signature(const ls_handshake *handshake, ls_handshake_kind kind,
                            const ls_credentials *own, ls_buffer *to) {
    ls_key hash = transcript(handshake, kind);
    uint8_t signature[LS_SIGNATURE_SIZE];
    crypto_sign_detached(signature, NULL, hash.bytes, LS_KEY_SIZE, own->identity.secret_key);
    ls_write_bytes(to, signature, sizeof signature);
}

static bool read_signature(const ls_handshake *handshake, ls_handshake_kind kind,
                           const ls_key *signer, ls_reader *reader) {
    ls_key hash = transcript(handshake, kind);
    ls_bytes signature = ls_read_span(reader, LS_SIGNATURE_SIZE);
    return !reader->failed &&
           crypto_sign_verify_detached(signature.data, hash.bytes, LS_KEY_SIZE, signer->bytes) == 0;
}

static void make_ephemeral_key(ls_handshake *handshake, ls_credentials *own, ls_key *public_key) {
    ls_entropy_key(&own->entropy, &handshake->secret);
    crypto_scalarmult_base(public_key->bytes, handshake->secret.bytes);
}

/* Binds the keys to the shared secret, both identities and the passphrase. */
static bool derive_session(ls_handshake *handshake, const ls_credentials *own, bool is_caller) {
    struct {
        ls_key shared;
        ls_key transcript;
    } input = {.transcript = transcript(handshake, LS_WELCOME)};
    const ls_key *theirs =
        is_caller ? &handshake->answerer_ephemeral : &handshake->caller_ephemeral;
    if (crypto_scalarmult(input.shared.bytes, handshake->secret.bytes, theirs->bytes) != 0) {
        return false;
    }
    ls_key keys[2];
    crypto_generichash((uint8_t *)keys, sizeof keys, (const uint8_t *)&input, sizeof input,
                       own->passphrase_key.bytes, LS_KEY_SIZE);
    handshake->session = (ls_session){
        .send_key = keys[is_caller ? 0 : 1],
        .receive_key = keys[is_caller ? 1 : 0],
        .id = handshake->attempt | 1,
    };
    ls_wipe(&input, sizeof input);
    ls_wipe(keys, sizeof keys);
    return true;
}

static void write_introduction(ls_handshake *handshake, ls_bytes introduction, ls_buffer *to) {
    if (ls_buffer_reserve(to, introduction.size + LS_CIPHER_OVERHEAD)) {
        ls_session_encrypt(&handshake->session, 0, introduction, to->data + to->size);
        to->size += introduction.size + LS_CIPHER_OVERHEAD;
    }
}

static bool read_introduction(ls_handshake *handshake, ls_reader *reader, ls_buffer *introduction) {
    ls_bytes encrypted = ls_read_span(reader, reader->left);
    if (encrypted.size < LS_CIPHER_OVERHEAD ||
        !ls_buffer_reserve(introduction, encrypted.size - LS_CIPHER_OVERHEAD) ||
        ls_session_decrypt(&handshake->session, encrypted, introduction->data) != LS_OPENED) {
        return false;
    }
    introduction->size = encrypted.size - LS_CIPHER_OVERHEAD;
    return true;
}

void ls_handshake_write_hello(ls_handshake *handshake, ls_credentials *own, ls_buffer *to) {
    *handshake = (ls_handshake){.caller_identity = own->identity.public_key};
    make_ephemeral_key(handshake, own, &handshake->caller_ephemeral);
    memcpy(&handshake->attempt, handshake->caller_ephemeral.bytes, sizeof handshake->attempt);
    write_start(to, LS_HELLO, handshake->attempt);
    ls_write_u16(to, LS_PROTOCOL_VERSION);
    ls_write_bytes(to, &handshake->caller_ephemeral, LS_KEY_SIZE);
    while (to->size < HELLO_SIZE && !to->failed) {
        ls_write_u8(to, 0);
    }
}

ls_result ls_handshake_read_hello(ls_handshake *handshake, uint64_t attempt, ls_reader *reader,
                                  ls_error *refusal) {
    if (reader->left < HELLO_SIZE - START_SIZE) {
        return LS_ERROR_DAMAGED;
    }
    uint16_t version = ls_read_u16(reader);
    if (version != LS_PROTOCOL_VERSION) {
        return LS_FAIL(refusal, LS_ERROR_VERSION,
                       "The match speaks protocol version %d, and the caller version %d.",
                       LS_PROTOCOL_VERSION, version);
    }
    *handshake = (ls_handshake){.attempt = attempt};
    ls_read_bytes(reader, &handshake->caller_ephemeral, LS_KEY_SIZE);
    return LS_OK;
}

void ls_handshake_write_reply(ls_handshake *handshake, ls_credentials *own, ls_buffer *to) {
    make_ephemeral_key(handshake, own, &handshake->answerer_ephemeral);
    handshake->answerer_identity = own->identity.public_key;
    handshake->answerer_incarnation = own->incarnation;
    handshake->has_passphrase = own->has_passphrase;
    memcpy(handshake->salt, own->salt, LS_SALT_SIZE);
    write_start(to, LS_REPLY, handshake->attempt);
    ls_write_bytes(to, &handshake->answerer_ephemeral, LS_KEY_SIZE);
    ls_write_bytes(to, &handshake->answerer_identity, LS_KEY_SIZE);
    ls_write_u64(to, handshake->answerer_incarnation);
    ls_write_u8(to, handshake->has_passphrase);
    ls_write_bytes(to, handshake->salt, LS_SALT_SIZE);
    write_signature(handshake, LS_REPLY, own, to);
}

bool ls_handshake_read_reply(ls_handshake *handshake, ls_reader *reader) {
    ls_read_bytes(reader, &handshake->answerer_ephemeral, LS_KEY_SIZE);
    ls_read_bytes(reader, &handshake->answerer_identity, LS_KEY_SIZE);
    handshake->answerer_incarnation = ls_read_u64(reader);
    handshake->has_passphrase = ls_read_bounded(reader, 1) == 1;
    ls_read_bytes(reader, handshake->salt, LS_SALT_SIZE);
    return read_signature(handshake, LS_REPLY, &handshake->answerer_identity, reader);
}

/* Lets the answerer tell a wrong passphrase from a PROOF that was damaged on its way. */
static uint64_t checksum_of(const uint8_t *data, size_t size) {
    uint8_t hash[crypto_generichash_BYTES_MIN];
    uint64_t value = 0;
    crypto_generichash(hash, sizeof hash, data, size, NULL, 0);
    memcpy(&value, hash, sizeof value);
    return value;
}

bool ls_handshake_write_proof(ls_handshake *handshake, const ls_credentials *own,
                              ls_bytes introduction, ls_buffer *to) {
    if (!derive_session(handshake, own, true)) {
        return false;
    }
    uint8_t storage[LS_LONGEST_INTRODUCTION + LS_CIPHER_OVERHEAD];
    ls_buffer encrypted = ls_buffer_over(storage, sizeof storage);
    write_introduction(handshake, introduction, &encrypted);
    write_start(to, LS_PROOF, handshake->attempt);
    ls_write_bytes(to, &handshake->caller_identity, LS_KEY_SIZE);
    write_signature(handshake, LS_PROOF, own, to);
    ls_write_u64(to, checksum_of(encrypted.data, encrypted.size));
    ls_write_bytes(to, encrypted.data, encrypted.size);
    return !to->failed && !encrypted.failed;
}

ls_result ls_handshake_read_proof(ls_handshake *handshake, const ls_credentials *own,
                                  ls_reader *reader, ls_buffer *introduction, ls_error *refusal) {
    ls_read_bytes(reader, &handshake->caller_identity, LS_KEY_SIZE);
    if (!read_signature(handshake, LS_PROOF, &handshake->caller_identity, reader)) {
        return LS_ERROR_DAMAGED;
    }
    uint64_t integrity = ls_read_u64(reader);
    if (reader->failed || integrity != checksum_of(reader->data, reader->left) ||
        !derive_session(handshake, own, false)) {
        return LS_ERROR_DAMAGED;
    }
    if (read_introduction(handshake, reader, introduction)) {
        return LS_OK;
    }
    if (!own->has_passphrase) {
        return LS_ERROR_DAMAGED;
    }
    return LS_FAIL(refusal, LS_ERROR_PASSPHRASE, "The passphrase is wrong.");
}

void ls_handshake_write_welcome(ls_handshake *handshake, ls_bytes introduction, ls_buffer *to) {
    write_start(to, LS_WELCOME, handshake->attempt);
    write_introduction(handshake, introduction, to);
}

bool ls_handshake_read_welcome(ls_handshake *handshake, ls_reader *reader,
                               ls_buffer *introduction) {
    return read_introduction(handshake, reader, introduction);
}

void ls_handshake_write_refusal(uint64_t attempt, const ls_error *refusal, ls_buffer *to) {
    char text[LONGEST_REFUSAL];
    ls_text_format(text, sizeof text, "%s", refusal->text);
    write_start(to, LS_REFUSAL, attempt);
    ls_write_u8(to, (uint8_t)-refusal->code);
    ls_write_text(to, text);
}

bool ls_handshake_read_refusal(ls_reader *reader, ls_error *refusal) {
    uint8_t code = ls_read_u8(reader);
    *refusal = (ls_error){.code = code == 0 ? LS_ERROR_REFUSED : (ls_result)-code};
    ls_read_text(reader, refusal->text, sizeof refusal->text);
    return !reader->failed;
}
