#include "protocol/node/requests.h"

#include "protocol/node/adoption.h"
#include "protocol/node/commands.h"
#include "protocol/node/content.h"
#include "protocol/node/hosting.h"
#include "protocol/node/inbox.h"
#include "protocol/node/round.h"
#include "protocol/peers/chat.h"
#include "protocol/roster/lobby.h"
#include "protocol/turns/assembly.h"
#include "timeline/event_codec.h"

#include <assert.h>

static ls_result allowed_if(bool allowed, const char *rule, ls_error *error) {
    return allowed ? LS_OK : LS_FAIL(error, LS_ERROR_STATE, "%s", rule);
}

static bool is_active_player(const ls_node *node) {
    return ls_is_playing(node) && !ls_has_finished(node) && node->membership.error.code == LS_OK;
}

ls_result ls_node_send_command(ls_node *node, const ls_event *event, uint64_t *id,
                               ls_error *error) {
    if (!is_active_player(node) || node->membership.cause != 0) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "Only a player in a running match can send a command.");
    }
    if (event->player != node->peers.self &&
        !(ls_is_bot(&node->epoch, event->player) && ls_runs_bots(node))) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Player %d cannot send an event for player %d.",
                       node->peers.self, event->player);
    }
    if (event->player != node->peers.self && !ls_bot_has_joined(node, event->player)) {
        return LS_FAIL(error, LS_FULL, "That bot has yet to join; try again later.");
    }
    if (ls_outbox_is_full(&node->outbox)) {
        return LS_FAIL(error, LS_FULL, "Too many commands are waiting; try again later.");
    }
    if (!ls_outbox_add(&node->outbox, event, true)) {
        return LS_FAIL_MEMORY(error);
    }
    if (id != NULL) {
        *id = node->outbox.last_accepted;
    }
    return LS_OK;
}

static ls_result check_chat_allowance(ls_node *node, ls_error *error) {
    if (node->epoch.number == 0 || node->membership.state == LS_MEMBER_GONE) {
        return LS_FAIL(error, LS_ERROR_STATE, "This peer is not in a match.");
    }
    if (!ls_chat_may_send(&node->chat, ls_now(node))) {
        return LS_FAIL(error, LS_FULL, "Too many messages at once; try again later.");
    }
    return LS_OK;
}

ls_result ls_node_send_chat(ls_node *node, const char *text, bool team_only, ls_error *error) {
    ls_chat_line line;
    ls_result result = ls_chat_line_from(text, team_only, &line, error);
    result = result != LS_OK ? result : check_chat_allowance(node, error);
    if (result == LS_OK) {
        ls_chat_post(node->mesh, &node->epoch, node->peers.self, &line, &node->message);
        ls_deliver_chat(node, node->peers.self, &line);
    }
    return result;
}

ls_result ls_node_send_aside(ls_node *node, const ls_event *event, ls_error *error) {
    if (!ls_is_aside(event)) {
        return LS_FAIL(error, LS_ERROR_LIMIT,
                       "A transient or ignorable event holds at most %d bytes.", LS_LARGEST_ASIDE);
    }
    ls_result result = check_chat_allowance(node, error);
    if (result == LS_OK) {
        ls_message_begin(&node->message, LS_MESSAGE_ASIDE);
        ls_event_write_body(&node->message, event);
        ls_post_to_all(node->mesh, &node->message);
        ls_deliver_aside(node, node->peers.self, event);
    }
    return result;
}

ls_profile *ls_node_edit_profile(ls_node *node, ls_error *error) {
    if (allowed_if(!ls_is_playing(node) || node->round.stage == LS_STAGE_AWAITING_LOBBY,
                   "A player's name, team and info are fixed while it plays.", error) != LS_OK) {
        return NULL;
    }
    node->profile_version++;
    return &node->own.profile;
}

ls_result ls_node_set_ready(ls_node *node, bool ready, ls_error *error) {
    ls_profile *profile = ls_node_edit_profile(node, error);
    if (profile == NULL) {
        return LS_ERROR_STATE;
    }
    profile->ready = ready;
    node->own.ready_for =
        node->epoch.number != 0 ? node->epoch.settings_version : LS_FIRST_SETTINGS;
    return LS_OK;
}

void ls_node_set_loaded(ls_node *node, int32_t percent) {
    node->round.loaded = (int32_t)ls_max(node->round.loaded, percent);
}

void ls_node_set_prediction(ls_node *node, int32_t turns) {
    node->def.prediction = turns;
}

static ls_result check_lobby(const ls_node *node, ls_error *error) {
    return allowed_if(ls_hosts_lobby(node), "Only the host can do this, in the lobby.", error);
}

