#include "bot_match.h"

#include <string.h>

ls_timeline *bot_match_create(int32_t players, uint64_t seed, const char *settings,
                              skirmish_options *options, ls_error *error) {
    ls_setup setup = {
        .seed = seed, .players = players, .settings = settings, .settings_size = strlen(settings)};
    ls_timeline_def def = {.game = &skirmish_game, .setup = &setup, .context = options};
    return ls_timeline_create(&def, error);
}

ls_result bot_match_advance(ls_timeline *timeline) {
    const ls_world *world = ls_timeline_world(timeline);
    const ls_setup *setup = ls_world_setup(world);
    int64_t turn = ls_timeline_turns(timeline);
    ls_rng rng;
    ls_rng_seed(&rng, setup->seed << 32 | (uint64_t)turn);

    ls_event events[SKIRMISH_MAX_ARMIES];
    uint8_t commands[32768];
    size_t count = 0;
    size_t used = 0;
    for (int32_t player = 0; player < setup->players && player < SKIRMISH_MAX_ARMIES; player++) {
        size_t size =
            skirmish_game.bot(world, player, &rng, commands + used, sizeof commands - used);
        if (turn == 0 || size > 0) {
            events[count++] = (ls_event){.kind = turn == 0 ? LS_EVENT_JOIN : LS_EVENT_MESSAGE,
                                         .player = player,
                                         .data = commands + used,
                                         .size = size};
            used += size;
        }
    }
    return ls_timeline_advance(timeline, events, count, NULL);
}
