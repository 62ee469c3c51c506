#include "support/networks.h"

#include <glob.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

static surf_model *example(void) {
    const surf_rbf_options options = fixed_options(5, SURF_KERNEL_MULTIQUADRIC, 2, 1e-3);
    return fit(smooth_samples(50, 2, 2, 0.1), &options);
}

static char *example_bytes(size_t *size) {
    surf_model *model = example();
    char *bytes = model_bytes(model, size);
    surf_model_free(model);
    return bytes;
}

static surf_status load(const char *bytes, size_t size) {
    surf_model *model;
    const surf_status status =
        surf_model_load(write_bytes("changed.surf", bytes, size), &model, ERROR);
    surf_model_free(model);
    return status;
}

TEST(a_loaded_model_is_the_saved_one) {
    surf_model *model = example();
    size_t size;
    size_t size_again;
    const char *bytes = model_bytes(model, &size);
    surf_model *loaded;
    assert_ok(surf_model_load("model.surf", &loaded, ERROR));
    const surf_output x = uniform_matrix(20, 2);
    assert_true(largest_gap(predict(model, x), predict(loaded, x)) == 0);
    assert_memory_equal(bytes, model_bytes(loaded, &size_again), size);
    assert_int_equal(size, size_again);
    surf_model_free(model);
    surf_model_free(loaded);
}

TEST(every_cut_and_every_flipped_byte_of_each_kind_is_refused) {
    glob_t files;
    require(glob(arena_format(&test_memory, "%s/tests/model/kept/*.surf", getenv("SURF_SOURCE")), 0,
                 NULL, &files) == 0);
    for (size_t k = 0; k < files.gl_pathc; ++k) {
        size_t size;
        char *bytes = read_bytes(files.gl_pathv[k], &size);
        const int file = memfd_create("model", 0);
        const char *path = arena_format(&test_memory, "/proc/self/fd/%d", file);
        surf_model *model;
        require(write(file, bytes, size) > 0);
        for (size_t i = size; i-- > 0;) {
            require(pwrite(file, &(char){(char)(bytes[i] ^ 1 << i % 8)}, 1, (off_t)i) == 1);
            assert_fails(surf_model_load(path, &model, ERROR), SURF_BAD_DATA, path);
            require(pwrite(file, bytes + i, 1, (off_t)i) == 1);
        }
        for (size_t i = size; i-- > 0;) {
            require(ftruncate(file, (off_t)i) == 0);
            assert_fails(surf_model_load(path, &model, ERROR), SURF_BAD_DATA, path);
        }
        close(file);
    }
    globfree(&files);
}

/* Replaces text in the header, and mends the checksum as the manual describes it. */
static surf_status load_edited(const char *from, const char *to) {
    size_t size;
    char *bytes = example_bytes(&size);
    memmove(strstr(bytes + 8, from), to, strlen(from));
    char *digits = strstr(bytes + 8, "\"crc32\":\"") + 9;
    memset(digits, '0', 8);
    memcpy(digits, arena_format(&test_memory, "%08lx", crc32_z(0, (const Bytef *)bytes, size)), 8);
    return load(bytes, size);
}

TEST(newer_and_inconsistent_files_are_refused_by_name) {
    assert_ok(load_edited("\"rows\":\"50\"", "\"rows\":\"51\""));
    assert_fails(load_edited("\"version\":\"1\"", "\"version\":\"9\""), SURF_BAD_DATA, "version 9");
    assert_fails(load_edited("[5,2]", "[2,5]"), SURF_BAD_DATA, "\"centers\"");
    assert_fails(load_edited("multiquadric", "multiquadrix"), SURF_BAD_DATA, "layer0.kernel");
}

RUN_TESTS(CASE(a_loaded_model_is_the_saved_one),
          CASE(every_cut_and_every_flipped_byte_of_each_kind_is_refused),
          CASE(newer_and_inconsistent_files_are_refused_by_name))
