/* What the parts of a node ask of each other, file by file. */
#ifndef LS_PROTOCOL_PARTS_H
#define LS_PROTOCOL_PARTS_H

#include "protocol/node.h"

/* admission.c: who may have a link. */
ls_mesh_hooks ls_admission_hooks(ls_node *node);
/* Fails the node if it can have no place in the match. */
void ls_check_own_place(ls_node *node);

/* reach.c: who is heard, and by which way. */
void ls_bind_seats(ls_node *node);
/* Whether this peer takes that one's word on where the match stands. */
bool ls_heeds(const ls_node *node, const ls_link *link);
void ls_survey(ls_node *node);
/* Where these seats were last reached, as far as this peer knows. */
void ls_write_addresses(const ls_node *node, ls_seats seats, ls_buffer *to);
void ls_read_addresses(ls_node *node, ls_reader *reader);
ls_time ls_longest_trip(ls_node *node);

/* messages.c: the control lane. */
void ls_read_messages(ls_node *node);
void ls_post_messages(ls_node *node);
void ls_post_to_all(ls_node *node, const ls_buffer *message);

/* adoption.c: moving to a new epoch. */
void ls_consider_epoch(ls_node *node, ls_bytes bytes);
/* Whether a ballot could decide this epoch. Overwrites the draft. */
bool ls_could_follow(ls_node *node, ls_bytes bytes);
/* A copy of the present epoch with the next number, to change and then decree or propose. */
ls_epoch *ls_draft_epoch(ls_node *node);
void ls_decree(ls_node *node, const ls_epoch *epoch);

/* lobby.c: the host's work before the start. */
void ls_lobby_open(ls_node *node, const ls_rules *rules, ls_bytes settings);
void ls_lobby_serve(ls_node *node);
void ls_lobby_update_seats(ls_node *node);
ls_result ls_lobby_start(ls_node *node, ls_error *error);
void ls_lobby_vacate(ls_epoch *epoch, int32_t slot);
void ls_lobby_seat_self(ls_node *node, ls_epoch *epoch, int32_t slot);
static inline bool ls_hosts_lobby(const ls_node *node) {
    return ls_is_seated(node) && !node->epoch.started && node->slot == node->epoch.host;
}

/* resume.c: rosters in replays, and lobbies made from them. */
void ls_record_roster(ls_node *node);
ls_result ls_lobby_open_saved(ls_node *node, const ls_rules *rules, const char *path, int64_t turns,
                              ls_error *error);

/* exchange.c: seals, stream bytes, votes and pulses in datagrams. */
void ls_read_frame(ls_node *node, ls_contact *from, uint8_t first, ls_reader *reader);
void ls_send_datagrams(ls_node *node);
size_t ls_urgent_room(const ls_node *node);

/* commands.c: this peer's own stream. */
ls_result ls_accept_command(ls_node *node, const ls_event *event, uint64_t *id, ls_error *error);
void ls_open_own_stream(ls_node *node);
void ls_seal(ls_node *node, bool may_call_game);
void ls_run_bots(ls_node *node);
/* Commands for turns before this one have run. */
void ls_account_commands(ls_node *node, int64_t turn);
/* No command runs from this turn on. */
void ls_abandon_commands(ls_node *node, int64_t turn);

/* clock.c and delay.c */
void ls_pacing_init(ls_pacing *pacing);
void ls_clock_advance(ls_node *node);
bool ls_keeps_the_clock(const ls_node *node);
void ls_clock_hear(ls_node *node, const ls_contact *from, int64_t clock);
void ls_note_step_cost(ls_node *node, ls_time cost);
bool ls_is_too_slow(ls_node *node, int32_t pace);
/* The count of turns that should have been run by now. */
int64_t ls_due(const ls_node *node);
ls_time ls_time_to_tick(const ls_node *node);
void ls_delay_forget(ls_pacing *pacing, int32_t slot);
void ls_delay_tune(ls_node *node, int64_t ticks);
void ls_delay_start(ls_node *node);

/* inputs.c: from streams to a turn's events. */
typedef struct ls_inputs {
    int64_t valid_from;
    int64_t complete;        /* every input of every turn before this is here */
    int64_t others_complete; /* the same, leaving this peer's own aside */
    int32_t slowest;
} ls_inputs;
ls_inputs ls_inputs_at_hand(const ls_node *node);
/* Fills play.events with what is here for the turn; returns how many events were forbidden. */
int64_t ls_assemble(ls_node *node, int64_t turn);
/* Whether another peer's ls_assemble could have given these events. */
bool ls_could_be_assembled(const ls_epoch *epoch, ls_bytes events);

/* agreement.c: votes. */
static inline uint64_t *ls_checksum_slot(ls_play *play, int64_t turns) {
    return &play->checksums[(uint64_t)turns % LS_CHECKSUM_RING];
}
/* This peer's world is right as far as it knows, and has reached the floor. */
bool ls_is_sound(const ls_node *node);
/* The count of turns that this peer vouches for, or 0. */
int64_t ls_own_vote(const ls_node *node);
void ls_take_vote(ls_contact *from, ls_vote vote);
void ls_forget_votes(ls_node *node);
/* The count of turns on which every voter matches this peer. */
int64_t ls_count_votes(ls_node *node);

