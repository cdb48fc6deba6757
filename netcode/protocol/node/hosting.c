#include "protocol/node/hosting.h"

#include "protocol/node/adoption.h"
#include "protocol/node/announce.h"
#include "protocol/roster/lobby.h"

void ls_open_lobby(ls_node *node, ls_claim claim) {
    node->draft.host = claim.seat;
    ls_lobby_seat(&node->draft, claim, &node->own.id, &node->own.profile);
    ls_commit_draft(node);
}

/* Those who have said goodbye, or have been silent for as long as a match would wait. */
static ls_seats gone_players(const ls_node *node) {
    ls_seats gone = 0;
    LS_EACH_SEAT (seat, node->peers.silent) {
        ls_time silence = ls_liveness_silence(&node->liveness, seat, ls_now(node));
        gone |= silence >= node->epoch.rules.alone_ms * LS_MILLISECOND ? ls_only(seat) : 0;
    }
    return gone;
}

/* The senior of those who are left reopens the lobby, once nobody needs the last turns from it. It
 * needs a quorum, or else both sides of an outage would open one. */
static bool should_reopen(const ls_node *node) {
    const ls_peer_table *peers = &node->peers;
    const ls_epoch *epoch = &node->epoch;
    if (node->round.stage != LS_STAGE_AWAITING_LOBBY) {
        return false;
    }
    if (epoch->present == 0) {
        /* The last players have surrendered. */
        int32_t seat = ls_lowest_seat(epoch->feeding);
        return seat != LS_NO_SEAT &&
               epoch->seats[seat].owner.incarnation == node->own.id.incarnation;
    }
    ls_seats gone = gone_players(node);
    if (!ls_is_seated(node) || ls_epoch_senior(epoch, epoch->present & ~gone) != peers->self ||
        !ls_epoch_is_quorum(epoch, peers->live | gone)) {
        return false;
    }
    LS_EACH_SEAT (seat, ls_live_others(peers)) {
        if (peers->seats[seat]->pulse.agreed < node->round.frontier.agreed ||
            peers->seats[seat]->status.epoch > epoch->number) {
            return false;
        }
    }
    return true;
}

static void reopen(ls_node *node) {
    const ls_setup *setup = ls_timeline_setup(node->round.timeline);
    ls_entropy *entropy = &node->mesh->credentials.entropy;
    ls_epoch *lobby = ls_begin_draft(node);
    uint64_t match_id = ls_entropy_id(entropy);
    ls_lobby_reopen(lobby, match_id, ls_entropy_id(entropy),
                    (ls_bytes){setup->settings, setup->settings_size});
    ls_open_lobby(node, (ls_claim){.seat = ls_epoch_free_seat(lobby, LS_NEVER)});
}

static bool applies(const ls_epoch *lobby, const ls_peer_info *guest) {
    return guest->has_profile && ls_says(guest, LS_WANTS_SEAT) && guest->status.leaving == 0 &&
           (guest->status.epoch == 0 || guest->status.round == lobby->round) &&
           !ls_epoch_bans(lobby, &guest->id);
}

/* It was let in for a seat that goes by name, and has none of those names. */
static bool is_unseated(const ls_epoch *lobby, const ls_peer_info *guest) {
    const ls_key *identity = &guest->id.identity;
    return ls_seats_kept_by_name(lobby) != 0 && applies(lobby, guest) &&
           ls_epoch_seat_of(lobby, identity) == LS_NO_SEAT &&
           ls_lobby_seat_for(lobby, identity, guest->profile.name).seat == LS_NO_SEAT;
}

static void report_unseated_guests(ls_node *node) {
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        const ls_link *link = node->mesh->links[i];
        if (!ls_link_is_live(node->mesh, link) || !is_unseated(&node->epoch, ls_info_of(link))) {
            continue;
        }
        ls_contact *contact = link->contact;
        const char *name = ls_info_of(link)->profile.name;
        if (!contact->is_unseated || strcmp(contact->unseated_name, name) != 0) {
            contact->is_unseated = true;
            memcpy(contact->unseated_name, name, LS_NAME_SIZE);
            ls_node_notify(node, (ls_notice){.kind = LS_NOTICE_SEAT_WANTED, .player = LS_NO_SEAT},
                           "%s", name);
        }
    }
}

