/* `lockstep replay events`. */
#include "replay_command.h"
#include "source.h"
#include "table.h"
#include "words.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NAME_WIDTH = 12
};

typedef struct listing {
    source from;
    journal log;
    table rows;
    json_writer json;
    cli_range turns;
    const char *player; /* as given */
    int32_t seat;       /* if that is a number, or else LS_NO_PLAYER */
    const char *kind_names;
    cli_list kind_lists;
    bool kinds[ENTRY_KINDS];
} listing;

static int choose_kinds(const cli_call *call, listing *list) {
    char known[128] = "";
    for (int kind = 0; kind < ENTRY_KINDS; kind++) {
        list->kinds[kind] = list->kind_names == NULL;
        ls_text_append(known, sizeof known, "%s%s", kind > 0 ? ", " : "", ENTRY_KIND_NAMES[kind]);
    }
    for (const char *name = list->kind_names; name != NULL;) {
        size_t length = strcspn(name, ",");
        int kind = 0;
        while (kind < ENTRY_KINDS && (strlen(ENTRY_KIND_NAMES[kind]) != length ||
                                      strncmp(ENTRY_KIND_NAMES[kind], name, length) != 0)) {
            kind++;
        }
        if (kind == ENTRY_KINDS) {
            return cli_misuse(call, "There is no kind \"%.*s\". There are: %s.", (int)length, name,
                              known);
        }
        list->kinds[kind] = true;
        name = name[length] == ',' ? name + length + 1 : NULL;
    }
    return CLI_OK;
}

static bool is_chosen(const listing *list, int32_t seat, const char *name) {
    return list->seat != LS_NO_PLAYER ? seat == list->seat : strcmp(name, list->player) == 0;
}

/* A name may come with a late join, so this reads the whole file first. */
static int choose_players(const cli_call *call, listing *list) {
    journal all;
    if (!journal_open(&all, list->from.setup, &list->from.file, &list->from.problems)) {
        journal_close(&all);
        return cli_fail("Out of memory.");
    }
    char *end;
    long number = strtol(list->player, &end, 10);
    bool is_number =
        end != list->player && *end == '\0' && number >= 0 && number < all.player_count;
    list->seat = is_number ? (int32_t)number : LS_NO_PLAYER;
    bool found = false;
    char known[CLI_MESSAGE_SIZE / 2] = "";
    for (entry next; journal_next(&all, INT64_MAX, &next);) {
        found |= next.player >= 0 && is_chosen(list, next.player, journal_name(&all, next.player));
    }
    for (int32_t i = 0; i < all.player_count; i++) {
        const player_record *holder;
        for (size_t nth = 0; (holder = journal_holder(&all, i, nth)) != NULL; nth++) {
            const char *name = holder->seat.name;
            found |= is_chosen(list, i, name);
            ls_text_append(known, sizeof known, "%s%" PRId32 "%s%s", known[0] != '\0' ? ", " : "",
                           i, name[0] != '\0' ? " " : "", name);
        }
    }
    journal_close(&all);
    return found ? CLI_OK
                 : cli_misuse(call, "There is no player \"%s\". There are: %s.", list->player,
                              known[0] != '\0' ? known : "none");
}

static bool is_wanted(const listing *list, const entry *what) {
    return what->turn >= list->turns.first && list->kinds[what->kind] &&
           (list->player == NULL ||
            (what->player >= 0 &&
             is_chosen(list, what->player, journal_name(&list->log, what->player))));
}

static void print_json(listing *list, const entry *what, const char *text) {
    json_writer *json = &list->json;
    json_begin_object(json, NULL);
    json_integer(json, "turn", what->turn);
    json_text(json, "kind", ENTRY_KIND_NAMES[what->kind]);
    if (what->player >= 0) {
        json_integer(json, "player", what->player);
    } else {
        json_null(json, "player");
    }
    json_text(json, "name", journal_name(&list->log, what->player));
    json_text(json, "text", text);
    if (what->note == NULL && (what->kind == ENTRY_COMMAND || what->kind == ENTRY_OTHER)) {
        json_hex(json, "data", what->event.data, what->event.size);
    }
    json_end_object(json);
}

