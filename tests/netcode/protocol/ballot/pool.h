/* Gives each distinct string of bytes a number, from 1 in the order of arrival. */
#ifndef TESTS_NETCODE_PROTOCOL_BALLOT_POOL_H
#define TESTS_NETCODE_PROTOCOL_BALLOT_POOL_H

#include "base/bytes.h"

/* Starts zeroed. */
typedef struct string_pool {
    uint32_t count;
    ls_buffer bytes;
    ls_buffer ends;  /* a size_t for each string */
    uint64_t *slots; /* half of a hash and a number, or 0 */
    size_t slot_count;
} string_pool;

void pool_free(string_pool *strings);
uint32_t pool_add(string_pool *strings, const void *data, size_t size);
/* Empty for 0. Valid until the next string is added. */
ls_bytes pool_get(const string_pool *strings, uint32_t number);

#endif
