/* Taking agreed turns, and perhaps a world, from one other peer. This is how a peer without a seat
 * follows the match, and what a player falls back on when its streams cannot take it further. */
#include "protocol/parts.h"

#include <inttypes.h>

#define STANDSTILL (300 * LS_MILLISECOND)
#define SOURCE_PATIENCE (2 * LS_SECOND)
#define RETRY_REST (100 * LS_MILLISECOND)
#define LAG_PATIENCE LS_SECOND
#define LINK_PATIENCE (1500 * LS_MILLISECOND)

enum {
    TURNS_PER_UPDATE = 2000,
    SMOOTH_BACKLOG = 24,
    PROGRESS_STEP = 10
};

void ls_intake_stop(ls_node *node) {
    ls_intake *intake = &node->play.intake;
    if (intake->source != NULL && ls_link_is_open(intake->source->link)) {
        ls_buffer *message = ls_begin_message(node, LS_MESSAGE_FEED_STOP);
        ls_write_varint(message, intake->id);
        ls_link_post(intake->source->link, LS_CONTROL, message);
    }
    ls_receiver_destroy(intake->receiver);
    intake->receiver = NULL;
    intake->source = NULL;
}

static void change_source(ls_node *node) {
    ls_intake *intake = &node->play.intake;
    intake->shunned = intake->source->link->serial;
    intake->rest_until = ls_now(node) + RETRY_REST;
    ls_intake_stop(node);
}

static bool needs_feed(const ls_node *node) {
    const ls_play *play = &node->play;
    if (!ls_is_seated(node)) {
        return node->leaving_since == LS_NEVER;
    }
    if (node->best_agreed <= play->agreed) {
        return false;
    }
    ls_inputs inputs = ls_inputs_at_hand(node);
    return !ls_can_run_streams(node, &inputs) || ls_now(node) - play->agreed_at > STANDSTILL ||
           node->best_agreed - play->agreed > node->epoch.rules.window ||
           (play->disputed != 0 && !ls_has(node->epoch.voters, node->slot));
}

/* Lower is better: someone who is ahead and has not failed us, then a player, then the nearest. */
static int64_t rank_of(const ls_node *node, const ls_link *link) {
    int64_t agreed = link->contact->pulse.agreed;
    bool useless = agreed <= node->play.agreed && node->best_agreed > node->play.agreed;
    bool lagging =
        node->best_agreed - agreed > node->epoch.rules.window + ls_turns_in(node, LS_SECOND);
    int64_t faults = useless * 8 + (link->serial == node->play.intake.shunned) * 4 + lagging * 2 +
                     (!ls_has(node->epoch.voters, link->slot) || link->through != LS_NO_SLOT);
    return faults * 10 * LS_SECOND + link->gauge.round_trip;
}

static void start(ls_node *node) {
    ls_play *play = &node->play;
    ls_link *best = NULL;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (ls_link_is_live(&node->mesh, link) && link->contact->pulse.heard &&
            ls_heeds(node, link) && (best == NULL || rank_of(node, link) < rank_of(node, best))) {
            best = link;
        }
    }
    if (best == NULL) {
        return;
    }
    play->intake.source = best->contact;
    play->intake.id = ++node->feeds_asked;
    play->intake.progress_at = ls_now(node);
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_FEED_REQUEST);
    ls_write_varint(message, play->intake.id);
    ls_write_varint(message, (uint64_t)play->agreed);
    ls_write_u8(message, play->repair.broken);
    ls_link_post(best, LS_CONTROL, message);
    ls_log(&node->def.logger, LS_LOG_DEBUG, "Asking player %d for %s from turn %" PRId64 ".",
           best->slot, play->repair.broken ? "a world" : "turns", play->agreed);
}

/* The count of turns that this peer may have by now. */
static int64_t within_reach(const ls_node *node) {
    return node->best_agreed - ls_spectator_delay(node, &node->self);
}

static void watch_source(ls_node *node) {
    ls_intake *intake = &node->play.intake;
    const ls_link *link = intake->source->link;
    uint64_t received = link->lanes[LS_BULK].in.queue.reach + link->lanes[LS_BULK].in.queue.start +
                        link->lanes[LS_BULK].in.queue.end;
    if (received != intake->received || within_reach(node) <= node->play.agreed) {
        intake->received = received;
        intake->progress_at = ls_now(node);
    }
    ls_time patience = SOURCE_PATIENCE + 4 * link->gauge.round_trip;
    if (ls_says(&node->self, LS_SPECTATES)) {
        patience += node->epoch.rules.spectator_delay_ms * LS_MILLISECOND;
    }
    /* A source that has lost its seat will hear of no new turns. */
    bool left_behind = link->slot == LS_NO_SLOT &&
                       intake->source->pulse.agreed <= node->play.agreed &&
                       (node->live & ~ls_only(node->slot)) != 0;
    if (!ls_link_is_live(&node->mesh, link) || left_behind ||
        ls_now(node) - intake->progress_at > patience) {
        change_source(node);
    } else if (!needs_feed(node) && node->play.agreed >= intake->source->pulse.agreed) {
        ls_intake_stop(node);
    }
}

