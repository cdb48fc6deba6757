#include "protocol/node/commands.h"

#include "base/memory.h"
#include "protocol/node/announce.h"

enum {
    GOODBYE_TURNS = 8
};

static ls_stream *own_stream(ls_node *node) {
    return &node->round.inputs.streams[node->peers.self];
}

bool ls_runs_bots(const ls_node *node) {
    return ls_is_playing(node) && ls_epoch_host(&node->epoch) == node->peers.self;
}

bool ls_bot_has_joined(const ls_node *node, int32_t seat) {
    return node->round.inputs.streams[node->peers.self].sealed >= node->epoch.seats[seat].from;
}

static bool has_command_room(ls_node *node) {
    if (node->round.command == NULL) {
        node->round.command = ls_allocate_raw(node->allocator, LS_MAX_COMMAND_SIZE);
    }
    if (node->round.command == NULL) {
        ls_node_fail_memory(node);
    }
    return node->round.command != NULL;
}

static void add_written_command(ls_node *node, int32_t player, size_t size) {
    ls_event event = {
        .kind = LS_EVENT_MESSAGE, .player = player, .data = node->round.command, .size = size};
    if (size > LS_MAX_COMMAND_SIZE) {
        ls_node_fail_with(node, LS_ERROR_LIMIT, "The game wrote a command of %zu bytes into %d.",
                          size, LS_MAX_COMMAND_SIZE);
    } else if (!ls_outbox_add(&node->outbox, &event, false)) {
        ls_node_fail_memory(node);
    }
}

void ls_run_bots(ls_node *node) {
    ls_round *round = &node->round;
    if (node->epoch.bots == 0 || node->def.game.bot == NULL || !ls_runs_bots(node) ||
        round->bots_ran_at == round->frontier.run || !ls_is_sound(node) || round->sealed_goodbye ||
        ls_outbox_is_full(&node->outbox) || !has_command_room(node)) {
        return;
    }
    round->bots_ran_at = round->frontier.run;
    LS_EACH_SEAT (seat, node->epoch.bots) {
        if (!ls_bot_has_joined(node, seat)) {
            continue;
        }
        size_t size = node->def.game.bot(ls_timeline_world(round->timeline), seat, &round->bot_rng,
                                         round->command, LS_MAX_COMMAND_SIZE);
        if (size > 0) {
            add_written_command(node, seat, size);
        }
    }
}

/* What each live voter lacks of the stream would fit in one datagram to it. */
static bool batch_fits(const ls_node *node, const ls_stream *own) {
    LS_EACH_SEAT (seat, ls_live_others(&node->peers) & node->epoch.voters) {
        const ls_link *link = node->mesh->seats[seat];
        size_t room = ls_cadence_limit_repeats(&node->cadence, ls_urgent_room(link));
        if (!ls_outbox_batch_fits(own, link->contact->stream.acked, room)) {
            return false;
        }
    }
    return true;
}

/* A batch that fits in every datagram gets its turn at once. A larger one first travels, and gets a
 * turn when it has arrived, so that it never stalls anyone. */
static void fill_turn(ls_node *node, bool must_go_now) {
    ls_stream *own = own_stream(node);
    if (!ls_outbox_open_batch(&node->outbox, own)) {
        ls_node_fail_memory(node);
    } else if (ls_stream_has_open_batch(own) && (must_go_now || batch_fits(node, own))) {
        ls_outbox_close_batch(&node->outbox, own);
        ls_inputs_note_change(&node->round.inputs);
    }
}

/* The game's `input` gives a command for every turn, and closing its batch seals that turn. */
static void seal_with_input(ls_node *node, int64_t target) {
    const ls_stream *own = own_stream(node);
    int32_t self = node->peers.self;
    while (own->sealed < target && !ls_stream_is_full(own) && !ls_has_failed(node) &&
           has_command_room(node)) {
        size_t size = node->def.game.input(ls_timeline_world(node->round.timeline), self,
                                           own->sealed, node->round.command, LS_MAX_COMMAND_SIZE);
        add_written_command(node, self, size);
        fill_turn(node, true);
    }
}

/* A leaving player seals enough empty turns to last until a ballot has removed it, so that nobody
 * waits or rolls back. */
static void seal_goodbye(ls_node *node) {
    ls_stream *own = own_stream(node);
    int64_t ballot =
        3 * ls_table_longest_trip(&node->peers, node->mesh) / node->round.clock.period +
        GOODBYE_TURNS;
    fill_turn(node, true);
    ls_stream_seal(own, own->sealed + (ls_live_others(&node->peers) == 0 ? 0 : ballot));
    node->round.sealed_goodbye = true;
}

void ls_seal_turns(ls_node *node, bool may_call_game) {
    ls_round *round = &node->round;
    bool leaves = node->membership.cause != 0;
    round->sealed_goodbye &= leaves;
    if (!ls_is_playing(node) || !round->clock.running || node->epoch.paused ||
        round->sealed_goodbye || ls_has_finished(node)) {
        return;
    }
    int64_t target = round->clock.tick + round->delay.lead + 1;
    if (leaves) {
        seal_goodbye(node);
    } else if (node->def.game.input != NULL) {
        if (may_call_game) {
            seal_with_input(node, target);
        }
    } else if (own_stream(node)->sealed < target) {
        fill_turn(node, false);
        ls_stream_seal(own_stream(node), target);
    }
}

void ls_open_own_stream(ls_node *node) {
    const ls_seat_record *own = &node->epoch.seats[node->peers.self];
    /* A false epoch may reuse a tenure, whose stream then holds another peer's bytes. */
    ls_stream_start(own_stream(node), node->allocator, own->tenure, own->from);
    node->round.sealed_goodbye = false;
    LS_EACH_SEAT (seat, node->epoch.present) {
        ls_link *link = node->mesh->seats[seat];
        if (link != NULL) {
            ls_flow_reset(&link->contact->stream, &link->congestion);
        }
    }
}

void ls_abandon_commands(ls_node *node, int64_t turn) {
    ls_lost_commands lost = ls_outbox_abandon(&node->outbox, turn);
    if (lost.count > 0) {
        ls_announce_lost_commands(node, turn, lost);
    }
}
