/* What happens to a turn once it is agreed: it is logged, recorded, and never undone. */
#include "protocol/parts.h"

#include <inttypes.h>

#define FLUSH_INTERVAL (500 * LS_MILLISECOND)

static void tell_recording_stopped(ls_node *node, const ls_error *error) {
    ls_notify(node,
              (ls_notice){.kind = LS_NOTICE_RECORDING_STOPPED,
                          .code = error->code,
                          .turn = node->play.agreed,
                          .player = node->slot},
              "The recording has stopped. %s", error->text);
}

void ls_check_recording(ls_node *node, ls_result result, const ls_error *error) {
    if (result != LS_OK) {
        tell_recording_stopped(node, error);
        ls_recorder_close(node->play.recorder, NULL);
        node->play.recorder = NULL;
    }
}

/* Later rounds get files of their own, so that a rematch never overwrites the match before. */
static void name_recording(const ls_node *node, ls_buffer *name) {
    const char *path = node->def.record_path;
    const char *dot = strrchr(path, '.');
    size_t stem = dot != NULL && strpbrk(dot, "/\\") == NULL ? (size_t)(dot - path) : strlen(path);
    char number[24] = "";
    if (node->recordings > 0) {
        ls_text_format(number, sizeof number, "-%d", node->recordings + 1);
    }
    ls_write_bytes(name, path, stem);
    ls_write_bytes(name, number, strlen(number));
    ls_write_bytes(name, path + stem, strlen(path + stem) + 1);
}

void ls_start_recording(ls_node *node) {
    ls_play *play = &node->play;
    ls_error error;
    ls_result result = LS_OK;
    if (node->def.observer.recording != NULL) {
        result = ls_recorder_open_memory(node->def.observer.recording, play->timeline,
                                         node->allocator, 0, &play->recorder, &error);
    } else if (node->def.record_path != NULL) {
        ls_buffer name = {.allocator = node->allocator};
        name_recording(node, &name);
        result = name.failed ? LS_FAIL_MEMORY(&error)
                             : ls_recorder_open((const char *)name.data, play->timeline,
                                                node->allocator, 0, &play->recorder, &error);
        ls_buffer_free(&name);
        node->recordings++;
    }
    ls_check_recording(node, result, &error);
    ls_record_roster(node);
}

void ls_stop_recording(ls_node *node) {
    ls_error error;
    if (ls_recorder_close(node->play.recorder, &error) != LS_OK) {
        tell_recording_stopped(node, &error);
    }
    node->play.recorder = NULL;
}

static void forget_before(ls_node *node, int64_t turns) {
    ls_play *play = &node->play;
    play->agreed = turns;
    play->agreed_at = ls_now(node);
    play->confirmed = ls_most(play->confirmed, turns);
    play->disputed = play->disputed <= turns ? 0 : play->disputed;
    node->best_agreed = ls_most(node->best_agreed, turns);
    LS_EACH_SEAT (slot, node->epoch.feeding) {
        ls_stream_trim(&play->streams[slot], turns);
    }
    ls_account_commands(node, turns);
}

void ls_settle(ls_node *node, int64_t turns) {
    ls_play *play = &node->play;
    if (turns <= play->agreed) {
        return;
    }
    ls_record_roster(node);
    for (int64_t turn = play->agreed; turn < turns; turn++) {
        ls_bytes events = ls_timeline_events_of(play->timeline, turn);
        uint64_t checksum = ls_timeline_checksum_at(play->timeline, turn + 1);
        *ls_checksum_slot(play, turn + 1) = checksum;
        ls_log_add(node, events, checksum);
        if (play->recorder != NULL) {
            ls_error error;
            ls_check_recording(
                node, ls_recorder_add_turn(play->recorder, turn, events, checksum, &error), &error);
        }
    }
    ls_timeline_settle(play->timeline, turns);
    forget_before(node, turns);
}

void ls_settle_world(ls_node *node) {
    ls_play *play = &node->play;
    bool jumps_ahead = ls_timeline_turns(play->timeline) > play->agreed;
    play->run = play->confirmed = ls_timeline_turns(play->timeline);
    *ls_checksum_slot(play, play->run) = ls_timeline_checksum(play->timeline);
    ls_forget_votes(node);
    forget_before(node, play->run);
    ls_log_start(node);
    if (play->recorder != NULL && jumps_ahead) {
        ls_error error;
        ls_check_recording(node, ls_recorder_add_jump(play->recorder, &error), &error);
    }
    if (node->def.observer.took_world != NULL) {
        node->def.observer.took_world(node->def.observer.context, play->run);
    }
}

static void finish(ls_node *node) {
    ls_play *play = &node->play;
    ls_error error;
    ls_result outcome = ls_timeline_outcome(play->timeline, &play->result, &error);
    play->finished = true;
    play->waiting_for = LS_NO_SLOT;
    ls_intake_stop(node);
    ls_note_skipping(node, 0);
    ls_abandon_commands(node, play->agreed);
    ls_stop_recording(node);
    ls_expire_findings(node);
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (!node->mesh.links[i]->closing) {
            node->mesh.links[i]->contact->owes_pulse = true;
        }
    }
    if (outcome != LS_FINISHED) {
        ls_node_fail(node, &error);
        return;
    }
    ls_notify(node,
              (ls_notice){.kind = LS_NOTICE_FINISHED,
                          .turn = play->agreed - 1,
                          .player = node->slot,
                          .value = play->result},
              "The match has finished after %" PRId64 " turns, with checksum %016" PRIx64 ".",
              play->agreed, *ls_checksum_slot(play, play->agreed));
}

void ls_check_finish(ls_node *node) {
    ls_play *play = &node->play;
    if (play->recorder != NULL && ls_now(node) - play->flushed_at >= FLUSH_INTERVAL) {
        ls_error error;
        play->flushed_at = ls_now(node);
        ls_check_recording(node, ls_recorder_flush(play->recorder, &error), &error);
    }
    if (play->agreed >= ls_timeline_end(play->timeline)) {
        finish(node);
    }
}
