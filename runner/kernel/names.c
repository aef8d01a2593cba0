/* The names that a description may use, and the numbers that it makes of them. */
#include "kernel/planning.h"

#include "support/memory.h"
#include "support/word.h"

#include <assert.h>

enum { NAMES_OF_AN_IMAGE = 8, NAMES_OF_A_GROUP = 2 };
static_assert(PXG_MAX_INPUTS + 1 + 2 * NAMES_OF_AN_IMAGE + 2 * PXG_MAX_PARAMS + NAMES_OF_A_GROUP +
                      PXG_MAX_BUFFERS <=
                  PXG_MAX_NAMES,
              "room for every name");

static void add_number(pxg_scope *scope, const char *start, const char *end, pxg_number number) {
    char text[PXG_NAME_BYTES];
    (void)snprintf(text, sizeof text, "%s%s", start, end);
    /* A pack's parameter may be called `width` or `offset`. */
    if (pxg_scope_find(scope, text)) {
        (void)snprintf(text, sizeof text, "param_%s%s", start, end);
    }
    pxg_scope_add(scope, text, PXG_ARGUMENT_VALUE)->number = number;
}

static void add_whole(pxg_scope *scope, const char *start, const char *end, int64_t whole) {
    add_number(scope, start, end, (pxg_number){.whole = whole});
}

static void name_image(pxg_scope *scope, const char *prefix, pxg_shape shape, pxg_layout layout) {
    int64_t element_bytes = (int64_t)pxg_type_bytes(shape.type);
    add_whole(scope, prefix, "width", shape.width);
    add_whole(scope, prefix, "height", shape.height);
    add_whole(scope, prefix, "channels", shape.channels);
    add_whole(scope, prefix, "element_bytes", element_bytes);
    add_whole(scope, prefix, "pitch", (int64_t)layout.pitch_bytes / element_bytes);
    add_whole(scope, prefix, "pitch_bytes", (int64_t)layout.pitch_bytes);
    add_whole(scope, prefix, "offset", (int64_t)layout.offset_bytes / element_bytes);
    add_whole(scope, prefix, "offset_bytes", (int64_t)layout.offset_bytes);
}

static void name_param(pxg_scope *scope, const pxg_param *param, pxg_value value) {
    switch (param->kind) {
    case PXG_PARAM_INTEGER:
        add_whole(scope, param->name, "", (int64_t)value.number);
        break;
    case PXG_PARAM_REAL:
        add_number(scope, param->name, "", (pxg_number){.is_real = true, .real = value.number});
        break;
    case PXG_PARAM_CHOICE:
        add_whole(scope, param->name, "", value.choice);
        break;
    case PXG_PARAM_SIZE:
    case PXG_PARAM_LIST:
    case PXG_PARAM_MATRIX:
        add_whole(scope, param->name, "_width", value.width);
        add_whole(scope, param->name, "_height", value.height);
        break;
    }
}

void pxg_planning_name_case(pxg_planning *self) {
    static const char *const inputs[PXG_MAX_INPUTS] = {"input", "input2", "input3", "input4"};
    const pxg_kernel *kernel = self->kernel;
    for (size_t i = 0; i < PXG_MAX_INPUTS; i++) {
        pxg_scope_add(&self->scope, inputs[i], PXG_ARGUMENT_INPUT)->index = i;
    }
    pxg_scope_add(&self->scope, "output", PXG_ARGUMENT_OUTPUT);
    name_image(&self->scope, "", kernel->problem->input, self->request->inputs[0]);
    name_image(&self->scope, "output_", kernel->output, self->request->output);
    for (size_t i = 0; i < PXG_MAX_PARAMS && kernel->operation->params[i].name; i++) {
        name_param(&self->scope, &kernel->operation->params[i], kernel->problem->params[i]);
    }
}

