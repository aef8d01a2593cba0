/* The files in h200/ are evidence that `explain specs/studies` recorded on an H200. */
#include "explain/analysis.h"
#include "support/json.h"
#include "support/memory.h"
#include "unit.h"

#include <string.h>

static json_t *explain(const char *name) {
    char *path = pxg_format(PXG_SOURCE_DIR "/tests/unit/explain/h200/%s.json", name);
    json_t *evidence = json_load_file(path, 0, NULL);
    ck_assert_ptr_nonnull(evidence);
    json_t *explanation = pxg_explanation_make(evidence);
    json_decref(evidence);
    free(path);
    return explanation;
}

static const json_t *device_of(const json_t *explanation, size_t index) {
    return json_array_get(json_object_get(explanation, "devices"), index);
}

/* The second sentence gives the cause with a figure, and the third what to change. */
static const struct {
    const char *recording;
    size_t device;
    const char *cause;
    const char *figure;
    const char *advice;
} causes[] = {
    {"sqrt_mul", 0, "gpu_not_used", "its kernel takes 587 us", "here that is NVIDIA H200"},
    {"nbody", 0, "first_run", "pays 516 ms", "277 chained runs repay the start-up"},
    {"resize_busy_host", 0, "transfers", "they take 422 us", "Use `memory: pinned`"},
    {"resize", 0, "too_small", "the CPU is done in 141 us", "wins from about 144x54"},
    {"sqrt_mul", 1, "too_light", "the transfers take 770 us", "never wins, up to 2500x2000"},
    {"blur", 1, "naive", "it takes 286 us", "the tuned kernel's 9.13 us"},
};

static void assert_says(const json_t *device, size_t sentence, const char *part) {
    const char *text =
        json_string_value(json_array_get(json_object_get(device, "sentences"), sentence));
    ck_assert_msg(text && strstr(text, part), "\"%s\" is not in: %s", part, text ? text : "");
}

START_TEST(each_cause_is_reached_and_worded_from_its_figures) {
    json_t *explanation = explain(causes[_i].recording);
    const json_t *device = device_of(explanation, causes[_i].device);
    ck_assert_str_eq(pxg_json_text(device, "cause"), causes[_i].cause);
    assert_says(device, 1, causes[_i].figure);
    assert_says(device, 2, causes[_i].advice);
    json_decref(explanation);
}
END_TEST

START_TEST(a_mode_that_was_tried_again_is_listed_once) {
    static const char *const modes[] = {"resident", "copy",     "pinned",
                                        "mapped",   "host_ptr", "image"};
    json_t *explanation = explain("nbody");
    const json_t *crossovers = json_object_get(device_of(explanation, 0), "crossovers");
    ck_assert_uint_eq(json_array_size(crossovers), PXG_COUNT(modes));
    for (size_t i = 0; i < PXG_COUNT(modes); i++) {
        ck_assert_str_eq(pxg_json_text(json_array_get(crossovers, i), "mode"), modes[i]);
    }
    json_decref(explanation);
}
END_TEST

/* The team that OpenMP chose took 201 us at best, and the series of teams reached 143 us. */
START_TEST(the_cpu_is_as_fast_as_its_best_team) {
    json_t *explanation = explain("sqrt_mul");
    assert_says(device_of(explanation, 1), 0, "against 143 us");
    json_decref(explanation);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, each_cause_is_reached_and_worded_from_its_figures, 0,
                        PXG_COUNT(causes));
    tcase_add_test(tests, a_mode_that_was_tried_again_is_listed_once);
    tcase_add_test(tests, the_cpu_is_as_fast_as_its_best_team);
}
