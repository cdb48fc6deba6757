#ifndef LS_RTS_ROUTES_H
#define LS_RTS_ROUTES_H

#include "rts/terrain.h"

enum {
    LS_ROUTE_UNUSED,
    LS_ROUTE_WANTED,
    LS_ROUTE_BUILT
};

typedef struct ls_route_entry {
    ls_vec2 goal;
    uint32_t state;
    uint32_t ticket;  /* its place in the queue for the builder */
    uint32_t changes; /* of the terrain that it was built on */
    uint32_t arrived; /* units that have been given a spot at the goal */
    uint32_t members; /* those, and the ones on their way */
} ls_route_entry;

/* Marks a heading that leads only to the nearest place to the goal on this side of the walls. The
 * first rules have no such headings, and use the bit for the angle. */
enum {
    LS_FLOW_CUT_OFF = 1
};

typedef struct ls_flow {
    uint8_t heading; /* the high byte of an angle, but for LS_FLOW_CUT_OFF */
    /* 0 if not reached; else 1 + the root of the number of tiles that are nearer to the goal. It
     * tells how much room there is further in, whatever shape the walls give that room. */
    uint8_t ring;
} ls_flow;

typedef struct ls_routes {
    uint32_t count;
    uint8_t cut_off; /* LS_FLOW_CUT_OFF, or 0 in the first rules */
    const ls_route_entry *routes;
    const ls_flow *flows; /* a map's worth for each route */
} ls_routes;

ls_routes ls_routes_read(const ls_world *world);
ls_route_entry *ls_routes_edit(ls_world *world);

/* `from` is on the map. */
static inline const ls_flow *ls_flow_at(const ls_routes *routes, const ls_terrain *terrain,
                                        uint32_t route, ls_vec2 from) {
    size_t row = (size_t)route * (size_t)terrain->height + (size_t)(from.y >> 16);
    return &routes->flows[row * (size_t)terrain->width + (size_t)(from.x >> 16)];
}

static inline ls_way ls_way_when_cut_off(const ls_route_entry *route, const ls_terrain *terrain) {
    bool current = route->state == LS_ROUTE_BUILT && route->changes == terrain->changes;
    return current ? LS_WAY_UNREACHABLE : LS_WAY_PENDING;
}

/* As ls_route_way, from a point on the map, except that a way which is cut off counts as found.
 * `ring` is set only for LS_WAY_FOUND. */
static inline ls_way ls_routes_way(const ls_routes *routes, const ls_terrain *terrain,
                                   uint32_t index, ls_vec2 from, ls_angle *heading,
                                   uint32_t *ring) {
    if (index >= routes->count || routes->routes[index].state == LS_ROUTE_UNUSED) {
        return LS_WAY_NONE;
    }
    const ls_route_entry *route = &routes->routes[index];
    ls_flow flow = *ls_flow_at(routes, terrain, index, from);
    bool at_goal = ls_same_tile(from, route->goal);
    if (flow.ring != 0 && !at_goal) {
        *heading = (ls_angle)((flow.heading & ~routes->cut_off) << 8);
        *ring = flow.ring - 1U;
        return LS_WAY_FOUND;
    }
    *heading = ls_atan2(ls_fix_sub(route->goal.y, from.y), ls_fix_sub(route->goal.x, from.x));
    return at_goal ? LS_WAY_GOAL : ls_way_when_cut_off(route, terrain);
}

#endif
