/* Checks of the types in stored JSON, driven by tables. */
#ifndef PXG_STORE_MEMBERS_H
#define PXG_STORE_MEMBERS_H

#include <jansson.h>
#include <pixelgate/core.h>

typedef bool pxg_value_test(json_t *value);

typedef struct {
    const char *key;
    pxg_value_test *test;
    const char *expected; /* completes "must be" */
    bool required;        /* otherwise it may be null or left out */
} pxg_member_rule;

/* The first of `rules` that `object` breaks, or NULL. Other members are not looked at. */
const pxg_member_rule *pxg_members_check(const json_t *object, const pxg_member_rule *rules,
                                         size_t count);

/* Whether `value` is an object, or an array, of which every member passes. */
bool pxg_is_object_of(json_t *value, pxg_value_test *test);
bool pxg_is_array_of(json_t *value, pxg_value_test *test);

bool pxg_is_text(json_t *value);
bool pxg_is_object(json_t *value);
bool pxg_is_time(json_t *value);
bool pxg_is_hash(json_t *value);

/* 32 lower-case hexadecimal digits, which cannot name a path. */
bool pxg_spells_hash(const char *text);

#endif
