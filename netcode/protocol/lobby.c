/* The host's work before the start. It alone makes the epochs, so no ballot is needed. */
#include "protocol/parts.h"

#include "timeline/setup_codec.h"

enum {
    /* Beyond any epoch of the last round that this peer may have missed. */
    ROUND_GAP = 1000
};

static bool is_resuming(const ls_epoch *epoch) {
    return epoch->setup.size > 0;
}

static void seat(ls_epoch *epoch, int32_t slot, const ls_link *link, const ls_profile *profile) {
    bool resumed = epoch->chairs[slot].resumed;
    ls_epoch_seat(epoch, slot, link, profile, 0);
    epoch->chairs[slot].resumed = resumed;
}

void ls_lobby_seat_self(ls_node *node, ls_epoch *epoch, int32_t slot) {
    const ls_credentials *own = &node->mesh.credentials;
    ls_link self = {.identity = own->identity.public_key, .incarnation = own->incarnation};
    epoch->host = slot;
    seat(epoch, slot, &self, &node->self.profile);
}

void ls_lobby_vacate(ls_epoch *epoch, int32_t slot) {
    ls_chair *chair = &epoch->chairs[slot];
    if (is_resuming(epoch)) {
        chair->state = LS_SEAT_AWAY;
        chair->until = 0;
        chair->cause = LS_LEAVE_AWAY;
    } else {
        *chair = (ls_chair){0};
    }
    ls_epoch_derive(epoch);
}

void ls_lobby_open(ls_node *node, const ls_rules *rules, ls_bytes settings) {
    ls_epoch *epoch = ls_draft_epoch(node);
    epoch->match_id = ls_entropy_id(&node->mesh.credentials.entropy);
    epoch->rules = *rules;
    epoch->settings = settings;
    epoch->paused_by = LS_NO_SLOT;
    epoch->speed = 100;
    ls_lobby_seat_self(node, epoch, 0);
    ls_decree(node, epoch);
}

/* The senior of those who are left reopens the lobby, once nobody needs the last turns from it. */
static bool should_reopen(const ls_node *node) {
    if (!ls_says(&node->self, LS_WANTS_LOBBY) || !ls_is_seated(node) ||
        ls_senior(node->live) != node->slot) {
        return false;
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        if (ls_link_is_live(&node->mesh, link) && link->slot != LS_NO_SLOT &&
            (link->contact->pulse.agreed < node->play.agreed ||
             link->contact->standing.round > node->epoch.round)) {
            return false;
        }
    }
    return true;
}

static void reopen(ls_node *node) {
    const ls_setup *setup = ls_timeline_setup(node->play.timeline);
    ls_entropy *entropy = &node->mesh.credentials.entropy;
    ls_epoch *epoch = ls_draft_epoch(node);
    epoch->match_id = ls_entropy_id(entropy);
    epoch->number += ROUND_GAP;
    epoch->round++;
    epoch->started = epoch->paused = false;
    epoch->rules.seed = ls_entropy_id(entropy);
    epoch->setup = (ls_bytes){0};
    epoch->settings = (ls_bytes){setup->settings, setup->settings_size};
    epoch->floor = 0;
    epoch->voters = 0;
    epoch->speed = 100;
    for (int32_t slot = 0; slot < LS_SLOTS; slot++) {
        epoch->chairs[slot].resumed = false;
        if (epoch->chairs[slot].state != LS_SEAT_BOT) {
            epoch->chairs[slot] = (ls_chair){0};
        }
    }
    ls_lobby_seat_self(node, epoch, ls_epoch_free_seat(epoch, LS_NEVER));
    ls_decree(node, epoch);
}

static void write_setup(const ls_epoch *epoch, ls_buffer *to) {
    ls_seat seats[LS_SLOTS] = {{0}};
    LS_EACH_SEAT (slot, epoch->present | epoch->bots) {
        const ls_profile *profile = &epoch->chairs[slot].profile;
        seats[slot] = (ls_seat){.filled = true,
                                .bot = ls_has(epoch->bots, slot),
                                .team = profile->team,
                                .info = profile->info,
                                .info_size = profile->info_size};
        ls_name_of(epoch, slot, seats[slot].name);
    }
    ls_setup_write(to, &(ls_setup){.seed = epoch->rules.seed,
                                   .players = ls_seat_count(epoch->present | epoch->bots),
                                   .max_players = epoch->rules.max_players,
                                   .turn_rate = epoch->rules.turn_rate,
                                   .turns = epoch->rules.turns,
                                   .settings = epoch->settings.data,
                                   .settings_size = epoch->settings.size,
                                   .seats = seats});
}

