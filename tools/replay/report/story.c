#include "report/story.h"

#include "words.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    COMMAND_BYTES = 2 * 1024 * 1024,
    OTHER_KIND_BYTES = 192 * 1024, /* for each, so that none can crowd out another */
    MARK_SNAPSHOT = ENTRY_KINDS,
    MARK_PROBLEM,
    LANES = STORY_PLAYER_LANES + 2,
    LANE_NAME_SIZE = 2 * LS_NAME_SIZE + 32
};

static const plot_kind COMMANDS = {"commands, by their number", NULL, PLOT_BLUE};

static const plot_kind *kind_of_mark(size_t kind) {
    static const plot_kind KINDS[MARK_KINDS] = {
        [ENTRY_JOIN] = {"join", "\xe2\x96\xb2", PLOT_GREEN},
        [ENTRY_LEAVE] = {"leave", "\xe2\x96\xbc", PLOT_BROWN},
        [ENTRY_CHAT] = {"chat", "\xe2\x97\x8f", PLOT_ORANGE},
        [ENTRY_END] = {"end", "\xe2\x98\x85", PLOT_PINK},
        [MARK_SNAPSHOT] = {"snapshot", "|", PLOT_GREY},
        [MARK_PROBLEM] = {"cannot be played", "\xe2\x97\x86", PLOT_RED},
    };
    return kind == ENTRY_DESYNC ? &PLOT_DESYNC : kind == ENTRY_REPAIR ? &PLOT_REPAIR : &KINDS[kind];
}

static size_t lane_of(const story *told, int32_t player) {
    if (player < 0) {
        return 0;
    }
    bool has_lane = player < STORY_PLAYER_LANES && player < told->log->player_count;
    return has_lane ? (size_t)player + 1 : LANES - 1;
}

/* A quarter is there from the start, and the rest comes with the turns, so that what is left out
 * of a long match is spread over all of it. */
static bool has_room(const story *told, int64_t turn, size_t spent, size_t budget) {
    return (double)spent < (double)budget * (0.25 + 0.75 * span_share(&told->turns, turn)) &&
           spent < budget;
}

static void add_mark(story *told, size_t kind, int32_t player, int64_t turn, const char *text) {
    if (kind_of_mark(kind)->name != NULL &&
        has_room(told, turn, told->mark_counts[kind], MOST_MARKS_OF_A_KIND)) {
        story_mark *mark = &told->marks[kind][told->mark_counts[kind]++];
        *mark = (story_mark){player, span_clamp(&told->turns, turn), ""};
        ls_text_format(mark->text, sizeof mark->text, "Turn %" PRId64 ": %s", turn, text);
    }
}

void story_start(story *told, const journal *log, int64_t first, int64_t last) {
    told->log = log;
    told->turns = span_in_bins(first, last, STORY_BINS);
    told->json = (json_writer){.buffer = &told->list, .like_javascript = true, .in_page = true};
    json_begin_array(&told->json, NULL);
}

void story_add(story *told, const entry *what, const ls_game *game, const ls_world *world) {
    bool is_command = what->kind == ENTRY_COMMAND;
    told->commands[lane_of(told, what->player)][span_bin(&told->turns, what->turn)] += is_command;
    if (!has_room(told, what->turn, told->spent[what->kind],
                  is_command ? COMMAND_BYTES : OTHER_KIND_BYTES)) {
        return;
    }
    char text[LS_TEXT_SIZE];
    words_for_entry(what, game, world, text, sizeof text);
    add_mark(told, what->kind, what->player, what->turn, text);
    size_t start = told->list.size;
    json_begin_array(&told->json, NULL);
    json_integer(&told->json, NULL, what->turn);
    json_integer(&told->json, NULL, what->kind);
    json_integer(&told->json, NULL, what->player);
    json_text(&told->json, NULL, text);
    const journal *log = told->log;
    if (what->player >= 0 && what->player < log->player_count &&
        log->players[what->player].predecessors > 0) {
        json_unsigned(&told->json, NULL, log->players[what->player].predecessors);
    }
    json_end_array(&told->json);
    told->spent[what->kind] += told->list.size - start;
    told->listed++;
}

