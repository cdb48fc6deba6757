#include "options.h"

#include "skirmish/views.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_TURN_RATE 30

static const char usage[] =
    "Usage: skirmish [MATCH] [OWN]                 you against the computer\n"
    "       skirmish host [--players N] [--port N] [--late-join SEATS] [--lobby]\n"
    "                     [--announce] [--room NAME] [MATCH] [OWN]\n"
    "       skirmish lan [--players N] [MATCH] [OWN]   choose a match on this network, or host "
    "one\n"
    "       skirmish join ADDRESS[:PORT] [--spectate] [OWN]\n"
    "       skirmish serve [--players N] [--port N] [--late-join SEATS] [--bind ADDRESS] [MATCH]\n"
    "       skirmish view ADDRESS[:PORT] [--name TEXT] [--bind ADDRESS] [--identity FILE]\n"
    "       skirmish replay FILE [--turn N | --time [MINUTES:]SECONDS]\n"
    "MATCH: --computers N  --units N  --shield TURNS  --seed N  --turn-rate HZ\n"
    "OWN:   --name TEXT  --bind ADDRESS  --record FILE  --identity FILE  --relay ADDRESS  --bot\n"
    "Any that is on the network also takes --passphrase TEXT.\n";

enum {
    PLAYERS,
    PORT,
    LATE_JOIN,
    COMPUTERS,
    UNITS,
    SHIELD,
    SEED,
    TURN_RATE,
    NUMBERS
};

static const struct {
    const char *flag;
    long most;
} number_flags[NUMBERS] = {{"--players", 64},     {"--port", 65535},    {"--late-join", 63},
                           {"--computers", 63},   {"--units", 500000},  {"--shield", 999999999},
                           {"--seed", INT32_MAX}, {"--turn-rate", 1000}};

static bool take_value(window_options *options, long *numbers, const char *flag,
                       const char *value) {
    const struct {
        const char *flag, **text;
    } texts[] = {{"--name", &options->def.name},
                 {"--bind", &options->def.bind},
                 {"--relay", &options->def.relay},
                 {"--room", &options->def.room},
                 {"--record", &options->def.record_path},
                 {"--identity", &options->def.identity_path},
                 {"--passphrase", &options->def.passphrase}};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        if (strcmp(flag, texts[i].flag) == 0) {
            *texts[i].text = value;
            return true;
        }
    }
    for (size_t i = 0; i < NUMBERS; i++) {
        if (strcmp(flag, number_flags[i].flag) == 0) {
            char *end;
            numbers[i] = strtol(value, &end, 10);
            if (end != value && *end == '\0' && numbers[i] >= 0 &&
                numbers[i] <= number_flags[i].most) {
                return true;
            }
            fprintf(stderr, "%s takes a number from 0 to %ld.\n", number_flags[i].flag,
                    number_flags[i].most);
        }
    }
    return false;
}

static void describe_match(window_options *options, const long *numbers) {
    ls_match_def *def = &options->def;
    def->players = (int32_t)numbers[PLAYERS];
    def->max_players = (int32_t)(numbers[PLAYERS] + numbers[LATE_JOIN]);
    def->late_join = numbers[LATE_JOIN] > 0;
    def->port = (uint16_t)numbers[PORT];
    def->any_port = numbers[PORT] == 0;
    def->seed = (uint64_t)numbers[SEED];
    def->turn_rate = numbers[TURN_RATE] != 0 ? (int32_t)numbers[TURN_RATE] : USUAL_TURN_RATE;
    def->settings = options->settings;
    def->settings_size = (size_t)snprintf(options->settings, sizeof options->settings,
                                          "units=%ld computers=%ld shield=%ld", numbers[UNITS],
                                          numbers[COMPUTERS], numbers[SHIELD]);
}

/* Up to nine digits. Returns what follows them, or NULL. */
static const char *read_count(const char *text, int64_t *count) {
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 9) {
        return NULL;
    }
    *count = strtol(text, NULL, 10);
    return text + digits;
}

static int parse_replay(window_options *options, int count, char **words) {
    options->replay = words[0];
    options->start_turn = options->start_s = -1;
    const char *rest = count == 1 ? "" : NULL;
    if (count == 3 && strcmp(words[1], "--turn") == 0) {
        rest = read_count(words[2], &options->start_turn);
    } else if (count == 3 && strcmp(words[1], "--time") == 0) {
        rest = read_count(words[2], &options->start_s);
        if (rest != NULL && *rest == ':') {
            int64_t minutes = options->start_s;
            rest = read_count(rest + 1, &options->start_s);
            options->start_s += minutes * 60;
        }
    }
    if (rest == NULL || *rest != '\0') {
        fprintf(stderr, "A replay starts at one --turn, such as 900, or --time, such as 1:30.\n%s",
                usage);
        return 2;
    }
    return -1;
}

int options_parse(window_options *options, int count, char **words) {
    *options = (window_options){.def = {.game = &skirmish_game}};
    long numbers[NUMBERS] = {[PLAYERS] = 2, [UNITS] = SKIRMISH_UNITS, [SHIELD] = SKIRMISH_SHIELD};
    int next = 1;
    if (count > 2 && strcmp(words[1], "replay") == 0) {
        return parse_replay(options, count - 2, words + 2);
    }
    if (count > 1 && strcmp(words[1], "host") == 0) {
        numbers[PORT] = LS_DEFAULT_PORT;
        next = 2;
    } else if (count > 1 && strcmp(words[1], "lan") == 0) {
        options->browses = options->def.manual_start = options->def.manual_ready = true;
        numbers[PLAYERS] = 4;
        next = 2;
    } else if (count > 1 && strcmp(words[1], "serve") == 0) {
        options->serves = true;
        numbers[PORT] = LS_DEFAULT_VIEW_PORT;
        next = 2;
    } else if (count > 2 && (strcmp(words[1], "join") == 0 || strcmp(words[1], "view") == 0)) {
        options->views = strcmp(words[1], "view") == 0;
        options->address = words[2];
        next = 3;
    } else {
        options->alone = true;
        options->def.bind = "127.0.0.1";
        numbers[PLAYERS] = numbers[COMPUTERS] = 1;
    }
    for (; next < count; next++) {
        if (strcmp(words[next], "--help") == 0) {
            fputs(usage, stdout);
            return 0;
        }
        if (strcmp(words[next], "--bot") == 0) {
            options->bot = true;
        } else if (strcmp(words[next], "--announce") == 0) {
            options->def.announce = true;
        } else if (strcmp(words[next], "--lobby") == 0) {
            options->def.manual_start = options->def.manual_ready = true;
        } else if (strcmp(words[next], "--spectate") == 0) {
            options->def.spectate = true;
        } else if (next + 1 < count && take_value(options, numbers, words[next], words[next + 1])) {
            next++;
        } else {
            fprintf(stderr, "Argument %d is not understood.\n%s", next, usage);
            return 2;
        }
    }
    describe_match(options, numbers);
    const ls_match_def *def = &options->def;
    if ((options->serves || options->views) &&
        (options->bot || def->spectate || def->announce || def->manual_start ||
         def->relay != NULL || def->room != NULL || def->record_path != NULL)) {
        fprintf(stderr, "That option is only for peers, not for `serve` or `view`.\n%s", usage);
        return 2;
    }
    ls_setup setup = {.max_players = def->max_players,
                      .settings = def->settings,
                      .settings_size = def->settings_size};
    skirmish_rules rules;
    const char *complaint = skirmish_rules_from(&setup, &rules);
    if (complaint != NULL) {
        fprintf(stderr, "%s\n", complaint);
        return 2;
    }
    return -1;
}
