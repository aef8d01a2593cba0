#ifndef PXG_SUPPORT_JSON_H
#define PXG_SUPPORT_JSON_H

#include <jansson.h>
#include <pixelgate/core.h>

/* A member's value; "" or 0 when the object or the member is missing or of another type. */
const char *pxg_json_text(const json_t *object, const char *key);
double pxg_json_number(const json_t *object, const char *key);
bool pxg_json_flag(const json_t *object, const char *key);

/* Whether pxg_json_text gives `text`. */
bool pxg_json_is(const json_t *object, const char *key, const char *text);

/* Gives `to` those of the members `keys` (ends with NULL) that `from` has and that are not null. */
void pxg_json_copy_members(json_t *to, const json_t *from, const char *const *keys);

/* A string from any bytes, such as a driver's: unless they are UTF-8, those beyond ASCII become
 * `?`. NULL gives null. */
json_t *pxg_json_string(const char *bytes);

/* `value` to six significant digits, or null when it is not finite. */
json_t *pxg_json_real(double value);

/* Atomically writes an object with a line for each member, and a line for each item of a member
 * that holds objects, so that a diff shows the cases that changed. Keys keep their order. */
pxg_status pxg_json_save(const char *path, json_t *document, pxg_error *error);

/* Refuses what is not JSON, or has no `format` from 1 to `newest_format`. `what` names the kind of
 * file in the message. Returns a new reference or NULL. */
json_t *pxg_json_load(const char *path, const char *what, int newest_format, pxg_error *error);

#endif
