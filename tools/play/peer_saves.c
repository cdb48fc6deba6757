#include "play/peer_saves.h"

#include <lockstep/lobby.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOT_NAME "Bot"

void save_options_init(save_options *o) {
    *o = (save_options){
        .table = {
            {"--save", "FILE", "save here in each pause, and on leaving", .text = &o->path},
            {"--save-at", "TURN", "save only once, when that turn is agreed", .integer = &o->turn,
             .least = 1},
            {"--save-title", "TEXT", "the title of this peer's saves", .text = &o->title},
            {"--autosave", "FILE", "save here now and then; older saves get a number",
             .text = &o->autosave_path},
            {"--autosave-every", "SECONDS", "of play (default 300)",
             .integer = &o->autosave_seconds, .least = 1, .most = 86400},
            {"--autosave-files", "N", "how many are kept (default 3)",
             .integer = &o->autosave_files, .least = 1, .most = LS_MAX_AUTOSAVE_FILES},
            {"--substitute", "WHO",
             "as the host, give the seat of a player who goes to a `friend` or a `bot`",
             .text = &o->substitute},
        }};
}

static void label_autosave(void *context, ls_save_label *label) {
    label->title = context;
}

const char *save_options_apply(const save_options *o, ls_match_def *def) {
    def->autosave = (ls_autosave){.path = o->autosave_path,
                                  .interval_seconds = (int32_t)o->autosave_seconds,
                                  .files = (int32_t)o->autosave_files,
                                  .label = label_autosave,
                                  .context = (void *)o->title};
    if (o->turn != 0 && o->path == NULL) {
        return "--save-at needs --save.";
    }
    if ((o->autosave_seconds != 0 || o->autosave_files != 0) && o->autosave_path == NULL) {
        return "--autosave-every and --autosave-files need --autosave.";
    }
    if (o->seats != NULL && def->resume_path == NULL) {
        return "--seats needs --resume.";
    }
    bool is_known = o->substitute == NULL || strcmp(o->substitute, "friend") == 0 ||
                    strcmp(o->substitute, "bot") == 0;
    return is_known ? NULL : "--substitute takes `friend` or `bot`.";
}

/* `who` is "friend", "bot" or a player's name. */
static ls_result give_seat(ls_match *match, int32_t seat, const char *who) {
    bool to_bot = strcmp(who, "bot") == 0;
    if (!to_bot && strcmp(who, "friend") != 0) {
        return ls_match_assign_seat(match, seat, who);
    }
    ls_result result = ls_match_kick(match, seat, false);
    return result == LS_OK && to_bot ? ls_match_add_bot(match, BOT_NAME, 0, NULL) : result;
}

static bool follow_list(ls_match *match, const char *list) {
    for (const char *entry = list; *entry != '\0'; entry += *entry == ',') {
        char *end;
        long seat = strtol(entry, &end, 10);
        size_t length = *end == '=' ? strcspn(end + 1, ",") : 0;
        if (end == entry || seat < 0 || seat >= LS_MAX_MATCH_PLAYERS || length == 0 ||
            length >= LS_NAME_SIZE) {
            cli_fail("--seats takes a list such as 1=Ben,2=bot,3=friend.");
            return false;
        }
        char who[LS_NAME_SIZE] = "";
        memcpy(who, end + 1, length);
        if (give_seat(match, (int32_t)seat, who) != LS_OK) {
            cli_fail("%s", ls_match_error_text(match));
            return false;
        }
        entry = end + 1 + length;
    }
    return true;
}

static void list_seat(const ls_match *match, int32_t seat) {
    ls_player player = ls_match_player(match, seat);
    if (player.former_name[0] == '\0') {
        return;
    }
    fprintf(stderr, "Seat %d was %s's, and ", seat, player.former_name);
    if (player.state == LS_SEAT_AWAY) {
        fprintf(stderr, "waits for %s %s.\n",
                player.has_identity ? "the identity file of" : "the name", player.name);
    } else if (player.state == LS_SEAT_EMPTY) {
        fputs("goes to the next newcomer.\n", stderr);
    } else {
        fprintf(stderr, "is %s.\n", player.state == LS_SEAT_BOT ? "a bot's" : "this player's");
    }
}

bool peer_arrange_seats(const peer_saves *saves) {
    const char *list = saves->options->seats != NULL ? saves->options->seats : "";
    if (!follow_list(saves->match, list)) {
        return false;
    }
    for (int32_t seat = 0; seat < LS_MAX_MATCH_PLAYERS; seat++) {
        list_seat(saves->match, seat);
    }
    return true;
}

void peer_save_if_due(peer_saves *saves, const ls_status *status, bool is_about_to_leave) {
    const save_options *options = saves->options;
    bool has_stopped = status->phase == LS_PHASE_PAUSED && status->agreed_turn == status->turn;
    bool is_due = options->turn != 0
                      ? saves->saved_turn == 0 && status->agreed_turn >= options->turn
                      : is_about_to_leave || (has_stopped && saves->pending == 0);
    if (options->path == NULL || !is_due || status->agreed_turn == saves->saved_turn) {
        return;
    }
    saves->saved_turn = status->agreed_turn;
    ls_save_label label = {.title = options->title};
    if (ls_match_save_with_label(saves->match, options->path, &label) == LS_OK) {
        saves->pending++;
    } else {
        cli_fail("%s", ls_match_error_text(saves->match));
        saves->has_failed = true;
    }
}

void peer_saves_take_notice(peer_saves *saves, const ls_notice *notice) {
    if (notice->kind == LS_NOTICE_SAVED) {
        saves->pending -= notice->value == 0;
        saves->has_failed |= notice->code != LS_OK;
    }
    bool goes = notice->kind == LS_NOTICE_AWAY ||
                (notice->kind == LS_NOTICE_LEFT && notice->value == LS_LEAVE_QUIT);
    ls_status status = ls_match_status(saves->match);
    if (goes && saves->options->substitute != NULL && status.phase != LS_PHASE_LOBBY &&
        status.player == status.host &&
        ls_match_player(saves->match, notice->player).state != LS_SEAT_PRESENT) {
        /* It fails only for a seat that a bot has already. */
        (void)give_seat(saves->match, notice->player, saves->options->substitute);
    }
}
