/* Proves what the interpreter does not check: every operand lies inside its frame or table, and
 * control never runs off a function. Values are untyped, so whatever is read from memory (a
 * reference, a return link, an actor, a string) is checked where it is used. */
#include "script/image/image.h"

static bool spans(int64_t first, int64_t count, int64_t limit) {
    return first >= 0 && count >= 0 && first + count <= limit;
}

static bool is_struct(const mana_image *image, uint32_t type) {
    return type < image->type_count && image->types[type].kind == KIND_STRUCT;
}

static bool is_short_string(const mana_image *image, uint32_t index, size_t most) {
    return index < image->strings.count && strnlen(mana_string(image, index), most + 1) <= most;
}

static void raise_to(uint32_t *most, uint32_t value) {
    *most = value > *most ? value : *most;
}

static bool fields_fit(const mana_image *image, uint32_t index) {
    const mana_type *type = &image->types[index];
    for (uint32_t i = 0; i < type->count; i++) {
        const mana_field *field = &image->fields[type->first + i];
        if (field->name >= image->strings.count || field->type >= index ||
            !spans(field->offset, image->types[field->type].words, type->words)) {
            return false;
        }
    }
    return true;
}

static bool types_are_sound(const mana_image *image) {
    uint32_t next_field = 0;
    for (uint32_t i = 0; i < image->type_count; i++) {
        const mana_type *type = &image->types[i];
        bool sound = false;
        if (i < TYPE_PLAIN_COUNT) {
            sound = type->kind == i && type->words == (i != TYPE_VOID);
        } else if (type->kind == KIND_ARRAY) {
            sound = type->first < i && type->words != 0 &&
                    (uint64_t)image->types[type->first].words * type->count == type->words;
        } else if (type->kind == KIND_STRUCT) {
            sound = type->first == next_field &&
                    spans(type->first, type->count, image->field_count) && fields_fit(image, i);
            next_field += type->count;
        }
        if (!sound || type->name >= image->strings.count || type->words > MANA_MAX_DATA_WORDS) {
            return false;
        }
    }
    return is_struct(image, image->globals);
}

static bool functions_are_sound(mana_image *image) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < image->function_count; i++) {
        const mana_function *function = &image->functions[i];
        if (function->name >= image->strings.count || function->entry != next ||
            function->length == 0 || !spans(next, function->length, image->code_count) ||
            function->frame_words == 0 || function->frame_words > MANA_MAX_FRAME_WORDS ||
            !is_struct(image, function->locals) ||
            image->types[function->locals].words > function->frame_words) {
            return false;
        }
        for (uint32_t end = next + function->length; next < end; next++) {
            image->function_at[next] = i;
        }
        raise_to(&image->frame_words, function->frame_words);
    }
    return next == image->code_count && next > 0;
}

