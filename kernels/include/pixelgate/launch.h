/* Launch plans: OpenCL work as plain data, which a pack describes and the backend executes. */
#ifndef PIXELGATE_LAUNCH_H
#define PIXELGATE_LAUNCH_H

#include <pixelgate/core.h>

#include <string.h>

enum {
    PXG_MAX_INPUTS = 4,
    PXG_MAX_SOURCES = 8,
    PXG_MAX_BUFFERS = 16,
    PXG_MAX_PASSES = 16,
    PXG_MAX_ARGUMENTS = 32,
};

/* Where an image lies in its buffer. Both are multiples of the element's size, and the buffer
 * starts on a 128-byte boundary. No byte outside the rows may be written; the buffer may end with
 * the last row's last element. */
typedef struct {
    size_t offset_bytes;
    size_t pitch_bytes;
} pxg_layout;

/* What a plan must fit. */
typedef struct {
    bool gpu;   /* tile for thousands of small items, not for a few wide cores */
    bool plain; /* `variant: plain`: the obvious kernel, one pixel an item */
    /* `memory: image`: inputs and output are image2d_t of unnormalised elements. Four channels are
     * CL_RGBA; fewer are CL_R, with the channels side by side in a row. */
    bool images;
    size_t compute_units;
    size_t max_group_items; /* the backend asks again with less when a built kernel allows less */
    size_t max_group_size[2];
    size_t local_memory_bytes;
    size_t constant_memory_bytes;
    size_t local_size[2]; /* the group that the spec asks for, within the limits; or zeros */
    pxg_layout inputs[PXG_MAX_INPUTS];
    pxg_layout output;
} pxg_launch_request;

typedef enum {
    PXG_ARGUMENT_INPUT,  /* input `index` */
    PXG_ARGUMENT_OUTPUT, /* the output */
    PXG_ARGUMENT_BUFFER, /* the plan's buffer `index` */
    PXG_ARGUMENT_LOCAL,  /* `bytes` of local memory */
    PXG_ARGUMENT_VALUE,  /* the first `bytes` of `value` */
} pxg_argument_kind;

typedef struct {
    pxg_argument_kind kind;
    size_t index;
    size_t bytes;
    unsigned char value[64];
} pxg_argument;

/* One two-dimensional launch. Each global size is a multiple of its local size. */
typedef struct {
    const char *entry;
    pxg_argument arguments[PXG_MAX_ARGUMENTS];
    size_t argument_count;
    size_t global_size[2];
    size_t local_size[2];
} pxg_pass;

/* A table when `data` is set: from malloc, and freed by the plan's receiver even when planning
 * fails. Otherwise scratch memory with undefined content. */
typedef struct {
    size_t bytes;
    void *data;
    bool writable; /* a table that a call may change, and must leave as it was */
} pxg_buffer;

/* Arrives zeroed. One call of the operation runs every pass in order. Strings must outlive it. */
typedef struct {
    const char *sources[PXG_MAX_SOURCES]; /* joined into one program */
    size_t source_count;
    char options[2048]; /* every distinct text costs a build: pass sizes as arguments */
    pxg_buffer buffers[PXG_MAX_BUFFERS];
    size_t buffer_count;
    pxg_pass passes[PXG_MAX_PASSES];
    size_t pass_count;
    bool overfull; /* set by the functions below when something did not fit; the plan is refused */
} pxg_launch;

/* Claims the next slot of a list, or the last one again when the list is full. */
static inline size_t pxg_launch_slot(pxg_launch *launch, size_t *count, size_t capacity) {
    if (*count == capacity) {
        launch->overfull = true;
        return capacity - 1;
    }
    return (*count)++;
}

static inline void pxg_launch_source(pxg_launch *launch, const char *text) {
    launch->sources[pxg_launch_slot(launch, &launch->source_count, PXG_MAX_SOURCES)] = text;
}

static inline void pxg_launch_define(pxg_launch *launch, const char *name, long long value) {
    size_t used = strlen(launch->options);
    size_t room = sizeof launch->options - used;
    if ((size_t)snprintf(launch->options + used, room, " -D%s=%lld", name, value) >= room) {
        launch->overfull = true;
    }
}

/* Adds a table or scratch memory (see pxg_buffer) and returns its index. */
static inline size_t pxg_launch_buffer(pxg_launch *launch, size_t bytes, void *data) {
    size_t index = pxg_launch_slot(launch, &launch->buffer_count, PXG_MAX_BUFFERS);
    launch->buffers[index].bytes = bytes;
    launch->buffers[index].data = data;
    return index;
}

/* Starts a pass of at least `items` work-items, in groups of the size that the spec asks for, or
 * else of `group` halved until the device takes it. The kernel must ignore the surplus items. */
static inline pxg_pass *pxg_launch_pass(pxg_launch *launch, const pxg_launch_request *request,
                                        const char *entry, const size_t items[2],
                                        const size_t group[2]) {
    pxg_pass *pass = &launch->passes[pxg_launch_slot(launch, &launch->pass_count, PXG_MAX_PASSES)];
    size_t room = request->max_group_items;
    pass->entry = entry;
    for (size_t axis = 0; axis < 2; axis++) {
        size_t size = request->local_size[axis] ? request->local_size[axis] : group[axis];
        while (size > 1 && (size > room || size > request->max_group_size[axis])) {
            size /= 2;
        }
        room /= size;
        pass->local_size[axis] = size;
        pass->global_size[axis] = (items[axis] + size - 1) / size * size;
    }
    return pass;
}

/* Appends an argument to the newest pass. */
static inline pxg_argument *pxg_launch_argument(pxg_launch *launch, pxg_argument_kind kind,
                                                size_t index) {
    pxg_pass *pass = &launch->passes[launch->pass_count - 1];
    pxg_argument *argument =
        &pass->arguments[pxg_launch_slot(launch, &pass->argument_count, PXG_MAX_ARGUMENTS)];
    argument->kind = kind;
    argument->index = index;
    return argument;
}

static inline void pxg_launch_local(pxg_launch *launch, size_t bytes) {
    pxg_launch_argument(launch, PXG_ARGUMENT_LOCAL, 0)->bytes = bytes;
}

static inline void pxg_launch_value(pxg_launch *launch, const void *value, size_t bytes) {
    pxg_argument *argument = pxg_launch_argument(launch, PXG_ARGUMENT_VALUE, 0);
    if (bytes > sizeof argument->value) {
        launch->overfull = true;
        return;
    }
    argument->bytes = bytes;
    memcpy(argument->value, value, bytes);
}

static inline void pxg_launch_int(pxg_launch *launch, int32_t value) {
    pxg_launch_value(launch, &value, sizeof value);
}

#endif
