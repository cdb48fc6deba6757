/* What the parts of the rules share. A desync can put any value in the world, and the game must
 * last until it is repaired, so they check each index that they read from it. */
#ifndef SKIRMISH_BATTLE_H
#define SKIRMISH_BATTLE_H

#include "skirmish.h"

/* One running copy of the game. Nothing here changes after `init` but the crowd's scratch. */
typedef struct {
    skirmish_options options;
    skirmish_rules rules;
    ls_crowd *crowd;
    uint8_t *scratch; /* for the computer's commands */
    size_t scratch_size;
    /* A scenario sets these, to give the computer's armies their orders in place of the bot. */
    void (*direct)(ls_world *world);
    void *scenario;
} skirmish_instance;

/* The world, open for writing during one `init` or `step`. */
typedef struct {
    ls_world *world;
    const skirmish_rules *rules;
    ls_crowd *crowd;
    skirmish_unit *units;
    skirmish_army *armies;
    uint8_t *teams, *sights; /* by slot, as arrays of their own for the grid and the fog */
} skirmish_battle;

/* state.c */
ls_result skirmish_add_regions(ls_world *world, const skirmish_rules *rules);
skirmish_battle skirmish_open(ls_world *world);

static inline uint32_t skirmish_capacity(const skirmish_rules *rules) {
    return (uint32_t)(rules->armies * (rules->unit_limit + 1));
}

static inline uint32_t skirmish_route_of(const skirmish_rules *rules, const skirmish_unit *unit) {
    return (uint32_t)(unit->owner * rules->routes + unit->route);
}

/* map.c */
void skirmish_draw_map(const skirmish_battle *battle);
/* The place of an army's nth unit, in a spiral round its base. */
ls_vec2 skirmish_camp_place(ls_vec2 home, int32_t n);

/* armies.c */
void skirmish_join(const skirmish_battle *battle, int32_t number);
void skirmish_leave(const skirmish_battle *battle, int32_t number, bool surrendered);
void skirmish_remove(const skirmish_battle *battle, uint32_t slot);
void skirmish_build(const skirmish_battle *battle);
void skirmish_judge(const skirmish_battle *battle);

/* commands.c: ignores whatever is not a valid command. */
void skirmish_obey(const skirmish_battle *battle, int32_t army, const void *command, size_t size);

/* combat.c */
void skirmish_fight(const skirmish_battle *battle, ls_grid *grid);

/* bot.c */
size_t skirmish_bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity);

#endif
