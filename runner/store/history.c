#include "store/history.h"

#include "store/lock.h"
#include "store/members.h"
#include "store/series.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT = 1 };

/* How every line that we write begins. */
static const char opening[] = "{\"format\":";

static bool is_phase_times(json_t *value) {
    return pxg_is_object_of(value, pxg_is_time);
}

static bool is_phase_speed(json_t *value) {
    static const pxg_member_rule rules[] = {
        {.key = "verdict", .test = pxg_is_text},
        {.key = "method", .test = pxg_is_text},
        {.key = "ratio", .test = pxg_is_time},
    };
    return json_is_object(value) && !pxg_members_check(value, rules, PXG_COUNT(rules));
}

static bool is_phase_speeds(json_t *value) {
    return pxg_is_object_of(value, is_phase_speed);
}

static const pxg_member_rule record_rules[] = {
    {"time", pxg_is_text, "a string", true},     {"commit", pxg_is_text, "a string", false},
    {"machine", pxg_is_text, "a string", true},  {"pixelgate", pxg_is_text, "a string", false},
    {"cases", pxg_is_object, "an object", true}, {"command", pxg_is_text, "a string", false},
};

static const pxg_member_rule case_rules[] = {
    {"fingerprint", pxg_is_text, "a string", false},
    {"driver", pxg_is_text, "a string", false},
    {"time_ns", is_phase_times, "an object of times", true},
    {"baseline", pxg_is_text, "a string", false},
    {"speed", is_phase_speeds, "an object with a verdict, method and ratio by phase", false},
};

static pxg_status check_record(const json_t *record, pxg_error *fault) {
    json_int_t format = json_integer_value(json_object_get(record, "format"));
    if (format < 1) {
        return pxg_fail(fault, "damaged history: the line has no format number");
    }
    if (format > FORMAT) {
        return pxg_fail(fault,
                        "this history has format %lld, newer than the %d that Pixelgate %s reads; "
                        "upgrade Pixelgate",
                        format, FORMAT, PXG_VERSION);
    }
    const pxg_member_rule *bad = pxg_members_check(record, record_rules, PXG_COUNT(record_rules));
    if (bad) {
        return pxg_fail(fault, "damaged history: `%s` must be %s", bad->key, bad->expected);
    }
    json_t *cases = json_object_get(record, "cases");
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (cases, id, entry) {
        bad = pxg_members_check(entry, case_rules, PXG_COUNT(case_rules));
        if (bad) {
            return pxg_fail(fault, "damaged history: `%s` of %s must be %s", bad->key, id,
                            bad->expected);
        }
    }
    return PXG_OK;
}

/* Whether a last line that is not JSON is the start of a record, or the zeros that a power cut
 * leaves. Anything else may be somebody's text, in a file named by mistake. */
static bool is_torn(const char *line, size_t bytes) {
    size_t written = strnlen(line, sizeof opening - 1);
    bool zeros_follow = true;
    for (size_t i = strlen(line); i < bytes; i++) {
        zeros_follow = zeros_follow && line[i] == '\0';
    }
    return zeros_follow && strncmp(line, opening, written) == 0;
}

typedef struct {
    json_t *records;    /* NULL when they are only to be checked */
    size_t whole_bytes; /* the file without a torn last line */
    bool lacks_newline; /* after those bytes */
} contents;

/* PXG_UNSUPPORTED stands for a torn line. */
static pxg_status read_line(const char *line, size_t bytes, json_t *records, pxg_error *fault) {
    if (strspn(line, " \t\r\n") >= bytes) {
        return PXG_OK;
    }
    bool ended = line[bytes - 1] == '\n';
    json_error_t problem;
    json_t *record = json_loadb(line, ended ? bytes : strlen(line), 0, &problem);
    if (!record && json_error_code(&problem) == json_error_end_of_input_expected) {
        return pxg_fail(fault, "damaged history: a line feed must follow each record");
    }
    if (!record) {
        return !ended && is_torn(line, bytes)
                   ? PXG_UNSUPPORTED
                   : pxg_fail(fault, "damaged history: %s; mend or remove the line", problem.text);
    }
    pxg_status status = check_record(record, fault);
    if (records) {
        json_array_append(records, record);
    }
    json_decref(record);
    return status;
}

static pxg_status read_contents(const char *path, contents *found, pxg_error *error) {
    size_t bytes = 0;
    char *text = pxg_file_read(path, PXG_MAX_RECORD_BYTES, &bytes, error);
    if (!text) {
        return PXG_FAILED;
    }
    pxg_status status = PXG_OK;
    for (size_t start = 0, number = 1; start < bytes && status == PXG_OK; number++) {
        start += pxg_text_mark_bytes(text + start);
        const char *line = text + start;
        const char *newline = memchr(line, '\n', bytes - start);
        size_t length = newline ? (size_t)(newline - line) + 1 : bytes - start;
        pxg_error fault;
        status = read_line(line, length, found->records, &fault);
        if (status == PXG_OK) {
            found->whole_bytes = start + (newline ? length : strlen(line));
            found->lacks_newline = !newline;
        } else if (status == PXG_FAILED) {
            pxg_error_set(error, "%s:%zu: %s", path, number, fault.message);
        }
        start += length;
    }
    free(text);
    return status == PXG_FAILED ? PXG_FAILED : PXG_OK;
}

typedef struct {
    const char *time;
    size_t index;
} position;

