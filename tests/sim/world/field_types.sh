#!/bin/sh
# A field of the right type compiles, and one of another type does not, in C and in C++.
# Usage: field_types.sh INCLUDE_FOLDER C_COMPILER [C++_COMPILER]
set -eu
include=$1

compiles() {
    # shellcheck disable=SC2086 # $language is several arguments
    "$compiler" $language -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$include" - <<END
#include <lockstep/game.h>
typedef struct { uint32_t bits; } unit_id;
typedef struct { uint32_t bits; } team_id;
typedef struct { int32_t hp; uint8_t ammo[4]; ls_vec2 at; unit_id foe[2]; int8_t map[2][2]; } unit;
extern const ls_field fields[];
const ls_field fields[] = {$1};
extern const ls_game game;
LS_EXPORT_GAME(game)
END
}

check() {
    compiles "LS_FIELD(unit, hp, LS_TYPE_I32), LS_FIELD(unit, ammo, LS_TYPE_U8),
        LS_FIELD(unit, at, LS_TYPE_VEC2), LS_ID_FIELD(unit, foe, unit_id),
        LS_STRUCT_FIELD(unit, foe, unit_id, fields), LS_GRID_FIELD(unit, map, LS_TYPE_I8),
        LS_VALUE_FIELD(LS_TYPE_RNG)"
    for wrong in "LS_FIELD(unit, hp, LS_TYPE_U32)" "LS_FIELD(unit, ammo, LS_TYPE_U32)" \
        "LS_FIELD(unit, at, LS_TYPE_I64)" "LS_ID_FIELD(unit, foe, team_id)" \
        "LS_GRID_FIELD(unit, map, LS_TYPE_U8)"; do
        if compiles "$wrong" 2>/dev/null; then
            echo "$compiler accepts $wrong" >&2
            exit 1
        fi
    done
}

compiler=$2 language="-x c -std=c11"
check
if [ $# -gt 2 ]; then
    compiler=$3 language="-x c++ -std=c++11"
    check
fi
