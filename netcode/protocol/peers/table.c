#include "protocol/peers/table.h"

#include <assert.h>

static_assert((int)LS_MAX_LINKS <= (int)LS_MAX_GUESTS, "every link may be a guest's");
static_assert((int)LS_FRAME_PULSE == (int)LS_FIRST_PROTOCOL_FRAME, "frames follow the link's own");

enum {
    LARGEST_GUEST_MESSAGE = 4 * 1024 * 1024,
    LARGEST_PLAYER_MESSAGE = 48 * 1024 * 1024,
    BUSY_BACKLOG = 256 * 1024
};

void ls_peer_init(ls_peer *peer, ls_link *link) {
    *peer =
        (ls_peer){.info.id = {link->identity, link->incarnation}, .told_addresses_at = LS_LONG_AGO};
    link->largest_message = LARGEST_GUEST_MESSAGE;
}

void ls_table_bind(ls_peer_table *table, ls_mesh *mesh, const ls_epoch *epoch,
                   const ls_peer_info *own) {
    table->self = ls_epoch_seat_held_by(epoch, &own->id);
    ls_seats bound = ls_only(table->self);
    memset(mesh->seats, 0, sizeof mesh->seats);
    memset(table->seats, 0, sizeof table->seats);
    if (table->self != LS_NO_SEAT) {
        table->seats[table->self] = own;
    }
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_link *link = mesh->links[i];
        int32_t seat =
            link->closing ? LS_NO_SEAT : ls_epoch_seat_held_by(epoch, &ls_info_of(link)->id);
        seat = seat == table->self ? LS_NO_SEAT : seat;
        link->through = seat == link->seat ? link->through : LS_NO_SEAT;
        link->seat = seat;
        if (seat != LS_NO_SEAT) {
            mesh->seats[seat] = link;
            table->seats[seat] = ls_info_of(link);
            bound |= ls_only(seat);
        }
        /* A newcomer's first epoch, too, may be large. */
        if (seat != LS_NO_SEAT || epoch->number == 0) {
            link->largest_message = LARGEST_PLAYER_MESSAGE;
        }
    }
    table->live &= bound;
    table->direct &= bound;
}

void ls_table_remove(ls_peer_table *table, ls_mesh *mesh, const ls_link *link) {
    if (link->seat != LS_NO_SEAT && mesh->seats[link->seat] == link) {
        mesh->seats[link->seat] = NULL;
        table->seats[link->seat] = NULL;
        table->live = ls_without(table->live, link->seat);
        table->direct = ls_without(table->direct, link->seat);
    }
    table->guest_count = 0;
}

void ls_table_list_guests(ls_peer_table *table, const ls_mesh *mesh) {
    table->guest_count = 0;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        const ls_link *link = mesh->links[i];
        if (link->seat == LS_NO_SEAT && ls_link_is_live(mesh, link)) {
            table->guests[table->guest_count++] = ls_info_of(link);
        }
    }
}

ls_time ls_table_longest_trip(const ls_peer_table *table, const ls_mesh *mesh) {
    ls_time longest = 0;
    LS_EACH_SEAT (seat, ls_live_others(table)) {
        longest = ls_max(longest, mesh->seats[seat]->gauge.round_trip);
    }
    return longest;
}

bool ls_has_control_room(const ls_link *link) {
    return ls_link_backlog(link, LS_CONTROL) < BUSY_BACKLOG;
}

void ls_post_to_all(const ls_mesh *mesh, const ls_buffer *message) {
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_link *link = mesh->links[i];
        if (ls_link_is_open(link) && ls_has_control_room(link)) {
            ls_link_post(link, LS_CONTROL, message);
        }
    }
}
