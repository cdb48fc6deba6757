#include "fuzz/impostor.h"

#include "fuzz/promises.h"

#define TICK (10 * LS_MILLISECOND)

enum {
    HANDSHAKE_TICKS = 3,
    CLOSING_TICKS = 3,
    MOST_STEPS = 60,
    ATTEMPT_OFFSET = 3
};

static void write_edited(ls_buffer *to, ls_bytes real, ls_bytes mask) {
    for (size_t i = 0; i < real.size || i < mask.size; i++) {
        ls_write_u8(to, (i < real.size ? real.data[i] : 0) ^ (i < mask.size ? mask.data[i] : 0));
    }
}

static void introduce(void *context, ls_buffer *to) {
    const impostor *self = context;
    write_edited(to, self->introduction, self->introduction_edit);
}

static ls_result admit(void *context, const ls_key *identity, ls_reader *introduction,
                       ls_error *refusal) {
    (void)context, (void)identity, (void)introduction, (void)refusal;
    return LS_OK;
}

static ls_result answered(void *context, const ls_handshake *handshake, ls_error *refusal) {
    (void)context, (void)handshake, (void)refusal;
    return LS_OK;
}

static void refused(void *context, ls_link *link, const ls_error *refusal) {
    (void)link;
    ((impostor *)context)->is_calling = false;
    require_explained(refusal);
}

static bool opened(void *context, ls_link *link) {
    (void)context, (void)link;
    return true;
}

static void closed(void *context, ls_link *link) {
    (void)context, (void)link;
}

static void skip_frames(void *context, ls_link *link, uint8_t first, ls_reader *reader) {
    (void)context, (void)link, (void)first;
    ls_read_span(reader, reader->left);
}

static void send_edited(void *context, const ls_address *to, const void *data, size_t size) {
    impostor *self = context;
    step *edit = &self->datagram_edit;
    bool armed = edit->act == IMPOSTOR_EDIT;
    bool strikes = armed && (edit->argument & EDIT_AFTER) == 0;
    if (!strikes || (edit->argument & EDIT_A_COPY) != 0) {
        self->transport.send(self->transport.context, to, data, size);
    }
    if (strikes) {
        uint8_t storage[LONGEST_STEP];
        ls_buffer edited = ls_buffer_over(storage, sizeof storage);
        write_edited(&edited, (ls_bytes){data, size}, edit->bytes);
        self->transport.send(self->transport.context, to, storage,
                             (edit->argument & EDIT_AND_CUT) != 0 ? edit->bytes.size : edited.size);
        *edit = (step){0};
    } else if (armed) {
        edit->argument--;
    }
}

static void watch(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    impostor *self = context;
    if (from != VICTIM_MACHINE) {
        return;
    }
    require(datagram.size > 0 && datagram.size <= LS_LARGEST_DATAGRAM, "a datagram fits");
    ls_reader reader = ls_reader_over(datagram);
    uint64_t attempt = 0;
    ls_handshake_kind kind = ls_handshake_read_start(&reader, &attempt);
    self->attempt = reader.failed ? self->attempt : attempt;
    /* A HELLO is no answer: a peer may have passed the stranger's address on. */
    if (to == STRANGER_MACHINE && kind != LS_HELLO) {
        require(datagram.size <= self->stranger_credit, "a stranger gets no more than it sent");
        self->stranger_credit -= datagram.size;
    }
}

static ls_address victim_address(const impostor *self) {
    ls_address address;
    self->transport.resolve(self->transport.context, "0", &address, NULL);
    return address;
}

static ls_link *newest_link(const impostor *self) {
    const ls_mesh *mesh = &self->mesh;
    ls_link *link = mesh->link_count > 0 ? mesh->links[mesh->link_count - 1] : NULL;
    return link != NULL && ls_link_is_open(link) ? link : NULL;
}

static void speak(impostor *self, ls_link *link) {
    ls_packet packet;
    ls_packet_begin(&packet, &self->mesh, link);
    ls_packet_add_link_frames(&packet);
    ls_packet_send(&packet);
    ls_mesh_send_lanes(&self->mesh, link);
}

static void tick(impostor *self, ls_time duration) {
    ls_mesh *mesh = &self->mesh;
    mesh->now = self->net.now += duration;
    if (newest_link(self) != NULL) {
        speak(self, newest_link(self));
    }
    if (self->is_calling) {
        ls_address address = victim_address(self);
        ls_path path = ls_direct_path(&address);
        ls_mesh_call(mesh, &path);
    }
    self->update(self->context);
    self->stranger_credit = 0;
    uint8_t data[LS_LARGEST_DATAGRAM];
    ls_address from;
    for (size_t size;
         (size = self->transport.receive(self->transport.context, &from, data, sizeof data)) > 0;) {
        ls_mesh_receive(mesh, &from, (ls_bytes){data, size});
        self->is_calling &= data[0] != LS_WELCOME;
    }
    ls_mesh_sweep(mesh);
}

