/* Serving peers that are behind: joiners, spectators, returners and the outvoted. Each gets agreed
 * turns from a log, after a world if the log does not reach back or its own world is wrong. */
#include "protocol/parts.h"

#define LOG_MEMORY (20 * LS_SECOND)
#define LONGEST_REPLAY (5 * LS_SECOND) /* further behind than this, a world is quicker */
#define LONGEST_STANDSTILL (10 * LS_SECOND)

enum {
    LARGEST_LOG = 32 * 1024 * 1024,
    USUAL_RECORD = 32,
    LARGEST_RESERVE = 1024 * 1024,
    ENOUGH_BACKLOG = 768 * 1024,
    CHUNKS_PER_UPDATE = 4, /* each is compressed here, in a player's frame */
    MAX_PINNED_WORLDS = 4
};

static int64_t turns_kept(const ls_node *node) {
    return ls_turns_in(node, LOG_MEMORY + node->epoch.rules.spectator_delay_ms * LS_MILLISECOND);
}

void ls_log_start(ls_node *node) {
    ls_log_of_turns *log = &node->play.log;
    /* Past the end, so that every feed's offset falls before the start. */
    ls_fifo_drop(&log->records, log->records.end + 1);
    log->first = node->play.agreed;
    (void)ls_fifo_reserve(&log->records,
                          (size_t)ls_least(2 * turns_kept(node) * USUAL_RECORD, LARGEST_RESERVE));
}

void ls_log_add(ls_node *node, ls_bytes events, uint64_t checksum) {
    if (!ls_fifo_append_record(&node->play.log.records,
                               (ls_bytes){(const uint8_t *)&checksum, sizeof checksum}, events)) {
        ls_node_fail_memory(node);
        ls_fifo_drop(&node->play.log.records, node->play.log.records.end + 1);
        node->play.log.first = LS_LARGEST_TURN;
    }
}

static void trim_log(ls_node *node, int64_t needed_from) {
    ls_log_of_turns *log = &node->play.log;
    int64_t keep_from = ls_least(node->play.agreed - turns_kept(node), needed_from);
    ls_bytes record;
    for (uint64_t next = log->records.start;
         (log->first < keep_from || ls_fifo_size(&log->records) > LARGEST_LOG) &&
         ls_fifo_record_at(&log->records, &next, &record);
         log->first++) {
        ls_fifo_drop(&log->records, next);
    }
}

void ls_feed_stop(ls_contact *contact) {
    ls_sender_destroy(contact->feed.sender);
    ls_buffer_free(&contact->feed.wanted);
    contact->feed = (ls_feed){.wanted = contact->feed.wanted};
}

void ls_feed_read(ls_node *node, ls_contact *from, ls_message kind, ls_reader *reader) {
    ls_feed *feed = &from->feed;
    uint64_t id = ls_read_varint(reader);
    if (kind == LS_MESSAGE_FEED_REQUEST) {
        int64_t turn = ls_read_turn(reader);
        bool needs_world = ls_read_u8(reader) != 0;
        ls_feed_stop(from);
        feed->id = reader->failed ? 0 : id;
        feed->turn = turn;
        feed->needs_world = needs_world;
        feed->progress_at = ls_now(node);
    } else if (id == feed->id && kind == LS_MESSAGE_FEED_STOP) {
        ls_feed_stop(from);
    } else if (id == feed->id && feed->offered && !feed->wanted_known) {
        ls_buffer_clear(&feed->wanted);
        ls_write_bytes(&feed->wanted, reader->data, reader->left);
        from->link->closing |= feed->wanted.failed;
    }
}

int64_t ls_spectator_delay(const ls_node *node, const ls_contact *contact) {
    return ls_says(contact, LS_SPECTATES)
               ? ls_turns_in(node, node->epoch.rules.spectator_delay_ms * LS_MILLISECOND)
               : 0;
}

/* Each message names our epoch, which the receiver must have reached before it reads on. */
static ls_buffer *begin(ls_node *node, const ls_contact *to, ls_message kind) {
    ls_buffer *message = ls_begin_message(node, kind);
    ls_write_varint(message, to->feed.id);
    ls_write_varint(message, node->epoch.number);
    return message;
}

