/* A viewer's two clocks, and what is drawn at each: the others behind the newest view, so that
 * there is one on either side, and the avatar ahead of the authority, so that a command arrives
 * just before the turn it asks for. */
#include "view/viewer.h"

#include "timeline/event_codec.h"

#define LONGEST_SLEW (400 * LS_MILLISECOND) /* a clock that is further out jumps */
#define FURTHEST_AHEAD (1000 * LS_MILLISECOND)

static ls_instant turns_in(const ls_viewer *viewer, ls_time time) {
    return ls_clamp(time, 0, 3600 * LS_SECOND) * viewer->status.turn_rate * LS_FIX_ONE / LS_SECOND;
}

static ls_instant magnitude(ls_instant value) {
    return value < 0 ? -value : value;
}

/* Up to an eighth faster or slower than real time, which the eye does not see. */
static ls_instant slewed(const ls_viewer *viewer, ls_instant clock, ls_instant elapsed,
                         ls_instant target) {
    ls_instant error = target - (clock + elapsed);
    if (!viewer->playback.running || magnitude(error) > turns_in(viewer, LONGEST_SLEW)) {
        return target;
    }
    return clock + elapsed + ls_clamp(error / 8, -elapsed / 8, elapsed / 8);
}

static void move_clocks(ls_viewer *viewer) {
    ls_playback *clocks = &viewer->playback;
    ls_instant elapsed = turns_in(viewer, viewer->station.endpoint.mesh.now - clocks->at);
    clocks->at = viewer->station.endpoint.mesh.now;
    clocks->arrived += elapsed;
    ls_instant behind = viewer->def.interpolation_ms > 0
                            ? turns_in(viewer, viewer->def.interpolation_ms * LS_MILLISECOND)
                            : 2 * (clocks->gap + clocks->jitter);
    ls_instant ahead = turns_in(viewer, viewer->link->gauge.round_trip) + 2 * clocks->jitter +
                       (clocks->lead + 1) * LS_FIX_ONE;
    clocks->shown = slewed(viewer, clocks->shown, elapsed, clocks->arrived - behind);
    clocks->ahead = slewed(viewer, clocks->ahead, elapsed, clocks->arrived + ahead);
}

static void note_arrival(ls_viewer *viewer, const ls_view *view) {
    ls_playback *clocks = &viewer->playback;
    ls_instant instant = view->turns * LS_FIX_ONE;
    if (clocks->running) {
        move_clocks(viewer);
    }
    ls_instant error = instant - clocks->arrived;
    if (!clocks->running || magnitude(error) > turns_in(viewer, LONGEST_SLEW)) {
        *clocks = (ls_playback){.at = viewer->station.endpoint.mesh.now,
                                .arrived = instant,
                                .gap = LS_FIX_ONE,
                                .lead = clocks->lead};
        move_clocks(viewer);
        clocks->running = true;
        return;
    }
    ls_instant gap = ls_clamp(instant - viewer->newest->turns * LS_FIX_ONE, LS_FIX_ONE,
                              turns_in(viewer, LS_SECOND / 2) + LS_FIX_ONE);
    clocks->arrived += error / 8;
    clocks->jitter += (magnitude(error) - clocks->jitter) / 16;
    clocks->gap += (gap - clocks->gap) / 16;
}

/* Collects the pending commands from `*next` on that are due in this turn. */
static void collect_events(ls_viewer *viewer, uint64_t *next, int64_t turn) {
    ls_buffer_clear(&viewer->events);
    ls_bytes record;
    for (uint64_t after = *next; ls_fifo_record_at(&viewer->pending, &after, &record);
         *next = after) {
        ls_reader reader = ls_reader_over(record);
        ls_event event;
        if ((int64_t)ls_read_varint(&reader) > turn || !ls_event_read(&reader, &event)) {
            return;
        }
        ls_event_align(&event, &viewer->station.scratch);
        ls_write_bytes(&viewer->events, &event, sizeof event);
    }
}

/* Replays the pending commands over the newest view's avatar, up to this count of turns. A command
 * whose turn that view has passed is late, and is guessed to run at once. */
