#include "selector.h"

#include "common/guess.h"

#include <ctype.h>

enum {
    LONGEST_SELECTOR = 255
};

/* One selector, on one of its two passes. */
typedef struct reading {
    selection *all;
    const char *text;
    bool is_checking; /* nothing is visited, and a range's first element stands for the rest */
    bool has_named_match;
} reading;

/* Names what exists, at the end of the mistake. */
typedef struct offer {
    char *text;
    size_t capacity;
    size_t listed, left_out;
    char typed[LONGEST_SELECTOR + 1];
    cli_guess guess;
} offer;

#define MISTAKE(read, ...)                                                                         \
    (ls_text_format((read)->all->mistake, sizeof(read)->all->mistake, __VA_ARGS__), false)

static void begin_offer(offer *list, const reading *read, const char *typed, size_t length) {
    *list = (offer){read->all->mistake, sizeof read->all->mistake, .guess.typed = list->typed};
    ls_text_format(list->typed, sizeof list->typed, "%.*s", (int)length, typed);
}

static void add_to_offer(offer *list, const char *name) {
    cli_guess_consider(&list->guess, name);
    if (strlen(list->text) + 3 * (size_t)LS_NAME_SIZE > list->capacity) {
        list->left_out++;
    } else {
        ls_text_append(list->text, list->capacity, "%s%s", list->listed++ > 0 ? ", " : " ", name);
    }
}

static bool end_offer(offer *list) {
    if (list->left_out > 0) {
        ls_text_append(list->text, list->capacity, " and %zu more", list->left_out);
    }
    ls_text_append(list->text, list->capacity, ".");
    if (list->guess.best != NULL) {
        ls_text_append(list->text, list->capacity, " Did you mean %s?", list->guess.best);
    }
    return false;
}

/* The length of `name`, if the text starts with it as a whole word; else 0. */
static size_t starts_with(const char *text, const char *name) {
    size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && strchr(".[+", text[length]) != NULL ? length : 0;
}

static bool follow(reading *read, const part *piece, const char *rest);

static bool follow_member(reading *read, const part *owner, const char *name) {
    for (const ls_field *member = owner->field; member->name != NULL; member++) {
        size_t length = starts_with(name, member->name);
        if (length > 0) {
            part inner = part_member(owner, member);
            return follow(read, &inner, name + length);
        }
    }
    offer list;
    begin_offer(&list, read, name, strcspn(name, ".["));
    (void)MISTAKE(read, "%s has no field \"%s\". It has:", owner->name, list.typed);
    for (const ls_field *member = owner->field; member->name != NULL; member++) {
        add_to_offer(&list, member->name);
    }
    return end_offer(&list);
}

static bool take_number(const char **text, size_t *number) {
    const char *start = *text;
    for (*number = 0; isdigit((unsigned char)**text); (*text)++) {
        *number = *number < SIZE_MAX / 16 ? *number * 10 + (size_t)(**text - '0') : SIZE_MAX;
    }
    return *text != start;
}

/* Reads [N], [A..B] or [*]; or +N in plain bytes. */
static bool take_range(const char **text, bool is_bytes, size_t *first, size_t *last) {
    if (*(*text)++ != (is_bytes ? '+' : '[') || !take_number(text, first)) {
        return false;
    }
    *last = *first;
    if (strncmp(*text, "..", 2) == 0) {
        *text += 2;
        if (!take_number(text, last) || *last < *first) {
            return false;
        }
    }
    return is_bytes || *(*text)++ == ']';
}

static bool follow_elements(reading *read, const part *list, const char *rest) {
    size_t count = list->size / list->stride, first = 0, last = SIZE_MAX;
    bool is_bytes = list->kind == PART_BYTES;
    if (strncmp(rest, "[*]", 3) == 0 || (*rest == '.' && !is_bytes)) {
        rest += *rest == '.' ? 0 : 3;
    } else if (!take_range(&rest, is_bytes, &first, &last)) {
        return MISTAKE(read, "\"%s\" cannot be read. After %s may come %s.", read->text, list->name,
                       is_bytes ? "+N or +A..B, since it has no fields"
                                : "[N], [A..B] with the lowest first, [*] or a field");
    } else if (count == 0) {
        return MISTAKE(read, "%s has no items at this turn.", list->name);
    } else if (first >= count) {
        return MISTAKE(read, "\"%s\" is past the end: %s goes from 0 to %zu.", read->text,
                       list->name, count - 1);
    }
    for (size_t i = first; read->is_checking ? i == first : i <= last && i < count; i++) {
        part inner = part_element(list, i);
        if (!follow(read, &inner, rest)) {
            return false;
        }
    }
    return true;
}

