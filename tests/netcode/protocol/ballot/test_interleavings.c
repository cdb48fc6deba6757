/* Every interleaving of the ballots that end one epoch, by a search of all states.
 *
 * Whatever has been sent stays in the network. A PREPARE or a PROPOSAL may be heard at any later
 * time, any number of times or never, and of each peer a proposer may have heard nothing, the
 * latest, or any earlier answer to its ballot. That covers delay, loss and links that start afresh,
 * and more disorder than a lane allows. At each step any player may lead, may have given up on any
 * others, and may or may not have run out of patience. Meanwhile players run turns, vote and agree.
 * A crash is a process that takes no more steps; a restart brings another with its identity.
 *
 * In every state:
 *   - No two different epochs are committed.
 *   - Every turn on which all voters have voted alike lies below the floor, with that checksum.
 *   - A cut stream keeps those turns, and its tail has every later turn up to the leave.
 *   - A quorum of the new epoch has run to its floor, or to the turns that it carries.
 *   - Whichever quorum survives, it commits once its network is calm. So do any survivors for whom
 *     all the rest have been restarted, unless a seat is free for a newcomer.
 * The one exception: an epoch or a turn may be lost once all who decided it have been restarted.
 *
 * The bounds are the rows of QUICK, and with the argument `--long` those of LONG. Leaves, kicks,
 * forks and complaints are left to the scenes and the soak. */
#include "netcode/protocol/ballot/process.h"
#include "protocol/turns/stream.h"
#include "protocol/wire/epoch_codec.h"
#include "support/test.h"

#include <stdio.h>

/* Players, voters, turns, ballots, restarts, newcomer, faulty, heals. */
static const bounds QUICK[] = {
    {2, 0x3, 2, 2, 1, NO_NEWCOMER, 0, false},   /* the host of two restarts */
    {2, 0x1, 2, 2, 1, NO_NEWCOMER, 0, false},   /* when it was the only voter */
    {2, 0x3, 1, 3, 1, NO_NEWCOMER, 0, false},   /* a third ballot */
    {2, 0x3, 1, 2, 0, LATE_JOINER, 0, false},   /* a join */
    {2, 0x3, 1, 2, 1, FRIEND, 0, false},        /* a freed seat, and a restart */
    {2, 0x3, 2, 2, 0, NO_NEWCOMER, 0x1, true},  /* a desync that a rerun heals */
    {3, 0x7, 1, 1, 0, NO_NEWCOMER, 0x1, false}, /* and one that it does not */
    {3, 0x6, 1, 1, 1, NO_NEWCOMER, 0, false},   /* a senior without a vote */
    {3, 0x7, 0, 1, 2, NO_NEWCOMER, 0, false},   /* one survivor of three */
    {3, 0x7, 0, 2, 1, NO_NEWCOMER, 0, false},   /* rivals among three */
    {4, 0xF, 0, 1, 2, NO_NEWCOMER, 0, false},   /* halves */
};

static const bounds LONG[] = {
    {2, 0x3, 2, 3, 1, NO_NEWCOMER, 0, false},
    {3, 0x6, 2, 1, 0, NO_NEWCOMER, 0, false},
};

enum {
    MOST_SENT = 32,
    CALM_ROUNDS = 12
};

/* A set of numbers: the largest first, and then zeros. */
typedef struct sent {
    uint32_t numbers[MOST_SENT];
} sent;

/* All members have one type, so there is no padding. */
typedef struct world {
    uint32_t processes[MOST_PROCESSES]; /* 0 until it has been started */
    uint32_t messages, reports;         /* sets, by number */
    uint32_t voted[MOST_PLAYERS];
    uint32_t ballots;
    uint32_t restarted; /* the players' first processes, which have then crashed */
    uint32_t epoch;     /* that has been committed, or 0 */
    uint32_t deciders;  /* whose acceptances did that */
} world;

typedef struct search {
    model *match;
    string_pool worlds, sets;
    ls_buffer parents; /* a number for each world */
    uint32_t current;
    ls_buffer summaries; /* by the number of an epoch */
    ls_epoch next;
    size_t commits, carrying, verdicts, revivals;
} search;

static world world_at(const search *all, uint32_t number) {
    world state;
    memcpy(&state, pool_get(&all->worlds, number).data, sizeof state);
    return state;
}

