#include "paths/map_file.h"

#include "base/error.h"
#include "cli/encoding.h"

#include <math.h>
#include <stdlib.h>

#define BLANKS " \t"

typedef struct {
    ls_buffer text;
    char *rest;
    int32_t number; /* of the line that was taken last */
} lines;

/* Free the text even on failure. */
static ls_result open_lines(lines *all, ls_bytes file, ls_error *error) {
    *all = (lines){0};
    bool valid = text_to_utf8(file, &all->text);
    ls_write_u8(&all->text, 0);
    if (all->text.failed) {
        return LS_FAIL_MEMORY(error);
    }
    all->rest = (char *)all->text.data;
    if (!valid || strlen(all->rest) + 1 != all->text.size) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "It is not text.");
    }
    return LS_OK;
}

/* The next line that is not blank, without blanks at its end; NULL after the last. */
static char *next_line(lines *all) {
    while (*all->rest != '\0') {
        char *line = all->rest;
        char *end = line + strcspn(line, "\r\n");
        all->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        all->number++;
        while (end > line && strchr(BLANKS, end[-1]) != NULL) {
            end--;
        }
        *end = '\0';
        if (end > line) {
            return line;
        }
    }
    return NULL;
}

/* Cuts the last word off the line, and reads it. */
static bool take_number(char *line, double *value) {
    char *end = line + strlen(line);
    while (end > line && strchr(BLANKS, end[-1]) != NULL) {
        end--;
    }
    char *word = end;
    while (word > line && strchr(BLANKS, word[-1]) == NULL) {
        word--;
    }
    char *read = NULL;
    *value = strtod(word, &read);
    *word = '\0';
    return word < end && read == end && isfinite(*value) && *value >= 0;
}

static bool take_whole(char *line, int32_t *whole) {
    double value;
    if (!take_number(line, &value) || value != floor(value)) {
        return false;
    }
    *whole = (int32_t)fmin(value, INT32_MAX);
    return true;
}

static bool starts_with(const char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0;
}

static ls_result read_header(lines *all, tile_map *map, ls_error *error) {
    for (char *line = next_line(all); line == NULL || strcmp(line, "map") != 0;
         line = next_line(all)) {
        if (line == NULL) {
            return LS_FAIL(error, LS_ERROR_DAMAGED, "It ends before the line \"map\".");
        }
        if (starts_with(line, "type")) {
            continue;
        }
        bool wide = starts_with(line, "width");
        int32_t *side = wide ? &map->width : &map->height;
        if (!(wide || starts_with(line, "height")) || !take_whole(line, side)) {
            return LS_FAIL(error, LS_ERROR_DAMAGED,
                           "Line %d is not a map's type, its width or its height.", all->number);
        }
        if (*side < 1 || *side > LS_MAX_MAP_SIZE) {
            return LS_FAIL(error, LS_ERROR_LIMIT, "Line %d: a map is 1 to %d tiles a side.",
                           all->number, LS_MAX_MAP_SIZE);
        }
    }
    if (map->width == 0 || map->height == 0) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d comes before the width and the height.",
                       all->number);
    }
    return LS_OK;
}

static ls_result read_rows(lines *all, tile_map *map, ls_error *error) {
    size_t width = (size_t)map->width;
    map->tiles = malloc(width * (size_t)map->height);
    if (map->tiles == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    for (int32_t y = 0; y < map->height; y++) {
        const char *line = next_line(all);
        if (line == NULL) {
            return LS_FAIL(error, LS_ERROR_DAMAGED, "It ends after %d of its %d rows.", y,
                           map->height);
        }
        size_t known = strspn(line, ".GS@OTW");
        if (line[known] != '\0') {
            return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d, column %zu, is no kind of tile.",
                           all->number, known + 1);
        }
        if (known != width) {
            return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d has %zu tiles, not %zu.", all->number,
                           known, width);
        }
        for (size_t x = 0; x < width; x++) {
            map->tiles[(size_t)y * width + x] = strchr(".GS", line[x]) != NULL ? 0 : LS_TILE_WALL;
        }
    }
    if (next_line(all) != NULL) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d is past the last of its %d rows.",
                       all->number, map->height);
    }
    return LS_OK;
}

ls_result map_file_read_map(ls_bytes file, tile_map *map, ls_error *error) {
    *map = (tile_map){0};
    lines all;
    ls_result result = open_lines(&all, file, error);
    result = result == LS_OK ? read_header(&all, map, error) : result;
    result = result == LS_OK ? read_rows(&all, map, error) : result;
    if (result != LS_OK) {
        free(map->tiles);
        map->tiles = NULL;
    }
    ls_buffer_free(&all.text);
    return result;
}

/* From the right, since the map's name on the left may have spaces in it. */
static ls_result read_query(char *line, int32_t number, const tile_map *map, map_query *query,
                            ls_error *error) {
    int32_t width;
    int32_t height;
    if (!take_number(line, &query->optimum) || !take_whole(line, &query->to_y) ||
        !take_whole(line, &query->to_x) || !take_whole(line, &query->from_y) ||
        !take_whole(line, &query->from_x) || !take_whole(line, &height) ||
        !take_whole(line, &width)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "Line %d does not end in a width, a height, a start, a goal and a length.",
                       number);
    }
    if (width != map->width || height != map->height) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d is for a map of %d by %d, not %d by %d.",
                       number, width, height, map->width, map->height);
    }
    if (!tile_map_is_open(map, query->from_x, query->from_y) ||
        !tile_map_is_open(map, query->to_x, query->to_y)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d starts or ends off the open tiles.",
                       number);
    }
    /* A line that was cut off in its last number is caught here. Lengths are rounded. */
    if (query->optimum < 0.99 * hypot(query->to_x - query->from_x, query->to_y - query->from_y)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "Line %d has a length under the straight line's.",
                       number);
    }
    return LS_OK;
}

ls_result map_file_read_queries(ls_bytes file, const tile_map *map, ls_buffer *queries,
                                ls_error *error) {
    lines all;
    ls_result result = open_lines(&all, file, error);
    size_t before = queries->size;
    for (char *line; result == LS_OK && (line = next_line(&all)) != NULL;) {
        map_query query = {0};
        if (!starts_with(line, "version")) {
            result = read_query(line, all.number, map, &query, error);
            ls_write_bytes(queries, &query, sizeof query);
        }
    }
    ls_buffer_free(&all.text);
    if (result == LS_OK && queries->failed) {
        return LS_FAIL_MEMORY(error);
    }
    if (result == LS_OK && queries->size == before) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "It has no queries.");
    }
    return result;
}
