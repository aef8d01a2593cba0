/* Runs one OpenCL kernel on fixed data and checks the result. Written by `pixelgate repro`.
 *
 *     cc -std=c99 -g repro.c -o repro -lOpenCL && ./repro
 *
 * The first part is the same for every case. This case's own calls are at the end of the file. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_RIGHT = 0, EXIT_WRONG = 1, EXIT_ERROR = 3 };
enum { MAX_LISTED = 64, TEXT_BYTES = 1024 };

/* An image and the bytes around it: guard, offset, rows and their padding, guard. */
typedef struct {
    const char *name;
    const char *file; /* the rows without padding: an input's, or the expected output's */
    size_t width, height, channels;
    size_t element_bytes;
    cl_channel_type type;
    size_t start, pitch; /* in bytes: up to the first element, and from row to row */
    size_t bytes;        /* of the whole frame */

    unsigned char *content; /* of `file` */
    unsigned char *host;
    cl_mem whole;    /* the buffer with its guards, or the image object */
    cl_mem argument; /* what kernels get */
    cl_mem staging;  /* pinned memory, mapped at `host` */
} frame;

/* What fills the device's output frame, the host's output rows and the input frames before a run.
 */
typedef struct {
    unsigned char device, host, input;
} poison;

typedef struct {
    const char *id;
    const char *platform, *device, *driver;
    long index;     /* among the devices of that name */
    frame **frames; /* the inputs, then the output */
    size_t input_count;
    poison poisons[2]; /* runs take turns */
    int shares_memory; /* the host's memory is the buffer's: CL_MEM_USE_HOST_PTR */
    int exact;         /* otherwise an element passes if any of the next three holds */
    float absolute, relative;
    float of_binade;        /* a share of the power of two at or below the expected value */
    double bias;            /* the largest mean signed error; negative when unchecked */
    const char *allowances; /* NULL, or a file of floats: a further bound for each element */
} description;

/* The case. */
extern const description the_case;
void create_memory(void);
void create_kernels(void);
void store_frames(void);
void upload_inputs(void);
void launch(void);
void download_output(void);
void fetch_frames(void);
void release_kernels(void);
void release_memory(void);

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static const char *extra_options = "";
static const float *allowances;

/* For the latest call's results. */
cl_int code;
cl_event event;

static void give_up(const char *what, const char *detail) {
    printf("ERROR: %s%s\n", what, detail);
    exit(EXIT_ERROR);
}

static void check(cl_int result, const char *call, int line) {
    if (result != CL_SUCCESS) {
        printf("ERROR: %.*s gave %d, in line %d\n", (int)strcspn(call, "("), call, result, line);
        exit(EXIT_ERROR);
    }
}

/* A failed command shows in its event alone: clFinish may well succeed. */
void check_event(cl_event ended, const char *call, int line) {
    cl_int status = CL_COMPLETE;
    cl_command_queue used = NULL;
    check(clGetEventInfo(ended, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL),
          "clGetEventInfo", line);
    check(status, call, line);
    check(clGetEventInfo(ended, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &used, NULL),
          "clGetEventInfo", line);
    if (used != queue) {
        give_up("the command ran on another queue: ", call);
    }
    check(clReleaseEvent(ended), "clReleaseEvent", line);
}

/* CL checks a call that returns its code, and MAKE one that leaves it in `code`. */
#define CL(call) check(call, #call, __LINE__)
#define MAKE(result, call) ((result) = (call), check(code, #call, __LINE__))
#define ENDED(event) check_event(event, "the command's event", __LINE__)
#define WAIT() (CL(clFinish(queue)), ENDED(event))
#define XY(x, y) ((size_t[]){x, y})
#define XYZ(x, y, z) ((size_t[]){x, y, z})

