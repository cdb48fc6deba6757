/* Who may have a link, and whether this peer has a place. */
#include "protocol/parts.h"

#include "base/memory.h"

#include <inttypes.h>

#define LONGEST_CALL (8 * LS_SECOND)
#define LONGEST_DISPLACEMENT (5 * LS_SECOND)

enum {
    LARGEST_GUEST_MESSAGE = 4 * 1024 * 1024
};

typedef struct introduction {
    char game[LS_NAME_SIZE];
    uint32_t version;
    uint64_t schema_hash;
    uint64_t content_hash;
    uint64_t match_id; /* 0 from a newcomer */
    bool spectates;
} introduction;

static introduction own_introduction(const ls_node *node) {
    introduction own = {
        .version = node->def.game.version,
        .schema_hash = node->def.schema_hash,
        .content_hash = node->def.game.content_hash,
        .match_id = node->epoch.match_id,
        .spectates = ls_says(&node->self, LS_SPECTATES),
    };
    ls_text_format(own.game, sizeof own.game, "%s", node->def.game.name);
    return own;
}

static void introduce(void *context, ls_buffer *to) {
    introduction own = own_introduction(context);
    ls_write_text(to, own.game);
    ls_write_u32(to, own.version);
    ls_write_u64(to, own.schema_hash);
    ls_write_u64(to, own.content_hash);
    ls_write_u64(to, own.match_id);
    ls_write_u8(to, own.spectates);
}

static bool read_introduction(ls_reader *reader, introduction *theirs) {
    ls_read_text(reader, theirs->game, sizeof theirs->game);
    theirs->version = ls_read_u32(reader);
    theirs->schema_hash = ls_read_u64(reader);
    theirs->content_hash = ls_read_u64(reader);
    theirs->match_id = ls_read_u64(reader);
    theirs->spectates = ls_read_u8(reader) != 0;
    return !reader->failed;
}

static ls_result compare_games(const introduction *ours, const introduction *theirs,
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
                       "The world of %s is laid out differently, in its regions or its script: the "
                       "match has schema %016" PRIx64 ", and the caller %016" PRIx64 ".",
                       ours->game, ours->schema_hash, theirs->schema_hash);
    }
    if (ours->content_hash != theirs->content_hash) {
        return LS_FAIL(refusal, LS_ERROR_OTHER_GAME,
                       "The content of %s differs: the match has %016" PRIx64
                       ", and the caller %016" PRIx64 ".",
                       ours->game, ours->content_hash, theirs->content_hash);
    }
    return LS_OK;
}

static ls_result check_spectator_room(const ls_node *node, const ls_key *identity,
                                      ls_error *refusal) {
    int32_t watching = 0;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        watching += ls_link_is_live(&node->mesh, link) && ls_says(link->contact, LS_SPECTATES) &&
                    !ls_key_equal(&link->identity, identity);
    }
    if (node->epoch.started && !node->epoch.rules.late_join) {
        return LS_FAIL(refusal, LS_ERROR_REFUSED,
                       "The match has started, and its host did not allow late spectators.");
    }
    if (watching >= node->epoch.rules.max_spectators) {
        return LS_FAIL(refusal, LS_ERROR_MATCH_FULL,
                       "The match has no room for another spectator: it allows %d.",
                       node->epoch.rules.max_spectators);
    }
    return LS_OK;
}

static ls_result admit(void *context, const ls_key *identity, ls_reader *reader,
                       ls_error *refusal) {
    ls_node *node = context;
    introduction ours = own_introduction(node);
    introduction theirs;
    if (!read_introduction(reader, &theirs)) {
        return LS_ERROR_DAMAGED;
    }
    ls_result result = compare_games(&ours, &theirs, refusal);
    if (result != LS_OK) {
        return result;
    }
    if (node->has_left || ls_says(&node->self, LS_IS_FORKING) ||
        (theirs.match_id != 0 && theirs.match_id != ours.match_id)) {
        return LS_FAIL(refusal, LS_ERROR_NOT_FOUND, "That match is no longer played here.");
    }
    if (ls_epoch_bans(&node->epoch, identity, 0)) {
        return LS_FAIL(refusal, LS_ERROR_REFUSED, "The host has banned this player.");
    }
    /* Only those who were let in know the match's id. */
    if (theirs.match_id != 0) {
        return LS_OK;
    }
    return theirs.spectates ? check_spectator_room(node, identity, refusal)
                            : ls_epoch_check_room(&node->epoch, identity, refusal);
}

