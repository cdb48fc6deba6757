/* `lockstep check`: runs the trials, each in a child process, and reports the first that fails. */
#include "check/trials.h"

#include "cli/games.h"
#include "cli/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_TURNS = 1000,
    MOST_TURNS = 100000000
};

/* Tells a freshly loaded program which trial it is, and which files it has inherited. */
static const char child_variable[] = "LOCKSTEP_CHECK_TRIAL";

typedef struct checker {
    check_session session;
    const cli_call *call;
    int board_file;
    int signal_number; /* that ended the last child */
    ls_seat seats[LS_MAX_MATCH_PLAYERS];
} checker;

static size_t board_size(const check_session *session) {
    return sizeof(check_board) + (size_t)(session->turns + 1) * sizeof(uint64_t);
}

static bool map_board(checker *c) {
    void *memory =
        mmap(NULL, board_size(&c->session), PROT_READ | PROT_WRITE, MAP_SHARED, c->board_file, 0);
    c->session.board = memory;
    return memory != MAP_FAILED;
}

static int temporary_file(void) {
    FILE *file = tmpfile();
    int descriptor = file == NULL ? -1 : dup(fileno(file));
    if (file != NULL) {
        fclose(file);
    }
    return descriptor;
}

static bool open_files(checker *c) {
    c->board_file = temporary_file();
    c->session.events_file = temporary_file();
    c->session.world_file = temporary_file();
    return c->board_file >= 0 && c->session.events_file >= 0 && c->session.world_file >= 0 &&
           ftruncate(c->board_file, (off_t)board_size(&c->session)) == 0 && map_board(c);
}

/* No exit handlers run, since they are the parent's. */
_Noreturn static void play_and_exit(const checker *c, const check_trial *trial) {
    check_play(&c->session, trial);
    fflush(stdout);
    _exit(0);
}

_Noreturn static void load_anew(const checker *c, const check_trial *trial) {
    char value[64];
    char command[] = "check";
    ls_text_format(value, sizeof value, "%d %d %d %d", (int)(trial - check_trials), c->board_file,
                   c->session.events_file, c->session.world_file);
    char **arguments = calloc((size_t)c->call->count + 3, sizeof *arguments);
    if (arguments != NULL && setenv(child_variable, value, 1) == 0) {
        arguments[0] = (char *)c->call->program;
        arguments[1] = command;
        memcpy(arguments + 2, c->call->arguments, (size_t)c->call->count * sizeof *arguments);
        execv("/proc/self/exe", arguments);
        execvp(arguments[0], arguments);
    }
    check_board *board = c->session.board;
    board->verdict = CHECK_FAILED;
    ls_text_format(board->text, sizeof board->text, "The program cannot start itself again: %s.",
                   strerror(errno));
    _exit(1);
}

static int play_as_child(checker *c, const char *value) {
    long numbers[4];
    char *next = (char *)value;
    for (size_t i = 0; i < 4; i++) {
        numbers[i] = strtol(next, &next, 10);
    }
    const check_trial *trial = check_trials;
    while (trial->name != NULL && trial - check_trials != numbers[0]) {
        trial++;
    }
    c->board_file = (int)numbers[1];
    c->session.events_file = (int)numbers[2];
    c->session.world_file = (int)numbers[3];
    if (!trial->new_image || !map_board(c)) {
        return cli_fail("%s is set, but not by `lockstep check`.", child_variable);
    }
    play_and_exit(c, trial);
}

