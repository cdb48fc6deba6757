#include "protocol/peers/admission.h"

#include "base/error.h"
#include "protocol/roster/claims.h"
#include "timeline/driver.h"

#include <inttypes.h>

void ls_admission_init(ls_admission *admission, const ls_game *game, uint64_t schema_hash,
                       const char *passphrase) {
    *admission = (ls_admission){.game = {.version = game->version,
                                         .schema_hash = schema_hash,
                                         .content_hash = game->content_hash},
                                .passphrase = passphrase};
    ls_text_format(admission->game.game, sizeof admission->game.game, "%s", game->name);
    ls_text_format(admission->game.build, sizeof admission->game.build, "%s", game->build);
}

void ls_admission_follow(ls_admission *admission, const ls_epoch *last, const ls_epoch *next) {
    if (next->match_id != last->match_id) {
        admission->last_match_id = next->round != last->round ? last->match_id : 0;
    }
}

void ls_admission_introduce(const ls_admission *admission, const ls_epoch *epoch, bool spectates,
                            ls_buffer *to) {
    ls_introduction own = admission->game;
    own.match_id = epoch->match_id;
    own.spectates = spectates;
    own.question = admission->inquiry.question;
    ls_introduction_write(to, &own);
}

static ls_result compare_games(const ls_introduction *ours, const ls_introduction *theirs,
                               ls_error *refusal) {
    if (strcmp(ours->game, theirs->game) != 0) {
        return LS_FAIL(refusal, LS_ERROR_OTHER_GAME,
                       "The match plays the game \"%s\", and the caller \"%s\".", ours->game,
                       theirs->game);
    }
    if (ours->version != theirs->version) {
        return LS_FAIL(refusal, LS_ERROR_OTHER_GAME,
                       "The match plays version %" PRIu32 " of %s, and the caller version %" PRIu32
                       ".",
                       ours->version, ours->game, theirs->version);
    }
    if (ours->schema_hash != theirs->schema_hash) {
        return LS_FAIL(refusal, LS_ERROR_OTHER_GAME,
                       "The world of %s is laid out differently, in its regions or its script.",
                       ours->game);
    }
    if (ours->content_hash != theirs->content_hash) {
        return LS_FAIL(refusal, LS_ERROR_OTHER_GAME,
                       "The content of %s differs: the match has %016" PRIx64
                       ", and the caller %016" PRIx64 ".",
                       ours->game, ours->content_hash, theirs->content_hash);
    }
    return LS_OK;
}

void ls_admission_explain(const ls_admission *admission, ls_reader *introduction, ls_error *refusal,
                          ls_buffer *answer) {
    const ls_introduction *ours = &admission->game;
    ls_introduction theirs;
    ls_introduction_read(introduction, &theirs);
    if (refusal->code != LS_ERROR_OTHER_GAME || strcmp(ours->game, theirs.game) != 0) {
        return;
    }
    if (strcmp(ours->build, theirs.build) != 0) {
        ls_text_append(refusal->text, sizeof refusal->text,
                       " The builds differ: the match has %s, and the caller %s.",
                       ls_build_name(ours->build).text, ls_build_name(theirs.build).text);
    }
    if (ours->version == theirs.version && ours->schema_hash != theirs.schema_hash) {
        /* One who asks has had the sentence, and the answer needs its room. */
        if (theirs.question.count != 0) {
            ls_error_set(refusal, LS_ERROR_OTHER_GAME, "The schemas differ.");
        }
        ls_outline_answer(admission->outline, &theirs.question, answer);
    }
}

static ls_result check_spectator_room(const ls_mesh *mesh, const ls_epoch *epoch,
                                      const ls_key *identity, ls_error *refusal) {
    int32_t watching = 0;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        const ls_link *link = mesh->links[i];
        watching += ls_link_is_live(mesh, link) && ls_says(ls_info_of(link), LS_SPECTATES) &&
                    !ls_key_equal(&link->identity, identity);
    }
    if (epoch->started && !epoch->rules.late_join) {
        return LS_FAIL(refusal, LS_ERROR_REFUSED,
                       "The match has started, and its host did not allow late spectators.");
    }
    if (watching >= epoch->rules.max_spectators) {
        return LS_FAIL(refusal, LS_ERROR_MATCH_FULL,
                       "The match has no room for another spectator: it allows %d.",
                       epoch->rules.max_spectators);
    }
    return LS_OK;
}

ls_result ls_admission_judge(const ls_admission *admission, const ls_mesh *mesh,
                             const ls_epoch *epoch, const ls_key *identity, ls_reader *introduction,
                             ls_error *refusal) {
    ls_introduction theirs;
    ls_introduction_read(introduction, &theirs);
    if (introduction->failed) {
        return LS_ERROR_DAMAGED;
    }
    ls_result result = compare_games(&admission->game, &theirs, refusal);
    if (result != LS_OK) {
        return result;
    }
    if (epoch == NULL || (theirs.match_id != 0 && theirs.match_id != epoch->match_id &&
                          theirs.match_id != admission->last_match_id)) {
        return LS_FAIL(refusal, LS_ERROR_NOT_FOUND, "That match is no longer played here.");
    }
    /* Only those who were let in before know the match's id. They would not believe the refusal of
     * a call, so one who is banned gets a link, to be dismissed over it at once. */
    if (theirs.match_id != 0) {
        return LS_OK;
    }
    if (ls_epoch_bans(epoch, &(ls_peer_id){.identity = *identity})) {
        return LS_FAIL(refusal, LS_ERROR_REFUSED, "The host has banned this player.");
    }
    return theirs.spectates ? check_spectator_room(mesh, epoch, identity, refusal)
                            : ls_epoch_check_room(epoch, identity, NULL, refusal);
}

ls_result ls_admission_take_answer(ls_admission *admission, ls_credentials *own,
                                   const ls_handshake *handshake, ls_error *refusal) {
    if (admission->has_salt) {
        bool same = memcmp(own->salt, handshake->salt, LS_SALT_SIZE) == 0 &&
                    handshake->answerer_incarnation != own->incarnation;
        return same ? LS_OK : LS_FAIL(refusal, LS_ERROR_NOT_FOUND, "Another match has answered.");
    }
    if (handshake->has_passphrase != (admission->passphrase != NULL)) {
        return LS_FAIL(refusal, LS_ERROR_PASSPHRASE, "%s",
                       handshake->has_passphrase
                           ? "The match needs a passphrase, and none was given."
                           : "A passphrase was given, but the match has none, so it may not be "
                             "the one that was meant.");
    }
    admission->has_salt = true;
    return ls_credentials_take_salt(own, handshake->salt, admission->passphrase, refusal);
}