static bool names_are_sound(mana_image *image) {
    for (uint32_t i = 0; i < image->native_count; i++) {
        const mana_native *native = &image->natives[i];
        if (i == MANA_MAX_NATIVES || native->name >= image->strings.count ||
            !is_short_string(image, native->signature, MANA_MAX_SIGNATURE_SIZE) ||
            !ls_mana_parse_signature(mana_string(image, native->signature), &image->shapes[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < image->selector_count; i++) {
        const mana_selector *selector = &image->selectors[i];
        if (selector->name >= image->strings.count ||
            selector->argument_words > MANA_MAX_ACTION_WORDS) {
            return false;
        }
        raise_to(&image->argument_words, selector->argument_words);
    }
    return true;
}

static bool actions_are_sound(const mana_image *image, const mana_role *role) {
    const mana_action *actions = image->actions + role->first_action;
    for (uint32_t i = 0; i < role->action_count; i++) {
        if (actions[i].selector >= image->selector_count ||
            actions[i].function >= image->function_count ||
            (i > 0 && actions[i].selector <= actions[i - 1].selector) ||
            image->selectors[actions[i].selector].argument_words >=
                image->functions[actions[i].function].frame_words) {
            return false;
        }
    }
    return true;
}

static bool roles_are_sound(mana_image *image) {
    uint32_t next_action = 0;
    for (uint32_t i = 0; i < image->role_count; i++) {
        const mana_role *role = &image->roles[i];
        if (role->name >= image->strings.count || role->is_phantom > 1 ||
            !is_struct(image, role->variables) || role->first_action != next_action ||
            !spans(next_action, role->action_count, image->action_count) ||
            !actions_are_sound(image, role)) {
            return false;
        }
        next_action += role->action_count;
        raise_to(&image->member_words, image->types[role->variables].words);
    }
    return true;
}

/* How many things an operand of this kind can name. */
static int64_t limit_of(const mana_image *image, const mana_function *function, uint8_t kind) {
    switch (kind) {
    case OPERAND_OUT:
    case OPERAND_REGISTER:
        return function->frame_words;
    case OPERAND_GLOBAL:
        return image->global_words;
    case OPERAND_MEMBER:
        return image->member_words;
    case OPERAND_FUNCTION:
        return image->function_count;
    case OPERAND_NATIVE:
        return image->native_count;
    case OPERAND_SELECTOR:
        return image->selector_count;
    case OPERAND_STRING:
        return image->strings.count;
    default:
        return MANA_MAX_DATA_WORDS + 1;
    }
}

static bool operands_fit(const mana_image *image, const mana_function *function,
                         const mana_instruction *instruction) {
    for (int which = 0; which < MANA_OPERANDS; which++) {
        uint8_t kind = ls_mana_operand_kinds[instruction->op][which];
        int64_t value = mana_get_operand(instruction, which);
        bool fits = kind == OPERAND_TARGET ? spans(value - function->entry, 1, function->length)
                                           : spans(value, 1, limit_of(image, function, kind));
        if (!fits && kind != OPERAND_VALUE) {
            return false;
        }
    }
    return true;
}

/* For the instructions that reach a run of words. */
static bool runs_fit(const mana_image *image, const mana_function *function,
                     const mana_instruction *instruction) {
    uint32_t b = (uint32_t)instruction->b;
    uint32_t frame = function->frame_words;
    switch (instruction->op) {
    case OP_GET_GLOBAL_AT:
    case OP_SET_GLOBAL_AT:
    case OP_GET_MEMBER_AT:
    case OP_SET_MEMBER_AT:
    case OP_GET_LOCAL_AT:
    case OP_SET_LOCAL_AT:
        return spans(b, instruction->d,
                     limit_of(image, function, ls_mana_operand_kinds[instruction->op][1]));
    case OP_CLEAR:
    case OP_RETURN_MANY:
        return spans(instruction->a, b, frame);
    case OP_CALL:
        return instruction->a > 0; /* so each call takes stack, and a walk down the links ends */
    case OP_NATIVE:
        return spans(instruction->a, mana_call_words(image->shapes[b]), frame);
    case OP_PRINT:
        return is_short_string(image, b, MANA_MAX_PRINT_ARGUMENTS) &&
               spans(instruction->a, 1 + (int64_t)strlen(mana_string(image, b)), frame);
    case OP_REQUEST:
    case OP_AWAIT_START:
    case OP_AWAIT_COMPLETION:
        return spans(instruction->a, 2 + image->selectors[b].argument_words, frame);
    default:
        return true;
    }
}

static bool code_is_sound(mana_image *image, const mana_function *function) {
    mana_instruction *code = image->code + function->entry;
    for (uint32_t i = 0; i < function->length; i++) {
        if (!operands_fit(image, function, &code[i]) || !runs_fit(image, function, &code[i])) {
            return false;
        }
        if (code[i].op == OP_CALL) {
            /* All that a call and its return need, without a look at the function table. */
            const mana_function *callee = &image->functions[code[i].b];
            code[i].b = (int32_t)(code[i].a + callee->frame_words);
            code[i].c = (int32_t)callee->entry;
            code[i].d = (int32_t)function->frame_words;
        }
    }
    uint16_t last = code[function->length - 1].op;
    return last == OP_END || last == OP_RETURN || last == OP_RETURN_MANY || last == OP_JUMP;
}

const char *ls_mana_image_verify(mana_image *image) {
    if (!types_are_sound(image)) {
        return "a type is malformed";
    }
    image->global_words = image->types[image->globals].words;
    if (!functions_are_sound(image)) {
        return "a function is malformed";
    }
    if (!names_are_sound(image)) {
        return "a native or an action's name is malformed";
    }
    if (!roles_are_sound(image)) {
        return "an actor is malformed";
    }
    for (uint32_t i = 0; i < image->function_count; i++) {
        if (!code_is_sound(image, &image->functions[i])) {
            return "an instruction reaches outside its function or its data";
        }
    }
    bool lines_fit = image->line_count == image->code_count;
    for (uint32_t i = 0; i < image->line_count; i++) {
        lines_fit = lines_fit && image->lines[i].file < image->files.count;
    }
    return lines_fit ? NULL : "its line numbers are malformed";
}
