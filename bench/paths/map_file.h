/* The Moving AI Lab's formats for maps and their queries. Errors are LS_ERROR_DAMAGED, _LIMIT or
 * _MEMORY, with a sentence that names the line. */
#ifndef BENCH_PATHS_MAP_FILE_H
#define BENCH_PATHS_MAP_FILE_H

#include "base/bytes.h"
#include "paths/tile_map.h"

/* The caller frees the tiles, which are NULL on failure. */
ls_result map_file_read_map(ls_bytes file, tile_map *map, ls_error *error);
/* Appends at least one map_query. Each is between two open tiles of the map. */
ls_result map_file_read_queries(ls_bytes file, const tile_map *map, ls_buffer *queries,
                                ls_error *error);

#endif
