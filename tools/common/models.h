/* What the commands that train and serve models share. */
#ifndef COMMON_MODELS_H
#define COMMON_MODELS_H

#include "common/report.h"

void report_names(report *entries, const char *key, const surf_variable *variables, size_t count);
void report_summary(report *column, surf_summary summary);

/* Reports what a model is. The summaries of its columns are for `in_full`. */
void report_model(report *entries, const surf_model *model, bool in_full);

/* Predicts every row of x, into memory that lasts until the command exits. */
surf_matrix predict_all(const surf_model *model, surf_matrix x);

#endif
