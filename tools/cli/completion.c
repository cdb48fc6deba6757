/* `lockstep completion`: a script for a shell, made from the commands' own tables of options. */
#include "cli/games.h"

#include "base/memory.h"
#include "play/network_options.h"
#include "replay/journal.h"

#include <lockstep/soak.h>

#include <stdio.h>

/* `path` is the words so far, as in "lockstep replay". */
typedef struct shell {
    const char *name;
    const char *start, *end; /* of the script, after what `write_games` gives */
    void (*write_games)(const char *names);
    void (*write_group)(const char *path, const cli_command *const *members);
    void (*write_options)(const cli_call *call, const cli_option *const *options, size_t count);
} shell;

typedef struct choices {
    char words[1024]; /* each after a space; empty unless the option takes one of a few */
} choices;

static choices choices_of(const cli_option *option) {
    choices all = {""};
    const char *name = option->name;
    if (strcmp(name, "--network") == 0) {
        for (size_t i = 0; network_name(i) != NULL; i++) {
            ls_text_append(all.words, sizeof all.words, " %s", network_name(i));
        }
    } else if (strcmp(name, "--kind") == 0) {
        for (size_t i = 0; i < ENTRY_KINDS; i++) {
            ls_text_append(all.words, sizeof all.words, " %s", ENTRY_KIND_NAMES[i]);
        }
    } else if (strcmp(name, "--faults") == 0) {
        all = (choices){" none all"};
        for (int32_t i = 0; ls_soak_fault_name(i) != NULL; i++) {
            ls_text_append(all.words, sizeof all.words, " %s", ls_soak_fault_name(i));
        }
    } else if (strcmp(name, "--substitute") == 0) {
        all = (choices){" friend bot"};
    } else if (strcmp(name, "--transport") == 0) {
        all = (choices){" sim enet"};
    }
    return all;
}

/* Inside single quotes, with a backslash before each of `special`. */
static void write_quoted(const char *text, const char *special) {
    for (; text != NULL && *text != '\0'; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr(special, *text) != NULL ? "\\" : "", *text);
        }
    }
}

static const char bash_start[] =
    "_lockstep() {\n"
    "  local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "  local path=lockstep at=1 commands options others files folders games takes_file= choices=\n"
    "  [[ $word == = ]] && word=\n"
    "  [[ $last == = ]] && last=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "  while :; do\n"
    "    commands='' options=--help\n"
    "    case $path in\n";

