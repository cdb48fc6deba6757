#include "save/upgrade.h"

#include "base/error.h"
#include "save/regions.h"
#include "timeline/rewrite.h"
#include "world/place.h"

#include <inttypes.h>

uint32_t ls_upgrade_version(const ls_upgrade *old) {
    return old->version;
}

size_t ls_upgrade_count(const ls_upgrade *old, const char *region) {
    const ls_store *store = ls_world_find(old->saved, region);
    return store != NULL ? store->count : 0;
}

int64_t ls_upgrade_value(ls_upgrade *old, const char *region, size_t item, const char *field) {
    int64_t value;
    if (!ls_world_value(old->saved, region, item, field, &value) && old->failure.code == LS_OK) {
        ls_error_set(&old->failure, LS_ERROR_NOT_FOUND,
                     "The game's `upgrade` reads %s[%zu]%s%s, and the save of version %" PRIu32
                     " has no such value.",
                     region, item, field[0] != '\0' ? "." : "", field, old->version);
    }
    return value;
}

const void *ls_upgrade_bytes(const ls_upgrade *old, const char *region, size_t item,
                             const char *field, size_t *size) {
    ls_span span;
    bool found = ls_place_find_field(old->saved, region, item, field, &span);
    if (size != NULL) {
        *size = found ? span.size : 0;
    }
    return found ? span.store->live + span.offset : NULL;
}

void ls_upgrade_rename(ls_upgrade *old, const char *old_name, const char *new_name) {
    const ls_store *from = ls_world_find(old->saved, old_name);
    ls_store *to = ls_world_find(old->world, new_name);
    if (to == NULL || to->internal) {
        if (old->failure.code == LS_OK) {
            ls_error_set(&old->failure, LS_ERROR_NOT_FOUND,
                         "The game's `upgrade` renames %s to %s, and has no such region.", old_name,
                         new_name);
        }
    } else if (from != NULL) {
        ls_carry_region(to, old->saved, from, &old->losses);
    }
}

void ls_upgrade_waive(ls_upgrade *old, const char *name) {
    ls_losses_waive(&old->losses, name);
    old->objects_are_waived = old->objects_are_waived || ls_name_is_under("ls.saved", name);
}

bool ls_upgrade_is_due(const ls_upgrade *upgrade) {
    const ls_game *game = ls_timeline_game(upgrade->timeline);
    return game->upgrade != NULL && upgrade->version < game->version;
}

static ls_result call_game(ls_upgrade *upgrade, ls_error *error) {
    const ls_outcome *outcome = ls_world_outcome(upgrade->world);
    bool had_failed = outcome->state == LS_OUTCOME_FAILED;
    ls_result result = ls_timeline_game(upgrade->timeline)->upgrade(upgrade->world, upgrade);
    if (upgrade->failure.code != LS_OK) {
        return LS_FAIL(error, upgrade->failure.code, "%s", upgrade->failure.text);
    }
    if (!had_failed && outcome->state == LS_OUTCOME_FAILED) {
        return LS_FAIL(error, LS_ERROR_GAME,
                       "The game refuses the save of version %" PRIu32 ": %.*s", upgrade->version,
                       (int)sizeof outcome->message, outcome->message);
    }
    if (result != LS_OK) {
        return LS_FAIL(error, result < 0 ? result : LS_ERROR_GAME,
                       "The game's `upgrade` gave %s for the save of version %" PRIu32 ".",
                       ls_result_name(result), upgrade->version);
    }
    return LS_OK;
}

ls_result ls_upgrade_run(ls_upgrade *upgrade, ls_error *error) {
    ls_result result = ls_carry_regions(upgrade->world, upgrade->saved, &upgrade->losses, error);
    if (result == LS_OK && ls_upgrade_is_due(upgrade)) {
        result = call_game(upgrade, error);
    }
    result = result == LS_OK ? ls_losses_check(&upgrade->losses, error) : result;
    ls_losses_free(&upgrade->losses);
    return result == LS_OK
               ? ls_timeline_renew_objects(upgrade->timeline, !upgrade->objects_are_waived, error)
               : result;
}
