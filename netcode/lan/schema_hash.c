#include "lan/schema_hash.h"

#include "base/error.h"
#include "protocol/peers/outline.h"
#include "timeline/driver.h"

ls_result ls_schema_hash_of(const ls_game *game, void *context, ls_allocator allocator,
                            uint64_t *hash, ls_buffer *outline, ls_error *error) {
    ls_setup setup = {.players = 2, .max_players = 2, .turn_rate = 30, .schema_only = true};
    ls_timeline_def def = {
        .game = game, .setup = &setup, .context = context, .allocator = allocator};
    ls_error failure;
    ls_timeline *trial = ls_timeline_create(&def, &failure);
    if (trial == NULL && (failure.code == LS_ERROR_SCHEMA || failure.code == LS_ERROR_MEMORY)) {
        return LS_FAIL(error, failure.code, "%s", failure.text);
    }
    *hash = trial != NULL ? ls_timeline_schema_hash(trial) : 0;
    if (trial != NULL && outline != NULL) {
        ls_outline_write(outline, ls_timeline_world(trial));
    }
    ls_timeline_destroy(trial);
    return outline != NULL && outline->failed ? LS_FAIL_MEMORY(error) : LS_OK;
}
