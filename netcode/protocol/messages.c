/* The control lane: reading what has come, and posting whatever a contact has not been told. */
#include "protocol/parts.h"

#define ADDRESS_INTERVAL LS_SECOND
/* The one who made an epoch sends it at once; the others only if that seems to have failed. */
#define EPOCH_RELAY_DELAY (120 * LS_MILLISECOND)

enum {
    STANDING_WORDS = sizeof(ls_standing) / sizeof(uint64_t),
    BUSY_BACKLOG = 256 * 1024
};

static void read_standing(ls_contact *from, ls_reader *reader) {
    uint64_t words[STANDING_WORDS];
    for (size_t i = 0; i < STANDING_WORDS; i++) {
        words[i] = ls_read_varint(reader);
    }
    ls_standing standing;
    memcpy(&standing, words, sizeof standing);
    if (standing.leaving > LS_LEAVE_KICKED || standing.loaded > 100 ||
        standing.disputed > LS_LARGEST_TURN || standing.promised > LS_LARGEST_OFFSET ||
        standing.wish_speed > LS_FASTEST_SPEED) {
        ls_reader_fail(reader);
    }
    if (!reader->failed) {
        from->standing = standing;
        from->has_standing = true;
    }
}

static void read_profile(ls_contact *from, ls_reader *reader) {
    ls_profile profile = {0};
    ls_profile_read(reader, &profile);
    if (!reader->failed) {
        from->profile = profile;
        from->has_profile = true;
    }
}

static void keep(ls_contact *from, ls_buffer *in, ls_bytes message) {
    ls_buffer_clear(in);
    ls_write_bytes(in, message.data, message.size);
    from->link->closing |= in->failed;
}

/* It is sent only once, and a guest may turn out to be the only peer that has it. */
static void read_epoch(ls_node *node, ls_contact *from) {
    if (from->epoch.size == 0 || ls_hosts_lobby(node) || !ls_heeds(node, from->link)) {
        return;
    }
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&from->epoch));
    uint64_t before = node->epoch.number;
    ls_consider_epoch(node, ls_read_blob(&reader, reader.left));
    if (node->epoch.number != before) {
        ls_read_addresses(node, &reader);
    }
    ls_buffer_free(&from->epoch);
}

static void read_message(ls_node *node, ls_contact *from, ls_bytes message) {
    ls_reader reader = ls_reader_over(message);
    ls_message kind = (ls_message)ls_read_bounded(&reader, LS_MESSAGE_ASIDE);
    switch (kind) {
    case LS_MESSAGE_STANDING:
        read_standing(from, &reader);
        break;
    case LS_MESSAGE_PROFILE:
        read_profile(from, &reader);
        break;
    case LS_MESSAGE_EPOCH:
        keep(from, &from->epoch, ls_read_span(&reader, reader.left));
        read_epoch(node, from);
        break;
    case LS_MESSAGE_ADDRESSES:
        if (from->link->slot != LS_NO_SLOT) {
            ls_read_addresses(node, &reader);
        }
        break;
    case LS_MESSAGE_PREPARE:
    case LS_MESSAGE_PROPOSAL:
        keep(from, &from->motion, message);
        break;
    case LS_MESSAGE_REPORT:
        keep(from, &from->report, message);
        break;
    case LS_MESSAGE_FINDING:
        ls_read_finding(node, from, &reader);
        break;
    case LS_MESSAGE_CHAT:
    case LS_MESSAGE_ASIDE:
        ls_read_aside(node, from, kind, &reader);
        break;
    default:
        ls_feed_read(node, from, kind, &reader);
    }
    node->mesh.drops[LS_DROP_MALFORMED] += reader.failed;
}

void ls_read_messages(ls_node *node) {
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        for (ls_bytes message; !link->closing && ls_link_peek(link, LS_CONTROL, &message);) {
            read_message(node, link->contact, message);
            ls_link_pop(link, LS_CONTROL);
        }
        if (!link->closing) {
            read_epoch(node, link->contact);
        }
    }
}

void ls_post_to_all(ls_node *node, const ls_buffer *message) {
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (ls_link_is_open(link) && ls_link_backlog(link, LS_CONTROL) < BUSY_BACKLOG) {
            ls_link_post(link, LS_CONTROL, message);
        }
    }
}

static void post_standing(ls_node *node, ls_contact *to) {
    uint64_t words[STANDING_WORDS];
    memcpy(words, &node->published, sizeof words);
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_STANDING);
    for (size_t i = 0; i < STANDING_WORDS; i++) {
        ls_write_varint(message, words[i]);
    }
    ls_link_post(to->link, LS_CONTROL, message);
    to->told_standing = node->standing_version;
}

static void post_profile(ls_node *node, ls_contact *to) {
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_PROFILE);
    ls_profile_write(message, &node->self.profile);
    ls_link_post(to->link, LS_CONTROL, message);
    to->told_profile = node->profile_version;
}

static bool lacks_epoch(const ls_node *node, const ls_contact *to) {
    const ls_epoch *epoch = &node->epoch;
    if (to->standing.epoch >= epoch->number || to->told_epoch == epoch->number ||
        !to->has_standing) {
        return false;
    }
    if (to->standing.epoch == 0) {
        return true;
    }
    if (to->standing.round < epoch->round && !ls_says(to, LS_WANTS_LOBBY)) {
        return false;
    }
    return node->decided_here ||
           ls_now(node) - node->adopted_at > EPOCH_RELAY_DELAY + to->link->gauge.round_trip;
}

static ls_seats lacking(ls_seats seats, const ls_contact *to) {
    return seats & ~to->standing.direct & ~ls_only(to->link->slot);
}

static void post_epoch(ls_node *node, ls_contact *to) {
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_EPOCH);
    ls_write_blob(message, node->epoch_bytes.data, node->epoch_bytes.size);
    /* In one message, so that whoever knows of the players also knows where they are. */
    ls_write_addresses(node, lacking(node->epoch.present | node->epoch.away, to), message);
    ls_link_post(to->link, LS_CONTROL, message);
    to->told_epoch = node->epoch.number;
}

/* The senior of those whom a peer reaches tells it where the others are. */
static void post_addresses(ls_node *node, ls_contact *to) {
    ls_seats missing = lacking(node->self.standing.direct, to);
    if (missing == 0 || !ls_is_seated(node) || ls_senior(to->standing.direct) != node->slot ||
        (to->told_addresses == node->epoch.number &&
         ls_now(node) - to->told_addresses_at < ADDRESS_INTERVAL)) {
        return;
    }
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_ADDRESSES);
    ls_write_addresses(node, missing, message);
    ls_link_post(to->link, LS_CONTROL, message);
    to->told_addresses = node->epoch.number;
    to->told_addresses_at = ls_now(node);
}

void ls_post_messages(ls_node *node) {
    if (memcmp(&node->published, &node->self.standing, sizeof node->published) != 0 ||
        node->standing_version == 0) {
        node->published = node->self.standing;
        node->standing_version++;
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        ls_contact *to = link->contact;
        /* What is held back now is replaced by its newest version later. */
        if (!ls_link_is_live(&node->mesh, link) ||
            ls_link_backlog(link, LS_CONTROL) >= BUSY_BACKLOG) {
            continue;
        }
        if (to->told_profile != node->profile_version) {
            post_profile(node, to);
        }
        if (lacks_epoch(node, to)) {
            post_epoch(node, to);
        }
        if (to->told_standing != node->standing_version) {
            post_standing(node, to);
        }
        post_addresses(node, to);
        ls_post_ballot(node, to);
    }
}
