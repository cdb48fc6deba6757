#include "cli/json.h"
#include "replay/reader.h"
#include "replay_command.h"

#include <inttypes.h>

/* An imported playlog's snapshots are listed too, though only Akashic can load them. */
static bool is_snapshot(const ls_chunk *chunk) {
    return chunk->kind == LS_CHUNK_SNAPSHOT || chunk->kind == LS_CHUNK_JUMP ||
           (chunk->kind == LS_CHUNK_START_POINT && chunk->turns > 0);
}

static void print_json(const ls_replay_reader *replay) {
    json_writer json = {.file = stdout};
    json_begin_object(&json, NULL);
    json_text(&json, "game", replay->head.game);
    json_integer(&json, "game_version", replay->head.game_version);
    json_integer(&json, "rules_version", replay->setup->rules_version);
    json_bool(&json, "imported", replay->head.imported);
    json_integer(&json, "players", replay->setup->players);
    json_integer(&json, "turn_rate", replay->setup->turn_rate);
    json_unsigned(&json, "seed", replay->setup->seed);
    json_integer(&json, "first_turn", replay->first_turns);
    json_integer(&json, "turns", replay->last_turns);
    json_begin_array(&json, "snapshots");
    for (size_t i = 0; i < replay->chunk_count; i++) {
        if (is_snapshot(&replay->chunks[i])) {
            json_integer(&json, NULL, replay->chunks[i].turns);
        }
    }
    json_end_array(&json);
    json_bool(&json, "truncated", replay->truncated);
    json_integer(&json, "bytes", replay->size);
    json_end_object(&json);
}

static void print_snapshots(const ls_replay_reader *replay) {
    enum {
        MOST_SHOWN = 8
    };
    size_t count = 0;
    fputs("snapshots  ", stdout);
    for (size_t i = 0; i < replay->chunk_count; i++) {
        if (is_snapshot(&replay->chunks[i]) && count++ < MOST_SHOWN) {
            printf("%s%" PRId64, count > 1 ? ", " : "at ", replay->chunks[i].turns);
        }
    }
    if (count > MOST_SHOWN) {
        printf(" and %zu more", count - MOST_SHOWN);
    }
    puts(count == 0 ? "none" : "");
}

static void print_gaps(const ls_replay_reader *replay) {
    int64_t reached = replay->first_turns;
    for (size_t i = 0; i < replay->chunk_count; i++) {
        const ls_chunk *chunk = &replay->chunks[i];
        if (chunk->kind == LS_CHUNK_JUMP && chunk->turns > reached) {
            printf("gap        %" PRId64 " to %" PRId64 "\n", reached, chunk->turns);
        }
        if (chunk->kind == LS_CHUNK_JUMP || chunk->kind == LS_CHUNK_TURNS) {
            reached = chunk->turns + chunk->count;
        }
    }
}

static void print_text(const ls_replay_reader *replay) {
    const ls_setup *setup = replay->setup;
    if (replay->head.imported) {
        puts("game       any: imported from a playlog, without checksums");
    } else {
        printf("game       %s, version %" PRIu32 "\n", replay->head.game,
               replay->head.game_version);
    }
    printf("rules      version %" PRId64 "\n", setup->rules_version);
    printf("players    %" PRId32, setup->players);
    for (int32_t i = 0, named = 0; setup->seats != NULL && i < setup->max_players; i++) {
        char name[LS_NAME_SIZE];
        ls_text_format(name, sizeof name, "%s", setup->seats[i].name);
        if (name[0] != '\0') {
            printf("%s %s", named++ == 0 ? ":" : ",", name);
        }
    }
    int64_t seconds = (replay->last_turns - replay->first_turns) / setup->turn_rate;
    printf("\nseed       %" PRIu64 "\n", setup->seed);
    printf("turns      %" PRId64 " to %" PRId64 " (%" PRId64 ":%02d at %" PRId32 " a second)\n",
           replay->first_turns, replay->last_turns, seconds / 60, (int)(seconds % 60),
           setup->turn_rate);
    print_gaps(replay);
    print_snapshots(replay);
    printf("size       %" PRId64 " bytes%s\n", replay->size,
           replay->truncated ? ", truncated: it plays to its last whole turn" : "");
}

static int run(cli_call *call) {
    const char *path = NULL;
    bool json = false;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&path),
        {"--json", .help = "print one line of JSON", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_replay_reader replay;
    ls_error error;
    int status = CLI_OK;
    if (ls_replay_reader_open(&replay, path, (ls_bytes){0}, NULL, &error) != LS_OK ||
        ls_replay_read_all(&replay, &error) != LS_OK) {
        status = cli_fail("%s", error.text);
    } else if (json) {
        print_json(&replay);
    } else {
        print_text(&replay);
    }
    ls_replay_reader_close(&replay);
    return status;
}

const cli_command replay_info_command = {
    .name = "info",
    .summary = "describe a replay and check it for damage, without its game",
    .examples = "lockstep replay info match.lsr",
    .run = run,
};
