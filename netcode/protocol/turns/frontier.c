#include "protocol/turns/frontier.h"

#include <assert.h>

static size_t index_of(int64_t turns) {
    return (size_t)((uint64_t)turns % LS_MOST_UNAGREED_TURNS);
}

uint64_t ls_frontier_checksum(const ls_frontier *frontier, int64_t turns) {
    assert(turns >= frontier->agreed && turns <= frontier->confirmed);
    return frontier->checksums[index_of(turns)];
}

void ls_frontier_write_checksums(const ls_frontier *frontier, int64_t last, ls_buffer *to) {
    for (int64_t turns = frontier->agreed; turns <= last; turns++) {
        ls_write_u64(to, ls_frontier_checksum(frontier, turns));
    }
}

void ls_frontier_run(ls_frontier *frontier) {
    frontier->run++;
}

void ls_frontier_confirm(ls_frontier *frontier, uint64_t checksum) {
    assert(frontier->confirmed < frontier->run);
    frontier->checksums[index_of(++frontier->confirmed)] = checksum;
    assert(frontier->confirmed - frontier->agreed < LS_MOST_UNAGREED_TURNS);
}

void ls_frontier_agree(ls_frontier *frontier, uint64_t checksum, ls_time now) {
    if (frontier->agreed == frontier->confirmed) {
        ls_frontier_confirm(frontier, checksum);
    }
    frontier->agreed++;
    frontier->agreed_at = now;
    assert(ls_frontier_checksum(frontier, frontier->agreed) == checksum);
}

bool ls_frontier_roll_back(ls_frontier *frontier, int64_t turns) {
    assert(turns >= frontier->agreed && turns <= frontier->run);
    bool undoes_confirmed = frontier->confirmed > turns;
    frontier->run = turns;
    frontier->confirmed = ls_min(frontier->confirmed, turns);
    return undoes_confirmed;
}

void ls_frontier_unconfirm(ls_frontier *frontier) {
    frontier->confirmed = frontier->agreed;
}

void ls_frontier_jump(ls_frontier *frontier, int64_t turns, uint64_t checksum, ls_time now) {
    frontier->agreed = frontier->confirmed = frontier->run = turns;
    frontier->agreed_at = now;
    frontier->checksums[index_of(turns)] = checksum;
}
