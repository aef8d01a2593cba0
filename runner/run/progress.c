#include "run/progress.h"

#include <pixelgate/clock.h>

#define ERASE_LINE "\r\033[K"

pxg_progress pxg_progress_begin(void) {
    return (pxg_progress){.style = pxg_text_style_of(stderr), .shown_ns = pxg_clock_ns()};
}

void pxg_progress_show(pxg_progress *progress, size_t round, size_t index, size_t count,
                       const char *id) {
    const int64_t terminal_pause_ns = 20000000;
    const int64_t log_pause_ns = 15000000000;
    bool terminal = progress->style.terminal;
    int64_t now_ns = pxg_clock_ns();
    if (now_ns - progress->shown_ns < (terminal ? terminal_pause_ns : log_pause_ns)) {
        return;
    }
    progress->shown_ns = now_ns;
    char line[512];
    (void)snprintf(line, sizeof line, "round %zu, case %zu of %zu: %s", round, index + 1, count,
                   id);
    if (terminal) {
        (void)fprintf(stderr, ERASE_LINE "%.*s", progress->style.columns - 1, line);
    } else {
        (void)fprintf(stderr, "pixelgate: %s\n", line);
    }
}

void pxg_progress_end(const pxg_progress *progress) {
    if (progress->style.terminal) {
        (void)fputs(ERASE_LINE, stderr);
    }
}
