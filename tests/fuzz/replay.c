/* Runs a fuzz target on the files that are named. */
#include "fuzz/target.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; ++i) {
        size_t size;
        const char *bytes = read_bytes(argv[i], &size);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
    }
    arena_release(&test_memory);
    return argc < 2;
}
