/* The pack interface. A pack is a shared object that exports `pxg_pack_exported`: a list of
 * operations, each with a reference and, if it likes, tuned CPU code and an OpenCL launch plan. */
#ifndef PIXELGATE_PACK_H
#define PIXELGATE_PACK_H

#include <pixelgate/core.h>
#include <pixelgate/launch.h>

/* Rises with any change to the layout or meaning of what this header declares. */
enum { PXG_PACK_VERSION = 2 };

enum { PXG_MAX_PARAMS = 8, PXG_MAX_NUMBERS = 1024 };

typedef enum {
    PXG_PARAM_INTEGER, /* `number`, whole, from `minimum` to `maximum` */
    PXG_PARAM_REAL,    /* `number`, from `minimum` to `maximum` */
    PXG_PARAM_CHOICE,  /* `choice`, an index into `choices` */
    PXG_PARAM_SIZE,    /* `width` and `height`; a spec gives WxH, or a percentage of the input */
    /* `width` numbers from `minimum` to `maximum`, at pxg_param_numbers. A spec gives [1, 2, 3]. */
    PXG_PARAM_LIST,
    PXG_PARAM_MATRIX, /* the same in `height` rows: [[1, 2], [3, 4]] */
} pxg_param_kind;

/* Drives parsing, defaults and help, so an operation sees only values that are in range. */
typedef struct {
    const char *name;
    const char *help;
    pxg_param_kind kind;
    const char *default_text; /* as a spec would write it */
    double minimum;
    double maximum;
    const char *const *choices; /* ends with NULL */
} pxg_param;

typedef struct {
    double number;
    int32_t choice;
    int32_t width;
    int32_t height;
    int32_t first_number; /* where a list or a matrix starts in the problem's `numbers` */
    int32_t number_count;
} pxg_value;

typedef struct {
    pxg_shape input;                  /* of every input */
    pxg_value params[PXG_MAX_PARAMS]; /* in the order of the operation's `params` */
    double numbers[PXG_MAX_NUMBERS];
} pxg_problem;

/* The numbers of a list, or of a matrix row by row. */
static inline const double *pxg_param_numbers(const pxg_problem *problem, size_t param) {
    return problem->numbers + problem->params[param].first_number;
}

/* How far an element may lie from the reference. It passes if any bound holds; zeros mean exact. */
typedef struct {
    double absolute;
    double relative;
    double ulps;
    double of_input_peak; /* an absolute bound, as a share of the largest input magnitude */
    bool by_element;      /* for f32: the reference fills the call's `allowances` */
} pxg_bound;

/* Arrives with the input's shape and an exact bound. */
typedef struct {
    pxg_shape output;
    pxg_bound bound;
    double flops; /* of one call, where arithmetic is the point: reports then give GFLOP/s */
    /* Optional, for pipelines of floats: the most by which the output can magnify the input's
     * largest error, or its largest magnitude. 1 for a mean. */
    double gain;
} pxg_description;

typedef struct {
    const pxg_problem *problem;
    pxg_image inputs[PXG_MAX_INPUTS];
    pxg_image output;
    const void *tables; /* from the pxg_cpu_code */
    void *scratch;      /* this thread's own: 64-byte aligned, content undefined */
    /* Shaped like the output: an absolute bound for each element, where infinity admits any value.
     * `data` is set only while a reference makes the expected output of a `by_element` bound. */
    pxg_image allowances;
} pxg_call;

/* Computes output rows [first, end) and writes nothing else. Ranges run at once on many threads,
 * and the result must not depend on how the rows were split. */
typedef void pxg_rows_function(const pxg_call *call, int32_t first, int32_t end);

/* Adds what one range left in `call->scratch` to the output, or with `first` writes it there. */
typedef void pxg_gather_function(const pxg_call *call, bool first);

/* Arrives zeroed. */
typedef struct {
    pxg_rows_function *rows;
    /* Optional, and makes this a reduction: `rows` then gets ranges of the input's rows and leaves
     * each one's result in its scratch, and `gather` is called for each range, in their order. */
    pxg_gather_function *gather;
    /* Optional, for work that rows would share out badly: ranges are then of this many parts, and
     * they and `rows_per_thread` mean what the code likes. */
    int32_t parts;
    /* Optional, for a reference: the same output without the work, as from a closed form. It makes
     * the expected output, and `rows` is what gets timed. */
    pxg_rows_function *shortcut;
    void *tables; /* NULL or one block from malloc or aligned_alloc, which the caller frees */
    size_t scratch_bytes;
    int32_t rows_per_thread; /* fewer rows than this do not repay waking another thread */
} pxg_cpu_code;

typedef enum {
    PXG_ISA_BASELINE,
    PXG_ISA_AVX2,   /* with FMA */
    PXG_ISA_AVX512, /* F, BW, DQ and VL */
    PXG_ISA_NEON,
    PXG_ISA_COUNT,
} pxg_isa;

/* The hooks after `describe` see only problems that it accepted. */
typedef struct {
    const char *name;
    const char *help;
    pxg_param params[PXG_MAX_PARAMS]; /* ends at the first without a name */
    size_t input_count;
    unsigned types;    /* PXG_BIT of each pxg_type taken */
    unsigned channels; /* PXG_BIT of each channel count taken */
    pxg_type usual_type;
    int32_t usual_channels;

    /* Optional. Refuses what the tables above cannot, and states the output. Must be quick. */
    pxg_status (*describe)(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error);
    /* The definition in its plainest loops. */
    pxg_status (*reference)(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error);
    /* Optional. Tuned code that needs no more than `isa`. */
    pxg_status (*cpu)(const pxg_problem *problem, pxg_isa isa, pxg_cpu_code *code,
                      pxg_error *error);
    /* Optional. */
    pxg_status (*opencl)(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error);
} pxg_operation;

#define PXG_ALL_TYPES (PXG_BIT(PXG_U8) | PXG_BIT(PXG_U16) | PXG_BIT(PXG_F32))
#define PXG_ALL_CHANNELS (PXG_BIT(1) | PXG_BIT(2) | PXG_BIT(3) | PXG_BIT(4))

typedef struct {
    uint32_t version;                       /* PXG_PACK_VERSION; first in every version */
    const pxg_operation *const *operations; /* ends with NULL */
} pxg_pack;

extern PXG_EXPORT const pxg_pack pxg_pack_exported;

static inline pxg_status pxg_operation_describe(const pxg_operation *operation,
                                                const pxg_problem *problem,
                                                pxg_description *description, pxg_error *error) {
    memset(description, 0, sizeof *description);
    description->output = problem->input;
    return operation->describe ? operation->describe(problem, description, error) : PXG_OK;
}

#endif
