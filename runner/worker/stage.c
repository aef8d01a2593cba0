#include "worker/stage.h"

#include "image/image.h"
#include "spec/catalog.h"
#include "spec/golden.h"
#include "verify/frame.h"
#include "worker/channel.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096 };

/* Pages are kept from one workload to the next, which spares clearing them again, up to here. */
static const size_t max_spare_bytes = (size_t)512 << 20;

static size_t padded_bytes(const pxg_frame *frame) {
    return (frame->bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static pxg_status make_room(size_t bytes, pxg_error *error) {
    struct stat facts = {0};
    (void)fstat(PXG_STAGE_FD, &facts);
    size_t present = (size_t)facts.st_size;
    if (bytes <= present && present - bytes <= max_spare_bytes) {
        return PXG_OK;
    }
    if (bytes > present && pxg_memory_check(bytes - present, error) != PXG_OK) {
        return PXG_UNSUPPORTED;
    }
    if (ftruncate(PXG_STAGE_FD, (off_t)bytes) != 0) {
        return pxg_fail(error, "cannot share %zu bytes: %s", bytes, strerror(errno));
    }
    return PXG_OK;
}

/* The golden file gives the output's shape. Allowances are known only for the operation's own. */
static pxg_status describe_golden(const char *path, pxg_description *description,
                                  pxg_error *error) {
    pxg_shape own = description->output;
    pxg_status status = pxg_image_probe(path, false, &description->output, error);
    if (memcmp(&own, &description->output, sizeof own) != 0) {
        description->bound.by_element = false;
    }
    return status;
}

pxg_status pxg_stage_open(pxg_stage *stage, const pxg_pack *pack, const pxg_settings *settings,
                          bool writing, pxg_error *error) {
    pxg_task *task = &stage->task;
    pack = pxg_golden_stands_alone(settings) ? &pxg_golden_pack : pack;
    if (pxg_pipeline_read(pack, settings, &stage->pipeline, error) != PXG_OK) {
        return PXG_FAILED;
    }
    task->operation = stage->pipeline.steps->operation;
    task->problem = stage->pipeline.steps->problem;
    stage->description = stage->pipeline.whole;
    if (settings->golden &&
        describe_golden(settings->golden, &stage->description, error) != PXG_OK) {
        return PXG_FAILED;
    }
    task->frame_count = task->operation->input_count + 1;
    for (size_t i = 0; i < task->frame_count; i++) {
        pxg_shape shape = i + 1 < task->frame_count ? settings->shape : stage->description.output;
        task->frames[i] = pxg_frame_layout(shape, 0, 0, false);
        stage->bytes += padded_bytes(&task->frames[i]);
    }
    const pxg_frame *expected = &task->frames[task->frame_count - 1];
    bool by_element = stage->description.bound.by_element;
    stage->bytes += by_element ? padded_bytes(expected) : 0;
    pxg_status status = writing ? make_room(stage->bytes, error) : PXG_OK;
    if (status != PXG_OK) {
        return status;
    }
    int access = writing ? PROT_READ | PROT_WRITE : PROT_READ;
    unsigned char *memory = mmap(NULL, stage->bytes, access, MAP_SHARED, PXG_STAGE_FD, 0);
    if (memory == MAP_FAILED) {
        return pxg_unsupported(error, "cannot map %zu bytes: %s", stage->bytes, strerror(errno));
    }
    stage->memory = memory;
    for (size_t i = 0; i < task->frame_count; i++) {
        task->frames[i].base = memory;
        memory += padded_bytes(&task->frames[i]);
    }
    stage->allowances = pxg_frame_image(expected);
    stage->allowances.data = by_element ? memory : NULL;
    return PXG_OK;
}

void pxg_stage_close(pxg_stage *stage) {
    if (stage->memory) {
        (void)munmap(stage->memory, stage->bytes);
    }
}

pxg_image pxg_stage_image(const pxg_stage *stage, size_t index) {
    return pxg_frame_image(&stage->task.frames[index]);
}

pxg_frame pxg_frame_of(const pxg_settings *settings, pxg_shape shape) {
    return pxg_frame_layout(shape, settings->row_padding, settings->offset, settings->guards);
}
