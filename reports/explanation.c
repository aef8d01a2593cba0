#include "explanation.h"

#include "fields.h"

enum { ENTRY_INDENT = 2, FIGURE_INDENT = 4, LABEL_COLUMNS = 11, PERCENT = 100, TWO_DIGITS = 10 };

static const double ns_per_s = 1e9;
static const double giga = 1e9;

#define TIME(object, key) pxg_word_time(pxg_json_number(object, key)).text
#define WORD(phrase, ...) (void)snprintf((phrase).text, sizeof(phrase).text, __VA_ARGS__)

pxg_phrase pxg_word_share(double share) {
    pxg_phrase phrase;
    double percent = share * PERCENT;
    WORD(phrase, percent < TWO_DIGITS ? "%.2g%%" : "%.0f%%", percent);
    return phrase;
}

pxg_phrase pxg_word_crossover(const json_t *crossover) {
    const json_t *points = json_object_get(crossover, "points");
    const json_t *last = json_array_get(points, json_array_size(points) - 1);
    const char *size = pxg_json_text(crossover, "size");
    const char *largest = pxg_json_text(last, "size");
    pxg_phrase phrase;
    if (pxg_json_is(crossover, "verdict", "from")) {
        WORD(phrase, "wins from about %s", size);
    } else if (pxg_json_is(crossover, "verdict", "always")) {
        WORD(phrase, "wins at every size tried, down to %s",
             pxg_json_text(json_array_get(points, 0), "size"));
    } else if (pxg_json_is(crossover, "verdict", "never")) {
        WORD(phrase, "never wins, up to %s", largest);
    } else if (pxg_json_is(crossover, "verdict", "sometimes")) {
        WORD(phrase, "wins at some sizes, but not at %s", largest);
    } else if (json_object_get(crossover, "below")) {
        WORD(phrase, "overtakes gradually, between %s and %s", pxg_json_text(crossover, "below"),
             size);
    } else if (*size) {
        WORD(phrase, "wins from %s, and is too close to call below", size);
    } else {
        WORD(phrase, "is at best too close to call, up to %s", largest);
    }
    return phrase;
}

static void print_label(const pxg_page *page, const char *label) {
    pxg_page_print(page, PXG_INK_FAINT, "%*s%-*s", FIGURE_INDENT, "", LABEL_COLUMNS, label);
}

/* Prints the phases that took any time, and leaves the line open. */
static void print_times(const pxg_page *page, const json_t *entry, const char *label,
                        const char *const *phases) {
    const char *separator = "";
    print_label(page, label);
    for (; *phases; phases++) {
        pxg_phrase time = pxg_word_time(pxg_case_time_ns(entry, *phases));
        if (*time.text) {
            fprintf(page->stream, "%s%s %s", separator, *phases, time.text);
            separator = ", ";
        }
    }
}

static void print_phases(const pxg_page *page, const json_t *entry) {
    static const char *const once[] = {"start", "build", "first_run", NULL};
    static const char *const each[] = {"upload", "kernel", "download", NULL};
    const char *memory = pxg_json_text(entry, "memory");
    if (*memory) {
        print_times(page, entry, "once", once);
        bool cached = pxg_json_is(entry, "build_cache", "as found");
        fputs(cached ? " (build cache as found)\n" : "\n", page->stream);
    }
    print_times(page, entry, "a call", each);
    double per_second = pxg_json_number(entry, "per_second");
    fprintf(page->stream, ": %.*f a second\n", per_second < TWO_DIGITS ? 2 : 0, per_second);
    if (pxg_json_number(entry, "tuned_ns") > 0) {
        print_label(page, "tuned");
        fprintf(page->stream, "kernel %s\n", TIME(entry, "tuned_ns"));
    }
}

static void print_ceiling(const pxg_page *page, const json_t *entry, const char *name,
                          const char *unit, const char *operation) {
    const json_t *ceiling = json_object_get(json_object_get(entry, "ceilings"), name);
    if (ceiling) {
        print_label(page, name);
        fprintf(page->stream, "%s %s, %s of the %s that %s reaches\n",
                pxg_word_amount(pxg_json_number(ceiling, "rate") / giga, "").text, unit,
                pxg_word_share(pxg_json_number(ceiling, "share")).text,
                pxg_word_amount(pxg_json_number(ceiling, "peak") / giga, "").text, operation);
    }
}

