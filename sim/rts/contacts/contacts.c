#include "rts/contacts/contacts.h"

#include <string.h>

ls_contact_kernel *ls_contact_kernel_for(ls_simd simd) {
#if defined(LS_HAS_AVX2_KERNELS)
    return ls_kernels_for(simd) == &ls_avx2_kernels ? ls_avx2_contacts : ls_portable_contacts;
#elif defined(LS_HAS_NEON_KERNELS)
    return ls_kernels_for(simd) == &ls_neon_kernels ? ls_neon_contacts : ls_portable_contacts;
#else
    (void)simd;
    return ls_portable_contacts;
#endif
}

void ls_contacts_init(ls_contacts *contacts, const ls_grid *grid) {
    contacts->grid = grid;
    contacts->district_columns = (grid->cells.most.x >> LS_DISTRICT_SHIFT) + 1;
    contacts->district_rows = (grid->cells.most.y >> LS_DISTRICT_SHIFT) + 1;
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint32_t bit = 0, count = 0; bit < 8; bit++) {
            contacts->set_bits[byte][count] = (uint8_t)bit;
            count += (byte >> bit) & 1;
        }
    }
}

void ls_contacts_map_reaches(ls_contacts *contacts) {
    contacts->longest_reach = LS_USUAL_REACH;
    const int32_t columns = contacts->district_columns;
    const ls_reach *reaches = contacts->reaches;
    memset(contacts->districts, LS_USUAL_REACH / LS_DISTRICT_STEP,
           (size_t)columns * (size_t)contacts->district_rows);
    for (uint32_t rank = 0, count = contacts->grid->count; rank < count; rank++) {
        if (reaches[rank].length <= LS_USUAL_REACH) {
            continue;
        }
        contacts->longest_reach = ls_fix_max(contacts->longest_reach, reaches[rank].length);
        const uint8_t steps = (uint8_t)((reaches[rank].length - 1) / LS_DISTRICT_STEP + 1);
        const ls_vec2 at = contacts->footings[rank].position;
        const ls_fix range = (reaches[rank].length + LS_USUAL_QUERY) << LS_FINE_SHIFT;
        int32_t left = ls_fix_max(at.x - range, 0) >> LS_DISTRICT_SHIFT;
        int32_t right = ls_fix_min((at.x + range) >> LS_DISTRICT_SHIFT, columns - 1);
        int32_t bottom =
            ls_fix_min((at.y + range) >> LS_DISTRICT_SHIFT, contacts->district_rows - 1);
        for (int32_t y = ls_fix_max(at.y - range, 0) >> LS_DISTRICT_SHIFT; y <= bottom; y++) {
            for (int32_t x = left; x <= right; x++) {
                uint8_t *district = &contacts->districts[y * columns + x];
                *district = *district > steps ? *district : steps;
            }
        }
    }
}
