#include "soak/probe.h"

#include "match/state.h"
#include "protocol/node/inspect.h"

bool ls_probe_is_leading_ballot(const ls_match *match) {
    ls_node_parts parts = ls_node_inspect(match->node);
    return parts.proposer->state != LS_PROPOSER_IDLE || parts.has_just_committed;
}

bool ls_probe_is_in_transfer(const ls_match *match) {
    ls_node_parts parts = ls_node_inspect(match->node);
    return parts.worlds_being_sent > 0 || parts.download->state == LS_DOWNLOAD_WORLD;
}

bool ls_probe_is_about_to_be_sole(const ls_match *match) {
    ls_node_parts parts = ls_node_inspect(match->node);
    ls_seats cut = parts.acceptor->prepare.cut;
    return cut != 0 && (parts.epoch->present & ~cut) == ls_only(parts.peers->self);
}

bool ls_probe_has_left(const ls_match *match) {
    return ls_node_is_gone(match->node);
}

ls_timeline *ls_probe_timeline(ls_match *match) {
    return ls_node_timeline(match->node);
}

void ls_probe_await_saves(ls_match *match) {
    if (match->saves.writer != NULL) {
        ls_save_writer_wait(match->saves.writer);
    }
}

const char *ls_probe_audit(const ls_match *match) {
    return ls_node_audit(match->node);
}