void story_finish(story *told) {
    json_end_array(&told->json);
    const ls_replay_reader *file = told->log->file;
    for (size_t i = 0; i < file->snapshot_count; i++) {
        add_mark(told, MARK_SNAPSHOT, LS_NO_PLAYER, file->snapshots[i], "a snapshot");
    }
    const problem_list *problems = told->log->problems;
    for (size_t i = 0; i < problems->count; i++) {
        add_mark(told, MARK_PROBLEM, LS_NO_PLAYER, problems->kept[i].turn, problems->kept[i].text);
    }
}

void story_free(story *told) {
    ls_buffer_free(&told->list);
}

typedef struct timeline {
    size_t rows[LANES]; /* of each lane that is in use */
    char names[LANES][LANE_NAME_SIZE];
    const char *lanes[LANES];
    size_t row_count;
    plot_mark marks[LANES * STORY_BINS + MARK_KINDS * MOST_MARKS_OF_A_KIND];
    size_t mark_count;
} timeline;

/* "player 2, Ada, then Bo". */
static void name_player_lane(const journal *log, int32_t player, char name[LANE_NAME_SIZE]) {
    ls_text_format(name, LANE_NAME_SIZE, "player %" PRId32, player);
    const player_record *holder;
    for (size_t nth = 0;
         player < log->player_count && (holder = journal_holder(log, player, nth)) != NULL; nth++) {
        if (holder->seat.name[0] != '\0') {
            ls_text_append(name, LANE_NAME_SIZE, ", %s%s", nth > 0 ? "then " : "",
                           holder->seat.name);
        }
    }
}

static void name_lanes(const story *told, timeline *drawn) {
    bool used[LANES] = {true};
    for (size_t lane = 0; lane < LANES; lane++) {
        for (size_t bin = 0; bin < STORY_BINS; bin++) {
            used[lane] |= told->commands[lane][bin] > 0;
        }
    }
    for (int32_t player = 0; player < told->log->player_count; player++) {
        used[lane_of(told, player)] |= told->log->players[player].has_played;
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        char *name = drawn->names[lane];
        int32_t player = (int32_t)lane - 1;
        if (lane == 0 || lane == LANES - 1) {
            ls_text_format(name, LANE_NAME_SIZE, lane == 0 ? "the match" : "other players");
        } else {
            name_player_lane(told->log, player, name);
        }
        if (used[lane]) {
            drawn->rows[lane] = drawn->row_count;
            drawn->lanes[drawn->row_count++] = name;
        }
    }
}

static void draw_commands(const story *told, timeline *drawn) {
    const turn_span *turns = &told->turns;
    uint32_t most = 1;
    for (size_t lane = 0; lane < LANES; lane++) {
        for (size_t bin = 0; bin < turns->bin_count; bin++) {
            most = told->commands[lane][bin] > most ? told->commands[lane][bin] : most;
        }
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        for (size_t bin = 0; bin < turns->bin_count; bin++) {
            int64_t start = span_bin_start(turns, bin);
            if (told->commands[lane][bin] > 0) {
                drawn->marks[drawn->mark_count++] =
                    (plot_mark){&COMMANDS, drawn->rows[lane], (double)start,
                                (double)(span_clamp(turns, start + turns->bin_turns) - start),
                                .height = 0.1 + 0.9 * told->commands[lane][bin] / most};
            }
        }
    }
}

bool story_write_timeline(FILE *file, const story *told) {
    timeline *drawn = calloc(1, sizeof *drawn);
    if (drawn == NULL) {
        return false;
    }
    name_lanes(told, drawn);
    draw_commands(told, drawn);
    for (size_t kind = 0; kind < MARK_KINDS; kind++) {
        for (size_t i = 0; i < told->mark_counts[kind]; i++) {
            const story_mark *mark = &told->marks[kind][i];
            drawn->marks[drawn->mark_count++] =
                (plot_mark){kind_of_mark(kind), drawn->rows[lane_of(told, mark->player)],
                            (double)mark->turn, .text = mark->text};
        }
    }
    plot chart = span_plot(&told->turns, "Commands and events");
    chart.lanes = drawn->lanes;
    chart.lane_count = drawn->row_count;
    chart.marks = drawn->marks;
    chart.mark_count = drawn->mark_count;
    plot_write_figure(file, &chart);
    free(drawn);
    return true;
}
