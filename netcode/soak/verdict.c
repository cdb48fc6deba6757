#include "soak/verdict.h"

static uint64_t senior_of(uint64_t seats) {
    return seats & (0 - seats);
}

static int32_t count_of(uint64_t seats) {
    int32_t count = 0;
    for (; seats != 0; seats &= seats - 1) {
        count++;
    }
    return count;
}

bool ls_verdict_is_quorum(uint64_t some, uint64_t all) {
    int32_t lead = count_of(some & all) - count_of(~some & all);
    return lead > 0 || (lead == 0 && (some & senior_of(all)) != 0);
}

/* Against one rival, a stray fault heals on the rerun, and the culprit takes the rival's side. */
static bool wins_against(const ls_dispute *dispute, uint64_t rivals) {
    return rivals == 0 || (dispute->sticky && count_of(rivals) == 1 && dispute->culprit < rivals &&
                           !dispute->has_tie_breaker);
}

/* A verdict needs reports from a quorum. The unsteady may fill it up without a vote. */
static bool could_win_against(const ls_dispute *dispute, uint64_t rivals) {
    uint64_t reporters = dispute->culprit | dispute->unsteady | rivals;
    return wins_against(dispute, rivals) &&
           ls_verdict_is_quorum(reporters, reporters | dispute->hindered);
}

ls_verdict_due ls_verdict_for(const ls_dispute *dispute) {
    uint64_t others = dispute->heard | dispute->hindered | dispute->unsteady;
    if (dispute->culprit == 0) {
        return LS_CULPRIT_LOSES;
    }
    if (wins_against(dispute, others)) {
        return others == 0 ? LS_CULPRIT_IS_ALONE : LS_CULPRIT_WINS_TIE;
    }
    bool could_win = could_win_against(dispute, dispute->heard);
    for (uint64_t left = dispute->hindered; left != 0; left &= left - 1) {
        could_win |= could_win_against(dispute, dispute->heard | senior_of(left));
    }
    return could_win ? LS_CULPRIT_MAY_WIN : LS_CULPRIT_LOSES;
}

/* A stray fault may have struck a guess that was rolled back, so only a sticky one is certain. */
bool ls_verdict_must_win(const ls_dispute *dispute) {
    ls_verdict_due due = ls_verdict_for(dispute);
    return dispute->sticky && dispute->is_steady && dispute->unsteady == 0 &&
           (due == LS_CULPRIT_IS_ALONE || (due == LS_CULPRIT_WINS_TIE && !dispute->is_watched));
}
