/* What the script can do to the battle, and what the battle tells the script. */
#ifndef SCENARIO_NATIVES_H
#define SCENARIO_NATIVES_H

#include <lockstep/script.h>

extern const ls_script_native scenario_natives[];

ls_result scenario_add_regions(ls_world *world);
/* Tells the actor that has possessed a unit of its wounds and its death. */
void scenario_report_harm(const ls_script *script, ls_world *world);

#endif
