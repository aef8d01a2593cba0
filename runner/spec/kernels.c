/* Completes the workloads that have a `kernel` or a `golden` image. */
#include "kernel/description.h"
#include "kernel/options.h"
#include "kernel/plan.h"
#include "kernel/sources.h"
#include "spec/loader.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "verify/frame.h"

static void report(pxg_loader *loader, const pxg_workload *workload, const char *key,
                   const json_t *part, const char *cause) {
    pxg_problems_add(&loader->problems, pxg_workload_place(workload, key, part), "%s", cause);
}

static pxg_shape golden_shape(const pxg_workload *workload) {
    const pxg_axis_value *values[PXG_MAX_AXES];
    pxg_sweep_values(workload->sweep, workload->point, values);
    size_t axis = 0;
    while (workload->sweep->axes[axis]->row != PXG_KEY_GOLDEN) {
        axis++;
    }
    return values[axis]->file;
}

/* No other backend has code that a golden image is about. */
static void keep_to_opencl(pxg_loader *loader, pxg_workload *workload) {
    static const char *const opencl[] = {"opencl", NULL};
    json_t *kept = pxg_pool_json(loader->pool, json_array());
    size_t index = 0;
    json_t *selector = NULL;
    json_array_foreach (workload->settings.backends, index, selector) {
        pxg_error other;
        if (pxg_backend_check(json_string_value(selector), opencl, &other) == PXG_OK) {
            json_array_append(kept, selector);
        }
    }
    if (!workload->settings.backends) {
        json_array_append_new(kept, json_string(opencl[0]));
    } else if (json_array_size(kept) == 0) {
        report(loader, workload, "backends", NULL,
               "a golden image checks a kernel, which only opencl runs; add that to backends");
    }
    workload->settings.backends = kept;
}

/* Returns {kernel, build_options} as they are to run, or null. */
static json_t *read_program(pxg_loader *loader, const pxg_workload *workload) {
    const pxg_settings *settings = &workload->settings;
    const json_t *source = pxg_kernel_member(settings->kernel, "source");
    char *base = pxg_path_folder(workload->spec);
    json_t *folders = json_array();
    pxg_error error;
    char *options = pxg_options_take_folders(settings->options.build_options, folders, &error);
    json_t *program =
        options ? pxg_sources_join(base, json_string_value(source), folders, &error) : NULL;
    json_t *ready = json_null();
    if (program) {
        ready =
            json_pack("{s:o, s:s}", "kernel", pxg_kernel_with_program(settings->kernel, program),
                      "build_options", options);
    } else {
        report(loader, workload, options ? "kernel" : "build_options", source, error.message);
    }
    json_decref(program);
    json_decref(folders);
    free(options);
    free(base);
    return ready;
}

/* Plans for a device without limits, to find what is wrong on every device. */
static bool can_plan(pxg_loader *loader, const pxg_workload *workload) {
    const pxg_settings *settings = &workload->settings;
    const pxg_operation *operations[] = {&workload->sweep->offer->operation, NULL};
    pxg_launch_request request = {
        .images = settings->options.memory == PXG_MEMORY_IMAGE,
        .max_group_items = SIZE_MAX,
        .max_group_size = {SIZE_MAX, SIZE_MAX},
        .local_memory_bytes = SIZE_MAX,
        .local_size = {(size_t)settings->options.local_size[0],
                       (size_t)settings->options.local_size[1]},
        .inputs = {pxg_frame_layout(settings->shape, settings->row_padding, settings->offset, false)
                       .layout},
        .output = pxg_frame_layout(workload->output, settings->row_padding, settings->offset, false)
                      .layout,
    };
    pxg_problem problem;
    pxg_kernel kernel = {settings->kernel, .problem = &problem, .output = workload->output};
    pxg_launch launch = {0};
    pxg_error error;
    bool planned = pxg_problem_read(&(pxg_pack){PXG_PACK_VERSION, operations}, settings,
                                    &kernel.operation, &problem, &error) == PXG_OK &&
                   pxg_kernel_plan(&kernel, &request, NULL, &launch, &error) == PXG_OK;
    if (!planned) {
        report(loader, workload, "kernel", kernel.culprit, error.message);
    }
    for (size_t i = 0; i < launch.buffer_count; i++) {
        free(launch.buffers[i].data);
    }
    pxg_kernel_clear(&kernel);
    return planned;
}

/* Files are read once for all the points that share a kernel and build options, and of those only
 * the first that is wrong is reported. */
static void read_kernel(pxg_loader *loader, pxg_workload *workload, json_t *known) {
    pxg_settings *settings = &workload->settings;
    char *key = pxg_format("%p %s", (void *)settings->kernel, settings->options.build_options);
    if (!json_object_get(known, key)) {
        json_object_set(known, key, pxg_pool_json(loader->pool, read_program(loader, workload)));
    }
    const json_t *ready = json_object_get(known, key);
    settings->kernel = json_object_get(ready, "kernel");
    settings->options.build_options = pxg_json_text(ready, "build_options");
    if (settings->kernel && !can_plan(loader, workload)) {
        json_object_set_new(known, key, json_null());
    }
    free(key);
}

void pxg_kernels_read(pxg_loader *loader) {
    bool all_valid = loader->problems.count == 0; /* or a kernel may be absent for being wrong */
    json_t *known = json_object();
    for (size_t i = 0; i < loader->suite->workload_count; i++) {
        pxg_workload *workload = &loader->suite->workloads[i];
        if (workload->settings.steps && (workload->settings.kernel || workload->settings.golden)) {
            report(loader, workload, "steps", NULL,
                   "steps run a pack's operations; a pipeline of your own kernels is `kernel` with "
                   "`passes`");
            continue;
        }
        if (workload->settings.golden) {
            workload->output = golden_shape(workload);
            keep_to_opencl(loader, workload);
        }
        if (workload->settings.kernel) {
            read_kernel(loader, workload, known);
        } else if (workload->settings.golden && all_valid) {
            report(loader, workload, "golden", NULL,
                   "a golden image checks a kernel, and the workload has none");
        }
    }
    json_decref(known);
}
