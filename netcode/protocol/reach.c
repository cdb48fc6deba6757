/* Who is heard, by which way, and whom to call. */
#include "protocol/parts.h"

#define LOBBY_PATIENCE (3 * LS_SECOND)
#define LOADING_PATIENCE (15 * LS_SECOND)
#define AWAY_CALL_INTERVAL (2 * LS_SECOND)
#define GUEST_PATIENCE (10 * LS_SECOND)

enum {
    LARGEST_PLAYER_MESSAGE = 48 * 1024 * 1024
};

void ls_bind_seats(ls_node *node) {
    ls_mesh *mesh = &node->mesh;
    const ls_epoch *epoch = &node->epoch;
    ls_seats bound = ls_only(node->slot);
    memset(mesh->seats, 0, sizeof mesh->seats);
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_link *link = mesh->links[i];
        int32_t slot = ls_epoch_seat_of(epoch, &link->identity);
        if (!ls_has(epoch->present, slot) || epoch->chairs[slot].incarnation != link->incarnation ||
            link->closing || slot == node->slot) {
            slot = LS_NO_SLOT;
        }
        if (slot != link->slot && link->contact != NULL) {
            ls_flow_reset(&link->contact->stream, &link->congestion);
            link->contact->tally = (ls_tally){0};
            link->through = LS_NO_SLOT;
        }
        link->slot = slot;
        if (slot != LS_NO_SLOT) {
            mesh->seats[slot] = link;
            bound |= ls_only(slot);
        }
        /* A newcomer's first epoch, too, may be large. */
        if (slot != LS_NO_SLOT || epoch->number == 0) {
            link->largest_message = LARGEST_PLAYER_MESSAGE;
        }
    }
    node->live &= bound;
}

ls_time ls_longest_trip(ls_node *node) {
    ls_time longest = 0;
    LS_EACH_SEAT (slot, node->live & ~ls_only(node->slot)) {
        longest = ls_most(longest, node->mesh.seats[slot]->gauge.round_trip);
    }
    return longest;
}

static ls_time patience_for(const ls_node *node, const ls_link *link) {
    if (!node->epoch.started) {
        return ls_most(node->mesh.silence, LOBBY_PATIENCE);
    }
    bool loading =
        link != NULL && link->contact->standing.loaded < 100 && !node->play.pacing.running;
    return loading ? ls_most(node->mesh.silence, LOADING_PATIENCE) : node->mesh.silence;
}

static void listen_to_seats(ls_node *node) {
    ls_standing *standing = &node->self.standing;
    node->live = ls_only(node->slot);
    standing->direct = standing->silent = 0;
    LS_EACH_SEAT (slot, node->epoch.present & ~ls_only(node->slot)) {
        const ls_link *link = node->mesh.seats[slot];
        ls_seats seat = ls_only(slot);
        bool open = link != NULL && ls_link_is_open(link);
        if (open) {
            node->heard_at[slot] = ls_most(node->heard_at[slot], link->mutual_at);
        }
        node->live |= ls_link_is_live(&node->mesh, link) ? seat : 0;
        if (open && ls_link_is_direct(&node->mesh, link)) {
            standing->direct |= seat;
            node->hints[slot] = link->address;
        }
        if (ls_now(node) - node->heard_at[slot] >= patience_for(node, link) ||
            (open && ls_says(link->contact, LS_IS_ALONE))) {
            standing->silent |= seat;
        }
    }
}

/* The nearest player that reaches both ends directly. */
static int32_t find_router(const ls_node *node, int32_t target) {
    int32_t best = LS_NO_SLOT;
    ls_time shortest = LS_NEVER;
    LS_EACH_SEAT (slot, ls_is_seated(node) ? node->self.standing.direct : 0) {
        const ls_link *link = node->mesh.seats[slot];
        ls_seats both = ls_only(target) | ls_only(node->slot);
        if ((link->contact->standing.direct & both) == both && link->gauge.round_trip < shortest) {
            best = slot;
            shortest = link->gauge.round_trip;
        }
    }
    return best;
}

static void call(ls_node *node, const ls_address *address) {
    if (address->size > 0) {
        ls_path path = ls_direct_path(address);
        ls_mesh_call(&node->mesh, &path);
    }
}

/* Both ends call, which also opens a way through most NATs. */
static void seek(ls_node *node, int32_t slot) {
    ls_link *link = node->mesh.seats[slot];
    int32_t router = find_router(node, slot);
    if (link != NULL) {
        link->through = router;
        call(node, &link->address);
    }
    call(node, &node->hints[slot]);
    bool unheard = link == NULL || !ls_link_is_open(link) ||
                   ls_now(node) - link->mutual_at > 2 * ls_mesh_quiet(&node->mesh);
    if (router != LS_NO_SLOT && unheard && node->slot < slot) {
        ls_mesh_call(&node->mesh, &(ls_path){.through = router, .slot = slot});
    }
}

