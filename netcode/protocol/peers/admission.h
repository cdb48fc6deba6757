/* Who may have a link with this peer. */
#ifndef LS_PROTOCOL_PEERS_ADMISSION_H
#define LS_PROTOCOL_PEERS_ADMISSION_H

#include "protocol/peers/outline.h"
#include "protocol/peers/table.h"

typedef struct ls_admission {
    ls_introduction game;   /* without the match's id */
    const char *passphrase; /* or NULL */
    uint64_t last_match_id; /* of the match before a rematch, whose players may yet call; or 0 */
    bool has_salt;          /* this peer hosts, or a match has answered it */
    ls_bytes outline;       /* of this peer's schema; the owner sets it */
    ls_inquiry inquiry;
} ls_admission;

void ls_admission_init(ls_admission *admission, const ls_game *game, uint64_t schema_hash,
                       const char *passphrase);

/* Before a peer goes from one epoch to another. */
void ls_admission_follow(ls_admission *admission, const ls_epoch *last, const ls_epoch *next);

void ls_admission_introduce(const ls_admission *admission, const ls_epoch *epoch, bool spectates,
                            ls_buffer *to);
/* Judges a caller. `epoch` is NULL if this peer has left the match that it was in. */
ls_result ls_admission_judge(const ls_admission *admission, const ls_mesh *mesh,
                             const ls_epoch *epoch, const ls_key *identity, ls_reader *introduction,
                             ls_error *refusal);
/* Adds to a refusal: both builds if they differ, and the answer to a question about the schema. */
void ls_admission_explain(const ls_admission *admission, ls_reader *introduction, ls_error *refusal,
                          ls_buffer *answer);
/* Judges the answer to a call. The first one gives the credentials their salt. */
ls_result ls_admission_take_answer(ls_admission *admission, ls_credentials *own,
                                   const ls_handshake *handshake, ls_error *refusal);

#endif