ls_result ls_node_check_new_lobby(const ls_node *node, ls_error *error) {
    ls_result result = check_lobby(node, error);
    return result != LS_OK ? result
                           : allowed_if(!ls_lobby_is_resuming(&node->epoch),
                                        "A resumed match keeps the settings that it had.", error);
}

void ls_node_set_settings(ls_node *node, ls_bytes settings, uint64_t seed) {
    assert(ls_node_check_new_lobby(node, NULL) == LS_OK);
    ls_lobby_change_settings(ls_begin_draft(node), settings, seed);
    ls_update_lobby(node);
}

ls_result ls_node_set_content(ls_node *node, const ls_content *items, size_t count,
                              ls_error *error) {
    ls_result result =
        ls_hosts_lobby(node)
            ? ls_node_check_new_lobby(node, error)
            : allowed_if(node->round.timeline == NULL,
                         "The world has been made with the content as it was.", error);
    result = result != LS_OK ? result : ls_stock_bring(&node->stock, items, count, error);
    if (result == LS_OK && ls_hosts_lobby(node)) {
        uint8_t storage[LS_LARGEST_MANIFEST];
        ls_bytes manifest = ls_own_manifest(node, storage);
        ls_epoch *lobby = ls_begin_draft(node);
        lobby->settings_version += !ls_bytes_equal(manifest, lobby->content);
        lobby->content = manifest;
        ls_update_lobby(node);
    }
    ls_node_follow_content(node);
    return result;
}

ls_result ls_node_assign_seat(ls_node *node, int32_t seat, const char *name, ls_error *error) {
    ls_result result = check_lobby(node, error);
    result = result != LS_OK ? result : ls_lobby_assign(ls_begin_draft(node), seat, name, error);
    if (result == LS_OK) {
        ls_commit_draft(node);
    }
    return result;
}

ls_result ls_node_start(ls_node *node, ls_error *error) {
    ls_result result = check_lobby(node, error);
    return result != LS_OK ? result : ls_start_match(node, error);
}

/* Requests add up until a ballot has granted them. */
static ls_request *renew_request(ls_node *node) {
    ls_request *request = &node->round.request;
    if (request->number <= node->epoch.seats[node->peers.self].request_granted) {
        *request = (ls_request){.number = request->number};
    }
    request->number++;
    return request;
}

static bool is_host(const ls_node *node) {
    return ls_is_seated(node) && ls_epoch_host(&node->epoch) == node->peers.self;
}

static bool has_open_request(const ls_node *node) {
    return node->round.request.number > node->epoch.seats[node->peers.self].request_granted;
}

/* With those that this host has asked to have freed. */
static ls_seats freed_seats(const ls_node *node) {
    return node->epoch.freed | (has_open_request(node) ? node->round.request.to_free : 0);
}

static int32_t seat_for_bot(const ls_node *node) {
    ls_seats chosen = freed_seats(node) & node->round.last_kicked;
    ls_seats freed = chosen != 0 ? chosen : freed_seats(node) & ~node->round.bots_wanted;
    bool is_new = !node->epoch.started && !ls_lobby_is_resuming(&node->epoch);
    return is_new ? ls_epoch_free_seat(&node->epoch, LS_NEVER) : ls_lowest_seat(freed);
}

ls_result ls_node_add_bot(ls_node *node, const char *name, int32_t team, int32_t *seat,
                          ls_error *error) {
    if (!is_host(node) || (node->epoch.started && !is_active_player(node))) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "Only the host can add a bot, in a lobby or in play.");
    }
    int32_t chosen = seat_for_bot(node);
    if (chosen == LS_NO_SEAT) {
        return node->epoch.setup.size > 0
                   ? LS_FAIL(error, LS_ERROR_STATE,
                             "A bot can only take over an absent player's seat now; kick that "
                             "seat first.")
                   : LS_FAIL(error, LS_ERROR_MATCH_FULL, "Every seat is taken.");
    }
    node->round.last_kicked = 0;
    if (node->epoch.started) {
        node->round.bots_wanted |= ls_only(chosen);
        memset(node->round.bot_names[chosen], 0, LS_NAME_SIZE);
        ls_text_format(node->round.bot_names[chosen], LS_NAME_SIZE, "%s", name);
    } else {
        ls_epoch_seat_bot(ls_begin_draft(node), chosen, name, team, 0);
        ls_commit_draft(node);
    }
    if (seat != NULL) {
        *seat = chosen;
    }
    return LS_OK;
}

