/* How a match lets itself be found: on the LAN, and in a room at a relay. */
#include "match/state.h"

#include "protocol/parts.h"

static bool takes_calls(const ls_node *node) {
    return node->epoch.number > 0 && !node->has_left && !ls_has_failed(node);
}

/* The host chose the salt at random, and every peer keeps it through rematches. It is no secret. */
static uint64_t mark_of(const ls_node *node) {
    uint64_t mark;
    memcpy(&mark, node->mesh.credentials.salt, sizeof mark);
    return takes_calls(node) ? mark | 1 : 0;
}

static void answer_finders(ls_match *match) {
    const ls_node *node = &match->node;
    const ls_epoch *epoch = &node->epoch;
    ls_advert advert = {
        .listing = {.id = mark_of(node),
                    .version = node->def.game.version,
                    .players = ls_seat_count(epoch->present | epoch->away | epoch->bots),
                    .max_players = epoch->rules.max_players,
                    .needs_passphrase = node->def.passphrase != NULL,
                    .started = epoch->started,
                    .open = ls_epoch_check_room(epoch, &(ls_key){{0}}, NULL) == LS_OK},
        .protocol = LS_PROTOCOL_VERSION,
        .schema_hash = node->def.schema_hash,
        .content_hash = node->def.game.content_hash,
    };
    ls_listing *listing = &advert.listing;
    ls_text_format(listing->game, sizeof listing->game, "%s", node->def.game.name);
    memcpy(listing->title, match->title, sizeof listing->title);
    int32_t host = ls_match_status(match).host;
    if (listing->title[0] == '\0' && host != LS_NO_SLOT) {
        ls_name_of(epoch, host, listing->title);
    }
    ls_beacon_serve(&match->beacon, ls_now(node), match->enet, &advert);
}

/* Only a newcomer depends on the relay for certain. The others may have other routes. */
static void follow_relay(ls_match *match) {
    ls_node *node = &match->node;
    ls_error news;
    if (ls_tunnel_door(match->tunnel).size > 0 && match->joined_by_room) {
        node->first_address = ls_tunnel_door(match->tunnel);
    }
    if (!ls_tunnel_take_news(match->tunnel, &news)) {
        return;
    }
    if (news.code != LS_OK && node->epoch.number == 0) {
        ls_node_fail(node, &news);
    } else {
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_RELAY,
                              .code = news.code,
                              .turn = node->play.agreed,
                              .player = LS_NO_SLOT},
                  "%s", news.text);
    }
}

void ls_presence_prepare(ls_match *match) {
    const ls_node *node = &match->node;
    if (match->tunnel != NULL) {
        ls_tunnel_serve(match->tunnel, ls_now(node), mark_of(node));
    }
}

void ls_presence_serve(ls_match *match) {
    if (match->tunnel != NULL) {
        follow_relay(match);
    }
    if (ls_beacon_is_due(&match->beacon, ls_now(&match->node)) && takes_calls(&match->node)) {
        answer_finders(match);
    }
}

ls_result ls_presence_open(ls_match *match, const ls_match_def *def, const char *address,
                           ls_error *error) {
    if (match->enet == NULL && (def->announce || def->relay != NULL)) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "%s only with ENet.",
                       def->announce ? "A match can be announced" : "A relay can be used");
    }
    if (def->room != NULL && (def->relay == NULL || address != NULL)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "`room` is for a host with a relay; a joiner gives it as the address.");
    }
    ls_result result = def->title != NULL ? ls_check_name(def->title, error) : LS_OK;
    ls_text_format(match->title, sizeof match->title, "%s", def->title != NULL ? def->title : "");
    if (result == LS_OK && def->announce) {
        result = ls_beacon_open(&match->beacon, error);
    }
    if (result != LS_OK || def->relay == NULL) {
        return result;
    }
    match->joined_by_room = address != NULL;
    result = ls_tunnel_open(match->enet, def->relay, address != NULL ? address : def->room,
                            &match->allocator, &match->tunnel, error);
    if (result == LS_OK) {
        match->transport = ls_tunnel_transport(match->tunnel);
    }
    return result;
}

void ls_presence_close(ls_match *match) {
    ls_beacon_close(&match->beacon);
    ls_tunnel_close(match->tunnel);
}
