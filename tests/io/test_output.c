#include "io/output.h"
#include "support/check.h"

#include <sys/stat.h>
#include <unistd.h>

static surf_status replace(const char *path, const char *text, surf_status outcome) {
    output file;
    assert_ok(output_open(&file, path, ERROR));
    const surf_status status = output_write(&file, text, strlen(text), ERROR);
    return output_close(&file, status == SURF_OK ? outcome : status, ERROR);
}

TEST(a_failure_leaves_the_old_file) {
    write_text("kept", "old");
    assert_int_equal(replace("kept", "new", SURF_BAD_DATA), SURF_BAD_DATA);
    assert_string_equal(read_bytes("kept", NULL), "old");
}

TEST(links_and_permissions_survive) {
    chmod(write_text("private", "old"), 0600);
    unlink("link");
    require(symlink("private", "link") == 0);
    assert_ok(replace("link", "new", SURF_OK));
    assert_string_equal(read_bytes("private", NULL), "new");
    struct stat file;
    stat("private", &file);
    assert_int_equal(file.st_mode & 0777U, 0600);
}

TEST(a_full_disk_is_an_error) {
    assert_fails(replace("/dev/full", "new", SURF_OK), SURF_IO_FAILED, "No space left");
}

RUN_TESTS(CASE(a_failure_leaves_the_old_file), CASE(links_and_permissions_survive),
          CASE(a_full_disk_is_an_error))
