/* Driving a match, and what a player feeds into it. */
#include "match/state.h"

#include "base/memory.h"
#include "protocol/parts.h"
#include "timeline/event_codec.h"
#include "transport/impairment.h"

enum {
    /* So that a flood cannot keep one update going for ever. */
    DATAGRAMS_PER_PASS = 4096
};

typedef enum pass_kind {
    NETWORK_ONLY,
    WITH_TURNS,
    AFTER_WAITING
} pass_kind;

ls_result ls_match_enter(ls_match *match) {
    if (match == NULL) {
        return LS_ERROR_ARGUMENT;
    }
    if (match->node.in_callback) {
        return LS_FAIL(&match->error, LS_ERROR_STATE,
                       "This cannot be called from one of the game's callbacks.");
    }
    return LS_OK;
}

static ls_time now_of(const ls_match *match) {
    return match->clock(match->clock_context);
}

static void receive(ls_match *match) {
    const ls_transport *transport = &match->transport;
    uint8_t data[LS_LARGEST_DATAGRAM + 1];
    for (int count = 0; count < DATAGRAMS_PER_PASS && !match->node.has_left; count++) {
        ls_address from = {0};
        size_t size = transport->receive(transport->context, &from, data, sizeof data);
        if (size == 0) {
            return;
        }
        ls_mesh_receive(&match->node.mesh, &from,
                        (ls_bytes){data, size < sizeof data ? size : sizeof data});
    }
}

static void transmit(ls_match *match) {
    ls_node_send(&match->node);
    if (match->transport.flush != NULL) {
        match->transport.flush(match->transport.context);
    }
}

static void pass(ls_match *match, pass_kind kind) {
    ls_node *node = &match->node;
    const ls_pacing *pacing = &node->play.pacing;
    ls_node_set_time(node, now_of(match), kind == AFTER_WAITING);
    ls_presence_prepare(match);
    receive(match);
    ls_presence_serve(match);
    ls_node_serve(node);
    if (kind != NETWORK_ONLY) {
        /* A cheap turn goes first, and its checksum rides with the seal; a costly one must not
         * hold the seal up. */
        if (pacing->step_cost / 16 > pacing->period / 8) {
            transmit(match);
        }
        ls_node_advance(node);
    }
    transmit(match);
}

static ls_result outcome_of(ls_match *match) {
    const ls_node *node = &match->node;
    if (ls_has_failed(node)) {
        match->error = node->failure;
        return node->failure.code;
    }
    bool over = node->play.finished && !ls_says(&node->self, LS_WANTS_LOBBY);
    return over || node->has_left ? LS_FINISHED : LS_OK;
}

/* Returns false once the deadline has come. */
static bool wait_for_work(ls_match *match, ls_time deadline) {
    ls_time now = now_of(match);
    if (match->transport.wait == NULL || now >= deadline) {
        return false;
    }
    ls_time wake = ls_least(deadline, ls_node_next_work(&match->node));
    if (match->beacon.udp.is_open) {
        wake = ls_least(wake, now + LS_BEACON_INTERVAL);
    }
    if (wake > now) {
        match->transport.wait(match->transport.context, wake - now);
    }
    return true;
}

ls_result ls_match_update(ls_match *match, int32_t wait_ms) {
    ls_result entered = ls_match_enter(match);
    if (entered != LS_OK) {
        return entered;
    }
    const ls_node *node = &match->node;
    ls_time deadline = wait_ms > 0 ? now_of(match) + wait_ms * LS_MILLISECOND : LS_LONG_AGO;
    int64_t run = node->play.run;
    uint64_t notices = node->notices.records.end;
    ls_result before = outcome_of(match);
    pass(match, WITH_TURNS);
    while (wait_ms > 0 && node->play.run == run && node->notices.records.end == notices &&
           outcome_of(match) == before && !node->has_left && wait_for_work(match, deadline)) {
        pass(match, AFTER_WAITING);
    }
    return outcome_of(match);
}

ls_result ls_match_pump(ls_match *match) {
    if (match == NULL) {
        return LS_ERROR_ARGUMENT;
    }
    pass(match, NETWORK_ONLY);
    return outcome_of(match);
}

