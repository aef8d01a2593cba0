#include "repro/frames.h"

#include "repro/listing.h"
#include "support/json.h"

typedef struct {
    const char *name; /* of its variable */
    const char *file;
    bool is_output;
    pxg_memory mode;
    pxg_frame frame;
} named_frame;

/* `rows` runs of `row_bytes`, `pitch` apart, which span `bytes` from `start`. */
typedef struct {
    size_t start, bytes, row_bytes, pitch, rows;
} region;

static pxg_frame read_frame(const json_t *object) {
    return (pxg_frame){.shape = {(int32_t)pxg_listing_size(object, "width"),
                                 (int32_t)pxg_listing_size(object, "height"),
                                 (int32_t)pxg_listing_size(object, "channels"),
                                 (pxg_type)pxg_listing_size(object, "type")},
                       .layout = {pxg_listing_size(object, "offset_bytes"),
                                  pxg_listing_size(object, "pitch_bytes")},
                       .guard_bytes = pxg_listing_size(object, "guard_bytes"),
                       .bytes = pxg_listing_size(object, "bytes")};
}

static const char *const types[PXG_TYPE_COUNT] = {
    "CL_UNSIGNED_INT8", "CL_UNSIGNED_INT16", "CL_FLOAT", "CL_SIGNED_INT16", "CL_UNSIGNED_INT32"};

static void print_variable(FILE *out, const named_frame *f) {
    pxg_shape shape = f->frame.shape;
    fprintf(out, "\nstatic frame %s = {\n", f->name);
    pxg_listing_line(out, ".name = \"%s\", .file = \"%s\",", f->name, f->file);
    pxg_listing_line(out, ".width = %d, .height = %d, .channels = %d, .element_bytes = %zu,",
                     shape.width, shape.height, shape.channels, pxg_type_bytes(shape.type));
    pxg_listing_line(out, ".type = %s,", types[shape.type]);
    pxg_listing_line(out, ".start = %zu, .pitch = %zu, .bytes = %zu,",
                     pxg_frame_start_bytes(&f->frame), f->frame.layout.pitch_bytes, f->frame.bytes);
    fputs("};\n", out);
}

static size_t texels_in_row(pxg_shape shape) {
    return pxg_shape_row_elements(shape) / (shape.channels == 4 ? 4 : 1);
}

