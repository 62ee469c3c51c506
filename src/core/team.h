/* Exchanges between the members of a team; with no team they do nothing. Each starts by asking
 * whether a member has failed, so none waits for one that has given up. */
#ifndef CORE_TEAM_H
#define CORE_TEAM_H

#include "core/memory.h"

#include <surf/core.h>

surf_status team_sum(const surf_team *team, double *values, size_t count, surf_error *error);
surf_status team_broadcast(const surf_team *team, size_t from, void *bytes, size_t size,
                           surf_error *error);

/* A broadcast of as many bytes as that member's buffer holds. */
surf_status team_share(const surf_team *team, size_t from, buffer *bytes, surf_error *error);

/* The sum of a count over the members before this one, and over all. */
surf_status team_count(const surf_team *team, size_t own, size_t *before, size_t *total,
                       surf_error *error);

/* Ends a public call. Returns the failure of the first member that had one. */
surf_status team_finish(const surf_team *team, surf_status status, surf_error *error);

static inline size_t team_size(const surf_team *team) {
    return team != NULL ? team->members : 1;
}

static inline size_t team_place(const surf_team *team) {
    return team != NULL ? team->member : 0;
}

#endif
