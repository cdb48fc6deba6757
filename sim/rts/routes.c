/* The table of routes, and whose turn it is at the one builder. */
#include "rts/routes.h"

#include "rts/arguments.h"
#include "rts/route_builder.h"
#include "rts/rules.h"

#include <string.h>

/* Starting and finishing a field sweep the whole map, at about this fraction of the usual cost. */
enum {
    SWEEP_DISCOUNT = 32
};

typedef struct {
    uint32_t building; /* route + 1 */
    uint32_t changes;  /* of the terrain when that began */
    uint32_t tickets;
    ls_wave wave;
} route_queue;

/* The rest of the queue, which the first rules lack. */
typedef struct {
    uint32_t stale_next; /* the last field that was begun was a new route's */
    uint32_t searched;   /* as in ls_route_builder */
} route_progress;

static const ls_field progress_fields[] = {
    LS_FIELD(route_progress, stale_next, LS_TYPE_U32),
    LS_FIELD(route_progress, searched, LS_TYPE_U32),
    {0},
};
static const ls_field wave_fields[] = {
    LS_FIELD(ls_wave, bucket, LS_TYPE_U32),
    LS_FIELD(ls_wave, settled, LS_TYPE_U32),
    LS_FIELD(ls_wave, heads, LS_TYPE_U32),
    {0},
};
static const ls_field queue_fields[] = {
    LS_FIELD(route_queue, building, LS_TYPE_U32),
    LS_FIELD(route_queue, changes, LS_TYPE_U32),
    LS_FIELD(route_queue, tickets, LS_TYPE_U32),
    LS_STRUCT_FIELD(route_queue, wave, ls_wave, wave_fields),
    {0},
};
static const ls_field route_fields[] = {
    LS_FIELD(ls_route_entry, goal, LS_TYPE_VEC2),
    LS_FIELD(ls_route_entry, state, LS_TYPE_U32),
    LS_FIELD(ls_route_entry, ticket, LS_TYPE_U32),
    LS_FIELD(ls_route_entry, changes, LS_TYPE_U32),
    LS_FIELD(ls_route_entry, arrived, LS_TYPE_U32),
    LS_FIELD(ls_route_entry, members, LS_TYPE_U32),
    {0},
};
static const ls_field flow_fields[] = {
    LS_FIELD(ls_flow, heading, LS_TYPE_U8),
    LS_FIELD(ls_flow, ring, LS_TYPE_U8),
    {0},
};
static const ls_field mark_fields[] = {LS_VALUE_FIELD(LS_TYPE_U32), {0}};

static const ls_region QUEUE = {
    .name = "rts.route_queue", .item_size = sizeof(route_queue), .fields = queue_fields};
static const ls_region PROGRESS = {
    .name = "rts.route_progress", .item_size = sizeof(route_progress), .fields = progress_fields};
static const ls_region ROUTES = {
    .name = "rts.route", .item_size = sizeof(ls_route_entry), .fields = route_fields};
static const ls_region MARKS = {
    .name = "rts.mark", .item_size = sizeof(uint32_t), .fields = mark_fields, .tracked = true};
static const ls_region FLOWS = {
    .name = "rts.flow", .item_size = sizeof(ls_flow), .fields = flow_fields, .tracked = true};

ls_result ls_routes_add(ls_world *world, uint32_t count) {
    ls_terrain terrain = ls_terrain_read(world);
    size_t tiles = (size_t)terrain.width * (size_t)terrain.height;
    if (tiles == 0) {
        return ls_rts_refuse(world, "Routes need terrain: call ls_terrain_add first.");
    }
    if (count < 1 || count > LS_MAX_ROUTES || count > LS_MAX_WORLD_SIZE / sizeof(ls_flow) / tiles) {
        return ls_rts_refuse(world, "A world holds from 1 to 4,096 routes, at two bytes a tile.");
    }
    ls_result result = ls_world_add(world, &QUEUE, 1);
    if (result == LS_OK && !ls_has_first_rules(world)) {
        result = ls_world_add(world, &PROGRESS, 1);
    }
    result = result == LS_OK ? ls_world_add(world, &MARKS, tiles) : result;
    result = result == LS_OK ? ls_world_add(world, &FLOWS, tiles * count) : result;
    return result == LS_OK ? ls_world_add(world, &ROUTES, count) : result;
}

ls_routes ls_routes_read(const ls_world *world) {
    return (ls_routes){.count = (uint32_t)ls_world_count(world, &ROUTES),
                       .cut_off = ls_has_first_rules(world) ? 0 : LS_FLOW_CUT_OFF,
                       .routes = ls_world_read(world, &ROUTES),
                       .flows = ls_world_read(world, &FLOWS)};
}

ls_route_entry *ls_routes_edit(ls_world *world) {
    return ls_world_edit(world, &ROUTES);
}

static ls_flow *edit_flows(ls_world *world, const ls_terrain *terrain, uint32_t route) {
    size_t tiles = (size_t)terrain->width * (size_t)terrain->height;
    return ls_world_edit_items(world, &FLOWS, route * tiles, tiles);
}

