/* An authority and its viewers on a simulated network, for benchmarks and tests. */
#ifndef BENCH_VIEW_RIG_H
#define BENCH_VIEW_RIG_H

#include "transport/simnet.h"

#include <lockstep/prediction.h>

enum {
    RIG_VIEWERS = 4,
    RIG_FRAME_US = 16667
};

/* Machine 0 is the authority's, and machine 1 + n is viewer n's. It must stay where it is. */
typedef struct view_rig {
    ls_simnet net;
    ls_authority *authority;
    ls_viewer *viewers[RIG_VIEWERS];
    ls_result results[1 + RIG_VIEWERS]; /* by machine, of the last update */
    ls_error errors[1 + RIG_VIEWERS];
} view_rig;

bool rig_open(view_rig *rig, ls_authority_def def, const ls_conditions *conditions, uint64_t seed);
ls_viewer *rig_join(view_rig *rig, int32_t index, ls_viewer_def def);
void rig_set_links(view_rig *rig, const ls_conditions *conditions);
/* One frame is these two. The viewers are out of phase with the authority. */
void rig_update_authority(view_rig *rig);
void rig_update_viewers(view_rig *rig);
void rig_run(view_rig *rig, int frames);
void rig_close(view_rig *rig);

#endif