static void print_crossovers(const pxg_page *page, const json_t *entry, const json_t *size) {
    const json_t *crossovers = json_object_get(entry, "crossovers");
    for (size_t i = 0; i < json_array_size(crossovers); i++) {
        const json_t *crossover = json_array_get(crossovers, i);
        const json_t *points = json_object_get(crossover, "points");
        const json_t *here = NULL;
        for (size_t j = 0; j < json_array_size(points); j++) {
            const json_t *point = json_array_get(points, j);
            here = json_equal(json_object_get(point, "size"), size) ? point : here;
        }
        print_label(page, pxg_json_text(crossover, "mode"));
        fprintf(page->stream, "%-8s %s\n", TIME(here, "time_ns"),
                pxg_word_crossover(crossover).text);
    }
}

static void print_repayment(const pxg_page *page, const json_t *repay) {
    if (!repay) {
        return;
    }
    print_label(page, "chained");
    if (pxg_json_number(repay, "transfers") > 0) {
        fprintf(page->stream, "runs to repay the transfers: %.0f; with the start-up: %.0f\n",
                pxg_json_number(repay, "transfers"), pxg_json_number(repay, "start"));
    } else {
        fputs("no number of runs repays the transfers\n", page->stream);
    }
}

static void print_sentences(const pxg_page *page, const json_t *owner, int indent) {
    const char *sentence = NULL;
    for (size_t i = 0; (sentence = pxg_field_sentence(owner, "sentences", i)) != NULL; i++) {
        fprintf(page->stream, "%s%*s", i == 0 && json_object_get(owner, "ceilings") ? "\n" : "",
                indent, "");
        pxg_page_wrap(page, indent, "%s", sentence);
    }
}

static void print_entries(const pxg_page *page, const json_t *explanation, const char *list) {
    const json_t *entries = json_object_get(explanation, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        pxg_page_print(page, PXG_INK_BOLD, "\n%*s%s", ENTRY_INDENT, "", pxg_json_text(entry, "id"));
        fprintf(page->stream, "  [%s]\n", pxg_json_text(entry, "device"));
        if (json_object_get(entry, "time_ns")) {
            print_phases(page, entry);
        }
        print_ceiling(page, entry, "bandwidth", "GB/s", "copy");
        print_ceiling(page, entry, "arithmetic", "GFLOP/s", "fma_peak");
        print_crossovers(page, entry, json_object_get(explanation, "size"));
        print_repayment(page, json_object_get(entry, "repay"));
        print_sentences(page, entry, FIGURE_INDENT);
    }
}

static void print_scaling(const pxg_page *page, const json_t *scaling) {
    const json_t *points = json_object_get(scaling, "points");
    pxg_page_print(page, PXG_INK_BOLD, "\n%*sthreads of %s\n", ENTRY_INDENT, "",
                   pxg_json_text(scaling, "target"));
    pxg_page_print(page, PXG_INK_FAINT, "%11s %7s %9s %9s %9s %11s\n", "threads", "worked",
                   "kernel", "a second", "speed-up", "efficiency");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        fprintf(page->stream, "%11.0f %7.0f %9s %9.1f %9s %11s\n",
                pxg_json_number(point, "threads"), pxg_json_number(point, "team"),
                TIME(point, "kernel_ns"), ns_per_s / pxg_json_number(point, "kernel_ns"),
                pxg_word_speedup(point).text,
                pxg_word_share(pxg_json_number(point, "efficiency")).text);
    }
}

static void print_explanation(const pxg_page *page, const json_t *explanation) {
    const json_t *cpu = json_object_get(explanation, "cpu");
    const json_t *scaling = json_object_get(explanation, "scaling");
    pxg_page_print(page, PXG_INK_BOLD, "\n%s\n", pxg_json_text(explanation, "workload"));
    if (pxg_json_number(explanation, "decode_ns") > 0) {
        fprintf(page->stream, "  decoding the file takes %s, which no other time includes\n",
                TIME(explanation, "decode_ns"));
    }
    if (json_is_object(cpu)) {
        double threads = pxg_json_number(cpu, "threads");
        fprintf(page->stream, "  the best CPU backend is %s: %s", pxg_json_text(cpu, "target"),
                TIME(cpu, "kernel_ns"));
        if (threads > 0) {
            fprintf(page->stream, " with a team of %.0f", threads);
        }
        fputc('\n', page->stream);
    }
    print_entries(page, explanation, "hosts");
    for (size_t i = 0; i < json_array_size(scaling); i++) {
        print_scaling(page, json_array_get(scaling, i));
    }
    print_entries(page, explanation, "devices");
    fputs(json_object_get(explanation, "sentences") ? "\n" : "", page->stream);
    print_sentences(page, explanation, ENTRY_INDENT);
}

void pxg_explanations_print(const pxg_page *page) {
    const json_t *explanations = json_object_get(page->results, "explanations");
    for (size_t i = 0; i < json_array_size(explanations); i++) {
        print_explanation(page, json_array_get(explanations, i));
    }
}
