#include "store/members.h"

#include "support/hash.h"

#include <string.h>

const pxg_member_rule *pxg_members_check(const json_t *object, const pxg_member_rule *rules,
                                         size_t count) {
    for (const pxg_member_rule *rule = rules; rule < rules + count; rule++) {
        json_t *value = json_object_get(object, rule->key);
        bool absent = !value || json_is_null(value);
        if (absent ? rule->required : !rule->test(value)) {
            return rule;
        }
    }
    return NULL;
}

bool pxg_is_object_of(json_t *value, pxg_value_test *test) {
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        if (!test(member)) {
            return false;
        }
    }
    return json_is_object(value);
}

bool pxg_is_array_of(json_t *value, pxg_value_test *test) {
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (value, index, item) {
        if (!test(item)) {
            return false;
        }
    }
    return json_is_array(value);
}

bool pxg_is_text(json_t *value) {
    return json_is_string(value);
}

bool pxg_is_object(json_t *value) {
    return json_is_object(value);
}

bool pxg_is_time(json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0;
}

bool pxg_is_hash(json_t *value) {
    return json_is_string(value) && pxg_spells_hash(json_string_value(value));
}

bool pxg_spells_hash(const char *text) {
    size_t digits = strspn(text, "0123456789abcdef");
    return digits == sizeof(pxg_hash) - 1 && text[digits] == '\0';
}
