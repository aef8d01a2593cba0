#include "spec/kinds.h"

#include "spec/problems.h"
#include "spec/scalar.h"
#include "support/memory.h"

#include <string.h>

enum { PERCENT = 100, SECONDS_PER_MINUTE = 60 };

#define refuse_text(key, text, error, format, ...)                                                 \
    pxg_fail(error, "%s takes " format ", not \"%.200s\"%s", (key)->name, __VA_ARGS__, text,       \
             pxg_word_remark(text))

static bool is_word(const pxg_key *key, const char *text) {
    return key->word && strcasecmp(text, key->word) == 0;
}

static bool in_range(const pxg_key *key, double value) {
    return value >= key->minimum && value <= key->maximum;
}

static pxg_status scan_integer(const pxg_key *key, const char *text, pxg_field *field,
                               pxg_error *error) {
    if (pxg_scan_integer(text, &field->integer) && in_range(key, (double)field->integer)) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "%s%sa whole number from %.15g to %.15g",
                       key->word ? key->word : "", key->word ? " or " : "", key->minimum,
                       key->maximum);
}

static json_t *write_integer(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_integer(field->integer);
}

static pxg_status scan_count(const pxg_key *key, const char *text, pxg_field *field,
                             pxg_error *error) {
    pxg_field wide = {.integer = key->word_value};
    pxg_status status = is_word(key, text) ? PXG_OK : scan_integer(key, text, &wide, error);
    field->count = (int32_t)wide.integer;
    return status;
}

static json_t *write_count(const pxg_key *key, const pxg_field *field) {
    if (key->word && field->count == key->word_value) {
        return json_string(key->word);
    }
    return key->choices ? json_string(key->choices[field->count]) : json_integer(field->count);
}

static pxg_status scan_real(const pxg_key *key, const char *text, pxg_field *field,
                            pxg_error *error) {
    if (pxg_scan_real(text, "", 1, &field->real) && in_range(key, field->real)) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "a number from %g to %g", key->minimum, key->maximum);
}

static json_t *write_real(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_real(field->real);
}

static pxg_status scan_percentage(const pxg_key *key, const char *text, pxg_field *field,
                                  pxg_error *error) {
    if (pxg_scan_real(text, "%", 1.0 / PERCENT, &field->real) && in_range(key, field->real)) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "a percentage with its %% sign, from %g%% to %g%%",
                       key->minimum * PERCENT, key->maximum * PERCENT);
}

static json_t *write_percentage(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_sprintf("%.15g%%", field->real * PERCENT);
}

static pxg_status scan_duration(const pxg_key *key, const char *text, pxg_field *field,
                                pxg_error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", SECONDS_PER_MINUTE}, {"min", SECONDS_PER_MINUTE}};
    for (size_t i = 0; i < PXG_COUNT(units); i++) {
        if (pxg_scan_real(text, units[i].name, units[i].seconds, &field->real) &&
            in_range(key, field->real)) {
            return PXG_OK;
        }
    }
    return refuse_text(key, text, error, "a time with its unit (ms, s or min), from %gs to %gs",
                       key->minimum, key->maximum);
}

static json_t *write_duration(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_sprintf("%.15gs", field->real);
}

static pxg_status scan_flag(const pxg_key *key, const char *text, pxg_field *field,
                            pxg_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    int32_t index = pxg_word_find(text, words);
    field->flag = index % 2 == 1;
    return index >= 0 ? PXG_OK : refuse_text(key, text, error, "%s or %s", words[1], words[0]);
}

static json_t *write_flag(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_boolean(field->flag);
}

static pxg_status scan_choice(const pxg_key *key, const char *text, pxg_field *field,
                              pxg_error *error) {
    field->count = is_word(key, text) ? key->word_value : pxg_word_find(text, key->choices);
    if (field->count >= 0) {
        return PXG_OK;
    }
    size_t count = 0;
    while (key->choices[count]) {
        count++;
    }
    const char **words = pxg_alloc(count + 2, sizeof *words);
    memcpy(words, key->choices, count * sizeof *words);
    words[count] = key->word;
    pxg_word_refuse(key->name, text, words, error);
    free(words);
    return PXG_FAILED;
}

static pxg_status scan_size(const pxg_key *key, const char *text, pxg_field *field,
                            pxg_error *error) {
    if (pxg_scan_size(text, field->size)) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "WxH such as 1920x1080, each from 1 to %d", INT32_MAX);
}

static json_t *write_size(const pxg_key *key, const pxg_field *field) {
    if (key->word && field->size[0] == 0) {
        return json_string(key->word);
    }
    char text[sizeof "-2147483648x-2147483648"];
    (void)snprintf(text, sizeof text, "%dx%d", field->size[0], field->size[1]);
    return json_string(text);
}

static pxg_status scan_group_size(const pxg_key *key, const char *text, pxg_field *field,
                                  pxg_error *error) {
    int64_t width = 0;
    if (!strpbrk(text, "xX") && pxg_scan_integer(text, &width) && in_range(key, (double)width)) {
        field->size[0] = (int32_t)width;
        field->size[1] = 1;
        return PXG_OK;
    }
    if (is_word(key, text) || (pxg_scan_size(text, field->size) &&
                               in_range(key, (double)field->size[0] * field->size[1]))) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "%s, WxH or N, with %g to %g work-items in all", key->word,
                       key->minimum, key->maximum);
}

