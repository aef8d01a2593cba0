#include "details.h"

#include "facts.h"
#include "fields.h"
#include "wording.h"

#include <string.h>

enum {
    INDENT = 2,
    LABEL_WIDTH = 11,
    VALUE_COLUMN = INDENT + LABEL_WIDTH,
    MOST_FAILURES = 10,
    MOST_GROUPS = 10,
    MOST_INCONCLUSIVE = 10,
};

static bool is_inconclusive(const json_t *record) {
    return strcmp(pxg_case_verdict(record), "inconclusive") == 0;
}

static void label(const pxg_page *page, const char *name) {
    pxg_page_print(page, PXG_INK_FAINT, "%*s%-*s", INDENT, "", LABEL_WIDTH, name);
}

/* Takes `facts`. */
static void print_facts(const pxg_page *page, json_t *facts) {
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        const char *text = pxg_json_text(fact, "text");
        label(page, pxg_json_text(fact, "label"));
        if (pxg_json_is(fact, "kind", "prose")) {
            pxg_page_wrap(page, VALUE_COLUMN, "%s", text);
        } else {
            fprintf(page->stream, "%s%s\n", pxg_json_is(fact, "kind", "log") ? "| " : "", text);
        }
    }
    json_decref(facts);
}

void pxg_details_of_failure(const pxg_page *page, const json_t *record, bool in_full) {
    print_facts(page, pxg_facts_of_case(page->results, record, in_full));
}

static void heading(const pxg_page *page, pxg_ink ink, const char *title) {
    fputc('\n', page->stream);
    pxg_page_print(page, ink, "%s", title);
    fputc('\n', page->stream);
}

static void indent(const pxg_page *page) {
    fprintf(page->stream, "%*s", INDENT, "");
}

static void print_rest(const pxg_page *page, size_t count, size_t shown, const char *what) {
    if (count > shown) {
        json_t *path = pxg_word_path(page->results, "results.json");
        fprintf(page->stream, "... and %zu more %s in %s\n", count - shown, what,
                json_string_value(path));
        json_decref(path);
    }
}

static void print_failure(const pxg_page *page, const json_t *record) {
    fputc('\n', page->stream);
    pxg_page_print(page, PXG_INK_BAD, "%s:", pxg_word_result(record));
    pxg_page_print(page, PXG_INK_BOLD, " %s", pxg_json_text(record, "id"));
    fputc('\n', page->stream);
    pxg_details_of_failure(page, record, false);
}

static void print_failures(const pxg_page *page, const json_t *cases) {
    json_t *failures = pxg_failures_by_gravity(cases);
    size_t count = json_array_size(failures);
    for (size_t i = 0; i < count && i < MOST_FAILURES; i++) {
        print_failure(page, json_array_get(failures, i));
    }
    json_decref(failures);
    if (count > MOST_FAILURES) {
        fputc('\n', page->stream);
    }
    print_rest(page, count, MOST_FAILURES, "failed");
}

/* Each sentence of `groups` once, with the case or the number of cases that it is about. */
static void print_sentences(const pxg_page *page, json_t *groups) {
    size_t count = 0;
    const char *sentence = NULL;
    json_t *cases = NULL;
    json_object_foreach (groups, sentence, cases) {
        if (count++ < MOST_GROUPS) {
            pxg_phrase many = pxg_word_cases(json_array_size(cases));
            const char *only = pxg_json_text(json_array_get(cases, 0), "id");
            indent(page);
            pxg_page_wrap(page, INDENT, "%s (%s)", sentence,
                          json_array_size(cases) == 1 ? only : many.text);
        }
    }
    print_rest(page, count, MOST_GROUPS, "of these");
}

/* Takes `groups`. */
static void print_section(const pxg_page *page, const char *title, json_t *groups) {
    if (json_object_size(groups) > 0) {
        heading(page, PXG_INK_BOLD, title);
        print_sentences(page, groups);
    }
    json_decref(groups);
}

typedef bool case_filter(const json_t *record);

static bool has_not_failed(const json_t *record) {
    return !pxg_case_failed(record);
}

static bool is_untroubled(const json_t *record) {
    return has_not_failed(record) && !is_inconclusive(record);
}

static json_t *group_by_remark(const json_t *cases, const char *key, case_filter *wanted) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        const json_t *speed = wanted(record) ? json_object_get(record, "speed") : NULL;
        const char *sentence = NULL;
        for (size_t k = 0; (sentence = pxg_field_sentence(speed, key, k)); k++) {
            pxg_group_add(groups, sentence, record);
        }
    }
    return groups;
}

/* Skipped cases, or else those whose failure was expected. */
static json_t *group_by_reason(const json_t *cases, bool skipped) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        if (pxg_case_outcome(record) == PXG_OUTCOME_SKIPPED &&
            pxg_json_is(record, "status", "skip") == skipped) {
            json_t *reason = pxg_word_reason(record);
            pxg_group_add(groups, json_string_value(reason), record);
            json_decref(reason);
        }
    }
    return groups;
}

