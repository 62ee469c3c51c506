#include "support/check.h"

#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

surf_error problem_found;
arena test_memory;

_Noreturn void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_between(double actual, double least, double most, const char *text, const char *file,
                   int line) {
    if (!(actual >= least && actual <= most))
        fail_at(file, line, "%s is %.17g, outside [%.17g, %.17g]", text, actual, least, most);
}

void check_failure(surf_status actual, surf_status expected, const char *words, const char *file,
                   int line) {
    if (actual != expected || strstr(problem_found.message, words) == NULL)
        fail_at(file, line, "wanted status %u with \"%s\", got %u: %s", expected, words, actual,
                actual == SURF_OK ? "" : problem_found.message);
}

static const char *all_notes = "";

static void keep_note(void *context, const char *note) {
    (void)context;
    all_notes = arena_format(&test_memory, "%s%s\n", all_notes, note);
}

surf_notes fresh_notes(void) {
    all_notes = "";
    return (surf_notes){keep_note, NULL};
}

bool noted(const char *words) {
    return strstr(all_notes, words) != NULL;
}

const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file != NULL);
    require(fwrite(bytes, 1, size, file) == size);
    require(fclose(file) == 0);
    return path;
}

const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    require(file != NULL);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = NEW(&test_memory, char, length + 1);
    require(fread(bytes, 1, length, file) == length);
    fclose(file);
    if (size != NULL)
        *size = length;
    return bytes;
}

const char *data_path(const char *name) {
    const char *folder = getenv("SURF_DATA");
    const char *path = arena_format(&test_memory, "%s/%s", folder != NULL ? folder : ".", name);
    if (access(path, R_OK) == 0)
        return path;
    printf("Skipped: there is no %s.\n", path);
    exit(EXIT_SKIPPED);
}

void require_instruction_set(void) {
    const char *wanted = getenv("SURF_ISA");
    if (wanted == NULL || strcmp(wanted, surf_instruction_set()) == 0)
        return;
    printf("Skipped: this processor has no %s.\n", wanted);
    exit(EXIT_SKIPPED);
}

static uint64_t stream, position;

void restart_random(uint64_t seed) {
    stream = seed;
    position = 0;
}

double uniform(double low, double high) {
    return low + (high - low) * random_uniform(stream, position++);
}

double normal(void) {
    const double radius = sqrt(-2 * log(1 - uniform(0, 1)));
    return radius * cos(uniform(0, 2 * M_PI));
}

size_t below(size_t limit) {
    return random_bits(stream, position++) % limit;
}

surf_output uniform_matrix(size_t rows, size_t columns) {
    const surf_output matrix = new_matrix(&test_memory, rows, columns);
    for (size_t i = 0; i < rows * columns; ++i)
        matrix.values[i] = uniform(0, 1);
    return matrix;
}
