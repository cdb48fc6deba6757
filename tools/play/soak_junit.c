#include "play/soak_junit.h"

#include "cli/html.h"

#include <inttypes.h>

static void write_failure(FILE *file, const soak_plan *plan, const soak_failure *failure) {
    fputs("<failure message=\"", file);
    html_write_text(file, failure->error.text);
    if (failure->invariant > 0) {
        fprintf(file, "\" type=\"invariant %" PRId32 "\">", failure->invariant);
        html_write_text(file, soak_invariant_text(failure->invariant));
        fputc('\n', file);
    } else {
        fputs("\" type=\"crash or hang\">", file);
    }
    html_write_text(file, plan->command);
    fprintf(file, " --seeds %" PRId64 " --verbose</failure>", failure->seed);
}

void soak_write_junit(FILE *file, const soak_plan *plan, const soak_totals *totals) {
    char suite[LS_NAME_SIZE + 8];
    ls_text_format(suite, sizeof suite, "soak.%s", plan->def.match->game->name);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"", file);
    html_write_text(file, suite);
    fprintf(file, "\" tests=\"%" PRId64 "\" failures=\"%" PRId64 "\" errors=\"0\">\n",
            totals->seeds, totals->failure_count);
    /* Seeds are begun in order, and each that is begun is counted. */
    for (int64_t i = 0, failures = 0; i < totals->seeds; i++) {
        int64_t seed = plan->seeds.first + i;
        fputs("<testcase classname=\"", file);
        html_write_text(file, suite);
        fprintf(file, "\" name=\"seed %" PRId64 "\">", seed);
        if (failures < totals->failure_count && totals->failures[failures].seed == seed) {
            write_failure(file, plan, &totals->failures[failures++]);
        }
        fputs("</testcase>\n", file);
    }
    fputs("</testsuite>\n</testsuites>\n", file);
}