void ls_request_bots(ls_node *node) {
    ls_round *round = &node->round;
    if (round->bots_wanted == 0 || !is_host(node) || has_open_request(node)) {
        return;
    }
    round->bots_wanted &= node->epoch.freed;
    LS_EACH_SEAT (seat, round->bots_wanted) {
        if (node->epoch.seats[seat].until < round->frontier.agreed) {
            ls_request *request = renew_request(node);
            request->bot = ls_only(seat);
            memcpy(request->bot_name, round->bot_names[seat], LS_NAME_SIZE);
            return;
        }
    }
}

static void kick_from_lobby(ls_node *node, int32_t player, bool ban) {
    ls_epoch *lobby = ls_begin_draft(node);
    if (ls_has(lobby->present, player) || (ban && ls_has(lobby->away, player))) {
        ls_epoch_ban(lobby, &lobby->seats[player].owner, ban);
    }
    ls_lobby_free(lobby, player);
    ls_commit_draft(node);
}

ls_result ls_node_kick(ls_node *node, int32_t player, bool ban, ls_error *error) {
    const ls_epoch *epoch = &node->epoch;
    if (!is_host(node)) {
        return LS_FAIL(error, LS_ERROR_STATE, "Only the host can kick a player.");
    }
    if (player < 0 || player >= LS_MAX_SEATS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A player's number must be from 0 to %d, and is %d.", LS_MAX_SEATS - 1,
                       player);
    }
    if (player == node->peers.self) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Seat %d is the host's own.", player);
    }
    if (player >= epoch->rules.max_players) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "There is no seat %d: the last is %d.", player,
                       epoch->rules.max_players - 1);
    }
    if (epoch->seats[player].tenure == 0 || (epoch->started && ls_has(epoch->bots, player))) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Seat %d has nobody who can be kicked.", player);
    }
    node->round.last_kicked = ls_only(player);
    if (ls_has(epoch->freed, player)) {
        return LS_OK;
    }
    if (epoch->started) {
        ls_request *request = renew_request(node);
        request->kick |= ls_only(player) & (epoch->present | epoch->away);
        request->ban |= ban ? ls_only(player) : 0;
        request->to_free |= ls_only(player) & ~epoch->present;
    } else {
        kick_from_lobby(node, player, ban);
    }
    return LS_OK;
}

ls_result ls_node_check_player(const ls_node *node, ls_error *error) {
    return allowed_if(is_active_player(node), "Only a player in a running match can do this.",
                      error);
}

void ls_node_set_paused(ls_node *node, bool paused) {
    assert(is_active_player(node));
    renew_request(node)->pause = paused ? LS_REQUEST_PAUSE : LS_REQUEST_RESUME;
}

void ls_node_set_speed(ls_node *node, int32_t percent) {
    assert(is_active_player(node));
    renew_request(node)->speed = (uint64_t)percent;
}

void ls_node_surrender(ls_node *node) {
    assert(is_active_player(node));
    ls_membership_surrender(&node->membership);
}

ls_result ls_node_return_to_lobby(ls_node *node, ls_error *error) {
    if (!ls_has_finished(node) || ls_has_failed(node) || ls_is_leaving(node)) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "Only a peer whose match has finished can return to the lobby.");
    }
    ls_round_enter(&node->round, LS_STAGE_AWAITING_LOBBY);
    ls_node_edit_profile(node, NULL)->ready = !node->def.manual_ready;
    node->own.ready_for = 0;
    return LS_OK;
}

ls_result ls_node_play_on(ls_node *node, ls_error *error) {
    ls_round *round = &node->round;
    if (!ls_is_playing(node) || ls_has_finished(node) || ls_is_leaving(node) ||
        (round->fitness.has_quorum && !node->membership.is_alone) || round->timeline == NULL ||
        ls_is_broken(node) || round->frontier.agreed < node->epoch.floor) {
        return LS_FAIL(
            error, LS_ERROR_STATE,
            "Only a player who has lost its quorum, and has a sound world, can play on.");
    }
    ls_membership_begin_fork(&node->membership, ls_entropy_id(&node->mesh->credentials.entropy),
                             ls_now(node));
    node->hopeless_since = LS_NEVER;
    ls_round_reset_ballot(round);
    /* Cast no more votes in the old match: only the fork may agree on further turns. */
    ls_acceptor_freeze(&round->acceptor, ls_own_vote(node));
    return LS_OK;
}

ls_result ls_node_corrupt(ls_node *node, int64_t turn, const char *place, bool sticky,
                          ls_error *error) {
    ls_round *round = &node->round;
    if (round->timeline == NULL || turn < round->frontier.run) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "A fault needs a world, and a turn that has not been run.");
    }
    ls_corruption corruption = {
        .turn = turn, .seed = ls_rng_next(&round->bot_rng), .place = place, .sticky = sticky};
    return ls_timeline_corrupt(round->timeline, &corruption, error);
}