/* Page-aligned, between two pages that cannot be touched. */
unsigned char *allocate(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = (bytes / page + (bytes % page > 0)) * page;
    unsigned char *all =
        mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + page, usable, PROT_READ | PROT_WRITE) != 0) {
        give_up("out of memory", "");
    }
    return all + page;
}

static FILE *open_file(const char *name) {
    FILE *file = fopen(name, "rb");
    if (!file) {
        give_up("run this in the folder that holds ", name);
    }
    return file;
}

unsigned char *load(const char *name, size_t bytes) {
    FILE *file = open_file(name);
    unsigned char *content = allocate(bytes + 1);
    if (fread(content, 1, bytes + 1, file) != bytes) {
        give_up("this file has the wrong size: ", name);
    }
    fclose(file);
    return content;
}

void copy_rows(unsigned char *to, size_t to_pitch, const unsigned char *from, size_t from_pitch,
               size_t bytes, size_t rows) {
    for (size_t y = 0; y < rows; y++) {
        memcpy(to + y * to_pitch, from + y * from_pitch, bytes);
    }
}

/* kernel.cl is read afresh, so that it can be edited. */
cl_program build(const char *case_options) {
    FILE *file = open_file("kernel.cl");
    fseek(file, 0, SEEK_END);
    const char *source = (const char *)load("kernel.cl", (size_t)ftell(file));
    fclose(file);
    char *options = (char *)allocate(strlen(case_options) + strlen(extra_options) + 2);
    sprintf(options, "%s%s%s", case_options, *extra_options ? " " : "", extra_options);
    printf("build: %s\n", options);

    cl_program program = NULL;
    MAKE(program, clCreateProgramWithSource(context, 1, &source, NULL, &code));
    code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        size_t bytes = 0;
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
        char *log = (char *)allocate(bytes + 1);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        puts(log);
    }
    check(code, "clBuildProgram", __LINE__);
    return program;
}

/* Takes device number `index` of those whose names hold the texts, and lists those passed over. */
static void find_device(const char *platform_text, const char *device_text, long index) {
    cl_platform_id platforms[MAX_LISTED];
    cl_uint platform_count = 0;
    CL(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MAX_LISTED; p++) {
        char platform_name[TEXT_BYTES] = "";
        cl_device_id devices[MAX_LISTED];
        cl_uint device_count = 0;
        platform = platforms[p];
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, TEXT_BYTES - 1, platform_name, NULL);
        if (!strstr(platform_name, platform_text)) {
            printf("passing over the platform %s\n", platform_name);
            continue;
        }
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &device_count);
        for (cl_uint d = 0; d < device_count && d < MAX_LISTED; d++) {
            char name[TEXT_BYTES] = "";
            char driver[TEXT_BYTES] = "";
            device = devices[d];
            clGetDeviceInfo(device, CL_DEVICE_NAME, TEXT_BYTES - 1, name, NULL);
            clGetDeviceInfo(device, CL_DRIVER_VERSION, TEXT_BYTES - 1, driver, NULL);
            if (strstr(name, device_text) && index-- == 0) {
                printf("device: %s (%s, driver %s)\n", name, platform_name, driver);
                if (!strstr(driver, the_case.driver)) {
                    printf("the case was made on driver %s\n", the_case.driver);
                }
                return;
            }
            printf("passing over the device %s\n", name);
        }
    }
    give_up("no such device; choose one with --platform TEXT or --device TEXT", "");
}

static void open_device(void) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_device_id used = NULL;
    MAKE(context, clCreateContext(properties, 1, &device, NULL, NULL, &code));
    MAKE(queue, clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code));
    CL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &used, NULL));
    if (used != device) {
        give_up("the driver made the queue on another device", "");
    }
}

static size_t row_bytes(const frame *image) {
    return image->width * image->channels * image->element_bytes;
}

