/* A region's description as bytes. docs/save-format.md gives the layout. */
#ifndef LS_WORLD_SCHEMA_CODEC_H
#define LS_WORLD_SCHEMA_CODEC_H

#include "base/bytes.h"
#include "world/schema.h"

/* Its name, item size, largest count, fate in a rewind and fields. The region is a world's copy. */
void ls_schema_write(ls_buffer *to, const ls_region *region);
/* Gives a region as ls_schema_adopt does, in the pool. LS_ERROR_DAMAGED or LS_ERROR_MEMORY. */
ls_result ls_schema_read(ls_reader *reader, ls_page_pool *pool, ls_region *region, ls_error *error);

#endif
