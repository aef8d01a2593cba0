#include "execute/interruption.h"

#include <pixelgate/core.h>
#include <signal.h>

static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

void pxg_interruptions_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < PXG_COUNT(signals); i++) {
        struct sigaction action = {0};
        (void)sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) { /* as nohup leaves SIGHUP */
            action = (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART};
            (void)sigaction(signals[i], &action, NULL);
        }
    }
}

int pxg_interruption(void) {
    return caught_signal;
}
