/* Two questions cross to the worker. {"ask": "operations"} is answered by {"operations": [...]}.
 * {"ask": "outputs", "headings": [...], "problems": [...]} lists input shapes, each under the last
 * number before it, which picks a heading {operation, params, steps, tolerant}. {"outputs": [...]}
 * has an item for each shape. Shapes are strings, and headings are shared, since arrays and objects
 * are what makes a large question slow. */
#include "spec/params.h"
#include "spec/pipeline.h"
#include "spec/problems.h"
#include "spec/questions.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

/* JSON has no infinity, and the largest double does not survive 15 digits. */
static double finite_bound(double bound) {
    static const double largest = 1e308;
    return fmax(-largest, fmin(largest, bound));
}

static json_t *write_param(const pxg_param *param) {
    json_t *choices = json_array();
    for (size_t i = 0; param->choices && param->choices[i]; i++) {
        json_array_append_new(choices, pxg_json_string(param->choices[i]));
    }
    return json_pack("{so so si so sf sf so}", "name", pxg_json_string(param->name), "help",
                     pxg_json_string(param->help), "kind", (int)param->kind, "default",
                     pxg_json_string(param->default_text), "minimum", finite_bound(param->minimum),
                     "maximum", finite_bound(param->maximum), "choices", choices);
}

static pxg_param read_param(const json_t *object, pxg_pool *pool) {
    const json_t *listed = json_object_get(object, "choices");
    const char **choices = pxg_pool_alloc(pool, json_array_size(listed) + 1, sizeof *choices);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        choices[i] = json_string_value(json_array_get(listed, i));
    }
    return (pxg_param){.name = pxg_json_text(object, "name"),
                       .help = pxg_json_text(object, "help"),
                       .kind = (pxg_param_kind)pxg_json_number(object, "kind"),
                       .default_text = json_string_value(json_object_get(object, "default")),
                       .minimum = pxg_json_number(object, "minimum"),
                       .maximum = pxg_json_number(object, "maximum"),
                       .choices = choices};
}

static json_t *write_operation(const pxg_operation *operation) {
    json_t *params = json_array();
    for (size_t i = 0; i < pxg_param_count(operation); i++) {
        json_array_append_new(params, write_param(&operation->params[i]));
    }
    return json_pack("{so so so si si si si si sb}", "name", pxg_json_string(operation->name),
                     "help", pxg_json_string(operation->help), "params", params, "inputs",
                     (int)operation->input_count, "types", (int)operation->types, "channels",
                     (int)operation->channels, "usual_type", (int)operation->usual_type,
                     "usual_channels", operation->usual_channels, "describes",
                     operation->describe != NULL);
}

/* Refuses tables that could not be used as indexes: a pack may be anybody's. */
static pxg_status read_operation(const json_t *object, pxg_pool *pool, pxg_offer *offer,
                                 pxg_error *error) {
    pxg_operation *operation = &offer->operation;
    *operation = (pxg_operation){
        .name = pxg_json_text(object, "name"),
        .help = pxg_json_text(object, "help"),
        .input_count = (size_t)pxg_json_number(object, "inputs"),
        .types = (unsigned)pxg_json_number(object, "types"),
        .channels = (unsigned)pxg_json_number(object, "channels"),
        .usual_type = (pxg_type)pxg_json_number(object, "usual_type"),
        .usual_channels = (int32_t)pxg_json_number(object, "usual_channels"),
    };
    offer->describes = pxg_json_flag(object, "describes");
    bool sound = operation->input_count <= PXG_MAX_INPUTS &&
                 operation->usual_type < (pxg_type)PXG_INPUT_TYPE_COUNT &&
                 operation->usual_channels >= 1 && operation->usual_channels <= PXG_MAX_CHANNELS;
    const json_t *params = json_object_get(object, "params");
    for (size_t i = 0; i < json_array_size(params) && i < PXG_MAX_PARAMS; i++) {
        operation->params[i] = read_param(json_array_get(params, i), pool);
        sound = sound && operation->params[i].kind <= PXG_PARAM_MATRIX;
    }
    return sound ? PXG_OK
                 : pxg_fail(error,
                            "the operation %s of %s has a bad input_count, usual_type, "
                            "usual_channels or parameter kind",
                            operation->name, offer->pack);
}