static const char bash_end[] =
    "    esac\n"
    "    [[ $commands && $at -lt $COMP_CWORD ]] || break\n"
    "    [[ ${COMP_WORDS[at]} == help ]] || path+=\" ${COMP_WORDS[at]}\"\n"
    "    at=$((at + 1))\n"
    "  done\n"
    "  COMPREPLY=()\n"
    "  if [[ \"$games \" == *\" $last \"* ]]; then\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$_lockstep_games\" -- \"$word\")\n"
    "    compopt -o default\n"
    "  elif [[ \"$files \" == *\" $last \"* ]]; then\n"
    "    compopt -o default\n"
    "  elif [[ \"$folders \" == *\" $last \"* ]]; then\n"
    "    compopt -o dirnames\n"
    "  elif [[ \"$others \" == *\" $last \"* ]]; then\n"
    "    local tail=${word##*,}\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"${word%\"$tail\"}\" -W \"$choices\" -- \"$tail\")\n"
    "  elif [[ $word != -* && ! $commands && $takes_file ]]; then\n"
    "    compopt -o default\n"
    "  else\n"
    "    [[ $word == -* || ! $commands ]] && commands=$options\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$commands\" -- \"$word\")\n"
    "  fi 2>/dev/null\n"
    "  return 0\n"
    "}\n"
    "complete -F _lockstep lockstep\n";

static void bash_games(const char *names) {
    printf("_lockstep_games='%s'\n", names);
}

static void bash_group(const char *path, const cli_command *const *members) {
    printf("    '%s') commands='", path);
    for (; *members != NULL; members++) {
        printf(" %s", (*members)->name);
    }
    puts("' ;;");
}

static void bash_options(const cli_call *call, const cli_option *const *options, size_t count) {
    static const char *const lists[] = {[CLI_VALUE_NONE] = "options+",
                                        [CLI_VALUE_OTHER] = "others",
                                        [CLI_VALUE_FILE] = "files",
                                        [CLI_VALUE_FOLDER] = "folders",
                                        [CLI_VALUE_GAME] = "games"};
    bool takes_file = false;
    printf("    '%s')\n", call->path);
    for (cli_value kind = CLI_VALUE_NONE; kind <= CLI_VALUE_GAME; kind++) {
        printf("      %s='", lists[kind]);
        for (size_t i = 0; i < count; i++) {
            if (cli_is_positional(options[i])) {
                takes_file = takes_file || cli_value_of(options[i]) == CLI_VALUE_FILE;
            } else if (kind == CLI_VALUE_NONE || kind == cli_value_of(options[i])) {
                printf(" %s", options[i]->name);
            }
        }
        puts("'");
    }
    for (size_t i = 0; i < count; i++) {
        choices all = choices_of(options[i]);
        if (all.words[0] != '\0') {
            printf("      [[ $last == %s ]] && choices='%s'\n", options[i]->name, all.words);
        }
    }
    printf("      takes_file=%s ;;\n", takes_file ? "yes" : "");
}

static const char zsh_start[] =
    "_lockstep_game() {\n"
    "  _alternative \"games:example:($_lockstep_games)\" 'files:shared object:_files'\n"
    "}\n"
    "_lockstep() {\n"
    "  local named=lockstep\n"
    "  local -a members\n"
    "  while :; do\n"
    "    members=()\n"
    "    case $named in\n";

static const char zsh_end[] = "    *) return 1 ;;\n"
                              "    esac\n"
                              "    (( CURRENT > 2 )) || { _describe command members; return }\n"
                              "    [[ $words[2] == help ]] || named+=\" $words[2]\"\n"
                              "    shift words\n"
                              "    (( CURRENT-- ))\n"
                              "  done\n"
                              "}\n"
                              "if [[ $zsh_eval_context[-1] == loadautofunc ]]; then\n"
                              "  _lockstep \"$@\"\n"
                              "else\n"
                              "  compdef _lockstep lockstep\n"
                              "fi\n";

static void zsh_games(const char *names) {
    printf("#compdef lockstep\ntypeset -g _lockstep_games='%s'\n", names);
}

static void zsh_group(const char *path, const cli_command *const *members) {
    printf("    '%s') members=(", path);
    for (; *members != NULL; members++) {
        printf("\n      '%s:", (*members)->name);
        write_quoted((*members)->summary, "\\");
        putchar('\'');
    }
    puts(") ;;");
}

static void zsh_options(const cli_call *call, const cli_option *const *options, size_t count) {
    static const char *const actions[] = {[CLI_VALUE_OTHER] = " ",
                                          [CLI_VALUE_FILE] = "_files",
                                          [CLI_VALUE_FOLDER] = "_files -/",
                                          [CLI_VALUE_GAME] = "_lockstep_game"};
    printf("    '%s') _arguments '--help[describe this command]'", call->path);
    for (size_t i = 0; i < count; i++) {
        const cli_option *option = options[i];
        cli_value kind = cli_value_of(option);
        fputs(" \\\n      '", stdout);
        if (!cli_is_positional(option)) {
            printf("%s%s%s[", option->list != NULL ? "*" : "", option->name,
                   kind == CLI_VALUE_NONE ? "" : "=");
            write_quoted(option->help, "\\[]");
            putchar(']');
        }
        if (kind != CLI_VALUE_NONE) {
            putchar(':');
            write_quoted(cli_is_positional(option) ? option->name : option->value, "\\:");
            choices all = choices_of(option);
            if (all.words[0] != '\0') {
                printf(":%scompadd -%s", option->list != NULL ? "_sequence " : "", all.words);
            } else {
                printf(":%s", actions[kind]);
            }
        }
        putchar('\'');
    }
    puts("\n      return ;;");
}

static const char fish_start[] =
    "# True if the line starts with the words in $argv[2]; for a group, if it has no others.\n"
    "function __lockstep_in\n"
    "    set -l line (string join ' ' -- lockstep (commandline -opc)[2..-1] '')\n"
    "    set line (string replace ' help ' ' ' -- $line)\n"
    "    test $argv[1] = group; and set -l rest ''; or set -l rest '*'\n"
    "    string match -q -- \"$argv[2] $rest\" $line\n"
    "end\n"
    "complete -c lockstep -f\n"
    "complete -c lockstep -l help -d 'describe this command'\n";

static void fish_games(const char *names) {
    printf("set -g __lockstep_games %s\n", names);
}

static void fish_describe(const char *text) {
    fputs(" -d '", stdout);
    write_quoted(text, "\\");
    puts("'");
}

static void fish_group(const char *path, const cli_command *const *members) {
    for (; *members != NULL; members++) {
        printf("complete -c lockstep -n '__lockstep_in group \"%s\"' -a %s", path,
               (*members)->name);
        fish_describe((*members)->summary);
    }
}

static void fish_options(const cli_call *call, const cli_option *const *options, size_t count) {
    static const char *const values[] = {[CLI_VALUE_NONE] = "",
                                         [CLI_VALUE_OTHER] = " -x",
                                         [CLI_VALUE_FILE] = " -rF",
                                         [CLI_VALUE_FOLDER] =
                                             " -xa '(__fish_complete_directories)'",
                                         [CLI_VALUE_GAME] = " -rFa '$__lockstep_games'"};
    for (size_t i = 0; i < count; i++) {
        cli_value kind = cli_value_of(options[i]);
        if (cli_is_positional(options[i]) && kind != CLI_VALUE_FILE) {
            continue;
        }
        printf("complete -c lockstep -n '__lockstep_in command \"%s\"'", call->path);
        if (cli_is_positional(options[i])) {
            puts(" -F");
        } else {
            printf(" -l %s%s", options[i]->name + 2, values[kind]);
            choices all = choices_of(options[i]);
            if (all.words[0] != '\0') {
                printf(" -a '%s'", all.words + 1);
            }
            fish_describe(options[i]->help);
        }
    }
}

static const shell shells[] = {
    {"bash", bash_start, bash_end, bash_games, bash_group, bash_options},
    {"zsh", zsh_start, zsh_end, zsh_games, zsh_group, zsh_options},
    {"fish", fish_start, "", fish_games, fish_group, fish_options},
};

/* A command's table exists only while it runs, so each is asked for its help. */
static void write_command(const shell *to, cli_call call) {
    if (call.command->run != NULL) {
        call.command->run(&call);
        return;
    }
    to->write_group(call.path, call.command->subcommands);
    for (const cli_command *const *each = call.command->subcommands; *each != NULL; each++) {
        cli_call inner = call;
        inner.command = *each;
        ls_text_append(inner.path, sizeof inner.path, " %s", (*each)->name);
        write_command(to, inner);
    }
}

static void write_script(const shell *to, cli_call call) {
    char names[256] = "";
    for (size_t i = 0; cli_example_name(i) != NULL; i++) {
        ls_text_append(names, sizeof names, "%s%s", i == 0 ? "" : " ", cli_example_name(i));
    }
    char help[] = "--help";
    call.command = call.root;
    call.count = 1;
    call.arguments = (char *[]){help};
    call.list_options = to->write_options;
    ls_text_format(call.path, sizeof call.path, "%s", call.root->name);
    to->write_games(names);
    fputs(to->start, stdout);
    write_command(to, call);
    fputs(to->end, stdout);
}

static int run(cli_call *call) {
    for (const shell *each = shells; each < shells + LS_COUNT(shells); each++) {
        if (strcmp(each->name, call->command->name) == 0 &&
            cli_parse(call, (const cli_option[]){{0}})) {
            write_script(each, *call);
        }
    }
    return call->status;
}

static const cli_command bash = {"bash", "print the script for bash", .run = run};
static const cli_command zsh = {"zsh", "print the script for zsh", .run = run};
static const cli_command fish = {"fish", "print the script for fish", .run = run};

const cli_command completion_command = {
    .name = "completion",
    .summary = "print a script that completes these commands in a shell",
    .details = "An installed copy has put all three where the shells look.",
    .examples = "source <(lockstep completion bash)\n"
                "lockstep completion fish | source",
    .subcommands = (const cli_command *const[]){&bash, &zsh, &fish, NULL}};