static void report_own_wait(ls_node *node) {
    bool waits = !node->epoch.started && is_unseated(&node->epoch, &node->own);
    if (waits && !node->round.is_unseated) {
        ls_announce_unseated(node);
    }
    node->round.is_unseated = waits;
}

/* Drafts on the first change, since an epoch is too large to copy on every update. */
static ls_epoch *edit(ls_node *node, const ls_epoch **lobby) {
    if (*lobby != &node->draft) {
        *lobby = ls_begin_draft(node);
    }
    return &node->draft;
}

/* A guest that chose to be ready did so for the settings that it had seen. None is ready without
 * the content. */
static ls_profile profile_of(const ls_node *node, const ls_epoch *lobby, const ls_peer_info *peer) {
    ls_profile profile = peer->profile;
    profile.ready &=
        peer == &node->own || peer->ready_for == 0 || peer->ready_for == lobby->settings_version;
    profile.ready &= peer == &node->own || ls_percent_held(&peer->inventory, lobby->content) == 100;
    return profile;
}

/* `lobby` is the present epoch, or the draft. */
static void update_seats(ls_node *node, const ls_epoch *lobby) {
    const ls_peer_table *peers = &node->peers;
    LS_EACH_SEAT (seat, node->epoch.present) {
        const ls_peer_info *peer = peers->seats[seat];
        if (ls_has(peers->silent, seat)) {
            ls_lobby_vacate(edit(node, &lobby), seat);
        } else if (peer != NULL && peer->has_profile) {
            ls_profile own = profile_of(node, lobby, peer);
            ls_profile profile = ls_lobby_profile(lobby, seat, &own);
            if (!ls_profile_equal(&profile, &lobby->seats[seat].profile)) {
                edit(node, &lobby)->seats[seat].profile = profile;
            }
        } else if (lobby->settings_version != node->epoch.settings_version) {
            node->draft.seats[seat].profile.ready = false;
        }
    }
    ls_table_list_guests(&node->peers, node->mesh);
    for (int32_t i = 0; i < peers->guest_count; i++) {
        const ls_peer_info *guest = peers->guests[i];
        ls_claim claim = ls_lobby_seat_for(lobby, &guest->id.identity, guest->profile.name);
        if (claim.seat != LS_NO_SEAT && applies(lobby, guest)) {
            ls_profile profile = profile_of(node, lobby, guest);
            ls_lobby_seat(edit(node, &lobby), claim, &guest->id, &profile);
        }
    }
    if (lobby == &node->draft) {
        ls_commit_draft(node);
    }
}

void ls_update_lobby(ls_node *node) {
    update_seats(node, &node->draft);
}

ls_result ls_start_match(ls_node *node, ls_error *error) {
    update_seats(node, &node->epoch);
    int32_t unready = ls_lobby_first_unready(&node->epoch);
    if (unready != LS_NO_SEAT) {
        const ls_peer_info *peer = node->peers.seats[unready];
        bool lacks = peer != NULL && ls_percent_held(&peer->inventory, node->epoch.content) < 100;
        return LS_FAIL(error, LS_ERROR_STATE, "%s is not ready%s.",
                       ls_label_of(&node->epoch, unready).text,
                       lacks ? ": it has yet to get all of the content" : "");
    }
    ls_buffer setup = {.allocator = node->allocator};
    bool has_memory = ls_lobby_start(ls_begin_draft(node), &setup);
    if (has_memory) {
        ls_commit_draft(node);
    }
    ls_buffer_free(&setup);
    return has_memory ? LS_OK : LS_FAIL_MEMORY(error);
}

void ls_serve_lobby(ls_node *node) {
    if (ls_is_leaving(node)) {
        return;
    }
    if (should_reopen(node)) {
        reopen(node);
    }
    if (!ls_hosts_lobby(node)) {
        report_own_wait(node);
        return;
    }
    update_seats(node, &node->epoch);
    report_unseated_guests(node);
    const ls_epoch *lobby = &node->epoch;
    ls_error error;
    if (!lobby->rules.manual_start && node->peers.live == lobby->present &&
        ls_seat_count(lobby->present | lobby->bots) >= lobby->rules.players &&
        ls_lobby_first_unready(lobby) == LS_NO_SEAT && ls_start_match(node, &error) != LS_OK) {
        ls_node_fail(node, &error);
    }
}
