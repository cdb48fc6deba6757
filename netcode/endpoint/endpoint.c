#include "endpoint/endpoint.h"

#include "base/error.h"
#include "transport/impairment.h"
#include "transport/system_clock.h"

enum {
    /* So that a flood cannot keep one update going for ever. */
    DATAGRAMS_PER_PASS = 4096
};

static ls_time system_clock(void *context) {
    (void)context;
    return ls_system_time();
}

void ls_endpoint_use(ls_endpoint *endpoint, const ls_transport *transport) {
    bool fits = transport->max_size != 0 && transport->max_size < LS_LARGEST_DATAGRAM;
    endpoint->transport = *transport;
    endpoint->mesh.outlet =
        (ls_outlet){.context = transport->context,
                    .send = transport->send,
                    .max_size = fits ? transport->max_size : LS_LARGEST_DATAGRAM,
                    .overhead = transport->overhead};
}

static ls_result take_transport(ls_endpoint *endpoint, const ls_endpoint_def *def,
                                ls_error *error) {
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
    ls_endpoint_use(endpoint, given);
    return LS_OK;
}

static ls_result open_enet(ls_endpoint *endpoint, const ls_endpoint_def *def, ls_error *error) {
    ls_result result = ls_enet_open(def->bind, def->port, def->allocator, &endpoint->enet, error);
    if (result != LS_OK) {
        return result;
    }
    if (def->conditions != NULL) {
        ls_enet_set_conditions(endpoint->enet, def->conditions);
    }
    ls_transport transport = ls_enet_transport(endpoint->enet);
    ls_endpoint_use(endpoint, &transport);
    return LS_OK;
}

static void choose_clock(ls_endpoint *endpoint, const ls_endpoint_rig *rig) {
    const ls_transport *transport = &endpoint->transport;
    endpoint->clock = rig != NULL                 ? rig->clock
                      : transport->now_us != NULL ? transport->now_us
                                                  : system_clock;
    endpoint->clock_context = rig != NULL ? rig->context : transport->context;
    endpoint->mesh.now = endpoint->mesh.revived_at = ls_endpoint_now(endpoint);
}

static ls_result choose_keys(ls_credentials *own, const ls_endpoint_def *def, ls_error *error) {
    ls_result result = LS_OK;
    if (def->rig != NULL) {
        ls_identity_from_seed(&own->identity, &def->rig->identity_seed);
        own->entropy.seed = def->rig->seed;
    } else {
        ls_key_random(&own->entropy.seed);
        ls_identity_from_seed(&own->identity, &own->entropy.seed);
        ls_key_random(&own->entropy.seed);
        if (def->identity_path != NULL) {
            result = ls_identity_load(&own->identity, def->identity_path, error);
        }
    }
    own->incarnation = ls_entropy_id(&own->entropy);
    return result;
}

static ls_result keep_passphrase(ls_buffer *kept, const char *passphrase, ls_error *error) {
    if (passphrase == NULL) {
        return LS_OK;
    }
    if (passphrase[0] == '\0') {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "The passphrase is empty; for none, give NULL.");
    }
    ls_write_bytes(kept, passphrase, strlen(passphrase) + 1);
    return kept->failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

ls_result ls_endpoint_open(ls_endpoint *endpoint, const ls_endpoint_def *def, ls_error *error) {
    endpoint->mesh.allocator = endpoint->passphrase.allocator = def->allocator;
    ls_result result = keep_passphrase(&endpoint->passphrase, def->passphrase, error);
    if (result == LS_OK && def->conditions != NULL) {
        result = ls_conditions_check(def->conditions, error);
    }
    result = result != LS_OK ? result : ls_secure_start(error);
    if (result == LS_OK) {
        result = (def->transport != NULL ? take_transport : open_enet)(endpoint, def, error);
    }
    if (result != LS_OK) {
        return result;
    }
    choose_clock(endpoint, def->rig);
    return choose_keys(&endpoint->mesh.credentials, def, error);
}

void ls_endpoint_close(ls_endpoint *endpoint) {
    ls_mesh_free(&endpoint->mesh);
    ls_enet_close(endpoint->enet);
    if (endpoint->passphrase.size > 0) {
        ls_wipe(endpoint->passphrase.data, endpoint->passphrase.size);
    }
    ls_buffer_free(&endpoint->passphrase);
}

const char *ls_endpoint_passphrase(const ls_endpoint *endpoint) {
    return (const char *)endpoint->passphrase.data;
}

ls_result ls_endpoint_choose_salt(ls_endpoint *endpoint, ls_error *error) {
    ls_credentials *own = &endpoint->mesh.credentials;
    ls_key salt;
    ls_entropy_key(&own->entropy, &salt);
    return ls_credentials_take_salt(own, salt.bytes, ls_endpoint_passphrase(endpoint), error);
}

ls_result ls_endpoint_resolve(const ls_endpoint *endpoint, const char *text, ls_address *address,
                              ls_error *error) {
    const ls_transport *transport = &endpoint->transport;
    ls_error failure;
    ls_error_set(&failure, LS_ERROR_ADDRESS, "\"%s\" is not an address.", text);
    ls_result result = transport->resolve(transport->context, text, address, &failure);
    if (result != LS_OK || address->size > sizeof address->bytes) {
        return LS_FAIL(error, result != LS_OK ? result : LS_ERROR_ADDRESS, "%s", failure.text);
    }
    return LS_OK;
}

ls_time ls_endpoint_now(const ls_endpoint *endpoint) {
    return endpoint->clock(endpoint->clock_context);
}

void ls_endpoint_receive(ls_endpoint *endpoint) {
    const ls_transport *transport = &endpoint->transport;
    uint8_t data[LS_LARGEST_DATAGRAM + 1];
    for (int count = 0; count < DATAGRAMS_PER_PASS; count++) {
        ls_address from = {0};
        size_t size = transport->receive(transport->context, &from, data, sizeof data);
        if (size == 0) {
            return;
        }
        ls_mesh_receive(&endpoint->mesh, &from,
                        (ls_bytes){data, size < sizeof data ? size : sizeof data});
    }
}

void ls_endpoint_flush(const ls_endpoint *endpoint) {
    if (endpoint->transport.flush != NULL) {
        endpoint->transport.flush(endpoint->transport.context);
    }
}
