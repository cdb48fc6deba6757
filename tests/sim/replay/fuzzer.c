/* libFuzzer's entry. The build defines FUZZ_TARGET. */
#include "fuzz_targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FUZZ_TARGET((ls_bytes){data, size});
    return 0;
}
