#include "protocol/node/membership.h"

#include <assert.h>

bool ls_membership_fail(ls_membership *membership, const ls_error *error, ls_time now) {
    assert(error->code != LS_OK);
    if (ls_membership_has_failed(membership)) {
        return false;
    }
    membership->error = *error;
    membership->is_alone = false;
    ls_membership_leave(membership, now);
    return true;
}

void ls_membership_leave(ls_membership *membership, ls_time now) {
    if (membership->state < LS_MEMBER_LEAVING) {
        membership->left_a_fork = membership->state == LS_MEMBER_FORKING;
        membership->state = LS_MEMBER_LEAVING;
        membership->leaving_since = now;
        membership->cause = LS_LEAVE_QUIT;
    }
}

void ls_membership_depart(ls_membership *membership) {
    assert(membership->state == LS_MEMBER_LEAVING);
    membership->state = LS_MEMBER_GONE;
}

void ls_membership_begin_fork(ls_membership *membership, uint64_t fork_id, ls_time now) {
    assert(membership->state < LS_MEMBER_LEAVING);
    ls_membership_find_company(membership);
    membership->state = LS_MEMBER_FORKING;
    membership->forking_since = now;
    membership->fork_id = fork_id;
}

void ls_membership_end_fork(ls_membership *membership, uint64_t epoch) {
    assert(ls_membership_is_forking(membership));
    if (membership->state == LS_MEMBER_FORKING) {
        membership->state = LS_MEMBER_ACTIVE;
    }
    membership->left_a_fork = false;
    membership->forked_in = epoch;
}

void ls_membership_be_alone(ls_membership *membership, const ls_error *why) {
    assert(membership->state < LS_MEMBER_LEAVING && why->code == LS_ERROR_ALONE);
    membership->is_alone = true;
    membership->error = *why;
}

void ls_membership_find_company(ls_membership *membership) {
    assert(membership->state < LS_MEMBER_LEAVING);
    membership->is_alone = false;
    membership->error = (ls_error){0};
}

void ls_membership_surrender(ls_membership *membership) {
    if (membership->cause != LS_LEAVE_QUIT) {
        membership->cause = LS_LEAVE_SURRENDER;
    }
}

void ls_membership_set_too_slow(ls_membership *membership, bool too_slow) {
    if (membership->cause == 0 || membership->cause == LS_LEAVE_AWAY) {
        membership->cause = too_slow ? LS_LEAVE_AWAY : 0;
    }
}

void ls_membership_lose_seat(ls_membership *membership) {
    membership->has_surrendered |= membership->cause == LS_LEAVE_SURRENDER;
    membership->cause = membership->cause == LS_LEAVE_QUIT ? LS_LEAVE_QUIT : 0;
}

void ls_membership_begin_round(ls_membership *membership) {
    ls_membership_lose_seat(membership);
    membership->has_surrendered = false;
}
