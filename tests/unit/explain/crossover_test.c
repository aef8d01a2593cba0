#include "explain/crossover.h"
#include "support/json.h"
#include "unit.h"

#include <string.h>

enum { CPU_NS = 1000 };

static json_t *probe(const char *role, int step, int kernel_ns, int spread_ns) {
    return json_pack("{s:s, s:s, s:s, s:s*, s:i, s:s, s:o, s:i, s:{s:i}, s:{s:i}}", "target", role,
                     "role", role, "of", "case", "memory",
                     strcmp(role, "size") == 0 ? "copy" : NULL, "step", step, "status", "pass",
                     "size", json_sprintf("%dx1", 1 << step), "pixels", 1 << step, "time_ns",
                     "kernel", kernel_ns, "spread_ns", "kernel", spread_ns);
}

/* A letter for each step: the CPU wins by far (C) or just (c), the device does (D, d), they tie
 * (=), the device's lead is within its noise (~), or the step was not measured (.). */
static json_t *probes_of(const char *race) {
    static const char letters[] = "Cc=dD~";
    static const int device_ns[] = {4000, 1300, 1100, 750, 250, 500};
    json_t *probes = json_array();
    for (int step = 0; race[step]; step++) {
        if (race[step] != '.') {
            int ns = device_ns[strchr(letters, race[step]) - letters];
            json_array_append_new(probes, probe("rival", step, CPU_NS, 0));
            json_array_append_new(probes, probe("size", step, ns, race[step] == '~' ? 2 * ns : 0));
        }
    }
    return probes;
}

static const struct {
    const char *race;
    const char *verdict;
    const char *size;
} verdicts[] = {
    {"CC=DD", "from", "4x1"},   {"CcDD", "from", "2x1"},    {"CCdD", "from", "4x1"},
    {"CCD", "from", "2x1"},     {"D.C=D.D", "from", "8x1"}, {"C.C.c", "never", ""},
    {"d.D", "always", ""},      {"C==D", "close", "8x1"},   {"C.D", "close", "4x1"},
    {"C=.D", "close", "8x1"},   {"C.c=", "close", ""},      {"CC~~", "close", ""},
    {"CdD.c", "sometimes", ""}, {"C=DD=", "sometimes", ""}, {"=", "close", ""},
    {"Cc=DD", "close", "8x1"},  {"CC=dD", "close", "8x1"},
};

START_TEST(a_crossover_needs_a_clear_winner_on_either_side) {
    json_t *probes = probes_of(verdicts[_i].race);
    pxg_curve curve = pxg_curve_read(probes, "case", "copy", "kernel");
    json_t *crossover = pxg_curve_crossover(&curve, "resident");
    ck_assert_str_eq(pxg_json_text(crossover, "verdict"), verdicts[_i].verdict);
    ck_assert_str_eq(pxg_json_text(crossover, "size"), verdicts[_i].size);
    json_decref(crossover);
    json_decref(probes);
}
END_TEST

/* One more try in the race CC=DD, whose crossover rests on steps 1 and 3. */
static const struct {
    const char *role;
    int step;
    int ns;
    bool holds;
} tries[] = {
    {"rival", 1, 3000, true}, {"rival", 1, 3500, false}, {"size", 1, 9000, true},
    {"size", 1, 1400, false}, {"size", 3, 800, true},    {"size", 3, 900, false},
    {"rival", 3, 9000, true}, {"rival", 3, 350, false},  {"rival", 0, 9000, true},
};

START_TEST(a_crossover_must_hold_in_every_try) {
    json_t *probes = probes_of("CC=DD");
    json_array_append_new(probes, probe(tries[_i].role, tries[_i].step, tries[_i].ns, 0));
    pxg_curve curve = pxg_curve_read(probes, "case", "copy", "kernel");
    for (int step = 0; step < (int)curve.count; step++) {
        ck_assert_int_eq(pxg_curve_rests_on(&curve, step), tries[_i].holds && step % 2 == 1);
    }
    json_decref(probes);
}
END_TEST

/* The steps that are wanted next are marked with ^. */
static const char *const wishes[][2] = {
    {"C.C.D.D", "   ^   "}, {"C.CCD.D", "     ^ "}, {"C.CDD.D", " ^     "},
    {"C.=.D.D", " ^ ^   "}, {"C.C=D.D", "       "}, {"C.C.C.C", "       "},
};

START_TEST(only_steps_beside_a_change_are_wanted) {
    json_t *probes = probes_of(wishes[_i][0]);
    pxg_curve curve = pxg_curve_read(probes, "case", "copy", "kernel");
    for (int step = 0; wishes[_i][1][step]; step++) {
        ck_assert_int_eq(pxg_curve_wants(&curve, step), wishes[_i][1][step] == '^');
    }
    json_decref(probes);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_crossover_needs_a_clear_winner_on_either_side, 0,
                        PXG_COUNT(verdicts));
    tcase_add_loop_test(tests, a_crossover_must_hold_in_every_try, 0, PXG_COUNT(tries));
    tcase_add_loop_test(tests, only_steps_beside_a_change_are_wanted, 0, PXG_COUNT(wishes));
}
