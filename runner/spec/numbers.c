/* Parameters that take a list of numbers, or rows of them. */
#include "spec/kinds.h"
#include "spec/scalar.h"

/* One number stands for a list of one, and one list for a single row. */
static size_t length_of(const json_t *list) {
    return json_is_array(list) ? json_array_size(list) : 1;
}

static json_t *item_of(json_t *list, size_t index) {
    return json_is_array(list) ? json_array_get(list, index) : list;
}

static bool has_rows(const json_t *value) {
    return json_is_array(json_array_get(value, 0));
}

static json_t *row_of(json_t *value, size_t y) {
    return has_rows(value) ? json_array_get(value, y) : value;
}

static pxg_value size_of(json_t *value) {
    return (pxg_value){.width = (int32_t)length_of(row_of(value, 0)),
                       .height = has_rows(value) ? (int32_t)json_array_size(value) : 1};
}

static pxg_key number_key(const pxg_key *key) {
    pxg_key number = *key;
    number.kind = &pxg_kind_real;
    return number;
}

static bool read_row(const pxg_key *key, json_t *row, const pxg_listener *listener) {
    pxg_key number = number_key(key);
    bool sound = true;
    for (size_t x = 0; sound && x < length_of(row); x++) {
        json_t *item = item_of(row, x);
        pxg_field field;
        if (json_is_array(item) || json_is_object(item)) {
            return pxg_listener_tell(listener, item, key,
                                     "takes a number here; to sweep it write {sweep: [...]}");
        }
        if (json_is_string(item) && !pxg_scan_real(json_string_value(item), "", 1, &field.real)) {
            pxg_error cause;
            pxg_error_set(&cause, "takes plain decimals, as in [-1, 0.5, 2], not \"%.200s\"",
                          json_string_value(item));
            return pxg_listener_tell(listener, item, key, cause.message);
        }
        sound = pxg_field_read(&number, item, &field, listener);
    }
    return sound;
}

static bool read_numbers(const pxg_key *key, json_t *value, pxg_field *field,
                         const pxg_listener *listener) {
    pxg_value size = size_of(value);
    field->json = value;
    if (key->kind == &pxg_kind_list && has_rows(value)) {
        return read_row(key, value, listener);
    }
    if (size.width == 0 || (int64_t)size.width * size.height > PXG_MAX_NUMBERS) {
        pxg_error limit;
        pxg_error_set(&limit, "takes 1 to %d numbers", PXG_MAX_NUMBERS);
        return pxg_listener_tell(listener, value, key, limit.message);
    }
    bool sound = true;
    for (size_t y = 0; sound && y < (size_t)size.height; y++) {
        json_t *row = row_of(value, y);
        sound = length_of(row) == (size_t)size.width
                    ? read_row(key, row, listener)
                    : pxg_listener_tell(listener, row, key, "needs rows of one length");
    }
    return sound;
}

static double number_at(const pxg_key *key, json_t *value, int32_t x, int32_t y) {
    pxg_key number = number_key(key);
    pxg_field field;
    pxg_error unused; /* the value has been read */
    (void)pxg_field_parse(&number, item_of(row_of(value, (size_t)y), (size_t)x), &field, &unused);
    return field.real;
}

static json_t *write_row(const pxg_key *key, json_t *value, int32_t y) {
    json_t *row = json_array();
    for (int32_t x = 0; x < size_of(value).width; x++) {
        json_array_append_new(row, json_real(number_at(key, value, x, y)));
    }
    return row;
}

static json_t *write_list(const pxg_key *key, const pxg_field *field) {
    return write_row(key, field->json, 0);
}

static json_t *write_matrix(const pxg_key *key, const pxg_field *field) {
    json_t *rows = json_array();
    for (int32_t y = 0; y < size_of(field->json).height; y++) {
        json_array_append_new(rows, write_row(key, field->json, y));
    }
    return rows;
}

const pxg_kind pxg_kind_list = {sizeof(json_t *), .is_list = true, .read = read_numbers,
                                .write = write_list};
const pxg_kind pxg_kind_matrix = {sizeof(json_t *), .is_list = true, .read = read_numbers,
                                  .write = write_matrix};

pxg_status pxg_numbers_store(const pxg_key *key, const pxg_field *field, pxg_problem *problem,
                             size_t param, pxg_error *error) {
    pxg_value value = size_of(field->json);
    for (const pxg_value *other = problem->params; other < problem->params + param; other++) {
        value.first_number += other->number_count;
    }
    value.number_count = value.width * value.height;
    if (value.first_number + value.number_count > PXG_MAX_NUMBERS) {
        return pxg_fail(error, "%s takes the parameters over the limit of %d numbers in all",
                        key->name, PXG_MAX_NUMBERS);
    }
    for (int32_t i = 0; i < value.number_count; i++) {
        problem->numbers[value.first_number + i] =
            number_at(key, field->json, i % value.width, i / value.width);
    }
    problem->params[param] = value;
    return PXG_OK;
}
