/* Telling of desyncs. Only the outvoted peer sees both worlds, so it names the field for all. */
#include "protocol/parts.h"

#include "base/memory.h"

#include <inttypes.h>

#define FINDING_PATIENCE (5 * LS_SECOND)

static void append_players(char *text, size_t capacity, ls_seats seats) {
    enum {
        MOST_LISTED = 8
    };
    int32_t count = ls_seat_count(seats);
    if (count == 0 || count > MOST_LISTED) {
        ls_text_append(text, capacity, "the other players");
        return;
    }
    const char *separator = count == 1 ? "player " : "players ";
    LS_EACH_SEAT (slot, seats) {
        ls_text_append(text, capacity, "%s%d", separator, slot);
        separator = ", ";
    }
}

static void name_culprit(char *text, size_t capacity, int32_t slot) {
    if (slot == LS_NO_SLOT) {
        ls_text_format(text, capacity, "this peer");
    } else {
        ls_text_format(text, capacity, "player %d", slot);
    }
}

static void tell_desync(ls_node *node, int32_t slot, const ls_finding *finding) {
    const ls_difference *difference = &finding->difference;
    char culprit[32];
    char text[LS_TEXT_SIZE];
    name_culprit(culprit, sizeof culprit, slot);
    ls_text_format(text, sizeof text, "Desync at turn %" PRId64 ": ", finding->turn);
    if (difference->count > 0) {
        const ls_field_difference *field = &difference->fields[0];
        ls_text_append(text, sizeof text, "%s is %s on %s and %s on ", field->place, field->ours,
                       culprit, field->theirs);
    } else {
        ls_text_append(text, sizeof text, "the %s of %s differs from that of ",
                       finding->events_differ ? "input" : "world", culprit);
    }
    append_players(text, sizeof text, finding->winners);
    for (uint32_t i = 1; i < difference->count; i++) {
        const ls_field_difference *field = &difference->fields[i];
        ls_text_append(text, sizeof text, "; %s is %s against %s", field->place, field->ours,
                       field->theirs);
    }
    if (difference->total > difference->count) {
        ls_text_append(text, sizeof text, "; %" PRIu64 " more fields differ",
                       difference->total - difference->count);
    }
    if (finding->events_differ && difference->count > 0) {
        ls_text_append(text, sizeof text, "; the events differed too");
    }
    ls_notify(node,
              (ls_notice){.kind = LS_NOTICE_DESYNC,
                          .code = LS_ERROR_DESYNC,
                          .turn = finding->turn,
                          .player = slot},
              "%s.", text);
}

static void tell_repair(ls_node *node, int32_t slot, const ls_finding *finding) {
    char culprit[32];
    name_culprit(culprit, sizeof culprit, slot);
    ls_notice notice = {
        .kind = LS_NOTICE_REPAIRED, .turn = finding->turn, .player = slot, .value = finding->bytes};
    int64_t ms = finding->took / LS_MILLISECOND;
    if (finding->bytes == 0) {
        ls_notify(node, notice,
                  "Repaired in %" PRId64 " ms (no state sent): %s ran the turn again.", ms,
                  culprit);
    } else {
        int64_t tenths = (finding->bytes + 99) / 100;
        ls_notify(node, notice,
                  "Repaired in %" PRId64 " ms (%" PRId64 ".%" PRId64
                  " kB): %s took the pages that differed.",
                  ms, tenths / 10, tenths % 10, culprit);
    }
    node->totals.repairs++;
    node->totals.repair_bytes += finding->bytes;
}

/* Counts a desync once, whether its verdict or its finding comes first. */
static bool count_desync(ls_node *node, int32_t slot, int64_t turn) {
    if (slot != LS_NO_SLOT) {
        if (node->play.findings.turns[slot] > turn) {
            return false;
        }
        node->play.findings.turns[slot] = turn + 1;
    }
    node->totals.desyncs++;
    return true;
}

static void take_finding(ls_node *node, int32_t slot, const ls_finding *finding) {
    count_desync(node, slot, finding->turn);
    node->play.findings.awaited &= ~ls_only(slot);
    if (!finding->repeated) {
        tell_desync(node, slot, finding);
    }
    if (finding->repaired) {
        tell_repair(node, slot, finding);
    }
}

void ls_publish_finding(ls_node *node, const ls_finding *finding) {
    take_finding(node, node->slot, finding);
    if (!ls_is_seated(node)) {
        return;
    }
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_FINDING);
    ls_write_varint(message, (uint64_t)finding->turn);
    ls_write_varint(message, finding->winners);
    ls_write_u8(message, finding->events_differ);
    ls_write_u8(message, finding->repeated);
    ls_write_u8(message, finding->repaired);
    ls_write_varint(message, (uint64_t)finding->took);
    ls_write_varint(message, (uint64_t)finding->bytes);
    ls_write_varint(message, finding->difference.total);
    ls_write_varint(message, finding->difference.count);
    for (uint32_t i = 0; i < finding->difference.count; i++) {
        ls_write_text(message, finding->difference.fields[i].place);
        ls_write_text(message, finding->difference.fields[i].ours);
        ls_write_text(message, finding->difference.fields[i].theirs);
    }
    ls_post_to_all(node, message);
}

void ls_read_finding(ls_node *node, const ls_contact *from, ls_reader *reader) {
    ls_finding finding = {0};
    ls_difference *difference = &finding.difference;
    finding.turn = ls_read_turn(reader);
    finding.winners = ls_read_varint(reader);
    finding.events_differ = ls_read_u8(reader) != 0;
    finding.repeated = ls_read_u8(reader) != 0;
    finding.repaired = ls_read_u8(reader) != 0;
    finding.took = ls_read_turn(reader);
    finding.bytes = (int64_t)ls_read_bounded(reader, UINT32_MAX);
    difference->total = ls_read_varint(reader);
    difference->count = (uint32_t)ls_read_bounded(reader, LS_COUNT(difference->fields));
    for (uint32_t i = 0; i < difference->count; i++) {
        ls_field_difference *field = &difference->fields[i];
        ls_read_text(reader, field->place, sizeof field->place);
        ls_read_text(reader, field->ours, sizeof field->ours);
        ls_read_text(reader, field->theirs, sizeof field->theirs);
    }
    if (!reader->failed && from->link->slot != LS_NO_SLOT && node->epoch.started) {
        take_finding(node, from->link->slot, &finding);
    }
}

void ls_await_findings(ls_node *node) {
    ls_findings *findings = &node->play.findings;
    /* A verdict from before this peer had a world is none of its business. */
    LS_EACH_SEAT (slot, node->play.timeline != NULL ? node->epoch.verdict.outvoted : 0) {
        if (count_desync(node, slot, node->epoch.floor - 1)) {
            findings->awaited |= ls_only(slot);
            findings->winners = node->epoch.verdict.winners;
            findings->events_differ = node->epoch.verdict.events_differ;
            findings->since = ls_now(node);
        }
    }
}

void ls_expire_findings(ls_node *node) {
    ls_findings *findings = &node->play.findings;
    bool overdue = node->play.finished || ls_now(node) - findings->since > FINDING_PATIENCE;
    LS_EACH_SEAT (slot, findings->awaited & (overdue ? UINT64_MAX : ~node->epoch.present)) {
        findings->awaited &= ~ls_only(slot);
        tell_desync(node, slot,
                    &(ls_finding){.turn = findings->turns[slot] - 1,
                                  .winners = findings->winners,
                                  .events_differ = findings->events_differ});
    }
}
