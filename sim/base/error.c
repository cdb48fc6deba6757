#include "base/error.h"

void ls_error_set(ls_error *error, ls_result code, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    /* Built aside, because an argument may be the error's own earlier text. */
    ls_error built = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(built.text, sizeof built.text, format, arguments);
    va_end(arguments);
    *error = built;
}

void ls_log(const ls_logger *logger, ls_log_level level, const char *format, ...) {
    if (logger == NULL || logger->write == NULL) {
        return;
    }
    char text[LS_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    logger->write(logger->context, level, text);
}

#define NAME(result)                                                                               \
    case result:                                                                                   \
        return #result

const char *ls_result_name(ls_result result) {
    switch (result) {
        NAME(LS_OK);
        NAME(LS_FINISHED);
        NAME(LS_FULL);
        NAME(LS_ERROR_ARGUMENT);
        NAME(LS_ERROR_STATE);
        NAME(LS_ERROR_MEMORY);
        NAME(LS_ERROR_LIMIT);
        NAME(LS_ERROR_FILE);
        NAME(LS_ERROR_DAMAGED);
        NAME(LS_ERROR_VERSION);
        NAME(LS_ERROR_OTHER_GAME);
        NAME(LS_ERROR_SCHEMA);
        NAME(LS_ERROR_GAME);
        NAME(LS_ERROR_TOO_OLD);
        NAME(LS_ERROR_UNSUPPORTED);
        NAME(LS_ERROR_DESYNC);
        NAME(LS_ERROR_ADDRESS);
        NAME(LS_ERROR_PORT_IN_USE);
        NAME(LS_ERROR_NETWORK);
        NAME(LS_ERROR_UNREACHABLE);
        NAME(LS_ERROR_PASSPHRASE);
        NAME(LS_ERROR_MATCH_FULL);
        NAME(LS_ERROR_REFUSED);
        NAME(LS_ERROR_ALONE);
        NAME(LS_ERROR_SCRIPT);
        NAME(LS_ERROR_NOT_FOUND);
    }
    return "an unknown result";
}