static void send_datagram(impostor *self, step order) {
    bool as_stranger = (order.argument & DATAGRAM_FROM_STRANGER) != 0;
    ls_transport from =
        ls_simnet_transport(&self->net, as_stranger ? STRANGER_MACHINE : IMPOSTOR_MACHINE);
    ls_address to = victim_address(self);
    uint8_t data[LONGEST_STEP];
    memcpy(data, order.bytes.data, order.bytes.size);
    if ((order.argument & DATAGRAM_IN_ATTEMPT) != 0) {
        memcpy(data + ATTEMPT_OFFSET, &self->attempt, sizeof self->attempt);
    }
    self->stranger_credit += as_stranger ? order.bytes.size : 0;
    from.send(from.context, &to, data, order.bytes.size);
}

static void send_on_link(impostor *self, ls_link *link, step order) {
    ls_packet packet;
    ls_packet_begin(&packet, &self->mesh, link);
    packet.frames.capacity = LS_LARGEST_DATAGRAM - LS_CIPHER_OVERHEAD;
    ls_write_bytes(&packet.frames, order.bytes.data, order.bytes.size);
    if (order.act == IMPOSTOR_FRAMES) {
        ls_packet_send(&packet);
    } else if (!packet.frames.failed) {
        ls_link_post(link, order.act == IMPOSTOR_BULK ? LS_BULK : LS_CONTROL, &packet.frames);
    }
}

static void take_new_identity(ls_credentials *own) {
    ls_key seed;
    ls_entropy_key(&own->entropy, &seed);
    ls_identity_from_seed(&own->identity, &seed);
}

static void call_afresh(impostor *self, step order) {
    ls_mesh *mesh = &self->mesh;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        mesh->links[i]->closing |=
            (order.argument & (CALL_WITHOUT_LINK | CALL_AS_RESTARTED | CALL_AS_ANOTHER)) != 0;
    }
    ls_mesh_sweep(mesh);
    ls_calls_expire(mesh, true);
    mesh->credentials.incarnation += (order.argument & CALL_AS_RESTARTED) != 0;
    if ((order.argument & CALL_AS_ANOTHER) != 0) {
        take_new_identity(&mesh->credentials);
    }
    self->net.sockets[IMPOSTOR_MACHINE].port ^= (order.argument & CALL_FROM_ELSEWHERE) != 0;
    self->introduction_edit = order.bytes;
    self->is_calling = true;
}

static void perform(impostor *self, step order) {
    if (order.act == IMPOSTOR_DATAGRAM) {
        send_datagram(self, order);
    } else if (order.act == IMPOSTOR_EDIT) {
        self->datagram_edit = order;
    } else if (order.act == IMPOSTOR_CALL) {
        call_afresh(self, order);
    } else if (order.act == IMPOSTOR_DRIVE && self->drive != NULL) {
        self->drive(self->context, order);
    } else if (order.act >= IMPOSTOR_FRAMES && order.act <= IMPOSTOR_BULK &&
               newest_link(self) != NULL) {
        send_on_link(self, newest_link(self), order);
    }
    if ((order.argument & WITH_NEXT_STEP) == 0) {
        tick(self, order.act == IMPOSTOR_WAIT ? step_duration(order) : TICK);
    }
}

void impostor_open(impostor *self, ls_bytes input) {
    self->settings = steps_begin(&self->script, input);
    require(ls_simnet_init(&self->net, IMPOSTOR_MACHINES, 1), "there is memory for a network");
    self->net.tap = watch;
    self->net.tap_context = self;
    self->transport = ls_simnet_transport(&self->net, IMPOSTOR_MACHINE);
    self->mesh = (ls_mesh){
        .hooks = {self, introduce, admit, answered, refused, opened, closed, skip_frames, NULL,
                  NULL},
        .outlet = {.context = self, .send = send_edited, .max_size = LS_LARGEST_DATAGRAM},
        .credentials.incarnation = 1,
        .timely = true,
        .silence = 60 * LS_SECOND,
    };
    take_new_identity(&self->mesh.credentials);
}

void impostor_play(impostor *self) {
    self->is_calling = self->calls;
    for (int i = 0; i < HANDSHAKE_TICKS && (self->settings & IMPOSTOR_AT_ONCE) == 0; i++) {
        tick(self, TICK);
    }
    step order;
    for (int i = 0; i < MOST_STEPS && steps_next(&self->script, &order); i++) {
        perform(self, order);
    }
    for (int i = 0; i < CLOSING_TICKS; i++) {
        tick(self, TICK);
    }
}

void impostor_close(impostor *self) {
    ls_mesh_free(&self->mesh);
    ls_simnet_free(&self->net);
}
