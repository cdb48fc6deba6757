#include "fuzz/steps.h"

#include "fuzz/targets.h"

#include <lockstep/math.h>

#include <sodium.h>

static ls_rng randomness;

static const char *randomness_name(void) {
    return "seeded";
}

static uint32_t draw(void) {
    return (uint32_t)ls_rng_next(&randomness);
}

static void draw_bytes(void *const bytes, const size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)draw();
    }
}

uint8_t steps_begin(ls_reader *script, ls_bytes input) {
    static randombytes_implementation seeded = {
        .implementation_name = randomness_name, .random = draw, .buf = draw_bytes};
    randombytes_set_implementation(&seeded);
    /* The first start draws some, so it comes before the seed. */
    if (sodium_init() < 0) {
        abort();
    }
    ls_rng_seed(&randomness, 1);
    *script = ls_reader_over(input);
    return ls_read_u8(script);
}

bool steps_next(ls_reader *script, step *next) {
    uint8_t head = ls_read_u8(script);
    *next = (step){head % 8, head / 8, ls_read_blob(script, LONGEST_STEP)};
    return !script->failed;
}

static void write_step(ls_buffer *to, step each) {
    ls_write_u8(to, (uint8_t)(each.act + each.argument * 8));
    ls_write_blob(to, each.bytes.data, each.bytes.size);
}

/* A varint at one of its limits, which changes to single bytes seldom make. */
static ls_bytes with_extreme(ls_bytes from, ls_buffer to, ls_rng *rng) {
    ls_reader reader = ls_reader_over(from);
    ls_bytes head = ls_read_span(&reader, ls_rng_below(rng, (uint32_t)from.size + 1));
    ls_read_varint(&reader);
    uint64_t power = UINT64_C(1) << ls_rng_below(rng, 64);
    ls_write_bytes(&to, head.data, head.size);
    ls_write_varint(&to, power - ls_rng_below(rng, 3));
    ls_write_bytes(&to, reader.data, reader.left);
    return ls_buffer_bytes(&to);
}

static void write_changed(ls_buffer *to, step each, mutation input, ls_rng *rng) {
    uint8_t changed[LONGEST_STEP];
    uint32_t way = ls_rng_below(rng, 12);
    if (way == 0) {
        return;
    }
    if (ls_rng_below(rng, 4) == 0) {
        write_step(to, each);
    }
    if (way == 1) {
        each.act = (uint8_t)ls_rng_below(rng, 8);
    } else if (way == 2) {
        write_step(to, each);
        each = (step){(uint8_t)ls_rng_below(rng, 8), (uint8_t)ls_rng_below(rng, 32), {0}};
    } else if (way < 5) {
        each.argument ^= (uint8_t)ls_rng_below(rng, 32);
    } else if (way == 5) {
        each.bytes = with_extreme(each.bytes, ls_buffer_over(changed, sizeof changed), rng);
    } else {
        size_t most = way < 9 && each.bytes.size > 0 ? each.bytes.size : sizeof changed;
        ls_reader reader = ls_reader_over(each.bytes);
        ls_read_bytes(&reader, changed, each.bytes.size);
        each.bytes = (ls_bytes){changed, input.mutate_bytes(changed, each.bytes.size, most)};
    }
    write_step(to, each);
}

/* Mostly one step is changed, repeated or removed, and the rest are left whole. */
size_t mutate_steps(mutation input) {
    ls_rng rng;
    ls_rng_seed(&rng, input.seed);
    ls_reader script = ls_reader_over((ls_bytes){input.data, input.size});
    ls_buffer result = {0};
    ls_write_u8(&result, ls_read_u8(&script));
    uint32_t count = 0;
    step each;
    for (ls_reader ahead = script; steps_next(&ahead, &each);) {
        count++;
    }
    uint32_t chosen = ls_rng_below(&rng, count);
    for (uint32_t i = 0; steps_next(&script, &each); i++) {
        if (i == chosen) {
            write_changed(&result, each, input, &rng);
        } else {
            write_step(&result, each);
        }
    }
    size_t size = result.size;
    if (count == 0 || size > input.capacity || ls_rng_below(&rng, 8) == 0) {
        size = input.mutate_bytes(input.data, input.size, input.capacity);
    } else {
        memcpy(input.data, result.data, size);
    }
    ls_buffer_free(&result);
    return size;
}
