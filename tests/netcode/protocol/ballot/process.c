#include "netcode/protocol/ballot/process.h"

#include "netcode/protocol/values.h"
#include "protocol/wire/epoch_codec.h"

#include <stdlib.h>

/* A process, unpacked into the protocol's own structs. */
typedef struct node {
    model *match;
    process self;
    ls_acceptor acceptor;
    ls_proposer proposer;
    ls_peer_info infos[MOST_PROCESSES];
    ls_peer_table peers;
    ls_electorate electorate;
} node;

typedef struct call {
    enum {
        HEAR,
        LEAD,
        REPORT
    } kind;
    uint32_t number;
    uint32_t message;
    view seen;
} call;

model *model_open(const bounds *limits) {
    model *match = calloc(1, sizeof *match);
    assert_non_null(match);
    match->bounds = *limits;
    make_epoch(&match->epoch, ls_only(limits->players) - 1);
    match->epoch.rules.max_players = limits->players + (limits->newcomer != NO_NEWCOMER);
    if (limits->newcomer == FRIEND) {
        match->epoch.rules.late_join = false;
        match->epoch.seats[limits->players].freed = true;
        ls_epoch_derive(&match->epoch);
    }
    match->epoch.voters = limits->voters;
    return match;
}

void model_close(model *match) {
    pool_free(&match->processes);
    pool_free(&match->messages);
    pool_free(&match->calls);
    ls_buffer_free(&match->results);
    free(match);
}

ls_peer_id process_id(int32_t index) {
    ls_peer_id id = peer_id(index % MOST_PLAYERS);
    id.incarnation += index >= MOST_PLAYERS;
    return id;
}

uint64_t process_checksum(const model *match, int32_t index, int64_t turns) {
    bool is_wrong = turns == match->bounds.turns && ls_has(match->bounds.faulty, index);
    return (uint64_t)turns * 100 + is_wrong;
}

ls_bytes events_of_turn(int64_t turn) {
    return (ls_bytes){(const uint8_t *)"abcdefgh" + turn, 1};
}

const process *process_at(const model *match, uint32_t number) {
    return (const process *)(const void *)match->processes.bytes.data + (number - 1);
}

int32_t process_seat(const model *match, int32_t index) {
    ls_peer_id id = process_id(index);
    return ls_epoch_seat_held_by(&match->epoch, &id);
}

static int64_t vote_of(const model *match, const process *self, const ls_acceptor *acceptor) {
    return ls_has(match->epoch.voters, process_seat(match, self->index))
               ? ls_acceptor_vote(acceptor, self->agreed, self->ran)
               : 0;
}

int64_t process_vote(const model *match, uint32_t number) {
    const process *self = process_at(match, number);
    return vote_of(match, self,
                   &(ls_acceptor){.state = (ls_acceptor_state)self->acceptor.state,
                                  .last_vote = self->acceptor.last_vote});
}

static uint32_t number_of(model *match, const process *self) {
    return pool_add(&match->processes, self, sizeof *self);
}

static int32_t keep(model *match, ls_bytes bytes) {
    return bytes.size == 0 ? 0 : (int32_t)pool_add(&match->messages, bytes.data, bytes.size);
}

static void copy_message(const model *match, int32_t message, ls_buffer *to) {
    ls_bytes bytes = pool_get(&match->messages, (uint32_t)message);
    ls_write_bytes(to, bytes.data, bytes.size);
}

static ls_rerun rerun_of(const node *peer, int64_t turn) {
    int32_t index = peer->match->bounds.heals ? LS_NO_SEAT : peer->self.index;
    return (ls_rerun){.turn = turn, .checksum = process_checksum(peer->match, index, turn + 1)};
}

