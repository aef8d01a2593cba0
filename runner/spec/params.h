/* An operation's parameters, which are read like keys. */
#ifndef PXG_SPEC_PARAMS_H
#define PXG_SPEC_PARAMS_H

#include "spec/kinds.h"

size_t pxg_param_count(const pxg_operation *operation);

/* The index of `name`, in any letter case; or -1, with the nearest name in the error if one is
 * given. */
int32_t pxg_param_find(const pxg_operation *operation, const char *name, pxg_error *error);

pxg_key pxg_param_key(const pxg_param *param);

/* `value` is the one stated or the default; NULL is refused as lacking both. */
pxg_status pxg_param_read(const pxg_key *key, json_t *value, pxg_field *field, pxg_error *error);

/* Turns a percentage into a size: the nearest, and at least 1x1. Leaves other values. */
pxg_status pxg_param_resolve(const pxg_key *key, pxg_shape input, pxg_field *field,
                             pxg_error *error);

/* Each refuses what the operation does not take, and says what it does take. */
pxg_status pxg_operation_check_type(const pxg_operation *operation, pxg_type type,
                                    pxg_error *error);
pxg_status pxg_operation_check_channels(const pxg_operation *operation, int32_t channels,
                                        pxg_error *error);

/* Such as "u8, f32" and "1, 3", to free. */
char *pxg_operation_types(const pxg_operation *operation);
char *pxg_operation_channels(const pxg_operation *operation);

#endif