static double value_at(const unsigned char *element, const frame *image) {
    union {
        cl_uchar u8;
        cl_ushort u16;
        cl_short s16;
        cl_uint u32;
        cl_float f32;
    } value = {0};
    memcpy(&value, element, image->element_bytes);
    switch (image->type) {
    case CL_UNSIGNED_INT8:
        return value.u8;
    case CL_UNSIGNED_INT16:
        return value.u16;
    case CL_SIGNED_INT16:
        return value.s16;
    case CL_UNSIGNED_INT32:
        return value.u32;
    default:
        return value.f32;
    }
}

static float magnitude(float value) {
    return value < 0 ? -value : value;
}

static int is_tolerated(double expected, double actual) {
    union {
        float value;
        cl_uint bits;
    } binade = {(float)expected};
    binade.bits &= 0x7F800000U; /* the exponent alone */
    float error = magnitude((float)(actual - expected));
    if (!isfinite(error)) {
        return actual == expected || (isnan(actual) && isnan(expected));
    }
    return error <= the_case.absolute || error <= the_case.relative * magnitude((float)expected) ||
           error <= the_case.of_binade * binade.value ||
           (actual == 0 && binade.value == 0); /* a flushed denormal */
}

/* A mean error counts when it is beyond the allowed bias by more than chance explains. */
static int is_biased(double error_sum, double largest_error, double elements) {
    enum { FEWEST_ELEMENTS = 4096, MARGIN = 6 };
    double mean = error_sum / elements;
    double excess = (mean < 0 ? -mean : mean) - the_case.bias;
    double chance = MARGIN * largest_error;
    if (the_case.bias < 0 || elements < FEWEST_ELEMENTS || excess <= 0 ||
        excess * excess * elements <= chance * chance) {
        return 0;
    }
    printf("WRONG: the mean error of %+.3g is beyond the bias of %g allowed\n", mean,
           the_case.bias);
    return 1;
}

/* Compares the host's rows with the frame's file. */
static int rows_are_wrong(const frame *image, int exact) {
    size_t size = image->element_bytes;
    size_t row_elements = image->width * image->channels;
    size_t elements = row_elements * image->height;
    size_t count = 0;
    char first[TEXT_BYTES] = "";
    double error_sum = 0;
    float largest_error = 0;
    for (size_t i = 0; i < elements; i++) {
        size_t y = i / row_elements;
        size_t in_row = i % row_elements;
        const unsigned char *found = image->host + image->start + y * image->pitch + in_row * size;
        if (memcmp(found, image->content + i * size, size) == 0) {
            continue;
        }
        double expected = value_at(image->content + i * size, image);
        double actual = value_at(found, image);
        float error = magnitude((float)(actual - expected));
        int allowed = !exact && allowances && (error <= allowances[i] || isinf(allowances[i]));
        if (exact || !(allowed || is_tolerated(expected, actual))) {
            if (count++ == 0) {
                sprintf(first, "x=%zu y=%zu channel=%zu: expected %.9g, got %.9g",
                        in_row / image->channels, y, in_row % image->channels, expected, actual);
            }
        } else if (isfinite(error)) {
            error_sum += (double)actual - expected;
            largest_error = error > largest_error ? error : largest_error;
        }
    }
    if (count > 0) {
        printf("WRONG: %zu of %zu elements of the %s; the first at %s\n", count, elements,
               image->name, first);
    }
    return count > 0 || (!exact && is_biased(error_sum, largest_error, (double)elements));
}

/* Every byte outside the rows must still be `filling`. */
static int guards_are_wrong(const frame *image, unsigned char filling) {
    size_t count = 0;
    size_t first = 0;
    size_t first_gap = 0;
    for (size_t gap = 0; gap <= image->height; gap++) { /* gap N lies before row N */
        size_t from = gap == 0 ? 0 : image->start + (gap - 1) * image->pitch + row_bytes(image);
        size_t end = gap == image->height ? image->bytes : image->start + gap * image->pitch;
        for (size_t at = from; at < end; at++) {
            if (image->host[at] != filling && count++ == 0) {
                first = at;
                first_gap = gap;
            }
        }
    }
    if (count > 0) {
        printf("WRONG: %zu bytes written outside the %s; the first at byte %zu, %s row %zu\n",
               count, image->name, first, first_gap ? "after" : "before",
               first_gap ? first_gap - 1 : 0);
    }
    return count > 0;
}

