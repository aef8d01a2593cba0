#include "store/baseline.h"

#include "store/code.h"
#include "store/lock.h"
#include "store/members.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT = 1 };

static bool is_text_list(json_t *value) {
    return pxg_is_array_of(value, pxg_is_text);
}

static bool is_time_list(json_t *value) {
    return pxg_is_array_of(value, pxg_is_time);
}

static bool is_phase_times(json_t *value) {
    return pxg_is_object_of(value, is_time_list);
}

static bool is_code(json_t *value) {
    return pxg_is_object_of(value, pxg_is_hash);
}

static bool is_surroundings(json_t *value) {
    const char *hash = NULL;
    json_t *facts = NULL;
    json_object_foreach (value, hash, facts) {
        if (!pxg_spells_hash(hash) || !pxg_is_object_of(facts, pxg_is_text)) {
            return false;
        }
    }
    return json_is_object(value);
}

static const pxg_member_rule document_rules[] = {
    {"machine", pxg_is_object, "an object", false},
    {"surroundings", is_surroundings, "an object that maps hashes to objects of strings", true},
    {"cases", pxg_is_object, "an object", true},
};

static const pxg_member_rule entry_rules[] = {
    {"name", pxg_is_text, "a string", false},
    {"spec", pxg_is_text, "a string", false},
    {"target", pxg_is_text, "a string", false},
    {"backend", pxg_is_text, "a string", false},
    {"platform", pxg_is_text, "a string", false},
    {"kind", pxg_is_text, "a string", false},
    {"device", pxg_is_text, "a string", false},
    {"driver", pxg_is_text, "a string", false},
    {"workload", pxg_is_hash, "32 hexadecimal digits", true},
    {"hardware", pxg_is_text, "a string", false},
    {"output", pxg_is_hash, "32 hexadecimal digits", false},
    {"code", is_code, "an object of hashes of 32 hexadecimal digits", false},
    {"launch", pxg_is_object, "an object", false},
    {"surroundings", pxg_is_hash, "32 hexadecimal digits", false},
    {"recorded", pxg_is_text, "a string", false},
    {"gate", is_text_list, "a list of phases", true},
    {"time_ns", is_phase_times, "an object of lists of times", false},
};

/* The error says only what is wrong: the caller knows whose fault it is. */
static pxg_status check_document(const json_t *document, pxg_error *fault) {
    const pxg_member_rule *bad =
        pxg_members_check(document, document_rules, PXG_COUNT(document_rules));
    if (bad) {
        return pxg_fail(fault, "`%s` must be %s", bad->key, bad->expected);
    }
    const json_t *surroundings = json_object_get(document, "surroundings");
    json_t *cases = json_object_get(document, "cases");
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (cases, id, entry) {
        bad = pxg_members_check(entry, entry_rules, PXG_COUNT(entry_rules));
        if (bad) {
            return pxg_fail(fault, "`%s` of %s must be %s", bad->key, id, bad->expected);
        }
        const char *hash = pxg_json_text(entry, "surroundings");
        if (*hash && !json_object_get(surroundings, hash)) {
            return pxg_fail(fault, "the `surroundings` of %s are not in the file", id);
        }
    }
    return PXG_OK;
}

static char *document_path(const char *folder) {
    return pxg_format("%s/baseline.json", folder);
}

static json_t *load_document(const char *path, bool *exists, pxg_error *error) {
    *exists = !pxg_path_is_missing(path);
    if (!*exists) {
        return json_pack("{s:i, s:{}, s:{}, s:{}}", "format", FORMAT, "machine", "surroundings",
                         "cases");
    }
    json_t *document = pxg_json_load(path, "baseline", FORMAT, error);
    pxg_error fault;
    if (document && check_document(document, &fault) != PXG_OK) {
        pxg_error_set(error, "%s: damaged baseline: %s; restore it, or remove it and record again",
                      path, fault.message);
        json_decref(document);
        return NULL;
    }
    return document;
}

pxg_baseline *pxg_baseline_load(const char *folder, pxg_error *error) {
    char *path = document_path(folder);
    bool exists = false;
    json_t *document = load_document(path, &exists, error);
    free(path);
    if (!document) {
        return NULL;
    }
    pxg_baseline *baseline = pxg_alloc(1, sizeof *baseline);
    baseline->folder = pxg_format("%s", folder);
    baseline->cases = json_incref(json_object_get(document, "cases"));
    baseline->surroundings = json_incref(json_object_get(document, "surroundings"));
    baseline->exists = exists;
    json_decref(document);
    return baseline;
}

