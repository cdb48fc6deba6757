/* Allocation through the caller's hook, and structs whose size the caller chose. */
#ifndef LS_BASE_MEMORY_H
#define LS_BASE_MEMORY_H

#include <lockstep/base.h>

#define LS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory, or NULL. A NULL or empty allocator means malloc. */
void *ls_allocate(const ls_allocator *allocator, size_t size);
/* As ls_allocate, for memory that is about to be overwritten. */
void *ls_allocate_raw(const ls_allocator *allocator, size_t size);
/* As ls_allocate; NULL also when the product overflows. */
void *ls_allocate_array(const ls_allocator *allocator, size_t count, size_t item_size);
/* Accepts NULL. The allocator may itself lie inside `memory`. */
void ls_release(const ls_allocator *allocator, void *memory, size_t size);

/* Copies a struct between two versions of it: what `from` lacks becomes zero. */
void ls_copy_sized(void *to, size_t to_size, const void *from, size_t from_size);

#endif
