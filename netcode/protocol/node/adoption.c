#include "protocol/node/adoption.h"

#include "protocol/node/announce.h"
#include "protocol/node/commands.h"
#include "protocol/node/contacts.h"
#include "protocol/node/round.h"
#include "protocol/node/status.h"
#include "protocol/node/survey.h"
#include "protocol/node/timing.h"
#include "protocol/wire/epoch_codec.h"

#include <inttypes.h>

static bool supersedes(const ls_node *node, const ls_epoch *next) {
    const ls_epoch *present = &node->epoch;
    if (present->number == 0) {
        return true;
    }
    if (next->round != present->round) {
        return next->round > present->round && node->round.stage == LS_STAGE_AWAITING_LOBBY;
    }
    if (next->number <= present->number || next->started < present->started) {
        return false;
    }
    /* The game has sized its world by the seats. */
    if (present->started && next->rules.max_players != present->rules.max_players) {
        return false;
    }
    if (ls_is_forking(node)) {
        return next->match_id != present->match_id &&
               ls_epoch_seat_held_by(next, &node->own.id) != LS_NO_SEAT;
    }
    return next->match_id == present->match_id;
}

static void begin_round(ls_node *node) {
    ls_round_free(node);
    ls_round_init(node);
    ls_membership_begin_round(&node->membership);
    /* The next match may dispute a turn of the same number. */
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_contact *contact = node->mesh->links[i]->contact;
        if (contact != NULL) {
            contact->peer.info.opinion = (ls_vote){0};
            ls_buffer_free(&contact->dispute);
        }
    }
    memset(&node->epoch, 0, sizeof node->epoch);
}

static void lose_seat(ls_node *node, const ls_epoch *next) {
    const ls_seat_record *record = &next->seats[node->peers.self];
    uint64_t tenure = node->epoch.seats[node->peers.self].tenure;
    ls_abandon_commands(node, tenure == record->tenure          ? record->until
                              : tenure == record->former_tenure ? record->former_until
                                                                : node->round.frontier.agreed);
    if (node->membership.cause == 0) {
        ls_probation_lose_seat(&node->round.probation, ls_now(node));
    }
    ls_membership_lose_seat(&node->membership);
    ls_assess_lost_seat(node);
}

/* Each part compares the present epoch with the next. */
static void prepare_parts(ls_node *node, const ls_epoch *next) {
    ls_liveness_follow(&node->liveness, &node->epoch, next, ls_now(node));
    ls_routing_follow(&node->routing, &node->epoch, next);
    if (!next->started) {
        return;
    }
    ls_seats started = 0;
    if (!ls_inputs_follow(&node->round.inputs, node->allocator, &node->epoch, next, &started)) {
        ls_node_fail_memory(node);
    }
    ls_delay_forget(&node->round.delay, started);
}

/* Two histories never merge, so a fork keeps only its own players. */
static void complete_fork(ls_node *node) {
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_NOT_FOUND, "That match is no longer played here.");
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        if (node->mesh->links[i]->seat == LS_NO_SEAT) {
            ls_mesh_dismiss(node->mesh, node->mesh->links[i], &reason);
        }
    }
    ls_membership_end_fork(&node->membership, node->epoch.number);
}

/* Votes and promises hold for one epoch. */
static void restart_agreement(ls_node *node) {
    ls_round *round = &node->round;
    ls_frontier_unconfirm(&round->frontier);
    ls_votes_forget(&round->votes);
    ls_round_reset_ballot(round);
    /* A verdict from before this peer had a world is not told. */
    if (round->timeline != NULL) {
        node->totals.desyncs +=
            ls_desyncs_take_verdict(&round->desyncs, &node->epoch, ls_now(node));
    }
}

static void adopt(ls_node *node, const ls_epoch *next) {
    ls_admission_follow(&node->admission, &node->epoch, next);
    if (node->epoch.number != 0 && next->round != node->epoch.round) {
        begin_round(node);
    }
    int32_t seat = ls_epoch_seat_held_by(next, &node->own.id);
    bool was_playing = ls_is_playing(node);
    bool plays_on = was_playing && seat == node->peers.self &&
                    next->seats[seat].tenure == node->epoch.seats[seat].tenure;
    ls_announce_epoch(node, next);
    if (was_playing && !plays_on) {
        lose_seat(node, next);
    }
    prepare_parts(node, next);
    node->epoch = *next;
    node->adopted_at = ls_now(node);
    node->committed_here = false;
    node->mesh->is_deaf = false;
    node->mesh->silence = next->rules.silence_ms * LS_MILLISECOND;
    if (node->own.ready_for == LS_FIRST_SETTINGS) {
        node->own.ready_for = next->settings_version;
        node->profile_version++;
    }
    ls_contacts_bind(node);
    if (ls_is_forking(node)) {
        complete_fork(node);
    }
    if (next->started) {
        restart_agreement(node);
    }
    ls_survey(node);
    if (ls_is_playing(node) && !plays_on) {
        ls_open_own_stream(node);
        ls_node_restart_delay(node);
        ls_probation_take_seat(&node->round.probation, ls_now(node));
    }
    ls_log(&node->def.logger, LS_LOG_DEBUG,
           "Epoch %" PRIu64 ": present %" PRIx64 ", voters %" PRIx64 ", floor %" PRId64
           ", outvoted %" PRIx64 "; agreed %" PRId64 ", run %" PRId64 ".",
           next->number, next->present, next->voters, next->floor, next->verdict.outvoted,
           node->round.frontier.agreed, node->round.frontier.run);
}

/* Takes over the buffer, since an epoch points into its bytes. */
static void consider(ls_node *node, ls_buffer bytes) {
    if (bytes.failed) {
        ls_node_fail_memory(node);
    } else if (!ls_epoch_read(ls_buffer_bytes(&bytes), &node->draft)) {
        node->mesh->drops[LS_DROP_MALFORMED]++;
    } else if (supersedes(node, &node->draft)) {
        adopt(node, &node->draft);
        ls_buffer last = node->epoch_bytes;
        node->epoch_bytes = bytes;
        bytes = last;
    }
    ls_buffer_free(&bytes);
}

void ls_consider_epoch(ls_node *node, ls_bytes bytes) {
    ls_buffer copy = {.allocator = node->allocator};
    ls_write_bytes(&copy, bytes.data, bytes.size);
    consider(node, copy);
}

void ls_commit_epoch(ls_node *node, ls_bytes bytes) {
    ls_consider_epoch(node, bytes);
    node->committed_here = true;
}

ls_epoch *ls_begin_draft(ls_node *node) {
    ls_epoch_draft(&node->epoch, &node->draft);
    return &node->draft;
}

void ls_commit_draft(ls_node *node) {
    ls_buffer bytes = {.allocator = node->allocator};
    ls_epoch_write(&bytes, &node->draft);
    consider(node, bytes);
    node->committed_here = true;
}