static void print_path(const search *all, uint32_t number) {
    for (; number != 0; number = ((const uint32_t *)(const void *)all->parents.data)[number - 1]) {
        world state = world_at(all, number);
        for (int32_t index = 0; index < MOST_PROCESSES; index++) {
            if (state.processes[index] != 0) {
                const process *peer = process_at(all->match, state.processes[index]);
                printf("| %d: ran %d agreed %d promised %3d accepted %3d leads %3d cut %x ", index,
                       peer->ran, peer->agreed, peer->acceptor.promised, peer->acceptor.accepted,
                       peer->proposer.number, (unsigned)peer->proposer.cut);
            }
        }
        printf("| epoch %u\n", state.epoch);
    }
}

static void require(const search *all, bool holds, const char *rule) {
    if (!holds) {
        printf("The shortest way there, from its end:\n");
        print_path(all, all->current);
        fail_msg("Broken: %s.", rule);
    }
}

static sent set_at(const search *all, uint32_t set) {
    sent members = {{0}};
    ls_bytes bytes = pool_get(&all->sets, set);
    if (bytes.size > 0) {
        memcpy(members.numbers, bytes.data, bytes.size);
    }
    return members;
}

static size_t size_of(const sent *members) {
    size_t count = 0;
    while (members->numbers[count] != 0) {
        count++;
    }
    assert_true(count + 2 < MOST_SENT);
    return count;
}

static void insert(sent *members, uint32_t number) {
    size_t at = 0;
    while (members->numbers[at] > number) {
        at++;
    }
    if (members->numbers[at] != number) {
        memmove(&members->numbers[at + 1], &members->numbers[at],
                (size_of(members) - at) * sizeof number);
        members->numbers[at] = number;
    }
}

static uint32_t number_of_set(search *all, const sent *members) {
    size_t size = size_of(members) * sizeof(uint32_t);
    return size == 0 ? 0 : pool_add(&all->sets, members->numbers, size);
}

/* Restated, so that a fault in the protocol's own rule cannot hide itself. Seats rank in order. */
static bool is_quorum(ls_seats some, ls_seats present) {
    int32_t lead = ls_seat_count(some & present) - ls_seat_count(~some & present);
    return lead > 0 || (lead == 0 && ls_has(some, ls_lowest_seat(present)));
}

/* The count of turns that anyone may hold as agreed. */
static int32_t agreeable(const search *all, const world *state) {
    const bounds *limits = &all->match->bounds;
    int64_t turns = limits->turns - (limits->faulty != 0);
    LS_EACH_SEAT (seat, limits->voters) {
        turns = ls_min(turns, state->voted[seat]);
    }
    return (int32_t)turns;
}

static const ls_epoch *decode(search *all, uint32_t epoch) {
    ls_bytes bytes = pool_get(&all->match->messages, epoch);
    assert_true(ls_epoch_read_successor(bytes, &all->match->epoch, false, &all->next));
    return &all->next;
}

static void check_contents(const search *all, const ls_epoch *next) {
    LS_EACH_SEAT (seat, all->match->epoch.present & ~next->present) {
        const ls_seat_record *record = &next->seats[seat];
        require(all, record->until >= next->floor, "a cut stream reaches the floor");
        for (int64_t turn = next->floor; turn < record->until; turn++) {
            require(all, ls_bytes_equal(ls_tail_events(&record->tail, turn), events_of_turn(turn)),
                    "a cut stream's tail is whole");
        }
    }
    ls_reader events = ls_reader_over(next->carried.events);
    for (int64_t turn = next->floor - next->carried.count; turn < next->floor; turn++) {
        require(all, ls_bytes_equal(ls_read_blob(&events, events.left), events_of_turn(turn)),
                "the carried turns are those that were run");
    }
    int32_t witness = ls_lowest_seat(next->verdict.winners);
    require(all,
            next->floor_checksum == process_checksum(all->match, witness, next->floor) ||
                next->floor > all->match->bounds.turns - (all->match->bounds.faulty != 0),
            "the floor has the voters' checksum");
}

/* What the checks need of an epoch. */
typedef struct summary {
    int64_t floor;
    int64_t first_carried;
    ls_seats present; /* none until the epoch has been read */
    bool has_verdict;
} summary;

static summary summarise(search *all, uint32_t epoch) {
    while (all->summaries.size <= epoch * sizeof(summary)) {
        ls_write_bytes(&all->summaries, &(summary){0}, sizeof(summary));
    }
    summary *known = (summary *)(void *)all->summaries.data + epoch;
    if (known->present == 0) {
        const ls_epoch *next = decode(all, epoch);
        check_contents(all, next);
        *known = (summary){next->floor, next->floor - next->carried.count, next->present,
                           next->verdict.winners != 0};
    }
    return *known;
}

