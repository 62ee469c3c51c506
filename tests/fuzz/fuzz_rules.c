/* Any text is an error, or rules whose printed form reads back. */
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char printed[1 << 18];
    surf_rules_options options = surf_rules_defaults();
    options.from = as_file(bytes, size);
    surf_model *model;
    if (surf_rules_fit(NULL, &options, &model, ERROR) != SURF_OK)
        return 0;
    const size_t length = surf_rules_text(model, printed, sizeof printed);
    surf_model_free(model);
    options.from = NULL;
    options.text = printed;
    if (length > 0 && length < sizeof printed) {
        assert_ok(surf_rules_fit(NULL, &options, &model, ERROR));
        surf_model_free(model);
    }
    return 0;
}
