#include "protocol/peers/outline.h"

#include "base/text.h"

enum {
    STRETCHES = 64,
    LINE_SIZE = 160
};

static const char *type_name(ls_type type) {
    static const char *const NAMES[] = {"",     "i8",  "u8",   "i16",  "u16",   "i32",
                                        "u32",  "i64", "u64",  "fix",  "angle", "bool",
                                        "char", "id",  "vec2", "vec3", "rng",   "struct"};
    return NAMES[type];
}

/* A struct's own line follows its members, so that the member which changed its size is named. */
static void write_fields(ls_buffer *to, const char *owner, const ls_field *field) {
    for (; field != NULL && field->name != NULL; field++) {
        char line[LINE_SIZE];
        ls_text_format(line, sizeof line, "%s%s%s", owner, field->name[0] != '\0' ? "." : "",
                       field->name);
        if (field->type == LS_TYPE_STRUCT) {
            write_fields(to, line, field->fields);
        }
        ls_text_append(line, sizeof line, " (%s", type_name(field->type));
        size_t row_size = field->row_size != 0 ? field->row_size : field->size;
        if (field->row_size != 0) {
            ls_text_append(line, sizeof line, "[%zu]", field->size / row_size);
        }
        if (row_size > field->element_size) {
            ls_text_append(line, sizeof line, "[%zu]", row_size / field->element_size);
        }
        ls_text_append(line, sizeof line, ")");
        ls_write_text(to, line);
    }
}

void ls_outline_write(ls_buffer *to, const ls_world *world) {
    const ls_region *region;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        char line[LINE_SIZE];
        ls_text_format(line, sizeof line, "the region %s%s", region->name,
                       region->survives_rewind ? " (survives a rewind)" : "");
        ls_write_text(to, line);
        write_fields(to, region->name, region->fields);
        ls_text_format(line, sizeof line, "the end of %s (%zu bytes an item)", region->name,
                       region->item_size);
        ls_write_text(to, line);
    }
}

/* Takes this many lines, or as many as are left. */
static ls_bytes take_lines(ls_reader *lines, uint64_t count) {
    ls_reader start = *lines;
    for (; count > 0 && lines->left > 0; count--) {
        ls_read_blob(lines, LINE_SIZE);
    }
    return ls_read_span(&start, start.left - lines->left);
}

static uint32_t hash_of_lines(ls_reader *lines, uint64_t count) {
    ls_bytes stretch = take_lines(lines, count);
    return (uint32_t)ls_hash(stretch.data, stretch.size);
}

static ls_reader lines_from(ls_bytes outline, uint64_t first) {
    ls_reader lines = ls_reader_over(outline);
    take_lines(&lines, first);
    return lines;
}

static void read_line(ls_bytes outline, uint64_t index, char line[LINE_SIZE]) {
    ls_reader lines = lines_from(outline, index);
    ls_read_text(&lines, line, LINE_SIZE);
    if (lines.failed) {
        ls_text_format(line, LINE_SIZE, "no more regions");
    }
}

void ls_outline_answer(ls_bytes outline, const ls_schema_question *question, ls_buffer *to) {
    ls_schema_question_write(to, question);
    if (question->count == 1) {
        char line[LINE_SIZE];
        read_line(outline, question->first, line);
        ls_write_text(to, line);
    } else if (question->count > 1) {
        ls_reader lines = lines_from(outline, question->first);
        for (int i = 0; i < STRETCHES; i++) {
            ls_write_u32(to, hash_of_lines(&lines, question->count / STRETCHES));
        }
    }
}

/* The first difference lies within the caller's lines, or just after them. */
static ls_schema_question first_question(ls_bytes outline) {
    ls_schema_question question = {.count = STRETCHES};
    while (lines_from(outline, question.count - 1).left > 0) {
        question.count *= STRETCHES;
    }
    return question;
}

/* False if no stretch differs. */
static bool narrow(ls_schema_question *question, ls_bytes outline, ls_reader *answer) {
    ls_reader lines = lines_from(outline, question->first);
    uint64_t count = question->count / STRETCHES;
    for (uint64_t i = 0; i < STRETCHES; i++) {
        if (ls_read_u32(answer) != hash_of_lines(&lines, count)) {
            *question = (ls_schema_question){question->first + i * count, count};
            return !answer->failed;
        }
    }
    return false;
}

static void name_difference(ls_inquiry *inquiry, ls_bytes outline, ls_reader *answer) {
    char theirs[LINE_SIZE];
    char ours[LINE_SIZE];
    ls_read_text(answer, theirs, sizeof theirs);
    read_line(outline, inquiry->question.first, ours);
    if (!answer->failed) {
        ls_text_append(inquiry->refusal.text, sizeof inquiry->refusal.text,
                       " The first difference: the match has %s, and the caller %s.", theirs, ours);
    }
}

bool ls_inquiry_take(ls_inquiry *inquiry, ls_bytes outline, ls_error *refusal, ls_reader *answer) {
    ls_schema_question *asked = &inquiry->question;
    ls_schema_question answered;
    ls_schema_question_read(answer, &answered);
    if (answer->failed || refusal->code != LS_ERROR_OTHER_GAME) {
        return false;
    }
    if (asked->count == 0) {
        *inquiry = (ls_inquiry){first_question(outline), *refusal};
        return true;
    }
    if (answered.first != asked->first || answered.count != asked->count) {
        return true;
    }
    if (asked->count == 1) {
        name_difference(inquiry, outline, answer);
    } else if (narrow(asked, outline, answer)) {
        return true;
    }
    *refusal = inquiry->refusal;
    return false;
}