static void decline(ls_node *node, ls_contact *to, bool for_good) {
    ls_buffer *message = begin(node, to, LS_MESSAGE_UNAVAILABLE);
    ls_write_u8(message, for_good);
    ls_link_post(to->link, LS_BULK, message);
    ls_feed_stop(to);
}

static void point_at(const ls_log_of_turns *log, ls_feed *feed, int64_t turn) {
    ls_bytes record;
    feed->offset = log->records.start;
    for (feed->turn = log->first; feed->turn < turn; feed->turn++) {
        ls_fifo_record_at(&log->records, &feed->offset, &record);
    }
    feed->positioned = true;
}

static int32_t pinned_worlds(const ls_node *node) {
    int32_t count = 0;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_contact *contact = node->mesh.links[i]->contact;
        count += contact != NULL && contact->feed.sender != NULL;
    }
    return count;
}

void ls_drop_verdict_world(ls_contact *contact) {
    ls_sender_destroy(contact->verdict_world);
    contact->verdict_world = NULL;
}

void ls_keep_verdict_worlds(ls_node *node) {
    int32_t kept = 0;
    LS_EACH_SEAT (slot, node->epoch.verdict.outvoted & node->live & ~ls_only(node->slot)) {
        ls_contact *contact = ls_contact_at(node, slot);
        ls_drop_verdict_world(contact);
        contact->verdict_at = ls_now(node);
        if (kept++ < MAX_PINNED_WORLDS) {
            (void)ls_sender_create(node->play.timeline, node->epoch.floor, &contact->verdict_world,
                                   NULL);
        }
    }
}

/* For a repair, the very turn that went wrong if it is still here: then few pages differ, and the
 * field can be named. */
static void pin_world(ls_node *node, ls_contact *to) {
    ls_play *play = &node->play;
    ls_feed *feed = &to->feed;
    if (feed->needs_world && to->verdict_world != NULL && feed->turn + 1 >= play->log.first &&
        ls_sender_turns(to->verdict_world) == feed->turn + 1) {
        feed->sender = to->verdict_world;
        to->verdict_world = NULL;
        point_at(&play->log, feed, feed->turn + 1);
        return;
    }
    int64_t turns = ls_timeline_restorable(play->timeline, play->agreed);
    if (feed->needs_world && feed->turn + 1 >= play->log.first && feed->turn < play->agreed &&
        ls_timeline_restorable(play->timeline, feed->turn + 1) == feed->turn + 1) {
        turns = feed->turn + 1;
    }
    /* A game that declines to save may have only an older world; the log then bridges the rest. */
    bool useful = feed->needs_world ? play->agreed > feed->turn : turns > feed->turn;
    if (!useful || turns < play->log.first || pinned_worlds(node) >= MAX_PINNED_WORLDS) {
        return;
    }
    if (ls_sender_create(play->timeline, turns, &feed->sender, NULL) != LS_OK) {
        decline(node, to, false);
        return;
    }
    point_at(&play->log, feed, ls_sender_turns(feed->sender));
}

static void position(ls_node *node, ls_contact *to, int64_t released) {
    ls_play *play = &node->play;
    ls_feed *feed = &to->feed;
    bool restorable = ls_timeline_can_restore(play->timeline);
    bool logged = !feed->needs_world && feed->turn >= play->log.first;
    if (feed->turn > play->agreed) {
        return;
    }
    if (logged && (!restorable || released - feed->turn <= ls_turns_in(node, LONGEST_REPLAY))) {
        point_at(&play->log, feed, feed->turn);
    } else if (restorable) {
        pin_world(node, to);
    } else {
        decline(node, to, true);
    }
}

