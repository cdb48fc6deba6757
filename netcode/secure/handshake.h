/* The four messages that give two peers a session, and the refusal that ends an attempt.
 *
 *     HELLO    caller's ephemeral key
 *     REPLY    answerer's ephemeral key, identity, incarnation, passphrase salt, signature
 *     PROOF    caller's identity, signature, encrypted introduction
 *     WELCOME  answerer's encrypted introduction
 *
 * Every message starts with its kind, "LS" and the caller's ephemeral key's first bytes, which name
 * the attempt. That start, HELLO's version and all of REFUSAL are the same in every version. */
#ifndef LS_SECURE_HANDSHAKE_H
#define LS_SECURE_HANDSHAKE_H

#include "secure/session.h"

enum {
    LS_PROTOCOL_VERSION = 2,
    LS_SALT_SIZE = 16,
    LS_LONGEST_INTRODUCTION = 200,
    LS_LONGEST_HANDSHAKE = 352
};

typedef enum ls_handshake_kind {
    LS_HELLO = 0x80,
    LS_REFUSAL,
    LS_REPLY,
    LS_PROOF,
    LS_WELCOME
} ls_handshake_kind;

/* What this peer brings to every handshake. */
typedef struct ls_credentials {
    ls_identity identity;
    uint64_t incarnation; /* tells one run of a peer from the next with the same identity */
    ls_entropy entropy;
    bool has_passphrase;
    uint8_t salt[LS_SALT_SIZE];
    ls_key passphrase_key;
} ls_credentials;

/* A passphrase, unless NULL, becomes a key under the salt. That is Argon2id, which takes about 0.1
 * s and 64 MiB, so it is done once for a match. */
ls_result ls_credentials_take_salt(ls_credentials *credentials, const uint8_t *salt,
                                   const char *passphrase, ls_error *error);

/* One attempt, at either end. */
typedef struct ls_handshake {
    uint64_t attempt;
    ls_key secret;
    ls_key caller_ephemeral;
    ls_key answerer_ephemeral;
    ls_key caller_identity;
    ls_key answerer_identity;
    uint64_t answerer_incarnation;
    bool has_passphrase; /* the answerer's */
    uint8_t salt[LS_SALT_SIZE];
    ls_session session;
} ls_handshake;

/* Reads the common start. The reader fails if it is not one. */
ls_handshake_kind ls_handshake_read_start(ls_reader *reader, uint64_t *attempt);

/* The caller's side. Each read begins after the common start. */
void ls_handshake_write_hello(ls_handshake *handshake, ls_credentials *own, ls_buffer *to);
bool ls_handshake_read_reply(ls_handshake *handshake, ls_reader *reader);
bool ls_handshake_write_proof(ls_handshake *handshake, const ls_credentials *own,
                              ls_bytes introduction, ls_buffer *to);
bool ls_handshake_read_welcome(ls_handshake *handshake, ls_reader *reader, ls_buffer *introduction);
bool ls_handshake_read_refusal(ls_reader *reader, ls_error *refusal);

/* The answerer's side. LS_ERROR_DAMAGED means drop the message; other errors are to be sent back.
 */
ls_result ls_handshake_read_hello(ls_handshake *handshake, uint64_t attempt, ls_reader *reader,
                                  ls_error *refusal);
void ls_handshake_write_reply(ls_handshake *handshake, ls_credentials *own, ls_buffer *to);
ls_result ls_handshake_read_proof(ls_handshake *handshake, const ls_credentials *own,
                                  ls_reader *reader, ls_buffer *introduction, ls_error *refusal);
void ls_handshake_write_welcome(ls_handshake *handshake, ls_bytes introduction, ls_buffer *to);
void ls_handshake_write_refusal(uint64_t attempt, const ls_error *refusal, ls_buffer *to);

#endif
