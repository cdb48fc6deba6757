/* Drafting the next epoch from a quorum's reports. */
#include "protocol/ballot.h"
#include "protocol/parts.h"

static uint64_t checksum_in(const ls_report *report, int64_t turns) {
    uint64_t checksum = 0;
    memcpy(&checksum, report->checksums.data + (size_t)(turns - report->agreed) * sizeof checksum,
           sizeof checksum);
    return checksum;
}

/* The turns on which all reporting voters match. Any turn that anyone holds as agreed is one. */
typedef struct common_ground {
    ls_vote floor;
    ls_seats voters;
    bool differ_next; /* all of them have run the turn after, with different results */
} common_ground;

static bool all_match(const ls_reports *reports, ls_seats voters, int64_t turns) {
    uint64_t first = checksum_in(&reports->of[ls_senior(voters)], turns);
    LS_EACH_SEAT (slot, voters) {
        if (checksum_in(&reports->of[slot], turns) != first) {
            return false;
        }
    }
    return true;
}

static common_ground find_common_ground(const ls_epoch *epoch, const ls_reports *reports) {
    common_ground ground = {.floor = {epoch->floor, epoch->floor_checksum}};
    LS_EACH_SEAT (slot, reports->from) {
        const ls_report *report = &reports->of[slot];
        if (report->agreed > ground.floor.turns) {
            ground.floor = (ls_vote){report->agreed, checksum_in(report, report->agreed)};
        }
    }
    int64_t last = LS_NEVER;
    LS_EACH_SEAT (slot, reports->from & epoch->voters) {
        const ls_report *report = &reports->of[slot];
        if (report->has_voted && report->last >= ground.floor.turns &&
            (ground.floor.turns == 0 ||
             checksum_in(report, ground.floor.turns) == ground.floor.checksum)) {
            ground.voters |= ls_only(slot);
            last = ls_least(last, report->last);
        }
    }
    while (ground.voters != 0 && ground.floor.turns < last && !ground.differ_next) {
        int64_t next = ground.floor.turns + 1;
        ground.differ_next = !all_match(reports, ground.voters, next);
        if (!ground.differ_next) {
            ground.floor =
                (ls_vote){next, checksum_in(&reports->of[ls_senior(ground.voters)], next)};
        }
    }
    return ground;
}

int64_t ls_first_difference(const ls_node *node, const ls_reports *reports) {
    common_ground ground = find_common_ground(&node->epoch, reports);
    return ground.differ_next ? ground.floor.turns : -1;
}

static ls_seats holders_of(const ls_reports *reports, ls_seats voters, ls_vote result) {
    ls_seats holders = 0;
    LS_EACH_SEAT (slot, voters) {
        holders |=
            checksum_in(&reports->of[slot], result.turns) == result.checksum ? ls_only(slot) : 0;
    }
    return holders;
}

/* Those who got this result, or whose rerun did; a rerun that gives another's result overrules
 * the voter's own first run. */
static ls_seats backers_of(const ls_reports *reports, ls_seats voters, ls_vote result) {
    ls_seats backers = 0;
    LS_EACH_SEAT (slot, voters) {
        const ls_report *report = &reports->of[slot];
        ls_vote rerun = {result.turns, report->rerun_checksum};
        bool healed = report->rerun == result.turns - 1 && holders_of(reports, voters, rerun) != 0;
        uint64_t opinion = healed ? rerun.checksum : checksum_in(report, result.turns);
        backers |= opinion == result.checksum ? ls_only(slot) : 0;
    }
    return backers;
}

/* The largest group wins, and a tie goes to the one with the senior player. Returns those who need
 * a transfer before they can vote again. */
static ls_seats judge(ls_epoch *epoch, const ls_reports *reports, ls_seats voters) {
    ls_vote best = {epoch->floor + 1, 0};
    ls_seats best_backers = 0;
    LS_EACH_SEAT (slot, voters) {
        ls_vote result = {best.turns, checksum_in(&reports->of[slot], best.turns)};
        ls_seats backers = backers_of(reports, voters, result);
        int32_t lead = ls_seat_count(backers) - ls_seat_count(best_backers);
        if (lead > 0 || (lead == 0 && ls_senior(backers) < ls_senior(best_backers))) {
            best = result;
            best_backers = backers;
        }
    }
    ls_verdict *verdict = &epoch->verdict;
    verdict->winners = holders_of(reports, voters, best);
    verdict->outvoted = voters & ~verdict->winners;
    const ls_report *winner = &reports->of[ls_senior(verdict->winners) % LS_SLOTS];
    LS_EACH_SEAT (slot, verdict->outvoted) {
        const ls_report *loser = &reports->of[slot];
        verdict->events_differ |= loser->rerun == epoch->floor && winner->rerun == epoch->floor &&
                                  loser->rerun_events != winner->rerun_events;
    }
    epoch->floor = best.turns;
    epoch->floor_checksum = best.checksum;
    return verdict->outvoted & ~best_backers;
}

static ls_tail longest_tail(const ls_reports *reports, int32_t index, int64_t floor, int64_t from) {
    int64_t earliest = ls_most(floor, from);
    ls_tail longest = {.valid_from = floor, .sealed = earliest, .next_turn = earliest};
    LS_EACH_SEAT (slot, reports->from) {
        ls_reader reader = ls_reader_over(reports->of[slot].tails);
        ls_tail tail = ls_tail_read(&reader);
        for (int32_t i = 0; i < index; i++) {
            tail = ls_tail_read(&reader);
        }
        if (tail.valid_from <= floor && tail.sealed > longest.sealed) {
            longest = tail;
        }
    }
    return longest;
}

