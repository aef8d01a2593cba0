#include "harness.h"

#include <float.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON = 0xFF, SCRATCH_ALIGNMENT = 64, LONGEST_RUN = 40 };

typedef struct {
    size_t offset_elements;
    size_t padding_elements;
    bool at_end; /* the last element touches the unreadable page, rather than the first */
    int32_t rows_per_range;
} arrangement;

static const arrangement arrangements[] = {
    {0, 0, false, INT32_MAX},
    {0, 0, true, 1},
    {1, 3, false, 5},
    {0, 7, true, 2},
};

/* Poisoned pages between two that cannot be touched. */
typedef struct {
    unsigned char *start;
    size_t bytes;
} fenced;

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static fenced fenced_open(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    bytes = round_up(bytes, page);
    unsigned char *map =
        mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(map != MAP_FAILED);
    ck_assert_int_eq(mprotect(map + page, bytes, PROT_READ | PROT_WRITE), 0);
    memset(map + page, POISON, bytes);
    return (fenced){map + page, bytes};
}

static void fenced_close(fenced memory) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    munmap(memory.start - page, memory.bytes + 2 * page);
}

static pxg_image place(pxg_shape shape, arrangement layout, fenced *memory) {
    size_t element_bytes = pxg_type_bytes(shape.type);
    size_t pitch = pxg_shape_row_bytes(shape) + layout.padding_elements * element_bytes;
    size_t span = pitch * (size_t)(shape.height - 1) + pxg_shape_row_bytes(shape);
    size_t offset = layout.offset_elements * element_bytes;
    *memory = fenced_open(offset + span);
    return (pxg_image){shape, pitch,
                       memory->start + (layout.at_end ? memory->bytes - span : offset)};
}

/* Moves rows [first, end) to `result`, leaving poison. */
static void take_rows(const pxg_image *output, int32_t first, int32_t end, pxg_image *result) {
    for (int32_t y = first; y < end; y++) {
        memcpy(pxg_image_row(result, y), pxg_image_row(output, y), result->pitch_bytes);
        memset(pxg_image_row(output, y), POISON, result->pitch_bytes);
    }
}

static bool is_poison(fenced memory) {
    return memory.start[0] == POISON &&
           memcmp(memory.start, memory.start + 1, memory.bytes - 1) == 0;
}

static pxg_image place_input(const pxg_image *input, arrangement layout, fenced *memory) {
    pxg_image placed = place(input->shape, layout, memory);
    for (int32_t y = 0; y < input->shape.height; y++) {
        memcpy(pxg_image_row(&placed, y), pxg_image_row(input, y),
               pxg_shape_row_bytes(input->shape));
    }
    ck_assert_int_eq(mprotect(memory->start, memory->bytes, PROT_READ), 0);
    return placed;
}

static pxg_image execute(const pxg_cpu_code *code, const pxg_problem *problem, pxg_shape shape,
                         const pxg_image *inputs, size_t input_count, arrangement layout,
                         pxg_image allowances) {
    fenced sources[PXG_MAX_INPUTS];
    fenced target;
    size_t scratch_bytes = round_up(code->scratch_bytes, SCRATCH_ALIGNMENT);
    fenced scratch = fenced_open(scratch_bytes + 1);
    pxg_call call = {
        .problem = problem,
        .output = place(shape, layout, &target),
        .tables = code->tables,
        .scratch = scratch.start + scratch.bytes - scratch_bytes,
        .allowances = allowances,
    };
    for (size_t i = 0; i < input_count; i++) {
        call.inputs[i] = place_input(&inputs[i], layout, &sources[i]);
    }

    pxg_image result = pxg_test_image(shape, NULL);
    bool by_rows = !code->gather && code->parts == 0;
    int32_t count = code->parts ? code->parts : code->gather ? problem->input.height : shape.height;
    /* Rows go last to first, so that none can lean on the one before. */
    for (int32_t done = 0; done < count;) {
        int32_t length =
            count - done < layout.rows_per_range ? count - done : layout.rows_per_range;
        int32_t first = code->gather ? done : count - done - length;
        memset(call.scratch, POISON, scratch_bytes);
        code->rows(&call, first, first + length);
        if (code->gather) {
            code->gather(&call, first == 0);
        } else if (by_rows) {
            take_rows(&call.output, first, first + length, &result);
        }
        done += length;
    }
    if (!by_rows) {
        take_rows(&call.output, 0, shape.height, &result);
    }
    ck_assert_msg(is_poison(target), "a byte outside the row range was written");
    for (size_t i = 0; i < input_count; i++) {
        fenced_close(sources[i]);
    }
    fenced_close(target);
    fenced_close(scratch);
    return result;
}

