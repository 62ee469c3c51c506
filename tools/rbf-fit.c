/* rbf-fit: trains a network on a table. */
#include "common/command.h"
#include "common/fit_request.h"

int main(int argc, char **argv) {
    fit_request job = parse_fit_request("rbf-fit", argc, argv);
    run_fit(&job);
    return finish();
}
