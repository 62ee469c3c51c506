#include "common/fit_request.h"

#include "common/tables.h"

static void settle_degree(double degree, surf_rbf_options *fit) {
    if (isnan(degree))
        return;
    if (degree < SURF_DEGREE_NONE || degree > 1000 || degree != floor(degree))
        stop(EXIT_WRONG_CALL, "--degree must be a small whole number from -1 up, not %g.", degree);
    fit->degree = (int)degree;
}

/* --centers is a count if it looks like a number, and a file if not. */
static void settle_centers(fit_request *job) {
    const command_option count = {.type = OPTION_COUNT, .target = &job->fit.centers};
    if (job->centers == NULL || is_standard_stream(job->centers) ||
        job->centers[strspn(job->centers, "+-.0123456789")] != '\0')
        return;
    if (!parse_value(&count, job->centers))
        stop(EXIT_WRONG_CALL, "--centers must be a whole number from 1 up, or a file, not \"%s\".",
             job->centers);
    job->centers = NULL;
}

fit_request parse_fit_request(int argc, char **argv) {
    fit_request job = {.columns = surf_dataset_defaults(), .fit = surf_rbf_defaults()};
    size_t kernel = SURF_KERNEL_AUTO;
    size_t scale = SURF_SCALE_AUTO;
    size_t seed = 0;
    double degree = NAN;
    /* clang-format off */
    const command_option options[] = {
        {"o,output", "MODEL", OPTION_TEXT, &job.output, "save the model here", NULL},
        {"target", "COLS", OPTION_TEXT, &job.columns.target, "what to predict (the last column)", NULL},
        {"inputs", "COLS", OPTION_TEXT, &job.columns.inputs, "what to predict it from (all the others)", NULL},
        {"ignore", "COLS", OPTION_TEXT, &job.columns.ignore, "leave these columns out", NULL},
        {"categorical", "COLS", OPTION_TEXT, &job.columns.categorical, "one-hot encode these too", NULL},
        {"check", NULL, OPTION_FLAG, &job.check, "report how the file is read, and fit nothing", NULL},
        {"test", "FILE", OPTION_TEXT, &job.test, "also score these rows", NULL},
        {"json", NULL, OPTION_FLAG, &job.json, "print the report as JSON", NULL},
        {"centers", "K|FILE", OPTION_TEXT, &job.centers, "K centers by k-means, or the rows of a file", NULL},
        {"kernel", "NAME", OPTION_CHOICE, &kernel, "the radial function", surf_kernel_names()},
        {"epsilon", "E", OPTION_NUMBER, &job.fit.epsilon, "1 / width, in the scaled space", NULL},
        {"power", "P", OPTION_NUMBER, &job.fit.power, "the exponent of the multiquadrics", NULL},
        {"ridge", "L", OPTION_NUMBER, &job.fit.ridge, "the penalty on the squared unit weights", NULL},
        {"degree", "D", OPTION_NUMBER, &degree, "of the polynomial: -1 none, 0 constant, 1 linear", NULL},
        {"scale", "HOW", OPTION_CHOICE, &scale, "scale the inputs", surf_scale_names()},
        {"seed", "N", OPTION_WHOLE, &seed, "for the random choices (0)", NULL},
        {0}};
    /* clang-format on */
    const command self = {
        .name = "rbf-fit",
        .usage = "DATA [-o MODEL] [OPTIONS]",
        .summary = "Trains an RBF network on a table. What you leave out is chosen from the data.\n"
                   "COLS is a comma-separated list of names or numbers; - is standard input.",
        .example = "rbf-fit houses.csv --target price -o houses.surf",
        .least_arguments = 1,
        .most_arguments = 1,
        .options = options,
        .table_options = table_options};
    job.data = parse_command_line(&self, argc, argv)[0];
    job.fit.kernel = (surf_kernel)kernel;
    job.fit.scale = (surf_scale)scale;
    job.fit.seed = seed;
    job.fit.notes = job.columns.notes = command_notes;
    settle_degree(degree, &job.fit);
    settle_centers(&job);
    check(surf_rbf_check(&job.fit, &failure));
    if (job.json && is_standard_stream(job.output))
        stop(EXIT_WRONG_CALL, "--json and -o - cannot share standard output; give -o a file.");
    check_output(job.output, (const char *[]){job.data, job.test, job.centers}, 3);
    return job;
}
