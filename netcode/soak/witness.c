/* Invariants 1, 2 and 4, checked from what each peer's `step` is given and from what its
 * application is told. None of the protocol's checksums or counts is trusted. */
#include "soak/arena.h"

#include "base/memory.h"

#include <lockstep/replay.h>

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

typedef struct history_entry {
    uint64_t world; /* before the turn */
    uint64_t events;
} history_entry;

typedef struct sighted_event {
    int32_t player;
    bool is_join;
    uint64_t value; /* a command's hash, or the life of the one who joins, plus 1 */
} sighted_event;

static uint64_t hash_world(const ls_world *world, size_t *size) {
    uint64_t hash = 0;
    const ls_region *region = NULL;
    *size = 0;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        size_t bytes = ls_world_count(world, region) * region->item_size;
        hash = XXH3_64bits_withSeed(ls_world_read(world, region), bytes, hash + 1);
        *size += bytes;
    }
    return hash;
}

/* The arena names its peers "peer MACHINE/LIFE". */
static uint64_t life_in(const ls_event *join) {
    char name[LS_NAME_SIZE];
    ls_text_format(name, sizeof name, "%.*s", (int)join->size, (const char *)join->data);
    const char *slash = strchr(name, '/');
    return slash != NULL ? strtoull(slash + 1, NULL, 10) + 1 : 0;
}

static void sight(ls_arena_peer *peer, const ls_world *world, const ls_turn *turn) {
    ls_sighting *sighting = &peer->sightings[turn->number % LS_WITNESSED_TURNS];
    sighting->turn = turn->number;
    sighting->world = hash_world(world, &peer->world_bytes);
    sighting->events = 0;
    ls_buffer_clear(&sighting->entries);
    for (const ls_event *event = turn->events; event != turn->events + turn->event_count; event++) {
        uint64_t content = XXH3_64bits(event->data, event->size);
        uint64_t facts[] = {content, (uint64_t)event->kind, (uint64_t)event->player};
        sighting->events = XXH3_64bits_withSeed(facts, sizeof facts, sighting->events);
        if (event->kind == LS_EVENT_JOIN || event->kind == LS_EVENT_MESSAGE) {
            bool is_join = event->kind == LS_EVENT_JOIN;
            sighted_event entry = {event->player, is_join, is_join ? life_in(event) : content};
            ls_write_bytes(&sighting->entries, &entry, sizeof entry);
        }
    }
}

/* The allocator's context is the only thing in a world that is the harness's own. */
void ls_witness_step(ls_world *world, const ls_turn *turn) {
    ls_arena_peer *peer = ls_world_allocator(world)->context;
    if (!peer->unwatched && peer->sightings == NULL) {
        peer->sightings = ls_allocate_array(NULL, LS_WITNESSED_TURNS, sizeof(ls_sighting));
    }
    if (peer->sightings != NULL && turn->number >= peer->checked) {
        sight(peer, world, turn);
    }
    peer->spent += peer->step_cost;
    peer->arena->def.game->step(world, turn);
}

void ls_witness_took_world(void *context, int64_t turns) {
    ((ls_arena_peer *)context)->checked = turns;
}

void ls_witness_command(ls_arena_peer *peer, const void *command, size_t size) {
    if (!peer->unwatched) {
        uint64_t hash = XXH3_64bits(command, size);
        (void)ls_fifo_append(&peer->commands, (ls_bytes){(const uint8_t *)&hash, sizeof hash});
    }
}

static uint64_t commands_pending(const ls_arena_peer *peer) {
    return ls_fifo_size(&peer->commands) / sizeof(uint64_t);
}

/* A command that its sender was told is lost is marked by a hash of zero. */
static void pass_lost_commands(ls_arena_peer *peer) {
    static const uint64_t LOST = 0;
    ls_fifo *queue = &peer->commands;
    while (commands_pending(peer) > 0 &&
           memcmp(ls_fifo_span(queue, queue->start, queue->end).data, &LOST, sizeof LOST) == 0) {
        ls_fifo_drop(queue, queue->start + sizeof LOST);
        peer->first_command++;
    }
}

void ls_witness_notice(ls_arena_peer *peer, const ls_notice *notice) {
    static const uint64_t LOST = 0;
    if (peer->unwatched || notice->kind != LS_NOTICE_COMMANDS_LOST) {
        return;
    }
    uint64_t first = notice->first_command;
    if (first < peer->first_command ||
        first + (uint64_t)notice->value > peer->first_command + commands_pending(peer)) {
        ls_arena_violate(peer->arena, 2, peer,
                         "it was told that command %" PRIu64
                         " was lost, which had run or was never sent.",
                         first);
        return;
    }
    for (uint64_t id = first; id < first + (uint64_t)notice->value; id++) {
        (void)ls_fifo_store(&peer->commands,
                            peer->commands.start + (id - peer->first_command) * sizeof LOST,
                            (ls_bytes){(const uint8_t *)&LOST, sizeof LOST});
    }
}

