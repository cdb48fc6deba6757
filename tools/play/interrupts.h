/* Ctrl-C and SIGTERM. They are blocked and looked for, which needs no global and no handler. */
#ifndef PLAY_INTERRUPTS_H
#define PLAY_INTERRUPTS_H

#include <stdbool.h>

void block_interrupts(void);
bool was_interrupted(void);

#endif
