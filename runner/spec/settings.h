/* The values of a spec's keys for one workload, after sweeps and defaults. */
#ifndef PXG_SPEC_SETTINGS_H
#define PXG_SPEC_SETTINGS_H

#include <jansson.h>
#include <pixelgate/backend.h>

/* A count that the spec leaves to the runner. */
enum { PXG_AUTO = -1 };

/* The phases that `gate` can name. */
typedef enum {
    PXG_PHASE_KERNEL,
    PXG_PHASE_UPLOAD,
    PXG_PHASE_DOWNLOAD,
    PXG_PHASE_BUILD,
    PXG_PHASE_COUNT,
} pxg_phase;

typedef enum { PXG_CACHE_WARM, PXG_CACHE_COLD } pxg_cache;

/* As specs write them; each ends with NULL. */
extern const char *const pxg_phase_names[];
extern const char *const pxg_type_names[];
extern const char *const pxg_isa_names[];

typedef struct {
    bool stated; /* otherwise the operation's own bound holds */
    pxg_bound bound;
    double bias; /* the largest mean signed error; negative when unchecked */
} pxg_tolerance;

/* Strings and JSON values are borrowed from the suite, or from the JSON that they were read from.
 */
typedef struct {
    const char *name;
    const char *operation;
    json_t *params; /* every parameter by name, with defaults filled in and percentages resolved */
    json_t *steps;  /* NULL, or [{operation, params}], in which a percentage stays one */
    pxg_shape shape;
    const char *input; /* a pattern's name, or an absolute path */
    int64_t seed;
    const char *golden; /* the absolute path of the expected output, or NULL */
    int32_t warmup;     /* or PXG_AUTO */
    int32_t iterations; /* or PXG_AUTO */
    int32_t rounds;     /* or PXG_AUTO */
    int32_t soak;       /* further checked runs */
    json_t *backends;   /* an array of selectors; NULL when the spec names none */
    bool allow_absent;  /* those selectors need not match a target */
    json_t
        *packs; /* stays NULL: the key acts while a spec is read, and decides a workload's pack */
    pxg_options options;
    json_t *kernel;      /* a description with its program (kernel/description.h), or NULL */
    int32_t row_padding; /* elements after each row */
    int32_t offset;      /* elements before the first row */
    bool guards;
    int32_t cache; /* a pxg_cache */
    pxg_tolerance tolerance;
    double threshold; /* 0.05 for 5% */
    unsigned gate;    /* PXG_BIT of each pxg_phase */
    double timeout_s;
} pxg_settings;

static inline bool pxg_settings_input_is_file(const pxg_settings *settings) {
    return settings->input[0] == '/';
}

typedef enum {
    PXG_KEYS_DATA = 1, /* decide the input and the expected output: operation, params, size... */
    PXG_KEYS_PLACEMENT = 2, /* decide what is measured: threads, isa, memory, variant, layout */
    PXG_KEYS_LAUNCH = 4,    /* part of the code under test: local_size, build_options, kernel */
    PXG_KEYS_OTHER = 8,     /* name, backends, tolerance and the timing keys */
    PXG_KEYS_ALL = 15,
} pxg_key_groups;

/* A new object with the keys of `groups`, by their spec names. Keys at their default are left out,
 * so that a key added by a later release changes no stored hash. */
json_t *pxg_settings_to_json(const pxg_settings *settings, unsigned groups);

/* The inverse: sets every key of `groups`, to its default where `object` lacks it, and leaves the
 * other fields. Fails on a key or value that this release does not know. */
pxg_status pxg_settings_from_json(json_t *object, unsigned groups, pxg_settings *settings,
                                  pxg_error *error);

#endif