static void see_command_run(ls_arena_peer *sender, uint64_t hash, int64_t turn) {
    ls_fifo *queue = &sender->commands;
    pass_lost_commands(sender);
    if (commands_pending(sender) == 0 ||
        memcmp(ls_fifo_span(queue, queue->start, queue->end).data, &hash, sizeof hash) != 0) {
        ls_arena_violate(sender->arena, 2, sender,
                         "turn %" PRId64 " ran something other than its command %" PRIu64 ".", turn,
                         sender->first_command);
        return;
    }
    ls_fifo_drop(queue, queue->start + sizeof hash);
    sender->first_command++;
}

static void extend_history(ls_arena *arena, const ls_sighting *sighting) {
    history_entry entry = {sighting->world, sighting->events};
    ls_write_bytes(&arena->history, &entry, sizeof entry);
    for (size_t at = 0; at < sighting->entries.size; at += sizeof(sighted_event)) {
        sighted_event event;
        memcpy(&event, sighting->entries.data + at, sizeof event);
        ls_arena_peer **seat = &arena->sitting[event.player % LS_SLOTS];
        if (event.is_join) {
            bool known = event.value > 0 && event.value <= (uint64_t)arena->life_count;
            *seat = known ? arena->lives[event.value - 1] : NULL;
        } else if (*seat != NULL && !(*seat)->unwatched && arena->def.game->input == NULL) {
            see_command_run(*seat, event.value, sighting->turn);
        }
    }
}

static void check_turn(ls_arena_peer *peer, const ls_sighting *sighting) {
    ls_arena *arena = peer->arena;
    size_t known = arena->history.size / sizeof(history_entry);
    if (known == 0) {
        arena->first_turn = sighting->turn;
    }
    size_t index = (size_t)(sighting->turn - arena->first_turn);
    if (index == known) {
        extend_history(arena, sighting);
        return;
    }
    history_entry first = {0};
    if (index < known) {
        memcpy(&first, arena->history.data + index * sizeof first, sizeof first);
    }
    if (index > known || first.events != sighting->events || first.world != sighting->world) {
        ls_arena_violate(arena, 1, peer, "it agreed on turn %" PRId64 " %s.", sighting->turn,
                         index > known                      ? "before anyone had on the turn before"
                         : first.events != sighting->events ? "with other events than another peer"
                                                            : "with other bytes than another peer");
    }
}

void ls_witness_update(ls_arena_peer *peer) {
    for (; !peer->unwatched && peer->checked < peer->status.agreed_turn; peer->checked++) {
        const ls_sighting *sighting =
            peer->sightings != NULL ? &peer->sightings[peer->checked % LS_WITNESSED_TURNS] : NULL;
        if (sighting == NULL || sighting->turn != peer->checked) {
            ls_arena_violate(peer->arena, 1, peer,
                             "it agreed on turn %" PRId64 " without running it.", peer->checked);
            return;
        }
        check_turn(peer, sighting);
    }
}

void ls_witness_finish(ls_arena_peer *peer) {
    if (peer->unwatched) {
        return;
    }
    ls_sighting last = {.turn = peer->status.turn,
                        .world = hash_world(ls_match_world(peer->match), &peer->world_bytes)};
    check_turn(peer, &last);
    pass_lost_commands(peer);
    if (commands_pending(peer) > 0) {
        ls_arena_violate(peer->arena, 2, peer,
                         "its command %" PRIu64 " never ran, and it was not told so.",
                         peer->first_command);
    }
}

static ls_replay *open_replay(const ls_arena_peer *peer, ls_error *error) {
    return ls_replay_open(&(ls_replay_def){.game = peer->arena->def.game,
                                           .data = peer->recording.data,
                                           .size = peer->recording.size,
                                           .context = peer->def.context},
                          error);
}

static bool is_in_history(const ls_arena *arena, ls_replay *replay, int64_t turns) {
    size_t at = (size_t)(turns - arena->first_turn) * sizeof(history_entry);
    history_entry entry = {0};
    size_t size = 0;
    if (at < arena->history.size) {
        memcpy(&entry, arena->history.data + at, sizeof entry);
    }
    return entry.world == hash_world(ls_timeline_world(ls_replay_timeline(replay)), &size);
}

bool ls_witness_agreed_on_fault(const ls_arena_peer *peer, int64_t turn) {
    ls_replay *replay = open_replay(peer, NULL);
    bool parts_there = replay != NULL && ls_replay_seek(replay, turn, NULL) == LS_OK &&
                       ls_replay_status(replay).turn == turn &&
                       is_in_history(peer->arena, replay, turn);
    if (parts_there) {
        ls_replay_step(replay, 1, NULL);
        parts_there = !is_in_history(peer->arena, replay, turn + 1);
    }
    ls_replay_close(replay);
    return parts_there;
}

ls_result ls_witness_replay(ls_arena_peer *peer, int64_t *reached, ls_error *error) {
    ls_replay *replay = open_replay(peer, error);
    *reached = -1;
    if (replay == NULL) {
        return error->code;
    }
    ls_result result = ls_replay_verify(replay, error);
    ls_replay_info status = ls_replay_status(replay);
    *reached = status.turn;
    if (result == LS_OK &&
        (status.turn != peer->status.agreed_turn || status.checksum != peer->status.checksum)) {
        result =
            LS_FAIL(error, LS_ERROR_DESYNC,
                    "It ends after %" PRId64 " turns of %" PRId64 ", or with another checksum.",
                    status.turn, peer->status.agreed_turn);
    }
    ls_replay_close(replay);
    return result;
}
