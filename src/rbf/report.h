/* What a model learns from the rows that were held out: its errors, its probabilities and its
 * uncertainty. */
#ifndef RBF_REPORT_H
#define RBF_REPORT_H

#include "rbf/training.h"

/* `stands_for_all` says that the held-out rows are a sample of the rows, each left out in turn. */
surf_status complete_report(const training *job, const design *plan, const held_out *left_out,
                            bool stands_for_all, arena *scratch, surf_model *model);

/* Sets the sharpness of the probabilities, the accuracies and the confusion table. */
surf_status calibrate_classes(const training *job, const held_out *left_out, arena *scratch,
                              surf_model *model);

/* `errors` holds each target's validation error. Does nothing for kernels that do not decay. */
surf_status calibrate_uncertainty(const training *job, const double *errors, arena *scratch,
                                  surf_model *model);

#endif
