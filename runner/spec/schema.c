/* The JSON Schema (draft 7) of a spec, from the tables that the reader uses. It takes the
 * documented spelling; the reader also forgives letter case and quoted numbers. */
#include "image/image.h"
#include "kernel/description.h"
#include "spec/keys.h"
#include "spec/params.h"
#include "spec/questions.h"
#include "support/json.h"
#include "support/memory.h"

#define NUMBER "[0-9]*\\.?[0-9]+"
#define SIZE "[0-9]+ *[x\u00d7*] *[0-9]+|720p|1080p|1440p|2160p|4320p|[48][kK]"

static json_t *either(json_t *one, json_t *other) {
    return json_pack("{s:[o, o]}", "anyOf", one, other);
}

static json_t *list_of(json_t *item) {
    return json_pack("{s:s, s:o, s:i}", "type", "array", "items", item, "minItems", 1);
}

static json_t *mapping_of(json_t *properties) {
    return json_pack("{s:s, s:o, s:b}", "type", "object", "properties", properties,
                     "additionalProperties", 0);
}

static json_t *text_like(const char *pattern) {
    return json_pack("{s:s, s:o}", "type", "string", "pattern", json_sprintf("^(%s)$", pattern));
}

static json_t *one_of_words(const char *const *words) {
    json_t *list = json_array();
    for (size_t i = 0; words[i]; i++) {
        json_array_append_new(list, pxg_json_string(words[i]));
    }
    return json_pack("{s:o}", "enum", list);
}

static json_t *number_in_range(const char *type, const pxg_key *key) {
    return json_pack("{s:s, s:f, s:f}", "type", type, "minimum", key->minimum, "maximum",
                     key->maximum);
}

static json_t *tolerance_schema(const pxg_key *key) {
    json_t *parts = json_object();
    for (size_t i = 0; pxg_tolerance_names[i]; i++) {
        json_object_set_new(parts, pxg_tolerance_names[i], number_in_range("number", key));
    }
    return mapping_of(parts);
}

static json_t *kind_schema(const pxg_key *key) {
    static const struct {
        const pxg_kind *kind;
        const char *type;
        const char *pattern;
    } plain[] = {
        {&pxg_kind_flag, "boolean", NULL},
        {&pxg_kind_mapping, "object", NULL},
        {&pxg_kind_percentage, NULL, NUMBER " *%"},
        {&pxg_kind_duration, NULL, NUMBER " *(ms|s|m|min)"},
        {&pxg_kind_size, NULL, SIZE},
        {&pxg_kind_extent, NULL, SIZE "|" NUMBER " *%"},
    };
    const pxg_kind *kind = key->kind;
    for (size_t i = 0; i < PXG_COUNT(plain); i++) {
        if (plain[i].kind == kind) {
            return plain[i].type ? json_pack("{s:s}", "type", plain[i].type)
                                 : text_like(plain[i].pattern);
        }
    }
    if (kind == &pxg_kind_count || kind == &pxg_kind_integer || kind == &pxg_kind_real) {
        return number_in_range(kind == &pxg_kind_real ? "number" : "integer", key);
    }
    if (kind == &pxg_kind_group_size) {
        return either(number_in_range("integer", key), text_like(SIZE));
    }
    if (kind == &pxg_kind_list || kind == &pxg_kind_matrix) {
        json_t *row =
            either(number_in_range("number", key), list_of(number_in_range("number", key)));
        return kind == &pxg_kind_list ? row : either(row, list_of(json_incref(row)));
    }
    if (kind == &pxg_kind_steps) {
        json_t *step = either(json_pack("{s:s}", "type", "string"),
                              mapping_of(json_pack("{s:{s:s}, s:{s:s}}", "operation", "type",
                                                   "string", "params", "type", "object")));
        return either(step, list_of(json_incref(step)));
    }
    if (kind == &pxg_kind_tolerance) {
        return tolerance_schema(key);
    }
    if (kind == &pxg_kind_kernel) {
        return pxg_kernel_schema();
    }
    json_t *word = kind == &pxg_kind_choice || kind == &pxg_kind_set
                       ? one_of_words(key->choices)
                       : json_pack("{s:[s, s]}", "type", "string", "number");
    return kind->is_list ? either(word, list_of(json_incref(word))) : word;
}

