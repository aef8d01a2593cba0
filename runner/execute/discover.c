#include "execute/discover.h"

#include "execute/cures.h"
#include "execute/driverless.h"
#include "execute/drivers.h"
#include "plan/selector.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <unistd.h>

enum { CATALOG_TIMEOUT_S = 60 };

static json_t *add_absence(pxg_inventory *inventory, const char *backend, const char *what,
                           const char *reason) {
    json_t *absence =
        json_pack("{s:s, s:o, s:o, s:b}", "backend", backend, "what", pxg_json_string(what),
                  "reason", pxg_json_string(reason), "broken", 0);
    json_array_append_new(inventory->absences, absence);
    return absence;
}

pxg_device pxg_device_from_json(const json_t *object) {
    pxg_device device;
    PXG_COPY_TEXT(device.platform, pxg_json_text(object, "platform"));
    PXG_COPY_TEXT(device.kind, pxg_json_text(object, "kind"));
    PXG_COPY_TEXT(device.name, pxg_json_text(object, "device"));
    PXG_COPY_TEXT(device.driver, pxg_json_text(object, "driver"));
    PXG_COPY_TEXT(device.hardware, pxg_json_text(object, "hardware"));
    return device;
}

static void add_devices(pxg_inventory *inventory, const pxg_target *probe, json_t *listing,
                        const char *cpu) {
    size_t index = 0;
    json_t *listed = NULL;
    json_array_foreach (json_object_get(listing, "devices"), index, listed) {
        pxg_device device = pxg_device_from_json(listed);
        if (!*device.name) {
            PXG_COPY_TEXT(device.name, cpu);
        }
        pxg_inventory_add(inventory, probe->backend, &device, probe->icd, index,
                          json_object_get(listing, "keys"));
        inventory->targets[inventory->target_count - 1].transfers =
            pxg_json_flag(listing, "transfers");
    }
}

/* `seen` holds the drivers' real files: one driver is often registered twice. */
static void probe_driver(pxg_inventory *inventory, const pxg_target *probe, const char *what,
                         const pxg_search *search, json_t *seen) {
    pxg_post post = {.target = probe, .environment = search->environment};
    pxg_process *process = NULL;
    pxg_mishap mishap;
    json_t *started = pxg_post_fill(&post, false, search->timeout_s, &process, &mishap);
    const char *file = pxg_json_text(started, "driver_file");
    bool repeated = started && json_object_get(seen, file);
    json_t *listing = NULL;
    if (started && !repeated) {
        json_object_set_new(seen, file, json_true());
        listing =
            pxg_process_ask(process, "list", fmax(search->timeout_s, PXG_LEAST_SETUP_TIMEOUT_S),
                            json_pack("{s:s}", "do", "list"), &mishap);
    }
    if (listing) {
        add_devices(inventory, probe, listing, search->cpu);
    } else if (!repeated && mishap.outcome != PXG_INTERRUPTED) {
        char *reason = pxg_cure_driver(probe->icd, mishap.error.message);
        json_t *absence = add_absence(inventory, probe->backend, what, reason);
        free(reason);
        char *log = process ? pxg_process_take_log(process) : NULL;
        if (mishap.outcome != PXG_SKIP) {
            json_object_update_new(absence, json_pack("{s:b, s:s, s:s, s:o}", "broken", 1, "status",
                                                      pxg_outcome_names[mishap.outcome], "step",
                                                      mishap.step, "log", pxg_json_string(log)));
        }
        free(log);
    }
    json_decref(listing);
    json_decref(started);
    pxg_process_free(process);
}

/* A driver that failed one backend is not tried, nor reported, again for another. */
static bool has_failed(const pxg_inventory *inventory, const char *backend, const char *source) {
    size_t index = 0;
    const json_t *absence = NULL;
    json_array_foreach (inventory->absences, index, absence) {
        if (pxg_json_is(absence, "what", source) && !pxg_json_is(absence, "backend", backend)) {
            return true;
        }
    }
    return false;
}

void pxg_discover(pxg_inventory *inventory, const char *backend, const pxg_search *search) {
    inventory->absences = inventory->absences ? inventory->absences : json_array();
    if (access(pxg_backend_path(backend), F_OK) != 0) {
        char *reason = pxg_backend_absence(backend);
        add_absence(inventory, backend, backend, reason);
        free(reason);
        return;
    }
    pxg_target probe = {0};
    PXG_COPY_TEXT(probe.backend, backend);
    json_t *drivers = NULL;
    if (pxg_backend_uses_opencl(backend)) {
        drivers = search->drivers ? json_incref(search->drivers)
                                  : pxg_drivers_registered(search->environment);
    }
    json_t *seen = json_object();
    /* With none registered, libOpenCL may be a vendor's driver itself, as on embedded boards. */
    if (json_array_size(drivers) == 0) {
        probe_driver(inventory, &probe, backend, search, seen);
    }
    size_t index = 0;
    json_t *driver = NULL;
    json_array_foreach (drivers, index, driver) {
        const char *source = pxg_json_text(driver, "source");
        if (has_failed(inventory, backend, source)) {
            continue;
        }
        probe.icd = pxg_format("%s", pxg_json_text(driver, "library"));
        if (*probe.icd) {
            probe_driver(inventory, &probe, source, search, seen);
        } else {
            add_absence(inventory, backend, source, pxg_json_text(driver, "problem"));
        }
        free(probe.icd);
    }
    /* Drivers chosen for a side of `compare` are not meant to serve every GPU. */
    bool serves_all = strcmp(backend, "opencl") == 0 && !search->drivers;
    json_t *gpus = serves_all ? pxg_driverless_gpus(inventory, drivers) : NULL;
    json_t *gpu = NULL;
    json_array_foreach (gpus, index, gpu) {
        add_absence(inventory, backend, pxg_json_text(gpu, "what"), pxg_json_text(gpu, "reason"));
    }
    json_decref(gpus);
    json_decref(seen);
    json_decref(drivers);
}

json_t *pxg_catalog_ask_worker(void *crew, const char *pack, json_t *question, pxg_error *error) {
    pxg_post post = {.pack = pack};
    pxg_member *member = NULL;
    pxg_mishap mishap;
    json_t *reply = NULL;
    if (pxg_crew_hire(crew, &post, CATALOG_TIMEOUT_S, &member, &mishap)) {
        reply = pxg_process_ask(member->process, "describe", CATALOG_TIMEOUT_S,
                                json_pack("{s:s, s:O}", "do", "catalog", "question", question),
                                &mishap);
    }
    if (!reply) {
        bool names_pack = mishap.outcome == PXG_ERROR;
        pxg_error_set(error, "%s%s%s", names_pack ? "" : pack, names_pack ? "" : ": ",
                      mishap.error.message);
        pxg_member_dismiss(member);
        return NULL;
    }
    json_t *answer = json_incref(json_object_get(reply, "answer"));
    json_decref(reply);
    return answer;
}
