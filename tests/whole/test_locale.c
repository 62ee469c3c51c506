/* A program under a German locale writes and reads the same bytes. */
#include "support/jobs.h"
#include "support/meshes.h"

#include <locale.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void speak_german(void) {
    char words[][16] = {"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE"};
    char *arguments[] = {words[0], words[1], words[2], words[3], words[4], words[5], NULL};
    pid_t child;
    require(posix_spawnp(&child, words[0], NULL, NULL, arguments, environ) == 0);
    waitpid(child, NULL, 0);
    setenv("LOCPATH", ".", 1);
    require(setlocale(LC_ALL, "de_DE") != NULL);
    assert_string_equal(localeconv()->decimal_point, ",");
}

static const char *everything_written(void) {
    restart_random(1);
    const surf_matrix rows = matrix_of(job_rows(120));
    surf_supertoroid_check(&(surf_supertoroid){.a = 0.5}, ERROR);
    const char *text = arena_string(&test_memory, problem_found.message);
    for (size_t job = 0; job < JOBS; ++job) {
        assert_ok(run_job(job, matrix_rows(rows, 0, job < MODEL_JOBS ? 36 : rows.rows), "job",
                          &(double){0}, ERROR));
        text = arena_format(&test_memory, "%s%s", text, read_bytes("job.surf", NULL) + 8);
    }
    const surf_mesh *mesh = grid_mesh(surf_supertoroid_defaults(), 40, 40);
    assert_ok(surf_mesh_write(mesh, "job.obj", NULL, ERROR));
    surf_mesh_free(mesh);
    return arena_format(&test_memory, "%s%s%s%s%s", text, read_bytes("job.obj", NULL),
                        read_bytes("job.csv", NULL), read_bytes("job.svg", NULL),
                        read_bytes("job.glb", NULL) + 20);
}

TEST(the_locale_changes_nothing) {
    const char *plain = everything_written();
    speak_german();
    require(strcmp(everything_written(), plain) == 0);
    setlocale(LC_ALL, "C");
}

RUN_TESTS(CASE(the_locale_changes_nothing))