static void begin_tenures(ls_epoch *epoch) {
    LS_EACH_SEAT (slot, epoch->present | epoch->bots | epoch->away) {
        ls_chair *chair = &epoch->chairs[slot];
        chair->tenure = epoch->number;
        chair->from = epoch->floor;
        if (chair->state == LS_SEAT_AWAY) {
            /* Its owner has not come. It leaves now, unless it had left before the save. */
            chair->from = chair->until = epoch->floor - (!chair->resumed && epoch->floor > 0);
            chair->tail = (ls_tail){.sealed = chair->until, .next_turn = chair->until};
            chair->waited_for = true;
        }
    }
}

static int32_t first_unready(const ls_epoch *epoch) {
    LS_EACH_SEAT (slot, epoch->present) {
        if (!epoch->chairs[slot].profile.ready) {
            return slot;
        }
    }
    return LS_NO_SLOT;
}

ls_result ls_lobby_start(ls_node *node, ls_error *error) {
    int32_t unready = first_unready(&node->epoch);
    if (unready != LS_NO_SLOT) {
        return LS_FAIL(error, LS_ERROR_STATE, "%s is not ready.",
                       ls_label_of(&node->epoch, unready).text);
    }
    ls_epoch *epoch = ls_draft_epoch(node);
    ls_buffer setup = {.allocator = node->allocator};
    if (!is_resuming(epoch)) {
        write_setup(epoch, &setup);
        epoch->setup = ls_buffer_bytes(&setup);
    }
    if (setup.failed) {
        ls_buffer_free(&setup);
        return LS_FAIL_MEMORY(error);
    }
    epoch->started = true;
    epoch->settings = (ls_bytes){0};
    epoch->voters = epoch->present;
    begin_tenures(epoch);
    ls_decree(node, epoch);
    ls_buffer_free(&setup);
    return LS_OK;
}

static int32_t seat_in_lobby(const ls_node *node, const ls_epoch *epoch, const ls_link *link) {
    const ls_contact *contact = link->contact;
    if (!ls_link_is_live(&node->mesh, link) || !contact->has_profile ||
        !ls_says(contact, LS_WANTS_SEAT) || contact->standing.leaving != 0 ||
        (contact->standing.epoch != 0 && contact->standing.round != epoch->round) ||
        ls_epoch_bans(epoch, &link->identity, link->incarnation)) {
        return LS_NO_SLOT;
    }
    int32_t slot = ls_epoch_seat_of(epoch, &link->identity);
    if (slot != LS_NO_SLOT) {
        return ls_has(epoch->away, slot) ? slot : LS_NO_SLOT;
    }
    slot = ls_epoch_unowned_seat(epoch);
    return slot != LS_NO_SLOT ? slot : ls_epoch_free_seat(epoch, LS_NEVER);
}

/* Drafts on the first change, since an epoch is too large to copy on every update. */
static ls_epoch *editing(ls_node *node, ls_epoch **draft) {
    if (*draft == NULL) {
        *draft = ls_draft_epoch(node);
    }
    return *draft;
}

void ls_lobby_update_seats(ls_node *node) {
    ls_epoch *draft = NULL;
    LS_EACH_SEAT (slot, node->epoch.present) {
        const ls_contact *contact = ls_contact_at(node, slot);
        bool has_profile = contact != NULL && (contact->has_profile || contact == &node->self);
        if (ls_has(node->self.standing.silent, slot)) {
            ls_lobby_vacate(editing(node, &draft), slot);
        } else if (has_profile &&
                   !ls_profile_equal(&contact->profile, &node->epoch.chairs[slot].profile)) {
            editing(node, &draft)->chairs[slot].profile = contact->profile;
        }
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_link *link = node->mesh.links[i];
        int32_t slot = seat_in_lobby(node, draft != NULL ? draft : &node->epoch, link);
        if (slot != LS_NO_SLOT) {
            seat(editing(node, &draft), slot, link, &link->contact->profile);
        }
    }
    if (draft != NULL) {
        ls_decree(node, draft);
    }
}

void ls_lobby_serve(ls_node *node) {
    if (node->leaving_since != LS_NEVER) {
        return;
    }
    if (should_reopen(node)) {
        reopen(node);
    }
    if (!ls_hosts_lobby(node)) {
        return;
    }
    ls_lobby_update_seats(node);
    const ls_epoch *epoch = &node->epoch;
    ls_error error;
    if (!epoch->rules.manual_start && node->live == epoch->present &&
        ls_seat_count(epoch->present | epoch->bots) >= epoch->rules.players &&
        first_unready(epoch) == LS_NO_SLOT && ls_lobby_start(node, &error) != LS_OK) {
        ls_node_fail(node, &error);
    }
}
