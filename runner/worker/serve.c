#include "worker/serve.h"

#include "support/json.h"
#include "support/memory.h"
#include "worker/channel.h"
#include "worker/crash.h"
#include "worker/requests.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

static const struct {
    const char *name;
    pxg_request *serve;
} requests[] = {
    {"turn", pxg_serve_turn},       {"start", pxg_serve_start},
    {"list", pxg_serve_list},       {"catalog", pxg_serve_catalog},
    {"close", pxg_serve_close},     {"surroundings", pxg_serve_surroundings},
    {"stage", pxg_serve_stage},     {"prepare", pxg_serve_prepare},
    {"pin", pxg_serve_pin},         {"release", pxg_serve_release},
    {"launch", pxg_serve_launch},   {"hash", pxg_serve_hash},
    {"inspect", pxg_serve_inspect}, {"save", pxg_serve_save},
    {"export", pxg_serve_export},   {"weigh", pxg_serve_weigh},
};

static void send_note(const char *key, const char *text) {
    json_t *message = json_pack("{s:o}", key, pxg_json_string(text));
    (void)pxg_channel_send(PXG_CHANNEL_FD, message);
    json_decref(message);
}

void pxg_serve_step(const char *step) {
    send_note("step", step);
}

void pxg_serve_note_build(const char *options, const char *log) {
    enum { LOG_HEAD_BYTES = 8192 }; /* a compiler's first complaint tells most */
    size_t bytes = strnlen(log, LOG_HEAD_BYTES);
    char *text = pxg_format("build options: %s\n%.*s%s", options + strspn(options, " "), (int)bytes,
                            log, bytes > 0 && log[bytes - 1] != '\n' ? "\n" : "");
    send_note("build", text);
    free(text);
}

static pxg_status dispatch(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    const char *name = pxg_json_text(request, "do");
    for (size_t i = 0; i < PXG_COUNT(requests); i++) {
        if (strcmp(requests[i].name, name) == 0) {
            return requests[i].serve(server, request, reply, error);
        }
    }
    return pxg_fail(error, "a worker knows no request \"%s\"", name);
}

int pxg_worker_serve(void) {
    /* What a driver executes, such as a linker, must not hold the parent's channel open. */
    if (fcntl(PXG_CHANNEL_FD, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(PXG_STAGE_FD, F_SETFD, FD_CLOEXEC) != 0) {
        (void)fputs("pixelgate: workers are started by pixelgate itself\n", stderr);
        return EXIT_FAILURE;
    }
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)prctl(PR_SET_NAME, "pixelgate");
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    static pxg_server server;
    pxg_crashes_explain(&server.job.task);
    for (json_t *request; (request = pxg_channel_receive(PXG_CHANNEL_FD)) != NULL;) {
        pxg_error error = {"no reason was given"};
        json_t *reply = json_object();
        pxg_status status = dispatch(&server, request, reply, &error);
        json_object_set_new(reply, "status", json_integer(status));
        if (status != PXG_OK) {
            json_object_set_new(reply, "reason", pxg_json_string(error.message));
        }
        (void)pxg_channel_send(PXG_CHANNEL_FD, reply);
        json_decref(reply);
        json_decref(request);
    }
    return EXIT_SUCCESS;
}
