/* The report of --check. */
#ifndef COMMON_READING_H
#define COMMON_READING_H

#include "common/report.h"

/* Stops at a fault that would stop a fit, unless another choice of columns is all that it needs. */
report *report_reading(const surf_table *table, const surf_dataset_options *columns);

#endif