void pxg_planning_name_group(pxg_planning *self, const pxg_pass *pass) {
    static const char *const sides[NAMES_OF_A_GROUP] = {"local_width", "local_height"};
    for (size_t axis = 0; axis < NAMES_OF_A_GROUP; axis++) {
        pxg_name *name = pxg_scope_find(&self->scope, sides[axis]);
        name = name ? name : pxg_scope_add(&self->scope, sides[axis], PXG_ARGUMENT_VALUE);
        name->number = (pxg_number){.whole = (int64_t)pass->local_size[axis]};
    }
}

/* Whether an expression has used `word` of either image, in either unit. */
static bool is_told(pxg_scope *scope, const char *word) {
    bool told = false;
    for (unsigned spelling = 0; spelling < 4; spelling++) {
        char text[PXG_NAME_BYTES];
        (void)snprintf(text, sizeof text, "%s%s%s", spelling & 1U ? "output_" : "", word,
                       spelling & 2U ? "_bytes" : "");
        told = told || pxg_scope_find(scope, text)->used;
    }
    return told;
}

pxg_status pxg_planning_check_layout(pxg_planning *self) {
    pxg_layout layout = self->request->output;
    const struct {
        const char *key;
        const char *word;
        bool set;
    } needs[] = {
        {"row_padding", "pitch", layout.pitch_bytes != pxg_shape_row_bytes(self->kernel->output)},
        {"offset", "offset", layout.offset_bytes != 0},
    };
    for (size_t i = 0; !self->request->images && i < PXG_COUNT(needs); i++) {
        if (needs[i].set && !is_told(&self->scope, needs[i].word)) {
            return pxg_fail(self->error,
                            "%s is set, but the kernel is not told: add %s or %s_bytes to its "
                            "args, or leave %s out",
                            needs[i].key, needs[i].word, needs[i].word, needs[i].key);
        }
    }
    return PXG_OK;
}

pxg_status pxg_planning_number(pxg_planning *self, const json_t *part, pxg_number *number) {
    const char *text = json_string_value(part);
    self->kernel->culprit = part;
    return text ? pxg_expression_read(text, &self->scope, number, self->error)
                : pxg_fail(self->error, "a number or an expression is needed here");
}

pxg_status pxg_planning_to_amount(pxg_planning *self, pxg_number number, size_t *amount) {
    if (number.is_real || number.whole < 1 || (uint64_t)number.whole > SIZE_MAX / 2) {
        return pxg_fail(self->error, "a size must be a whole number from 1, not %s%.15g",
                        number.is_real ? "the real number " : "", pxg_number_real(number));
    }
    *amount = (size_t)number.whole;
    return PXG_OK;
}

pxg_status pxg_planning_amount(pxg_planning *self, const json_t *part, size_t *amount) {
    pxg_number number = {0};
    return pxg_planning_number(self, part, &number) == PXG_OK
               ? pxg_planning_to_amount(self, number, amount)
               : PXG_FAILED;
}

pxg_status pxg_planning_typed(pxg_planning *self, const json_t *part, pxg_vector_type *type,
                              const json_t **values) {
    self->kernel->culprit = part;
    if (json_object_size(part) != 1) {
        return pxg_fail(self->error, "one type is needed here, as in {float: [0.5, 1]}");
    }
    void *only = json_object_iter((json_t *)part);
    const char *name = json_object_iter_key(only);
    *values = json_object_iter_value(only);
    *type = pxg_vector_type_find(name);
    return type->lanes > 0 && pxg_identifier_length(name) == strlen(name)
               ? PXG_OK
               : pxg_word_refuse("type", name, pxg_scalar_names, self->error);
}

pxg_status pxg_planning_store(pxg_planning *self, const json_t *values, pxg_scalar scalar,
                              unsigned char *to) {
    for (size_t i = 0; i < pxg_values_count(values); i++) {
        pxg_number number = {0};
        if (pxg_planning_number(self, pxg_values_get(values, i), &number) != PXG_OK ||
            pxg_scalar_store(scalar, number, to + i * pxg_scalar_bytes(scalar), self->error) !=
                PXG_OK) {
            return PXG_FAILED;
        }
    }
    return PXG_OK;
}
