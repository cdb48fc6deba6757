#include "save/losses.h"

#include "base/error.h"

typedef struct loss {
    char name[LS_LOSS_NAME_SIZE];
    char reason[256];
    bool waived;
} loss;

static size_t count_of(const ls_losses *losses) {
    return losses->list.size / sizeof(loss);
}

static loss *loss_at(const ls_losses *losses, size_t index) {
    return (loss *)losses->list.data + index;
}

bool ls_name_is_under(const char *name, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

void ls_losses_add(ls_losses *losses, const char *name, const char *reason, ...) {
    for (size_t i = count_of(losses); i-- > 0;) {
        if (!loss_at(losses, i)->waived && strcmp(loss_at(losses, i)->name, name) == 0) {
            return;
        }
    }
    loss added = {0};
    ls_text_format(added.name, sizeof added.name, "%s", name);
    va_list arguments;
    va_start(arguments, reason);
    ls_text_vformat(added.reason, sizeof added.reason, reason, arguments);
    va_end(arguments);
    ls_write_bytes(&losses->list, &added, sizeof added);
}

void ls_losses_waive(ls_losses *losses, const char *name) {
    for (size_t i = 0; i < count_of(losses); i++) {
        loss *found = loss_at(losses, i);
        found->waived = found->waived || ls_name_is_under(found->name, name);
    }
}

ls_result ls_losses_check(const ls_losses *losses, ls_error *error) {
    for (size_t i = 0; i < count_of(losses); i++) {
        const loss *found = loss_at(losses, i);
        if (!found->waived) {
            return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                           "This build cannot carry over the save's %s: %s.", found->name,
                           found->reason);
        }
    }
    return losses->list.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

void ls_losses_free(ls_losses *losses) {
    ls_buffer_free(&losses->list);
}