static pxg_description describe(const pxg_operation *operation, const pxg_problem *problem) {
    pxg_description description;
    pxg_error error;
    ck_assert_msg(pxg_operation_describe(operation, problem, &description, &error) == PXG_OK, "%s",
                  error.message);
    return description;
}

static const pxg_image no_allowances;

static pxg_image run_reference(const pxg_operation *operation, pxg_problem problem,
                               const pxg_image *input, pxg_image allowances) {
    problem.input = input->shape;
    pxg_shape shape = describe(operation, &problem).output;
    pxg_cpu_code code = {0};
    pxg_error error;
    ck_assert_msg(operation->reference(&problem, &code, &error) == PXG_OK, "%s", error.message);
    pxg_image result =
        execute(&code, &problem, shape, input, operation->input_count, arrangements[2], allowances);
    free(code.tables);
    return result;
}

pxg_image pxg_test_reference(const pxg_operation *operation, pxg_problem problem,
                             const pxg_image *input) {
    return run_reference(operation, problem, input, no_allowances);
}

pxg_image pxg_test_cpu(const pxg_operation *operation, pxg_problem problem, pxg_isa isa,
                       const pxg_image *input) {
    problem.input = input->shape;
    pxg_shape shape = describe(operation, &problem).output;
    pxg_cpu_code code = {0};
    pxg_error error;
    ck_assert_msg(operation->cpu(&problem, isa, &code, &error) == PXG_OK, "%s", error.message);
    pxg_image result = execute(&code, &problem, shape, input, operation->input_count,
                               arrangements[0], no_allowances);
    for (size_t i = 1; i < PXG_COUNT(arrangements); i++) {
        pxg_image other = execute(&code, &problem, shape, input, operation->input_count,
                                  arrangements[i], no_allowances);
        ck_assert_msg(memcmp(result.data, other.data, pxg_shape_bytes(shape)) == 0,
                      "%dx%dx%d type %d, isa %d: arrangement %zu changes the output", shape.width,
                      shape.height, shape.channels, shape.type, isa, i);
        free(other.data);
    }
    free(code.tables);
    return result;
}

static size_t element_count(pxg_shape shape) {
    return pxg_shape_row_elements(shape) * (size_t)shape.height;
}

static double largest_magnitude(const pxg_image *image) {
    double largest = 0;
    for (int32_t y = 0; y < image->shape.height; y++) {
        for (size_t i = 0; i < pxg_shape_row_elements(image->shape); i++) {
            double value = pxg_element_get(pxg_image_row(image, y), image->shape.type, i);
            largest = fmax(largest, fabs(value));
        }
    }
    return largest;
}

typedef struct {
    pxg_image image;
    pxg_image allowances; /* zeros unless the bound is by element */
    double absolute;
    double relative;
} expectation;

static expectation expect(const pxg_operation *operation, pxg_problem problem,
                          const pxg_image *input) {
    problem.input = input->shape;
    pxg_description description = describe(operation, &problem);
    pxg_bound bound = description.bound;
    description.output.type = PXG_F32;
    pxg_image allowances = pxg_test_image(description.output, NULL);
    return (expectation){
        run_reference(operation, problem, input, bound.by_element ? allowances : no_allowances),
        allowances, fmax(bound.absolute, bound.of_input_peak * largest_magnitude(input)),
        fmax(bound.relative, bound.ulps * FLT_EPSILON)};
}

static void expectation_free(expectation *expected) {
    free(expected->image.data);
    free(expected->allowances.data);
}

static bool is_within(const pxg_image *actual, const expectation *expected, size_t index) {
    double got = pxg_element_get(actual->data, actual->shape.type, index);
    double wanted = pxg_element_get(expected->image.data, actual->shape.type, index);
    double allowance = pxg_element_get(expected->allowances.data, PXG_F32, index);
    return isinf(allowance) || fabs(got - wanted) <= fmax(fmax(expected->absolute, allowance),
                                                          expected->relative * fabs(wanted));
}

size_t pxg_test_count_wrong(const pxg_operation *operation, pxg_problem problem,
                            const pxg_image *input, const pxg_image *actual) {
    expectation expected = expect(operation, problem, input);
    size_t count = 0;
    for (size_t i = 0; i < element_count(expected.image.shape); i++) {
        count += !is_within(actual, &expected, i);
    }
    expectation_free(&expected);
    return count;
}

static void assert_within(const pxg_image *actual, const expectation *expected, pxg_isa isa) {
    pxg_shape shape = actual->shape;
    for (size_t i = 0; i < element_count(shape); i++) {
        if (!is_within(actual, expected, i)) {
            ck_abort_msg("%dx%dx%d type %d, isa %d: element %zu of row %zu is %.9g, not %.9g",
                         shape.width, shape.height, shape.channels, shape.type, isa,
                         i % pxg_shape_row_elements(shape), i / pxg_shape_row_elements(shape),
                         pxg_element_get(actual->data, shape.type, i),
                         pxg_element_get(expected->image.data, shape.type, i));
        }
    }
}

