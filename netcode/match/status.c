/* What a match tells of itself. */
#include "match/state.h"

#include "base/memory.h"
#include "protocol/parts.h"

static ls_phase phase_of(const ls_node *node) {
    const ls_play *play = &node->play;
    if (ls_has_failed(node)) {
        return LS_PHASE_FAILED;
    }
    if (node->epoch.number == 0) {
        return LS_PHASE_CALLING;
    }
    if (!node->epoch.started || ls_says(&node->self, LS_WANTS_LOBBY)) {
        return LS_PHASE_LOBBY;
    }
    if (play->finished || node->has_left) {
        return LS_PHASE_FINISHED;
    }
    if (!play->pacing.running && node->best_agreed <= node->epoch.floor && ls_is_seated(node)) {
        return LS_PHASE_LOADING;
    }
    bool in_place = ls_is_seated(node) || ls_says(&node->self, LS_SPECTATES);
    if (play->timeline == NULL || !in_place || play->skipping || play->repair.broken ||
        play->intake.receiver != NULL) {
        return LS_PHASE_CATCHING_UP;
    }
    return node->epoch.paused ? LS_PHASE_PAUSED : LS_PHASE_PLAYING;
}

static ls_fix fraction_of(const ls_node *node, ls_time now) {
    const ls_play *play = &node->play;
    if (phase_of(node) != LS_PHASE_PLAYING) {
        return LS_FIX_ONE;
    }
    ls_time period = play->pacing.period;
    ls_time left = ls_now(node) + ls_time_to_tick(node) - now;
    if (!ls_is_seated(node)) {
        left = play->intake.next_turn_at - now;
    } else if (play->run != ls_due(node)) {
        left = 0;
    }
    return (ls_fix)(ls_within(period - left, 0, period) * LS_FIX_ONE / period);
}

static int32_t waiting_for(const ls_node *node) {
    const ls_epoch *epoch = &node->epoch;
    if (epoch->paused && epoch->paused_by == LS_NO_SLOT) {
        return ls_senior(epoch->away);
    }
    LS_EACH_SEAT (slot, epoch->started && !node->play.pacing.running ? epoch->present : 0) {
        const ls_link *link = node->mesh.seats[slot];
        if (slot != node->slot && (link == NULL || link->contact->standing.loaded < 100)) {
            return slot;
        }
    }
    return node->play.waiting_for;
}

void ls_match_status_sized(const ls_match *match, ls_status *to, size_t size) {
    ls_status status = {.phase = LS_PHASE_FAILED, .player = -1, .host = -1, .waiting_for = -1};
    if (match != NULL) {
        const ls_node *node = &match->node;
        const ls_play *play = &node->play;
        const ls_epoch *epoch = &node->epoch;
        ls_time now = match->clock(match->clock_context);
        status = (ls_status){
            .phase = phase_of(node),
            .player = node->slot,
            .turn = play->run,
            .agreed_turn = play->agreed,
            .checksum = play->checksums[(uint64_t)play->agreed % LS_CHECKSUM_RING],
            .players = ls_seat_count(epoch->present | epoch->bots),
            .max_players = epoch->rules.max_players,
            .host = epoch->started || epoch->number == 0 ? ls_senior(epoch->present) : epoch->host,
            .turn_rate = epoch->rules.turn_rate,
            .turns = epoch->rules.turns,
            .speed_percent = epoch->speed,
            .pace_percent = play->pacing.pace,
            .input_delay = ls_is_playing(node) ? play->pacing.lead + play->pacing.buffer : 0,
            .waiting_for = waiting_for(node),
            .progress = play->intake.receiver != NULL ? play->intake.progress : 100,
            .fraction = fraction_of(node, now),
            .next_update_us = ls_most(ls_node_next_work(node) - now, 0),
            .result = play->result,
            .last_command = node->outbox.last_accepted,
            .port = match->enet != NULL ? ls_enet_port(match->enet) : 0,
            .beats = node->totals.beats,
            .stalls = node->totals.stalls,
            .reruns = node->totals.reruns,
            .desyncs = node->totals.desyncs,
            .repairs = node->totals.repairs,
            .repair_bytes = node->totals.repair_bytes,
            .bytes_sent = node->mesh.bytes_sent,
            .bytes_received = node->mesh.bytes_received,
            .in_room = match->tunnel != NULL && ls_tunnel_is_in_room(match->tunnel),
        };
    }
    ls_copy_sized(to, size, &status, sizeof status);
}

