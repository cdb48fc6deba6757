#include "cli/json.h"
#include "replay_command.h"

#include <string.h>

static void print_item(json_writer *json, const char *key, const ls_field *fields,
                       const uint8_t *item);

static void print_value(json_writer *json, const char *key, const ls_field *field,
                        const uint8_t *value) {
    if (field->fields != NULL) {
        print_item(json, key, field->fields, value);
        return;
    }
    uint64_t bits = 0;
    memcpy(&bits, value, field->element_size);
    switch (field->type) {
    case LS_TYPE_I8:
        json_integer(json, key, (int8_t)bits);
        break;
    case LS_TYPE_I16:
        json_integer(json, key, (int16_t)bits);
        break;
    case LS_TYPE_I32:
        json_integer(json, key, (int32_t)bits);
        break;
    case LS_TYPE_I64:
        json_integer(json, key, (int64_t)bits);
        break;
    case LS_TYPE_FIX:
        json_number(json, key, ls_fix_to_double((ls_fix)bits));
        break;
    case LS_TYPE_BOOL:
        json_bool(json, key, bits != 0);
        break;
    default:
        json_unsigned(json, key, bits);
    }
}

/* `size` bytes of the field: all of it, one row, or one value. */
static void print_field(json_writer *json, const char *key, const ls_field *field,
                        const uint8_t *bytes, size_t size) {
    size_t step =
        field->row_size != 0 && size > field->row_size ? field->row_size : field->element_size;
    if (field->type == LS_TYPE_CHAR && step == 1) {
        while (size > 0 && bytes[size - 1] == 0) {
            size--;
        }
        json_text_sized(json, key, (const char *)bytes, size);
    } else if (size == field->element_size) {
        print_value(json, key, field, bytes);
    } else {
        json_begin_array(json, key);
        for (size_t at = 0; at < size; at += step) {
            print_field(json, NULL, field, bytes + at, step);
        }
        json_end_array(json);
    }
}

static void print_item(json_writer *json, const char *key, const ls_field *fields,
                       const uint8_t *item) {
    if (fields->name[0] == '\0') {
        print_field(json, key, fields, item, fields->size);
        return;
    }
    json_begin_object(json, key);
    for (const ls_field *field = fields; field->name != NULL; field++) {
        print_field(json, field->name, field, item + field->offset, field->size);
    }
    json_end_object(json);
}

static void print_world(const ls_world *world) {
    json_writer json = {.file = stdout};
    json_begin_object(&json, NULL);
    const ls_region *region;
    for (size_t r = 0; (region = ls_world_region(world, r)) != NULL; r++) {
        const uint8_t *items = ls_world_read(world, region);
        size_t count = ls_world_count(world, region);
        if (region->fields == NULL) {
            json_hex(&json, region->name, items, count * region->item_size);
            continue;
        }
        json_begin_array(&json, region->name);
        for (size_t i = 0; i < count; i++) {
            print_item(&json, NULL, region->fields, items + i * region->item_size);
        }
        json_end_array(&json);
    }
    json_end_object(&json);
}

static int run(cli_call *call) {
    const char *path = NULL, *game = NULL;
    int64_t turns = -1;
    bool json = false;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&path),
        REPLAY_GAME_OPTION(&game),
        {"--turn", "N", "the world after N turns (default: the last)", .integer = &turns},
        {"--json", .help = "has no effect: the output is always JSON", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_replay *replay = replay_open(path, game);
    bool there = replay != NULL &&
                 replay_go_to(replay, turns >= 0 ? turns : ls_replay_status(replay).last_turn);
    if (there) {
        print_world(ls_timeline_world(ls_replay_timeline(replay)));
    }
    ls_replay_close(replay);
    return there ? CLI_OK : CLI_FAILED;
}

const cli_command replay_dump_command = {
    .name = "dump",
    .summary = "print the world at one turn as JSON, by region and field",
    .examples = "lockstep replay dump match.lsr --game tug --turn 120 | jq .rope",
    .run = run,
};