static void unpack(model *match, uint32_t number, node *peer) {
    *peer = (node){.match = match, .self = *process_at(match, number)};
    const process *self = &peer->self;
    peer->acceptor =
        (ls_acceptor){.state = (ls_acceptor_state)self->acceptor.state,
                      .last_vote = self->acceptor.last_vote,
                      .promised = (uint64_t)self->acceptor.promised,
                      .accepted = (uint64_t)self->acceptor.accepted,
                      .proposer = self->acceptor.proposer,
                      .number = (uint64_t)self->acceptor.number,
                      .prepare = {(ls_seats)self->acceptor.cut, self->acceptor.rerun - 1,
                                  self->acceptor.wants_events},
                      .rerun = rerun_of(peer, self->acceptor.has_rerun - 1)};
    copy_message(match, self->acceptor.epoch, &peer->acceptor.accepted_epoch);
    peer->proposer =
        (ls_proposer){.state = (ls_proposer_state)self->proposer.state,
                      .number = (uint64_t)self->proposer.number,
                      .prepare = {(ls_seats)self->proposer.cut, self->proposer.rerun - 1,
                                  self->proposer.wants_events}};
    copy_message(match, self->proposer.message, &peer->proposer.message);
    peer->peers.self = process_seat(match, self->index);
    peer->electorate = (ls_electorate){.epoch = &match->epoch, .peers = &peer->peers};
}

static uint32_t pack(node *peer) {
    process *self = &peer->self;
    const ls_acceptor *acceptor = &peer->acceptor;
    const ls_proposer *proposer = &peer->proposer;
    self->acceptor.state = (int32_t)acceptor->state;
    self->acceptor.last_vote = (int32_t)acceptor->last_vote;
    self->acceptor.promised = (int32_t)acceptor->promised;
    self->acceptor.accepted = (int32_t)acceptor->accepted;
    self->acceptor.epoch = keep(peer->match, ls_buffer_bytes(&acceptor->accepted_epoch));
    self->acceptor.proposer = acceptor->proposer;
    self->acceptor.number = (int32_t)acceptor->number;
    self->acceptor.cut = (int32_t)acceptor->prepare.cut;
    self->acceptor.rerun = (int32_t)acceptor->prepare.rerun + 1;
    self->acceptor.wants_events = acceptor->prepare.wants_events;
    self->acceptor.has_rerun = (int32_t)acceptor->rerun.turn + 1;
    memset(&self->proposer, 0, sizeof self->proposer);
    if (proposer->state != LS_PROPOSER_IDLE) {
        self->proposer.state = (int32_t)proposer->state;
        self->proposer.number = (int32_t)proposer->number;
        self->proposer.cut = (int32_t)proposer->prepare.cut;
        self->proposer.rerun = (int32_t)proposer->prepare.rerun + 1;
        self->proposer.wants_events = proposer->prepare.wants_events;
        self->proposer.message = keep(peer->match, ls_buffer_bytes(&proposer->message));
    }
    ls_acceptor_free(&peer->acceptor);
    ls_proposer_free(&peer->proposer);
    return number_of(peer->match, self);
}

/* It holds every stream as far as it has run. */
static void write_tail(const process *self, ls_buffer *to) {
    uint8_t room[64];
    ls_buffer batches = ls_buffer_over(room, sizeof room);
    for (int64_t turn = self->agreed; turn < self->ran; turn++) {
        ls_write_blob(&batches, events_of_turn(turn).data, events_of_turn(turn).size);
        ls_write_varint(&batches, 0);
    }
    ls_tail_write(to, &(ls_tail){self->agreed, self->ran, self->agreed, ls_buffer_bytes(&batches)});
}