ls_result ls_match_leave(ls_match *match) {
    ls_result result = ls_match_enter(match);
    if (result == LS_OK) {
        ls_node_leave(&match->node);
    }
    return result;
}

void ls_match_close(ls_match *match) {
    if (ls_match_leave(match) != LS_OK) {
        return;
    }
    pass(match, WITH_TURNS);
    while (!match->node.has_left && wait_for_work(match, LS_NEVER)) {
        pass(match, AFTER_WAITING);
    }
    if (!match->node.has_left) {
        ls_node_bid_farewell(&match->node);
        transmit(match);
    }
    ls_match_free(match);
}

ls_result ls_match_send_event(ls_match *match, const ls_event *event, uint64_t *id) {
    if (match == NULL) {
        return LS_ERROR_ARGUMENT;
    }
    if (event == NULL || event->kind == LS_EVENT_JOIN || event->kind == LS_EVENT_LEAVE) {
        return LS_FAIL(&match->error, LS_ERROR_ARGUMENT,
                       "An event must be given, and only the match makes joins and leaves.");
    }
    ls_result result = ls_event_check(event, &match->error);
    if (result != LS_OK) {
        return result;
    }
    if ((event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) != 0) {
        return ls_send_aside(&match->node, event, &match->error);
    }
    return ls_accept_command(&match->node, event, id, &match->error);
}

ls_result ls_match_send(ls_match *match, const void *command, size_t size) {
    ls_event event = {.kind = LS_EVENT_MESSAGE,
                      .player = match != NULL ? match->node.slot : LS_NO_PLAYER,
                      .data = command,
                      .size = size};
    return ls_match_send_event(match, &event, NULL);
}

bool ls_match_poll_sized(ls_match *match, ls_notice *notice, size_t size) {
    ls_notice whole;
    if (ls_match_enter(match) != LS_OK || notice == NULL || !ls_poll_notice(&match->node, &whole)) {
        return false;
    }
    ls_copy_sized(notice, size, &whole, sizeof whole);
    return true;
}

bool ls_match_poll_effect(ls_match *match, ls_effect *effect) {
    return ls_match_enter(match) == LS_OK && effect != NULL && match->node.play.timeline != NULL &&
           ls_timeline_poll_effect(match->node.play.timeline, effect);
}

const ls_world *ls_match_world_at(ls_match *match, int64_t turns) {
    if (ls_match_enter(match) != LS_OK || match->node.play.timeline == NULL) {
        return NULL;
    }
    return ls_timeline_world_at(match->node.play.timeline, turns);
}

ls_result ls_match_play_on(ls_match *match) {
    ls_result result = ls_match_enter(match);
    return result != LS_OK ? result : ls_node_fork(&match->node, &match->error);
}

ls_result ls_match_set_prediction(ls_match *match, int32_t turns) {
    ls_result result = ls_match_enter(match);
    result = result != LS_OK ? result : ls_check_prediction(&match->node.def, turns, &match->error);
    if (result == LS_OK) {
        match->node.def.prediction = turns;
    }
    return result;
}

ls_result ls_match_set_conditions(ls_match *match, const ls_conditions *conditions) {
    ls_result result = ls_match_enter(match);
    if (result != LS_OK) {
        return result;
    }
    if (match->enet == NULL) {
        return LS_FAIL(&match->error, LS_ERROR_UNSUPPORTED, "Link conditions work only with ENet.");
    }
    const ls_conditions *given = conditions != NULL ? conditions : &(ls_conditions){0};
    result = ls_conditions_check(given, &match->error);
    if (result == LS_OK) {
        ls_enet_set_conditions(match->enet, given);
    }
    return result;
}

ls_result ls_match_corrupt(ls_match *match, int64_t turn, const char *place, bool sticky) {
    ls_result result = ls_match_enter(match);
    if (result != LS_OK) {
        return result;
    }
    ls_play *play = &match->node.play;
    if (play->timeline == NULL || turn < play->run) {
        return LS_FAIL(&match->error, LS_ERROR_STATE,
                       "A fault needs a world, and a turn that has not been run.");
    }
    ls_corruption corruption = {
        .turn = turn, .seed = ls_rng_next(&play->bot_rng), .place = place, .sticky = sticky};
    return ls_timeline_corrupt(play->timeline, &corruption, &match->error);
}
