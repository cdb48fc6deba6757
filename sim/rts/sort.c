#include <lockstep/rts.h>

#include <string.h>

enum {
    SHORT_LIST = 48
};

static void sort_by_insertion(ls_sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        ls_sort_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

static size_t digit(int64_t key, int shift) {
    return (size_t)((((uint64_t)key ^ (UINT64_C(1) << 63)) >> shift) & 0xff);
}

static void sort_by_digit(const ls_sort_item *from, ls_sort_item *to, size_t count, int shift) {
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[digit(from[i].key, shift) + 1]++;
    }
    for (size_t i = 1; i < 256; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[digit(from[i].key, shift)]++] = from[i];
    }
}

void ls_sort(ls_sort_item *items, ls_sort_item *scratch, size_t count) {
    if (count <= SHORT_LIST) {
        sort_by_insertion(items, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) {
        varying |= (uint64_t)(items[i].key ^ items[0].key);
    }
    ls_sort_item *sorted = items;
    for (int shift = 0; shift < 64; shift += 8) {
        if (((varying >> shift) & 0xff) != 0) {
            ls_sort_item *other = sorted == items ? scratch : items;
            sort_by_digit(sorted, other, count, shift);
            sorted = other;
        }
    }
    if (sorted != items) {
        memcpy(items, sorted, count * sizeof *items);
    }
}
