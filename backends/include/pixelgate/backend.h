/* The backend interface. A backend is a shared object that exports `pxg_backend_exported`. It is
 * loaded only in workers, so it may crash or hang; what it prints ends up in the case's log. */
#ifndef PIXELGATE_BACKEND_H
#define PIXELGATE_BACKEND_H

#include <pixelgate/pack.h>
#include <pixelgate/planner.h>

/* Rises with any change to the layout or meaning of what this header declares. */
enum { PXG_BACKEND_VERSION = 2 };

typedef enum {
    PXG_MEMORY_COPY,
    PXG_MEMORY_PINNED,
    PXG_MEMORY_MAPPED,
    PXG_MEMORY_HOST_PTR,
    PXG_MEMORY_IMAGE,
} pxg_memory;

typedef enum { PXG_VARIANT_TUNED, PXG_VARIANT_PLAIN } pxg_variant;

/* The spec's keys that steer a backend. */
typedef struct {
    int32_t threads;           /* 0: as many allowed cores as the work repays */
    int32_t isa;               /* a pxg_isa, or PXG_ISA_COUNT for the best */
    int32_t memory;            /* a pxg_memory */
    int32_t variant;           /* a pxg_variant */
    int32_t local_size[2];     /* zeros: the pack's choice */
    const char *build_options; /* never NULL */
} pxg_options;

/* An image with the bytes around it: guard, offset, rows and their padding, guard. */
typedef struct {
    pxg_shape shape;
    pxg_layout layout;   /* counted from the end of the front guard */
    size_t guard_bytes;  /* on each side; a multiple of 4096 */
    size_t bytes;        /* of the whole frame */
    unsigned char *base; /* page-aligned host memory */
} pxg_frame;

/* From `base` to the first element. */
static inline size_t pxg_frame_start_bytes(const pxg_frame *frame) {
    return frame->guard_bytes + frame->layout.offset_bytes;
}

static inline pxg_image pxg_frame_image(const pxg_frame *frame) {
    pxg_image image = {frame->shape, frame->layout.pitch_bytes,
                       frame->base + pxg_frame_start_bytes(frame)};
    return image;
}

/* How another library's idea of an operation differs from the pack's, and so how its output is
 * checked. Zeros leave the usual tolerance for other people's code. A `tolerance` in the spec
 * overrides `exact`, `bound`, `bias` and `inputs`. */
typedef struct {
    const char *how;           /* a sentence for the record, in static storage */
    bool exact;                /* it does not differ at all: the operation's own bound holds */
    pxg_bound bound;           /* widens the usual one */
    double bias;               /* likewise */
    int32_t margin[2];         /* the columns and the rows at each edge that are not compared */
    const char *const *inputs; /* the only patterns on which the two agree; ends with NULL */
} pxg_departure;

/* What was seen of a library that was asked for OpenCL, and is free to use the processor. */
typedef struct {
    bool watched;
    bool fell_back;   /* `run` then returns PXG_UNSUPPORTED, so that the case gets no time */
    double launches;  /* kernels and copies on the device, per call */
    char device[256]; /* that the last of them was sent to */
} pxg_offload;

/* One case. It stays in place from `prepare` to `release`. */
typedef struct {
    const pxg_operation *operation;
    pxg_problem problem;
    pxg_options options;
    /* The inputs, then the output. `prepare` may point a `base` at host memory of its own. */
    pxg_frame frames[PXG_MAX_INPUTS + 1];
    size_t frame_count;

    /* In a pipeline, and only for a backend with `run_schedule` or without `transfer`: the instance
     * whose output is this one's input, and whether this one's is the next's. Such a frame stays
     * on the device, and only its writer stores and fetches it. */
    void *fed_by;
    bool feeds_next;

    /* Filled by the backend, where they apply. */
    int64_t build_ns;    /* 0 when an earlier case's program served */
    int32_t threads;     /* the smallest team that really ran */
    int32_t isa;         /* the pxg_isa used; arrives as PXG_ISA_COUNT */
    bool starts_threads; /* in every call; they would inherit a pinned core, so none is pinned */
    pxg_departure departure;
    pxg_offload offload;

    /* For `prepare` to say which program it is about to build or has got. The last that it says
     * heads the log of a case that fails. */
    void (*note_build)(const char *options, const char *log);

    /* Where it has a `plan`, that stands for the operation's `opencl`. Only a backend with the key
     * `kernel` gets one. */
    pxg_planner planner;

    /* What `prepare` has reserved beside the frames, and the first call will touch. */
    size_t scratch_bytes;
} pxg_task;

