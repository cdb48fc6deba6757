#include "outline.h"

#include "base/text.h"

enum {
    LINE_WIDTH = 100,
    INDENT = 6,
    VALUES_IN_A_ROW = 16,
    FEWEST_FOLDED = 4
};

typedef struct outline {
    const ls_world *world;
    const uint8_t *region; /* its first byte */
    size_t rows_left;
    size_t left_out;
    size_t column;
    char word[PART_NAME_SIZE + PART_TEXT_SIZE]; /* what must stay on one line, not yet printed */
} outline;

static void end_word(outline *out) {
    size_t length = strlen(out->word);
    if (out->column > INDENT && out->column + 1 + length > LINE_WIDTH) {
        printf("\n%*s", INDENT, "");
        out->column = INDENT;
    } else if (out->column > 0) {
        out->column += (size_t)printf(" ");
    }
    out->column += (size_t)printf("%s", out->word);
    out->word[0] = '\0';
}

#define ADD(out, ...) ls_text_append((out)->word, sizeof(out)->word, __VA_ARGS__)

static void end_row(outline *out) {
    end_word(out);
    putchar('\n');
    out->column = 0;
}

/* How many elements from `first` on are the same as it. */
static size_t run_at(const outline *out, const part *list, size_t first, size_t end) {
    const uint8_t *start = out->region + list->offset + first * list->stride;
    size_t length = 1;
    while (first + length < end &&
           memcmp(start, start + length * list->stride, list->stride) == 0) {
        length++;
    }
    return length;
}

static void add_part(outline *out, const part *piece);

static void add_elements(outline *out, const part *list, size_t first, size_t end) {
    for (size_t i = first, run; i < end; i += run) {
        part inner = part_element(list, i);
        if (i > first) {
            end_word(out);
        }
        add_part(out, &inner);
        run = run_at(out, list, i, end);
        run = run >= FEWEST_FOLDED ? run : 1;
        if (run > 1) {
            ADD(out, " (x%zu)", run);
        }
    }
}

static void add_members(outline *out, const part *owner) {
    for (const ls_field *member = owner->field; member->name != NULL; member++) {
        part inner = part_member(owner, member);
        if (member != owner->field) {
            end_word(out);
        }
        ADD(out, "%s=", member->name);
        add_part(out, &inner);
    }
}

static void add_part(outline *out, const part *piece) {
    const uint8_t *bytes = out->region + piece->offset;
    if (piece->kind == PART_STRUCT) {
        ADD(out, "{");
        add_members(out, piece);
        ADD(out, "}");
    } else if (part_is_list(piece)) {
        ADD(out, "[");
        add_elements(out, piece, 0, piece->size / piece->stride);
        ADD(out, "]");
    } else if (piece->region->fields == NULL) {
        ADD(out, "%02x", *bytes);
    } else {
        char text[PART_TEXT_SIZE];
        part_format(piece, bytes, text);
        ADD(out, "%s", text);
    }
}

static void print_items(outline *out, const part *whole) {
    size_t count = whole->size / whole->stride, first = 0;
    bool has_values = part_element(whole, 0).kind == PART_VALUE;
    for (size_t length; first < count && out->rows_left > 0; first += length, out->rows_left--) {
        length = run_at(out, whole, first, count);
        bool is_mixed = has_values && length < VALUES_IN_A_ROW && first + length < count;
        if (is_mixed) {
            length = count - first < VALUES_IN_A_ROW ? count - first : VALUES_IN_A_ROW;
        }
        if (length > 1) {
            ADD(out, "  [%zu..%zu]%s", first, first + length - 1, is_mixed ? "" : " each");
        } else {
            ADD(out, "  [%zu]", first);
        }
        end_word(out);
        if (is_mixed) {
            add_elements(out, whole, first, first + length);
        } else {
            part item = part_element(whole, first);
            (item.kind == PART_STRUCT ? add_members : add_part)(out, &item);
        }
        end_row(out);
    }
    out->left_out = count - first;
}

static bool print_named(void *context, const part *piece) {
    outline *out = context;
    part named = part_as_named(out->world, piece);
    if (part_is_single(&named) && part_is_worth_listing(&named, out->region + named.offset)) {
        out->left_out += out->rows_left == 0;
        if (out->rows_left > 0) {
            out->rows_left--;
            ADD(out, "  %s = ", named.name);
            add_part(out, &named);
            end_row(out);
        }
    }
    return true;
}

void outline_print(const ls_world *world, const part *piece, size_t most_rows) {
    const ls_region *region = piece->region;
    size_t count = ls_world_count(world, region);
    outline out = {world, ls_world_read(world, region), .rows_left = most_rows};
    if (piece->kind == PART_COUNT) {
        printf("%s = %zu\n", piece->name, count);
        return;
    }
    if (piece->kind == PART_REGION) {
        printf("%s: %zu item%s%s\n", piece->name, count, count == 1 ? "" : "s",
               region->fields == NULL ? " without fields, in hex" : "");
    }
    if (region->name_place != NULL && !part_is_single(piece)) {
        part_walk(piece, print_named, &out);
    } else if (piece->kind == PART_REGION) {
        print_items(&out, piece);
    } else {
        part named = part_as_named(world, piece);
        ADD(&out, "%s =", named.name);
        end_word(&out);
        add_part(&out, &named);
        end_row(&out);
    }
    if (out.left_out > 0) {
        printf("  and %zu more: select %s to see all\n", out.left_out, region->name);
    }
}
