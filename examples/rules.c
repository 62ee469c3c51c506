/* Makes a model of typed rules, and asks it about one row. */
#include <stdio.h>
#include <surf/surf.h>

int main(void) {
    surf_rules_options options = surf_rules_defaults();
    options.text = "IF temperature < 2 THEN cover\n"
                   "IF temperature >= 2 AND moisture IS trapezoid(-inf, -inf, 20, 30) THEN water\n"
                   "ELSE wait";
    surf_model *model;
    surf_error error;
    const double today[] = {18, 24}; /* inputs come in the order of their first mention */
    double shares[3];
    if (surf_rules_fit(NULL, &options, &model, &error) != SURF_OK ||
        surf_model_predict(model, (surf_matrix){today, 1, 2, 0}, (surf_output){shares, 1, 3, 0},
                           &error) != SURF_OK) {
        puts(error.message);
        surf_model_free(model);
        return 1;
    }
    puts(surf_model_describe(model)->schema.targets->categories[surf_likeliest_class(shares, 3)]);
    surf_model_free(model);
    return 0;
}
