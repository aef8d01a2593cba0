#include "run/stale.h"

#include "run/out_folder.h"
#include "support/memory.h"

#include <unistd.h>

static const char suffix[] = ".stale";

bool pxg_stale_set_aside(const pxg_orders *orders) {
    bool any = false;
    for (size_t i = 0; pxg_report_name(i); i++) {
        char *path = pxg_format("%s/%s", orders->out, pxg_report_name(i));
        char *stale = pxg_format("%s%s", path, suffix);
        if (!pxg_report_is_input(orders, path) && !pxg_report_is_input(orders, stale) &&
            rename(path, stale) == 0) {
            any = true;
        }
        free(stale);
        free(path);
    }
    return any;
}

void pxg_stale_settle(const pxg_orders *orders, pxg_exit code, bool set_aside) {
    char *results = pxg_format("%s/results.json", orders->out);
    bool replaced = code != PXG_EXIT_USAGE && access(results, F_OK) == 0;
    free(results);
    for (size_t i = 0; replaced && pxg_report_name(i); i++) {
        char *stale = pxg_format("%s/%s%s", orders->out, pxg_report_name(i), suffix);
        if (!pxg_report_is_input(orders, stale)) {
            (void)unlink(stale);
        }
        free(stale);
    }
    if (set_aside && !replaced) {
        (void)pxg_complain(code, "an earlier run's reports in %s now end in %s", orders->out,
                           suffix);
    }
}
