/* Users' and drivers' text is made harmless once, at a writer's door, so that no later printf can
 * forget to. */
#ifndef PXG_REPORTS_PRINTABLE_H
#define PXG_REPORTS_PRINTABLE_H

#include <jansson.h>

/* What a format writes in place of an ASCII character; NULL keeps the character. */
typedef const char *pxg_escapes[128];

extern const pxg_escapes pxg_xml_escapes;

/* A new reference to `value` with strings and keys that are single lines. It shares what needed no
 * change, so it is only to be read. White space becomes a space. Control characters, and the others
 * that XML 1.0 forbids or that reorder a line, are spelt out as `\x1b` or `\u202e`. A `log` becomes
 * a list of its lines. A case or an absence with a `machine` of its own, as in a merge, gets
 * `@MACHINE` after its names. `escapes` may be NULL. */
json_t *pxg_printable(const json_t *value, const pxg_escapes escapes);

#endif
