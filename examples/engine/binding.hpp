// All that lockstep needs to know of the engine.
#pragma once

#include "valley.hpp"

#include <lockstep/sim.h>

// A command is one byte: the field to work. The match ends when the second village is this old.
constexpr std::uint32_t LAST_AGE = 200;

ls_game valley_game();
Valley &valley_of(const ls_world *world);
