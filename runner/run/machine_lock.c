#include "run/machine_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int pxg_machine_lock(bool timed, pxg_error *error) {
    /* Not under TMPDIR, which each job may have to itself. */
    const char *path = getenv("PIXELGATE_LOCK");
    path = path && *path ? path : "/tmp/pixelgate.lock";
    const mode_t for_everyone = 0444;
    int lock = open(path, O_RDONLY | O_CLOEXEC | O_CREAT | O_EXCL, for_everyone);
    if (lock >= 0) {
        (void)fchmod(lock, for_everyone);
    } else if (errno == EEXIST) {
        lock = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    }
    int operation = timed ? LOCK_EX : LOCK_SH;
    if (lock >= 0 && flock(lock, operation | LOCK_NB) != 0) {
        (void)fprintf(stderr, "pixelgate: waiting for another run on this machine (%s)\n", path);
        if (flock(lock, operation) != 0) {
            (void)close(lock);
            lock = -1;
        }
    }
    if (lock < 0) {
        pxg_error_set(error, "cannot lock %s: %s; set PIXELGATE_LOCK to a file that can be", path,
                      strerror(errno));
    }
    return lock;
}
