#include "limits/forge.h"

#include "support/test.h"

#define FRAME_MAGIC 0xFD2FB528U
#define FRAME_MAGIC_OF_0_7 0xFD2FB527U
#define GIB (UINT64_C(1) << 30)

enum {
    HAS_LONG_CLAIM = 0xC0,
    SMALLEST_WINDOW_LOG = 10,
    BLOCK_LOG = 17,
    BLOCK_REPEATS = 2,
    FIRST_GAME_PAGE = 2,
    PAGE_WHOLE = 1
};

void forge_frame(ls_buffer *to, uint64_t size, uint64_t claim, int window_log) {
    ls_write_u32(to, FRAME_MAGIC);
    ls_write_u8(to, claim != 0 ? HAS_LONG_CLAIM : 0);
    ls_write_u8(to, (uint8_t)((window_log - SMALLEST_WINDOW_LOG) << 3));
    ls_write_bytes(to, &claim, claim != 0 ? sizeof claim : 0);
    while (size > 0) {
        uint32_t block = size < 1 << BLOCK_LOG ? (uint32_t)size : 1 << BLOCK_LOG;
        size -= block;
        uint32_t header = block << 3 | BLOCK_REPEATS | (size == 0);
        ls_write_bytes(to, &header, 3);
        ls_write_u8(to, 'x');
    }
}

static void forge_frame_of_0_7(ls_buffer *to, size_t size) {
    const uint8_t header[] = {0, (BLOCK_LOG - SMALLEST_WINDOW_LOG) << 3};
    const uint8_t block[] = {(uint8_t)(0x80 | size >> 16), (uint8_t)(size >> 8), (uint8_t)size,
                             'x'};
    const uint8_t end[] = {0xC0, 0, 0};
    ls_write_u32(to, FRAME_MAGIC_OF_0_7);
    ls_write_bytes(to, header, sizeof header);
    ls_write_bytes(to, block, sizeof block);
    ls_write_bytes(to, end, sizeof end);
}

bool forge_bad_frame(ls_buffer *to, int which, size_t size) {
    const struct {
        uint64_t size, claim;
        int window_log;
    } lies[] = {
        {GIB, 0, BLOCK_LOG},   {GIB, size, BLOCK_LOG},   {GIB, GIB, 30},
        {size, GIB * GIB, 30}, {size + 1, 0, BLOCK_LOG}, {size - 1, 0, BLOCK_LOG},
        {size - 1, size, 30},  {size, size, 41},
    };
    int count = sizeof lies / sizeof *lies;
    if (which < count) {
        forge_frame(to, lies[which].size, lies[which].claim, lies[which].window_log);
    } else if (which == count) {
        forge_frame_of_0_7(to, size);
    } else if (which == count + 1) {
        forge_frame(to, 1, 0, BLOCK_LOG);
        forge_frame_of_0_7(to, size - 1);
    }
    return which <= count + 1;
}

void forge_pages(ls_buffer *to, ls_bytes frame) {
    ls_write_varint(to, 2 * 1 + 1);
    ls_write_varint(to, 4 * FIRST_GAME_PAGE + PAGE_WHOLE);
    ls_write_u32(to, (uint32_t)frame.size);
    ls_write_bytes(to, frame.data, frame.size);
}

void forge_snapshot(ls_buffer *to, ls_timeline *timeline, ls_bytes frame) {
    assert_int_equal(ls_timeline_save(timeline, 0, true, to, NULL), LS_OK);
    to->size--; /* its only chunk, of no pages */
    forge_pages(to, frame);
}

void forge_replay(ls_buffer *to, const ls_setup *setup) {
    ls_write_bytes(to, LS_REPLAY_MAGIC, LS_REPLAY_MAGIC_SIZE);
    ls_write_u32(to, LS_REPLAY_VERSION);
    if (setup != NULL) {
        ls_buffer head = {0};
        ls_replay_head_write(&head, &(ls_replay_head){.imported = true}, setup);
        forge_chunk(to, (ls_chunk){.kind = LS_CHUNK_HEAD}, ls_buffer_bytes(&head));
        ls_buffer_free(&head);
    }
}

void forge_chunk(ls_buffer *to, ls_chunk chunk, ls_bytes stored) {
    chunk.stored_size = (uint32_t)stored.size;
    chunk.size = chunk.size != 0 ? chunk.size : chunk.stored_size;
    chunk.hash = ls_chunk_hash(stored);
    ls_chunk_write_header(to, &chunk);
    ls_write_bytes(to, stored.data, stored.size);
}

void forge_repeats(ls_buffer *to, const char *piece, size_t times) {
    size_t start = to->size;
    size_t size = strlen(piece) * times;
    assert_true(ls_buffer_reserve(to, size));
    ls_write_bytes(to, piece, times > 0 ? strlen(piece) : 0);
    for (size_t done; (done = to->size - start) < size;) {
        ls_write_bytes(to, to->data + start, done < size - done ? done : size - done);
    }
}
