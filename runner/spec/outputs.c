#include "spec/loader.h"
#include "spec/params.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

/* An operation may word one cause anew for each point of a sweep, by quoting its size. */
enum { MAX_REFUSALS_PER_SWEEP = 8 };

/* So that neither a worker's memory nor the wait for its answer grows with the suite. */
enum { WORKLOADS_A_QUESTION = 1024 };

typedef struct {
    pxg_problems *problems;
    const pxg_sweep *sweep;
    size_t count;
} refusals;

static bool is_asked(const pxg_workload *workload, const char *pack) {
    return workload->sweep->offer->describes && strcmp(workload->pack, pack) == 0;
}

/* Whether the workload asks what `last`, which may be NULL, has asked. */
static bool asks_again(const pxg_workload *workload, const pxg_workload *last) {
    return last && !workload->settings.steps &&
           workload->settings.params == last->settings.params &&
           memcmp(&workload->settings.shape, &last->settings.shape, sizeof(pxg_shape)) == 0;
}

static bool starts_with_word(const char *text, const char *word) {
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]) &&
           text[length] != '_';
}

/* The place of the parameter with which the cause starts, or else of the steps or the workload. */
static pxg_place blame(const pxg_workload *workload, const char *cause) {
    const pxg_operation *operation = &workload->sweep->offer->operation;
    for (size_t i = 0; i < pxg_param_count(operation); i++) {
        const char *name = operation->params[i].name;
        if (starts_with_word(cause, name)) {
            return pxg_workload_place(workload, name, NULL);
        }
    }
    return pxg_workload_place(workload, "steps", NULL);
}

static void refuse(refusals *told, const pxg_workload *workload, const char *cause) {
    if (told->sweep != workload->sweep) {
        *told = (refusals){told->problems, workload->sweep, 0};
    }
    if (told->count < MAX_REFUSALS_PER_SWEEP) {
        const char *name = workload->settings.steps ? "steps" : workload->settings.operation;
        pxg_place place = blame(workload, cause);
        told->count += starts_with_word(cause, name)
                           ? pxg_problems_add(told->problems, place, "%s", cause)
                           : pxg_problems_add(told->problems, place, "%s: %s", name, cause);
    }
}

/* Returns NULL if there is no answer. */
static json_t *ask_pack(pxg_loader *loader, const char *pack, size_t first, size_t end) {
    const pxg_catalog *catalog = loader->catalog;
    json_t *question = json_pack("{ss s[] s[]}", "ask", "outputs", "headings", "problems");
    const pxg_workload *last = NULL;
    for (size_t i = first; i < end; i++) {
        const pxg_workload *workload = &loader->suite->workloads[i];
        if (is_asked(workload, pack) && !asks_again(workload, last)) {
            pxg_question_add(question, &workload->settings);
            last = workload;
        }
    }
    pxg_error error;
    json_t *answer = last ? catalog->ask(catalog->context, pack, question, &error) : json_object();
    json_decref(question);
    if (!answer) {
        pxg_problems_add(&loader->problems, (pxg_place){.file = pack}, "%s", error.message);
    }
    return answer;
}

static void take_outputs(pxg_workload *workloads, size_t count, const char *pack,
                         const json_t *outputs, refusals *told) {
    size_t taken = 0;
    const pxg_workload *last = NULL;
    for (size_t i = 0; i < count; i++) {
        pxg_workload *workload = &workloads[i];
        if (!is_asked(workload, pack)) {
            continue;
        }
        pxg_error error;
        if (asks_again(workload, last)) {
            workload->output = last->output;
        } else if (pxg_item_read(json_array_get(outputs, taken++), &workload->output, &error) !=
                   PXG_OK) {
            workload->output = workload->settings.shape;
            refuse(told, workload, error.message);
        }
        last = workload;
    }
}

static void read_outputs_of(pxg_loader *loader, const char *pack) {
    size_t count = loader->suite->workload_count;
    refusals told = {.problems = &loader->problems};
    for (size_t first = 0; first < count; first += WORKLOADS_A_QUESTION) {
        size_t end = MIN(first + WORKLOADS_A_QUESTION, count);
        json_t *answer = ask_pack(loader, pack, first, end);
        if (!answer) {
            return;
        }
        take_outputs(loader->suite->workloads + first, end - first, pack,
                     json_object_get(answer, "outputs"), &told);
        json_decref(answer);
    }
}

static bool rows_fit(pxg_shape shape, int32_t padding) {
    return (pxg_shape_row_elements(shape) + (size_t)padding) * pxg_type_bytes(shape.type) <=
           INT32_MAX;
}

static void check_rows(pxg_problems *problems, const pxg_workload *workload) {
    const pxg_settings *settings = &workload->settings;
    const char *key = NULL;
    const char *rows = "a row";
    if (!rows_fit(settings->shape, 0)) {
        key = "size";
    } else if (!rows_fit(workload->output, 0)) {
        key = "operation";
        rows = "a row of the output";
    } else if (!rows_fit(settings->shape, settings->row_padding) ||
               !rows_fit(workload->output, settings->row_padding)) {
        key = "row_padding";
        rows = "a row with its padding";
    }
    if (key) {
        pxg_problems_add(problems, pxg_workload_place(workload, key, NULL),
                         "%s is over the limit of %d bytes", rows, INT32_MAX);
    }
}

void pxg_outputs_read(pxg_loader *loader) {
    const char *pack = NULL;
    json_t *unused = NULL;
    json_object_foreach (loader->packs, pack, unused) {
        read_outputs_of(loader, pack);
    }
    pxg_kernels_read(loader);
    for (size_t i = 0; i < loader->suite->workload_count; i++) {
        check_rows(&loader->problems, &loader->suite->workloads[i]);
    }
}