static bool replay(ls_viewer *viewer, int64_t turns) {
    ls_station *station = &viewer->station;
    ls_avatar *avatar = &viewer->avatar;
    int32_t kind = station->rules.avatar_kind;
    const void *known = viewer->status.player != LS_NO_PLAYER && station->rules.predict != NULL
                            ? ls_view_find(viewer->newest, kind, (uint32_t)viewer->status.player)
                            : NULL;
    size_t room = ls_fifo_size(&viewer->pending) + 16 * (size_t)viewer->status.pending;
    ls_buffer_clear(&station->scratch);
    if (known == NULL || !ls_buffer_reserve(&station->scratch, room)) {
        return false;
    }
    size_t size = station->layout.item_sizes[kind];
    memcpy(avatar->after, known, size);
    memcpy(avatar->before, known, size);
    uint64_t next = viewer->pending.start;
    for (int64_t number = viewer->newest->turns; number < turns; number++) {
        collect_events(viewer, &next, number);
        ls_turn turn = {.number = number,
                        .events = (const void *)viewer->events.data,
                        .event_count = viewer->events.size / sizeof(ls_event)};
        memcpy(avatar->before, avatar->after, size);
        station->rules.predict(viewer->def.context, avatar->after, &turn);
    }
    avatar->turns = turns - 1;
    return true;
}

static int64_t furthest_turn(const ls_viewer *viewer) {
    return viewer->newest->turns + turns_in(viewer, FURTHEST_AHEAD) / LS_FIX_ONE;
}

void ls_viewer_note_view(ls_viewer *viewer, const ls_view *view) {
    int32_t kind = viewer->station.rules.avatar_kind;
    const void *truth = ls_view_find(view, kind, (uint32_t)viewer->status.player);
    if (truth != NULL && viewer->newest != NULL && view->turns <= furthest_turn(viewer) &&
        replay(viewer, view->turns)) {
        viewer->status.corrections +=
            memcmp(truth, viewer->avatar.after, viewer->station.layout.item_sizes[kind]) != 0;
    }
    note_arrival(viewer, view);
}

void ls_viewer_play(ls_viewer *viewer) {
    ls_playback *clocks = &viewer->playback;
    ls_avatar *avatar = &viewer->avatar;
    move_clocks(viewer);
    clocks->ahead = ls_clamp(clocks->ahead, viewer->newest->turns * LS_FIX_ONE,
                             furthest_turn(viewer) * LS_FIX_ONE);
    int64_t turns = clocks->ahead / LS_FIX_ONE;
    if (avatar->from_view != viewer->newest->number || avatar->turns != turns) {
        avatar->known = replay(viewer, turns + 1);
        avatar->from_view = viewer->newest->number;
    }
}

ls_view_frame ls_viewer_frame(const ls_viewer *viewer) {
    const ls_view *newest = viewer->newest;
    if (newest == NULL) {
        return (ls_view_frame){0};
    }
    ls_view_frame frame = {
        .instant = newest->turns * LS_FIX_ONE, .before = newest, .after = newest, .newest = newest};
    if (viewer->status.phase != LS_PHASE_PLAYING) {
        return frame;
    }
    frame.instant = viewer->playback.shown;
    for (uint64_t back = 1; back < LS_KEPT_VIEWS; back++) {
        const ls_view *view = ls_view_ring_find(&viewer->ring, newest->number - back);
        /* A later view may show an earlier turn. */
        if (view != NULL && view->turns <= frame.before->turns) {
            frame.after = frame.before;
            frame.before = view;
            if (view->turns * LS_FIX_ONE <= frame.instant) {
                break;
            }
        }
    }
    frame.instant = ls_max(frame.instant, frame.before->turns * LS_FIX_ONE);
    if (viewer->avatar.known) {
        frame.avatar_instant = viewer->playback.ahead;
        frame.avatar_turns = viewer->avatar.turns;
        frame.avatar_before = viewer->avatar.before;
        frame.avatar_after = viewer->avatar.after;
    }
    return frame;
}