typedef struct {
    char platform[128]; /* empty when the backend has one device only */
    char kind[16];      /* "cpu", "gpu", "accelerator" or "other" */
    char name[256];     /* empty for the host's processor, which the runner names */
    char driver[128];
    char hardware[64]; /* a PCI id, where the driver gives one */
} pxg_device;

enum { PXG_MAX_DEVICES = 64 };

typedef enum {
    PXG_UPLOAD,       /* the inputs' rows, to the device; timed */
    PXG_DOWNLOAD,     /* the output's rows, to the host; timed */
    PXG_STORE_FRAMES, /* every byte of every frame, to the device */
    PXG_FETCH_FRAMES, /* every byte of every frame, to the host */
} pxg_transfer;

/* What `run` gives as the device's own time when there is none, or none that makes sense. */
enum { PXG_NO_EVENT_TIME = -1, PXG_BAD_EVENT_TIME = -2 };

enum { PXG_MAX_STEPS = 16 };

/* Calls that each run the steps of a pipeline, on the next copy of its images. */
typedef struct {
    void *const *instances; /* copy by copy, and within a copy step by step */
    size_t step_count;
    size_t copy_count;
    size_t first_copy;
    double calls; /* as for `run` */
} pxg_schedule;

static inline void *pxg_schedule_instance(const pxg_schedule *schedule, size_t call, size_t step) {
    size_t copy = (schedule->first_copy + call) % schedule->copy_count;
    return schedule->instances[copy * schedule->step_count + step];
}

/* How much of its work a call does: all, but for a first that stands for a fraction. */
static inline double pxg_schedule_share(const pxg_schedule *schedule, size_t call) {
    double fraction = schedule->calls - (double)(int64_t)schedule->calls;
    return call == 0 && fraction > 0 ? fraction : 1;
}

/* A worker opens one device and serves one case at a time, which for `steps` and `cache: cold` is
 * several tasks. Every hook returns with the device
 * idle. `release` and `close` take NULL, and whatever a failed `prepare` or `open` left. */
typedef struct {
    uint32_t version;        /* PXG_BACKEND_VERSION; first in every version */
    const char *const *keys; /* the pxg_options that it honours, by spec key; ends with NULL */
    bool runs_pack_code;     /* and so is held to the operation's own bound, not to a tolerance */

    /* Fills up to PXG_MAX_DEVICES. With none to list, returns PXG_UNSUPPORTED and says why. */
    pxg_status (*list)(pxg_device *devices, size_t *count, pxg_error *error);
    /* Optional, as is `close`. `index` counts in the order of `list`. */
    pxg_status (*open)(size_t index, void **device, pxg_error *error);
    /* Builds and allocates, so that the hooks below do neither. */
    pxg_status (*prepare)(void *device, pxg_task *task, void **instance, pxg_error *error);
    /* NULL for a backend that works in the frames themselves. */
    pxg_status (*transfer)(void *instance, pxg_transfer transfer, pxg_error *error);
    /* Runs the operation `calls` times. A fraction, which only `calibrate` asks for, is that share
     * of one call's work, done first. `event_ns` gets the device's own time. */
    pxg_status (*run)(void *instance, double calls, int64_t *event_ns, pxg_error *error);
    void (*release)(void *instance);
    void (*close)(void *device);
    /* Optional, for `repro`, and the only hook that its worker calls: the plan that `prepare` would
     * execute on device `index`. Without `build` nothing is opened or built, so the plan heeds the
     * device's limits and not the kernels'. The caller frees the tables, whatever the outcome. */
    pxg_status (*plan)(size_t index, bool build, pxg_task *task, pxg_launch *launch,
                       pxg_error *error);
    /* Optional: `run` for several instances, with no wait between them. A backend that has
     * `transfer` needs it for `steps` and `cache: cold`. */
    pxg_status (*run_schedule)(const pxg_schedule *schedule, int64_t *event_ns, pxg_error *error);
} pxg_backend;

extern PXG_EXPORT const pxg_backend pxg_backend_exported;

#endif
