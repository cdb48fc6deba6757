#include "protocol/peers/cadence.h"

#define LONGEST_REPEAT (50 * LS_MILLISECOND)

enum {
    SMALLEST_REPEAT = 48
};

void ls_cadence_fit(ls_cadence *cadence, const ls_mesh *mesh, ls_time period) {
    if (mesh->uplink.budget == 0 || period == 0) {
        *cadence = (ls_cadence){.usual_size = cadence->usual_size};
        return;
    }
    int64_t players = 0;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        players += mesh->links[i]->seat != LS_NO_SEAT && ls_link_is_live(mesh, mesh->links[i]);
    }
    int64_t size = cadence->usual_size / 32 + LS_CIPHER_OVERHEAD + (int64_t)mesh->outlet.overhead;
    /* Any slower, and two losses would make a link look broken. */
    ls_time longest = ls_mesh_quiet(mesh) / 3;
    ls_time needed = ls_min(ls_uplink_time_for(&mesh->uplink, players * size, mesh->now), longest);
    cadence->stride = needed * LS_STRIDE_ONE / period;
    ls_time whole_turns = (needed + period - 1) / period * period;
    cadence->spacing = 2 * needed <= period ? needed : ls_min(whole_turns, longest);
    cadence->repeat_room = (size_t)ls_max(
        mesh->uplink.budget * LONGEST_REPEAT / LS_SECOND / ls_max(players, 1), SMALLEST_REPEAT);
    if (cadence->rotated_for != mesh->uplink.large_data_at) {
        cadence->rotated_for = mesh->uplink.large_data_at;
        cadence->first_link = (cadence->first_link + 1) % LS_MAX_LINKS;
    }
}

/* Spreads fractions of a turn evenly over the seals. */
static int64_t dither(int64_t seal) {
    return (int64_t)((uint64_t)seal * 13 % LS_STRIDE_ONE);
}

bool ls_cadence_is_due(const ls_cadence *cadence, int64_t told_seal, int64_t seal) {
    return seal < told_seal ||
           (seal - told_seal) * LS_STRIDE_ONE + dither(told_seal) >= cadence->stride;
}

bool ls_cadence_allows_copy(const ls_cadence *cadence, int64_t seal) {
    return cadence->stride * (LS_STRIDE_ONE + 1 + dither(seal)) <=
           (int64_t)LS_STRIDE_ONE * LS_STRIDE_ONE;
}
