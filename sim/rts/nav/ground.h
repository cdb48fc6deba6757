#ifndef LS_RTS_NAV_GROUND_H
#define LS_RTS_NAV_GROUND_H

#include <lockstep/paths.h>

/* The kinds of ground, a byte a tile. */
extern const ls_region ls_ground_region;

/* Whether a class other than air may enter that ground. */
static inline bool ls_ground_admits(uint8_t ground, uint8_t move_class, uint8_t team) {
    if (team < LS_MAX_TEAMS && ground == LS_GROUND_GATE(team)) {
        ground = LS_GROUND_LAND;
    }
    return ground <= LS_MAX_GROUND && (move_class & LS_CLASS_OF(ground)) != 0;
}

#endif
