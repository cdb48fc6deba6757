/* The names of faults, and which of them a definition asks for. */
#include "soak/trial.h"

#define KINDS_WITH_BITS ((uint64_t)LS_FAULT_OTHER - 1)

const char *ls_soak_fault_name(int32_t index) {
    return ls_fault_type_at(index) != NULL ? ls_fault_type_at(index)->name : NULL;
}

const char *ls_fault_name(ls_fault fault) {
    for (int32_t index = 0; 1 << index < LS_FAULT_OTHER; index++) {
        if ((int32_t)fault == 1 << index) {
            return ls_soak_fault_name(index);
        }
    }
    return fault == LS_FAULT_OTHER ? "other" : NULL;
}

static bool is_word(const char *word, const char *text, size_t length) {
    return strlen(word) == length && strncmp(word, text, length) == 0;
}

static ls_result add_name(ls_fault_choice *choice, uint64_t all, const char *name, size_t length,
                          ls_error *error) {
    char known[LS_TEXT_SIZE] = "none, all";
    for (int32_t i = 0; i < choice->type_count; i++) {
        if (is_word(choice->types[i].name, name, length)) {
            choice->named |= UINT64_C(1) << i;
            return LS_OK;
        }
        ls_text_append(known, sizeof known, ", %s", choice->types[i].name);
    }
    if (is_word("all", name, length) || is_word("other", name, length)) {
        choice->enabled |= *name == 'a' ? all : all & ~KINDS_WITH_BITS;
    } else if (!is_word("none", name, length)) {
        return LS_FAIL(error, LS_ERROR_NOT_FOUND, "There is no fault \"%.*s\". There are: %s.",
                       (int)ls_min((int64_t)length, 32), name, known);
    }
    return LS_OK;
}

/* What the fault needs and does not have, or NULL. */
static const char *lack_of(const ls_fault_type *type, const ls_soak_def *def, const ls_game *game) {
    if ((type->traits & LS_NEEDS_RESTORE) != 0 && !ls_can_restore(game)) {
        return "a game with `save` and `load` beside its `checksum`";
    }
    if ((type->traits & LS_NEEDS_BOT) != 0 && game->bot == NULL) {
        return "a game with a `bot`";
    }
    return (type->traits & LS_NEEDS_SIMNET) != 0 && def->use_enet ? "the simulated network" : NULL;
}

ls_result ls_choose_faults(const ls_soak_def *def, const ls_game *game, ls_fault_choice *choice,
                           ls_error *error) {
    *choice = (ls_fault_choice){.types = ls_fault_type_at(0)};
    uint64_t all = 0;
    for (; ls_fault_type_at(choice->type_count) != NULL; choice->type_count++) {
        all |= UINT64_C(1) << choice->type_count;
    }
    /* LS_FAULTS_ALL less a few bits still means "whatever the game can take". */
    if ((def->faults & LS_FAULT_OTHER) != 0) {
        choice->enabled = all & (def->faults | ~KINDS_WITH_BITS);
    } else {
        choice->named = def->faults & KINDS_WITH_BITS;
    }
    const char *name = def->fault_names != NULL ? def->fault_names : "";
    for (; *(name += strspn(name, ", ")) != '\0'; name += strcspn(name, ", ")) {
        ls_result result = add_name(choice, all, name, strcspn(name, ", "), error);
        if (result != LS_OK) {
            return result;
        }
    }
    for (int32_t i = 0; i < choice->type_count; i++) {
        const char *lack = lack_of(&choice->types[i], def, game);
        if (lack != NULL && (choice->named >> i & 1) != 0) {
            return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "The fault \"%s\" needs %s.",
                           choice->types[i].name, lack);
        }
        choice->unfit |= (uint64_t)(lack != NULL) << i;
    }
    choice->left_out = choice->enabled & choice->unfit;
    choice->enabled = (choice->enabled | choice->named) & ~choice->unfit;
    return LS_OK;
}