static void note_progress(ls_node *node, int32_t progress) {
    ls_intake *intake = &node->play.intake;
    if (progress / PROGRESS_STEP != intake->progress / PROGRESS_STEP && !node->play.repair.broken) {
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_PROGRESS,
                              .turn = node->play.agreed,
                              .player = node->slot,
                              .value = progress},
                  "%d%% of the world has arrived.", progress);
    }
    intake->progress = progress;
}

static bool take_offer(ls_node *node, ls_bytes offer) {
    ls_play *play = &node->play;
    ls_intake *intake = &play->intake;
    if (intake->receiver != NULL ||
        ls_receiver_create(play->timeline, offer, &intake->receiver, NULL) != LS_OK ||
        ls_receiver_turns(intake->receiver) > LS_LARGEST_TURN) {
        return false;
    }
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_PAGES_WANTED);
    ls_write_varint(message, intake->id);
    ls_receiver_write_reply(intake->receiver, message);
    ls_link_post(intake->source->link, LS_CONTROL, message);
    play->repair.bytes += (int64_t)(offer.size + message->size);
    intake->progress = -PROGRESS_STEP;
    note_progress(node, 0);
    return true;
}

static bool take_pages(ls_node *node, ls_bytes pages) {
    ls_intake *intake = &node->play.intake;
    ls_result result = intake->receiver == NULL
                           ? LS_ERROR_STATE
                           : ls_receiver_take_chunk(intake->receiver, pages, NULL);
    if (result != LS_OK && result != LS_FINISHED) {
        return false;
    }
    node->play.repair.bytes += (int64_t)pages.size;
    note_progress(node, result == LS_FINISHED ? 100 : ls_receiver_progress(intake->receiver));
    if (result == LS_OK) {
        return true;
    }
    /* The game's `load` may pump the network, and a link that restarts then stops the intake. */
    ls_receiver *receiver = intake->receiver;
    intake->receiver = NULL;
    bool taken = ls_take_world(node, receiver);
    ls_receiver_destroy(receiver);
    return taken;
}

static bool take_turn(ls_node *node, ls_reader *reader) {
    ls_play *play = &node->play;
    int64_t turn = ls_read_turn(reader);
    uint64_t checksum = ls_read_u64(reader);
    ls_bytes events = {reader->data, reader->left};
    if (!ls_could_be_assembled(&node->epoch, events)) {
        node->mesh.drops[LS_DROP_MALFORMED]++;
        return false;
    }
    if (reader->failed || turn > play->agreed || play->repair.broken ||
        play->intake.receiver != NULL) {
        return false;
    }
    if (turn == play->agreed && turn < ls_timeline_end(play->timeline)) {
        ls_apply_agreed(node, events, checksum);
    }
    return true;
}

/* False if the source is of no more use. */
static bool take(ls_node *node, ls_message kind, ls_reader *reader) {
    ls_bytes rest = {reader->data, reader->left};
    switch (kind) {
    case LS_MESSAGE_TURN:
        return take_turn(node, reader);
    case LS_MESSAGE_OFFER:
        return take_offer(node, rest);
    case LS_MESSAGE_PAGES:
        return take_pages(node, rest);
    case LS_MESSAGE_UNAVAILABLE:
        if (ls_read_u8(reader) != 0) {
            ls_node_fail_with(node, LS_ERROR_UNSUPPORTED,
                              "This peer is too far behind: the game has no `save` and `load`, so "
                              "nobody can send it a world.");
        }
        return false;
    default:
        node->mesh.drops[LS_DROP_MALFORMED]++;
        return false;
    }
}

static int64_t messages_waiting(const ls_link *link, int64_t most) {
    const ls_fifo *queue = &link->lanes[LS_BULK].in.queue;
    uint64_t offset = queue->start;
    int64_t count = 0;
    for (ls_bytes record; count < most && ls_fifo_record_at(queue, &offset, &record);) {
        count++;
    }
    return count;
}

