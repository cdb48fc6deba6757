#include "cli/setup.h"

#include "base/error.h"
#include "cli/input.h"

const cli_option *cli_setup_options(cli_setup *setup) {
    *setup = (cli_setup){
        .players = 2,
        .seed = 1,
        .options = {
            {"--players", "N", "how many bots play (default 2)", .integer = &setup->players,
             .least = 1, .most = LS_MAX_MATCH_PLAYERS, .given = &setup->given},
            {"--seed", "N", "of the world and the bots (default 1)", .integer = &setup->seed,
             .given = &setup->given},
            {"--turn-rate", "HZ", "the turns a second that the game is told (default 60)",
             .integer = &setup->turn_rate, .least = 1, .most = 1000, .given = &setup->given},
            {"--settings", "TEXT", "the match's settings, which the game's init reads",
             .text = &setup->settings, .given = &setup->given},
            {"--settings-file", "FILE", "the same, as the bytes of a file",
             .text = &setup->settings_path, .given = &setup->given},
            {.more = setup->content.table},
        }};
    cli_content_init(&setup->content);
    return setup->options;
}

static ls_result read_settings(cli_setup *setup, ls_error *error) {
    ls_error why;
    if (setup->settings != NULL && setup->settings_path != NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Give --settings or --settings-file, not both.");
    }
    if (setup->settings_path != NULL &&
        cli_read_file(setup->settings_path, LS_MAX_SETTINGS_SIZE >> 20, NULL,
                      &setup->settings_bytes, &why) != LS_OK) {
        return LS_FAIL(error, why.code, "Cannot read %s: %s.", setup->settings_path, why.text);
    }
    if (setup->settings != NULL) {
        ls_write_bytes(&setup->settings_bytes, setup->settings, strlen(setup->settings));
    }
    return setup->settings_bytes.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

ls_result cli_setup_make(cli_setup *setup, int64_t turns, ls_error *error) {
    ls_result result = read_settings(setup, error);
    result = result == LS_OK ? cli_content_read(&setup->content, error) : result;
    for (int i = 0; i < setup->players; i++) {
        setup->seats[i] = (ls_seat){.filled = true, .team = i};
        ls_text_format(setup->seats[i].name, sizeof setup->seats[i].name, "Player %d", i);
    }
    setup->made = (ls_setup){.seed = (uint64_t)setup->seed,
                             .players = (int32_t)setup->players,
                             .turn_rate = (int32_t)setup->turn_rate,
                             .turns = turns,
                             .settings = setup->settings_bytes.data,
                             .settings_size = setup->settings_bytes.size,
                             .seats = setup->seats,
                             .content = setup->content.sources.items,
                             .content_count = setup->content.sources.count};
    return result;
}

void cli_setup_free(cli_setup *setup) {
    ls_buffer_free(&setup->settings_bytes);
    cli_content_free(&setup->content);
}