static ls_result answered(void *context, const ls_handshake *handshake, ls_error *refusal) {
    ls_node *node = context;
    ls_credentials *own = &node->mesh.credentials;
    if (node->has_salt) {
        bool same = memcmp(own->salt, handshake->salt, LS_SALT_SIZE) == 0 &&
                    handshake->answerer_incarnation != own->incarnation;
        return same ? LS_OK : LS_FAIL(refusal, LS_ERROR_NOT_FOUND, "Another match has answered.");
    }
    const char *passphrase = node->def.passphrase;
    if (handshake->has_passphrase != (passphrase != NULL)) {
        return LS_FAIL(refusal, LS_ERROR_PASSPHRASE, "%s",
                       passphrase == NULL
                           ? "The match needs a passphrase, and none was given."
                           : "A passphrase was given, but the match has none, so it may not be "
                             "the one that was meant.");
    }
    memcpy(own->salt, handshake->salt, LS_SALT_SIZE);
    node->has_salt = true;
    if (passphrase == NULL) {
        return LS_OK;
    }
    return ls_credentials_set_passphrase(
        own, (ls_bytes){(const uint8_t *)passphrase, strlen(passphrase)}, refusal);
}

/* Only a player can, and nobody puts out a lobby's host or a player in its seat. */
static bool may_put_out(const ls_node *node, const ls_link *link) {
    return !ls_is_playing(node) && !ls_hosts_lobby(node) &&
           (link == NULL || link->slot != LS_NO_SLOT || node->epoch.number == 0);
}

/* A refused call proves nothing, so it ends only a peer that has nothing to lose. */
static void refused(void *context, ls_link *link, const ls_error *refusal) {
    ls_node *node = context;
    if (link == NULL && node->epoch.number == 0) {
        ls_node_fail_with(node, refusal->code, "%s refused the call. %s", node->first_address_text,
                          refusal->text);
    } else if (refusal->code == LS_ERROR_REFUSED && may_put_out(node, link)) {
        ls_node_fail(node, refusal);
    } else if (link != NULL && link->slot != LS_NO_SLOT && refusal->code == LS_ERROR_UNREACHABLE) {
        node->heard_at[link->slot] = LS_LONG_AGO;
    }
}

static bool opened(void *context, ls_link *link) {
    ls_node *node = context;
    ls_contact *contact = ls_allocate(node->allocator, sizeof *contact);
    if (contact == NULL) {
        return false;
    }
    contact->link = link;
    contact->stream.allocator = contact->feed.wanted.allocator = node->allocator;
    contact->epoch.allocator = contact->motion.allocator = contact->report.allocator =
        node->allocator;
    contact->complaining_since = LS_NEVER;
    contact->asides_paid_until = contact->told_addresses_at = LS_LONG_AGO;
    contact->owes_pulse = true;
    ls_flow_reset(&contact->stream, &link->congestion);
    link->contact = contact;
    link->largest_message = LARGEST_GUEST_MESSAGE;
    ls_bind_seats(node);
    return true;
}

static void closed(void *context, ls_link *link) {
    ls_node *node = context;
    ls_contact *contact = link->contact;
    link->closing = true;
    if (link->slot != LS_NO_SLOT && node->mesh.seats[link->slot] == link) {
        node->mesh.seats[link->slot] = NULL;
        node->live &= ~ls_only(link->slot);
    }
    if (contact == NULL) {
        return;
    }
    if (contact->announced) {
        bool silent = !ls_link_is_live(&node->mesh, link) &&
                      ls_now(node) - link->mutual_at >= node->mesh.silence;
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_SPECTATOR_LEFT,
                              .code = silent ? LS_ERROR_UNREACHABLE : LS_OK,
                              .turn = node->play.agreed,
                              .player = LS_NO_SLOT},
                  "The spectator%s%s %s.", contact->profile.name[0] != '\0' ? " " : "",
                  contact->profile.name, silent ? "stopped answering and was dropped" : "has left");
    }
    if (node->play.intake.source == contact) {
        ls_intake_stop(node);
    }
    ls_feed_stop(contact);
    ls_drop_verdict_world(contact);
    ls_flow_reset(&contact->stream, &link->congestion);
    ls_buffer_free(&contact->epoch);
    ls_buffer_free(&contact->motion);
    ls_buffer_free(&contact->report);
    ls_release(node->allocator, contact, sizeof *contact);
    link->contact = NULL;
}

