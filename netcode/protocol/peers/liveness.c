#include "protocol/peers/liveness.h"

#include "base/error.h"

#define LOBBY_PATIENCE (3 * LS_SECOND)
#define LOADING_PATIENCE (60 * LS_SECOND) /* for an `init` that does not pump */
#define LONGEST_REPRIEVE (3 * LS_SECOND)
#define GUEST_PATIENCE (10 * LS_SECOND)

void ls_liveness_follow(ls_liveness *liveness, const ls_epoch *last, const ls_epoch *next,
                        ls_time now) {
    LS_EACH_SEAT (seat, next->present) {
        if (last->seats[seat].tenure != next->seats[seat].tenure) {
            /* Twice the usual patience, as its links may still have to be made. */
            liveness->heard_at[seat] = now + next->rules.silence_ms * LS_MILLISECOND;
            liveness->departed = ls_without(liveness->departed, seat);
        }
    }
}

void ls_liveness_forgive(ls_liveness *liveness, ls_mesh *mesh, const ls_epoch *epoch, ls_time gap,
                         bool says_heard) {
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_link *link = mesh->links[i];
        link->mutual_at = ls_min(link->mutual_at + gap, mesh->now);
        link->mutual_directly_at = ls_min(link->mutual_directly_at + gap, mesh->now);
        if (says_heard) {
            link->heard_at = ls_min(link->heard_at + gap, mesh->now);
            link->heard_directly_at = ls_min(link->heard_directly_at + gap, mesh->now);
        }
    }
    LS_EACH_SEAT (seat, epoch->present) {
        ls_time *heard_at = &liveness->heard_at[seat];
        *heard_at = ls_max(*heard_at, ls_min(*heard_at + gap, mesh->now));
    }
}

void ls_liveness_give_up(ls_liveness *liveness, int32_t seat) {
    liveness->departed |= ls_only(seat);
}

void ls_liveness_reprieve(ls_liveness *liveness, const ls_mesh *mesh, ls_peer_table *table) {
    LS_EACH_SEAT (seat, table->silent & ~liveness->departed) {
        /* The longer the outage, the rarer their calls have become. */
        ls_time *heard_at = &liveness->heard_at[seat];
        *heard_at = mesh->now + ls_min((mesh->now - *heard_at) / 4, LONGEST_REPRIEVE);
    }
    table->silent &= liveness->departed;
}

ls_time ls_liveness_silence(const ls_liveness *liveness, int32_t seat, ls_time now) {
    return ls_has(liveness->departed, seat) ? LS_NEVER : now - liveness->heard_at[seat];
}

static ls_time patience_for(const ls_mesh *mesh, const ls_epoch *epoch, bool loading, int32_t seat,
                            const ls_peer_info *peer) {
    if (epoch->started && (!loading || peer == NULL || peer->status.loaded == 100)) {
        return mesh->silence;
    }
    bool has_begun = epoch->started && peer->status.epoch >= epoch->seats[seat].tenure;
    return ls_max(mesh->silence,
                  has_begun ? ls_min(LOADING_PATIENCE, epoch->rules.loading_ms * LS_MILLISECOND)
                            : LOBBY_PATIENCE);
}

void ls_liveness_survey(ls_liveness *liveness, const ls_mesh *mesh, const ls_epoch *epoch,
                        bool loading, ls_peer_table *table) {
    table->live = ls_only(table->self);
    table->direct = table->silent = 0;
    LS_EACH_SEAT (seat, ls_without(epoch->present, table->self)) {
        const ls_link *link = mesh->seats[seat];
        const ls_peer_info *peer = table->seats[seat];
        bool open = link != NULL && ls_link_is_open(link);
        if (open) {
            liveness->heard_at[seat] = ls_max(liveness->heard_at[seat], link->mutual_at);
            table->live |= ls_link_is_live(mesh, link) ? ls_only(seat) : 0;
            table->direct |= ls_link_is_direct(mesh, link) ? ls_only(seat) : 0;
        }
        if (mesh->now - liveness->heard_at[seat] >=
                patience_for(mesh, epoch, loading, seat, peer) ||
            ls_has(liveness->departed, seat)) {
            table->silent |= ls_only(seat);
        }
    }
}

bool ls_watch_guest(ls_mesh *mesh, const ls_epoch *epoch, ls_link *link) {
    ls_peer *guest = ls_peer_of(link);
    if (mesh->now - link->mutual_at > ls_max(GUEST_PATIENCE, 2 * mesh->silence)) {
        link->closing = true;
        return false;
    }
    if (guest->came_banned
            ? ls_link_is_open(link)
            : ls_is_in_epoch(&guest->info, epoch) && ls_epoch_bans(epoch, &guest->info.id)) {
        ls_error reason;
        ls_error_set(&reason, LS_ERROR_REFUSED, "The host has put this player out of the match.");
        ls_mesh_dismiss(mesh, link, &reason);
        return false;
    }
    bool is_new =
        !guest->announced && guest->info.has_profile && ls_says(&guest->info, LS_SPECTATES);
    guest->announced |= is_new;
    return is_new;
}
