#include <lockstep/base.h>

const char *ls_version(void) {
    return LS_VERSION_TEXT;
}
