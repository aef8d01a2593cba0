/* Reads `steps` as a spec writes it. */
#include "spec/loader.h"
#include "spec/params.h"
#include "spec/pipeline.h"
#include "support/json.h"

static const char *const step_keys[] = {"operation", "params", NULL};

static bool refuse(const pxg_listener *listener, const json_t *part, const pxg_error *error) {
    listener->refuse(listener->context, part, error->message);
    return false;
}

static bool read_param(const pxg_key *key, json_t *value, json_t *params,
                       const pxg_listener *listener) {
    if (json_is_object(value) || (json_is_array(value) && !key->kind->is_list)) {
        return pxg_listener_tell(listener, value, key,
                                 "cannot be swept within a step; write steps: {sweep: [...]}");
    }
    pxg_field field;
    bool sound = pxg_field_read(key, value, &field, listener);
    if (sound) {
        json_object_set_new(params, key->name, key->kind->write(key, &field));
    }
    return sound;
}

/* Fills `all` with every parameter, and `stated` with those that the step names, in the
 * operation's order. */
static bool read_params(const pxg_operation *operation, json_t *written, json_t *all,
                        json_t *stated, const pxg_listener *listener) {
    json_t *values[PXG_MAX_PARAMS] = {0};
    const char *name = NULL;
    json_t *value = NULL;
    pxg_error error;
    json_object_foreach (written, name, value) {
        int32_t index = pxg_param_find(operation, name, &error);
        if (index < 0) {
            return refuse(listener, value, &error);
        }
        values[index] = value;
    }
    bool sound = true;
    for (size_t i = 0; i < pxg_param_count(operation); i++) {
        pxg_key key = pxg_param_key(&operation->params[i]);
        value = values[i] ? json_incref(values[i]) : pxg_key_default(&key);
        sound = (!value || read_param(&key, value, all, listener)) && sound;
        json_decref(value);
        if (values[i]) {
            json_object_set(stated, key.name, json_object_get(all, key.name));
        }
    }
    return sound;
}

/* A step is an operation's name, or a mapping of `step_keys`. Gives a part for each of those. */
static bool split_step(json_t *step, json_t **parts, const pxg_listener *listener) {
    const char *name = NULL;
    json_t *value = NULL;
    pxg_error error;
    parts[0] = step;
    json_object_foreach (step, name, value) {
        int32_t index = pxg_word_find(name, step_keys);
        if (index < 0) {
            pxg_word_refuse("key of a step", name, step_keys, &error);
            return refuse(listener, value, &error);
        }
        parts[index] = value;
    }
    pxg_error_set(&error, "a step is an operation's name, or {operation: NAME, params: {...}}");
    return (json_is_string(parts[0]) &&
            (!parts[1] || json_is_object(parts[1]) || json_is_null(parts[1]))) ||
           refuse(listener, step, &error);
}

static const pxg_offer *find_offer(const pxg_menu *menu, const char *name) {
    int32_t index = pxg_word_find(name, menu->names);
    return index < 0 ? NULL : &menu->offers[index];
}

static const pxg_offer *first_offer(const pxg_menu *menu, const json_t *steps) {
    return find_offer(menu, pxg_json_text(json_array_get(steps, 0), "operation"));
}

static bool read_step(const pxg_menu *menu, json_t *step, json_t *steps, json_t *title,
                      const pxg_listener *listener) {
    json_t *parts[PXG_COUNT(step_keys)] = {0};
    if (!split_step(step, parts, listener)) {
        return false;
    }
    pxg_error error;
    const pxg_offer *offer = find_offer(menu, json_string_value(parts[0]));
    if (!offer) {
        pxg_word_refuse("operation", json_string_value(parts[0]), menu->names, &error);
        return refuse(listener, parts[0], &error);
    }
    const pxg_offer *first = first_offer(menu, steps);
    if (first && strcmp(first->pack, offer->pack) != 0) {
        pxg_error_set(&error, "all steps must come from one pack, but %s is from %s and %s from %s",
                      first->operation.name, first->pack, offer->operation.name, offer->pack);
        return refuse(listener, parts[0], &error);
    }
    json_t *all = json_object();
    json_t *stated = json_object();
    bool sound = read_params(&offer->operation, parts[1], all, stated, listener);
    const char *name = offer->operation.name;
    json_array_append_new(steps, json_pack("{ss so}", "operation", name, "params", all));
    json_array_append_new(title, json_object_size(stated) > 0 ? json_pack("[s O]", name, stated)
                                                              : json_pack("[s]", name));
    json_decref(stated);
    return sound;
}

bool pxg_steps_read(pxg_loader *loader, pxg_field *field, pxg_field *named,
                    const pxg_listener *listener) {
    const json_t *written = field->json;
    field->json = pxg_pool_json(loader->pool, json_array());
    named->json = pxg_pool_json(loader->pool, json_array());
    bool sound = true;
    for (size_t i = 0; i < json_array_size(written); i++) {
        sound = read_step(&loader->menu, json_array_get(written, i), field->json, named->json,
                          listener) &&
                sound;
    }
    return sound;
}

const pxg_offer *pxg_steps_offer(pxg_loader *loader, const json_t *steps) {
    pxg_offer *offer = pxg_pool_alloc(loader->pool, 1, sizeof *offer);
    *offer = *first_offer(&loader->menu, steps);
    offer->operation.name = "pipeline";
    memset(offer->operation.params, 0, sizeof offer->operation.params);
    offer->describes = true;
    return offer;
}
