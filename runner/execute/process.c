#include "execute/process.h"

#include "execute/descendants.h"
#include "execute/interruption.h"
#include "execute/spawn.h"
#include "support/json.h"
#include "support/memory.h"
#include "worker/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOG_TAIL_BYTES = 8192,
    POLL_MS = 100,
};

struct pxg_process {
    pid_t pid;
    char *mark; /* see descendants.h */
    int socket;
    int log;
    int lifeline;
    json_t *notes;
    bool dead;
    int wait_status;
};

const char *const pxg_outcome_names[] = {"pass",  "wrong", "crash", "timeout",
                                         "error", "skip",  NULL};

static pxg_process *running;

static void note_death(pxg_process *process) {
    process->dead = true;
    pxg_descendants_kill(process->pid, process->mark);
    (void)shutdown(process->socket, SHUT_RD); /* whoever else may hold the other end */
}

static void stop_running(void) {
    if (running && !running->dead && kill(running->pid, SIGSTOP) == 0) {
        int status = 0;
        if (waitpid(running->pid, &status, WUNTRACED) == running->pid && !WIFSTOPPED(status)) {
            running->wait_status = status;
            note_death(running);
        }
    }
    running = NULL;
}

pxg_process *pxg_process_start(json_t *environment, pxg_mishap *mishap) {
    static int stage = -1;
    if (stage < 0) {
        (void)signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would hide how workers end */
        pxg_descendants_adopt();
        stage = memfd_create("pixelgate-stage", MFD_CLOEXEC);
    }
    stop_running();
    int sockets[2] = {-1, -1};
    int lifeline[2] = {-1, -1};
    pxg_process *process = pxg_alloc(1, sizeof *process);
    process->log = memfd_create("pixelgate-log", MFD_CLOEXEC);
    bool ready = stage >= 0 && process->log >= 0 && fcntl(process->log, F_SETFL, O_APPEND) == 0 &&
                 socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                 pipe2(lifeline, O_CLOEXEC) == 0;
    process->mark = pxg_descendants_new_mark();
    const int inherited[] = {process->log, process->log, sockets[1], stage, lifeline[0]};
    _Static_assert(PXG_CHANNEL_FD == 3 && PXG_STAGE_FD == 4, "`inherited` is in descriptor order");
    int cause = ready ? pxg_spawn_worker(inherited, PXG_COUNT(inherited), environment,
                                         process->mark, &process->pid)
                      : errno;
    if (cause == 0) {
        pxg_descendants_tie(process->pid, lifeline[0]);
    }
    (void)close(sockets[1]);
    (void)close(lifeline[0]);
    process->socket = sockets[0];
    process->lifeline = lifeline[1];
    process->notes = json_object();
    if (cause != 0) {
        *mishap = (pxg_mishap){.outcome = PXG_ERROR, .step = "start"};
        pxg_error_set(&mishap->error, "cannot start a worker: %s", strerror(cause));
        process->dead = true;
        pxg_process_free(process);
        return NULL;
    }
    running = process;
    return process;
}

/* False if it has not ended within `limit_s`. */
static bool reap(pxg_process *process, double limit_s) {
    if (!process->dead && pxg_wait_within(process->pid, &process->wait_status, limit_s) != 0) {
        note_death(process);
    }
    return process->dead;
}

static void put_down(pxg_process *process) {
    if (!process->dead) {
        (void)kill(-process->pid, SIGKILL);
        (void)kill(process->pid, SIGKILL);
        (void)reap(process, PXG_REAP_LIMIT_S);
        process->dead = true;
    }
}

static void describe_death(pxg_process *process, pxg_mishap *mishap) {
    (void)reap(process, 1);
    put_down(process);
    int status = process->wait_status;
    mishap->outcome = PXG_CRASH;
    if (WIFSIGNALED(status)) {
        const char *hint = WTERMSIG(status) == SIGKILL ? "the system may have run out of memory"
                                                       : pxg_json_text(process->notes, "stray");
        pxg_error_set(&mishap->error, "the worker died of signal %d (%s) during %s%s%s",
                      WTERMSIG(status), strsignal(WTERMSIG(status)), mishap->step,
                      *hint ? "; " : "", hint);
    } else {
        pxg_error_set(&mishap->error, "the worker exited with code %d during %s",
                      WEXITSTATUS(status), mishap->step);
    }
}

