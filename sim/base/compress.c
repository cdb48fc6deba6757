#include "base/compress.h"

#include "base/memory.h"

#define ZSTD_STATIC_LINKING_ONLY /* for the allocation hooks */
#include <zstd.h>
#include <zstd_errors.h>

/* A larger claim gets its room in steps, each only once the frame has filled the last. */
enum {
    TRUSTED_SIZE = 2 * 1024 * 1024,
    GROWTH = 4
};

/* zstd does not say how large a block was when it frees it. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate_block(void *allocator, size_t size) {
    block_header *header = ls_allocate_raw(allocator, sizeof *header + size);
    if (header == NULL) {
        return NULL;
    }
    header->size = sizeof *header + size;
    return header + 1;
}

static void release_block(void *allocator, void *memory) {
    if (memory != NULL) {
        block_header *header = (block_header *)memory - 1;
        ls_release(allocator, header, header->size);
    }
}

static ZSTD_customMem hooks(const ls_allocator *allocator) {
    return (ZSTD_customMem){allocate_block, release_block, (void *)allocator};
}

bool ls_compressor_prepare(ls_compressor *compressor) {
    if (compressor->context == NULL) {
        size_t size = ZSTD_estimateCCtxSize(compressor->level);
        compressor->workspace = allocate_block((void *)compressor->allocator, size);
        if (compressor->workspace != NULL) {
            compressor->context = ZSTD_initStaticCCtx(compressor->workspace, size);
        }
    }
    return compressor->context != NULL;
}

size_t ls_compress_bound(size_t size) {
    return ZSTD_compressBound(size);
}

bool ls_compress(ls_compressor *compressor, ls_bytes plain, ls_buffer *to) {
    if (compressor->context == NULL) {
        compressor->context = ZSTD_createCCtx_advanced(hooks(compressor->allocator));
    }
    size_t most = ZSTD_compressBound(plain.size);
    if (compressor->context != NULL && ls_buffer_reserve(to, most)) {
        size_t size = ZSTD_compressCCtx(compressor->context, to->data + to->size, most, plain.data,
                                        plain.size, compressor->level);
        if (!ZSTD_isError(size)) {
            to->size += size;
            return true;
        }
    }
    to->failed = true;
    return false;
}

void ls_compressor_free(ls_compressor *compressor) {
    if (compressor->workspace == NULL) {
        ZSTD_freeCCtx(compressor->context);
    }
    release_block((void *)compressor->allocator, compressor->workspace);
    compressor->context = NULL;
    compressor->workspace = NULL;
}

/* zstd also reads its formats from before 1.0, and for those it calls malloc past the hooks. */
static bool is_one_frame(ls_bytes packed) {
    ls_reader reader = ls_reader_over(packed);
    return ls_read_u32(&reader) == ZSTD_MAGICNUMBER &&
           ZSTD_findFrameCompressedSize(packed.data, packed.size) == packed.size;
}

ls_result ls_decompress(ls_decompressor *decompressor, ls_bytes packed, size_t size,
                        ls_buffer *to) {
    ls_buffer_clear(to);
    if (!is_one_frame(packed)) {
        return LS_ERROR_DAMAGED;
    }
    if (decompressor->context == NULL) {
        decompressor->context = ZSTD_createDCtx_advanced(hooks(decompressor->allocator));
    }
    /* In one call zstd keeps no window of its own, whatever the frame asks for. */
    size_t room = to->capacity > TRUSTED_SIZE ? to->capacity : TRUSTED_SIZE;
    for (;; room *= GROWTH) {
        room = room < size ? room : size;
        if (room > to->capacity) {
            ls_buffer_free(to);
        }
        if (decompressor->context == NULL || !ls_buffer_reserve(to, room)) {
            return LS_ERROR_MEMORY;
        }
        size_t got =
            ZSTD_decompressDCtx(decompressor->context, to->data, room, packed.data, packed.size);
        if (room == size || ZSTD_getErrorCode(got) != ZSTD_error_dstSize_tooSmall) {
            to->size = got == size ? size : 0;
            return got == size ? LS_OK : LS_ERROR_DAMAGED;
        }
    }
}

void ls_decompressor_free(ls_decompressor *decompressor) {
    ZSTD_freeDCtx(decompressor->context);
    decompressor->context = NULL;
}
