/* One program for the whole folder, since each costs a link in every build. */
#include "fixture.h"

int main(void) {
    return test_saving() != 0;
}
