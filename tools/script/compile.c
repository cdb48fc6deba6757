/* lockstep script check, and lockstep script compile. */
#include "load.h"

#include "cli/output.h"

#include <stdio.h>

#define BYTES_PER_LINE 16
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static int check(cli_call *call) {
    const char *path = NULL;
    bool strict = false;
    const cli_option options[] = {
        {.name = "FILE", .help = SCRIPT_FILE_HELP, .text = &path, .required = true},
        {.name = "--strict", .help = "fail on warnings too", .flag = &strict},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    script_file file;
    bool good = script_load(path, &file) && !(strict && file.warnings > 0);
    ls_buffer_free(&file.image);
    return good ? CLI_OK : CLI_FAILED;
}

const cli_command script_check_command = {
    .name = "check",
    .summary = "report a script's errors and warnings, or verify an image",
    .examples = "lockstep script check guard.mn",
    .run = check,
};

static void write_c_array(FILE *to, const char *name, ls_bytes image) {
    fprintf(to, "static const unsigned char %s[] = {", name);
    for (size_t at = 0; at < image.size; at++) {
        fprintf(to, "%s0x%02x,", at % BYTES_PER_LINE == 0 ? "\n    " : " ", image.data[at]);
    }
    fputs("\n};\n", to);
}

static int write_image(const char *path, const char *array_name, ls_bytes image) {
    cli_output output;
    ls_error error;
    if (cli_output_open(&output, path, &error) != LS_OK) {
        return cli_fail("%s", error.text);
    }
    if (array_name != NULL) {
        write_c_array(output.file, array_name, image);
    } else {
        fwrite(image.data, 1, image.size, output.file);
    }
    return cli_output_commit(&output, &error) == LS_OK ? CLI_OK : cli_fail("%s", error.text);
}

static bool is_c_name(const char *name) {
    return strspn(name, LETTERS) > 0 && name[strspn(name, LETTERS "0123456789")] == '\0';
}

static int compile(cli_call *call) {
    const char *path = NULL;
    const char *output = NULL;
    const char *array_name = NULL;
    const cli_option options[] = {
        {.name = "FILE", .help = "a Mana source", .text = &path, .required = true},
        {.name = "OUT", .help = "the image, usually NAME.mni", .text = &output, .required = true},
        {"--c-array", "NAME", "write C source that defines this array", .text = &array_name},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    if (array_name != NULL && !is_c_name(array_name)) {
        return cli_misuse(call, "\"%s\" is not a name that C allows.", array_name);
    }
    script_file file;
    int status = script_load(path, &file)
                     ? write_image(output, array_name, ls_buffer_bytes(&file.image))
                     : CLI_FAILED;
    ls_buffer_free(&file.image);
    return status;
}

const cli_command script_compile_command = {
    .name = "compile",
    .summary = "compile a script to an image, which a game can run without the compiler",
    .examples = "lockstep script compile guard.mn guard.mni\n"
                "lockstep script compile guard.mn guard_image.h --c-array guard_image",
    .run = compile,
};
