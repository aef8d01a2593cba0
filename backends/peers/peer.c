#include "peers/peer.h"

#include <dirent.h>
#include <pixelgate/clock.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_THREADS = 4200 };

static int allowed_cores(void) {
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
}

pxg_status pxg_peer_new(size_t bytes, const char *library, pxg_task *task, void **instance,
                        pxg_error *error) {
    pxg_peer *peer = calloc(1, bytes);
    *instance = peer;
    if (!peer) {
        return pxg_fail(error, "out of memory");
    }
    peer->task = task;
    peer->library = library;
    peer->threads = task->options.threads > 0 ? task->options.threads : allowed_cores();
    return pxg_peer_problem_read(task, library, &peer->problem, error);
}

pxg_status pxg_peer_run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    pxg_peer *peer = instance;
    int64_t whole = (int64_t)calls;
    int64_t start_ns = pxg_clock_ns();
    pxg_status status = PXG_OK;
    for (int64_t call = 0; status == PXG_OK && call < whole; call++) {
        status = peer->call(peer, error);
    }
    if (status == PXG_OK && peer->finish) {
        status = peer->finish(peer, error);
    }
    /* A library cannot do part of a call, so a fraction is spent as that share of a call's time. */
    if (whole > 0) {
        peer->call_ns = (double)(pxg_clock_ns() - start_ns) / (double)whole;
    }
    while (calls > (double)whole && (double)(pxg_clock_ns() - start_ns) < calls * peer->call_ns) {
    }
    *event_ns = PXG_NO_EVENT_TIME;
    peer->ran = status == PXG_OK;
    return status;
}

/* Linux numbers a thread's CPU clock after its id, as pthread_getcpuclockid does. */
static int64_t cpu_time_ns(pid_t thread) {
    enum { ID_STEP = 8, THREAD_SCHEDULER_CLOCK = 6 };
    struct timespec used = {0};
    (void)clock_gettime(~thread * ID_STEP + THREAD_SCHEDULER_CLOCK, &used);
    return (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
}

static size_t list_threads(pid_t *threads) {
    size_t count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; folder && count < MAX_THREADS && (entry = readdir(folder));) {
        threads[count] = (pid_t)strtol(entry->d_name, NULL, 10);
        count += threads[count] > 0;
    }
    if (folder) {
        (void)closedir(folder);
    }
    return count;
}

void pxg_peer_count_threads(pxg_peer *peer) {
    enum { LEAST_SHARE = 8 }; /* a thread counts from an eighth of the busiest one's time */
    static pid_t threads[MAX_THREADS];
    static int64_t used_ns[MAX_THREADS];
    if (!peer->ran) {
        return;
    }
    size_t count = list_threads(threads);
    for (size_t i = 0; i < count; i++) {
        used_ns[i] = -cpu_time_ns(threads[i]);
    }
    pxg_error error;
    bool called = peer->call(peer, &error) == PXG_OK;
    int64_t busiest_ns = 0;
    for (size_t i = 0; i < count; i++) {
        used_ns[i] += cpu_time_ns(threads[i]);
        busiest_ns = MAX(busiest_ns, used_ns[i]);
    }
    int working = 0;
    for (size_t i = 0; called && i < count; i++) {
        working += used_ns[i] > busiest_ns / LEAST_SHARE;
    }
    /* Beyond the limit, a thread only handed out the work. None means that the clocks are too
     * coarse to tell, and the record then gives no count. */
    peer->task->threads = MIN(working, peer->threads);
}

pxg_peer_move pxg_peer_move_of(const pxg_peer *peer, pxg_transfer transfer) {
    size_t inputs = pxg_peer_input_count(peer);
    return (pxg_peer_move){.first = transfer == PXG_DOWNLOAD ? inputs : 0,
                           .end = transfer == PXG_UPLOAD ? inputs : inputs + 1,
                           .to_device = transfer == PXG_UPLOAD || transfer == PXG_STORE_FRAMES};
}

pxg_status pxg_peer_lacks(const pxg_peer *peer, const char *what, pxg_error *error) {
    return pxg_unsupported(error, "%s has no %s", peer->library, what);
}
