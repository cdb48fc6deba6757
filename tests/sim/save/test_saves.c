/* One program for the whole folder, since each costs a link in every build. */
#include "fixture.h"

int main(void) {
    int failures = test_saving() + test_patches() + test_library_parts();
    return failures + test_replacing_files() != 0;
}