static int compare_positions(const void *left, const void *right) {
    const position *a = left;
    const position *b = right;
    int order = strcmp(a->time, b->time);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Files that were joined or merged are out of order. */
static json_t *sorted_by_time(const json_t *records) {
    size_t count = json_array_size(records);
    position *positions = pxg_alloc(count, sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        positions[i] = (position){pxg_json_text(json_array_get(records, i), "time"), i};
    }
    qsort(positions, count, sizeof *positions, compare_positions);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append(sorted, json_array_get(records, positions[i].index));
    }
    free(positions);
    return sorted;
}

json_t *pxg_history_load(const char *path, pxg_error *error) {
    if (pxg_path_is_missing(path)) {
        return json_array();
    }
    int lock = pxg_lock_open(path, O_RDONLY, LOCK_SH, error);
    if (lock < 0) {
        return NULL;
    }
    contents found = {.records = json_array()};
    pxg_status status = read_contents(path, &found, error);
    (void)close(lock);
    json_t *history = status == PXG_OK ? sorted_by_time(found.records) : NULL;
    json_decref(found.records);
    return history;
}

static json_t *case_entry(const json_t *result) {
    json_t *entry = json_object();
    pxg_json_copy_members(entry, result, (const char *const[]){"fingerprint", "driver", NULL});
    json_t *times = json_object();
    json_object_set_new(entry, "time_ns", times);
    json_t *medians = json_object_get(result, "time_ns");
    const char *phase = NULL;
    json_t *value = NULL;
    json_object_foreach (medians, phase, value) {
        if (json_number_value(value) > 0) {
            json_object_set(times, phase, value);
        }
    }
    const json_t *speed = json_object_get(result, "speed");
    pxg_json_copy_members(entry, speed, (const char *const[]){"baseline", NULL});
    json_t *speeds = json_object();
    json_object_set_new(entry, "speed", speeds);
    json_t *phases = json_object_get(speed, "phases");
    json_object_foreach (phases, phase, value) {
        json_t *brief = json_object();
        pxg_json_copy_members(brief, value,
                              (const char *const[]){"verdict", "method", "ratio", NULL});
        json_object_set_new(speeds, phase, brief);
    }
    return entry;
}

json_t *pxg_history_record(const json_t *results) {
    json_t *record =
        json_pack("{s:i, s:s, s:s}", "format", FORMAT, "time", pxg_json_text(results, "started"),
                  "machine", pxg_json_text(json_object_get(results, "machine"), "name"));
    pxg_json_copy_members(record, results,
                          (const char *const[]){"commit", "pixelgate", "command", NULL});
    json_t *entries = json_object();
    json_object_set_new(record, "cases", entries);
    const json_t *cases = json_object_get(results, "cases");
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach (cases, index, result) {
        bool timed = pxg_json_number(json_object_get(result, "time_ns"), "kernel") > 0;
        if (timed && pxg_json_is(result, "status", "pass")) {
            json_object_set_new(entries, pxg_json_text(result, "id"), case_entry(result));
        }
    }
    return record;
}

bool pxg_history_holds(const json_t *history, const json_t *record) {
    static const char *const keys[] = {"time", "machine", "cases"};
    bool held = false;
    for (size_t i = 0; !held && i < json_array_size(history); i++) {
        held = true;
        for (size_t k = 0; held && k < PXG_COUNT(keys); k++) {
            held = json_equal(json_object_get(json_array_get(history, i), keys[k]),
                              json_object_get(record, keys[k]));
        }
    }
    return held;
}

static pxg_status append_locked(const char *path, int file, const json_t *record,
                                pxg_error *error) {
    enum { DUMP_FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(15) };
    contents found = {0};
    if (read_contents(path, &found, error) != PXG_OK) {
        return PXG_FAILED;
    }
    char *line = json_dumps(record, DUMP_FLAGS);
    bool written = ftruncate(file, (off_t)found.whole_bytes) == 0 &&
                   dprintf(file, "%s%s\n", found.lacks_newline ? "\n" : "", line) > 0 &&
                   fsync(file) == 0;
    pxg_status status =
        written ? PXG_OK : pxg_fail(error, "cannot write %s: %s", path, strerror(errno));
    free(line);
    return status;
}

pxg_status pxg_history_append(const char *path, const json_t *record, pxg_error *error) {
    pxg_status status = PXG_FAILED;
    char *folder = pxg_path_folder(path);
    pxg_error fault;
    if (check_record(record, &fault) != PXG_OK) {
        pxg_error_set(error, "cannot add to %s what would make a %s", path, fault.message);
    } else if (pxg_folder_make(folder, error) == PXG_OK) {
        int file = pxg_lock_open(path, O_WRONLY | O_APPEND | O_CREAT, LOCK_EX, error);
        if (file >= 0) {
            status = append_locked(path, file, record, error);
            (void)close(file);
        }
    }
    free(folder);
    return status;
}

size_t pxg_history_nights(const json_t *history, const char *machine, const char *id,
                          const char *fingerprint, const char *phase, double *nights_ns,
                          size_t capacity) {
    pxg_night *nights = pxg_alloc(capacity, sizeof *nights);
    size_t count = pxg_nights_find(history, machine, id, fingerprint, phase, nights, capacity);
    for (size_t i = 0; i < count; i++) {
        nights_ns[i] = pxg_json_number(json_object_get(nights[i].entry, "time_ns"), phase);
    }
    free(nights);
    return count;
}
