/* What this peer's steps cost, and the pace that the players' CPUs allow. A pace is a percentage of
 * the speed that the players chose. */
#ifndef LS_PROTOCOL_PACING_CPU_H
#define LS_PROTOCOL_PACING_CPU_H

#include "protocol/wire/peer_table.h"

typedef struct ls_cpu {
    ls_time cost_sixteenths; /* of a step, smoothed */
    int32_t pace;
} ls_cpu;

void ls_cpu_init(ls_cpu *cpu);
void ls_cpu_note_step(ls_cpu *cpu, const ls_epoch *epoch, ls_time cost);

static inline ls_time ls_cpu_step_cost(const ls_cpu *cpu) {
    return cpu->cost_sixteenths / 16;
}

/* Whether a player at this pace must give up its seat. It is measured against the fastest player,
 * so that a game too heavy for all puts nobody out. */
bool ls_cpu_is_too_slow(const ls_cpu *cpu, const ls_epoch *epoch, const ls_peer_table *peers,
                        int32_t pace);
/* The pace of the slowest player who is not too slow, or a little less while a guest that could
 * keep that pace needs the time to catch up. The table's guests must be listed. */
int32_t ls_cpu_match_pace(const ls_cpu *cpu, const ls_epoch *epoch, const ls_peer_table *peers);

#endif
