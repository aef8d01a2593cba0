/* repro.c: the fixed part, then the case's own calls. */
#include "repro/frames.h"
#include "repro/listing.h"
#include "repro/texts.h"
#include "support/json.h"
#include "support/memory.h"
#include "verify/frame.h"

extern const char pxg_repro_standalone[];

static void print_description(FILE *out, const pxg_repro *repro) {
    const pxg_device *device = &repro->planned->target->device;
    const json_t *rule = json_object_get(repro->launch, "rule");
    fputs("\nconst description the_case = {\n", out);
    pxg_listing_string(out, "    .id = ", repro->planned->id, ",\n");
    pxg_listing_string(out, "    .platform = ", device->platform, ",\n");
    pxg_listing_string(out, "    .device = ", device->name, ",\n");
    pxg_listing_string(out, "    .driver = ", device->driver, ",\n");
    pxg_listing_line(out, ".index = %zu,", repro->namesakes);
    pxg_listing_line(out, ".frames = frames, .input_count = %zu,",
                     repro->planned->workload->input_count);
    for (size_t run = 0; run < 2; run++) {
        pxg_poison poison = pxg_poison_of_run(run);
        pxg_listing_line(out,
                         ".poisons[%zu] = {.device = 0x%02X, .host = 0x%02X, .input = 0x%02X},",
                         run, poison.device, poison.host, poison.input);
    }
    pxg_listing_line(out, ".shares_memory = %d,",
                     repro->planned->settings.options.memory == PXG_MEMORY_HOST_PTR);
    pxg_listing_line(
        out,
        ".exact = %d, .absolute = %#.9gF, .relative = %#.9gF, .of_binade = %#.9gF, .bias = %g,",
        pxg_json_flag(rule, "exact"), pxg_json_number(rule, "absolute"),
        pxg_json_number(rule, "relative"), pxg_json_number(rule, "of_binade"),
        pxg_json_number(rule, "bias"));
    if (json_object_get(rule, "allowances")) {
        pxg_listing_string(out, "    .allowances = ", pxg_json_text(rule, "allowances"), ",\n");
    }
    fputs("};\n", out);
}

/* A plan gives a value's bytes and not its type. Four that make a large integer are mostly a
 * float. */
static void print_value(FILE *out, const char *head, const json_t *bytes) {
    enum { LARGEST_USUAL_INTEGER = 1 << 24 };
    union {
        unsigned char bytes[sizeof(pxg_argument){0}.value];
        int32_t integer;
        float real;
    } value = {0};
    size_t count = json_array_size(bytes);
    char *list = pxg_format("%s", "");
    for (size_t i = 0; i < count; i++) {
        value.bytes[i] = (unsigned char)json_integer_value(json_array_get(bytes, i));
        pxg_append(&list, "%s0x%02X", i > 0 ? ", " : "", value.bytes[i]);
    }
    if (count != sizeof value.integer) {
        pxg_listing_line(out, "%s %zu, ((cl_uchar[]){%s})));", head, count, list);
    } else if (llabs(value.integer) <= LARGEST_USUAL_INTEGER) {
        pxg_listing_line(out, "%s 4, &(cl_int){%d}));", head, value.integer);
    } else {
        pxg_listing_line(out, "%s 4, &(cl_uint){0x%08X})); /* as a float: %.9g */", head,
                         (uint32_t)value.integer, value.real);
    }
    free(list);
}

static void print_argument(FILE *out, size_t pass, size_t position, const json_t *argument) {
    char *head = pxg_format("CL(clSetKernelArg(kernels[%zu], %zu,", pass, position);
    if (json_object_get(argument, "frame")) {
        pxg_listing_line(out, "%s sizeof(cl_mem), &%s.argument));", head,
                         pxg_json_text(argument, "frame"));
    } else if (json_object_get(argument, "buffer")) {
        pxg_listing_line(out, "%s sizeof(cl_mem), &buffers[%zu]));", head,
                         pxg_listing_size(argument, "buffer"));
    } else if (json_object_get(argument, "local")) {
        pxg_listing_line(out, "%s %zu, NULL)); /* local memory */", head,
                         pxg_listing_size(argument, "local"));
    } else {
        print_value(out, head, json_object_get(argument, "value"));
    }
    free(head);
}

