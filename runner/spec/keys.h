/* The table of a workload's keys. */
#ifndef PXG_SPEC_KEYS_H
#define PXG_SPEC_KEYS_H

#include "spec/kinds.h"

/* The leading rows, which the reader itself must know. */
enum {
    PXG_KEY_NAME,
    PXG_KEY_OPERATION,
    PXG_KEY_SIZE,
    PXG_KEY_CHANNELS,
    PXG_KEY_TYPE,
    PXG_KEY_PARAMS,
    PXG_KEY_STEPS,
    PXG_KEY_INPUT,
    PXG_KEY_SEED,
    PXG_KEY_GOLDEN,
    PXG_KEY_BACKENDS,
    PXG_KEY_PACKS,
};

/* A bit for each row. */
typedef uint64_t pxg_key_mask;
enum { PXG_MAX_KEYS = 64 };
#define PXG_KEY_BIT(row) ((pxg_key_mask)1 << (row))

/* In the order of ids and of sweeps, whose last key changes fastest. */
extern const pxg_key pxg_keys[];
extern const size_t pxg_key_count;

/* The row of `name`, in any letter case; NULL with the nearest name in the error. */
const pxg_key *pxg_key_find(const char *name, pxg_error *error);

/* A new reference to the default as a spec would write it, or NULL if it varies. */
json_t *pxg_key_default(const pxg_key *key);

/* The key's help with its choices and default, to free. */
char *pxg_key_help(const pxg_key *key);

/* The keys that a backend ignores if it honours those of the JSON array `honoured`. */
pxg_key_mask pxg_keys_ignored(const json_t *honoured);

/* Every key at its default. Those without one are zero. */
const pxg_settings *pxg_settings_default(void);

void pxg_settings_set(pxg_settings *settings, const pxg_key *key, const pxg_field *field);

/* Sets the keys of `mask` to their defaults. */
void pxg_settings_reset(pxg_settings *settings, pxg_key_mask mask);

#endif