static json_t *group_by_soak(const json_t *cases) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        pxg_phrase soak = pxg_word_soak(record);
        if (*soak.text && has_not_failed(record)) {
            pxg_group_add(groups, soak.text, record);
        }
    }
    return groups;
}

static void print_detectable(const pxg_page *page, const json_t *record) {
    const char *id = pxg_json_text(record, "id");
    double detectable = pxg_json_number(json_object_get(record, "speed"), "detectable");
    indent(page);
    if (detectable > 0) {
        pxg_page_wrap(page, 2 * INDENT, "could have seen %+.0f%% in %s", (detectable - 1) * 100,
                      id);
    } else {
        pxg_page_wrap(page, 2 * INDENT, "could not have seen any slowdown in %s", id);
    }
}

static void print_inconclusive(const pxg_page *page, const json_t *cases) {
    size_t count = pxg_count_verdict(cases, "inconclusive");
    if (count == 0) {
        return;
    }
    heading(page, PXG_INK_DOUBT, "Inconclusive");
    size_t shown = 0;
    for (size_t i = 0; i < json_array_size(cases) && shown < MOST_INCONCLUSIVE; i++) {
        if (is_inconclusive(json_array_get(cases, i))) {
            print_detectable(page, json_array_get(cases, i));
            shown++;
        }
    }
    print_rest(page, count, shown, "inconclusive");
    json_t *notes = group_by_remark(cases, "note", is_inconclusive);
    print_sentences(page, notes);
    json_decref(notes);
}

static void print_absent(const pxg_page *page, const json_t *absent) {
    for (size_t i = 0; i < json_array_size(absent); i++) {
        const json_t *entry = json_array_get(absent, i);
        const char *backend = pxg_json_text(entry, "backend");
        const char *what = pxg_json_is(entry, "what", backend) ? "" : pxg_json_text(entry, "what");
        if (i == 0) {
            heading(page, PXG_INK_BOLD, "Absent");
        }
        indent(page);
        pxg_page_wrap(page, 2 * INDENT, "%s%s%s: %s", backend, *what ? ", " : "", what,
                      pxg_json_text(entry, "reason"));
    }
}

static void print_remarks(const pxg_page *page, const char *key, pxg_ink ink, const char *prefix) {
    const char *sentence = NULL;
    for (size_t i = 0; (sentence = pxg_field_sentence(page->results, key, i)); i++) {
        fputs(i == 0 ? "\n" : "", page->stream);
        pxg_page_print(page, ink, "%s", prefix);
        pxg_page_wrap(page, (int)strlen(prefix), "%s", sentence);
    }
}

void pxg_details_of_errors(const pxg_page *page) {
    print_remarks(page, "errors", PXG_INK_BAD, "error: ");
}

void pxg_details_of_notes(const pxg_page *page) {
    print_remarks(page, "notes", PXG_INK_BOLD, "note: ");
}

void pxg_details_of_comparison(const pxg_page *page) {
    json_t *facts = pxg_facts_of_comparison(page->results);
    if (json_array_size(facts) > 0) {
        heading(page, PXG_INK_BOLD, "Comparison");
    }
    print_facts(page, facts);
}

void pxg_details_of_remarks(const pxg_page *page) {
    const json_t *cases = json_object_get(page->results, "cases");
    print_absent(page, json_object_get(page->results, "absent"));
    print_section(page, "Skipped", group_by_reason(cases, true));
    print_section(page, "Failed as expected", group_by_reason(cases, false));
    print_section(page, "Soaked", group_by_soak(cases));
    print_section(page, "Changed", group_by_remark(cases, "changed", has_not_failed));
    print_section(page, "Notes", group_by_remark(cases, "note", is_untroubled));
    print_inconclusive(page, cases);
}

/* What needs action comes last, where it is still on the screen. */
void pxg_details_of_run(const pxg_page *page) {
    pxg_details_of_remarks(page);
    print_failures(page, json_object_get(page->results, "cases"));
    pxg_details_of_notes(page);
    pxg_details_of_errors(page);
    pxg_details_of_comparison(page);
}

void pxg_details_of_verdict(const pxg_page *page) {
    const json_t *results = page->results;
    const char *word = pxg_word_ending(results);
    json_t *tally = pxg_word_tally(results);
    fputc('\n', page->stream);
    pxg_page_print(page, pxg_run_passed(results) ? PXG_INK_GOOD : PXG_INK_BAD, "%s ", word);
    pxg_page_wrap(page, pxg_text_width(word) + 1, "(%s) %s", pxg_word_exit(results).text,
                  json_string_value(tally));
    json_decref(tally);
}
