#include "rogue.h"

#include "base/memory.h"
#include "fuzz/stage.h"
#include "fuzz/targets.h"
#include "protocol/wire/epoch_codec.h"

#include <lockstep/lobby.h>

enum {
    PLAYERS = 3,
    KINDS = LS_MESSAGE_UNAVAILABLE + 1,
    OPENING_FRAMES = 16,
    CLOSING_FRAMES = 30,
    MOST_FRAMES = 150,
    MOST_LIVES = 10,
    ACT_SIZE = 5
};

typedef struct armed_edit {
    edit change;
    int32_t skips;
    int32_t uses;
} armed_edit;

typedef struct story {
    ls_arena arena;
    uint8_t setting;
    int32_t rogue;
    int32_t frames;
    ls_outlet outlet; /* the rogue's real one */
    void (*introduce)(void *context, ls_buffer *to);
    armed_edit messages[KINDS], frame_edit, datagram_edit, introduction_edit;
    ls_buffer last[KINDS];
    ls_epoch forgery; /* points into `forged_from` */
    ls_buffer forged_from;
    uint32_t kinds_posted;
} story;

static bool strikes(armed_edit *armed) {
    if (armed->skips > 0) {
        armed->skips--;
        return false;
    }
    return armed->uses > 0 && armed->uses-- > 0;
}

static ls_match *match_on(const story *tale, int32_t machine) {
    const ls_arena_peer *peer = tale->arena.on[machine];
    return peer == NULL ? NULL : peer->match;
}

/* The linker sends the library's calls of ls_link_post through this one. */
void post_as_given(ls_link *link, ls_lane_name lane,
                   const ls_buffer *message) __asm__("__real_ls_link_post");
void post_edited(ls_link *link, ls_lane_name lane,
                 const ls_buffer *message) __asm__("__wrap_ls_link_post");

void post_edited(ls_link *link, ls_lane_name lane, const ls_buffer *message) {
    const ls_arena_peer *peer = link->lanes[lane].outbox.allocator->context;
    story *tale = peer->arena->def.context;
    ls_buffer edited = {0};
    if (peer->machine == tale->rogue && message->size > 0) {
        uint8_t kind = message->data[0] % KINDS;
        tale->kinds_posted |= 1U << kind;
        ls_buffer_clear(&tale->last[kind]);
        ls_write_bytes(&tale->last[kind], message->data, message->size);
        if (strikes(&tale->messages[kind])) {
            edit_bytes(tale->messages[kind].change, ls_buffer_bytes(message), &edited);
            message = &edited;
        }
    }
    post_as_given(link, lane, message);
    ls_buffer_free(&edited);
}

/* Opens a datagram that the rogue has just sealed, and seals an edit of it under the same nonce. */
static void reseal(story *tale, ls_bytes datagram, ls_buffer *result) {
    const ls_mesh *mesh = &match_on(tale, tale->rogue)->endpoint.mesh;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_session own = mesh->links[i]->sessions[0];
        uint8_t plain[LS_LARGEST_DATAGRAM];
        ls_bytes real = stage_decrypt(&own, datagram, plain);
        if (real.size > 0) {
            uint8_t storage[LS_LARGEST_DATAGRAM];
            ls_buffer frames = ls_buffer_over(storage, sizeof storage);
            edit_bytes(tale->frame_edit.change, real, &frames);
            own.sent--;
            ls_session_encrypt(&own, ls_datagram_marks(datagram), ls_buffer_bytes(&frames),
                               result->data);
            result->size = frames.size + LS_CIPHER_OVERHEAD;
            return;
        }
    }
}

static void send_edited(void *context, const ls_address *to, const void *data, size_t size) {
    story *tale = context;
    ls_bytes datagram = {data, size};
    uint8_t storage[LS_LARGEST_DATAGRAM + LS_CIPHER_OVERHEAD];
    ls_buffer edited = ls_buffer_over(storage, sizeof storage);
    if (strikes(&tale->datagram_edit)) {
        edit_bytes(tale->datagram_edit.change, datagram, &edited);
    } else if (ls_is_encrypted(datagram) && strikes(&tale->frame_edit)) {
        reseal(tale, datagram, &edited);
    }
    datagram = edited.size > 0 ? ls_buffer_bytes(&edited) : datagram;
    tale->outlet.send(tale->outlet.context, to, datagram.data, datagram.size);
}

