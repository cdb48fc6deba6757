#include "paths/detour.h"

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <memory>

namespace {

constexpr int CELLS_IN_A_TILE = 2;
constexpr float CELL_SIZE = 1.0F / CELLS_IN_A_TILE;
constexpr float EDGE_ERROR = 1.3F; // cells
constexpr int MERGED_REGION = 20 * 20;
constexpr int AGENT_HEIGHT = 4; // cells
constexpr int MOST_NODES = 65535;
constexpr int MOST_POLYGONS = 16384;

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

bool lay_floor(rcContext *context, const tile_map *map, rcHeightfield *field) {
    const float low[] = {0, 0, 0};
    const float high[] = {static_cast<float>(map->width), 4, static_cast<float>(map->height)};
    bool sound =
        rcCreateHeightfield(context, *field, map->width * CELLS_IN_A_TILE,
                            map->height * CELLS_IN_A_TILE, low, high, CELL_SIZE, CELL_SIZE);
    for (int y = 0; sound && y < field->height; y++) {
        for (int x = 0; sound && x < field->width; x++) {
            sound = !tile_map_is_open(map, x / CELLS_IN_A_TILE, y / CELLS_IN_A_TILE) ||
                    rcAddSpan(context, *field, x, y, 0, 1, RC_WALKABLE_AREA, 1);
        }
    }
    return sound;
}

bool build_polygons(const tile_map *map, rcPolyMesh *polygons) {
    rcContext context(false);
    owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
    owned<rcCompactHeightfield> compact(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    return field && compact && contours && lay_floor(&context, map, field.get()) &&
           rcBuildCompactHeightfield(&context, AGENT_HEIGHT, 1, *field, *compact) &&
           rcBuildDistanceField(&context, *compact) &&
           rcBuildRegions(&context, *compact, 0, 0, MERGED_REGION) &&
           rcBuildContours(&context, *compact, EDGE_ERROR, 0, *contours) &&
           rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons);
}

bool build_mesh(rcPolyMesh *polygons, dtNavMesh *mesh) {
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams params = {};
    params.verts = polygons->verts;
    params.vertCount = polygons->nverts;
    params.polys = polygons->polys;
    params.polyAreas = polygons->areas;
    params.polyFlags = polygons->flags;
    params.polyCount = polygons->npolys;
    params.nvp = polygons->nvp;
    params.walkableHeight = AGENT_HEIGHT * CELL_SIZE;
    params.walkableClimb = params.cs = params.ch = CELL_SIZE;
    params.buildBvTree = true;
    dtVcopy(params.bmin, polygons->bmin);
    dtVcopy(params.bmax, polygons->bmax);
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) {
        return false;
    }
    bool taken = dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA));
    if (!taken) {
        dtFree(data);
    }
    return taken;
}

} // namespace

struct detour {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtPolyRef corridor[MOST_POLYGONS];
    float points[3 * MOST_POLYGONS];
};

detour *detour_build(const tile_map *map) {
    std::unique_ptr<detour> peer(new (std::nothrow) detour);
    owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    bool built = peer && polygons && build_polygons(map, polygons.get()) &&
                 build_mesh(polygons.get(), &peer->mesh) &&
                 dtStatusSucceed(peer->query.init(&peer->mesh, MOST_NODES));
    return built ? peer.release() : nullptr;
}

void detour_destroy(detour *peer) {
    delete peer;
}

dtNavMesh *detour_mesh(detour *peer) {
    return &peer->mesh;
}

static dtPolyRef locate(detour *peer, int32_t x, int32_t y, float *nearest) {
    const float middle[] = {static_cast<float>(x) + 0.5F, CELL_SIZE, static_cast<float>(y) + 0.5F};
    const float extent[] = {1, 1, 1};
    dtPolyRef polygon = 0;
    peer->query.findNearestPoly(middle, extent, &peer->filter, &polygon, nearest);
    return polygon;
}

double detour_find(detour *peer, const map_query *query) {
    float from[3];
    float to[3];
    dtPolyRef first = locate(peer, query->from_x, query->from_y, from);
    dtPolyRef last = locate(peer, query->to_x, query->to_y, to);
    int polygons = 0;
    if (first == 0 || last == 0 ||
        dtStatusFailed(peer->query.findPath(first, last, from, to, &peer->filter, peer->corridor,
                                            &polygons, MOST_POLYGONS)) ||
        polygons == 0 || peer->corridor[polygons - 1] != last) {
        return -1;
    }
    int points = 0;
    peer->query.findStraightPath(from, to, peer->corridor, polygons, peer->points, nullptr, nullptr,
                                 &points, MOST_POLYGONS);
    double length = 0;
    for (int i = 1; i < points; i++) {
        length += dtVdist2D(&peer->points[3 * i - 3], &peer->points[3 * i]);
    }
    return length;
}
