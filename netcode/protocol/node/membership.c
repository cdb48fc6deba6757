#include "protocol/node/membership.h"

#include <assert.h>

bool ls_membership_fail(ls_membership *membership, const ls_error *error, ls_time now) {
    assert(error->code != LS_OK);
    if (membership->failure.code != LS_OK) {
        return false;
    }
    membership->failure = *error;
    if (error->code == LS_ERROR_ALONE && membership->state < LS_MEMBER_LEAVING) {
        assert(membership->state == LS_MEMBER_ACTIVE || membership->state == LS_MEMBER_FORKING);
        membership->state =
            membership->state == LS_MEMBER_ACTIVE ? LS_MEMBER_ALONE : LS_MEMBER_FORK_ALONE;
    } else {
        ls_membership_leave(membership, now);
    }
    return true;
}

void ls_membership_leave(ls_membership *membership, ls_time now) {
    if (membership->state < LS_MEMBER_LEAVING) {
        membership->left_from = membership->state;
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
    assert(membership->state == LS_MEMBER_ALONE || membership->state == LS_MEMBER_FORK_ALONE);
    membership->state = LS_MEMBER_FORKING;
    membership->failure = (ls_error){0};
    membership->forking_since = now;
    membership->fork_id = fork_id;
}

void ls_membership_end_fork(ls_membership *membership) {
    assert(ls_membership_flags(membership) == LS_IS_FORKING);
    if (membership->state == LS_MEMBER_FORKING) {
        membership->state = LS_MEMBER_ACTIVE;
    }
    membership->left_from = LS_MEMBER_ACTIVE;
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

uint64_t ls_membership_flags(const ls_membership *membership) {
    static const uint64_t FLAGS[LS_MEMBER_LEAVING] = {
        [LS_MEMBER_ALONE] = LS_IS_ALONE,
        [LS_MEMBER_FORKING] = LS_IS_FORKING,
        [LS_MEMBER_FORK_ALONE] = LS_IS_FORKING | LS_IS_ALONE,
    };
    return FLAGS[membership->state < LS_MEMBER_LEAVING ? membership->state : membership->left_from];
}
