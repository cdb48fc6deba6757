#include "rig.h"

#include <string.h>

enum {
    PHASE_US = 6000
};

void rig_set_links(view_rig *rig, const ls_conditions *conditions) {
    for (int32_t machine = 1; machine <= RIG_VIEWERS; machine++) {
        *ls_simnet_link(&rig->net, 0, machine) = *conditions;
        *ls_simnet_link(&rig->net, machine, 0) = *conditions;
    }
}

bool rig_open(view_rig *rig, ls_authority_def def, const ls_conditions *conditions, uint64_t seed) {
    memset(rig, 0, sizeof *rig);
    if (!ls_simnet_init(&rig->net, 1 + RIG_VIEWERS, seed)) {
        return false;
    }
    rig_set_links(rig, conditions);
    ls_transport transport = ls_simnet_transport(&rig->net, 0);
    def.network.transport = &transport;
    rig->authority = ls_authority_open(&def, &rig->errors[0]);
    return rig->authority != NULL;
}

ls_viewer *rig_join(view_rig *rig, int32_t index, ls_viewer_def def) {
    ls_transport transport = ls_simnet_transport(&rig->net, 1 + index);
    def.network.transport = &transport;
    ls_viewer_close(rig->viewers[index]);
    rig->net.sockets[1 + index].port++;
    rig->viewers[index] = ls_viewer_open(&def, "0", &rig->errors[1 + index]);
    return rig->viewers[index];
}

void rig_update_authority(view_rig *rig) {
    rig->net.now += RIG_FRAME_US - PHASE_US;
    rig->results[0] = ls_authority_update(rig->authority, 0, &rig->errors[0]);
}

void rig_update_viewers(view_rig *rig) {
    rig->net.now += PHASE_US;
    for (int32_t i = 0; i < RIG_VIEWERS; i++) {
        if (rig->viewers[i] != NULL) {
            rig->results[1 + i] = ls_viewer_update(rig->viewers[i], 0, &rig->errors[1 + i]);
        }
    }
}

void rig_run(view_rig *rig, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        rig_update_authority(rig);
        rig_update_viewers(rig);
    }
}

void rig_close(view_rig *rig) {
    for (int32_t i = 0; i < RIG_VIEWERS; i++) {
        ls_viewer_close(rig->viewers[i]);
    }
    ls_authority_close(rig->authority);
    ls_simnet_free(&rig->net);
}
