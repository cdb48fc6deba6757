#include "trace/bots.h"

#include "base/error.h"
#include "timeline/event_codec.h"

ls_bots ls_bots_start(uint64_t seed, const ls_allocator *allocator) {
    ls_bots bots = {.command.allocator = allocator, .events.allocator = allocator};
    ls_rng_seed(&bots.rng, seed);
    return bots;
}

void ls_bots_free(ls_bots *bots) {
    ls_buffer_free(&bots->command);
    ls_buffer_free(&bots->events);
}

static bool is_away(const ls_setup *setup, int player, int64_t turn) {
    int64_t tenth = setup->turns / 10;
    return player > 0 && player == setup->players - 1 && turn >= 7 * tenth && turn < 8 * tenth;
}

static void write_roster(const ls_setup *setup, int64_t turn, ls_buffer *to) {
    for (int i = 0; i < setup->players; i++) {
        bool was_in = turn > 0 && !is_away(setup, i, turn - 1);
        if (was_in == is_away(setup, i, turn)) {
            const char *name = setup->seats != NULL ? setup->seats[i].name : "";
            uint8_t cause = LS_LEAVE_AWAY;
            ls_event join = {
                .kind = LS_EVENT_JOIN, .player = i, .data = name, .size = strlen(name)};
            ls_event leave = {.kind = LS_EVENT_LEAVE, .player = i, .data = &cause, .size = 1};
            ls_event_write(to, was_in ? &leave : &join);
        }
    }
}

ls_result ls_bots_ask(ls_bots *bots, const ls_timeline *timeline, ls_bytes *events,
                      ls_error *error) {
    const ls_game *game = ls_timeline_game(timeline);
    const ls_setup *setup = ls_timeline_setup(timeline);
    const ls_world *world = ls_timeline_world(timeline);
    const size_t most = (size_t)LS_MAX_COMMAND_SIZE;
    int64_t turn = ls_timeline_turns(timeline);
    if (!ls_buffer_reserve(&bots->command, most)) {
        return LS_FAIL_MEMORY(error);
    }
    ls_buffer_clear(&bots->events);
    write_roster(setup, turn, &bots->events);
    for (int i = 0; i < setup->players; i++) {
        ls_event event = {.kind = LS_EVENT_MESSAGE, .player = i, .data = bots->command.data};
        if (is_away(setup, i, turn)) {
            continue;
        }
        if (game->bot != NULL) {
            event.size = game->bot(world, i, &bots->rng, bots->command.data, most);
        } else if (game->input != NULL) {
            event.size = game->input(world, i, turn, bots->command.data, most);
        }
        if (event.size > 0) {
            ls_result result = ls_event_check(&event, error);
            if (result != LS_OK) {
                return result;
            }
            ls_event_write(&bots->events, &event);
        }
    }
    *events = ls_buffer_bytes(&bots->events);
    return bots->events.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}
