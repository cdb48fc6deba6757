/* Opening and freeing a match. */
#include "match/state.h"

#include "base/memory.h"
#include "protocol/parts.h"
#include "transport/system_clock.h"

static ls_time system_clock(void *context) {
    (void)context;
    return ls_system_time();
}

/* One buffer holds them all, and has its full size before the first is placed. */
static bool copy_strings(ls_match *match, const ls_match_def *def, ls_node_def *own) {
    const char *from[] = {def->game->name, def->passphrase, def->record_path, def->bundle_path};
    const char **to[] = {&own->game.name, &own->passphrase, &own->record_path, &own->bundle_path};
    size_t size = 0;
    for (size_t i = 0; i < LS_COUNT(from); i++) {
        size += from[i] != NULL ? strlen(from[i]) + 1 : 0;
    }
    if (!ls_buffer_reserve(&match->strings, size)) {
        return false;
    }
    for (size_t i = 0; i < LS_COUNT(from); i++) {
        if (from[i] != NULL) {
            *to[i] = (const char *)match->strings.data + match->strings.size;
            ls_write_bytes(&match->strings, from[i], strlen(from[i]) + 1);
        }
    }
    return true;
}

static ls_result take_transport(ls_match *match, const ls_match_def *def, ls_error *error) {
    const ls_transport *given = def->transport;
    if (given->send == NULL || given->receive == NULL || given->resolve == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A transport needs `send`, `receive` and `resolve`.");
    }
    if (given->max_size != 0 && given->max_size < LS_SMALLEST_DATAGRAM_LIMIT) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "A transport must carry datagrams of %d bytes.",
                       LS_SMALLEST_DATAGRAM_LIMIT);
    }
    if (def->conditions != NULL) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "Link conditions work only with ENet.");
    }
    match->transport = *given;
    return LS_OK;
}

static ls_result open_enet(ls_match *match, const ls_match_def *def, bool hosts, ls_error *error) {
    uint16_t port = def->port == 0 && hosts && !def->any_port ? LS_DEFAULT_PORT : def->port;
    ls_result result = ls_enet_open(def->bind, port, &match->allocator, &match->enet, error);
    if (result != LS_OK) {
        return result;
    }
    if (def->conditions != NULL) {
        ls_enet_set_conditions(match->enet, def->conditions);
    }
    match->transport = ls_enet_transport(match->enet);
    return LS_OK;
}

static ls_result choose_keys(const ls_match_def *def, const ls_match_rig *rig,
                             ls_identity *identity, ls_key *seed, ls_error *error) {
    if (rig != NULL) {
        *seed = rig->seed;
        ls_identity_from_seed(identity, &rig->identity_seed);
        return LS_OK;
    }
    ls_key_random(seed);
    ls_identity_from_seed(identity, seed);
    ls_key_random(seed);
    return def->identity_path != NULL ? ls_identity_load(identity, def->identity_path, error)
                                      : LS_OK;
}

static ls_result start_node(ls_match *match, const ls_match_def *def, ls_node_def *own,
                            const ls_match_rig *rig, ls_error *error) {
    const ls_transport *transport = &match->transport;
    match->clock = transport->now_us != NULL ? transport->now_us : system_clock;
    match->clock_context = transport->context;
    own->stopwatch = match->clock;
    if (rig != NULL) {
        match->clock = rig->clock;
        match->clock_context = rig->context;
        own->stopwatch = rig->stopwatch;
        own->observer = rig->observer;
    }
    own->stopwatch_context = match->clock_context;
    bool fits = transport->max_size != 0 && transport->max_size < LS_LARGEST_DATAGRAM;
    ls_outlet outlet = {transport->context, transport->send,
                        fits ? transport->max_size : LS_LARGEST_DATAGRAM, transport->overhead};
    ls_identity identity;
    ls_key seed;
    ls_result result = choose_keys(def, rig, &identity, &seed, error);
    if (result == LS_OK) {
        ls_node_init(&match->node, own, &outlet, &identity, &seed,
                     match->clock(match->clock_context));
        ls_profile *profile = &match->node.self.profile;
        ls_text_format(profile->name, sizeof profile->name, "%s",
                       def->name != NULL ? def->name : "");
        profile->lasting = def->identity_path != NULL || rig != NULL;
    }
    ls_wipe(&identity, sizeof identity);
    ls_wipe(&seed, sizeof seed);
    return result;
}

static ls_result start_hosting(ls_node *node, const ls_match_def *def, ls_rules *rules,
                               ls_error *error) {
    ls_credentials *own = &node->mesh.credentials;
    ls_key salt;
    ls_entropy_key(&own->entropy, &salt);
    memcpy(own->salt, salt.bytes, LS_SALT_SIZE);
    node->has_salt = true;
    ls_result result = LS_OK;
    if (def->passphrase != NULL) {
        result = ls_credentials_set_passphrase(
            own, (ls_bytes){(const uint8_t *)def->passphrase, strlen(def->passphrase)}, error);
    }
    rules->seed = rules->seed != 0 ? rules->seed : ls_entropy_id(&own->entropy);
    if (result == LS_OK && def->resume_path != NULL) {
        rules->players = def->players;
        result = ls_lobby_open_saved(node, rules, def->resume_path, def->resume_turn, error);
    } else if (result == LS_OK) {
        ls_lobby_open(node, rules, (ls_bytes){def->settings, def->settings_size});
    }
    if (result == LS_OK && ls_has_failed(node)) {
        result = LS_FAIL(error, node->failure.code, "%s", node->failure.text);
    }
    return result;
}