static pxg_status add_offers(const json_t *operations, const char *pack, pxg_pool *pool,
                             pxg_menu *menu, pxg_error *error) {
    size_t most = menu->count + json_array_size(operations);
    pxg_menu grown = {pxg_pool_alloc(pool, most, sizeof *grown.offers),
                      pxg_pool_alloc(pool, most + 1, sizeof *grown.names), menu->count};
    for (size_t i = 0; i < menu->count; i++) {
        grown.offers[i] = menu->offers[i];
        grown.names[i] = menu->names[i];
    }
    for (size_t i = 0; i < json_array_size(operations); i++) {
        pxg_offer offer = {.pack = pack};
        if (read_operation(json_array_get(operations, i), pool, &offer, error) != PXG_OK) {
            return PXG_FAILED;
        }
        int32_t earlier = pxg_word_find(offer.operation.name, grown.names);
        size_t index = earlier < 0 ? grown.count++ : (size_t)earlier;
        offer.replaced_pack = earlier < 0 ? NULL : grown.offers[index].pack;
        grown.offers[index] = offer;
        grown.names[index] = offer.operation.name;
    }
    *menu = grown;
    return PXG_OK;
}

pxg_status pxg_menu_read(const pxg_catalog *catalog, pxg_pool *pool, pxg_menu *menu,
                         pxg_error *error) {
    *menu = (pxg_menu){.names = pxg_pool_alloc(pool, 1, sizeof *menu->names)};
    json_t *question = pxg_pool_json(pool, json_pack("{ss}", "ask", "operations"));
    for (size_t i = 0; i < catalog->pack_count; i++) {
        const char *pack = pxg_pool_text(pool, catalog->packs[i]);
        json_t *answer = catalog->ask(catalog->context, pack, question, error);
        if (!answer || add_offers(json_object_get(pxg_pool_json(pool, answer), "operations"), pack,
                                  pool, menu, error) != PXG_OK) {
            return PXG_FAILED;
        }
    }
    return PXG_OK;
}

json_t *pxg_item_shape(pxg_shape shape) {
    char text[64];
    (void)snprintf(text, sizeof text, "%d %d %d %d", shape.width, shape.height, shape.channels,
                   (int)shape.type);
    return json_string(text);
}

json_t *pxg_item_refusal(const pxg_error *error) {
    return json_pack("{so}", "refusal", pxg_json_string(error->message));
}

pxg_status pxg_item_read(const json_t *item, pxg_shape *shape, pxg_error *error) {
    enum { DECIMAL = 10 };
    if (json_is_object(item)) {
        return pxg_fail(error, "%s", pxg_json_text(item, "refusal"));
    }
    int32_t numbers[4] = {0};
    const char *text = json_string_value(item);
    for (size_t i = 0; text && i < PXG_COUNT(numbers); i++) {
        char *end = NULL;
        numbers[i] = (int32_t)strtol(text, &end, DECIMAL);
        text = end;
    }
    *shape = (pxg_shape){numbers[0], numbers[1], numbers[2], (pxg_type)numbers[3]};
    bool sound = shape->width >= 1 && shape->height >= 1 && shape->channels >= 1 &&
                 shape->channels <= PXG_MAX_CHANNELS && shape->type < PXG_TYPE_COUNT;
    return sound ? PXG_OK : pxg_fail(error, "the pack describes no valid image");
}

static bool heads(const json_t *heading, const pxg_settings *settings) {
    return !settings->steps &&
           strcmp(pxg_json_text(heading, "operation"), settings->operation) == 0 &&
           json_equal(json_object_get(heading, "params"), settings->params);
}