static void introduce_edited(void *context, ls_buffer *to) {
    const ls_arena_peer *peer = ls_node_settings(context)->allocator.context;
    story *tale = peer->arena->def.context;
    tale->introduce(context, to);
    if (strikes(&tale->introduction_edit)) {
        uint8_t real[LS_LONGEST_INTRODUCTION];
        ls_bytes bytes = {memcpy(real, to->data, to->size), to->size};
        ls_buffer_clear(to);
        edit_bytes(tale->introduction_edit.change, bytes, to);
    }
}

static void start(story *tale, int32_t machine, int32_t call, bool spectate) {
    ls_match_def def = {
        .spectate = spectate,
        .prediction = (tale->setting & ROGUE_PREDICTION) != 0 ? 4 : 0,
        .turn_rate = 30,
        .players = PLAYERS,
        .max_players = PLAYERS + 1,
        .turns = (tale->setting & ROGUE_SHORT_MATCH) != 0 ? 30 : 0,
        .agreement_window = (tale->setting & ROGUE_SMALL_WINDOW) != 0 ? 4 : 0,
        .late_join = true,
        .silence_ms = 300,
        .alone_ms = 1000,
    };
    if (tale->arena.life_count == MOST_LIVES) {
        return;
    }
    ls_arena_peer *peer = stage_start(&tale->arena, machine, &def, call);
    if (machine == tale->rogue) {
        ls_mesh *mesh = &peer->match->endpoint.mesh;
        tale->outlet = mesh->outlet;
        tale->introduce = mesh->hooks.introduce;
        mesh->outlet.context = tale;
        mesh->outlet.send = send_edited;
        mesh->hooks.introduce = introduce_edited;
    }
}

static void run_frames(story *tale, int32_t frames) {
    tale->frames += frames;
    ls_arena_run_until(&tale->arena, tale->frames * STAGE_FRAME);
}

static void happen(story *tale, rogue_happening happening, edit detail) {
    int32_t machine = detail.way % STAGE_MACHINES;
    if (happening == HAPPEN_RESTART || happening == HAPPEN_SPECTATE) {
        start(tale, machine, (machine + 1 + detail.place % (STAGE_MACHINES - 1)) % STAGE_MACHINES,
              happening == HAPPEN_SPECTATE);
        return;
    }
    if (match_on(tale, machine) == NULL) {
        return;
    }
    ls_arena_peer *peer = tale->arena.on[machine];
    switch (happening) {
    case HAPPEN_DESYNC:
    case HAPPEN_STICKY_DESYNC:
        ls_match_corrupt(peer->match, peer->status.turn + 1, NULL, happening != HAPPEN_DESYNC);
        break;
    case HAPPEN_KILL:
        ls_arena_kill(peer);
        break;
    case HAPPEN_LEAVE:
        if (detail.place == UINT8_MAX) {
            ls_node_fail(peer->match->node,
                         &(ls_error){.code = LS_ERROR_GAME, .text = "It has no map."});
        } else {
            (detail.place % 2 == 0 ? ls_match_leave : ls_match_surrender)(peer->match);
        }
        break;
    case HAPPEN_PAUSE:
        ls_match_set_paused(peer->match, detail.place % 2 == 0);
        break;
    case HAPPEN_CHAT:
        ls_match_chat(peer->match, "hello", false);
        ls_match_send_event(peer->match,
                            &(ls_event){.kind = LS_EVENT_POINT_MOVE,
                                        .flags = LS_EVENT_FLAG_IGNORABLE,
                                        .data = "x",
                                        .size = 1},
                            NULL);
        break;
    case HAPPEN_HITCH:
        peer->held_until = ls_arena_now(&tale->arena) + detail.place % 32 * STAGE_FRAME;
        break;
    case HAPPEN_REMATCH:
        ls_match_return_to_lobby(peer->match);
        ls_match_play_on(peer->match);
        break;
    default:
        ls_match_kick(peer->match, detail.place % STAGE_MACHINES, detail.value % 2 == 0);
    }
}

