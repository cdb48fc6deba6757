/* A native's sizes come from its signature alone, so an image cannot show the host one signature
 * and pass it another number of words. */
#include "script/image/image.h"

static bool take(const char **at, const char *word) {
    size_t length = strlen(word);
    bool found = strncmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

static bool read_type(const char **at, int depth, uint32_t *words);

static bool read_list(const char **at, const char *close, int depth, uint32_t *words) {
    *words = 0;
    if (take(at, close)) {
        return true;
    }
    do {
        uint32_t item = 0;
        if (!read_type(at, depth, &item) || *words + item > MANA_MAX_NATIVE_WORDS) {
            return false;
        }
        *words += item;
    } while (take(at, ","));
    return take(at, close);
}

static bool read_type(const char **at, int depth, uint32_t *words) {
    *words = 0;
    if (take(at, "{")) {
        if (depth == MANA_MAX_TYPE_DEPTH || !read_list(at, "}", depth + 1, words)) {
            return false;
        }
        *words += *words == 0; /* an empty struct still takes a word */
    }
    for (int kind = TYPE_BOOL; kind <= TYPE_ACTOR && *words == 0; kind++) {
        *words = take(at, ls_mana_plain_names[kind]);
    }
    while (*words != 0 && take(at, "[")) {
        uint32_t count = 0;
        while (**at >= '0' && **at <= '9' && count <= MANA_MAX_NATIVE_WORDS) {
            count = count * 10 + (uint32_t)(*(*at)++ - '0');
        }
        *words *= count;
        if (!take(at, "]") || *words > MANA_MAX_NATIVE_WORDS) {
            return false;
        }
    }
    return *words != 0;
}

bool ls_mana_parse_signature(const char *signature, mana_shape *shape) {
    const char *at = signature;
    *shape = (mana_shape){0};
    if (!(take(&at, "void") || read_type(&at, 0, &shape->result_words)) || !take(&at, "(")) {
        return false;
    }
    if (take(&at, "&") &&
        !(read_type(&at, 0, &shape->receiver_words) && (*at == ')' || take(&at, ",")))) {
        return false;
    }
    return read_list(&at, ")", 0, &shape->argument_words) && *at == '\0';
}