static void read_frame(void *context, ls_link *link, uint8_t first, ls_reader *reader) {
    ls_read_frame(context, link->contact, first, reader);
}

ls_mesh_hooks ls_admission_hooks(ls_node *node) {
    return (ls_mesh_hooks){node, introduce, admit, answered, refused, opened, closed, read_frame};
}

static void check_first_call(ls_node *node) {
    if (ls_now(node) - node->began_at > LONGEST_CALL) {
        ls_node_fail_with(node, LS_ERROR_UNREACHABLE,
                          "%s is unreachable: nothing %s in %d s. Check the address and the port, "
                          "that the host is running, and that no firewall drops UDP.",
                          node->first_address_text,
                          node->has_salt ? "more was heard from it" : "answered",
                          (int)(LONGEST_CALL / LS_SECOND));
    }
}

static void check_seat(ls_node *node) {
    const ls_epoch *epoch = &node->epoch;
    const ls_key *identity = &node->mesh.credentials.identity.public_key;
    ls_error refusal;
    if (ls_epoch_check_room(epoch, identity, &refusal) != LS_OK) {
        ls_node_fail(node, &refusal);
        return;
    }
    /* After a restart the seat looks taken, until the others have missed the old process. */
    bool displaced = ls_has(epoch->present, ls_epoch_seat_of(epoch, identity)) &&
                     ls_has(node->live, ls_epoch_seat_of(epoch, identity));
    if (ls_has_lasted(node, displaced, &node->displaced_since,
                      LONGEST_DISPLACEMENT + node->mesh.silence)) {
        ls_node_fail_with(node, LS_ERROR_REFUSED,
                          "Another running peer has this identity, and sits in its seat.");
    }
}

static void check_company(ls_node *node) {
    const ls_epoch *epoch = &node->epoch;
    const ls_play *play = &node->play;
    if (!epoch->started) {
        if (ls_has(node->self.standing.silent, epoch->host)) {
            ls_node_fail_with(node, LS_ERROR_UNREACHABLE, "The host has left the lobby.");
        }
        return;
    }
    bool nobody_ahead = node->best_agreed <= play->agreed;
    if (epoch->present == 0 && nobody_ahead) {
        ls_node_fail_with(node, LS_ERROR_ALONE, "Every player has left the match.");
    }
    bool cut_off = true;
    LS_EACH_SEAT (slot, ls_is_seated(node) ? ls_only(node->slot) : node->live) {
        cut_off &= !ls_says(ls_contact_at(node, slot), LS_HAS_QUORUM);
    }
    bool orphaned = nobody_ahead && (play->agreed < epoch->floor || play->repair.broken);
    if (ls_has_lasted(node, cut_off || orphaned, &node->hopeless_since,
                      epoch->rules.alone_ms * LS_MILLISECOND)) {
        ls_node_fail_with(node, LS_ERROR_ALONE, "This peer is alone: for %d s it has reached %s.",
                          epoch->rules.alone_ms / 1000,
                          cut_off ? "too few of the other players to go on"
                                  : "nobody who holds the agreed world");
    }
}

void ls_check_own_place(ls_node *node) {
    const ls_credentials *own = &node->mesh.credentials;
    if (ls_has_failed(node) || node->leaving_since != LS_NEVER || node->play.finished) {
        return;
    }
    if (node->epoch.number == 0) {
        check_first_call(node);
    } else if (ls_epoch_bans(&node->epoch, &own->identity.public_key, own->incarnation)) {
        ls_node_fail_with(node, LS_ERROR_REFUSED, "The host has put this player out of the match.");
    } else {
        if (!ls_is_seated(node) && !ls_says(&node->self, LS_SPECTATES)) {
            check_seat(node);
        }
        check_company(node);
    }
    if (!node->epoch.started) {
        ls_set_flag(node, LS_WANTS_SEAT, !ls_is_seated(node) && !node->def.spectate);
    }
}