static json_t *described(json_t *schema, const pxg_key *key) {
    char *help = pxg_format("%s", key->help);
    if (key->default_text && *key->default_text) {
        pxg_append(&help, " (default: %s)", key->default_text);
    }
    json_object_set_new(schema, "description", pxg_json_string(help));
    free(help);
    return schema;
}

/* One value, or a sweep of them. `offered`, which may be NULL, are values for an editor to offer.
 */
static json_t *key_schema(const pxg_key *key, const char *const *offered) {
    json_t *value = kind_schema(key);
    if (key->word) {
        value = either(value, json_pack("{s:s}", "const", key->word));
    }
    if (offered) {
        value = either(one_of_words(offered), value);
    }
    if (key == &pxg_keys[PXG_KEY_NAME] || key == &pxg_keys[PXG_KEY_PARAMS] ||
        key == &pxg_keys[PXG_KEY_PACKS]) {
        return described(value, key);
    }
    json_t *list = list_of(json_incref(value));
    json_t *sweep = mapping_of(json_pack("{s:O}", "sweep", list));
    json_object_set_new(sweep, "required", json_pack("[s]", "sweep"));
    json_t *forms = json_pack("[o, o]", value, sweep);
    if (!key->kind->is_list) {
        json_array_append(forms, list);
    }
    json_decref(list);
    return described(json_pack("{s:o}", "anyOf", forms), key);
}

/* Holds `params` to the operation's own, where the workload names that one and no pack. */
static json_t *params_rule(const pxg_operation *operation) {
    json_t *params = json_object();
    for (size_t i = 0; i < pxg_param_count(operation); i++) {
        pxg_key key = pxg_param_key(&operation->params[i]);
        json_object_set_new(params, key.name, key_schema(&key, NULL));
    }
    return json_pack("{s:{s:{s:{s:s}, s:b}, s:[s]}, s:{s:{s:o}}}", "if", "properties", "operation",
                     "const", operation->name, "packs", 0, "required", "operation", "then",
                     "properties", "params", mapping_of(params));
}

static json_t *reference_to(const char *definition) {
    return json_pack("{s:o}", "$ref", json_sprintf("#/definitions/%s", definition));
}

static json_t *keys_schema(const pxg_menu *menu) {
    const char *const *offered[PXG_MAX_KEYS] = {
        [PXG_KEY_OPERATION] = menu->names, [PXG_KEY_INPUT] = pxg_pattern_names};
    json_t *keys = json_object();
    for (size_t row = 0; row < pxg_key_count; row++) {
        json_object_set_new(keys, pxg_keys[row].name, key_schema(&pxg_keys[row], offered[row]));
    }
    return mapping_of(keys);
}

static json_t *workload_schema(const pxg_menu *menu) {
    json_t *rules = json_pack("[o]", reference_to("keys"));
    for (size_t i = 0; i < menu->count; i++) {
        json_array_append_new(rules, params_rule(&menu->offers[i].operation));
    }
    return json_pack("{s:o}", "allOf", rules);
}

static json_t *workloads_schema(void) {
    return either(reference_to("workload"), list_of(reference_to("workload")));
}

static json_t *suite_schema(void) {
    json_t *suite = mapping_of(json_pack("{s:o, s:o, s:o}", "defaults", reference_to("keys"),
                                         "packs", key_schema(&pxg_keys[PXG_KEY_PACKS], NULL),
                                         "workloads", workloads_schema()));
    json_object_set_new(suite, "patternProperties", json_pack("{s:b}", "^(x-|\\.)", 1));
    return suite;
}

json_t *pxg_spec_schema(const pxg_catalog *catalog, pxg_error *error) {
    pxg_pool *pool = pxg_pool_new();
    pxg_menu menu;
    json_t *schema = NULL;
    if (pxg_menu_read(catalog, pool, &menu, error) == PXG_OK) {
        schema = json_pack("{s:s, s:s, s:{s:s, s:[s]}, s:o, s:o, s:{s:o, s:o}}", "$schema",
                           "http://json-schema.org/draft-07/schema#", "title", "A Pixelgate spec",
                           "if", "type", "object", "required", "workloads", "then", suite_schema(),
                           "else", workloads_schema(), "definitions", "keys", keys_schema(&menu),
                           "workload", workload_schema(&menu));
    }
    pxg_pool_free(pool);
    return schema;
}