void pxg_question_add(json_t *question, const pxg_settings *settings) {
    enum { RECENT_HEADINGS = 16 };
    json_t *headings = json_object_get(question, "headings");
    json_t *problems = json_object_get(question, "problems");
    size_t count = json_array_size(headings);
    size_t index = count;
    for (size_t back = 1; index == count && back <= count && back <= RECENT_HEADINGS; back++) {
        index = heads(json_array_get(headings, count - back), settings) ? count - back : count;
    }
    if (index == count) {
        json_array_append_new(headings, json_pack("{ss sO sO* so*}", "operation",
                                                  settings->operation, "params", settings->params,
                                                  "steps", settings->steps, "tolerant",
                                                  settings->tolerance.stated ? json_true() : NULL));
    }
    json_array_append_new(problems, json_integer((json_int_t)index));
    json_array_append_new(problems, pxg_item_shape(settings->shape));
}

static json_t *describe(const pxg_pack *pack, const json_t *heading, const json_t *item) {
    pxg_settings settings = {.operation = pxg_json_text(heading, "operation"),
                             .params = json_object_get(heading, "params"),
                             .steps = json_object_get(heading, "steps"),
                             .tolerance.stated = pxg_json_flag(heading, "tolerant")};
    pxg_pipeline pipeline;
    pxg_error error;
    if (pxg_item_read(item, &settings.shape, &error) != PXG_OK ||
        pxg_pipeline_read(pack, &settings, &pipeline, &error) != PXG_OK) {
        return pxg_item_refusal(&error);
    }
    return pxg_item_shape(pipeline.whole.output);
}

json_t *pxg_catalog_answer(const pxg_pack *pack, json_t *question) {
    const char *subject = pxg_json_text(question, "ask");
    json_t *items = json_array();
    if (strcmp(subject, "operations") == 0) {
        for (size_t i = 0; pack->operations[i]; i++) {
            json_array_append_new(items, write_operation(pack->operations[i]));
        }
    }
    const json_t *problems = json_object_get(question, "problems");
    const json_t *heading = NULL;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *item = json_array_get(problems, i);
        if (json_is_integer(item)) {
            heading = json_array_get(json_object_get(question, "headings"),
                                     (size_t)json_integer_value(item));
        } else {
            json_array_append_new(items, describe(pack, heading, item));
        }
    }
    return json_pack("{so}", subject, items);
}

static void print_param(const pxg_param *param, FILE *stream) {
    (void)fprintf(stream, "    %s: %s [", param->name, param->help);
    if (param->kind == PXG_PARAM_CHOICE) {
        for (size_t i = 0; param->choices[i]; i++) {
            (void)fprintf(stream, "%s%s", i == 0 ? "" : ", ", param->choices[i]);
        }
    } else if (param->kind == PXG_PARAM_SIZE) {
        (void)fputs("WxH or N%", stream);
    } else {
        const char *many =
            param->kind == PXG_PARAM_LIST ? "a list, each " : "rows of numbers, each ";
        (void)fprintf(stream, "%s%.10g to %.10g", param->kind < PXG_PARAM_LIST ? "" : many,
                      param->minimum, param->maximum);
    }
    (void)fprintf(stream, "; default: %s]\n", param->default_text ? param->default_text : "none");
}

static void print_operation(const pxg_operation *operation, FILE *stream) {
    char *types = pxg_operation_types(operation);
    char *channels = pxg_operation_channels(operation);
    (void)fprintf(stream, "%s: %s\n    type: %s (default: %s); channels: %s (default: %d)\n",
                  operation->name, operation->help, types, pxg_type_names[operation->usual_type],
                  channels, operation->usual_channels);
    for (size_t i = 0; i < pxg_param_count(operation); i++) {
        print_param(&operation->params[i], stream);
    }
    free(channels);
    free(types);
}

pxg_status pxg_catalog_print(const pxg_catalog *catalog, FILE *stream, pxg_error *error) {
    pxg_pool *pool = pxg_pool_new();
    pxg_menu menu;
    pxg_status status = pxg_menu_read(catalog, pool, &menu, error);
    for (size_t i = 0; status == PXG_OK && i < menu.count; i++) {
        print_operation(&menu.offers[i].operation, stream);
    }
    pxg_pool_free(pool);
    return status;
}
