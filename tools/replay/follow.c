/* `lockstep replay follow`. */
#include "condition.h"
#include "replay_command.h"
#include "selector.h"
#include "source.h"
#include "table.h"

#include <inttypes.h>

enum {
    MOST_COLUMNS = 65536,
    TURN_WIDTH = 7,
    VALUE_WIDTH = 10
};

typedef struct column {
    part value;
    size_t kept_at; /* in `follower.kept`: its bytes at the last position looked at */
    bool was_there;
} column;

typedef struct follower {
    source from;
    table rows;
    json_writer json;
    selection picked;
    cli_range turns;
    int64_t every;
    bool finds_change;
    const char *sought;

    ls_buffer column_store, kept;
    column *columns;
    size_t column_count;
} follower;

static bool add_column(void *context, const part *piece) {
    follower *work = context;
    if (part_is_single(piece) && work->column_count++ < MOST_COLUMNS) {
        column added = {part_as_named(work->picked.world, piece), work->kept.size, false};
        ls_write_bytes(&work->column_store, &added, sizeof added);
        work->kept.size += ls_buffer_reserve(&work->kept, piece->size) ? piece->size : 0;
    }
    return work->column_count <= MOST_COLUMNS;
}

static const uint8_t *kept_value(const follower *work, const column *each) {
    return each->was_there ? work->kept.data + each->kept_at : NULL;
}

static bool has_changed(const follower *work, const column *each, const uint8_t *now) {
    const uint8_t *before = kept_value(work, each);
    return before != NULL && now != NULL ? memcmp(before, now, each->value.size) != 0
                                         : before != now;
}

/* Keeps the values of the present world, and says whether any is new. */
static bool keep_values(follower *work) {
    bool changed = false;
    for (column *each = work->columns; each < work->columns + work->column_count; each++) {
        uint64_t count;
        const uint8_t *now = part_find(work->picked.world, &each->value, &count);
        changed |= has_changed(work, each, now);
        each->was_there = now != NULL;
        if (now != NULL) {
            memcpy(work->kept.data + each->kept_at, now, each->value.size);
        }
    }
    return changed;
}

static bool move_on(follower *work, int64_t turns) {
    int64_t next = source_position(&work->from) + turns;
    return next <= work->turns.last && source_reach(&work->from, next) &&
           source_position(&work->from) <= work->turns.last;
}

static int width_of(const column *each) {
    int length = (int)strlen(each->value.name);
    return length > VALUE_WIDTH ? length : VALUE_WIDTH;
}

static void print_heading(follower *work) {
    if (work->rows.as_json) {
        json_begin_object(&work->json, NULL);
        json_begin_array(&work->json, "columns");
        json_text(&work->json, NULL, "turn");
        for (size_t i = 0; i < work->column_count; i++) {
            json_text(&work->json, NULL, work->columns[i].value.name);
        }
        json_end_array(&work->json);
        json_begin_array(&work->json, "rows");
        return;
    }
    table_plain(&work->rows, TURN_WIDTH, "turn");
    for (size_t i = 0; i < work->column_count; i++) {
        table_text(&work->rows, width_of(&work->columns[i]), work->columns[i].value.name);
    }
    table_end_row(&work->rows);
}

static void print_row(follower *work) {
    const column *end = work->columns + work->column_count;
    if (work->rows.as_json) {
        json_begin_array(&work->json, NULL);
        json_integer(&work->json, NULL, source_position(&work->from));
        for (const column *each = work->columns; each < end; each++) {
            part_write_json(&work->json, NULL, &each->value, kept_value(work, each));
        }
        json_end_array(&work->json);
        return;
    }
    table_plain(&work->rows, TURN_WIDTH, "%" PRId64, source_position(&work->from));
    for (const column *each = work->columns; each < end; each++) {
        table_value(&work->rows, width_of(each), &each->value, kept_value(work, each));
    }
    table_end_row(&work->rows);
}

static int print_table(follower *work) {
    print_heading(work);
    keep_values(work);
    print_row(work);
    while (move_on(work, work->every > 0 ? work->every : 1)) {
        if (keep_values(work) || work->every > 0) {
            print_row(work);
        }
    }
    if (work->rows.as_json) {
        json_end_array(&work->json);
        problems_write_json(&work->from.problems, &work->json);
        json_end_object(&work->json);
    }
    return CLI_OK;
}

/* `test` is NULL to find a change. */
static const column *find_here(const follower *work, const condition *test) {
    for (const column *each = work->columns; each < work->columns + work->column_count; each++) {
        uint64_t count;
        const uint8_t *now = part_find(work->picked.world, &each->value, &count);
        if (test == NULL ? has_changed(work, each, now)
                         : now != NULL && condition_holds(test, &each->value, now)) {
            return each;
        }
    }
    return NULL;
}

