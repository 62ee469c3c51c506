/* Any bytes are an error, or no more points than bytes, as PLY and as OBJ. */
#include "fuzz/target.h"

#include "cloud/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (size_t as_ply = 0; as_ply < 2; ++as_ply) {
        arena memory = {0};
        cloud_file file = {.name = "fuzz",
                           .text = {(const char *)bytes, (const char *)bytes + size, 0},
                           .memory = &memory,
                           .error = ERROR};
        const surf_status status = (as_ply ? read_ply : read_obj)(&file);
        require((status == SURF_OK || status == SURF_BAD_DATA) && file.rows.rows <= size);
        arena_release(&memory);
    }
    return 0;
}