static void write_promise(node *peer) {
    const process *self = &peer->self;
    ls_acceptor *acceptor = &peer->acceptor;
    int64_t vote = vote_of(peer->match, self, acceptor);
    int64_t due = ls_acceptor_rerun_due(acceptor);
    if (due >= self->agreed && due < vote) {
        ls_rerun rerun = rerun_of(peer, due);
        ls_acceptor_note_rerun(acceptor, &rerun);
    }
    if (!acceptor->owes_promise) {
        return;
    }
    ls_buffer checksums = {0}, events = {0}, tails = {0}, promise = {0};
    int64_t last = ls_max(vote, self->agreed);
    for (int64_t turns = self->agreed; turns <= last; turns++) {
        ls_write_u64(&checksums, process_checksum(peer->match, self->index, turns));
        if (acceptor->prepare.wants_events && turns < last) {
            ls_write_blob(&events, events_of_turn(turns).data, events_of_turn(turns).size);
        }
    }
    for (int32_t left = ls_seat_count(acceptor->prepare.cut); left > 0; left--) {
        write_tail(self, &tails);
    }
    ls_holdings holdings = {self->agreed,
                            last,
                            vote > 0,
                            ls_buffer_bytes(&checksums),
                            ls_buffer_bytes(&events),
                            ls_buffer_bytes(&tails)};
    ls_acceptor_write_promise(acceptor, &peer->electorate, &holdings, &promise);
    peer->self.promise = keep(peer->match, ls_buffer_bytes(&promise));
    ls_buffer_free(&checksums);
    ls_buffer_free(&events);
    ls_buffer_free(&tails);
    ls_buffer_free(&promise);
}

uint64_t ballot_of(ls_bytes message) {
    ls_reader reader = ls_reader_over(message);
    ls_read_u8(&reader);
    return ls_ballot_id_read(&reader).number;
}

static void hear(node *peer, ls_bytes message) {
    int32_t from = (int32_t)(ballot_of(message) % LS_MAX_SEATS);
    ls_acceptor_answer answer =
        ls_acceptor_hear(&peer->acceptor, &peer->electorate, from, message,
                         vote_of(peer->match, &peer->self, &peer->acceptor), &peer->match->scratch);
    assert_true(answer == LS_ANSWER_IGNORED || answer >= LS_ANSWER_PROMISED);
    write_promise(peer);
}

static ls_peer_info info_of(const process *report, uint64_t flags) {
    return (ls_peer_info){.id = process_id(report->index),
                          .has_status = true,
                          .has_profile = true,
                          .status = {.epoch = 1,
                                     .flags = flags,
                                     .promised = (uint64_t)report->acceptor.promised,
                                     .accepted = (uint64_t)report->acceptor.accepted},
                          .pulse.agreed = report->agreed};
}

/* Fills the table, and gives the promises that were meant for this peer. */
static void survey(node *peer, const view *seen, int32_t promises[LS_MAX_SEATS]) {
    ls_peer_table *peers = &peer->peers;
    peers->live = ls_only(peers->self);
    peers->seats[peers->self] = &peer->infos[peer->self.index];
    for (int32_t index = 0; index < MOST_PROCESSES; index++) {
        int32_t seat = process_seat(peer->match, index);
        bool is_live = !ls_has(seen->silent, index);
        if (seen->reports[index] == 0 || seat == peers->self) {
            continue;
        }
        const process *report = process_at(peer->match, seen->reports[index]);
        peer->infos[index] = info_of(report, seat == LS_NO_SEAT ? LS_WANTS_SEAT
                                             : seen->yields     ? LS_HAS_QUORUM
                                                                : 0);
        if (seat != LS_NO_SEAT) {
            peers->seats[seat] = &peer->infos[index];
            peers->live |= is_live ? ls_only(seat) : 0;
            promises[seat] = report->acceptor.proposer == peers->self ? report->promise : 0;
        } else if (is_live) {
            peers->guests[peers->guest_count++] = &peer->infos[index];
        }
    }
    peers->silent = peer->match->epoch.present & ~peers->live;
}

static ls_proposer_action step_proposer(node *peer, int32_t messages[LS_MAX_SEATS]) {
    int32_t self = peer->peers.self;
    ls_peer_info *own = &peer->infos[peer->self.index];
    *own = info_of(&peer->self, LS_HAS_QUORUM);
    own->status.promised = peer->acceptor.promised;
    own->status.accepted = peer->acceptor.accepted;
    /* A reason for a ballot, and one that makes each proposer's epoch differ. */
    own->status.request = (ls_request){.number = 1, .speed = 101 + (uint64_t)self};
    messages[self] = peer->self.promise;
    ls_bytes promises[LS_MAX_SEATS];
    LS_EACH_SEAT (seat, peer->match->epoch.present) {
        promises[seat] = pool_get(&peer->match->messages, (uint32_t)messages[seat]);
    }
    ls_proposer_input input = {.electorate = peer->electorate,
                               .agreed = peer->self.agreed,
                               .stuck = LS_NO_SEAT,
                               .promises = promises};
    return ls_proposer_step(&peer->proposer, &input, &peer->match->scratch);
}

