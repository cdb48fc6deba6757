/* What every stage of the compiler shares: memory, names, diagnostics and the image being built.
 *
 * All memory comes from arenas, so running out of it, or passing a limit, simply jumps back to
 * ls_script_compile. Tables are numbered in order of first use, and peers compare the result: never
 * put two calls that add to one table in the same expression, where C leaves the order open. */
#ifndef LS_SCRIPT_COMPILER_CONTEXT_H
#define LS_SCRIPT_COMPILER_CONTEXT_H

#include "base/error.h"
#include "script/image/image.h"

#include <lockstep/script.h>

#include <setjmp.h>

#define MANA_MAX_SOURCE_SIZE (4 * 1024 * 1024) /* of all files together */
#define MANA_MAX_FILES 4096
#define MANA_MAX_INCLUDE_DEPTH 32
#define MANA_MAX_PATH 1024
#define MANA_MAX_NAME 255 /* with its namespaces */
#define MANA_MAX_NESTING 256
#define MANA_MAX_DIAGNOSTICS 100 /* errors, and as many warnings */

typedef struct mana_symbol mana_symbol;

typedef struct mana_arena {
    struct mana_chunk *chunks;
    size_t total;
} mana_arena;

/* One for each distinct identifier, string or path. */
typedef struct mana_name {
    const char *text;
    uint32_t size;
    uint8_t keyword; /* a mana_token_kind, or 0 */
    bool was_read;   /* as the path of a file */
    /* Its number as a string, a file and a selector, plus 1; 0 until it is used as one. */
    uint32_t string, file, selector;
    mana_symbol *local;        /* in scope now */
    mana_symbol *first_action; /* which decides the parameters of all of this name */
    struct mana_name *next;    /* with the same hash */
} mana_name;

typedef struct mana_source {
    mana_name *path;
    const char *text; /* terminated, and without its BOM */
    uint32_t size;
    mana_name *label; /* the path as diagnostics give it */
} mana_source;

typedef struct mana_position {
    const mana_source *source;
    mana_name *file; /* `#line` may make it differ from the source's label */
    uint32_t offset, line;
    uint32_t order; /* counts tokens across all files */
} mana_position;

typedef struct mana_note {
    ls_diagnostic diagnostic;
    uint32_t order;
} mana_note;

struct ls_compilation {
    ls_allocator allocator;
    mana_arena arena;
    ls_buffer image;
    size_t errors, warnings;
    mana_note notes[2 * MANA_MAX_DIAGNOSTICS + 1];
};

typedef struct mana_context {
    ls_script_source source;
    ls_compilation *result;
    mana_arena arena;
    jmp_buf escape;
    bool out_of_memory;
    mana_position at; /* what is being worked on */
    uint32_t tokens, files_read, bytes_read;
    uint64_t work;
    struct mana_entry *map;
    uint32_t map_count, map_capacity;
    mana_image image;
} mana_context;

/* ---- context.c ---- */

/* Zeroed, and never NULL. */
void *ls_mana_allocate(mana_context *context, mana_arena *arena, size_t size);
char *ls_mana_copy_text(mana_context *context, mana_arena *arena, const char *text, size_t size);
void ls_mana_arena_free(mana_arena *arena, const ls_allocator *allocator);
#define MANA_NEW(context, type)                                                                    \
    ((type *)ls_mana_allocate((context), &(context)->arena, sizeof(type)))

/* Makes room for one more row. The capacity follows from the count. */
void *ls_mana_grow(mana_context *context, void *rows, uint32_t count, size_t row_size);
#define MANA_APPEND(context, rows, count, row)                                                     \
    do {                                                                                           \
        (rows) = ls_mana_grow((context), (rows), (count), sizeof(row));                            \
        (rows)[(count)++] = (row);                                                                 \
    } while (0)

/* Counts steps in the few loops that a small source could make long. */
void ls_mana_spend(mana_context *context, uint32_t steps);

/* One map serves every lookup. `owner` tells the uses apart, and is never NULL. */
void *ls_mana_get(const mana_context *context, const void *owner, uint64_t key);
void ls_mana_put(mana_context *context, const void *owner, uint64_t key, void *value);

mana_name *ls_mana_intern(mana_context *context, const char *text, size_t size);
mana_name *ls_mana_name(mana_context *context, const char *text);
/* These give the name's number in the image, adding it if need be. */
uint32_t ls_mana_string(mana_context *context, mana_name *name);
uint32_t ls_mana_file(mana_context *context, mana_name *name);

/* ---- diagnostics.c ---- */

void ls_mana_error(mana_context *context, mana_position at, const char *format, ...)
    LS_PRINTF(3, 4);
void ls_mana_warn(mana_context *context, mana_position at, const char *format, ...) LS_PRINTF(3, 4);
/* An error at `context->at` that ends the compilation. */
_Noreturn void ls_mana_give_up(mana_context *context, const char *format, ...) LS_PRINTF(2, 3);

/* ---- sources.c ---- */

/* `path` as seen from the file `from`, or from nowhere, without "." and "..". NULL if too long. */
mana_name *ls_mana_resolve_path(mana_context *context, const mana_name *from, const char *path);
/* Takes `text`, or asks the host if that is NULL. NULL, with a reason, on failure. */
mana_source *ls_mana_open(mana_context *context, mana_name *path, const void *text, size_t size,
                          ls_error *why);

#endif
