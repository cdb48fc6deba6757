/* What peers say about content and schemas. The input is steps; see steps.h. Its settings are
 * unused. A stock follows manifests, takes pieces, reads a cache whose one file is the script's,
 * and supplies what it has. An inquiry takes answers, and an outline answers questions. */
#include "base/memory.h"
#include "fuzz/promises.h"
#include "fuzz/steps.h"
#include "fuzz/targets.h"
#include "protocol/content/stock.h"
#include "protocol/peers/outline.h"

#include <sodium.h>

enum {
    DOWNLOAD_LIMIT = 1024 * 1024
};

typedef enum content_act {
    FOLLOW,       /* the bytes are a manifest */
    FOLLOW_BYTES, /* the manifest of one item, which is these bytes */
    TAKE,         /* a message of the bulk lane */
    SUPPLY,       /* a request, without its kind */
    SET_CACHE,
    READ_INVENTORY,
    ANSWER,      /* an introduction */
    TAKE_ANSWER, /* what follows a refusal's text */
} content_act;

typedef struct trial {
    ls_stock stock;
    ls_bytes cache_file;
    ls_inquiry inquiry;
    ls_buffer scratch;
    bool has_completed;
} trial;

static const uint8_t OUTLINE[] = "\3one\3two\5three";

static bool cache_has(void *context, const ls_content *item) {
    return ((const trial *)context)->cache_file.size == item->size;
}

static bool cache_read(void *context, const ls_content *item, size_t offset, uint8_t *to,
                       size_t size) {
    ls_reader file = ls_reader_over(((const trial *)context)->cache_file);
    require(offset + size <= item->size, "a read stays within its item");
    ls_read_span(&file, offset);
    ls_read_bytes(&file, to, size);
    return !file.failed;
}

static void require_genuine(const ls_content *item) {
    uint8_t hash[LS_CONTENT_HASH_SIZE];
    crypto_generichash(hash, sizeof hash, item->data, item->size, NULL, 0);
    require(memcmp(hash, item->hash, sizeof hash) == 0, "an item with data has its hash");
}

static bool cache_write(void *context, const ls_content *item, size_t offset, size_t size) {
    (void)context;
    require(offset + size <= item->size, "a write stays within its item");
    require_genuine(item);
    return true;
}

static void follow(trial *self, ls_bytes manifest) {
    ls_error error;
    if (ls_stock_follow(&self->stock, manifest, &error) != LS_OK) {
        require_explained(&error);
    }
}

static void follow_bytes(trial *self, ls_bytes bytes) {
    ls_stock host = {0};
    ls_stock_bring(&host, &(ls_content){.name = "map", .data = bytes.data, .size = bytes.size}, 1,
                   NULL);
    ls_buffer_clear(&self->scratch);
    ls_manifest_write(&self->scratch, host.brought.items, host.brought.count);
    follow(self, ls_buffer_bytes(&self->scratch));
    ls_stock_free(&host);
}

/* An odd argument mends the manifest's id, so that changes get past it. */
static void take(trial *self, step next, ls_reader *reader) {
    ls_content_piece piece;
    if (ls_content_piece_read(reader, &piece)) {
        piece.manifest = next.argument % 2 == 1 ? self->stock.id : piece.manifest;
        ls_stock_take(&self->stock, &piece);
    }
}

static void supply(trial *self, step next, ls_reader *reader) {
    ls_content_request request;
    ls_content_request_read(reader, &request);
    request.manifest = next.argument % 2 == 1 ? self->stock.id : request.manifest;
    while (!reader->failed && ls_stock_supply(&self->stock, &request, &self->scratch)) {
        ls_reader sent = ls_reader_over(ls_buffer_bytes(&self->scratch));
        ls_content_piece piece;
        require(ls_content_piece_read(&sent, &piece), "a piece that is sent can be read");
    }
}

static void answer(trial *self, ls_reader *reader) {
    ls_introduction introduction;
    ls_introduction_read(reader, &introduction);
    ls_buffer_clear(&self->scratch);
    ls_outline_answer((ls_bytes){OUTLINE, sizeof OUTLINE - 1}, &introduction.question,
                      &self->scratch);
    require_clean(introduction.build);
    require(self->scratch.size <= LS_LONGEST_SCHEMA_ANSWER, "an answer fits a refusal");
}

static void take_answer(trial *self, ls_reader *reader) {
    ls_error refusal = {.code = LS_ERROR_OTHER_GAME, .text = "No."};
    uint64_t count = self->inquiry.question.count;
    ls_inquiry_take(&self->inquiry, (ls_bytes){OUTLINE, sizeof OUTLINE - 1}, &refusal, reader);
    require(count == 0 || self->inquiry.question.count <= count, "a question never widens");
    require_explained(&refusal);
}

static void act(trial *self, step next) {
    ls_reader reader = ls_reader_over(next.bytes);
    ls_inventory inventory;
    switch ((content_act)next.act) {
    case FOLLOW:
        follow(self, next.bytes);
        break;
    case FOLLOW_BYTES:
        follow_bytes(self, next.bytes);
        break;
    case TAKE:
        take(self, next, &reader);
        break;
    case SUPPLY:
        supply(self, next, &reader);
        break;
    case SET_CACHE:
        self->cache_file = next.bytes;
        break;
    case READ_INVENTORY:
        ls_inventory_read(&reader, &inventory);
        require(inventory.percent <= 100, "a percentage is one");
        break;
    case ANSWER:
        answer(self, &reader);
        break;
    case TAKE_ANSWER:
        take_answer(self, &reader);
        break;
    }
}

static void audit(trial *self) {
    const ls_content_list *list = &self->stock.list;
    bool has_all = true;
    for (size_t i = 0; i < list->count; i++) {
        require_clean(list->items[i].name);
        has_all &= list->items[i].data != NULL;
        if (list->items[i].data != NULL) {
            require_genuine(&list->items[i]);
        }
    }
    require(has_all == (ls_stock_inventory(&self->stock).percent == 100), "100% means every item");
    self->has_completed |= has_all && list->count > 0;
}

bool fuzz_content(ls_bytes input) {
    test_heap heap = {0};
    ls_allocator allocator = test_allocator(&heap);
    trial self = {.stock = {.allocator = &allocator,
                            .cache = {&self, cache_has, cache_read, cache_write},
                            .limit = DOWNLOAD_LIMIT}};
    ls_reader script;
    steps_begin(&script, input);
    for (step next; steps_next(&script, &next);) {
        act(&self, next);
        if (ls_stock_use_cache(&self.stock, NULL) != LS_OK) {
            follow(&self, (ls_bytes){0});
        }
        audit(&self);
    }
    ls_stock_free(&self.stock);
    ls_buffer_free(&self.scratch);
    require_returned(&heap, 2 * (size_t)DOWNLOAD_LIMIT);
    return self.has_completed;
}
