/* The progress bar. */
#include "common/command.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static struct {
    const char *step;
    double began, step_began, drawn, share;
    bool visible;
} bar;

void clear_progress(void) {
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = false;
}

static void draw(double share, double seconds) {
    static const char filled[] = "##############################";
    const int length = (int)(share * BAR_WIDTH);
    fprintf(stderr, "\r%s: %s", command_name, bar.step);
    if (share > 0) {
        const long left = lround(seconds * (1 - share) / share);
        fprintf(stderr, " [%.*s%*s] %.0f%%, %ld:%02ld left", length, filled, BAR_WIDTH - length, "",
                100 * share, left / 60, left % 60);
    } else {
        fprintf(stderr, ", %.0f s so far", seconds);
    }
    fputs("\033[K", stderr);
    bar.visible = true;
}

static bool show_progress(void *context, const char *step, double share) {
    (void)context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (bar.step == NULL)
        bar.began = now;
    if (step != bar.step || share < bar.share)
        bar.step_began = now;
    bar.step = step;
    bar.share = share;
    if (!quiet && now - bar.began > 1 && now - bar.drawn > 0.1 && now > bar.step_began &&
        isatty(STDERR_FILENO)) {
        draw(share, now - bar.step_began);
        bar.drawn = now;
    }
    return true;
}

const surf_progress command_progress = {show_progress, NULL};