void pxg_baseline_free(pxg_baseline *baseline) {
    if (baseline) {
        json_decref(baseline->cases);
        json_decref(baseline->surroundings);
        free(baseline->folder);
        free(baseline);
    }
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Sorts the object `document[name]`, keeping the members that are in `wanted` and not null. */
static void sort_member(json_t *document, const char *name, const json_t *wanted) {
    json_t *object = json_object_get(document, name);
    const char **keys = (const char **)pxg_alloc(json_object_size(object), sizeof *keys);
    size_t count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        if (!json_is_null(value) && json_object_get(wanted, key)) {
            keys[count++] = key;
        }
    }
    qsort((void *)keys, count, sizeof *keys, compare_keys);
    json_t *sorted = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set(sorted, keys[i], json_object_get(object, keys[i]));
    }
    free((void *)keys);
    json_object_set_new(document, name, sorted);
}

/* Adds the hashes of the code and the surroundings that the entries name to `used`, as keys. */
static void collect_hashes(json_t *cases, json_t *used) {
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (cases, id, entry) {
        json_object_set_new(used, pxg_json_text(entry, "surroundings"), json_true());
        json_t *code = json_object_get(entry, "code");
        const char *role = NULL;
        json_t *hash = NULL;
        json_object_foreach (code, role, hash) {
            json_object_set_new(used, pxg_json_text(code, role), json_true());
        }
    }
}

static void apply_change(json_t *document, const pxg_baseline_change *change, json_t *used) {
    if (change->machine) {
        json_t *machine = json_object_get(document, "machine");
        if (json_object_update(machine, change->machine) != 0) {
            json_object_set(document, "machine", change->machine);
        }
    }
    json_t *cases = json_object_get(document, "cases");
    json_object_update(cases, change->cases);
    collect_hashes(cases, used);
    sort_member(document, "cases", cases);
    json_object_update(json_object_get(document, "surroundings"), change->surroundings);
    sort_member(document, "surroundings", used);
}

static pxg_status store_code(const char *folder, json_t *sources, const json_t *used,
                             pxg_error *error) {
    const char *hash = NULL;
    json_t *source = NULL;
    json_object_foreach (sources, hash, source) {
        if (json_object_get(used, hash) && pxg_code_store(folder, hash, source, error) != PXG_OK) {
            return PXG_FAILED;
        }
    }
    return PXG_OK;
}

/* New code, then the entries, then the removal of old code: wherever this stops, the entries on
 * disk have their code. */
static pxg_status update_locked(const char *folder, int lock, const pxg_baseline_change *change,
                                pxg_error *error) {
    pxg_status status = PXG_FAILED;
    char *path = document_path(folder);
    json_t *used = json_object();
    bool exists = false;
    pxg_error fault;
    json_t *document = load_document(path, &exists, error);
    if (!document) {
        goto cleanup;
    }
    apply_change(document, change, used);
    if (check_document(document, &fault) != PXG_OK) {
        pxg_error_set(error, "cannot record in %s: %s", path, fault.message);
        goto cleanup;
    }
    if (store_code(folder, change->code, used, error) != PXG_OK) {
        goto cleanup;
    }
    status = pxg_json_save(path, document, error);
    /* A power cut must not bring back the old entries once their code is gone. */
    if (status == PXG_OK) {
        (void)fsync(lock);
        pxg_code_prune(folder, used);
    }
cleanup:
    json_decref(document);
    json_decref(used);
    free(path);
    return status;
}

pxg_status pxg_baseline_update(const char *folder, const pxg_baseline_change *change,
                               pxg_error *error) {
    if (pxg_folder_make(folder, error) != PXG_OK) {
        return PXG_FAILED;
    }
    /* Locking the folder itself leaves no lock file to land in version control. */
    int lock = pxg_lock_open(folder, O_RDONLY | O_DIRECTORY, LOCK_EX, error);
    if (lock < 0) {
        return PXG_FAILED;
    }
    pxg_status status = update_locked(folder, lock, change, error);
    (void)close(lock);
    return status;
}