static pxg_status scan_extent(const pxg_key *key, const char *text, pxg_field *field,
                              pxg_error *error) {
    if (pxg_scan_size(text, field->extent.size) ||
        (pxg_scan_real(text, "%", 1, &field->extent.percent) && field->extent.percent > 0)) {
        return PXG_OK;
    }
    return refuse_text(key, text, error, "WxH, each from 1 to %d, or a percentage above 0%%",
                       INT32_MAX);
}

static json_t *write_extent(const pxg_key *key, const pxg_field *field) {
    return field->extent.percent > 0 ? json_sprintf("%.15g%%", field->extent.percent)
                                     : write_size(key, field);
}

bool pxg_listener_tell(const pxg_listener *listener, const json_t *part, const pxg_key *key,
                       const char *cause) {
    pxg_error error;
    pxg_error_set(&error, "%s %s", key->name, cause);
    listener->refuse(listener->context, part, error.message);
    return false;
}

static bool read_text(const pxg_key *key, json_t *value, pxg_field *field,
                      const pxg_listener *listener) {
    field->text = json_string_value(value);
    if (!field->text) {
        return pxg_listener_tell(listener, value, key, "takes one text");
    }
    return (double)strlen(field->text) >= key->minimum ||
           pxg_listener_tell(listener, value, key, "cannot be empty");
}

static json_t *write_text(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return field->text ? json_string(field->text) : NULL;
}

static bool read_texts(const pxg_key *key, json_t *value, pxg_field *field,
                       const pxg_listener *listener) {
    bool sound =
        json_array_size(value) > 0 || pxg_listener_tell(listener, value, key, "cannot be empty");
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (value, index, item) {
        if (!json_is_string(item)) {
            sound = pxg_listener_tell(listener, item, key,
                                      json_is_array(item)
                                          ? "takes one list; to sweep it write {sweep: [...]}"
                                          : "takes words, with no space after a colon in them");
        }
    }
    field->json = value;
    return sound;
}

static json_t *write_json(const pxg_key *key, const pxg_field *field) {
    (void)key;
    return json_incref(field->json);
}

static bool read_mapping(const pxg_key *key, json_t *value, pxg_field *field,
                         const pxg_listener *listener) {
    field->json = value;
    return json_is_object(value) || pxg_listener_tell(listener, value, key, "takes a mapping");
}

static bool read_steps(const pxg_key *key, json_t *value, pxg_field *field,
                       const pxg_listener *listener) {
    field->json = value;
    pxg_error limit;
    pxg_error_set(&limit, "takes a list of 1 to %d steps", PXG_MAX_STEPS);
    return (json_array_size(value) > 0 && json_array_size(value) <= PXG_MAX_STEPS) ||
           pxg_listener_tell(listener, value, key, limit.message);
}

static bool read_kernel(const pxg_key *key, json_t *value, pxg_field *field,
                        const pxg_listener *listener) {
    if (json_is_string(value) && is_word(key, json_string_value(value))) {
        return true;
    }
    field->json = value;
    return json_is_object(value) ||
           pxg_listener_tell(
               listener, value, key,
               "takes a mapping, such as {source: a.cl, entry: a, args: [input, output]}");
}

static json_t *write_kernel(const pxg_key *key, const pxg_field *field) {
    return field->json ? json_incref(field->json) : json_string(key->word);
}

static bool read_set(const pxg_key *key, json_t *value, pxg_field *field,
                     const pxg_listener *listener) {
    pxg_key member = *key;
    member.kind = &pxg_kind_choice;
    pxg_field choice;
    if (!read_texts(key, value, &choice, listener)) {
        return false;
    }
    bool sound = true;
    for (size_t i = 0; i < json_array_size(value); i++) {
        bool known = pxg_field_read(&member, json_array_get(value, i), &choice, listener);
        field->set |= known ? PXG_BIT(choice.count) : 0;
        sound = sound && known;
    }
    return sound;
}

static json_t *write_set(const pxg_key *key, const pxg_field *field) {
    json_t *words = json_array();
    for (size_t i = 0; key->choices[i]; i++) {
        if (field->set & PXG_BIT(i)) {
            json_array_append_new(words, json_string(key->choices[i]));
        }
    }
    return words;
}

const char *const pxg_tolerance_names[] = {"abs", "rel", "ulp", "bias", NULL};
static const pxg_tolerance no_tolerance = {.bias = -1};

static double *tolerance_part(pxg_tolerance *tolerance, size_t index) {
    double *parts[] = {&tolerance->bound.absolute, &tolerance->bound.relative,
                       &tolerance->bound.ulps, &tolerance->bias};
    return parts[index];
}

