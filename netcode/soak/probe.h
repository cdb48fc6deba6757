/* The soak's only reach into a match. It serves to aim and inject faults, and can fail a seed
 * but never excuse one. */
#ifndef LS_SOAK_PROBE_H
#define LS_SOAK_PROBE_H

#include <lockstep/match.h>

/* It leads a ballot, or has decided one in its last update. */
bool ls_probe_is_leading_ballot(const ls_match *match);
/* It is sending or receiving a world. */
bool ls_probe_is_in_transfer(const ls_match *match);
/* It has promised a ballot that would leave it as the only player. */
bool ls_probe_is_about_to_be_sole(const ls_match *match);
/* Its goodbye is over, so that ls_match_close would return at once. */
bool ls_probe_has_left(const ls_match *match);
/* For corrupting a bit that the harness chooses, and for naming a field. NULL without a world. */
ls_timeline *ls_probe_timeline(ls_match *match);
/* Blocks until the saves that it has begun are on the disk, or have failed. */
void ls_probe_await_saves(ls_match *match);
/* The first of the protocol's own invariants that is broken, or NULL. Unlike its assertions, this
 * stays in a build with NDEBUG. */
const char *ls_probe_audit(const ls_match *match);

#endif