static int run_is_wrong(long run) {
    poison filling = the_case.poisons[run % 2];
    frame **inputs = the_case.frames;
    frame *output = the_case.frames[the_case.input_count];

    printf("run %ld: upload\n", run + 1);
    for (size_t i = 0; i < the_case.input_count; i++) {
        memset(inputs[i]->host, filling.input, inputs[i]->bytes);
    }
    memset(output->host, filling.device, output->bytes);
    store_frames();
    for (size_t i = 0; i < the_case.input_count; i++) {
        const frame *in = inputs[i];
        copy_rows(in->host + in->start, in->pitch, in->content, row_bytes(in), row_bytes(in),
                  in->height);
    }
    for (size_t y = 0; !the_case.shares_memory && y < output->height; y++) {
        memset(output->host + output->start + y * output->pitch, filling.host, row_bytes(output));
    }
    upload_inputs();

    printf("run %ld: launch\n", run + 1);
    launch();
    printf("run %ld: download\n", run + 1);
    download_output();
    int wrong = rows_are_wrong(output, the_case.exact);

    printf("run %ld: check the guards and the inputs\n", run + 1);
    fetch_frames();
    wrong |= guards_are_wrong(output, filling.device);
    for (size_t i = 0; i < the_case.input_count; i++) {
        wrong |= rows_are_wrong(inputs[i], 1);
        wrong |= guards_are_wrong(inputs[i], filling.input);
    }
    return wrong;
}

static long read_number(const char *text, long least) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least) {
        give_up("this is no valid count: ", text);
    }
    return number;
}

/* Chooses the device, and returns the number of runs. */
static long read_arguments(char **arguments) {
    enum { PLATFORM, DEVICE, INDEX, OPTIONS, RUNS, COUNT };
    const char *names[COUNT] = {"--platform", "--device", "--index", "--options", "--runs"};
    const char *values[COUNT] = {"", "", "", "", "2"};
    for (; *arguments; arguments += 2) {
        int known = 0;
        while (known < COUNT && strcmp(arguments[0], names[known]) != 0) {
            known++;
        }
        if (known == COUNT || !arguments[1]) {
            give_up("usage: repro [--platform TEXT] [--device TEXT] [--index N] ",
                    "[--options BUILD-OPTIONS] [--runs N]");
        }
        values[known] = arguments[1];
    }
    if (*values[PLATFORM] || *values[DEVICE]) {
        find_device(values[PLATFORM], values[DEVICE],
                    *values[INDEX] ? read_number(values[INDEX], 0) : 0);
    } else {
        find_device(the_case.platform, the_case.device,
                    *values[INDEX] ? read_number(values[INDEX], 0) : the_case.index);
    }
    extra_options = values[OPTIONS];
    return read_number(values[RUNS], 1);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0); /* after a crash or in a hang, the last line says where */
    printf("case: %s\n", the_case.id);
    long runs = read_arguments(argv + (argc > 0));
    open_device();
    for (size_t i = 0; i <= the_case.input_count; i++) {
        frame *image = the_case.frames[i];
        image->content = load(image->file, row_bytes(image) * image->height);
        if (i == the_case.input_count && the_case.allowances) {
            allowances = (float *)load(the_case.allowances, row_bytes(image) * image->height);
        }
    }
    create_memory();
    create_kernels();
    for (long run = 0; run < runs; run++) {
        if (run_is_wrong(run)) {
            return EXIT_WRONG;
        }
    }
    puts("release");
    release_kernels();
    release_memory();
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseContext(context));
    puts("PASS");
    return EXIT_RIGHT;
}
