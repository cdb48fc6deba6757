#ifndef BENCH_SCRIPT_LUA_H
#define BENCH_SCRIPT_LUA_H

#include "base/bytes.h"

/* Runs a program that prints one whole number, in the system's Lua 5.4. `seconds` is its CPU time
 * by Lua's own clock, without the interpreter's start. False if Lua is missing or fails. */
bool run_lua(ls_bytes program, long *printed, double *seconds);

#endif
