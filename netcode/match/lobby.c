/* The calls of lockstep/lobby.h. */
#include "match/state.h"

#include "protocol/parts.h"

#include <lockstep/lobby.h>

#define REQUIRE(check)                                                                             \
    do {                                                                                           \
        ls_result checked = (check);                                                               \
        if (checked != LS_OK) {                                                                    \
            return checked;                                                                        \
        }                                                                                          \
    } while (0)

static ls_result in_state(ls_match *match, bool allowed, const char *rule) {
    return allowed ? LS_OK : LS_FAIL(&match->error, LS_ERROR_STATE, "%s", rule);
}

static ls_result in_range(ls_match *match, const char *what, int32_t value, int32_t least,
                          int32_t most) {
    if (value < least || value > most) {
        return LS_FAIL(&match->error, LS_ERROR_ARGUMENT, "%s must be from %d to %d, and is %d.",
                       what, least, most, value);
    }
    return LS_OK;
}

static ls_result edit_profile(ls_match *match) {
    REQUIRE(ls_match_enter(match));
    ls_node *node = &match->node;
    REQUIRE(in_state(match, !ls_is_playing(node) || ls_says(&node->self, LS_WANTS_LOBBY),
                     "A player's name, team and info are fixed while it plays."));
    node->profile_version++;
    return LS_OK;
}

static ls_result as_lobby_host(ls_match *match) {
    REQUIRE(ls_match_enter(match));
    return in_state(match, ls_hosts_lobby(&match->node),
                    "Only the host can do this, in the lobby.");
}

static ls_result as_player(ls_match *match) {
    REQUIRE(ls_match_enter(match));
    const ls_node *node = &match->node;
    return in_state(match, ls_is_playing(node) && !node->play.finished && !ls_has_failed(node),
                    "Only a player in a running match can do this.");
}

ls_result ls_match_set_name(ls_match *match, const char *name) {
    REQUIRE(edit_profile(match));
    REQUIRE(ls_check_name(name, &match->error));
    ls_text_format(match->node.self.profile.name, LS_NAME_SIZE, "%s", name);
    return LS_OK;
}

ls_result ls_match_set_info(ls_match *match, const void *info, size_t size) {
    REQUIRE(edit_profile(match));
    if (size > LS_MAX_PLAYER_INFO_SIZE) {
        return LS_FAIL(&match->error, LS_ERROR_LIMIT,
                       "A player's info has at most %d bytes, and this %zu.",
                       LS_MAX_PLAYER_INFO_SIZE, size);
    }
    if (info == NULL && size > 0) {
        return LS_FAIL(&match->error, LS_ERROR_ARGUMENT, "The info has a size but no bytes.");
    }
    if (size > 0) {
        memcpy(match->node.self.profile.info, info, size);
    }
    match->node.self.profile.info_size = size;
    return LS_OK;
}

ls_result ls_match_set_team(ls_match *match, int32_t team) {
    REQUIRE(edit_profile(match));
    REQUIRE(in_range(match, "A team", team, 0, LS_MAX_TEAM));
    match->node.self.profile.team = team;
    return LS_OK;
}

ls_result ls_match_set_ready(ls_match *match, bool ready) {
    REQUIRE(edit_profile(match));
    match->node.self.profile.ready = ready;
    return LS_OK;
}

static ls_result as_host_of_new_match(ls_match *match) {
    REQUIRE(as_lobby_host(match));
    return in_state(match, match->node.epoch.setup.size == 0,
                    "A resumed match keeps the settings and the bots that it had.");
}

ls_result ls_match_set_settings(ls_match *match, const void *settings, size_t size, uint64_t seed) {
    REQUIRE(as_host_of_new_match(match));
    REQUIRE(ls_check_settings(settings, size, &match->error));
    ls_epoch *epoch = ls_draft_epoch(&match->node);
    epoch->settings = (ls_bytes){settings, size};
    epoch->rules.seed = seed != 0 ? seed : epoch->rules.seed;
    ls_decree(&match->node, epoch);
    return LS_OK;
}

ls_result ls_match_add_bot(ls_match *match, const char *name, int32_t team, int32_t *number) {
    REQUIRE(as_host_of_new_match(match));
    REQUIRE(ls_check_name(name != NULL ? name : "", &match->error));
    REQUIRE(in_range(match, "A team", team, 0, LS_MAX_TEAM));
    int32_t slot = ls_epoch_free_seat(&match->node.epoch, LS_NEVER);
    if (slot == LS_NO_SLOT) {
        return LS_FAIL(&match->error, LS_ERROR_MATCH_FULL, "Every seat is taken.");
    }
    ls_epoch *epoch = ls_draft_epoch(&match->node);
    ls_chair *chair = &epoch->chairs[slot];
    *chair = (ls_chair){
        .state = LS_SEAT_BOT, .tenure = epoch->number, .profile = {.team = team, .ready = true}};
    ls_text_format(chair->profile.name, LS_NAME_SIZE, "%s", name != NULL ? name : "");
    ls_decree(&match->node, epoch);
    if (number != NULL) {
        *number = slot;
    }
    return LS_OK;
}

