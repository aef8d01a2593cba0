#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

int pxg_lock_open(const char *path, int flags, int operation, pxg_error *error) {
    int descriptor = open(path, flags | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        pxg_error_set(error, "cannot open %s: %s", path, strerror(errno));
        return -1;
    }
    while (flock(descriptor, operation) != 0) {
        if (errno != EINTR) {
            pxg_error_set(error, "cannot lock %s: %s", path, strerror(errno));
            (void)close(descriptor);
            return -1;
        }
    }
    return descriptor;
}
