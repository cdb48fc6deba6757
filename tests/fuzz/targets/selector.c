/* The input is a selector for the census game's world, and perhaps a newline and a condition. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"

#include "condition.h"
#include "selector.h"
#include "tools/replay/census.h"

#include <lockstep/timeline.h>

#include <stdlib.h>

typedef struct search {
    const ls_world *world;
    condition test;
} search;

static bool try_part(void *context, const part *piece) {
    const search *sought = context;
    uint64_t count;
    const uint8_t *bytes = part_find(sought->world, piece, &count);
    require(bytes != NULL, "A part that is picked lies within its region.");
    require_clean(piece->name);
    if (part_is_single(piece)) {
        char text[PART_TEXT_SIZE];
        part_format(piece, bytes, text);
        require_clean(text);
        selection again = {.world = sought->world, .text = piece->name};
        require(select_parts(&again), "A value's name is a selector.");
        condition opposite = sought->test;
        opposite.if_less = !opposite.if_less;
        opposite.if_equal = !opposite.if_equal;
        opposite.if_greater = !opposite.if_greater;
        require(condition_holds(&sought->test, piece, bytes) !=
                    condition_holds(&opposite, piece, bytes),
                "A condition holds, or else its opposite does.");
    }
    return true;
}

bool fuzz_selector(ls_bytes input) {
    char *text = calloc(input.size + 2, 1);
    ls_timeline *timeline = ls_timeline_create(&(ls_timeline_def){.game = &census_game}, NULL);
    require(text != NULL && timeline != NULL, "There is memory.");
    if (input.size > 0) {
        memcpy(text, input.data, input.size);
    }
    char *line_end = text + strcspn(text, "\n");
    *line_end = '\0';
    search sought = {ls_timeline_world(timeline), condition_read(line_end + 1)};
    selection picked = {sought.world, text, .visit = try_part, .context = &sought};
    bool accepted = select_parts(&picked);
    if (!accepted) {
        require(picked.mistake[0] != '\0', "A refusal has its cause.");
        require_clean(picked.mistake);
    }
    ls_timeline_destroy(timeline);
    free(text);
    return accepted;
}
