/* The input is a map file of the paths benchmark, then a '|', then its file of queries. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"

#include "paths/map_file.h"

#include <stdlib.h>

bool fuzz_map(ls_bytes input) {
    const uint8_t *bar = input.size == 0 ? NULL : memchr(input.data, '|', input.size);
    if (bar == NULL) {
        return false;
    }
    size_t size = (size_t)(bar - input.data);
    tile_map map;
    ls_buffer queries = {0};
    ls_error error;
    bool accepted = map_file_read_map((ls_bytes){input.data, size}, &map, &error) == LS_OK &&
                    map_file_read_queries((ls_bytes){bar + 1, input.size - size - 1}, &map,
                                          &queries, &error) == LS_OK;
    if (!accepted) {
        require_explained(&error);
    }
    const map_query *query = (const void *)queries.data;
    for (size_t i = 0; accepted && i < queries.size / sizeof *query; i++) {
        require(tile_map_is_open(&map, query[i].from_x, query[i].from_y) &&
                    tile_map_is_open(&map, query[i].to_x, query[i].to_y),
                "A query is between open tiles.");
    }
    free(map.tiles);
    ls_buffer_free(&queries);
    return accepted;
}
