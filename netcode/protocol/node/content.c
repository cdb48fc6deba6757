#include "protocol/node/content.h"

#include "protocol/node/announce.h"

enum {
    PROGRESS_STEP = 10,
    /* Above the largest congestion window, so that the lane never runs dry between two passes. */
    SUPPLY_BACKLOG = 768 * 1024
};

void ls_read_content_message(ls_node *node, ls_link *from, ls_message kind, ls_reader *reader) {
    ls_contact *contact = from->contact;
    if (kind == LS_MESSAGE_INVENTORY) {
        ls_inventory inventory;
        ls_inventory_read(reader, &inventory);
        contact->peer.info.inventory = reader->failed ? contact->peer.info.inventory : inventory;
        return;
    }
    ls_content_request request;
    ls_content_request_read(reader, &request);
    /* A peer that is catching up has its content, and the lane is its upload's. */
    if (!reader->failed && contact->upload.state == LS_UPLOAD_IDLE) {
        ls_link_retract_bulk(from);
        contact->wanted = request;
        contact->wanted.items = request.manifest == node->stock.id ? request.items : 0;
    }
}

static ls_link *source_of(const ls_node *node) {
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        if (node->mesh->links[i]->contact != NULL && node->mesh->links[i]->contact->is_asked) {
            return node->mesh->links[i];
        }
    }
    return NULL;
}

static void ask(ls_node *node, ls_link *link, const ls_content_request *request) {
    link->contact->is_asked = request->items != 0;
    ls_content_request_write(&node->message, request);
    ls_link_post(link, LS_CONTROL, &node->message);
}

static void stop_asking(ls_node *node) {
    ls_link *source = source_of(node);
    if (source != NULL) {
        ask(node, source, &(ls_content_request){0});
    }
}

static void tell_progress(ls_node *node) {
    int64_t percent = (int64_t)node->own.inventory.percent;
    ls_notice notice = {.kind = LS_NOTICE_CONTENT, .player = node->peers.self, .value = percent};
    if (percent == 100) {
        ls_node_notify(node, notice, "This peer has the match's content.");
    } else {
        ls_node_notify(node, notice, "This peer has %d%% of the match's content.", (int)percent);
    }
}

static void note_inventory(ls_node *node) {
    ls_inventory before = node->own.inventory;
    ls_inventory now = ls_stock_inventory(&node->stock);
    if (memcmp(&before, &now, sizeof now) == 0) {
        return;
    }
    node->own.inventory = now;
    node->inventory_version++;
    if (now.manifest != 0 && (now.manifest != before.manifest ||
                              now.percent / PROGRESS_STEP != before.percent / PROGRESS_STEP)) {
        tell_progress(node);
    }
}

void ls_node_follow_content(ls_node *node) {
    /* A timeline is made with the content of its time, and keeps that. */
    if (ls_stock_follows(&node->stock, node->epoch.content) || node->round.timeline != NULL ||
        ls_is_leaving(node)) {
        return;
    }
    stop_asking(node);
    node->fetch = (ls_fetch){0};
    ls_error error;
    if (ls_stock_follow(&node->stock, node->epoch.content, &error) != LS_OK) {
        ls_node_fail(node, &error);
    }
    note_inventory(node);
}

static void take_piece(ls_node *node, ls_link *from, const ls_content_piece *piece) {
    ls_result result = ls_stock_take(&node->stock, piece);
    if (result == LS_OK) {
        node->fetch.heard_at = ls_now(node);
    } else if (result == LS_ERROR_MEMORY) {
        ls_node_fail_memory(node);
    } else if (result == LS_ERROR_DAMAGED) {
        const char *name = node->stock.list.items[piece->item].name;
        ls_log(&node->def.logger, LS_LOG_WARNING, "%s sent content that fails its hash: \"%s\".",
               ls_label_of(&node->epoch, from->seat).text, name);
        from->contact->content_faults++;
        stop_asking(node);
        if (!ls_fetch_count_bad_item(&node->fetch, ls_now(node))) {
            ls_node_fail_with(node, LS_ERROR_DAMAGED,
                              "The content \"%s\" is not what the match names: %d downloads have "
                              "failed their hash.",
                              name, LS_MOST_BAD_ITEMS);
        }
    }
}

