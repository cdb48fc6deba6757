/* The pieces of a save file, which docs/save-format.md gives byte by byte. */
#ifndef LS_SAVE_FORMAT_H
#define LS_SAVE_FORMAT_H

#include "world/state.h"

#include <lockstep/save.h>

#define LS_SAVE_MAGIC "LSS" /* after the version */
#define LS_SAVE_MAX_TURNS (INT64_C(1) << 40)

enum {
    LS_SAVE_VERSION = 2, /* a save of version 1 is a replay */
    LS_SAVE_PREAMBLE_SIZE = 4,
    LS_PART_HEADER_SIZE = 12,
    LS_SAVE_BLOCK_PAGES = 64,
    LS_SAVE_BLOCK_SIZE = LS_SAVE_BLOCK_PAGES * LS_PAGE_SIZE,
    LS_SMALLEST_SAVE_BLOCK = LS_PART_HEADER_SIZE + 9, /* with the least that zstd writes */
    LS_MAX_SAVE_SEATS_SIZE = 1024 * 1024
};

/* In the file's order. All that a load menu needs comes first. */
typedef enum ls_save_part {
    LS_PART_HEAD,
    LS_PART_PREVIEW,
    LS_PART_SETUP,
    LS_PART_SEATS,
    LS_PART_SCRIPT,
    LS_PART_SCHEMA,
    LS_PART_BLOCKS /* the first of them */
} ls_save_part;

/* The most bytes in the part of this number. */
size_t ls_part_limit(size_t number);
const char *ls_part_name(size_t number);
uint64_t ls_part_hash(size_t number, ls_bytes payload);
/* Leaves room for a header, and returns where the payload starts. */
size_t ls_part_begin(ls_buffer *to);
void ls_part_end(ls_buffer *to, size_t start, size_t number);

typedef struct ls_save_head {
    char game[LS_NAME_SIZE];
    uint32_t game_version;
    char build[LS_NAME_SIZE];
    uint64_t content_hash;
    ls_chain_link link;
    int64_t time;
    char title[LS_SAVE_TITLE_SIZE];
} ls_save_head;

void ls_save_head_write(ls_buffer *to, const ls_save_head *head);
bool ls_save_head_read(ls_bytes payload, ls_save_head *head);

/* Every region's description, and its count in `image`. */
void ls_save_schema_write(ls_buffer *to, const ls_world *world, const ls_image *image);
/* Gives a world of which only the pool is set its regions, as yet without memory for their items.
 * Each is to have as many whole pages as its count needs. */
ls_result ls_save_schema_read(ls_bytes payload, ls_world *world, ls_error *error);

#endif