ls_result ls_match_start(ls_match *match) {
    REQUIRE(as_lobby_host(match));
    ls_lobby_update_seats(&match->node);
    return ls_lobby_start(&match->node, &match->error);
}

/* Wishes add up until the leader has granted them. */
static ls_standing *new_wish(ls_node *node) {
    ls_standing *standing = &node->self.standing;
    if (standing->wish <= node->epoch.chairs[node->slot].wish_granted) {
        standing->wish_pause = standing->wish_speed = standing->wish_kick = standing->wish_ban = 0;
    }
    standing->wish++;
    return standing;
}

static void kick_from_lobby(ls_node *node, int32_t player, bool ban) {
    ls_epoch *epoch = ls_draft_epoch(node);
    if (ls_has(epoch->present, player)) {
        ls_epoch_ban(epoch, &epoch->chairs[player], ban);
    }
    ls_lobby_vacate(epoch, player);
    ls_decree(node, epoch);
}

ls_result ls_match_kick(ls_match *match, int32_t player, bool ban) {
    REQUIRE(ls_match_enter(match));
    ls_node *node = &match->node;
    const ls_epoch *epoch = &node->epoch;
    bool in_lobby = ls_hosts_lobby(node);
    REQUIRE(in_state(match,
                     in_lobby || (ls_is_playing(node) && node->slot == ls_senior(epoch->present)),
                     "Only the host can kick a player."));
    REQUIRE(in_range(match, "A player's number", player, 0, LS_SLOTS - 1));
    ls_seats kickable = epoch->present | (in_lobby ? 0 : epoch->away) |
                        (in_lobby && epoch->setup.size == 0 ? epoch->bots : 0);
    if (!ls_has(kickable, player) || player == node->slot) {
        return LS_FAIL(&match->error, LS_ERROR_ARGUMENT, "Seat %d has nobody who can be kicked.",
                       player);
    }
    if (in_lobby) {
        kick_from_lobby(node, player, ban);
    } else {
        ls_standing *wish = new_wish(node);
        wish->wish_kick |= ls_only(player);
        wish->wish_ban |= ban ? ls_only(player) : 0;
    }
    return LS_OK;
}

ls_result ls_match_set_loaded(ls_match *match, int32_t percent) {
    if (match == NULL) {
        return LS_ERROR_ARGUMENT;
    }
    REQUIRE(in_range(match, "The percentage", percent, 0, 100));
    match->node.play.loaded = (int32_t)ls_most(match->node.play.loaded, percent);
    return LS_OK;
}

const void *ls_match_settings(const ls_match *match, size_t *size) {
    ls_bytes settings = match != NULL ? match->node.epoch.settings : (ls_bytes){0};
    if (match != NULL && match->node.play.timeline != NULL) {
        const ls_setup *setup = ls_timeline_setup(match->node.play.timeline);
        settings = (ls_bytes){setup->settings, setup->settings_size};
    }
    if (size != NULL) {
        *size = settings.size;
    }
    return settings.data;
}

ls_result ls_match_chat(ls_match *match, const char *text, bool team_only) {
    REQUIRE(ls_match_enter(match));
    return ls_send_chat(&match->node, text, team_only, &match->error);
}

ls_result ls_match_set_paused(ls_match *match, bool paused) {
    REQUIRE(as_player(match));
    new_wish(&match->node)->wish_pause = paused ? LS_WISH_PAUSE : LS_WISH_RESUME;
    return LS_OK;
}

ls_result ls_match_set_speed(ls_match *match, int32_t percent) {
    REQUIRE(as_player(match));
    REQUIRE(in_range(match, "The speed", percent, LS_SLOWEST_SPEED, LS_FASTEST_SPEED));
    new_wish(&match->node)->wish_speed = (uint64_t)percent;
    return LS_OK;
}

ls_result ls_match_surrender(ls_match *match) {
    REQUIRE(as_player(match));
    if (match->node.self.standing.leaving != LS_LEAVE_QUIT) {
        match->node.self.standing.leaving = LS_LEAVE_SURRENDER;
    }
    return LS_OK;
}

ls_result ls_match_return_to_lobby(ls_match *match) {
    REQUIRE(ls_match_enter(match));
    ls_node *node = &match->node;
    REQUIRE(in_state(match,
                     node->play.finished && !ls_has_failed(node) && node->leaving_since == LS_NEVER,
                     "Only a peer whose match has finished can return to the lobby."));
    ls_set_flag(node, LS_WANTS_LOBBY, true);
    node->self.profile.ready = !node->def.manual_ready;
    node->profile_version++;
    return LS_OK;
}
