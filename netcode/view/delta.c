/* Items are written column by column, since the same field of many items changes alike: not at
 * all, or by about as many bits. */
#include "view/delta.h"

#include "view/bits.h"

#include <lockstep/math.h>

enum {
    ORDER_BITS = 5
};

/* One item, and the items that it is predicted from. One that enters the view is predicted from the
 * one that entered before it. */
typedef struct row {
    uint8_t *item;
    const uint8_t *base;  /* or NULL */
    const uint8_t *older; /* or NULL */
} row;

/* One kind's items: first those that stay, then those that enter. */
typedef struct table {
    row *rows;
    uint32_t *errors[2]; /* of one column, without and with the trend */
    size_t staying, count;
    ls_fix trend; /* the time since the base, over the time from the older view to the base */
} table;

static uint32_t load(const uint8_t *item, ls_column column) {
    if (item == NULL) {
        return 0;
    }
    const uint8_t *at = item + column.offset;
    if (column.size == sizeof(uint32_t)) {
        uint32_t value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    return column.size == 1 ? at[0] : at[0] | (uint32_t)at[1] << 8;
}

/* a - b, wrapped to the smallest magnitude at the column's width. */
static int32_t difference(uint32_t a, uint32_t b, ls_column column) {
    int spare = 32 - 8 * column.size;
    return (int32_t)((a - b) << spare) >> spare;
}

static uint32_t predict(const table *items, const row *each, ls_column column, bool with_trend) {
    uint32_t base = load(each->base, column);
    if (!with_trend || each->older == NULL) {
        return base;
    }
    int32_t moved = difference(base, load(each->older, column), column);
    return base + (uint32_t)ls_fix_mul(moved, items->trend);
}

/* Small errors of either sign become small numbers. */
static uint32_t zigzag(int32_t error) {
    return (uint32_t)error << 1 ^ (uint32_t)(error >> 31);
}

static uint32_t unzigzag(uint32_t error) {
    return error >> 1 ^ (0U - (error & 1));
}

static bool prepare(table *items, size_t count, int64_t turns, ls_view_bases bases,
                    ls_buffer *scratch) {
    ls_buffer_clear(scratch);
    if (!ls_buffer_reserve(scratch, (count + 1) * (sizeof(row) + 2 * sizeof(uint32_t)))) {
        return false;
    }
    *items = (table){.rows = (void *)scratch->data, .count = count};
    items->errors[0] = (void *)(items->rows + count);
    items->errors[1] = items->errors[0] + count;
    if (bases.base != NULL && bases.older != NULL) {
        items->trend = ls_fix_ratio(ls_fix_saturate(turns - bases.base->turns),
                                    ls_fix_saturate(bases.base->turns - bases.older->turns));
    }
    return true;
}

/* Moves `*at` on to this id, and gives its item if the list has it. */
static const uint8_t *seek(ls_view_list list, size_t *at, uint32_t id, size_t item_size) {
    while (*at < list.count && list.ids[*at] < id) {
        ++*at;
    }
    bool found = *at < list.count && list.ids[*at] == id;
    return found ? (const uint8_t *)list.items + *at * item_size : NULL;
}

static void pair_rows(table *items, const ls_view *view, int32_t kind, ls_view_bases bases) {
    ls_view_list list = ls_view_items(view, kind);
    ls_view_list base = ls_view_items(bases.base, kind);
    ls_view_list older = ls_view_items(bases.older, kind);
    size_t size = view->layout->item_sizes[kind];
    size_t stayed = 0;
    size_t entered = items->staying;
    const uint8_t *last_entered = NULL;
    for (size_t i = 0, in_base = 0, in_older = 0; i < list.count; i++) {
        uint8_t *item = view->storage.data + view->starts[kind] + i * size;
        const uint8_t *was = seek(base, &in_base, list.ids[i], size);
        if (was != NULL) {
            items->rows[stayed++] = (row){item, was, seek(older, &in_older, list.ids[i], size)};
        } else {
            items->rows[entered++] = (row){item, last_entered, NULL};
            last_entered = item;
        }
    }
}

/* The members of `list` that `other` lacks, as gaps between their ids or between their places. */
static size_t write_missing(ls_bit_writer *writer, ls_view_list list, ls_view_list other,
                            bool by_id) {
    size_t count = 0;
    for (size_t i = 0, at = 0; i < list.count; i++) {
        count += seek(other, &at, list.ids[i], 0) == NULL;
    }
    ls_put_golomb(writer, (uint32_t)count, 0);
    uint32_t next = 0;
    for (size_t i = 0, at = 0; i < list.count && count > 0; i++) {
        if (seek(other, &at, list.ids[i], 0) == NULL) {
            uint32_t value = by_id ? list.ids[i] : (uint32_t)i;
            ls_put_golomb(writer, value - next, 0);
            next = value + 1;
        }
    }
    return count;
}

static void write_column(ls_bit_writer *writer, const table *items, size_t first, size_t end,
                         ls_column column) {
    uint64_t lengths[2] = {0};
    uint32_t changed[2] = {0};
    int ways = items->trend != 0 && first < items->staying ? 2 : 1;
    for (int way = 0; way < ways && (way == 0 || changed[0] > 0); way++) {
        for (size_t i = first; i < end; i++) {
            const row *each = &items->rows[i];
            uint32_t error = zigzag(
                difference(load(each->item, column), predict(items, each, column, way), column));
            items->errors[way][i] = error;
            lengths[way] += (uint64_t)ls_bit_length(error);
            changed[way] += error != 0;
        }
    }
    ls_put_bits(writer, changed[0] > 0, 1);
    if (changed[0] == 0) {
        return;
    }
    int way =
        ways == 2 && lengths[1] + 2 * (uint64_t)changed[1] < lengths[0] + 2 * (uint64_t)changed[0];
    int order = changed[way] > 0 ? (int)(lengths[way] / changed[way]) - 1 : 0;
    ls_put_bits(writer, (uint64_t)way, 1);
    ls_put_bits(writer, (uint64_t)order, ORDER_BITS);
    uint32_t right = 0;
    for (size_t i = first; i < end; i++) {
        if (items->errors[way][i] == 0) {
            right++;
            continue;
        }
        ls_put_golomb(writer, right, 0);
        ls_put_golomb(writer, items->errors[way][i] - 1, order);
        right = 0;
    }
    ls_put_golomb(writer, right, 0);
}

void ls_delta_write(ls_buffer *to, const ls_view *view, ls_view_bases bases, ls_buffer *scratch) {
    const ls_layout *layout = view->layout;
    ls_bit_writer writer = {.to = to};
    for (int32_t kind = 0; kind < layout->kinds; kind++) {
        ls_view_list list = ls_view_items(view, kind);
        ls_view_list base = ls_view_items(bases.base, kind);
        table items;
        if (!prepare(&items, list.count, view->turns, bases, scratch)) {
            to->failed = true;
            return;
        }
        write_missing(&writer, base, list, false);
        items.staying = list.count - write_missing(&writer, list, base, true);
        pair_rows(&items, view, kind, bases);
        for (size_t i = layout->first_column[kind]; i < layout->first_column[kind + 1]; i++) {
            write_column(&writer, &items, 0, items.staying, ls_layout_column(layout, i));
            write_column(&writer, &items, items.staying, items.count, ls_layout_column(layout, i));
        }
    }
    ls_finish_bits(&writer);
}

static void read_column(ls_bit_reader *reader, const table *items, size_t first, size_t end,
                        ls_column column) {
    bool changed = ls_get_bits(reader, 1) != 0;
    bool with_trend = changed && ls_get_bits(reader, 1) != 0;
    int order = changed ? (int)ls_get_bits(reader, ORDER_BITS) : 0;
    size_t right = changed ? ls_get_golomb(reader, 0) : end - first;
    for (size_t i = first; i < end && !reader->from->failed; i++) {
        uint32_t value = predict(items, &items->rows[i], column, with_trend);
        if (right > 0) {
            right--;
        } else {
            value += unzigzag(ls_get_golomb(reader, order) + 1);
            right = ls_get_golomb(reader, 0);
        }
        memcpy(items->rows[i].item + column.offset, &value, column.size);
    }
    if (right > 0) {
        ls_reader_fail(reader->from);
    }
}

/* Appends the base's ids but those that leave. */
static void read_staying(ls_bit_reader *reader, ls_view_list base, ls_buffer *ids) {
    size_t at = 0;
    for (uint32_t leaving = ls_get_golomb(reader, 0); leaving > 0; leaving--) {
        size_t kept = ls_get_golomb(reader, 0);
        if (kept >= base.count - at) {
            ls_reader_fail(reader->from);
            return;
        }
        ls_write_bytes(ids, base.ids + at, kept * sizeof(uint32_t));
        at += kept + 1;
    }
    if (at < base.count) {
        ls_write_bytes(ids, base.ids + at, (base.count - at) * sizeof(uint32_t));
    }
}

/* Merges the entering ids with those that stay. */
static void read_entering(ls_bit_reader *reader, ls_view_list base, ls_reader staying,
                          size_t entering, uint32_t *ids) {
    uint64_t next = 0;
    for (size_t in_base = 0; entering > 0; entering--) {
        uint64_t id = next + ls_get_golomb(reader, 0);
        if (id > UINT32_MAX || seek(base, &in_base, (uint32_t)id, 0) != NULL) {
            ls_reader_fail(reader->from);
        }
        for (ls_reader ahead = staying; ahead.left > 0 && ls_read_u32(&ahead) < id;) {
            *ids++ = ls_read_u32(&staying);
        }
        *ids++ = (uint32_t)id;
        next = id + 1;
    }
    ls_read_bytes(&staying, ids, staying.left);
}

static ls_result read_kind(ls_bit_reader *reader, ls_view *view, int32_t kind, ls_view_bases bases,
                           ls_buffer *scratch) {
    ls_view_list base = ls_view_items(bases.base, kind);
    ls_buffer_clear(scratch);
    read_staying(reader, base, scratch);
    size_t staying = scratch->size / sizeof(uint32_t);
    size_t entering = ls_get_golomb(reader, 0);
    if (reader->from->failed || entering / 8 > reader->from->left + 1) {
        return LS_ERROR_DAMAGED;
    }
    ls_view_rows rows;
    ls_result result =
        scratch->failed ? LS_ERROR_MEMORY : ls_view_extend(view, kind, staying + entering, &rows);
    if (result != LS_OK) {
        return result == LS_ERROR_LIMIT ? LS_ERROR_DAMAGED : result;
    }
    read_entering(reader, base, ls_reader_over(ls_buffer_bytes(scratch)), entering, rows.ids);
    if (reader->from->failed) {
        return LS_ERROR_DAMAGED;
    }
    table items;
    if (!prepare(&items, staying + entering, view->turns, bases, scratch)) {
        return LS_ERROR_MEMORY;
    }
    items.staying = staying;
    pair_rows(&items, view, kind, bases);
    const ls_layout *layout = view->layout;
    for (size_t i = layout->first_column[kind]; i < layout->first_column[kind + 1]; i++) {
        read_column(reader, &items, 0, staying, ls_layout_column(layout, i));
        read_column(reader, &items, staying, items.count, ls_layout_column(layout, i));
    }
    return LS_OK;
}

ls_result ls_delta_read(ls_reader *from, ls_view *view, ls_view_bases bases, ls_buffer *scratch) {
    ls_bit_reader reader = {.from = from};
    ls_result result = LS_OK;
    ls_view_clear(view);
    for (int32_t kind = 0; kind < view->layout->kinds && result == LS_OK; kind++) {
        result = read_kind(&reader, view, kind, bases, scratch);
    }
    return result == LS_OK && !ls_reader_done(from) ? LS_ERROR_DAMAGED : result;
}
