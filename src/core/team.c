#include "core/team.h"

#include "core/error.h"

/* Spreads the first failure. Returns whether every member is finishing. */
static bool agree(const surf_team *team, bool finishing, surf_status *status, surf_error *error) {
    if (team == NULL)
        return true;
    double counts[] = {*status != SURF_OK, !finishing};
    team->sum(team->context, counts, COUNT_OF(counts));
    for (size_t from = 0; counts[0] > 0 && from < team->members; ++from) {
        surf_error theirs = {.status = *status};
        if (*status != SURF_OK && error != NULL)
            theirs = *error;
        team->broadcast(team->context, from, &theirs, sizeof theirs);
        if (theirs.status != SURF_OK) {
            *status = FAIL(error, theirs.status, "%s", theirs.message);
            break;
        }
    }
    return counts[1] == 0;
}

surf_status team_finish(const surf_team *team, surf_status status, surf_error *error) {
    while (!agree(team, true, &status, error))
        continue;
    return status;
}

surf_status team_sum(const surf_team *team, double *values, size_t count, surf_error *error) {
    surf_status status = SURF_OK;
    agree(team, false, &status, error);
    if (team != NULL && status == SURF_OK)
        team->sum(team->context, values, count);
    return status;
}

surf_status team_broadcast(const surf_team *team, size_t from, void *bytes, size_t size,
                           surf_error *error) {
    surf_status status = SURF_OK;
    agree(team, false, &status, error);
    if (team != NULL && status == SURF_OK)
        team->broadcast(team->context, from, bytes, size);
    return status;
}

surf_status team_share(const surf_team *team, size_t from, buffer *bytes, surf_error *error) {
    size_t size = bytes->size;
    TRY(team_broadcast(team, from, &size, sizeof size, error));
    bytes->size = 0;
    if (buffer_reserve(bytes, size) == NULL)
        return out_of_memory(error);
    bytes->size = size;
    return team_broadcast(team, from, bytes->data, size, error);
}

surf_status team_count(const surf_team *team, size_t own, size_t *before, size_t *total,
                       surf_error *error) {
    *total = *before = 0;
    for (size_t from = 0; from < team_size(team); ++from) {
        size_t count = own;
        TRY(team_broadcast(team, from, &count, sizeof count, error));
        *before += from < team_place(team) ? count : 0;
        *total += count;
    }
    return SURF_OK;
}
