/* A program under a German locale writes and reads the same bytes. */
#include "support/meshes.h"
#include "support/tables.h"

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
    const surf_mesh *mesh = grid_mesh(surf_supertoroid_defaults(), 40, 40);
    assert_ok(surf_mesh_write(mesh, "mesh.obj", NULL, ERROR));
    surf_mesh_free(mesh);
    restart_random(1);
    surf_model *model = fit(smooth_samples(30, 2, 1, 0.1), NULL);
    const char *header = model_bytes(model, NULL) + 8;
    surf_model_free(model);
    surf_supertoroid_check(&(surf_supertoroid){.a = 0.5}, ERROR);
    const char *message = arena_string(&test_memory, problem_found.message);
    assert_true(number_at(table_of("x\n1.25\n"), 0, 0) == 1.25);
    return arena_format(&test_memory, "%s%s%s", read_bytes("mesh.obj", NULL), header, message);
}

TEST(the_locale_changes_nothing) {
    const char *plain = everything_written();
    speak_german();
    require(strcmp(everything_written(), plain) == 0);
    setlocale(LC_ALL, "C");
}

RUN_TESTS(CASE(the_locale_changes_nothing))
