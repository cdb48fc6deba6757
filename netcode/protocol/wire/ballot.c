#include "protocol/wire/ballot.h"

#include "protocol/wire/epoch_codec.h"

#include <assert.h>

void ls_ballot_begin_message(ls_buffer *to, ls_message kind, const ls_ballot_id *id) {
    ls_message_begin(to, kind);
    ls_write_varint(to, id->epoch);
    ls_write_varint(to, id->number);
    ls_write_u8(to, id->forking);
}

ls_ballot_id ls_ballot_id_read(ls_reader *reader) {
    ls_ballot_id id;
    id.epoch = ls_read_varint(reader);
    id.number = ls_read_bounded(reader, LS_LARGEST_NUMBER);
    id.forking = ls_read_u8(reader) != 0;
    return id;
}

void ls_prepare_write(ls_buffer *to, const ls_ballot_id *id, const ls_prepare *prepare) {
    ls_ballot_begin_message(to, LS_MESSAGE_PREPARE, id);
    ls_write_varint(to, prepare->cut);
    ls_write_varint(to, (uint64_t)(prepare->rerun + 1));
    ls_write_u8(to, prepare->wants_events);
}

void ls_prepare_read(ls_reader *reader, ls_prepare *prepare) {
    prepare->cut = ls_read_varint(reader);
    prepare->rerun = ls_read_turn(reader) - 1;
    prepare->wants_events = ls_read_u8(reader) != 0;
}

void ls_promise_write(ls_buffer *to, const ls_ballot_id *id, const ls_promise *promise) {
    const ls_holdings *holdings = &promise->holdings;
    ls_ballot_begin_message(to, LS_MESSAGE_PROMISE, id);
    ls_write_varint(to, promise->accepted_number);
    ls_write_blob(to, promise->accepted.data, promise->accepted.size);
    ls_write_varint(to, (uint64_t)holdings->agreed);
    ls_write_varint(to, (uint64_t)(holdings->last - holdings->agreed));
    ls_write_u8(to, holdings->has_voted);
    ls_write_bytes(to, holdings->checksums.data, holdings->checksums.size);
    ls_write_bytes(to, holdings->events.data, holdings->events.size);
    ls_write_varint(to, (uint64_t)(promise->rerun.turn + 1));
    ls_write_u64(to, promise->rerun.checksum);
    ls_write_u64(to, promise->rerun.events_hash);
    ls_write_bytes(to, holdings->tails.data, holdings->tails.size);
}

void ls_promise_read(ls_reader *reader, const ls_prepare *prepare, ls_promise *promise) {
    ls_holdings *holdings = &promise->holdings;
    promise->accepted_number = ls_read_varint(reader);
    promise->accepted = ls_read_blob(reader, reader->left);
    holdings->agreed = ls_read_turn(reader);
    size_t unagreed = (size_t)ls_read_bounded(reader, LS_MOST_UNAGREED_TURNS);
    holdings->last = holdings->agreed + (int64_t)unagreed;
    holdings->has_voted = ls_read_u8(reader) != 0;
    holdings->checksums = ls_read_span(reader, (unagreed + 1) * sizeof(uint64_t));
    holdings->events = ls_read_blobs(reader, prepare->wants_events ? (int64_t)unagreed : 0);
    promise->rerun.turn = ls_read_turn(reader) - 1;
    promise->rerun.checksum = ls_read_u64(reader);
    promise->rerun.events_hash = ls_read_u64(reader);
    holdings->tails = (ls_bytes){reader->data, reader->left};
    for (int32_t left = ls_seat_count(prepare->cut); left > 0; left--) {
        ls_tail_read(reader);
    }
}

uint64_t ls_holdings_checksum(const ls_holdings *holdings, int64_t turns) {
    assert(turns >= holdings->agreed && turns <= holdings->last);
    uint64_t checksum = 0;
    size_t at = (size_t)(turns - holdings->agreed) * sizeof checksum;
    memcpy(&checksum, holdings->checksums.data + at, sizeof checksum);
    return checksum;
}

ls_carried_turns ls_holdings_turns(const ls_holdings *holdings, int64_t from, int64_t to) {
    assert(holdings->agreed <= from && from < to && to <= holdings->last);
    ls_reader events = ls_reader_over(holdings->events);
    ls_read_blobs(&events, from - holdings->agreed);
    return (ls_carried_turns){
        .first = from,
        .count = to - from,
        .checksums = {holdings->checksums.data +
                          (size_t)(from - holdings->agreed) * sizeof(uint64_t),
                      (size_t)(to - from + 1) * sizeof(uint64_t)},
        .events = ls_read_blobs(&events, to - from)};
}

ls_tail ls_holdings_tail(const ls_holdings *holdings, ls_seats cut, int32_t seat) {
    assert(ls_has(cut, seat));
    ls_reader reader = ls_reader_over(holdings->tails);
    for (int32_t before = ls_seat_count(cut & (ls_only(seat) - 1)); before > 0; before--) {
        ls_tail_read(&reader);
    }
    return ls_tail_read(&reader);
}

void ls_dispute_begin(ls_buffer *to, int64_t first, int64_t count) {
    ls_message_begin(to, LS_MESSAGE_DISPUTE);
    ls_write_varint(to, (uint64_t)first);
    ls_write_varint(to, (uint64_t)count);
}

void ls_disputed_turns_read(ls_reader *reader, ls_disputed_turns *turns) {
    turns->first = ls_read_turn(reader);
    turns->count = (int64_t)ls_read_bounded(reader, LS_MOST_UNAGREED_TURNS);
    turns->events = ls_read_blobs(reader, turns->count);
}

void ls_opinion_write(ls_buffer *to, ls_vote opinion) {
    ls_message_begin(to, LS_MESSAGE_OPINION);
    ls_write_varint(to, (uint64_t)opinion.turns);
    ls_write_u64(to, opinion.checksum);
}

ls_vote ls_opinion_read(ls_reader *reader) {
    ls_vote opinion;
    opinion.turns = ls_read_turn(reader);
    opinion.checksum = ls_read_u64(reader);
    return opinion;
}
