#include "view/station.h"

#include "base/memory.h"
#include "transport/impairment.h"
#include "transport/system_clock.h"

#define KEEP_ALIVE (50 * LS_MILLISECOND)

enum {
    DATAGRAMS_PER_PASS = 4096,
    USUAL_SILENCE_MS = 10000,
    LEAST_SILENCE_MS = 200
};

static ls_result open_transport(ls_station *station, const ls_station_def *def, ls_error *error) {
    const ls_view_network *network = def->network;
    ls_transport *own = &station->transport;
    if (network->transport != NULL) {
        ls_copy_sized(own, sizeof *own, network->transport, def->sizes->transport);
        if (own->send == NULL || own->receive == NULL || own->resolve == NULL ||
            (own->max_size != 0 && own->max_size < LS_SMALLEST_DATAGRAM_LIMIT)) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT,
                           "A transport needs `send`, `receive`, `resolve` and datagrams of %d "
                           "bytes.",
                           LS_SMALLEST_DATAGRAM_LIMIT);
        }
        return network->conditions == NULL
                   ? LS_OK
                   : LS_FAIL(error, LS_ERROR_UNSUPPORTED, "Link conditions work only with ENet.");
    }
    uint16_t port = network->port == 0 && !network->any_port ? def->usual_port : network->port;
    ls_result result =
        network->conditions != NULL ? ls_conditions_check(network->conditions, error) : LS_OK;
    if (result == LS_OK) {
        result = ls_enet_open(network->bind, port, &station->allocator, &station->enet, error);
    }
    if (result == LS_OK) {
        *own = ls_enet_transport(station->enet);
        if (network->conditions != NULL) {
            ls_enet_set_conditions(station->enet, network->conditions);
        }
    }
    return result;
}

static ls_result start_mesh(ls_station *station, const ls_station_def *def, ls_error *error) {
    const ls_transport *transport = &station->transport;
    ls_mesh *mesh = &station->mesh;
    int32_t silence_ms = def->network->silence_ms;
    bool fits = transport->max_size != 0 && transport->max_size < LS_LARGEST_DATAGRAM;
    mesh->allocator = &station->allocator;
    mesh->hooks = def->hooks;
    mesh->outlet = (ls_outlet){.context = transport->context,
                               .send = transport->send,
                               .max_size = fits ? transport->max_size : LS_LARGEST_DATAGRAM,
                               .overhead = transport->overhead};
    mesh->now = ls_station_now(station);
    mesh->silence = (silence_ms != 0 ? silence_ms : USUAL_SILENCE_MS) * LS_MILLISECOND;

    ls_credentials *own = &mesh->credentials;
    ls_key_random(&own->entropy.seed);
    ls_identity_from_seed(&own->identity, &own->entropy.seed);
    ls_key_random(&own->entropy.seed);
    own->incarnation = ls_entropy_id(&own->entropy);
    return def->identity_path != NULL ? ls_identity_load(&own->identity, def->identity_path, error)
                                      : LS_OK;
}

ls_result ls_station_open(ls_station *station, const ls_station_def *def, ls_error *error) {
    const ls_view_network *network = def->network;
    const ls_allocator *allocator = &station->allocator;
    station->passphrase.allocator = station->message.allocator = allocator;
    station->scratch.allocator = allocator;
    if (def->rules == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Views need the game's `rules`.");
    }
    if (network->silence_ms != 0 && network->silence_ms < LEAST_SILENCE_MS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "`silence_ms` must be at least %d.",
                       LEAST_SILENCE_MS);
    }
    if (network->passphrase != NULL) {
        if (network->passphrase[0] == '\0') {
            return LS_FAIL(error, LS_ERROR_ARGUMENT,
                           "The passphrase is empty; for none, give NULL.");
        }
        ls_write_bytes(&station->passphrase, network->passphrase, strlen(network->passphrase));
        if (station->passphrase.failed) {
            return LS_FAIL_MEMORY(error);
        }
    }
    ls_copy_sized(&station->rules, sizeof station->rules, def->rules, def->sizes->rules);
    ls_result result =
        ls_layout_init(&station->layout, &station->rules, def->sizes->field, allocator, error);
    result = result != LS_OK ? result : ls_secure_start(error);
    result = result != LS_OK ? result : open_transport(station, def, error);
    return result != LS_OK ? result : start_mesh(station, def, error);
}

