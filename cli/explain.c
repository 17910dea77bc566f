#include "cli/commands.h"
#include "cli/remarks.h"
#include "cli/request.h"

static int explain(void *data) {
    const Request *request = data;
    Program program;
    int status = program_translate(&program, request);
    if (status != EXIT_SUCCESS) return status;
    if (request->wants_json)
        remarks_print_json(program.units);
    else
        remarks_print_all(program.units, request->options);
    return remarks_fail_strict(program.units, request->options) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int run_explain(Options *options, const char *const *words) {
    Request request = request_parse(options, words, "--json");
    return request.wants_help ? print_help() : run_isolated(explain, &request);
}