static void cut_seats(ls_node *node, ls_epoch *epoch, const ls_reports *reports) {
    int32_t index = 0;
    LS_EACH_SEAT (slot, node->play.leader.cut) {
        ls_chair *chair = &epoch->chairs[slot];
        const ls_contact *contact = ls_contact_at(node, slot);
        bool chose_to = contact != NULL && contact->standing.leaving != 0 &&
                        contact->standing.epoch >= chair->tenure;
        chair->tail = longest_tail(reports, index++, epoch->floor, chair->from);
        chair->until = chair->tail.sealed;
        chair->cause = chose_to ? (ls_leave_cause)contact->standing.leaving : LS_LEAVE_AWAY;
        chair->state = chair->cause == LS_LEAVE_AWAY ? LS_SEAT_AWAY : LS_SEAT_EMPTY;
    }
    for (int32_t slot = 0; slot < epoch->rules.max_players; slot++) {
        if (epoch->chairs[slot].until < epoch->floor) {
            epoch->chairs[slot].tail = (ls_tail){0};
        }
    }
    ls_epoch_derive(epoch);
}

static void kick(ls_epoch *epoch, const ls_epoch *last, const ls_standing *wish) {
    LS_EACH_SEAT (slot, wish->wish_kick & (last->present | last->away) & ~epoch->present) {
        ls_chair *chair = &epoch->chairs[slot];
        chair->state = LS_SEAT_EMPTY;
        /* A leave that is already on its way keeps its cause, which is part of the event. */
        chair->cause = ls_has(last->present, slot) ? LS_LEAVE_KICKED : chair->cause;
        ls_epoch_ban(epoch, chair, ls_has(wish->wish_ban, slot));
    }
    ls_epoch_derive(epoch);
}

static void grant_wishes(ls_node *node, ls_epoch *epoch) {
    LS_EACH_SEAT (slot, node->live) {
        const ls_standing *wish = ls_open_wish(node, slot);
        if (wish == NULL) {
            continue;
        }
        if (slot == ls_senior(node->epoch.present)) {
            /* A kick that came after this ballot opened waits for the next. */
            if ((wish->wish_kick & epoch->present & ~ls_only(slot)) != 0) {
                continue;
            }
            kick(epoch, &node->epoch, wish);
        }
        if (wish->wish_pause != 0) {
            epoch->paused = wish->wish_pause == LS_WISH_PAUSE;
            epoch->paused_by = slot;
        }
        if (wish->wish_speed >= LS_SLOWEST_SPEED) {
            epoch->speed = (int32_t)wish->wish_speed;
        }
        epoch->chairs[slot].wish_granted = wish->wish;
    }
}

/* Nobody has run past the floor plus the window, so a join there undoes no turn. */
static ls_seats seat_applicants(ls_node *node, ls_epoch *epoch) {
    ls_seats seated = 0;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        int32_t slot = ls_seat_for(node, epoch, link, epoch->floor);
        if (slot != LS_NO_SLOT) {
            const ls_profile *given = &link->contact->profile;
            /* One who returns keeps its team and info, and its name unless it gives another. */
            ls_profile profile = ls_has(epoch->away, slot) ? epoch->chairs[slot].profile : *given;
            if (given->name[0] != '\0') {
                memcpy(profile.name, given->name, sizeof profile.name);
            }
            ls_epoch_seat(epoch, slot, link, &profile, epoch->floor + epoch->rules.window);
            epoch->chairs[slot].wish_granted = link->contact->standing.wish;
            seated |= ls_only(slot);
        }
    }
    return seated;
}

/* The pause comes after the leave has run, since only then can the seat be taken again. */
static void wait_for_the_away(ls_epoch *epoch) {
    LS_EACH_SEAT (slot, ls_newly_away(epoch, epoch->floor)) {
        epoch->chairs[slot].waited_for = true;
        epoch->paused = true;
        epoch->paused_by = LS_NO_SLOT;
    }
    if (epoch->paused && epoch->paused_by == LS_NO_SLOT && epoch->away == 0) {
        epoch->paused = false;
    }
}

static void make_new_match(ls_node *node, ls_epoch *epoch) {
    epoch->match_id = ls_entropy_id(&node->mesh.credentials.entropy);
    LS_EACH_SEAT (slot, epoch->away) {
        epoch->chairs[slot].state = LS_SEAT_EMPTY;
    }
    ls_epoch_derive(epoch);
}

const ls_epoch *ls_draft_proposal(ls_node *node, const ls_reports *reports) {
    ls_epoch *epoch = ls_draft_epoch(node);
    common_ground ground = find_common_ground(&node->epoch, reports);
    epoch->floor = ground.floor.turns;
    epoch->floor_checksum = ground.floor.checksum;
    ls_seats voters = ls_fit_voters(node);
    if (ground.differ_next) {
        voters &= ~judge(epoch, reports, ground.voters);
    }
    cut_seats(node, epoch, reports);
    grant_wishes(node, epoch);
    if (ls_says(&node->self, LS_IS_FORKING)) {
        make_new_match(node, epoch);
    }
    voters = (voters & epoch->present) | seat_applicants(node, epoch);
    wait_for_the_away(epoch);
    epoch->voters = ls_is_quorum(voters, epoch->present) ? voters : epoch->present;
    return epoch;
}