static void lead(node *peer, const view *seen) {
    const ls_electorate *electorate = &peer->electorate;
    int32_t promises[LS_MAX_SEATS] = {0};
    survey(peer, seen, promises);
    peer->electorate.now = seen->overdue ? LS_SECOND : 0;
    if (!ls_is_ballot_quorum(electorate, ls_electors(electorate)) ||
        !ls_is_first_in_line(electorate)) {
        ls_proposer_stand_down(&peer->proposer);
        return;
    }
    ls_proposer_action action;
    while ((action = step_proposer(peer, promises)) == LS_PROPOSER_SEND) {
        hear(peer, ls_buffer_bytes(&peer->proposer.message));
    }
    if (action == LS_PROPOSER_COMMIT) {
        peer->self.committed = keep(peer->match, ls_proposer_epoch(&peer->proposer));
    }
}

static uint32_t make_report(model *match, const process *self) {
    return number_of(match, &(process){.index = self->index,
                                       .agreed = self->agreed,
                                       .acceptor = {.promised = self->acceptor.promised,
                                                    .accepted = self->acceptor.accepted,
                                                    .proposer = self->acceptor.proposer},
                                       .promise = self->promise});
}

static uint32_t run_call(model *match, const call *asked) {
    if (asked->kind == REPORT) {
        return make_report(match, process_at(match, asked->number));
    }
    node peer;
    unpack(match, asked->number, &peer);
    if (asked->kind == HEAR) {
        hear(&peer, pool_get(&match->messages, asked->message));
    } else {
        lead(&peer, &asked->seen);
    }
    return pack(&peer);
}

static uint32_t recall(model *match, const call *asked) {
    size_t size = asked->kind == LEAD ? sizeof *asked : offsetof(call, seen);
    uint32_t known = match->calls.count;
    uint32_t number = pool_add(&match->calls, asked, size);
    if (number > known) {
        uint32_t result = run_call(match, asked);
        ls_write_bytes(&match->results, &result, sizeof result);
        assert_false(match->results.failed);
    }
    return ((const uint32_t *)(const void *)match->results.data)[number - 1];
}

uint32_t process_start(model *match, int32_t index) {
    return number_of(match, &(process){.index = index, .acceptor.proposer = LS_NO_SEAT});
}

uint32_t process_run_turn(model *match, uint32_t number) {
    process self = *process_at(match, number);
    /* A stream that a ballot may cut is held where it was reported. */
    self.ran += self.acceptor.cut == 0 && self.ran < match->bounds.turns;
    return number_of(match, &self);
}

uint32_t process_agree(model *match, uint32_t number, int32_t turns) {
    process self = *process_at(match, number);
    if (turns <= self.agreed) {
        return number;
    }
    self.agreed = turns;
    self.ran = (int32_t)ls_max(self.ran, turns);
    return number_of(match, &self);
}

uint32_t process_forget_prepare(model *match, uint32_t number) {
    process self = *process_at(match, number);
    if (self.promise == 0) {
        return number;
    }
    self.promise = self.acceptor.number = self.acceptor.rerun = self.acceptor.wants_events = 0;
    self.acceptor.proposer = LS_NO_SEAT;
    return number_of(match, &self);
}

uint32_t process_stand_down(model *match, uint32_t number) {
    process self = *process_at(match, number);
    memset(&self.proposer, 0, sizeof self.proposer);
    return number_of(match, &self);
}

uint32_t process_hear(model *match, uint32_t number, uint32_t message) {
    return recall(match, &(call){.kind = HEAR, .number = number, .message = message});
}

uint32_t process_lead(model *match, uint32_t number, const view *seen) {
    return recall(match, &(call){.kind = LEAD, .number = number, .seen = *seen});
}

uint32_t process_report(model *match, uint32_t number) {
    return recall(match, &(call){.kind = REPORT, .number = number});
}