static void check_floor(search *all, const world *state) {
    bool is_lost = (all->match->bounds.voters & ~state->restarted) == 0;
    require(all,
            state->epoch == 0 || is_lost ||
                summarise(all, state->epoch).floor >= agreeable(all, state),
            "every agreed turn lies below the floor");
}

static void commit(search *all, world *state, const process *leader, const view *seen) {
    uint32_t epoch = (uint32_t)leader->committed;
    require(all, state->epoch == 0 || state->epoch == epoch, "only one epoch is committed");
    state->epoch = epoch;
    state->deciders |= (uint32_t)ls_only(leader->index);
    summary next = summarise(all, epoch);
    ls_seats holders = 0;
    for (int32_t index = 0; index < MOST_PROCESSES; index++) {
        uint32_t report = seen->reports[index];
        if (report != 0 && !ls_has(seen->silent, index) &&
            process_at(all->match, report)->acceptor.accepted == leader->proposer.number) {
            state->deciders |= (uint32_t)ls_only(index);
        }
        bool is_seated = index < MOST_PLAYERS || index - MOST_PLAYERS == all->match->bounds.players;
        if (is_seated && state->processes[index] != 0 &&
            process_at(all->match, state->processes[index])->ran >= next.first_carried) {
            holders |= ls_only(index % MOST_PLAYERS);
        }
    }
    require(all, is_quorum(holders, next.present), "a quorum can reach the floor");
    check_floor(all, state);
}

static ls_seats running(const world *state) {
    ls_seats processes = 0;
    for (int32_t index = 0; index < MOST_PROCESSES; index++) {
        processes |= state->processes[index] != 0 ? ls_only(index) : 0;
    }
    return processes & ~(ls_seats)state->restarted;
}

/* A lane gives a message once, so one that has been answered is not heard again. */
static void deliver(model *match, world *state, ls_seats alive, const process *leader) {
    LS_EACH_SEAT (index, alive) {
        const process *peer = process_at(match, state->processes[index]);
        bool has_heard = leader->proposer.state == LS_PROPOSER_PREPARING
                             ? peer->acceptor.number == leader->proposer.number &&
                                   peer->acceptor.rerun == leader->proposer.rerun
                             : peer->acceptor.accepted == leader->proposer.number;
        if (!has_heard && index < MOST_PLAYERS) {
            state->processes[index] =
                process_hear(match, state->processes[index], (uint32_t)leader->proposer.message);
        }
    }
}

/* The others have crashed. These hear each other at once, and download what any has agreed. */
static bool commits_in_calm(search *all, world state, ls_seats alive) {
    model *match = all->match;
    int32_t agreed = 0;
    LS_EACH_SEAT (index, alive) {
        const process *peer = process_at(match, state.processes[index]);
        agreed = (int32_t)ls_max(agreed, peer->agreed);
        if (peer->committed != 0) {
            return true;
        }
    }
    LS_EACH_SEAT (index, alive) {
        state.processes[index] = process_agree(match, state.processes[index], agreed);
    }
    int32_t first = ls_lowest_seat(alive);
    for (int round = 0; round < CALM_ROUNDS; round++) {
        view seen = {.silent = (uint32_t)(~alive & 0xFF), .overdue = true, .yields = true};
        for (int32_t index = 0; index < MOST_PROCESSES; index++) {
            uint32_t number = index == first ? 0 : state.processes[index];
            seen.reports[index] = number == 0 ? 0 : process_report(match, number);
        }
        state.processes[first] = process_lead(match, state.processes[first], &seen);
        process leader = *process_at(match, state.processes[first]);
        if (leader.committed != 0) {
            commit(all, &state, &leader, &seen);
            return true;
        }
        if (leader.proposer.state != LS_PROPOSER_IDLE) {
            deliver(match, &state, alive, &leader);
        }
    }
    return false;
}

static void check_progress(search *all, const world *state) {
    ls_seats present = all->match->epoch.present;
    ls_seats alive = running(state);
    ls_seats players = alive & present;
    for (ls_seats some = players; some != 0; some = (some - 1) & players) {
        if (is_quorum(some, present) || (some == players && !all->match->bounds.newcomer)) {
            require(all, commits_in_calm(all, *state, some | (alive & ~present)),
                    "the survivors commit");
        }
    }
}

static void reach(search *all, const world *state) {
    uint32_t known = all->worlds.count;
    if (pool_add(&all->worlds, state, sizeof *state) > known) {
        ls_write_bytes(&all->parents, &all->current, sizeof all->current);
    }
}