/* Longer than a second, so that time() has moved. */
static void let_time_pass(void) {
    struct timespec left = {.tv_sec = 1, .tv_nsec = 20000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

/* Every child is forked from here, and this process allocates nothing in between. They thus start
 * with the same addresses, and an address in the state is not mistaken for a clock. */
__attribute__((noinline)) static check_verdict run_trial(checker *c, const check_trial *trial) {
    check_board *board = c->session.board;
    board->verdict = CHECK_UNFINISHED;
    board->turns = 0;
    pid_t child = fork();
    if (child == 0 && trial->new_image) {
        load_anew(c, trial);
    } else if (child == 0) {
        play_and_exit(c, trial);
    } else if (child < 0) {
        board->verdict = CHECK_FAILED;
        ls_text_format(board->text, sizeof board->text, "No process can be started: %s.",
                       strerror(errno));
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    c->signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return board->verdict;
}

typedef struct finding {
    const check_trial *trial; /* NULL if all passed */
    check_verdict verdict;
    int64_t turn; /* -1 for `init` */
    ls_difference difference;
    char text[2 * LS_TEXT_SIZE];
} finding;

static void describe_difference(checker *c, finding *found, const char *moment) {
    check_board *board = c->session.board;
    board->differing_turns = board->turns;
    if (found->trial->later) {
        let_time_pass();
    }
    if (run_trial(c, &check_naming) != CHECK_PASSED || board->difference.count == 0) {
        ls_text_format(found->text, sizeof found->text, "The checksum differs %s when %s.", moment,
                       found->trial->how);
        return;
    }
    found->difference = board->difference;
    const ls_field_difference *field = &found->difference.fields[0];
    ls_text_format(found->text, sizeof found->text, "%s is %s %s, but %s when %s.", field->place,
                   field->ours, moment, field->theirs, found->trial->how);
}

static void describe(checker *c, finding *found) {
    const check_board *board = c->session.board;
    char moment[48] = "after init";
    found->turn = board->turns - 1;
    if (found->turn >= 0) {
        ls_text_format(moment, sizeof moment, "after turn %" PRId64, found->turn);
    }
    if (found->verdict == CHECK_DIFFERS) {
        describe_difference(c, found, moment);
    } else if (found->verdict == CHECK_UNFINISHED) {
        /* "after turn 5" becomes "on turn 5". */
        ls_text_format(found->text, sizeof found->text, "The game %s %s%s when %s.",
                       c->signal_number == 0 ? "exits" : "crashes", found->turn < 0 ? "in" : "on",
                       strchr(moment, ' '), found->trial->how);
        if (c->signal_number != 0) {
            ls_text_append(found->text, sizeof found->text, " %s.", strsignal(c->signal_number));
        }
    } else {
        ls_text_format(found->text, sizeof found->text, "%s", board->text);
    }
}

static void run_trials(checker *c, finding *found) {
    const check_board *board = c->session.board;
    for (const check_trial *trial = check_trials; trial->name != NULL; trial++) {
        if (trial->restores && !board->can_restore) {
            fprintf(stderr, "  skipped  %s: the game has no `save`\n", trial->how);
            continue;
        }
        if (trial->later) {
            let_time_pass();
        }
        found->verdict = run_trial(c, trial);
        fprintf(stderr, "  %-8s %s\n", found->verdict == CHECK_PASSED ? "ok" : "FAILED",
                trial->how);
        if (found->verdict != CHECK_PASSED) {
            found->trial = trial;
            describe(c, found);
            return;
        }
    }
}

/* The first trials change nothing, so a crash or an error there has no known cause. */
static bool has_cause(const finding *found) {
    return found->trial != NULL && found->verdict != CHECK_FAILED &&
           (found->verdict != CHECK_UNFINISHED || found->trial - check_trials >= 2);
}

static void print_text(const checker *c, const finding *found) {
    const ls_game *game = c->session.game;
    if (found->trial == NULL) {
        printf("%s is deterministic over %" PRId64 " turns with %d players%s.\n", game->name,
               c->session.board->length, c->session.setup.players,
               game->bot == NULL && game->input == NULL ? ", who sent no commands: it has no `bot`"
                                                        : "");
        return;
    }
    fprintf(stderr, "%s %s. %s\n", game->name,
            has_cause(found) ? "is not deterministic" : "could not be checked", found->text);
    for (uint32_t i = 1; i < found->difference.count; i++) {
        const ls_field_difference *field = &found->difference.fields[i];
        fprintf(stderr, "  also %s: %s, %s\n", field->place, field->ours, field->theirs);
    }
    if (found->difference.total > found->difference.count) {
        fprintf(stderr, "  and %" PRIu64 " more\n",
                found->difference.total - found->difference.count);
    }
    if (has_cause(found)) {
        fprintf(stderr, "Likely cause: %s.\n", found->trial->cause);
    }
}

static void print_json(const checker *c, const finding *found) {
    json_writer json = {.file = stdout};
    json_begin_object(&json, NULL);
    json_bool(&json, "deterministic", found->trial == NULL);
    json_integer(&json, "turns", c->session.board->length);
    if (found->trial != NULL) {
        json_text(&json, "cause", has_cause(found) ? found->trial->name : "error");
        json_integer(&json, "turn", found->turn);
        json_text(&json, "text", found->text);
        json_begin_array(&json, "fields");
        for (uint32_t i = 0; i < found->difference.count; i++) {
            json_text(&json, NULL, found->difference.fields[i].place);
        }
        json_end_array(&json);
    }
    json_end_object(&json);
}

static void seat_players(checker *c) {
    for (int i = 0; i < c->session.setup.players; i++) {
        c->seats[i].filled = true;
        c->seats[i].team = i;
        ls_text_format(c->seats[i].name, sizeof c->seats[i].name, "Player %d", i);
    }
    c->session.setup.seats = c->seats;
}

static int run(cli_call *call) {
    checker c = {.call = call, .session = {.turns = DEFAULT_TURNS}};
    const char *game = NULL;
    int64_t players = 2;
    int64_t seed = 1;
    int64_t turn_rate = 0;
    const char *settings = NULL;
    bool json = false;
    const cli_option options[] = {
        {"--game", "G", CLI_GAME_HELP, .text = &game, .required = true},
        {"--turns", "N", "how long the match is (default 1000)", .integer = &c.session.turns,
         .least = 1, .most = MOST_TURNS},
        {"--players", "N", "how many bots play (default 2)", .integer = &players, .least = 1,
         .most = LS_MAX_MATCH_PLAYERS},
        {"--seed", "N", "of the world and the bots (default 1)", .integer = &seed},
        {"--turn-rate", "HZ", "the turns a second that the game is told (default 60)",
         .integer = &turn_rate, .least = 1, .most = 1000},
        {"--settings", "TEXT", "the match's settings, which the game's init reads",
         .text = &settings},
        {.name = "--json", .help = "end with the result as one JSON object", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_error error;
    c.session.game = cli_load_game(game, &error);
    if (c.session.game == NULL) {
        return cli_fail("%s", error.text);
    }
    c.session.setup = (ls_setup){.seed = (uint64_t)seed,
                                 .players = (int32_t)players,
                                 .turn_rate = (int32_t)turn_rate,
                                 .turns = c.session.turns,
                                 .settings = settings,
                                 .settings_size = settings != NULL ? strlen(settings) : 0};
    seat_players(&c);
    const char *child = getenv(child_variable);
    if (child != NULL) {
        return play_as_child(&c, child);
    }
    if (!open_files(&c)) {
        return cli_fail("A temporary file cannot be made: %s.", strerror(errno));
    }
    finding found = {0};
    fflush(stdout);
    run_trials(&c, &found);
    print_text(&c, &found);
    if (json) {
        print_json(&c, &found);
    }
    return found.trial == NULL ? CLI_OK : CLI_FAILED;
}

const cli_command check_command = {
    .name = "check",
    .summary = "name what is not deterministic in a game",
    .details = "Records a match between the game's bots, then plays it again and again with one "
               "thing changed each time. The first difference gives the turn, the field and the "
               "likely cause.",
    .examples = "lockstep check --game skirmish\n"
                "lockstep check --game ./mygame.so --turns 20000 --players 4",
    .run = run};
