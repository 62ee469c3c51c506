#include <surf/core.h>

const char *surf_version(void) {
    return SURF_VERSION;
}
