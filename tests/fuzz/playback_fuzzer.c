/* libFuzzer's entries. */
#include "playback.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    playback_play((ls_bytes){data, size});
    return 0;
}

/* A stored recording would go stale with any change to the protocol, so fresh ones are mixed in.
 * Otherwise one datagram is changed, and the rest are left whole. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    ls_buffer result = ls_buffer_over(data, capacity);
    if (size < 2 || seed % 512 < 2) {
        playback_record((int32_t)(seed % 2), &result);
        return result.size;
    }
    ls_reader reader = ls_reader_over((ls_bytes){data + 1, size - 1});
    size_t start;
    ls_bytes datagram;
    do {
        start = size - reader.left + 1;
        ls_read_u8(&reader);
        datagram = ls_read_blob(&reader, size);
    } while (reader.left > seed / 512 % size);
    uint8_t changed[1200];
    if (datagram.size == 0 || datagram.size > sizeof changed || size + sizeof changed > capacity) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    memcpy(changed, datagram.data, datagram.size);
    size_t most = seed % 2 == 0 ? datagram.size : sizeof changed;
    size_t changed_size = LLVMFuzzerMutate(changed, datagram.size, most);
    uint8_t *rest = memmove(data + capacity - reader.left, reader.data, reader.left);
    result.size = start;
    ls_write_blob(&result, changed, changed_size);
    memmove(data + result.size, rest, reader.left);
    return result.size + reader.left;
}
