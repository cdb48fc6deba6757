#include "protocol/catch_up/desyncs.h"

#define REPORT_PATIENCE (5 * LS_SECOND)

static bool is_new(ls_desyncs *desyncs, int32_t seat, int64_t turn) {
    if (desyncs->counted[seat] > turn) {
        return false;
    }
    desyncs->counted[seat] = turn + 1;
    return true;
}

int32_t ls_desyncs_take_verdict(ls_desyncs *desyncs, const ls_epoch *epoch, ls_time now) {
    int32_t count = 0;
    LS_EACH_SEAT (seat, epoch->verdict.outvoted) {
        if (is_new(desyncs, seat, epoch->floor - 1)) {
            desyncs->awaited |= ls_only(seat);
            desyncs->verdict = epoch->verdict;
            desyncs->verdict_at = now;
            count++;
        }
    }
    return count;
}

int32_t ls_desyncs_take_report(ls_desyncs *desyncs, int32_t seat, const ls_desync_report *report) {
    desyncs->awaited = ls_without(desyncs->awaited, seat);
    return seat == LS_NO_SEAT || is_new(desyncs, seat, report->turn);
}

int32_t ls_desyncs_expire(ls_desyncs *desyncs, ls_seats present, ls_time now,
                          ls_desync_report *report) {
    bool overdue = now - desyncs->verdict_at > REPORT_PATIENCE;
    int32_t seat = ls_lowest_seat(overdue ? desyncs->awaited : desyncs->awaited & ~present);
    if (seat != LS_NO_SEAT) {
        desyncs->awaited = ls_without(desyncs->awaited, seat);
        *report = (ls_desync_report){.turn = desyncs->counted[seat] - 1,
                                     .winners = desyncs->verdict.winners,
                                     .events_differ = desyncs->verdict.events_differ};
    }
    return seat;
}
