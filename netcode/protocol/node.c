/* A node's life, and the order of its work. */
#include "protocol/parts.h"

#include "base/memory.h"

#define LONGEST_GOODBYE (3 * LS_SECOND)
#define LAST_WORD (500 * LS_MILLISECOND)

static void start_play(ls_node *node) {
    ls_play *play = &node->play;
    memset(play, 0, sizeof *play);
    play->waiting_for = LS_NO_SLOT;
    play->waiting_since = play->lagging_since = play->caught_up_at = play->disputed_at = LS_NEVER;
    play->loaded = node->def.manual_load ? 0 : 100;
    play->events.allocator = play->repair.events.allocator = node->allocator;
    play->elector.accepted.allocator = play->elector.report.allocator = node->allocator;
    play->leader.motion.allocator = play->log.records.allocator = node->allocator;
    ls_rng_seed(&play->bot_rng, ls_entropy_id(&node->mesh.credentials.entropy));
    ls_pacing_init(&play->pacing);
    ls_ballot_reset(node);
}

static void free_play(ls_node *node) {
    ls_play *play = &node->play;
    ls_intake_stop(node);
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_contact *contact = node->mesh.links[i]->contact;
        if (contact != NULL) {
            ls_feed_stop(contact);
            ls_drop_verdict_world(contact);
            contact->pulse = (ls_pulse){0};
        }
    }
    ls_stop_recording(node);
    ls_timeline_destroy(play->timeline);
    for (int32_t slot = 0; slot < LS_SLOTS; slot++) {
        ls_stream_free(&play->streams[slot]);
    }
    ls_buffer_free(&play->events);
    ls_buffer_free(&play->repair.events);
    ls_buffer_free(&play->elector.accepted);
    ls_buffer_free(&play->elector.report);
    ls_buffer_free(&play->leader.motion);
    ls_fifo_free(&play->log.records);
    ls_release(node->allocator, play->command, LS_MAX_COMMAND_SIZE);
}

void ls_node_reset_play(ls_node *node) {
    free_play(node);
    start_play(node);
    node->best_agreed = 0;
    node->self.standing = (ls_standing){.flags = node->def.spectate ? LS_SPECTATES : 0};
}

void ls_node_init(ls_node *node, const ls_node_def *def, const ls_outlet *outlet,
                  const ls_identity *identity, const ls_key *seed, ls_time now) {
    memset(node, 0, sizeof *node);
    node->def = *def;
    node->allocator = &node->def.allocator;
    node->slot = LS_NO_SLOT;
    node->began_at = now;
    node->hopeless_since = node->displaced_since = node->leaving_since = LS_NEVER;
    node->profile_version = 1;
    node->self.profile.ready = !def->manual_ready;
    node->self.standing.flags = def->spectate ? LS_SPECTATES : 0;
    node->self.asides_paid_until = LS_LONG_AGO;
    node->self.motion.allocator = node->self.report.allocator = node->allocator;
    node->epoch_bytes.allocator = node->message.allocator = node->allocator;
    node->resumed_world.allocator = node->notices.event_bytes.allocator = node->allocator;
    node->notices.records.allocator = node->allocator;
    node->outbox.waiting.allocator = node->outbox.batches.allocator = node->allocator;

    ls_mesh *mesh = &node->mesh;
    mesh->allocator = node->allocator;
    mesh->hooks = ls_admission_hooks(node);
    mesh->outlet = *outlet;
    mesh->now = now;
    mesh->silence = LS_SECOND;
    mesh->is_deaf = true;
    mesh->answers_paid_until = LS_LONG_AGO;
    mesh->credentials.identity = *identity;
    mesh->credentials.entropy.seed = *seed;
    mesh->credentials.incarnation = ls_entropy_id(&mesh->credentials.entropy);
    start_play(node);
}

void ls_node_free(ls_node *node) {
    free_play(node);
    node->play.timeline = NULL;
    ls_mesh_free(&node->mesh);
    ls_buffer_free(&node->self.motion);
    ls_buffer_free(&node->self.report);
    ls_buffer_free(&node->epoch_bytes);
    ls_buffer_free(&node->resumed_world);
    ls_buffer_free(&node->message);
    ls_buffer_free(&node->notices.event_bytes);
    ls_fifo_free(&node->notices.records);
    ls_fifo_free(&node->outbox.waiting);
    ls_fifo_free(&node->outbox.batches);
}

/* Time that this peer slept through is not held against the others. */
static void forgive_silence(ls_node *node, ls_time gap) {
    ls_time now = ls_now(node);
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        link->mutual_at = ls_least(link->mutual_at + gap, now);
        link->mutual_directly_at = ls_least(link->mutual_directly_at + gap, now);
    }
    LS_EACH_SEAT (slot, node->epoch.present) {
        node->heard_at[slot] =
            ls_most(node->heard_at[slot], ls_least(node->heard_at[slot] + gap, now));
    }
}

void ls_node_set_time(ls_node *node, ls_time now, bool was_listening) {
    ls_time gap = ls_most(now - ls_now(node), 0);
    ls_time usual = ls_most(node->usual_gap, node->play.pacing.period);
    node->mesh.now += gap;
    node->mesh.timely = was_listening || gap <= 3 * usual;
    if (!was_listening) {
        node->usual_gap += (ls_least(gap, 3 * usual) - node->usual_gap) / 16;
    }
    if (!node->mesh.timely) {
        forgive_silence(node, gap);
    }
}

void ls_node_leave(ls_node *node) {
    node->leaving_since = ls_least(node->leaving_since, ls_now(node));
    node->self.standing.leaving = LS_LEAVE_QUIT;
}

