/* The kinds of value that keys and parameters take. A value's JSON form is one that a spec could
 * write, so the same code reads specs, baselines and the workers' messages. */
#ifndef PXG_SPEC_KINDS_H
#define PXG_SPEC_KINDS_H

#include "spec/settings.h"

/* A size, or a share of the input's size. */
typedef struct {
    int32_t size[2];
    double percent; /* 0 when `size` holds */
} pxg_extent;

/* A value as pxg_settings holds it. Texts and JSON are borrowed. */
typedef union {
    int32_t count;
    int64_t integer;
    double real;
    bool flag;
    unsigned set;
    int32_t size[2];
    const char *text;
    json_t *json;
    pxg_extent extent;
    pxg_tolerance tolerance;
} pxg_field;

/* Hears of each part of a value that is wrong. */
typedef struct {
    void (*refuse)(void *context, const json_t *part, const char *cause);
    void *context;
} pxg_listener;

typedef struct pxg_key pxg_key;

/* Has either `scan`, for one word, or `read`. Both get a zeroed field. */
typedef struct {
    size_t bytes;
    bool is_list;
    pxg_status (*scan)(const pxg_key *key, const char *text, pxg_field *field, pxg_error *error);
    bool (*read)(const pxg_key *key, json_t *value, pxg_field *field, const pxg_listener *listener);
    /* A new reference, or NULL for a field that holds nothing. */
    json_t *(*write)(const pxg_key *key, const pxg_field *field);
} pxg_kind;

typedef enum { PXG_ID_NEVER, PXG_ID_STATED, PXG_ID_SWEPT } pxg_id_rule;

struct pxg_key {
    const char *name;
    const char *help;
    const pxg_kind *kind;
    size_t offset; /* in pxg_settings */
    pxg_key_groups group;
    pxg_id_rule id;
    const char *default_text; /* as a spec would write it, a list as JSON; NULL if it varies */
    double minimum;
    double maximum;
    const char *const *choices;
    const char *word; /* such as `auto`: stands for the count or choice `word_value` */
    int32_t word_value;
    bool optional_for_backends; /* a backend honours it only if its `keys` say so */
};

extern const pxg_kind pxg_kind_count;      /* `count` from minimum to maximum, or the word */
extern const pxg_kind pxg_kind_integer;    /* `integer` from minimum to maximum */
extern const pxg_kind pxg_kind_real;       /* `real` from minimum to maximum */
extern const pxg_kind pxg_kind_percentage; /* `real`: 0.05 for 5%, as are minimum and maximum */
extern const pxg_kind pxg_kind_duration;   /* `real`, in seconds */
extern const pxg_kind pxg_kind_flag;
extern const pxg_kind pxg_kind_choice; /* `count`: an index into the choices, or the word */
extern const pxg_kind pxg_kind_size;
extern const pxg_kind pxg_kind_group_size; /* `size`: WxH, N for Nx1, or the word for zeros */
extern const pxg_kind pxg_kind_extent;
extern const pxg_kind pxg_kind_text;    /* `text` of at least `minimum` bytes */
extern const pxg_kind pxg_kind_texts;   /* `json`: an array of at least one string */
extern const pxg_kind pxg_kind_set;     /* `set`: PXG_BIT of each choice */
extern const pxg_kind pxg_kind_mapping; /* `json`: any object */
extern const pxg_kind pxg_kind_list;    /* `json`: numbers from minimum to maximum */
extern const pxg_kind pxg_kind_matrix;  /* `json`: rows of those */
extern const pxg_kind pxg_kind_steps;   /* `json`: an array, whose items steps.c reads */
extern const pxg_kind pxg_kind_tolerance;
extern const pxg_kind pxg_kind_kernel; /* `json`: any object, or NULL for the word */

/* Ends with NULL. */
extern const char *const pxg_tolerance_names[];

/* Refuses `part` with the key's name followed by `cause`. Returns false. */
bool pxg_listener_tell(const pxg_listener *listener, const json_t *part, const pxg_key *key,
                       const char *cause);

/* Makes a list or a matrix the problem's parameter `param`, after those before it. */
pxg_status pxg_numbers_store(const pxg_key *key, const pxg_field *field, pxg_problem *problem,
                             size_t param, pxg_error *error);

/* Reads `value` as the key's kind. Returns whether the listener heard nothing. */
bool pxg_field_read(const pxg_key *key, json_t *value, pxg_field *field,
                    const pxg_listener *listener);

/* The same, for callers that need only one cause. */
pxg_status pxg_field_parse(const pxg_key *key, json_t *value, pxg_field *field, pxg_error *error);

#endif
