#include "cli/help.h"

#include <ctype.h>

static void print_description(FILE *to, const cli_command *command) {
    fprintf(to, "\n%c%s.\n", toupper((unsigned char)command->summary[0]), command->summary + 1);
    if (command->details != NULL) {
        fprintf(to, "%s\n", command->details);
    }
}

static void print_examples(FILE *to, const cli_command *command) {
    if (command->examples == NULL) {
        return;
    }
    fputs("\nExamples:\n", to);
    for (const char *line = command->examples; *line != '\0';) {
        size_t size = strcspn(line, "\n");
        fprintf(to, "  %.*s\n", (int)size, line);
        line += size + (line[size] == '\n');
    }
}

void cli_print_group_help(FILE *to, const cli_call *call) {
    fprintf(to, "Usage: %s COMMAND ...\n", call->path);
    print_description(to, call->command);
    fputs("\nCommands:\n", to);
    for (const cli_command *const *each = call->command->subcommands; *each != NULL; each++) {
        fprintf(to, "  %-10s %s\n", (*each)->name, (*each)->summary);
    }
    print_examples(to, call->command);
    fprintf(to, "\n`%s COMMAND --help` describes a command.\n", call->path);
}

static void spell(char *text, size_t capacity, const cli_option *option) {
    ls_text_format(text, capacity, "%s", option->name);
    if (option->value != NULL && !cli_is_positional(option)) {
        ls_text_append(text, capacity, " %s", option->value);
    }
}

void cli_print_command_help(const cli_call *call, const cli_option *const *options, size_t count) {
    char text[64];
    size_t width = 0;
    bool has_optional = false;
    printf("Usage: %s", call->path);
    for (size_t i = 0; i < count; i++) {
        spell(text, sizeof text, options[i]);
        width = strlen(text) > width ? strlen(text) : width;
        if (options[i]->required) {
            printf(" %s", text);
        } else if (cli_is_positional(options[i])) {
            printf(" [%s]", text);
        } else {
            has_optional = true;
        }
    }
    puts(has_optional ? " [OPTIONS]" : "");
    print_description(stdout, call->command);
    for (size_t i = 0; i < count; i++) {
        spell(text, sizeof text, options[i]);
        printf("%s  %-*s  %s\n", i == 0 ? "\n" : "", (int)width, text,
               options[i]->help != NULL ? options[i]->help : "");
    }
    print_examples(stdout, call->command);
}
