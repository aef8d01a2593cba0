#include "execute/crew.h"

#include "execute/backends.h"
#include "execute/drivers.h"
#include "support/memory.h"

#include <math.h>
#include <pixelgate/clock.h>

enum { MAX_FAILED_STARTS = 2 };

json_t *pxg_post_fill(const pxg_post *post, bool open, double timeout_s, pxg_process **process,
                      pxg_mishap *mishap) {
    const pxg_target *target = post->target;
    const char *driver = target ? target->icd : NULL;
    json_t *environment = post->environment ? json_copy(post->environment) : json_object();
    *mishap = (pxg_mishap){.outcome = PXG_ERROR, .step = "start"};
    bool isolated = !driver || pxg_driver_isolate(driver, environment, &mishap->error) == PXG_OK;
    *process = isolated ? pxg_process_start(environment, mishap) : NULL;
    json_decref(environment);
    if (!*process) {
        return NULL;
    }
    const char *backend = target ? pxg_backend_path(target->backend) : NULL;
    json_t *device = target && open ? json_integer((json_int_t)target->index) : NULL;
    json_t *request = json_pack("{s:s, s:s*, s:s*, s:s*, s:o*}", "do", "start", "driver", driver,
                                "backend", backend, "pack", post->pack, "device", device);
    return pxg_process_ask(*process, "start", fmax(timeout_s, PXG_LEAST_SETUP_TIMEOUT_S), request,
                           mishap);
}

static pxg_member *find_member(pxg_crew *crew, const pxg_post *post) {
    for (size_t i = 0; i < crew->member_count; i++) {
        const pxg_post *own = &crew->members[i]->post;
        if (own->target == post->target && own->side == post->side &&
            own->environment == post->environment && strcmp(own->pack, post->pack) == 0) {
            return crew->members[i];
        }
    }
    pxg_member *member = pxg_alloc(1, sizeof *member);
    member->post = *post;
    member->post.pack = pxg_format("%s", post->pack);
    crew->members = pxg_grow((void *)crew->members, crew->member_count, sizeof(pxg_member *));
    crew->members[crew->member_count++] = member;
    return member;
}

bool pxg_crew_hire(pxg_crew *crew, const pxg_post *post, double timeout_s, pxg_member **member,
                   pxg_mishap *mishap) {
    pxg_member *own = find_member(crew, post);
    *member = own;
    if (!own->process && own->failed_starts < MAX_FAILED_STARTS) {
        int64_t before_ns = pxg_clock_ns();
        json_t *reply = pxg_post_fill(post, true, timeout_s, &own->process, &own->start_mishap);
        own->start_ns = pxg_clock_ns() - before_ns;
        own->failed_starts = reply ? 0 : own->failed_starts + 1;
        json_decref(reply);
    }
    if (own->failed_starts > 0) {
        *mishap = own->start_mishap;
        /* The device was listed, so it must open. */
        mishap->outcome = mishap->outcome == PXG_SKIP ? PXG_ERROR : mishap->outcome;
    }
    return own->failed_starts == 0;
}

void pxg_member_dismiss(pxg_member *member) {
    pxg_process_free(member->process);
    member->process = NULL;
    member->last_case = NULL;
}

void pxg_crew_clear(pxg_crew *crew) {
    for (size_t i = 0; i < crew->member_count; i++) {
        pxg_member_dismiss(crew->members[i]);
        free((void *)crew->members[i]->post.pack);
        free(crew->members[i]);
    }
    free((void *)crew->members);
    *crew = (pxg_crew){0};
}
