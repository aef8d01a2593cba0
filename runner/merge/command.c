/* `pixelgate merge`: one results document from those of shards and machines. */
#include "merge/command.h"

#include "merge/roll.h"
#include "reports/facts.h"
#include "reports/fields.h"
#include "run/out_folder.h"
#include "run/results.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

typedef struct {
    const char *out;
    json_t *results;
    json_t *errors;   /* the results' */
    json_t *machines; /* a list of parts under each name; a part is an input's document */
    size_t part_count;
} merger;

static pxg_status check_inputs_survive(const pxg_orders *orders, pxg_error *error) {
    char *written = pxg_format("%s/results.json", orders->out);
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i < orders->arguments.count; i++) {
        const char *input = orders->arguments.items[i];
        if (pxg_path_is_same(input, orders->out) || pxg_path_is_same(input, written)) {
            status = pxg_fail(error, "%s is an input, and would be overwritten; give another --out",
                              input);
        }
    }
    free(written);
    return status;
}

static bool is_a_shard(const json_t *part) {
    const json_t *shard = json_object_get(part, "shard");
    json_int_t index = json_integer_value(json_object_get(shard, "index"));
    return index >= 1 && index <= json_integer_value(json_object_get(shard, "count"));
}

/* A shard that died left no results. That fails the merge, but the others are still reported. */
static void load_part(merger *merge, const char *path) {
    pxg_error error;
    json_t *part = pxg_results_load(path, &error);
    if (part && is_a_shard(part)) {
        char *file = pxg_results_path(path);
        char *folder = pxg_path_folder(file);
        json_object_set_new(part, "out", pxg_json_string(path));
        json_object_set_new(part, "folder", json_string_nocheck(folder));
        pxg_group_add(merge->machines, pxg_json_text(json_object_get(part, "machine"), "name"),
                      part);
        free(folder);
        free(file);
    } else {
        if (part) {
            pxg_error_set(&error, "%s names no shard; merge takes the results of runs, not merges",
                          path);
        }
        json_array_append_new(merge->errors, pxg_json_string(error.message));
    }
    json_decref(part);
}

/* Copies, so that OUT can be moved or archived alone. An image that was not collected with its
 * results, or that lies outside their folder, loses its path. */
static void bring_images(merger *merge, const json_t *part, json_t *record) {
    for (const char *const *key = pxg_image_keys; *key; key++) {
        const char *image = pxg_json_text(record, *key);
        if (!*image) {
            continue;
        }
        char *from = pxg_format("%s/%s", pxg_json_text(part, "folder"), image);
        char *relative = pxg_format("images/%zu/%s", merge->part_count, basename(image));
        char *to = pxg_format("%s/%s", merge->out, relative);
        size_t bytes = 0;
        pxg_error error;
        char *data = strstr(image, "..") ? NULL : pxg_file_read(from, SIZE_MAX, &bytes, &error);
        bool copied = data && pxg_file_replace(to, data, bytes, &error) == PXG_OK;
        if (data && !copied) {
            json_array_append_new(merge->errors, pxg_json_string(error.message));
        }
        json_object_set_new(record, *key, copied ? json_string(relative) : json_null());
        free(data);
        free(to);
        free(relative);
        free(from);
    }
}

/* An id comes twice from a doubled shard, and from a broken driver, which every shard meets. The
 * graver record stays. */
static void add_cases(merger *merge, const json_t *part, json_t *by_id) {
    const json_t *machine = json_object_get(part, "machine");
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(part, "cases"), index, record) {
        const char *id = pxg_json_text(record, "id");
        const json_t *earlier = json_object_get(by_id, id);
        if (!earlier || pxg_case_gravity(record) < pxg_case_gravity(earlier)) {
            bring_images(merge, part, record);
            json_object_set(record, "host", json_object_get(machine, "host"));
            if (json_object_size(merge->machines) > 1) {
                json_object_set(record, "machine", json_object_get(machine, "name"));
            }
            json_object_set(by_id, id, record);
        }
    }
}

/* Every shard of a machine repeats its errors, notes and absences; a set keeps one of each. */
static json_t *collect_sentences(const char *machine, const json_t *parts, const char *key) {
    json_t *set = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const char *text = NULL;
        for (size_t k = 0; (text = pxg_field_sentence(json_array_get(parts, i), key, k)); k++) {
            json_t *sentence = json_sprintf("%s: %s", machine, text);
            json_object_set_new(set, json_string_value(sentence), sentence);
        }
    }
    return set;
}

static void add_absences(const merger *merge, const char *machine, const json_t *part,
                         json_t *set) {
    size_t index = 0;
    json_t *absence = NULL;
    json_array_foreach (json_object_get(part, "absent"), index, absence) {
        if (json_object_size(merge->machines) > 1) {
            json_object_set_new(absence, "machine", json_string(machine));
        }
        json_object_set(set, pxg_hash_json(absence).text, absence);
    }
}

/* Takes `set`. */
static void append_values(json_t *list, json_t *set) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (set, key, value) {
        json_array_append(list, value);
    }
    json_decref(set);
}

