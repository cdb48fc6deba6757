/* The match clock, which counts ticks of one turn each. It follows the senior player's, runs at the
 * slowest CPU's pace, and waits when the match does, so that a freeze is not followed by a rush. */
#ifndef LS_PROTOCOL_PACING_CLOCK_H
#define LS_PROTOCOL_PACING_CLOCK_H

#include "protocol/wire/frames.h"

typedef struct ls_clock {
    bool running;
    int64_t position; /* in units of LS_CLOCK_ONE */
    int64_t error;    /* towards the senior's clock */
    int64_t held;     /* position lost while waiting, less than a turn */
    bool was_late;    /* the last reading said that this clock is well ahead */
    int64_t remainder;
    int64_t tick;
    int32_t pace;
    ls_time period;
    ls_time advanced_at;
    int64_t fresh_ticks; /* since they were last taken */
    int64_t fresh_beats; /* the same, with those for which the clock was held */
} ls_clock;

/* The time of one turn. */
ls_time ls_turn_period(const ls_epoch *epoch, int32_t pace);

void ls_clock_init(ls_clock *clock);
void ls_clock_set_pace(ls_clock *clock, const ls_epoch *epoch, int32_t pace);
/* Starts it a quarter into this tick, which keeps a frame loop's updates away from the ticks. */
void ls_clock_start(ls_clock *clock, int64_t tick, ls_time now);

/* Another peer's clock, as it has just arrived. */
typedef struct ls_clock_reading {
    int64_t position;
    ls_time round_trip;
    bool paused;
    bool may_go_back; /* this peer has sealed nothing, having no seat */
} ls_clock_reading;

/* True if the ticks start anew. */
bool ls_clock_hear(ls_clock *clock, const ls_clock_reading *reading, ls_time now);

typedef struct ls_clock_bounds {
    bool leads;         /* the others follow this clock */
    int64_t first_tick; /* the match is known to have reached it; or INT64_MIN */
    int64_t last_tick;  /* the clock waits there */
} ls_clock_bounds;

/* Moves on to `now`, and returns how many ticks that made. */
int64_t ls_clock_run(ls_clock *clock, const ls_epoch *epoch, const ls_clock_bounds *bounds,
                     ls_time now);
/* Lets the time until `now` pass uncounted, as in a pause. */
void ls_clock_rest(ls_clock *clock, ls_time now);

/* Each gives its count since it was last called. Beats include the ticks that a wait held back. */
int64_t ls_clock_take_ticks(ls_clock *clock);
int64_t ls_clock_take_beats(ls_clock *clock);
ls_time ls_clock_time_to_tick(const ls_clock *clock);

#endif