void ls_route_release(ls_world *world, uint32_t route) {
    ls_routes all = ls_routes_read(world);
    if (route >= all.count || all.routes[route].state == LS_ROUTE_UNUSED) {
        return;
    }
    ls_routes_edit(world)[route] = (ls_route_entry){0};
    route_queue *queue = ls_world_edit(world, &QUEUE);
    queue->building = queue->building == route + 1 ? 0 : queue->building;
    /* Cleared now and not on the next request, because zeros cost a snapshot nothing. */
    size_t tiles = ls_world_count(world, &MARKS);
    memset(ls_world_edit_items(world, &FLOWS, route * tiles, tiles), 0, tiles * sizeof(ls_flow));
}

ls_result ls_route_request(ls_world *world, uint32_t route, ls_vec2 goal) {
    ls_terrain terrain = ls_terrain_read(world);
    if (route >= ls_world_count(world, &ROUTES) || terrain.tiles == NULL) {
        return LS_ERROR_NOT_FOUND;
    }
    ls_route_release(world, route);
    ls_terrain_find_open(&terrain, &goal, LS_MAX_MAP_SIZE);
    route_queue *queue = ls_world_edit(world, &QUEUE);
    ls_routes_edit(world)[route] =
        (ls_route_entry){.goal = goal, .state = LS_ROUTE_WANTED, .ticket = queue->tickets++};
    return LS_OK;
}

/* The new route or the stale one that has waited longest, + 1; or 0 if all are up to date. */
static uint32_t most_urgent(const ls_routes *all, uint32_t tickets, uint32_t changes,
                            bool stale_first) {
    uint32_t chosen = 0;
    uint64_t highest = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const ls_route_entry *route = &all->routes[i];
        bool wanted = route->state == LS_ROUTE_WANTED;
        uint64_t urgency = (uint64_t)(wanted != stale_first) << 32 | (tickets - route->ticket);
        if ((wanted || (route->state == LS_ROUTE_BUILT && route->changes != changes)) &&
            urgency >= highest) {
            chosen = i + 1;
            highest = urgency;
        }
    }
    return chosen;
}

bool ls_routes_work(ls_world *world, uint32_t tiles) {
    ls_routes all = ls_routes_read(world);
    ls_terrain terrain = ls_terrain_read(world);
    if (all.count == 0 || terrain.tiles == NULL) {
        return true;
    }
    route_queue *queue = ls_world_edit(world, &QUEUE);
    route_progress *progress = ls_world_edit(world, &PROGRESS);
    for (int64_t budget = (int64_t)tiles * LS_SETTLE_WORK;;) {
        bool starting = queue->building - 1 >= all.count;
        bool stale_first = progress != NULL && progress->stale_next != 0;
        uint32_t next = starting ? most_urgent(&all, queue->tickets, terrain.changes, stale_first)
                                 : queue->building;
        if (next == 0 || budget <= 0) {
            return next == 0;
        }
        ls_route_entry *route = &ls_routes_edit(world)[next - 1];
        ls_route_builder builder = {&terrain,
                                    &queue->wave,
                                    ls_world_edit(world, &MARKS),
                                    edit_flows(world, &terrain, next - 1),
                                    route->goal,
                                    progress != NULL ? &progress->searched : NULL};
        if (starting) {
            if (progress != NULL) {
                progress->stale_next = route->state == LS_ROUTE_WANTED;
            }
            queue->building = next;
            queue->changes = terrain.changes;
            ls_terrain_find_open(&terrain, &route->goal, LS_MAX_MAP_SIZE);
            builder.goal = route->goal;
            ls_route_builder_start(&builder);
            budget -= 1 + terrain.width * terrain.height * LS_SETTLE_WORK / SWEEP_DISCOUNT;
        }
        if (ls_route_builder_run(&builder, &budget)) {
            route->state = LS_ROUTE_BUILT;
            route->changes = queue->changes;
            route->ticket = queue->tickets++;
            queue->building = 0;
        }
    }
}

ls_way ls_route_way(const ls_world *world, uint32_t route, ls_vec2 from, ls_angle *heading) {
    ls_routes all = ls_routes_read(world);
    ls_terrain terrain = ls_terrain_read(world);
    ls_angle found = 0;
    uint32_t ring = 0;
    ls_way way = LS_WAY_NONE;
    if (ls_terrain_at(&terrain, from) <= LS_MAX_TILE_COST) {
        way = ls_routes_way(&all, &terrain, route, from, &found, &ring);
        if (way == LS_WAY_FOUND &&
            (ls_flow_at(&all, &terrain, route, from)->heading & all.cut_off) != 0) {
            way = ls_way_when_cut_off(&all.routes[route], &terrain);
        }
    } else if (route < all.count && all.routes[route].state != LS_ROUTE_UNUSED) {
        way = LS_WAY_UNREACHABLE;
    }
    if (heading != NULL) {
        *heading = found;
    }
    return way;
}
