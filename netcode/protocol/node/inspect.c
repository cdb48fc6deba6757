#include "protocol/node/inspect.h"

#include "protocol/node/uploads.h"

ls_node_parts ls_node_inspect(const ls_node *node) {
    const ls_round *round = &node->round;
    return (ls_node_parts){.epoch = &node->epoch,
                           .peers = &node->peers,
                           .routing = &node->routing,
                           .chat = &node->chat,
                           .frontier = &round->frontier,
                           .inputs = &round->inputs,
                           .outbox = &node->outbox,
                           .votes = &round->votes,
                           .acceptor = &round->acceptor,
                           .proposer = &round->proposer,
                           .log = &round->log,
                           .download = &round->download,
                           .worlds_being_sent = ls_worlds_being_sent(node),
                           .has_just_committed =
                               node->committed_here && node->adopted_at == ls_now(node),
                           .has_finished = ls_has_finished(node)};
}

const char *ls_node_audit(const ls_node *node) {
    const ls_round *round = &node->round;
    const ls_frontier *frontier = &round->frontier;
    const ls_outbox *outbox = &node->outbox;
    if (frontier->agreed > frontier->confirmed || frontier->confirmed > frontier->run) {
        return "agreed <= confirmed <= run";
    }
    if ((round->timeline == NULL) != (round->stage == LS_STAGE_NO_WORLD)) {
        return "there is a timeline from the moment of loading on";
    }
    if (round->timeline != NULL && !ls_has_failed(node) &&
        (ls_timeline_turns(round->timeline) != frontier->run ||
         ls_timeline_settled(round->timeline) != frontier->agreed)) {
        return "the timeline stands where the frontier says";
    }
    if ((node->peers.live & ~node->epoch.present) != 0 ||
        (node->peers.direct & ~node->epoch.present) != 0) {
        return "only present players are live";
    }
    if (outbox->last_accounted > outbox->last_batched ||
        outbox->last_batched > outbox->last_accepted) {
        return "commands are accepted, batched and accounted for in that order";
    }
    if (round->repair.state == LS_REPAIR_RERUNNING && !ls_has_failed(node)) {
        return "a rerun ends within its update";
    }
    if (round->proposer.state != LS_PROPOSER_IDLE && !ls_is_playing(node)) {
        return "only a player leads a ballot";
    }
    return NULL;
}