static void describe_hang(pxg_process *process, double timeout_s, pxg_mishap *mishap) {
    put_down(process);
    mishap->outcome = pxg_interruption() ? PXG_INTERRUPTED : PXG_TIMEOUT;
    pxg_error_set(&mishap->error,
                  "no answer in %g s during %s; if it is only slow, raise `timeout`", timeout_s,
                  mishap->step);
}

/* Counts the time in slices, so that a suspended parent does not find every deadline passed. */
static bool wait_for_message(pxg_process *process, double timeout_s) {
    struct pollfd channel = {.fd = process->socket, .events = POLLIN};
    double left_ms = timeout_s * 1e3;
    while (left_ms > 0 && !pxg_interruption()) {
        if (poll(&channel, 1, left_ms < POLL_MS ? (int)left_ms + 1 : POLL_MS) > 0 ||
            reap(process, 0)) {
            return true;
        }
        left_ms -= POLL_MS;
    }
    return false;
}

static json_t *await_reply(pxg_process *process, double timeout_s, pxg_mishap *mishap) {
    while (wait_for_message(process, timeout_s)) {
        json_t *message = pxg_channel_receive(process->socket);
        if (!message) {
            describe_death(process, mishap);
            return NULL;
        }
        if (json_object_get(message, "status")) {
            return message;
        }
        if (json_object_get(message, "step")) {
            PXG_COPY_TEXT(mishap->step, pxg_json_text(message, "step"));
        }
        json_object_update_new(process->notes, message);
    }
    describe_hang(process, timeout_s, mishap);
    return NULL;
}

json_t *pxg_process_ask(pxg_process *process, const char *step, double timeout_s, json_t *request,
                        pxg_mishap *mishap) {
    (void)snprintf(mishap->step, sizeof mishap->step, "%s", step);
    if (!request) {
        mishap->outcome = PXG_ERROR;
        pxg_error_set(&mishap->error, "a path that is not UTF-8 cannot be used; rename it");
        return NULL;
    }
    if (running != process && !process->dead) {
        stop_running();
        (void)kill(process->pid, SIGCONT);
        running = process;
    }
    (void)pxg_channel_send(process->socket, request);
    json_decref(request);
    json_t *reply = await_reply(process, timeout_s, mishap);
    pxg_status status = (pxg_status)pxg_json_number(reply, "status");
    if (reply && status != PXG_OK) {
        mishap->outcome = status == PXG_UNSUPPORTED ? PXG_SKIP : PXG_ERROR;
        pxg_error_set(&mishap->error, "%s", pxg_json_text(reply, "reason"));
        json_decref(reply);
        return NULL;
    }
    return reply;
}

bool pxg_process_finish(pxg_process *process, double timeout_s, pxg_mishap *mishap) {
    json_t *reply =
        pxg_process_ask(process, "release", timeout_s, json_pack("{s:s}", "do", "close"), mishap);
    if (!reply) {
        return false;
    }
    json_decref(reply);
    (void)shutdown(process->socket, SHUT_WR);
    if (!wait_for_message(process, timeout_s) || !reap(process, timeout_s)) {
        describe_hang(process, timeout_s, mishap);
        return false;
    }
    if (process->wait_status != 0) {
        describe_death(process, mishap);
    }
    return process->wait_status == 0;
}

char *pxg_process_take_log(pxg_process *process) {
    struct stat facts;
    if (fstat(process->log, &facts) != 0 || facts.st_size == 0) {
        return NULL;
    }
    char *text = pxg_alloc(LOG_TAIL_BYTES + 1, 1);
    off_t start = facts.st_size > LOG_TAIL_BYTES ? facts.st_size - LOG_TAIL_BYTES : 0;
    if (pread(process->log, text, LOG_TAIL_BYTES, start) < 0 || ftruncate(process->log, 0) != 0) {
        free(text);
        return NULL;
    }
    return text;
}

char *pxg_process_take_build(pxg_process *process) {
    char *build = pxg_format("%s", pxg_json_text(process->notes, "build"));
    json_object_del(process->notes, "build");
    return build;
}

void pxg_process_free(pxg_process *process) {
    if (process) {
        put_down(process);
        running = running == process ? NULL : running;
        (void)close(process->socket);
        (void)close(process->log);
        (void)close(process->lifeline);
        json_decref(process->notes);
        free(process->mark);
        free(process);
    }
}