/* A spectator plays turns at an even pace, however they arrive; a little faster if they pile up. */
static bool is_time_for_turn(ls_node *node, const ls_link *link) {
    ls_intake *intake = &node->play.intake;
    if (!ls_says(&node->self, LS_SPECTATES)) {
        return true;
    }
    ls_time period = node->play.pacing.period;
    int64_t waiting = messages_waiting(link, SMOOTH_BACKLOG);
    if (waiting == SMOOTH_BACKLOG || node->play.skipping) {
        intake->next_turn_at = ls_now(node);
        return true;
    }
    if (intake->next_turn_at > ls_now(node) + period / 4) {
        return false;
    }
    ls_time earliest = ls_now(node) - ls_most(node->usual_gap - period, 0) - period / 4;
    intake->next_turn_at = ls_most(intake->next_turn_at, earliest) + period -
                           period * waiting / (2 * (int64_t)SMOOTH_BACKLOG);
    return true;
}

static void read_lane(ls_node *node, ls_link *link, ls_time began) {
    ls_intake *intake = &node->play.intake;
    ls_bytes message;
    for (int taken = 0; !link->closing && ls_link_peek(link, LS_BULK, &message);) {
        ls_reader reader = ls_reader_over(message);
        ls_message kind = (ls_message)ls_read_u8(&reader);
        uint64_t id = ls_read_varint(&reader);
        uint64_t epoch = ls_read_varint(&reader);
        if (intake->source == link->contact && id == intake->id) {
            bool spent = taken >= TURNS_PER_UPDATE ||
                         (taken > 0 && node->def.stopwatch(node->def.stopwatch_context) - began >
                                           node->def.budget);
            node->play.out_of_time |= spent;
            if (epoch > node->epoch.number || spent || ls_has_failed(node) ||
                (kind == LS_MESSAGE_TURN && !is_time_for_turn(node, link))) {
                return;
            }
            taken++;
            if (!take(node, kind, &reader) && intake->source != NULL) {
                change_source(node);
            }
        }
        ls_link_pop(link, LS_BULK);
    }
}

void ls_intake_run(ls_node *node, ls_time began) {
    ls_play *play = &node->play;
    ls_intake *intake = &play->intake;
    if (intake->source != NULL) {
        watch_source(node);
        if (!ls_is_seated(node) || !ls_is_sound(node)) {
            ls_note_skipping(node, within_reach(node) - play->run);
        }
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (ls_fifo_size(&node->mesh.links[i]->lanes[LS_BULK].in.queue) > 0) {
            read_lane(node, node->mesh.links[i], began);
        }
    }
    if (intake->source == NULL && ls_now(node) >= intake->rest_until && needs_feed(node) &&
        !ls_has_failed(node)) {
        start(node);
    }
}

/* Asks for a seat once level with the match and, if that is to be had, linked with every player. */
static void apply_for_seat(ls_node *node) {
    ls_play *play = &node->play;
    int64_t lag = node->best_agreed - play->agreed;
    int64_t allowed = ls_says(&node->self, LS_WANTS_SEAT) ? node->epoch.rules.window : 2;
    bool level = ls_is_sound(node) && play->pacing.running && node->live != 0 && lag <= allowed &&
                 play->intake.receiver == NULL &&
                 !ls_is_too_slow(node, play->pacing.own_pace * 9 / 10);
    bool able = level && play->loaded == 100 && !ls_says(&node->self, LS_SPECTATES) &&
                !ls_has_failed(node) && !play->finished;
    bool waited = ls_has_lasted(node, able, &play->caught_up_at, LINK_PATIENCE);
    ls_set_flag(node, LS_WANTS_SEAT, able && (waited || node->live == node->epoch.present));
}

void ls_note_own_lag(ls_node *node) {
    ls_play *play = &node->play;
    ls_standing *standing = &node->self.standing;
    bool has_world = play->timeline != NULL && (play->pacing.running || ls_is_sound(node));
    standing->loaded = has_world ? (uint64_t)play->loaded : 0;
    standing->disputed = ls_has(node->epoch.voters, node->slot) ? (uint64_t)play->disputed : 0;
    if (!ls_is_seated(node)) {
        standing->flags &= ~(uint64_t)(LS_IS_BEHIND | LS_CAN_VOTE);
        apply_for_seat(node);
        return;
    }
    ls_inputs inputs = ls_inputs_at_hand(node);
    int64_t window = node->epoch.rules.window;
    int64_t possible =
        ls_least(ls_least(ls_due(node), inputs.complete), node->best_agreed + window);
    bool stuck = play->pacing.running && !ls_can_run_streams(node, &inputs);
    bool lagging = !play->finished && (stuck || possible - play->confirmed > window / 2 + 1);
    bool behind = ls_has_lasted(node, lagging, &play->lagging_since, LAG_PATIENCE);
    ls_set_flag(node, LS_IS_BEHIND, behind || play->repair.broken);
    /* A voter's flag is not looked at, and would only cause traffic by changing. */
    ls_set_flag(node, LS_CAN_VOTE,
                !ls_has(node->epoch.voters, node->slot) && !lagging && play->disputed == 0 &&
                    possible - play->confirmed <= window / 8 + 1);
}
