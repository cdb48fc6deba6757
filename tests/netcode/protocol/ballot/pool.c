#include "netcode/protocol/ballot/pool.h"

#include "support/test.h"

#include <stdlib.h>
#include <xxhash.h>

void pool_free(string_pool *strings) {
    ls_buffer_free(&strings->bytes);
    ls_buffer_free(&strings->ends);
    free(strings->slots);
}

ls_bytes pool_get(const string_pool *strings, uint32_t number) {
    if (number == 0) {
        return (ls_bytes){0};
    }
    const size_t *ends = (const void *)strings->ends.data;
    size_t start = number == 1 ? 0 : ends[number - 2];
    return (ls_bytes){strings->bytes.data + start, ends[number - 1] - start};
}

static void grow(string_pool *strings) {
    size_t count = strings->slot_count == 0 ? 1024 : 2 * strings->slot_count;
    uint64_t *slots = calloc(count, sizeof *slots);
    assert_non_null(slots);
    for (size_t i = 0; i < strings->slot_count; i++) {
        size_t at = strings->slots[i] >> 32 & (count - 1);
        while (strings->slots[i] != 0 && slots[at] != 0) {
            at = (at + 1) & (count - 1);
        }
        slots[at] |= strings->slots[i];
    }
    free(strings->slots);
    strings->slots = slots;
    strings->slot_count = count;
}

uint32_t pool_add(string_pool *strings, const void *data, size_t size) {
    if (strings->count >= strings->slot_count / 2) {
        grow(strings);
    }
    uint64_t hash = XXH3_64bits(data, size) >> 32;
    size_t at = hash & (strings->slot_count - 1);
    for (; strings->slots[at] != 0; at = (at + 1) & (strings->slot_count - 1)) {
        uint32_t number = (uint32_t)strings->slots[at];
        if (strings->slots[at] >> 32 == hash &&
            ls_bytes_equal(pool_get(strings, number), (ls_bytes){data, size})) {
            return number;
        }
    }
    ls_write_bytes(&strings->bytes, data, size);
    ls_write_bytes(&strings->ends, &strings->bytes.size, sizeof(size_t));
    assert_false(strings->bytes.failed || strings->ends.failed);
    strings->slots[at] = hash << 32 | ++strings->count;
    return strings->count;
}