static void add_to_count(json_t *results, const json_t *part, const char *key) {
    if (json_is_integer(json_object_get(part, key))) {
        json_int_t sum = 0;
        bool overflows =
            __builtin_add_overflow(json_integer_value(json_object_get(results, key)),
                                   json_integer_value(json_object_get(part, key)), &sum);
        json_object_set_new(results, key, json_integer(overflows ? INT64_MAX : sum));
    }
}

static void add_totals(json_t *results, json_t *part) {
    static const char *const shared[] = {"command", "commit", "summary"};
    const char *started = pxg_json_text(results, "started");
    if (!*started || strcmp(pxg_json_text(part, "started"), started) < 0) {
        json_object_set(results, "started", json_object_get(part, "started"));
    }
    if (!pxg_json_flag(part, "complete")) {
        json_object_set_new(results, "complete", json_false());
    }
    for (size_t i = 0; i < PXG_COUNT(shared); i++) {
        if (json_is_null(json_object_get(results, shared[i]))) {
            json_object_set(results, shared[i], json_object_get(part, shared[i]));
        }
    }
    add_to_count(results, part, "duration_ns");
    add_to_count(results, part, "recorded");
    const char *purpose = NULL;
    json_t *ns = NULL;
    json_object_foreach (json_object_get(part, "spent_ns"), purpose, ns) {
        if (!json_object_get(results, "spent_ns")) {
            json_object_set_new(results, "spent_ns", json_object());
        }
        add_to_count(json_object_get(results, "spent_ns"), json_object_get(part, "spent_ns"),
                     purpose);
    }
    json_array_append_new(json_object_get(results, "merged"),
                          json_pack("{s:O, s:O?, s:O, s:O?}", "out", json_object_get(part, "out"),
                                    "machine", json_object_get(part, "machine"), "shard",
                                    json_object_get(part, "shard"), "exit",
                                    json_object_get(part, "exit")));
}

static void add_machine(merger *merge, const char *name, const json_t *parts) {
    json_t *by_id = json_object();
    json_t *errors = collect_sentences(name, parts, "errors");
    json_t *absent = json_object();
    size_t skipped_count = 0;
    size_t index = 0;
    json_t *part = NULL;
    json_array_foreach (parts, index, part) {
        merge->part_count++;
        add_totals(merge->results, part);
        add_cases(merge, part, by_id);
        add_absences(merge, name, part, absent);
        skipped_count += pxg_count_status(json_object_get(part, "cases"), "skip");
    }
    /* A shard may be empty, since it cannot know of the others; all of them may not. */
    if (skipped_count == json_object_size(by_id) && json_object_size(errors) == 0) {
        json_array_append_new(merge->errors, json_sprintf("%s: no case ran", name));
    }
    if (json_object_size(merge->machines) == 1) {
        json_t *machine = json_copy(json_object_get(json_array_get(parts, 0), "machine"));
        json_object_del(machine, "host");
        json_object_set_new(merge->results, "machine", machine);
    }
    append_values(json_object_get(merge->results, "cases"), by_id);
    append_values(json_object_get(merge->results, "absent"), absent);
    append_values(json_object_get(merge->results, "notes"),
                  collect_sentences(name, parts, "notes"));
    append_values(merge->errors, errors);
}

static pxg_exit publish(merger *merge, const pxg_orders *orders) {
    if (json_object_size(merge->machines) == 0) {
        for (size_t i = 0; i < json_array_size(merge->errors); i++) {
            (void)pxg_complain(PXG_EXIT_USAGE, "%s",
                               json_string_value(json_array_get(merge->errors, i)));
        }
        return PXG_EXIT_USAGE;
    }
    pxg_error error;
    if (pxg_results_prepare(orders, &error) != PXG_OK) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    pxg_roll_call(merge->machines, merge->errors);
    const char *name = NULL;
    json_t *parts = NULL;
    json_object_foreach (merge->machines, name, parts) {
        add_machine(merge, name, parts);
    }
    pxg_results_summarise(merge->results);
    return pxg_results_publish(merge->results, merge->out, false);
}

pxg_exit pxg_merge_command(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    pxg_error error;
    if (check_inputs_survive(orders, &error) != PXG_OK) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    merger merge = {.out = orders->out, .errors = json_array(), .machines = json_object()};
    merge.results = json_pack(
        "{s:i, s:s, s:n, s:n, s:n, s:{}, s:o, s:b, s:n, s:o, s:[], s:[], s:n, s:[], s:[]}",
        "format", PXG_RESULTS_FORMAT, "pixelgate", PXG_VERSION, "command", "started", "commit",
        "machine", "out", pxg_json_string(orders->out), "complete", true, "exit", "errors",
        merge.errors, "notes", "absent", "summary", "merged", "cases");
    for (size_t i = 0; i < orders->arguments.count; i++) {
        load_part(&merge, orders->arguments.items[i]);
    }
    pxg_exit code = publish(&merge, orders);
    json_decref(merge.machines);
    json_decref(merge.results);
    return code;
}
