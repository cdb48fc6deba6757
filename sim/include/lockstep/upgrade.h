/* What a game's `upgrade` reads: the world of a save from an earlier version, by name.
 *
 *     static ls_result upgrade(ls_world *world, ls_upgrade *old) {
 *         unit *units = ls_world_edit(world, &UNITS);
 *         for (size_t i = 0; ls_upgrade_version(old) < 2 && i < ls_world_count(world, &UNITS); i++)
 *             units[i].health = (int32_t)ls_upgrade_value(old, "units", i, "hp");
 *         return LS_OK;
 *     }
 *
 * Items keep their indexes, in containers too. A field is named as in a desync report, after the
 * item: "hp", "position.x", "orders[2].kind", or "" for the item itself. */
#ifndef LOCKSTEP_UPGRADE_H
#define LOCKSTEP_UPGRADE_H

#include <lockstep/base.h>

LS_BEGIN_DECLS

/* Valid until `upgrade` returns, as is all that it hands out. */
typedef struct ls_upgrade ls_upgrade;

/* The `version` of the game that saved. */
LS_API uint32_t ls_upgrade_version(const ls_upgrade *old);
/* How many items the region had; 0 if there was no such region. */
LS_API size_t ls_upgrade_count(const ls_upgrade *old, const char *region);
/* One value, of any type from LS_TYPE_I8 to LS_TYPE_ID: an ls_fix or an id as its bits. If there
 * was none of that name this gives 0, and the save is refused with the name. */
LS_API int64_t ls_upgrade_value(ls_upgrade *old, const char *region, size_t item,
                                const char *field);
/* A field's bytes, or NULL if there was none. Later items follow, as in any region. `size` may be
 * NULL. */
LS_API const void *ls_upgrade_bytes(const ls_upgrade *old, const char *region, size_t item,
                                    const char *field, size_t *size);

/* Carries a region or a container that has a new name, as if it had kept its old one. Does nothing
 * if the save has none of the old name, and refuses the save if the world lacks the new. */
LS_API void ls_upgrade_rename(ls_upgrade *old, const char *old_name, const char *new_name);

/* What could not be carried over refuses the save, unless `upgrade` waives it: by the name that the
 * refusal gives, such as "units.hp", or by the start of that name up to a dot. Rename first. */
LS_API void ls_upgrade_waive(ls_upgrade *old, const char *name);

LS_END_DECLS

#endif
