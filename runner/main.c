#include "cli/commands.h"
#include "execute/interruption.h"
#include "support/memory.h"
#include "worker/serve.h"

#include <signal.h>

int main(int argc, char **argv) {
    pxg_memory_install();
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported as a full disk is */
    if (argc == 2 && strcmp(argv[1], "worker") == 0) {
        return pxg_worker_serve();
    }
    pxg_exit code = pxg_commands_run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        code = pxg_complain(code == PXG_EXIT_OK ? PXG_EXIT_BROKEN : code,
                            "cannot write to standard output");
    }
    /* The caller's shell must see the signal, or its loop would go on. */
    if (pxg_interruption()) {
        (void)signal(pxg_interruption(), SIG_DFL);
        (void)raise(pxg_interruption());
    }
    return (int)code;
}