static bool is_open(const search *all, const world *state, int32_t ballot,
                    ls_proposer_state phase) {
    uint32_t number = state->processes[ballot % LS_MAX_SEATS];
    const process *leader = process_at(all->match, number);
    return ballot != 0 && leader->proposer.number == ballot &&
           leader->proposer.state == (int32_t)phase;
}

static uint32_t without_old_promise(search *all, const world *state, uint32_t number) {
    const process *peer = process_at(all->match, number);
    bool is_awaited = is_open(all, state, peer->acceptor.promised, LS_PROPOSER_PREPARING);
    return is_awaited ? number : process_forget_prepare(all->match, number);
}

/* Forgets what can no longer matter, so that states which differ only in that are one. */
static void forget(search *all, world *state, uint32_t new_report) {
    sent reports = set_at(all, state->reports);
    sent kept = {{0}};
    reports.numbers[size_of(&reports)] = new_report;
    for (const uint32_t *number = reports.numbers; *number != 0; number++) {
        const process *report = process_at(all->match, *number);
        if (is_open(all, state, report->acceptor.promised, LS_PROPOSER_PREPARING) ||
            is_open(all, state, report->acceptor.accepted, LS_PROPOSER_PROPOSING)) {
            insert(&kept, without_old_promise(all, state, *number));
        }
    }
    state->reports = number_of_set(all, &kept);
    for (int32_t index = 0; index < MOST_PROCESSES; index++) {
        if (state->processes[index] != 0) {
            state->processes[index] = without_old_promise(all, state, state->processes[index]);
        }
    }
}

static void change(search *all, world state, int32_t index, uint32_t number, bool answers) {
    if (number == state.processes[index]) {
        return;
    }
    state.processes[index] = number;
    int32_t seat = process_seat(all->match, index);
    if (seat != LS_NO_SEAT) {
        state.voted[seat] = (uint32_t)ls_max(state.voted[seat], process_vote(all->match, number));
    }
    forget(all, &state, answers ? process_report(all->match, number) : 0);
    reach(all, &state);
}

static void lead(search *all, world state, int32_t index, const view *seen, uint32_t *last) {
    model *match = all->match;
    uint32_t number = process_lead(match, state.processes[index], seen);
    process after = *process_at(match, number);
    if (number == state.processes[index] || (number == *last && after.committed == 0)) {
        return;
    }
    *last = number;
    const process *before = process_at(match, state.processes[index]);
    state.ballots += after.proposer.number > before->proposer.number;
    if (state.ballots > (uint32_t)match->bounds.ballots) {
        return;
    }
    if (after.committed != 0) {
        commit(all, &state, &after, seen);
        summary next = summarise(all, state.epoch);
        all->commits++;
        all->carrying += next.first_carried < next.floor;
        all->verdicts += next.has_verdict;
        all->revivals += !is_quorum(state.deciders, match->epoch.present);
    }
    if (after.committed != 0) {
        number = process_stand_down(match, number);
    } else if (after.proposer.message != 0) {
        sent messages = set_at(all, state.messages);
        insert(&messages, (uint32_t)after.proposer.message);
        state.messages = number_of_set(all, &messages);
    }
    change(all, state, index, number, false);
}

/* Tries every view that differs from this one in the processes from `other` on. */
static void lead_in_each_view(search *all, const world *state, int32_t index, const sent *reports,
                              view seen, int32_t other, uint32_t *last) {
    while (other < MOST_PROCESSES && (other == index || state->processes[other] == 0)) {
        other++;
    }
    if (other == MOST_PROCESSES) {
        for (seen.overdue = 0; seen.overdue < 2; seen.overdue++) {
            lead(all, *state, index, &seen, last);
        }
        return;
    }
    uint32_t silent = seen.silent;
    for (const uint32_t *report = reports->numbers; *report != 0; report++) {
        for (uint32_t is_silent = 0;
             is_silent < 2 && process_at(all->match, *report)->index == other; is_silent++) {
            seen.reports[other] = *report;
            seen.silent = silent | is_silent << other;
            lead_in_each_view(all, state, index, reports, seen, other + 1, last);
        }
    }
}