static bool hears_from(const ls_node *node, const ls_key *identity) {
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        if (ls_link_is_live(&node->mesh, link) && ls_key_equal(&link->identity, identity)) {
            return true;
        }
    }
    return false;
}

/* One who is away may know only addresses that have since died, and a peer that has lost the match
 * may find it again through one who has since returned. */
static void seek_the_away(ls_node *node) {
    bool lost = ls_is_seated(node) ? !ls_says(&node->self, LS_HAS_QUORUM) : node->live == 0;
    if (!node->epoch.started || !(lost || ls_keeps_the_clock(node)) ||
        ls_now(node) % AWAY_CALL_INTERVAL > AWAY_CALL_INTERVAL / 8) {
        return;
    }
    LS_EACH_SEAT (slot, node->epoch.away) {
        if (!hears_from(node, &node->epoch.chairs[slot].identity)) {
            call(node, &node->hints[slot]);
        }
    }
}

static void watch_guest(ls_node *node, ls_link *link) {
    ls_contact *contact = link->contact;
    if (ls_now(node) - link->mutual_at > ls_most(GUEST_PATIENCE, 2 * node->mesh.silence)) {
        link->closing = true;
    } else if (node->epoch.ban_count > 0 && ls_in_our_epoch(node, contact) &&
               ls_epoch_bans(&node->epoch, &link->identity, link->incarnation)) {
        ls_error reason;
        ls_error_set(&reason, LS_ERROR_REFUSED, "The host has put this player out of the match.");
        ls_mesh_dismiss(&node->mesh, link, &reason);
    } else if (!contact->announced && contact->has_profile && ls_says(contact, LS_SPECTATES)) {
        contact->announced = true;
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_SPECTATOR_JOINED,
                              .turn = node->play.agreed,
                              .player = LS_NO_SLOT},
                  "%s is watching.",
                  contact->profile.name[0] != '\0' ? contact->profile.name : "A spectator");
    }
}

/* A player in good standing needs no guest, so a spectator cannot mislead it. One that has lost
 * touch may find that a guest is the only peer that knows more. */
bool ls_heeds(const ls_node *node, const ls_link *link) {
    return link->slot != LS_NO_SLOT || !ls_says(&node->self, LS_HAS_QUORUM) ||
           node->play.agreed < node->epoch.floor || node->play.repair.broken || node->play.finished;
}

static void watch_links(ls_node *node) {
    node->best_agreed = node->play.agreed;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (link->closing) {
            continue;
        }
        if (ls_link_is_live(&node->mesh, link) && ls_heeds(node, link)) {
            node->best_agreed = ls_most(node->best_agreed, link->contact->pulse.agreed);
        }
        if (link->slot == LS_NO_SLOT) {
            watch_guest(node, link);
        } else if (ls_has(node->self.standing.direct, link->slot)) {
            link->through = LS_NO_SLOT;
        }
    }
}

void ls_survey(ls_node *node) {
    listen_to_seats(node);
    watch_links(node);
    if (ls_is_playing(node)) {
        ls_set_flag(node, LS_HAS_QUORUM,
                    !ls_says(&node->self, LS_IS_ALONE) &&
                        ls_is_ballot_quorum(node, ls_electors(node)));
    }
    bool stays_apart =
        ls_says(&node->self, LS_IS_FORKING) || (ls_has_failed(node) && !ls_is_playing(node));
    if (stays_apart) {
        return;
    }
    LS_EACH_SEAT (slot, node->epoch.present & ~node->self.standing.direct & ~ls_only(node->slot)) {
        seek(node, slot);
    }
    seek_the_away(node);
    if ((node->live & ~ls_only(node->slot)) == 0 && !ls_is_seated(node)) {
        bool answered = false;
        for (int32_t i = 0; i < node->mesh.link_count; i++) {
            answered |= ls_link_is_direct(&node->mesh, node->mesh.links[i]);
        }
        if (!answered) {
            call(node, &node->first_address);
        }
    }
}

void ls_write_addresses(const ls_node *node, ls_seats seats, ls_buffer *to) {
    LS_EACH_SEAT (slot, seats & ~ls_only(node->slot)) {
        const ls_link *link = node->mesh.seats[slot];
        const ls_address *address =
            ls_link_is_direct(&node->mesh, link) ? &link->address : &node->hints[slot];
        if (address->size > 0) {
            ls_write_u8(to, (uint8_t)slot);
            ls_write_blob(to, address->bytes, address->size);
        }
    }
}

void ls_read_addresses(ls_node *node, ls_reader *reader) {
    while (reader->left > 0) {
        int32_t slot = (int32_t)ls_read_bounded(reader, LS_SLOTS - 1);
        ls_address address = {.size = (uint8_t)ls_read_bounded(reader, sizeof address.bytes)};
        ls_read_bytes(reader, address.bytes, address.size);
        if (!reader->failed) {
            node->hints[slot] = address;
        }
    }
}
