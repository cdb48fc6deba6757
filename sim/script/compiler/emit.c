/* Instructions, labels and temporaries of the function being generated. */
#include "script/compiler/operands.h"

static void check_frame(mana_program *program, uint64_t words) {
    if (words > MANA_MAX_FRAME_WORDS) {
        ls_mana_give_up(
            program->context,
            "this function is too large: its locals and temporaries can hold at most %d "
            "values",
            MANA_MAX_FRAME_WORDS);
    }
}

void ls_mana_emit_indexed(mana_program *program, mana_opcode op, int32_t a, int32_t b,
                          int32_t index, int32_t items) {
    mana_context *context = program->context;
    mana_image *image = program->image;
    mana_instruction instruction = {(uint16_t)op, (uint16_t)a, b, index, items};
    mana_line line = {ls_mana_file(context, context->at.file), context->at.line};
    check_frame(program, program->body.local_words);
    MANA_APPEND(context, image->code, image->code_count, instruction);
    MANA_APPEND(context, image->lines, image->line_count, line);
}

void ls_mana_emit(mana_program *program, mana_opcode op, int32_t a, int32_t b, int32_t c) {
    ls_mana_emit_indexed(program, op, a, b, c, 0);
}

bool ls_mana_redirect(mana_program *program, int32_t temporary, int32_t to) {
    mana_image *image = program->image;
    mana_instruction *last = &image->code[image->code_count - 1];
    if (temporary < MANA_FIRST_TEMPORARY || program->body.last_label == image->code_count ||
        ls_mana_operand_kinds[last->op][0] != OPERAND_OUT || last->a != temporary) {
        return false;
    }
    last->a = (uint16_t)to;
    return true;
}

int32_t ls_mana_temporary(mana_program *program, uint32_t words) {
    mana_body *body = &program->body;
    check_frame(program, (uint64_t)body->temporaries + words);
    body->temporaries += words;
    if (body->temporaries > body->most_temporaries) {
        body->most_temporaries = body->temporaries;
    }
    return (int32_t)(MANA_FIRST_TEMPORARY + body->temporaries - words);
}

void ls_mana_keep(mana_program *program, int32_t first, uint32_t words) {
    program->body.temporaries = (uint32_t)(first - MANA_FIRST_TEMPORARY);
    ls_mana_temporary(program, words);
}

int32_t ls_mana_label(mana_program *program) {
    mana_body *body = &program->body;
    MANA_APPEND(program->context, body->labels, body->label_count, body->entry);
    return (int32_t)body->label_count - 1;
}

void ls_mana_place_label(mana_program *program, int32_t label) {
    program->body.last_label = program->image->code_count;
    program->body.labels[label] = program->image->code_count;
}

void ls_mana_begin_body(mana_program *program, const mana_symbol *function) {
    program->body = (mana_body){.symbol = function,
                                .entry = program->image->code_count,
                                .local_words = function == NULL ? 1 : function->words,
                                .break_label = MANA_NO_LABEL,
                                .continue_label = MANA_NO_LABEL};
    ls_mana_emit(program, OP_CLEAR, (int32_t)program->body.local_words, 0, 0);
}

static void cut(mana_image *image, uint32_t first, uint32_t count) {
    uint32_t after = image->code_count - first - count;
    memmove(&image->code[first], &image->code[first + count], after * sizeof *image->code);
    memmove(&image->lines[first], &image->lines[first + count], after * sizeof *image->lines);
    image->code_count -= count;
    image->line_count -= count;
}

/* Completes the CLEAR at the start, or removes it. Returns how far the code has moved. */
static uint32_t settle_clear(mana_program *program) {
    const mana_body *body = &program->body;
    mana_instruction *clear = &program->image->code[body->entry];
    clear->b = (int32_t)(body->local_words - clear->a);
    if (body->must_clear && clear->b > 0) {
        return 0;
    }
    cut(program->image, body->entry, 1);
    return 1;
}

static void fix_up(const mana_body *body, mana_instruction *instruction, uint32_t moved) {
    for (int which = 0; which < MANA_OPERANDS; which++) {
        uint8_t kind = ls_mana_operand_kinds[instruction->op][which];
        int32_t value = mana_get_operand(instruction, which);
        if (kind == OPERAND_TARGET) {
            value = (int32_t)(body->labels[value] - moved);
        } else if ((kind == OPERAND_OUT || kind == OPERAND_REGISTER) &&
                   value >= MANA_FIRST_TEMPORARY) {
            value += (int32_t)body->local_words - MANA_FIRST_TEMPORARY;
        }
        mana_set_operand(instruction, which, value);
    }
}

void ls_mana_end_body(mana_program *program) {
    mana_context *context = program->context;
    mana_image *image = program->image;
    const mana_body *body = &program->body;
    const mana_symbol *symbol = body->symbol;
    check_frame(program, body->local_words + body->most_temporaries);
    uint32_t moved = settle_clear(program);
    if (symbol != NULL && symbol->kind == SYMBOL_ACTION && !symbol->used) {
        /* A module's action that no actor has: checked, but none may have room for its variables.
         */
        cut(image, body->entry, image->code_count - body->entry - 1);
    }
    for (uint32_t at = body->entry; at < image->code_count; at++) {
        fix_up(body, &image->code[at], moved);
    }
    mana_function row = {.name = symbol == NULL ? 0 : ls_mana_string(context, symbol->full_name),
                         .entry = body->entry,
                         .length = image->code_count - body->entry,
                         .frame_words = body->local_words + body->most_temporaries};
    row.locals = ls_mana_add_struct(program, NULL, body->locals, body->local_words);
    MANA_APPEND(context, image->functions, image->function_count, row);
}