static bool read_tolerance(const pxg_key *key, json_t *value, pxg_field *field,
                           const pxg_listener *listener) {
    field->tolerance = no_tolerance;
    if (json_is_string(value) && is_word(key, json_string_value(value))) {
        return true;
    }
    field->tolerance.stated = true;
    bool sound = json_is_object(value) ||
                 pxg_listener_tell(listener, value, key,
                                   "takes a mapping of abs, rel, ulp and bias: {abs: 1}");
    const char *name = NULL;
    json_t *item = NULL;
    json_object_foreach (value, name, item) {
        int32_t index = pxg_word_find(name, pxg_tolerance_names);
        pxg_key part = {.name = name, .kind = &pxg_kind_real, .maximum = key->maximum};
        pxg_field number;
        if (index < 0) {
            pxg_error error;
            pxg_word_refuse(key->name, name, pxg_tolerance_names, &error);
            listener->refuse(listener->context, item, error.message);
            sound = false;
        } else if (pxg_field_read(&part, item, &number, listener)) {
            *tolerance_part(&field->tolerance, (size_t)index) = number.real;
        } else {
            sound = false;
        }
    }
    return sound;
}

static json_t *write_tolerance(const pxg_key *key, const pxg_field *field) {
    if (!field->tolerance.stated) {
        return json_string(key->word);
    }
    pxg_tolerance tolerance = field->tolerance;
    pxg_tolerance unset = no_tolerance;
    json_t *object = json_object();
    for (size_t i = 0; pxg_tolerance_names[i]; i++) {
        double number = *tolerance_part(&tolerance, i);
        if (number > *tolerance_part(&unset, i)) {
            json_object_set_new(object, pxg_tolerance_names[i], json_real(number));
        }
    }
    if (json_object_size(object) == 0) {
        json_object_set_new(object, pxg_tolerance_names[0], json_real(0));
    }
    return object;
}

const pxg_kind pxg_kind_count = {sizeof(int32_t), .scan = scan_count, .write = write_count};
const pxg_kind pxg_kind_integer = {sizeof(int64_t), .scan = scan_integer, .write = write_integer};
const pxg_kind pxg_kind_real = {sizeof(double), .scan = scan_real, .write = write_real};
const pxg_kind pxg_kind_percentage = {sizeof(double), .scan = scan_percentage,
                                      .write = write_percentage};
const pxg_kind pxg_kind_duration = {sizeof(double), .scan = scan_duration, .write = write_duration};
const pxg_kind pxg_kind_flag = {sizeof(bool), .scan = scan_flag, .write = write_flag};
const pxg_kind pxg_kind_choice = {sizeof(int32_t), .scan = scan_choice, .write = write_count};
const pxg_kind pxg_kind_size = {sizeof(int32_t[2]), .scan = scan_size, .write = write_size};
const pxg_kind pxg_kind_group_size = {sizeof(int32_t[2]), .scan = scan_group_size,
                                      .write = write_size};
const pxg_kind pxg_kind_extent = {sizeof(pxg_extent), .scan = scan_extent, .write = write_extent};
const pxg_kind pxg_kind_text = {sizeof(char *), .read = read_text, .write = write_text};
const pxg_kind pxg_kind_texts = {sizeof(json_t *), .is_list = true, .read = read_texts,
                                 .write = write_json};
const pxg_kind pxg_kind_set = {sizeof(unsigned), .is_list = true, .read = read_set,
                               .write = write_set};
const pxg_kind pxg_kind_mapping = {sizeof(json_t *), .read = read_mapping, .write = write_json};
const pxg_kind pxg_kind_steps = {sizeof(json_t *), .is_list = true, .read = read_steps,
                                 .write = write_json};
const pxg_kind pxg_kind_tolerance = {sizeof(pxg_tolerance), .read = read_tolerance,
                                     .write = write_tolerance};
const pxg_kind pxg_kind_kernel = {sizeof(json_t *), .read = read_kernel, .write = write_kernel};

bool pxg_field_read(const pxg_key *key, json_t *value, pxg_field *field,
                    const pxg_listener *listener) {
    memset(field, 0, sizeof *field);
    if (json_is_null(value)) {
        return pxg_listener_tell(listener, value, key, "has no value");
    }
    if (key->kind->read) {
        return key->kind->read(key, value, field, listener);
    }
    if (json_is_array(value) || json_is_object(value)) {
        return pxg_listener_tell(listener, value, key,
                                 "takes one value, or a list of values to sweep");
    }
    char literal[32] = "";
    const char *text = json_string_value(value);
    if (!text) {
        (void)json_dumpb(value, literal, sizeof literal - 1, JSON_ENCODE_ANY);
    }
    pxg_error error;
    if (key->kind->scan(key, text ? text : literal, field, &error) != PXG_OK) {
        listener->refuse(listener->context, value, error.message);
        return false;
    }
    return true;
}

static void keep_cause(void *context, const json_t *part, const char *cause) {
    (void)part;
    pxg_error_set(context, "%s", cause);
}

pxg_status pxg_field_parse(const pxg_key *key, json_t *value, pxg_field *field, pxg_error *error) {
    pxg_listener listener = {keep_cause, error};
    return pxg_field_read(key, value, field, &listener) ? PXG_OK : PXG_FAILED;
}