/* Without a timeline nothing is being caught up on, so the bulk lane is all for content. */
static void read_pieces(ls_node *node, ls_link *link) {
    for (ls_bytes message; !link->closing && ls_link_peek(link, LS_BULK, &message);) {
        ls_reader reader = ls_reader_over(message);
        ls_content_piece piece;
        if (ls_content_piece_read(&reader, &piece) && link->contact->is_asked) {
            take_piece(node, link, &piece);
        }
        node->mesh->drops[LS_DROP_MALFORMED] += reader.failed;
        ls_link_pop(link, LS_BULK);
    }
}

static ls_link *best_source(const ls_node *node, const ls_content_request *wanted) {
    ls_link *best = NULL;
    int64_t best_rank = LS_NEVER;
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_link *link = node->mesh->links[i];
        if (ls_link_is_live(node->mesh, link) &&
            !ls_fetch_shuns(&node->fetch, link->serial, ls_now(node))) {
            ls_supplier supplier = {.inventory = ls_info_of(link)->inventory,
                                    .faults = link->contact->content_faults,
                                    .is_routed = link->through != LS_NO_SEAT,
                                    .is_seated = link->seat != LS_NO_SEAT,
                                    .round_trip = link->gauge.round_trip};
            int64_t rank = ls_fetch_rank(wanted, &supplier);
            best = rank < best_rank ? link : best;
            best_rank = ls_min(rank, best_rank);
        }
    }
    return best;
}

static void keep_asking(ls_node *node) {
    ls_content_request wanted = ls_stock_wants(&node->stock);
    ls_link *source = source_of(node);
    if (ls_link_is_live(node->mesh, source) && ls_fetch_covers(&node->fetch, &wanted)) {
        if (!ls_fetch_has_stalled(&node->fetch, ls_now(node))) {
            return;
        }
        source->contact->content_faults++;
    }
    stop_asking(node);
    source = best_source(node, &wanted);
    if (source == NULL) {
        return;
    }
    if (ls_fetch_start(&node->fetch, source->serial, &ls_info_of(source)->inventory, &wanted,
                       ls_now(node))) {
        ls_stock_restart_item(&node->stock);
    }
    ask(node, source, &wanted);
}

static void supply(ls_node *node, ls_link *link) {
    while (ls_link_is_live(node->mesh, link) && ls_link_backlog(link, LS_BULK) < SUPPLY_BACKLOG &&
           ls_stock_supply(&node->stock, &link->contact->wanted, &node->message)) {
        ls_link_post(link, LS_BULK, &node->message);
    }
}

void ls_serve_content(ls_node *node) {
    ls_node_follow_content(node);
    if (node->stock.id == 0 || ls_is_leaving(node)) {
        return;
    }
    ls_error error;
    if (ls_stock_use_cache(&node->stock, &error) != LS_OK) {
        ls_node_fail(node, &error);
    }
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        if (node->round.timeline == NULL) {
            read_pieces(node, node->mesh->links[i]);
        }
        supply(node, node->mesh->links[i]);
    }
    keep_asking(node);
    note_inventory(node);
}

ls_bytes ls_own_manifest(const ls_node *node, uint8_t storage[LS_LARGEST_MANIFEST]) {
    ls_buffer manifest = ls_buffer_over(storage, LS_LARGEST_MANIFEST);
    if (node->stock.brought.count > 0) {
        ls_manifest_write(&manifest, node->stock.brought.items, node->stock.brought.count);
    }
    return ls_buffer_bytes(&manifest);
}

ls_content_list ls_node_content(const ls_node *node) {
    return node->stock.list;
}
