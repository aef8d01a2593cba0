/* The spec reader's side of the catalog's two questions. */
#ifndef PXG_SPEC_QUESTIONS_H
#define PXG_SPEC_QUESTIONS_H

#include "spec/catalog.h"
#include "spec/pool.h"

/* An operation's tables. Its hooks are NULL. */
typedef struct {
    pxg_operation operation;
    bool describes; /* otherwise it accepts every problem, and the output is shaped as the input */
    const char *pack;
    const char *replaced_pack; /* the one that would serve without `pack`, or NULL */
} pxg_offer;

/* One offer for each name. */
typedef struct {
    pxg_offer *offers;
    const char **names; /* ends with NULL */
    size_t count;
} pxg_menu;

/* Asks each pack for its operations. The pool owns the menu's content. */
pxg_status pxg_menu_read(const pxg_catalog *catalog, pxg_pool *pool, pxg_menu *menu,
                         pxg_error *error);

/* Adds to the `headings` and `problems` of {"ask": "outputs"}. */
void pxg_question_add(json_t *question, const pxg_settings *settings);

/* Each item of the answer's `outputs` is a shape or a refusal. */
json_t *pxg_item_shape(pxg_shape shape);
json_t *pxg_item_refusal(const pxg_error *error);
pxg_status pxg_item_read(const json_t *item, pxg_shape *shape, pxg_error *error);

#endif