static void print_finding(follower *work, const column *found, int64_t looked_at) {
    uint64_t count;
    const part *value = &found->value;
    const uint8_t *now = part_find(work->picked.world, value, &count);
    int64_t turns = source_position(&work->from);
    if (work->rows.as_json) {
        json_integer(&work->json, "turn", turns);
        json_text(&work->json, "place", value->name);
        part_write_json(&work->json, "before", value, kept_value(work, found));
        part_write_json(&work->json, "after", value, now);
        return;
    }
    char after[PART_TEXT_SIZE] = "gone", before[PART_TEXT_SIZE] = "not there";
    if (now != NULL) {
        part_format(value, now, after);
    }
    if (found->was_there) {
        part_format(value, kept_value(work, found), before);
    }
    printf("After %" PRId64 " turns, %s is %s.", turns, value->name, after);
    if (looked_at < turns) {
        printf(" After %" PRId64 " it was %s.", looked_at, before);
    }
    putchar('\n');
}

static int find(follower *work, const condition *test) {
    int64_t first = source_position(&work->from), looked_at = first;
    keep_values(work);
    const column *found = find_here(work, test);
    while (found == NULL && move_on(work, 1) && (found = find_here(work, test)) == NULL) {
        keep_values(work);
        looked_at = source_position(&work->from);
    }
    if (work->rows.as_json) {
        json_begin_object(&work->json, NULL);
    }
    if (found != NULL) {
        print_finding(work, found, looked_at);
    } else if (work->rows.as_json) {
        json_null(&work->json, "turn");
    }
    if (work->rows.as_json) {
        problems_write_json(&work->from.problems, &work->json);
        json_end_object(&work->json);
    }
    return found != NULL ? CLI_OK
                         : cli_fail("That does not happen from turn %" PRId64 " to %" PRId64 ".",
                                    first, looked_at);
}

static int choose_columns(const cli_call *call, follower *work) {
    work->picked.world = source_world(&work->from);
    if (!select_parts(&work->picked)) {
        return cli_misuse(call, "%s", work->picked.mistake);
    }
    if (work->column_count > MOST_COLUMNS) {
        return cli_misuse(call, "\"%s\" is more than %d values. Select fewer.", work->picked.text,
                          MOST_COLUMNS);
    }
    work->columns = (column *)work->column_store.data;
    return work->column_store.failed || work->kept.failed ? cli_fail("Out of memory.") : CLI_OK;
}

static int start(const cli_call *call, follower *work) {
    source *from = &work->from;
    bool finds = work->finds_change || work->sought != NULL;
    if (!table_check(&work->rows, call)) {
        return CLI_USAGE;
    }
    if (finds &&
        (work->every > 0 || work->rows.as_csv || (work->finds_change && work->sought != NULL))) {
        return cli_misuse(
            call, "--find and --find-change go neither together, nor with --every or --csv.");
    }
    work->json.file = cli_json_file();
    if (!source_open(from)) {
        return CLI_FAILED;
    }
    if (!source_reach(from, work->turns.first) || source_position(from) > work->turns.last) {
        return cli_fail("The replay has none of those turns; it runs from %" PRId64 " to %" PRId64
                        ".",
                        from->file.first_turns, from->file.last_turns);
    }
    int status = choose_columns(call, work);
    if (status != CLI_OK || work->sought == NULL) {
        return status != CLI_OK ? status : finds ? find(work, NULL) : print_table(work);
    }
    condition test = condition_read(work->sought);
    for (size_t i = 0; i < work->column_count; i++) {
        const part *value = &work->columns[i].value;
        if (!condition_suits(&test, value)) {
            return cli_misuse(call, "%s holds a %snumber, which \"%s\" is not.", value->name,
                              value->type == LS_TYPE_FIX ? "" : "whole ", test.text);
        }
    }
    return find(work, &test);
}

static int run(cli_call *call) {
    follower work = {.turns = {0, INT64_MAX},
                     .picked = {.at_largest = true, .visit = add_column, .context = &work}};
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&work.from.def.path),
        {"SELECTOR", .help = SELECTOR_HELP, .text = &work.picked.text, .required = true},
        REPLAY_GAME_OPTION(&work.from.game_name),
        {"--turns", "A..B", "from the world after A turns to that after B", .range = &work.turns},
        {"--every", "N", "a row every N turns (default: whenever a value changes)",
         .integer = &work.every, .least = 1, .most = LS_REPLAY_MAX_TURNS},
        {"--find", "VALUE", "stop at the first that is VALUE, or as in <0, >=2.5 or !=7",
         .text = &work.sought},
        {"--find-change", .help = "stop at the first that changes", .flag = &work.finds_change},
        {.more = table_options(&work.rows)},
        {.more = source_options(&work.from)},
        {0},
    };
    int status = cli_parse(call, options) ? start(call, &work) : call->status;
    ls_buffer_free(&work.column_store);
    ls_buffer_free(&work.kept);
    return source_close(&work.from, status);
}

const cli_command replay_follow_command = {
    .name = "follow",
    .summary = "follow fields over turns, or find when one changed or had a value",
    .details = "As with grep, the exit status is 1 if a search finds nothing.",
    .examples = "lockstep replay follow match.lsr rope.position --game tug --every 60 --csv\n"
                "lockstep replay follow match.lsr 'armies[*].standing' --game skirmish --find 2",
    .run = run,
};