static void print_buffer(FILE *out, size_t index, const json_t *buffer) {
    size_t bytes = pxg_listing_size(buffer, "bytes");
    const char *file = pxg_json_text(buffer, "file");
    if (*file) {
        pxg_listing_line(out,
                         "MAKE(buffers[%zu], clCreateBuffer(context, CL_MEM_%s | "
                         "CL_MEM_COPY_HOST_PTR, %zu, load(\"%s\", %zu), &code));",
                         index, pxg_json_flag(buffer, "writable") ? "READ_WRITE" : "READ_ONLY",
                         bytes, file, bytes);
    } else {
        pxg_listing_line(
            out,
            "MAKE(buffers[%zu], clCreateBuffer(context, CL_MEM_READ_WRITE, %zu, NULL, &code));",
            index, bytes);
    }
}

static void print_kernels(FILE *out, const char *options, const json_t *passes,
                          const json_t *buffers) {
    fprintf(out, "\nstatic cl_program case_program;\nstatic cl_kernel kernels[%zu];\n",
            json_array_size(passes));
    if (json_array_size(buffers) > 0) {
        fprintf(out, "static cl_mem buffers[%zu];\n", json_array_size(buffers));
    }
    pxg_listing_string(out, "\nvoid create_kernels(void) {\n    case_program = build(", options,
                       ");\n");
    size_t index = 0;
    const json_t *item = NULL;
    json_array_foreach (passes, index, item) {
        fprintf(out, "    MAKE(kernels[%zu], ", index);
        pxg_listing_string(out, "clCreateKernel(case_program, ", pxg_json_text(item, "entry"),
                           ", &code));\n");
    }
    json_array_foreach (buffers, index, item) {
        print_buffer(out, index, item);
    }
    json_array_foreach (passes, index, item) {
        size_t position = 0;
        const json_t *argument = NULL;
        fputc('\n', out);
        json_array_foreach (json_object_get(item, "arguments"), position, argument) {
            print_argument(out, index, position, argument);
        }
    }
    fputs("}\n", out);
}

static void print_launch(FILE *out, const json_t *passes) {
    size_t index = 0;
    size_t launched = 0;
    const json_t *pass = NULL;
    fputs("\nvoid launch(void) {\n", out);
    json_array_foreach (passes, index, pass) {
        size_t width = pxg_listing_size(pass, "global_x");
        size_t height = pxg_listing_size(pass, "global_y");
        if (width == 0 || height == 0) {
            continue;
        }
        pxg_listing_line(out, "cl_event event%zu = NULL;", launched);
        pxg_listing_line(out,
                         "CL(clEnqueueNDRangeKernel(queue, kernels[%zu], 2, NULL, XY(%zu, %zu), "
                         "XY(%zu, %zu), 0, NULL, &event%zu));",
                         index, width, height, pxg_listing_size(pass, "local_x"),
                         pxg_listing_size(pass, "local_y"), launched);
        launched++;
    }
    pxg_listing_line(out, "CL(clFinish(queue));");
    for (size_t i = 0; i < launched; i++) {
        pxg_listing_line(out, "ENDED(event%zu);", i);
    }
    fputs("}\n", out);
}

static void print_release(FILE *out, size_t pass_count, size_t buffer_count) {
    fputs("\nvoid release_kernels(void) {\n", out);
    for (size_t i = 0; i < pass_count; i++) {
        pxg_listing_line(out, "CL(clReleaseKernel(kernels[%zu]));", i);
    }
    for (size_t i = 0; i < buffer_count; i++) {
        pxg_listing_line(out, "CL(clReleaseMemObject(buffers[%zu]));", i);
    }
    pxg_listing_line(out, "CL(clReleaseProgram(case_program));");
    fputs("}\n", out);
}

void pxg_repro_print_program(FILE *out, const pxg_repro *repro) {
    const pxg_options *options = &repro->planned->settings.options;
    const json_t *passes = json_object_get(repro->launch, "passes");
    const json_t *buffers = json_object_get(repro->launch, "buffers");
    char *build_options =
        pxg_format("%s %s", pxg_json_text(repro->launch, "options"), options->build_options);
    fprintf(out, "%s\n/* ---- The case ---- */\n", pxg_repro_standalone);
    pxg_repro_print_frames(out, json_object_get(repro->launch, "frames"),
                           (pxg_memory)options->memory);
    print_kernels(out, build_options, passes, buffers);
    print_launch(out, passes);
    print_release(out, json_array_size(passes), json_array_size(buffers));
    print_description(out, repro);
    free(build_options);
}