static void send_to_all(story *tale, rogue_channel channel, const ls_buffer *bytes) {
    ls_match *match = match_on(tale, tale->rogue);
    for (int32_t i = 0; match != NULL && i < match->endpoint.mesh.link_count; i++) {
        ls_link *link = match->endpoint.mesh.links[i];
        if (!ls_link_is_open(link)) {
            continue;
        }
        if (channel == CHANNEL_FRAMES) {
            ls_packet packet;
            ls_packet_begin(&packet, &match->endpoint.mesh, link);
            ls_write_bytes(&packet.frames, bytes->data, bytes->size);
            ls_packet_send(&packet);
        } else if (channel != CHANNEL_DATAGRAM) {
            post_as_given(link, channel == CHANNEL_BULK ? LS_BULK : LS_CONTROL, bytes);
        } else if (bytes->size > 0) {
            tale->outlet.send(tale->outlet.context, &link->address, bytes->data, bytes->size);
        }
    }
}

static void forge_epoch(story *tale, edit change, bool send) {
    const ls_match *match = match_on(tale, tale->rogue);
    if (match == NULL || ls_node_epoch(match->node)->number == 0) {
        return;
    }
    if (tale->forged_from.size == 0) {
        ls_status status = ls_match_status(match);
        ls_epoch_write(&tale->forged_from, ls_node_epoch(match->node));
        ls_epoch_read(ls_buffer_bytes(&tale->forged_from), &tale->forgery);
        tale->forgery.number++;
        tale->forgery.floor = status.agreed_turn;
        tale->forgery.floor_checksum = status.checksum;
    }
    edit_epoch(change, &tale->forgery);
    if (send) {
        ls_buffer epoch = {0};
        ls_buffer message = {0};
        ls_epoch_write(&epoch, &tale->forgery);
        ls_write_u8(&message, LS_MESSAGE_EPOCH);
        ls_write_blob(&message, epoch.data, epoch.size);
        send_to_all(tale, CHANNEL_CONTROL, &message);
        ls_buffer_free(&epoch);
        ls_buffer_free(&message);
        ls_buffer_clear(&tale->forged_from);
    }
}

static void perform(story *tale, ls_reader *script) {
    rogue_act act = (rogue_act)(ls_read_u8(script) % ROGUE_ACTS);
    uint8_t argument = ls_read_u8(script);
    edit change;
    ls_read_bytes(script, &change, sizeof change);
    armed_edit armed = {change, .skips = argument / 32, .uses = 1 + argument % 32};
    int32_t kind = argument % KINDS;
    ls_buffer bytes = {0};
    switch (act) {
    case ACT_WAIT:
        run_frames(tale, argument % 32);
        break;
    case ACT_HAPPEN:
        happen(tale, (rogue_happening)(argument % ROGUE_HAPPENINGS), change);
        break;
    case ACT_EDIT_NEXT:
        tale->messages[kind] = (armed_edit){change, .skips = argument / 64, .uses = PLAYERS};
        break;
    case ACT_REPEAT:
        edit_bytes(change, ls_buffer_bytes(&tale->last[kind]), &bytes);
        send_to_all(tale, kind >= LS_MESSAGE_TURN ? CHANNEL_BULK : CHANNEL_CONTROL, &bytes);
        break;
    case ACT_EDIT_FRAMES:
        tale->frame_edit = armed;
        break;
    case ACT_EDIT_DATAGRAM:
        tale->datagram_edit = armed;
        break;
    case ACT_EDIT_INTRODUCTION:
        tale->introduction_edit = armed;
        break;
    case ACT_EDIT_EPOCH:
        forge_epoch(tale, change, argument % 2 == 0);
        break;
    default: {
        ls_bytes given = ls_read_span(script, (size_t)ls_min(change.value, (int64_t)script->left));
        ls_write_bytes(&bytes, given.data, given.size);
        send_to_all(tale, (rogue_channel)(argument % ROGUE_CHANNELS), &bytes);
    }
    }
    ls_buffer_free(&bytes);
}