void pxg_test_cpu_matches_reference(const pxg_operation *operation, pxg_problem problem,
                                    const pxg_image *input) {
    expectation expected = expect(operation, problem, input);
    for (pxg_isa isa = PXG_ISA_BASELINE; isa < PXG_ISA_COUNT; isa++) {
        if (pxg_test_isa_available(isa)) {
            pxg_image actual = pxg_test_cpu(operation, problem, isa, input);
            assert_within(&actual, &expected, isa);
            free(actual.data);
        }
    }
    expectation_free(&expected);
}

void pxg_test_cpu_matches_at_sizes(const pxg_operation *operation, pxg_problem problem,
                                   pxg_type type) {
    static const int32_t widths[] = {1, 2, 3, 5, 8, 15, 17, 31, 33, 63, 64, 65, 86, 129, 257, 513};
    for (int32_t i = 0; i < (int32_t)PXG_COUNT(widths) * PXG_MAX_CHANNELS; i++) {
        pxg_shape shape = {widths[i / PXG_MAX_CHANNELS], 1 + i % 11, 1 + i % PXG_MAX_CHANNELS,
                           type};
        pxg_image input = pxg_test_noise(shape, (uint32_t)i);
        pxg_test_cpu_matches_reference(operation, problem, &input);
        free(input.data);
    }
}

bool pxg_test_isa_available(pxg_isa isa) {
#if defined(__x86_64__)
    if (isa == PXG_ISA_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    }
    if (isa == PXG_ISA_AVX512) {
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
    }
#elif defined(__aarch64__)
    if (isa == PXG_ISA_NEON) {
        return true;
    }
#endif
    return isa == PXG_ISA_BASELINE;
}

double pxg_test_peak(pxg_type type) {
    static const double peaks[PXG_TYPE_COUNT] = {UINT8_MAX, UINT16_MAX, 1};
    return peaks[type];
}

double pxg_test_at(const pxg_image *image, int32_t x, int32_t y, int32_t channel) {
    size_t index = (size_t)x * (size_t)image->shape.channels + (size_t)channel;
    return pxg_element_get(pxg_image_row(image, y), image->shape.type, index);
}

double pxg_test_near(const pxg_image *image, int32_t x, int32_t y, int32_t channel) {
    return pxg_test_at(image, (int32_t)fmin(fmax(x, 0), image->shape.width - 1),
                       (int32_t)fmin(fmax(y, 0), image->shape.height - 1), channel);
}

pxg_image pxg_test_image(pxg_shape shape, const double *values) {
    pxg_image image = {shape, pxg_shape_row_bytes(shape), calloc(pxg_shape_bytes(shape), 1)};
    ck_assert_ptr_nonnull(image.data);
    for (size_t i = 0; values && i < element_count(shape); i++) {
        pxg_element_set(image.data, shape.type, i, values[i]);
    }
    return image;
}

/* In [0, 1): the high half of a 64-bit linear congruential generator. */
static double next_share(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 32U), -32);
}

pxg_image pxg_test_noise(pxg_shape shape, uint32_t seed) {
    pxg_image image = pxg_test_image(shape, NULL);
    uint64_t state = seed;
    for (size_t i = 0; i < element_count(shape); i++) {
        double share = next_share(&state);
        double level = floor(share * (pxg_test_peak(shape.type) + 1));
        pxg_element_set(image.data, shape.type, i, shape.type == PXG_F32 ? 2 * share - 1 : level);
    }
    return image;
}

pxg_image pxg_test_unsigned_noise(pxg_shape shape, uint32_t seed) {
    pxg_image image = pxg_test_noise(shape, seed);
    for (size_t i = 0; i < element_count(shape); i++) {
        ((float *)image.data)[i] = fabsf(((float *)image.data)[i]);
    }
    return image;
}

pxg_image pxg_test_extremes(pxg_shape shape, uint32_t seed) {
    pxg_image image = pxg_test_image(shape, NULL);
    const double ends[2] = {shape.type == PXG_F32 ? -1 : 0, pxg_test_peak(shape.type)};
    uint64_t state = seed;
    size_t run = 0;
    size_t run_end = 0;
    for (size_t i = 0; i < element_count(shape); i++) {
        if (i == run_end) {
            run++;
            run_end += 1 + (size_t)(next_share(&state) * LONGEST_RUN);
        }
        pxg_element_set(image.data, shape.type, i, ends[run % 2]);
    }
    return image;
}