static ls_result start_calling(ls_match *match, const char *address, ls_error *error) {
    const ls_transport *transport = &match->transport;
    ls_node *node = &match->node;
    if (match->tunnel != NULL) {
        ls_text_format(node->first_address_text, sizeof node->first_address_text,
                       "The match in the room \"%s\"", address);
        return LS_OK;
    }
    ls_error failure;
    ls_error_set(&failure, LS_ERROR_ADDRESS, "\"%s\" is not an address.", address);
    ls_result result =
        transport->resolve(transport->context, address, &node->first_address, &failure);
    if (result != LS_OK || node->first_address.size > sizeof node->first_address.bytes) {
        return LS_FAIL(error, result != LS_OK ? result : LS_ERROR_ADDRESS, "%s", failure.text);
    }
    ls_text_format(node->first_address_text, sizeof node->first_address_text, "%s", address);
    if (transport->describe != NULL) {
        transport->describe(transport->context, &node->first_address, node->first_address_text,
                            sizeof node->first_address_text);
    }
    return LS_OK;
}

static ls_result open_parts(ls_match *match, const ls_match_def *def, const char *address,
                            const ls_match_rig *rig, ls_error *error) {
    ls_node_def own;
    ls_rules rules;
    ls_result result = address == NULL ? ls_rules_from(def, &rules, error) : LS_OK;
    result = result != LS_OK ? result : ls_secure_start(error);
    result = result != LS_OK ? result : ls_node_def_from(def, &own, error);
    if (result != LS_OK) {
        return result;
    }
    if (!copy_strings(match, def, &own)) {
        return LS_FAIL_MEMORY(error);
    }
    result = def->transport != NULL ? take_transport(match, def, error)
                                    : open_enet(match, def, address == NULL, error);
    result = result != LS_OK ? result : ls_presence_open(match, def, address, error);
    result = result != LS_OK ? result : start_node(match, def, &own, rig, error);
    if (result != LS_OK) {
        return result;
    }
    return address == NULL ? start_hosting(&match->node, def, &rules, error)
                           : start_calling(match, address, error);
}

ls_match *ls_match_open(const ls_match_def *def, const char *address, const ls_match_rig *rig,
                        ls_error *error) {
    ls_match *match = ls_allocate(&def->allocator, sizeof *match);
    if (match == NULL) {
        (void)LS_FAIL_MEMORY(error);
        return NULL;
    }
    match->allocator = def->allocator;
    match->strings.allocator = &match->allocator;
    if (open_parts(match, def, address, rig, error) != LS_OK) {
        ls_match_free(match);
        return NULL;
    }
    return match;
}

void ls_match_free(ls_match *match) {
    if (match->node.allocator != NULL) {
        match->node.in_callback = true;
        ls_node_free(&match->node);
    }
    ls_presence_close(match);
    ls_enet_close(match->enet);
    if (match->strings.size > 0) {
        ls_wipe(match->strings.data, match->strings.size);
    }
    ls_buffer_free(&match->strings);
    ls_release(&match->allocator, match, sizeof *match);
}

static ls_match *open_sized(const ls_match_def *given, const char *address, ls_error *error,
                            size_t def_size, size_t game_size, size_t transport_size) {
    if (given == NULL) {
        ls_error_set(error, LS_ERROR_ARGUMENT, "A match needs a definition.");
        return NULL;
    }
    ls_match_def def;
    ls_game game;
    ls_transport transport;
    ls_copy_sized(&def, sizeof def, given, def_size);
    if (ls_game_adopt(&game, def.game, game_size, error) != LS_OK) {
        return NULL;
    }
    def.game = &game;
    if (def.transport != NULL) {
        ls_copy_sized(&transport, sizeof transport, def.transport, transport_size);
        def.transport = &transport;
    }
    return ls_match_open(&def, address, NULL, error);
}

ls_match *ls_match_host_sized(const ls_match_def *def, ls_error *error, size_t def_size,
                              size_t game_size, size_t transport_size) {
    return open_sized(def, NULL, error, def_size, game_size, transport_size);
}

ls_match *ls_match_join_sized(const ls_match_def *def, const char *address, ls_error *error,
                              size_t def_size, size_t game_size, size_t transport_size) {
    if (address == NULL) {
        ls_error_set(error, LS_ERROR_ADDRESS, "Joining needs an address.");
        return NULL;
    }
    return open_sized(def, address, error, def_size, game_size, transport_size);
}