static void print_heading(table *rows) {
    table_plain(rows, 7, "turn");
    table_plain(rows, 8, "time");
    table_plain(rows, 6, "player");
    table_plain(rows, -NAME_WIDTH, "name");
    table_plain(rows, -7, "kind");
    table_plain(rows, 0, "text");
    table_end_row(rows);
}

static void print_row(listing *list, const entry *what, const char *text) {
    table *rows = &list->rows;
    table_plain(rows, 7, "%" PRId64, what->turn);
    table_plain(rows, 8, "%s", words_for_time(what->turn, list->from.setup->turn_rate).text);
    if (what->player >= 0) {
        table_plain(rows, 6, "%" PRId32, what->player);
    } else {
        table_plain(rows, 6, "%s", "");
    }
    table_text(rows, -NAME_WIDTH, journal_name(&list->log, what->player));
    table_plain(rows, -7, "%s", ENTRY_KIND_NAMES[what->kind]);
    table_text(rows, 0, text);
    table_end_row(rows);
}

static void print_entries(listing *list) {
    source *from = &list->from;
    const ls_game *game = from->def.game;
    int64_t before = list->turns.last + (list->turns.last < INT64_MAX);
    for (entry next; journal_next(&list->log, before, &next);) {
        if (!is_wanted(list, &next)) {
            continue;
        }
        bool has_world = next.kind == ENTRY_COMMAND && game != NULL && game->describe != NULL &&
                         source_reach(from, next.turn) && source_position(from) == next.turn;
        char text[2 * LS_TEXT_SIZE];
        words_for_entry(&next, game, has_world ? source_world(from) : NULL, text, sizeof text);
        (list->rows.as_json ? print_json : print_row)(list, &next, text);
    }
}

static int list_events(const cli_call *call, listing *list) {
    int status = table_check(&list->rows, call) ? choose_kinds(call, list) : CLI_USAGE;
    if (status == CLI_OK && !source_open(&list->from)) {
        return CLI_FAILED;
    }
    if (status == CLI_OK && list->player != NULL) {
        status = choose_players(call, list);
    }
    if (status != CLI_OK) {
        return status;
    }
    if (!journal_open(&list->log, list->from.setup, &list->from.file, &list->from.problems)) {
        return cli_fail("Out of memory.");
    }
    if (!list->rows.as_json) {
        print_heading(&list->rows);
        print_entries(list);
        return CLI_OK;
    }
    list->json.file = cli_json_file();
    json_begin_object(&list->json, NULL);
    json_begin_array(&list->json, "events");
    print_entries(list);
    json_end_array(&list->json);
    json_bool(&list->json, "truncated", list->from.file.truncated);
    problems_write_json(&list->from.problems, &list->json);
    json_end_object(&list->json);
    return CLI_OK;
}

static int run(cli_call *call) {
    listing list = {.turns = {0, INT64_MAX}};
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&list.from.def.path),
        {"--game", "G", "let this game put the commands into words", .text = &list.from.game_name},
        {"--turns", "A..B", "only these turns", .range = &list.turns},
        {"--player", "P", "only this player, by number or name", .text = &list.player},
        {"--kind", "LIST", "only some of command, join, leave, chat, desync, repair, end, other",
         .text = &list.kind_names, .list = &list.kind_lists},
        {.more = table_options(&list.rows)},
        {.more = source_options(&list.from)},
        {0},
    };
    int status = cli_parse(call, options) ? list_events(call, &list) : call->status;
    journal_close(&list.log);
    return source_close(&list.from, status);
}

const cli_command replay_events_command = {
    .name = "events",
    .summary = "list a replay's commands, joins, leaves, chat and desyncs",
    .details = "It needs no game. Without one, a command is shown as its bytes.",
    .examples = "lockstep replay events match.lsr --kind chat,join,leave\n"
                "lockstep replay events match.lsr --game skirmish --turns 600..900 --player 1",
    .run = run,
};