void ls_node_fail(ls_node *node, const ls_error *error) {
    if (ls_has_failed(node)) {
        return;
    }
    node->failure = *error;
    ls_notify(node,
              (ls_notice){.kind = LS_NOTICE_ERROR,
                          .code = error->code,
                          .turn = node->play.agreed,
                          .player = node->slot},
              "%s", error->text);
    if (error->code == LS_ERROR_ALONE) {
        ls_set_flag(node, LS_IS_ALONE, true);
    } else {
        ls_node_leave(node);
    }
}

void ls_node_fail_with(ls_node *node, ls_result code, const char *format, ...) {
    ls_error error = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    ls_node_fail(node, &error);
}

ls_result ls_node_fork(ls_node *node, ls_error *error) {
    if (node->failure.code != LS_ERROR_ALONE || !ls_is_playing(node) || node->has_left ||
        node->play.timeline == NULL || node->play.repair.broken ||
        node->play.agreed < node->epoch.floor) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "Only a player who has been left alone, with a sound world, can play on.");
    }
    node->failure = (ls_error){0};
    node->hopeless_since = LS_NEVER;
    node->forking_since = ls_now(node);
    ls_set_flag(node, LS_IS_ALONE, false);
    ls_set_flag(node, LS_IS_FORKING, true);
    ls_ballot_reset(node);
    /* Turns may be agreed only in the new match, so voting stays frozen until then. */
    node->play.elector.last_vote = ls_own_vote(node);
    node->play.elector.frozen = true;
    return LS_OK;
}

void ls_node_bid_farewell(ls_node *node) {
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_UNREACHABLE, "The peer has closed its match.");
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_mesh_dismiss(&node->mesh, node->mesh.links[i], &reason);
    }
    node->has_left = true;
}

/* Someone in reach still lacks the last epoch, or turns that this peer has. */
static bool is_needed(const ls_node *node) {
    bool is_last = node->play.finished || node->epoch.present == 0;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        const ls_contact *contact = link->contact;
        /* One that is not live may only be in a short outage. */
        bool expected = ls_link_is_live(&node->mesh, link) ||
                        (is_last && link->slot != LS_NO_SLOT && ls_link_is_open(link));
        if (!expected || contact->standing.round != node->epoch.round ||
            ls_says(contact, LS_IS_ALONE)) {
            continue;
        }
        if (is_last ? contact->pulse.agreed < node->play.agreed && contact->standing.leaving == 0
                    : link->slot != LS_NO_SLOT && contact->standing.epoch < node->epoch.number) {
            return true;
        }
    }
    return false;
}

static bool is_feeding(const ls_node *node) {
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        if (ls_link_is_live(&node->mesh, link) && link->contact->feed.id != 0) {
            return true;
        }
    }
    return false;
}

static void continue_leaving(ls_node *node) {
    if (node->leaving_since == LS_NEVER) {
        return;
    }
    ls_time waited = ls_now(node) - node->leaving_since;
    bool gives_up_seat = ls_is_playing(node) && !node->play.finished;
    bool waits = gives_up_seat ? ls_says(&node->self, LS_HAS_QUORUM) || waited < LAST_WORD
                               : node->epoch.started && is_needed(node);
    ls_time longest =
        node->play.finished && is_feeding(node) ? 3 * LONGEST_GOODBYE : LONGEST_GOODBYE;
    if (!waits || waited > longest || ls_says(&node->self, LS_IS_ALONE)) {
        ls_node_bid_farewell(node);
    }
}

void ls_node_serve(ls_node *node) {
    if (node->has_left) {
        return;
    }
    /* A callback may be holding on to what a message would change. */
    if (!node->in_callback) {
        ls_mesh_sweep(&node->mesh);
        ls_read_messages(node);
    }
    ls_survey(node);
    if (!node->in_callback) {
        ls_check_own_place(node);
        ls_lobby_serve(node);
    }
    if (node->epoch.started) {
        ls_clock_advance(node);
        ls_seal(node, false);
    }
}

void ls_node_advance(ls_node *node) {
    ls_play *play = &node->play;
    if (node->has_left || !node->epoch.started) {
        return;
    }
    ls_time began = node->def.stopwatch(node->def.stopwatch_context);
    node->in_callback = node->mesh.links_in_use = true;
    play->out_of_time = false;
    if (play->timeline == NULL && !ls_has_failed(node)) {
        ls_make_world(node);
    }
    if (play->timeline != NULL && !ls_has_failed(node) && !play->finished) {
        ls_seal(node, true);
        ls_reconcile(node);
        ls_intake_run(node, began);
        ls_run_due_turns(node, began);
        ls_rerun_for_ballot(node);
        ls_run_bots(node);
        ls_check_finish(node);
    }
    if (play->timeline != NULL) {
        ls_feeds_serve(node);
        ls_expire_findings(node);
    }
    node->in_callback = node->mesh.links_in_use = false;
}

void ls_node_send(ls_node *node) {
    if (node->has_left) {
        return;
    }
    if (node->epoch.started) {
        ls_note_own_lag(node);
    }
    if (ls_is_playing(node) && !node->in_callback) {
        ls_answer_motions(node);
        ls_lead(node);
    }
    ls_post_messages(node);
    ls_send_datagrams(node);
    if (!node->in_callback) {
        continue_leaving(node);
    }
}

ls_time ls_node_next_work(const ls_node *node) {
    const ls_play *play = &node->play;
    ls_time next = ls_least(node->deadline, ls_now(node) + ls_time_to_tick(node));
    if (play->intake.source != NULL && play->intake.next_turn_at > ls_now(node)) {
        next = ls_least(next, play->intake.next_turn_at);
    }
    return play->out_of_time ? ls_now(node) : next;
}