static ls_peer_route route_of(const ls_match *match, const ls_link *link) {
    if (link->through != LS_NO_SLOT) {
        return LS_PEER_ROUTE_THROUGH_PLAYER;
    }
    bool relayed = match->tunnel != NULL && ls_tunnel_is_relayed(match->tunnel, &link->address);
    return relayed ? LS_PEER_ROUTE_RELAY : LS_PEER_ROUTE_DIRECT;
}

static void describe_link(const ls_match *match, const ls_link *link, ls_player *player) {
    const ls_contact *contact = link->contact;
    player->loaded = (int32_t)contact->standing.loaded;
    player->route = route_of(match, link);
    player->through = link->through;
    player->round_trip_us = (int32_t)link->gauge.round_trip;
    player->loss_ppm = ls_gauge_loss_in_ppm(&link->gauge);
    player->silent_ms =
        (int32_t)ls_least((ls_now(&match->node) - link->heard_at) / LS_MILLISECOND, INT32_MAX);
    player->input_delay = contact->pulse.input_delay;
    player->step_us = contact->pulse.step_us;
    player->agreed_turn = contact->pulse.agreed;
    player->bytes_sent = link->bytes_sent;
    player->bytes_received = link->bytes_received;
    if (match->transport.describe != NULL && link->address.size > 0) {
        match->transport.describe(match->transport.context, &link->address, player->address,
                                  sizeof player->address);
    }
}

static void describe_self(const ls_node *node, ls_player *player) {
    const ls_pacing *pacing = &node->play.pacing;
    player->loaded = (int32_t)node->self.standing.loaded;
    player->input_delay = pacing->lead + pacing->buffer;
    player->step_us = (int32_t)ls_least(pacing->step_cost / 16, INT32_MAX);
    player->agreed_turn = node->play.agreed;
}

void ls_match_player_sized(const ls_match *match, int32_t number, ls_player *to, size_t size) {
    ls_player player = {.through = LS_NO_SLOT};
    if (match != NULL && number >= 0 && number < LS_SLOTS &&
        match->node.epoch.chairs[number].state != LS_SEAT_EMPTY) {
        const ls_node *node = &match->node;
        const ls_profile *profile = &node->epoch.chairs[number].profile;
        const ls_link *link = node->mesh.seats[number];
        player.state = node->epoch.chairs[number].state;
        player.team = profile->team;
        player.info = profile->info;
        player.info_size = profile->info_size;
        player.ready = profile->ready;
        ls_name_of(&node->epoch, number, player.name);
        if (number == node->slot) {
            describe_self(node, &player);
        } else if (link != NULL && ls_link_is_open(link)) {
            describe_link(match, link, &player);
        }
    }
    ls_copy_sized(to, size, &player, sizeof player);
}

const ls_world *ls_match_world(const ls_match *match) {
    if (match == NULL || match->node.play.timeline == NULL) {
        return NULL;
    }
    return ls_timeline_world(match->node.play.timeline);
}

int64_t ls_match_drops(const ls_match *match, ls_drop cause) {
    if (match == NULL || (int)cause < 0 || (int)cause >= LS_DROP_CAUSES) {
        return 0;
    }
    return match->node.mesh.drops[cause] +
           (match->enet != NULL ? ls_enet_drops(match->enet, cause) : 0) +
           (match->tunnel != NULL ? ls_tunnel_drops(match->tunnel, cause) : 0);
}

const char *ls_match_error_text(const ls_match *match) {
    return match != NULL ? match->error.text : "No match was given.";
}
