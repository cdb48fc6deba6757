#include "protocol/ballot/acceptor.h"

#include "protocol/wire/epoch_codec.h"

#include <assert.h>

void ls_acceptor_init(ls_acceptor *acceptor, const ls_allocator *allocator) {
    *acceptor = (ls_acceptor){.accepted_epoch.allocator = allocator};
    ls_acceptor_reset(acceptor);
}

void ls_acceptor_free(ls_acceptor *acceptor) {
    ls_buffer_free(&acceptor->accepted_epoch);
}

void ls_acceptor_reset(ls_acceptor *acceptor) {
    acceptor->state = LS_ACCEPTOR_VOTING;
    acceptor->promised = acceptor->accepted = 0;
    ls_buffer_free(&acceptor->accepted_epoch);
    acceptor->proposer = LS_NO_SEAT;
    acceptor->prepare = (ls_prepare){.rerun = -1};
    acceptor->rerun.turn = -1;
    acceptor->owes_promise = false;
}

void ls_acceptor_freeze(ls_acceptor *acceptor, int64_t vote) {
    if (acceptor->state == LS_ACCEPTOR_VOTING) {
        acceptor->state = LS_ACCEPTOR_PROMISED;
        acceptor->last_vote = vote;
    }
}

int64_t ls_acceptor_vote(const ls_acceptor *acceptor, int64_t agreed, int64_t confirmed) {
    int64_t vote = acceptor->state == LS_ACCEPTOR_VOTING ? confirmed : acceptor->last_vote;
    return vote >= agreed && vote <= confirmed ? vote : 0;
}

static void promise(ls_acceptor *acceptor, uint64_t number, int64_t vote) {
    assert(number >= acceptor->promised && acceptor->promised >= acceptor->accepted);
    ls_acceptor_freeze(acceptor, vote);
    acceptor->promised = number;
}

static ls_acceptor_answer take_prepare(ls_acceptor *acceptor, const ls_epoch *epoch,
                                       uint64_t number, ls_reader *reader, int64_t vote) {
    ls_prepare prepare;
    ls_prepare_read(reader, &prepare);
    if (!ls_reader_done(reader) || (prepare.cut & ~epoch->present) != 0) {
        return LS_ANSWER_MALFORMED;
    }
    promise(acceptor, number, vote);
    acceptor->proposer = (int32_t)(number % LS_MAX_SEATS);
    acceptor->number = number;
    acceptor->prepare = prepare;
    acceptor->owes_promise = true;
    return LS_ANSWER_PROMISED;
}

static ls_acceptor_answer take_proposal(ls_acceptor *acceptor, uint64_t number, ls_bytes epoch,
                                        int64_t vote) {
    ls_buffer accepted = {.allocator = acceptor->accepted_epoch.allocator};
    ls_write_bytes(&accepted, epoch.data, epoch.size);
    if (accepted.failed) {
        return LS_ANSWER_NO_MEMORY;
    }
    promise(acceptor, number, vote);
    ls_buffer_free(&acceptor->accepted_epoch);
    acceptor->state = LS_ACCEPTOR_ACCEPTED;
    acceptor->accepted_epoch = accepted;
    acceptor->accepted = number;
    return LS_ANSWER_ACCEPTED;
}

ls_acceptor_answer ls_acceptor_hear(ls_acceptor *acceptor, const ls_electorate *electorate,
                                    int32_t from, ls_bytes message, int64_t vote,
                                    ls_epoch *scratch) {
    const ls_epoch *epoch = electorate->epoch;
    ls_reader reader = ls_reader_over(message);
    ls_message kind = (ls_message)ls_read_u8(&reader);
    ls_ballot_id id = ls_ballot_id_read(&reader);
    if (reader.failed) {
        return LS_ANSWER_MALFORMED;
    }
    if (id.epoch > epoch->number || (id.forking && !electorate->forking)) {
        return LS_ANSWER_LATER;
    }
    if (id.epoch < epoch->number || id.forking != electorate->forking ||
        id.number < acceptor->promised || id.number % LS_MAX_SEATS != (uint64_t)from) {
        return LS_ANSWER_IGNORED;
    }
    if (kind == LS_MESSAGE_PREPARE) {
        return take_prepare(acceptor, epoch, id.number, &reader, vote);
    }
    /* What is accepted binds every later ballot, so it must be fit to adopt. */
    ls_bytes proposed = ls_read_rest(&reader);
    if (!ls_epoch_read_successor(proposed, epoch, electorate->forking, scratch)) {
        return LS_ANSWER_MALFORMED;
    }
    return take_proposal(acceptor, id.number, proposed, vote);
}

int64_t ls_acceptor_rerun_due(const ls_acceptor *acceptor) {
    return acceptor->prepare.rerun != acceptor->rerun.turn ? acceptor->prepare.rerun : -1;
}

void ls_acceptor_note_rerun(ls_acceptor *acceptor, const ls_rerun *rerun) {
    assert(rerun->turn >= 0 && rerun->turn == ls_acceptor_rerun_due(acceptor));
    acceptor->rerun = *rerun;
    acceptor->owes_promise = true;
}

void ls_acceptor_write_promise(ls_acceptor *acceptor, const ls_electorate *electorate,
                               const ls_holdings *holdings, ls_buffer *to) {
    assert(acceptor->owes_promise && acceptor->state != LS_ACCEPTOR_VOTING);
    assert(!holdings->has_voted || holdings->last == acceptor->last_vote);
    ls_ballot_id id = {electorate->epoch->number, acceptor->number, electorate->forking};
    ls_promise_write(to, &id,
                     &(ls_promise){.accepted_number = acceptor->accepted,
                                   .accepted = ls_buffer_bytes(&acceptor->accepted_epoch),
                                   .holdings = *holdings,
                                   .rerun = acceptor->rerun});
    acceptor->owes_promise = false;
}
