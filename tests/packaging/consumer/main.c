/* The least that a user's program can do with the library. */
#include <lockstep/sim.h>

#include <stdio.h>

int main(void) {
    puts(ls_result_name(LS_FINISHED));
    return 0;
}