static bool has_member(const ls_field *fields, const char *name) {
    while (fields != NULL && fields->name != NULL && strcmp(fields->name, name) != 0) {
        fields++;
    }
    return fields != NULL && fields->name != NULL;
}

static bool follow(reading *read, const part *piece, const char *rest) {
    if (*rest == '\0') {
        if (!read->is_checking) {
            part_walk(piece, read->all->visit, read->all->context);
        }
        return true;
    }
    if (piece->kind == PART_REGION && strcmp(rest, ".count") == 0 &&
        !has_member(piece->region->fields, "count")) {
        part count = part_of_count(piece->region);
        return follow(read, &count, "");
    }
    if (part_is_list(piece)) {
        return follow_elements(read, piece, rest);
    }
    if (piece->kind == PART_STRUCT) {
        return follow_member(read, piece, rest + (*rest == '.'));
    }
    return MISTAKE(read, "%s is a single value, so it has no \"%s\".", piece->name, rest);
}

static part whole_region(const selection *all, const ls_region *region) {
    return part_of_region(region,
                          all->at_largest ? region->max_count : ls_world_count(all->world, region));
}

/* A region's name may have dots in it, so the longest that fits is meant. */
static bool follow_schema(reading *read) {
    const ls_world *world = read->all->world;
    const ls_region *region, *meant = NULL;
    size_t longest = 0;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        size_t length = starts_with(read->text, region->name);
        meant = length > longest ? region : meant;
        longest = length > longest ? length : longest;
    }
    if (meant != NULL) {
        part whole = whole_region(read->all, meant);
        return follow(read, &whole, read->text + longest);
    }
    offer list;
    begin_offer(&list, read, read->text, strcspn(read->text, "["));
    (void)MISTAKE(read, "There is no region \"%s\". There are:", list.typed);
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        add_to_offer(&list, region->name);
    }
    return end_offer(&list);
}

static bool match_named(void *context, const part *piece) {
    reading *read = context;
    if (piece->kind == PART_VALUE) {
        part named = part_as_named(read->all->world, piece);
        if (starts_with(named.name, read->text) > 0) {
            read->has_named_match = true;
            follow(read, &named, "");
        }
    }
    return true;
}

static bool follow_given_names(reading *read) {
    const ls_world *world = read->all->world;
    const ls_region *region;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        if (region->name_place != NULL) {
            part whole = part_of_region(region, ls_world_count(world, region));
            part_walk(&whole, match_named, read);
            if (!read->has_named_match && starts_with(read->text, region->name) > 0) {
                ls_text_append(read->all->mistake, sizeof read->all->mistake,
                               " Dump %s as text to see the names that it gives.", region->name);
            }
        }
    }
    return read->has_named_match;
}

static bool follow_each(selection *all, bool is_checking) {
    for (const char *rest = all->text; rest != NULL;) {
        char text[LONGEST_SELECTOR + 1];
        reading read = {all, text, is_checking, false};
        rest += strspn(rest, " ");
        size_t length = strcspn(rest, ",");
        if (length > LONGEST_SELECTOR) {
            return MISTAKE(&read, "A selector has at most %d bytes.", LONGEST_SELECTOR);
        }
        ls_text_format(text, sizeof text, "%.*s", (int)length, rest);
        if (!follow_schema(&read) && !follow_given_names(&read)) {
            return false;
        }
        rest = rest[length] == ',' ? rest + length + 1 : NULL;
    }
    return true;
}

bool select_parts(selection *picked) {
    if (picked->text != NULL) {
        return follow_each(picked, true) && (picked->visit == NULL || follow_each(picked, false));
    }
    const ls_region *region;
    for (size_t i = 0;
         picked->visit != NULL && (region = ls_world_region(picked->world, i)) != NULL; i++) {
        part whole = whole_region(picked, region);
        part_walk(&whole, picked->visit, picked->context);
    }
    return true;
}
