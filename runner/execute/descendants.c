#include "execute/descendants.h"

#include "support/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void pxg_descendants_adopt(void) {
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
}

char *pxg_descendants_new_mark(void) {
    static unsigned count;
    return pxg_format("PIXELGATE_WORKER=%d.%u", (int)getpid(), ++count);
}

void pxg_descendants_tie(pid_t worker, int lifeline) {
    (void)fcntl(lifeline, F_SETOWN, -worker);
    (void)fcntl(lifeline, F_SETSIG, SIGKILL);
    (void)fcntl(lifeline, F_SETFL, O_ASYNC);
}

pid_t pxg_wait_within(pid_t pid, int *status, double limit_s) {
    enum { FIRST_PAUSE_US = 50, LONGEST_PAUSE_US = 2000 };
    useconds_t pause_us = FIRST_PAUSE_US;
    double waited_s = 0;
    pid_t ended = 0;
    while ((ended = waitpid(pid, status, WNOHANG)) == 0 && waited_s < limit_s) {
        (void)usleep(pause_us);
        waited_s += pause_us * 1e-6;
        pause_us += pause_us < LONGEST_PAUSE_US ? pause_us / 2 : 0;
    }
    return ended;
}

/* Being a child is not enough: so are the other workers, and what a shell started before `exec`. */
static bool is_marked_child(pid_t pid, const char *mark) {
    siginfo_t ignored;
    if (pid <= 0 || waitid(P_PID, (id_t)pid, &ignored, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return false;
    }
    char *path = pxg_format("/proc/%d/environ", (int)pid);
    FILE *environment = fopen(path, "re");
    free(path);
    if (!environment) {
        return false;
    }
    char *entry = NULL;
    size_t room = 0;
    bool marked = false;
    while (!marked && getdelim(&entry, &room, '\0', environment) > 0) {
        marked = strcmp(entry, mark) == 0;
    }
    free(entry);
    (void)fclose(environment);
    return marked;
}

/* Returns whether any ended, whose own children are orphans in their turn. */
static bool kill_orphans(const char *mark) {
    enum { DECIMAL = 10 };
    DIR *processes = opendir("/proc");
    if (!processes) {
        return false;
    }
    bool any = false;
    for (const struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, DECIMAL);
        if (is_marked_child(pid, mark) && kill(pid, SIGKILL) == 0) {
            any |= pxg_wait_within(pid, NULL, PXG_REAP_LIMIT_S) > 0;
        }
    }
    (void)closedir(processes);
    return any;
}

void pxg_descendants_kill(pid_t worker, const char *mark) {
    (void)kill(-worker, SIGKILL);
    while (pxg_wait_within(-worker, NULL, PXG_REAP_LIMIT_S) > 0) {
    }
    while (kill_orphans(mark)) {
    }
}
