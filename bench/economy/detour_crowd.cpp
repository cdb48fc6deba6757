#include "economy/detour_crowd.h"

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourCrowd.h>

#include <memory>

struct detour_crowd {
    dtCrowd agents;
};

namespace {

constexpr float TURN_RATE = 30;

bool add(dtCrowd *crowd, const crowd_agent &agent) {
    dtCrowdAgentParams params = {};
    params.radius = ls_fix_to_float(agent.radius);
    params.height = 2;
    params.maxSpeed = ls_fix_to_float(agent.speed) * TURN_RATE;
    params.maxAcceleration = 8 * params.maxSpeed;
    params.collisionQueryRange = 12 * params.radius; // as in Recast's demo
    params.pathOptimizationRange = 30 * params.radius;
    params.separationWeight = 2;
    params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION;
    const float from[] = {ls_fix_to_float(agent.from.x), 0.5F, ls_fix_to_float(agent.from.y)};
    const float to[] = {ls_fix_to_float(agent.to.x), 0.5F, ls_fix_to_float(agent.to.y)};
    const float extent[] = {2, 2, 2};
    float goal[3];
    dtPolyRef polygon = 0;
    crowd->getNavMeshQuery()->findNearestPoly(to, extent, crowd->getFilter(0), &polygon, goal);
    return crowd->requestMoveTarget(crowd->addAgent(from, &params), polygon, goal);
}

} // namespace

detour_crowd *detour_crowd_create(detour *mesh, const crowd_agent *agents, int count, bool hasty) {
    std::unique_ptr<detour_crowd> crowd(new (std::nothrow) detour_crowd);
    bool sound = crowd && crowd->agents.init(count, 1, detour_mesh(mesh));
    if (sound && hasty) {
        dtObstacleAvoidanceParams avoidance = *crowd->agents.getObstacleAvoidanceParams(0);
        avoidance.adaptiveDivs = 5;
        avoidance.adaptiveDepth = 1;
        crowd->agents.setObstacleAvoidanceParams(0, &avoidance);
    }
    for (int i = 0; sound && i < count; i++) {
        sound = add(&crowd->agents, agents[i]);
    }
    return sound ? crowd.release() : nullptr;
}

void detour_crowd_destroy(detour_crowd *crowd) {
    delete crowd;
}

void detour_crowd_turn(detour_crowd *crowd) {
    crowd->agents.update(1 / TURN_RATE, nullptr);
}

int detour_crowd_moving(detour_crowd *crowd) {
    int moving = 0;
    for (int i = 0; i < crowd->agents.getAgentCount(); i++) {
        const dtCrowdAgent *agent = crowd->agents.getAgent(i);
        moving += agent->active && dtVlen(agent->vel) >= agent->params.maxSpeed / 10;
    }
    return moving;
}
