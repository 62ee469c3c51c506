/* Reports of how far predictions are from what was observed. */
#ifndef COMMON_SCORES_H
#define COMMON_SCORES_H

#include "common/report.h"

/* A row for each true class, which counts its predictions. */
void report_confusion(report *entries, const surf_variable *target, surf_matrix counts);

/* Reports the errors of predictions in full, or of a model on --test rows in short. */
void report_score(report *entries, const surf_model *model, const surf_dataset *data);
void report_flow_score(report *entries, surf_matrix predicted, surf_matrix observed);
void report_test(report *entries, const surf_model *model, const surf_dataset *test);

#endif