static rogue_outcome outcome_of(const story *tale) {
    rogue_outcome outcome = {.least_agreed = LS_NEVER, .kinds_posted = tale->kinds_posted};
    for (int32_t machine = 0; machine < STAGE_MACHINES; machine++) {
        const ls_match *match = match_on(tale, machine);
        if (match != NULL && machine != tale->rogue) {
            ls_status status = ls_match_status(match);
            outcome.malformed += ls_match_drops(match, LS_DROP_MALFORMED);
            outcome.failures += status.phase == LS_PHASE_FAILED;
            outcome.least_agreed =
                ls_min(outcome.least_agreed, machine < PLAYERS ? status.agreed_turn : LS_NEVER);
        }
    }
    return outcome;
}

static void open_story(story *tale, uint8_t setting) {
    tale->setting = setting;
    tale->rogue = setting & ROGUE_SEAT;
    stage_open(&tale->arena,
               (setting & ROGUE_SMALL_DATAGRAMS) != 0 ? LS_SMALLEST_DATAGRAM_LIMIT : 0, tale);
    ls_conditions link = {.latency_us = 2000, .loss_ppm = (setting & ROGUE_LOSS) != 0 ? 50000 : 0};
    ls_arena_set_links(&tale->arena, -1, &link);
    for (int32_t machine = 0; machine < PLAYERS || machine == tale->rogue; machine++) {
        start(tale, machine, machine == 0 ? -1 : 0, machine == PLAYERS);
    }
    run_frames(tale, (setting & ROGUE_IN_LOBBY) != 0 ? 0 : OPENING_FRAMES);
}

rogue_outcome rogue_play(ls_bytes script) {
    story *tale = ls_allocate(NULL, sizeof *tale);
    ls_reader reader = ls_reader_over(script);
    open_story(tale, ls_read_u8(&reader));
    while (reader.left > 0 && tale->frames < MOST_FRAMES) {
        perform(tale, &reader);
    }
    run_frames(tale, CLOSING_FRAMES);
    rogue_outcome outcome = outcome_of(tale);
    stage_close(&tale->arena);
    for (int kind = 0; kind < KINDS; kind++) {
        ls_buffer_free(&tale->last[kind]);
    }
    ls_buffer_free(&tale->forged_from);
    ls_release(NULL, tale, sizeof *tale);
    return outcome;
}

bool fuzz_rogue(ls_bytes input) {
    return rogue_play(input).malformed == 0;
}

/* Early places and small values are the likeliest to matter. */
static size_t change_an_act(uint8_t *data, size_t size, ls_rng *rng) {
    size_t at = 1 + ACT_SIZE * ls_rng_below(rng, (uint32_t)((size - 1) / ACT_SIZE + 1));
    if (ls_rng_below(rng, 4) != 0 || at + ACT_SIZE > size) {
        memmove(data + at + ACT_SIZE, data + at, size - at);
        size += ACT_SIZE;
        data[at] = (uint8_t)ls_rng_below(rng, ACT_SEND);
        data[at + 1] = (uint8_t)ls_rng_next(rng);
    }
    data[at + 2] = (uint8_t)ls_rng_next(rng);
    data[at + 3] = (uint8_t)ls_rng_below(rng, ls_rng_below(rng, 2) == 0 ? 28 : 256);
    data[at + 4] = (uint8_t)ls_rng_below(rng, ls_rng_below(rng, 3) == 0 ? 8 : 256);
    return size;
}

/* A run plays a whole match, so few can be wasted: most mutations add or redraw several acts. */
size_t mutate_acts(mutation input) {
    ls_rng rng;
    ls_rng_seed(&rng, input.seed);
    uint32_t changes = ls_rng_below(&rng, 8);
    if (changes == 0 || input.size == 0 || input.size + changes * ACT_SIZE > input.capacity) {
        return input.mutate_bytes(input.data, input.size, input.capacity);
    }
    for (; changes > 0; changes--) {
        input.size = change_an_act(input.data, input.size, &rng);
    }
    return input.size;
}
