#include "protocol/pacing/cpu.h"

#include "protocol/pacing/clock.h"

enum {
    SHARE_PERCENT = 90, /* of a turn's time that a step may take */
    CATCHING_UP_SHARE_PERCENT = 75,
    LEAST_PERCENT_FOR_GUEST = 85,
    SMALLEST_CHANGE_PERCENT = 3
};

void ls_cpu_init(ls_cpu *cpu) {
    *cpu = (ls_cpu){.pace = 100};
}

void ls_cpu_note_step(ls_cpu *cpu, const ls_epoch *epoch, ls_time cost) {
    ls_time period = ls_turn_period(epoch, 100);
    /* Capped, so that one hitch does not slow the match. */
    ls_time sample = ls_min(cost * 16, ls_max(4 * cpu->cost_sixteenths, period * 16));
    cpu->cost_sixteenths += (sample - cpu->cost_sixteenths) / 16;
    int64_t pace = ls_clamp(period * 16 * SHARE_PERCENT / (cpu->cost_sixteenths + 1), 1, 100);
    int64_t change = ls_max(pace - cpu->pace, cpu->pace - pace);
    if (pace == 100 || change * 100 >= cpu->pace * SMALLEST_CHANGE_PERCENT) {
        cpu->pace = (int32_t)pace;
    }
}

static int32_t pace_at(const ls_cpu *cpu, const ls_peer_table *peers, int32_t seat) {
    int32_t pace = seat == peers->self ? cpu->pace : peers->seats[seat]->pulse.pace;
    return pace != 0 ? pace : 100;
}

bool ls_cpu_is_too_slow(const ls_cpu *cpu, const ls_epoch *epoch, const ls_peer_table *peers,
                        int32_t pace) {
    int32_t slowest = epoch->rules.slowest_percent;
    LS_EACH_SEAT (seat, pace < slowest ? peers->live : 0) {
        if (pace * 100 < slowest * pace_at(cpu, peers, seat)) {
            return true;
        }
    }
    return false;
}

static int64_t pace_for_guest(const ls_epoch *epoch, const ls_peer_info *guest, int32_t usual) {
    ls_time period = ls_turn_period(epoch, 100);
    ls_time step = guest->pulse.step_us;
    if (!ls_says(guest, LS_IS_BEHIND) || step == 0 || period * 100 / step < usual) {
        return usual;
    }
    return ls_max(period * CATCHING_UP_SHARE_PERCENT / step,
                  (usual * LEAST_PERCENT_FOR_GUEST + 99) / 100);
}

int32_t ls_cpu_match_pace(const ls_cpu *cpu, const ls_epoch *epoch, const ls_peer_table *peers) {
    int32_t slowest = 100;
    LS_EACH_SEAT (seat, peers->live) {
        int32_t pace = pace_at(cpu, peers, seat);
        if (pace < slowest && !ls_cpu_is_too_slow(cpu, epoch, peers, pace)) {
            slowest = pace;
        }
    }
    int32_t pace = slowest;
    for (int32_t i = 0; i < peers->guest_count; i++) {
        pace = (int32_t)ls_min(pace, pace_for_guest(epoch, peers->guests[i], slowest));
    }
    return pace;
}