/* Of each other process: nothing yet, the latest, and each answer to this one's ballot. */
static sent reports_for(search *all, const world *state, int32_t index) {
    model *match = all->match;
    sent answers = set_at(all, state->reports);
    sent reports = {{0}};
    int32_t ballot = process_at(match, state->processes[index])->proposer.number;
    for (const uint32_t *number = answers.numbers; *number != 0; number++) {
        const process *report = process_at(match, *number);
        if (report->acceptor.promised == ballot || report->acceptor.accepted == ballot) {
            insert(&reports, *number);
        }
    }
    for (int32_t other = 0; other < MOST_PROCESSES; other++) {
        if (state->processes[other] != 0) {
            insert(&reports, process_start(match, other));
            insert(&reports, process_report(match, state->processes[other]));
        }
    }
    return reports;
}

static void take_each_step(search *all, const world *state, int32_t index) {
    model *match = all->match;
    uint32_t number = state->processes[index];
    process peer = *process_at(match, number);
    if (index < MOST_PLAYERS && ls_seat_count(state->restarted) < match->bounds.restarts) {
        world after = *state;
        after.restarted |= (uint32_t)ls_only(index);
        if ((after.deciders & ~after.restarted) == 0) {
            after.epoch = after.deciders = 0;
        }
        after.processes[index] = process_stand_down(match, number);
        change(all, after, MOST_PLAYERS + index, process_start(match, MOST_PLAYERS + index), false);
    }
    if (peer.committed != 0) {
        return;
    }
    bool is_seated = process_seat(match, index) != LS_NO_SEAT;
    bool is_newcomer = index - MOST_PLAYERS == match->bounds.players;
    if (peer.agreed < agreeable(all, state) && (is_seated || is_newcomer)) {
        change(all, *state, index, process_agree(match, number, peer.agreed + 1), false);
    }
    if (!is_seated) {
        return;
    }
    change(all, *state, index, process_run_turn(match, number), false);
    sent messages = set_at(all, state->messages);
    for (const uint32_t *message = messages.numbers; *message != 0; message++) {
        if (ballot_of(pool_get(&match->messages, *message)) % LS_MAX_SEATS != (uint64_t)index) {
            change(all, *state, index, process_hear(match, number, *message), true);
        }
    }
    if (peer.proposer.state != LS_PROPOSER_IDLE ||
        state->ballots < (uint32_t)match->bounds.ballots) {
        sent reports = reports_for(all, state, index);
        uint32_t last = 0;
        lead_in_each_view(all, state, index, &reports, (view){0}, 0, &last);
    }
}

static void search_within(const bounds *limits) {
    search *all = test_calloc(1, sizeof *all);
    model *match = all->match = model_open(limits);
    world first = {0};
    ls_seats newcomer = limits->newcomer ? ls_only(MOST_PLAYERS + limits->players) : 0;
    LS_EACH_SEAT (index, match->epoch.present | newcomer) {
        first.processes[index] = process_start(match, index);
    }
    reach(all, &first);
    for (all->current = 1; all->current <= all->worlds.count; all->current++) {
        world state = world_at(all, all->current);
        check_floor(all, &state);
        check_progress(all, &state);
        LS_EACH_SEAT (index, running(&state)) {
            take_each_step(all, &state, index);
        }
    }
    printf("%d players, voters %x, %d turns, %d ballots, %d restarts%s%s: %u states; %zu commits, "
           "%zu with carried turns, %zu with a verdict, %zu without a quorum.\n",
           limits->players, (unsigned)limits->voters, limits->turns, limits->ballots,
           limits->restarts, limits->newcomer ? ", a newcomer" : "",
           limits->faulty != 0 ? ", a desync" : "", all->worlds.count, all->commits, all->carrying,
           all->verdicts, all->revivals);
    assert_true(all->commits > 0 && (all->verdicts > 0) == (limits->faulty != 0));
    /* The lost side could have seated the newcomer, and lived on in later epochs. */
    if (limits->newcomer != NO_NEWCOMER && all->revivals > 0) {
        fail_msg("Broken: survivors went on without a quorum, though a seat was open.");
    }
    model_close(match);
    pool_free(&all->worlds);
    pool_free(&all->sets);
    ls_buffer_free(&all->parents);
    ls_buffer_free(&all->summaries);
    test_free(all);
}

static void every_interleaving_is_safe_and_can_finish(void **state) {
    bool is_long = *state != NULL;
    size_t count = is_long ? sizeof LONG / sizeof *LONG : sizeof QUICK / sizeof *QUICK;
    for (size_t i = 0; i < count; i++) {
        search_within(is_long ? &LONG[i] : &QUICK[i]);
    }
}

int main(int argc, char **argv) {
    char *is_long = argc > 1 && strcmp(argv[1], "--long") == 0 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_interleaving_is_safe_and_can_finish, is_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