void ls_station_close(ls_station *station) {
    ls_station_flush(station);
    ls_mesh_free(&station->mesh);
    ls_enet_close(station->enet);
    if (station->passphrase.size > 0) {
        ls_wipe(station->passphrase.data, station->passphrase.size);
    }
    ls_buffer_free(&station->passphrase);
    ls_buffer_free(&station->message);
    ls_buffer_free(&station->scratch);
    ls_layout_free(&station->layout);
}

ls_result ls_station_take_salt(ls_station *station, const uint8_t *salt, ls_error *error) {
    ls_credentials *own = &station->mesh.credentials;
    memcpy(own->salt, salt, LS_SALT_SIZE);
    return station->passphrase.size == 0
               ? LS_OK
               : ls_credentials_set_passphrase(own, ls_buffer_bytes(&station->passphrase), error);
}

ls_time ls_station_now(const ls_station *station) {
    const ls_transport *transport = &station->transport;
    return transport->now_us != NULL ? transport->now_us(transport->context) : ls_system_time();
}

void ls_station_receive(ls_station *station, ls_time wait) {
    const ls_transport *transport = &station->transport;
    ls_mesh *mesh = &station->mesh;
    mesh->timely = ls_station_now(station) - mesh->now < 2 * KEEP_ALIVE;
    if (wait > 0 && transport->wait != NULL) {
        transport->wait(transport->context, ls_least(wait, KEEP_ALIVE));
    }
    mesh->now = ls_station_now(station);
    uint8_t data[LS_LARGEST_DATAGRAM + 1];
    for (int count = 0; count < DATAGRAMS_PER_PASS; count++) {
        ls_address from = {0};
        size_t size = transport->receive(transport->context, &from, data, sizeof data);
        if (size == 0) {
            break;
        }
        ls_mesh_receive(mesh, &from, (ls_bytes){data, size < sizeof data ? size : sizeof data});
    }
}

void ls_station_send(ls_packet *packet) {
    ls_link *link = packet->link;
    if (link->closing) {
        return; /* a lane may have lost a message */
    }
    if (packet->frames.size > 0 || link->has_news ||
        packet->mesh->now - link->sent_at >= KEEP_ALIVE) {
        ls_packet_add_link_frames(packet);
        ls_packet_send(packet);
    }
    ls_mesh_send_lanes(packet->mesh, link);
}

void ls_station_flush(ls_station *station) {
    if (station->transport.flush != NULL) {
        station->transport.flush(station->transport.context);
    }
}

void ls_station_fail(ls_station *station, const ls_error *failure) {
    if (station->failure.code == LS_OK) {
        station->failure = *failure;
    }
}

ls_result ls_station_outcome(const ls_station *station, bool finished, ls_error *error) {
    if (station->failure.code == LS_OK) {
        return finished ? LS_FINISHED : LS_OK;
    }
    if (error != NULL) {
        *error = station->failure;
    }
    return station->failure.code;
}

static const void *store_aligned(ls_buffer *store, const void *data, size_t size) {
    if (size == 0) {
        return NULL;
    }
    store->size = (store->size + 7) / 8 * 8;
    ls_write_bytes(store, data, size);
    return store->data + store->size - size;
}

void ls_event_align(ls_event *event, ls_buffer *store) {
    event->data = store_aligned(store, event->data, event->size);
    event->extra = store_aligned(store, event->extra, event->extra_size);
}