/* ballot.c, elector.c, agenda.c and proposal.c */
void ls_ballot_reset(ls_node *node);
void ls_lead(ls_node *node);
void ls_answer_motions(ls_node *node);
void ls_rerun_for_ballot(ls_node *node);
void ls_post_ballot(ls_node *node, ls_contact *to);
/* The live seats that take part in the same ballots as this peer. */
ls_seats ls_electors(ls_node *node);
bool ls_is_ballot_quorum(ls_node *node, ls_seats seats);
ls_seats ls_seats_to_cut(ls_node *node);
bool ls_has_business(ls_node *node);
/* The seat that this link's peer would get, were the floor at `floor`; or LS_NO_SLOT. */
int32_t ls_seat_for(const ls_node *node, const ls_epoch *epoch, const ls_link *link, int64_t floor);
ls_seats ls_fit_voters(ls_node *node);
/* The standing of a live player whose wish has yet to be granted, or NULL. */
const ls_standing *ls_open_wish(ls_node *node, int32_t slot);
ls_seats ls_newly_away(const ls_epoch *epoch, int64_t floor);

/* runner.c: the timeline. */
void ls_make_world(ls_node *node);
void ls_run_due_turns(ls_node *node, ls_time began);
/* These fail the node and return false when they cannot. */
bool ls_run_turn(ls_node *node, ls_bytes events, uint32_t flags);
bool ls_roll_back(ls_node *node, int64_t turns);
void ls_note_skipping(ls_node *node, int64_t backlog);
bool ls_can_run_streams(const ls_node *node, const ls_inputs *inputs);

/* settling.c: what happens to a turn once it is agreed. */
void ls_settle(ls_node *node, int64_t turns);
/* The timeline has been given another world. */
void ls_settle_world(ls_node *node);
void ls_check_recording(ls_node *node, ls_result result, const ls_error *error);
void ls_start_recording(ls_node *node);
void ls_stop_recording(ls_node *node);
void ls_check_finish(ls_node *node);

/* feed.c: serving those who are behind. */
void ls_log_start(ls_node *node);
void ls_log_add(ls_node *node, ls_bytes events, uint64_t checksum);
void ls_feed_read(ls_node *node, ls_contact *from, ls_message kind, ls_reader *reader);
void ls_feed_stop(ls_contact *contact);
/* On a winner of the present epoch's verdict, once it has settled the bad turn. */
void ls_keep_verdict_worlds(ls_node *node);
void ls_drop_verdict_world(ls_contact *contact);
void ls_feeds_serve(ls_node *node);
int64_t ls_spectator_delay(const ls_node *node, const ls_contact *contact);

/* intake.c: being served. */
void ls_intake_run(ls_node *node, ls_time began);
void ls_intake_stop(ls_node *node);
void ls_note_own_lag(ls_node *node);

/* repair.c: this peer's world against the agreed one. */
void ls_reconcile(ls_node *node);
/* Takes the next agreed turn, whatever has been run. */
void ls_apply_agreed(ls_node *node, ls_bytes events, uint64_t checksum);
/* False if it fails verification; the world is then as it was. */
bool ls_take_world(ls_node *node, ls_receiver *receiver);

/* evidence.c. `theirs` is a whole transfer of the right world, or NULL. */
void ls_keep_evidence(ls_node *node, ls_receiver *theirs);

/* findings.c: telling of desyncs. */
typedef struct ls_finding {
    int64_t turn;
    ls_seats winners;
    bool events_differ;
    ls_difference difference;
    bool repeated; /* this field has been named in this run of repairs */
    bool repaired;
    ls_time took;
    int64_t bytes; /* 0: healed by a rerun */
} ls_finding;
void ls_publish_finding(ls_node *node, const ls_finding *finding);
void ls_read_finding(ls_node *node, const ls_contact *from, ls_reader *reader);
void ls_await_findings(ls_node *node);
void ls_expire_findings(ls_node *node);

/* asides.c: chat and other events that never reach `step`. */
ls_result ls_send_chat(ls_node *node, const char *text, bool team_only, ls_error *error);
ls_result ls_send_aside(ls_node *node, const ls_event *event, ls_error *error);
void ls_read_aside(ls_node *node, ls_contact *from, ls_message kind, ls_reader *reader);

/* notices.c */
void ls_notify(ls_node *node, ls_notice notice, const char *format, ...) LS_PRINTF(3, 4);
bool ls_poll_notice(ls_node *node, ls_notice *notice);
typedef struct ls_label {
    char text[LS_NAME_SIZE + 24];
} ls_label;
/* "Player 2", or "Ana (player 2)". */
ls_label ls_label_of(const ls_epoch *epoch, int32_t slot);

#endif