static void print_image_creation(FILE *out, const named_frame *f) {
    pxg_shape shape = f->frame.shape;
    pxg_listing_line(out, "cl_image_format %s_format = {%s, %s};", f->name,
                     shape.channels == 4 ? "CL_RGBA" : "CL_R", types[shape.type]);
    pxg_listing_line(out,
                     "cl_image_desc %s_size = {.image_type = CL_MEM_OBJECT_IMAGE2D, "
                     ".image_width = %zu, .image_height = %d};",
                     f->name, texels_in_row(shape), shape.height);
    pxg_listing_line(
        out, "MAKE(%s.whole, clCreateImage(context, %s, &%s_format, &%s_size, NULL, &code));",
        f->name, f->is_output ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY", f->name, f->name);
}

static void print_buffer_creation(FILE *out, const named_frame *f) {
    bool shared = f->mode == PXG_MEMORY_HOST_PTR;
    pxg_listing_line(out, "MAKE(%s.whole, clCreateBuffer(context, %s%s%s, %zu, %s%s, &code));",
                     f->name, f->is_output ? "CL_MEM_READ_WRITE" : "CL_MEM_READ_ONLY",
                     f->mode == PXG_MEMORY_MAPPED ? " | CL_MEM_ALLOC_HOST_PTR" : "",
                     shared ? " | CL_MEM_USE_HOST_PTR" : "", f->frame.bytes,
                     shared ? f->name : "NULL", shared ? ".host" : "");
}

static bool has_sub_buffer(const named_frame *f) {
    return f->mode != PXG_MEMORY_IMAGE && f->frame.guard_bytes > 0;
}

static void print_creation(FILE *out, const named_frame *f) {
    const char *name = f->name;
    size_t bytes = f->frame.bytes;
    if (f->mode == PXG_MEMORY_PINNED) {
        pxg_listing_line(
            out,
            "MAKE(%s.staging, clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, %zu, NULL, &code));",
            name, bytes);
        pxg_listing_line(out,
                         "MAKE(%s.host, clEnqueueMapBuffer(queue, %s.staging, CL_TRUE, "
                         "CL_MAP_READ | CL_MAP_WRITE, 0, %zu, 0, NULL, NULL, &code));",
                         name, name, bytes);
    } else {
        pxg_listing_line(out, "%s.host = allocate(%zu);", name, bytes);
    }
    (f->mode == PXG_MEMORY_IMAGE ? print_image_creation : print_buffer_creation)(out, f);
    if (!has_sub_buffer(f)) {
        pxg_listing_line(out, "%s.argument = %s.whole;", name, name);
        return;
    }
    pxg_listing_line(out, "cl_buffer_region %s_between_guards = {.origin = %zu, .size = %zu};",
                     name, f->frame.guard_bytes, bytes - 2 * f->frame.guard_bytes);
    pxg_listing_line(out,
                     "MAKE(%s.argument, clCreateSubBuffer(%s.whole, 0, "
                     "CL_BUFFER_CREATE_TYPE_REGION, &%s_between_guards, &code));",
                     name, name, name);
}

static void print_release(FILE *out, const named_frame *f) {
    bool pinned = f->mode == PXG_MEMORY_PINNED;
    if (pinned) {
        pxg_listing_line(out,
                         "CL(clEnqueueUnmapMemObject(queue, %s.staging, %s.host, 0, NULL, NULL));",
                         f->name, f->name);
        pxg_listing_line(out, "CL(clFinish(queue));");
    }
    if (has_sub_buffer(f)) {
        pxg_listing_line(out, "CL(clReleaseMemObject(%s.argument));", f->name);
    }
    pxg_listing_line(out, "CL(clReleaseMemObject(%s.whole));", f->name);
    if (pinned) {
        pxg_listing_line(out, "CL(clReleaseMemObject(%s.staging));", f->name);
    }
}

static region region_of(const pxg_frame *frame, bool whole) {
    region part = {.start = whole ? 0 : pxg_frame_start_bytes(frame),
                   .row_bytes = pxg_shape_row_bytes(frame->shape),
                   .pitch = frame->layout.pitch_bytes,
                   .rows = (size_t)frame->shape.height};
    part.bytes = whole ? frame->bytes : (part.rows - 1) * part.pitch + part.row_bytes;
    bool one_run = whole || part.row_bytes == part.pitch;
    return one_run ? (region){part.start, part.bytes, part.bytes, part.bytes, 1} : part;
}

static void print_mapped_move(FILE *out, const char *name, bool to_device, region part) {
    const char *writing = part.rows == 1 ? "CL_MAP_WRITE_INVALIDATE_REGION" : "CL_MAP_WRITE";
    pxg_listing_line(out, "unsigned char *%s_mapped = NULL;", name);
    pxg_listing_line(out,
                     "MAKE(%s_mapped, clEnqueueMapBuffer(queue, %s.whole, CL_TRUE, %s, %zu, %zu, "
                     "0, NULL, &event, &code));",
                     name, name, to_device ? writing : "CL_MAP_READ", part.start, part.bytes);
    pxg_listing_line(out, "WAIT();");
    if (to_device) {
        pxg_listing_line(out, "copy_rows(%s_mapped, %zu, %s.host + %zu, %zu, %zu, %zu);", name,
                         part.pitch, name, part.start, part.pitch, part.row_bytes, part.rows);
    } else {
        pxg_listing_line(out, "copy_rows(%s.host + %zu, %zu, %s_mapped, %zu, %zu, %zu);", name,
                         part.start, part.pitch, name, part.pitch, part.row_bytes, part.rows);
    }
    pxg_listing_line(out,
                     "CL(clEnqueueUnmapMemObject(queue, %s.whole, %s_mapped, 0, NULL, &event));",
                     name, name);
}

static void print_move(FILE *out, const named_frame *f, bool to_device, bool whole) {
    const char *verb = to_device ? "Write" : "Read";
    const char *name = f->name;
    region part = region_of(&f->frame, whole);
    if (f->mode == PXG_MEMORY_IMAGE) {
        pxg_listing_line(out,
                         "CL(clEnqueue%sImage(queue, %s.whole, CL_TRUE, XYZ(0, 0, 0), "
                         "XYZ(%zu, %d, 1), %zu, 0, %s.host + %zu, 0, NULL, &event));",
                         verb, name, texels_in_row(f->frame.shape), f->frame.shape.height,
                         f->frame.layout.pitch_bytes, name, pxg_frame_start_bytes(&f->frame));
    } else if (f->mode == PXG_MEMORY_MAPPED) {
        print_mapped_move(out, name, to_device, part);
    } else if (part.rows == 1 || f->mode == PXG_MEMORY_HOST_PTR) {
        pxg_listing_line(out,
                         "CL(clEnqueue%sBuffer(queue, %s.whole, CL_TRUE, %zu, %zu, %s.host + %zu, "
                         "0, NULL, &event));",
                         verb, name, part.start, part.bytes, name, part.start);
    } else {
        pxg_listing_line(out,
                         "CL(clEnqueue%sBufferRect(queue, %s.whole, CL_TRUE, XYZ(%zu, %zu, 0), "
                         "XYZ(0, 0, 0), XYZ(%zu, %zu, 1), %zu, 0, %zu, 0, %s.host + %zu, 0, NULL, "
                         "&event));",
                         verb, name, part.start % part.pitch, part.start / part.pitch,
                         part.row_bytes, part.rows, part.pitch, part.pitch, name, part.start);
    }
    pxg_listing_line(out, "WAIT();");
}

static void print_transfers(FILE *out, const named_frame *frames, size_t count) {
    static const struct {
        const char *function;
        bool to_device, whole;
    } transfers[] = {{"store_frames", true, true},
                     {"upload_inputs", true, false},
                     {"download_output", false, false},
                     {"fetch_frames", false, true}};
    for (size_t t = 0; t < PXG_COUNT(transfers); t++) {
        fprintf(out, "\nvoid %s(void) {\n", transfers[t].function);
        for (size_t i = 0; i < count; i++) {
            if (transfers[t].whole || transfers[t].to_device != frames[i].is_output) {
                print_move(out, &frames[i], transfers[t].to_device, transfers[t].whole);
            }
        }
        fputs("}\n", out);
    }
}

void pxg_repro_print_frames(FILE *out, const json_t *frames, pxg_memory mode) {
    named_frame named[PXG_MAX_INPUTS + 1];
    size_t count = json_array_size(frames);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(frames, i);
        named[i] = (named_frame){pxg_json_text(frame, "name"), pxg_json_text(frame, "file"),
                                 i + 1 == count, mode, read_frame(frame)};
        print_variable(out, &named[i]);
    }
    fputs("\nstatic frame *frames[] = {", out);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s&%s", i > 0 ? ", " : "", named[i].name);
    }
    fputs("};\n\nvoid create_memory(void) {", out);
    for (size_t i = 0; i < count; i++) {
        fputc('\n', out);
        print_creation(out, &named[i]);
    }
    fputs("}\n", out);
    print_transfers(out, named, count);
    fputs("\nvoid release_memory(void) {\n", out);
    for (size_t i = 0; i < count; i++) {
        print_release(out, &named[i]);
    }
    fputs("}\n", out);
}