static void send_world(ls_node *node, ls_contact *to) {
    ls_feed *feed = &to->feed;
    ls_result result = LS_OK;
    if (!feed->offered) {
        ls_buffer *message = begin(node, to, LS_MESSAGE_OFFER);
        ls_sender_write_offer(feed->sender, message);
        ls_link_post(to->link, LS_BULK, message);
        feed->offered = true;
    }
    if (!feed->wanted_known && feed->wanted.size > 0) {
        result = ls_sender_take_reply(feed->sender, ls_buffer_bytes(&feed->wanted), NULL);
        feed->wanted_known = true;
        ls_buffer_free(&feed->wanted);
    }
    for (int i = 0; i < CHUNKS_PER_UPDATE && result == LS_OK && feed->wanted_known &&
                    ls_link_backlog(to->link, LS_BULK) < ENOUGH_BACKLOG;
         i++) {
        ls_buffer *message = begin(node, to, LS_MESSAGE_PAGES);
        result = ls_sender_write_chunk(feed->sender, message, NULL);
        if (result >= LS_OK) {
            ls_link_post(to->link, LS_BULK, message);
        }
    }
    if (result == LS_FINISHED) {
        ls_sender_destroy(feed->sender);
        feed->sender = NULL;
    } else if (result != LS_OK) {
        decline(node, to, false);
    }
}

static void send_turns(ls_node *node, ls_contact *to, int64_t released) {
    ls_feed *feed = &to->feed;
    ls_bytes record;
    while (feed->turn < released && ls_link_backlog(to->link, LS_BULK) < ENOUGH_BACKLOG &&
           !to->link->closing &&
           ls_fifo_record_at(&node->play.log.records, &feed->offset, &record)) {
        ls_buffer *message = begin(node, to, LS_MESSAGE_TURN);
        ls_write_varint(message, (uint64_t)feed->turn++);
        ls_write_bytes(message, record.data, record.size);
        ls_link_post(to->link, LS_BULK, message);
    }
}

/* The deadline counts lack of progress, so a slow link is never cut short. */
static bool has_stopped_reading(ls_node *node, ls_contact *to) {
    ls_feed *feed = &to->feed;
    uint64_t acked = to->link->lanes[LS_BULK].out.acked;
    bool waiting = ls_link_backlog(to->link, LS_BULK) > 0 || (feed->offered && !feed->wanted_known);
    if (acked != feed->acked || !waiting) {
        feed->acked = acked;
        feed->progress_at = ls_now(node);
    }
    return ls_now(node) - feed->progress_at > LONGEST_STANDSTILL;
}

static void drop(ls_node *node, ls_contact *to) {
    if (to->link->slot != LS_NO_SLOT) {
        decline(node, to, false);
        return;
    }
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_LIMIT, "A peer stopped reading what it had asked for.");
    ls_log(&node->def.logger, LS_LOG_WARNING, "%s", reason.text);
    ls_mesh_dismiss(&node->mesh, to->link, &reason);
    ls_feed_stop(to);
}

static void serve(ls_node *node, ls_contact *to) {
    const ls_play *play = &node->play;
    ls_feed *feed = &to->feed;
    int64_t released = play->agreed - (play->finished ? 0 : ls_spectator_delay(node, to));
    /* What earlier requests left in the lane goes first, so asking again and again piles up
     * nothing. */
    if (!feed->positioned && ls_link_backlog(to->link, LS_BULK) < ENOUGH_BACKLOG) {
        position(node, to, released);
    }
    if (!feed->positioned) {
        return;
    }
    if (has_stopped_reading(node, to)) {
        drop(node, to);
    } else if (feed->offset < play->log.records.start) {
        decline(node, to, false);
    } else if (feed->sender == NULL) {
        send_turns(node, to, released);
    } else if (feed->turn <= released) {
        send_world(node, to);
    }
}

void ls_feeds_serve(ls_node *node) {
    int64_t needed_from = LS_NEVER;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (link->contact == NULL) {
            continue;
        }
        if (link->contact->verdict_world != NULL &&
            ls_now(node) - link->contact->verdict_at > LONGEST_STANDSTILL) {
            ls_drop_verdict_world(link->contact);
        }
        if (ls_link_is_open(link) && link->contact->feed.id != 0) {
            serve(node, link->contact);
            if (link->contact->feed.positioned) {
                needed_from = ls_least(needed_from, link->contact->feed.turn);
            }
        }
    }
    trim_log(node, needed_from);
}
