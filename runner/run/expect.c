#include "run/expect.h"

#include "support/json.h"
#include "support/memory.h"

static bool expects(const json_t *expectation, const char *word) {
    return pxg_json_is(expectation, "status", word);
}

/* A record's status as deqp-runner spells it. */
static const char *word_of(const json_t *record) {
    static const char *const words[][2] = {{"pass", "Pass"},
                                           {"wrong", "Fail"},
                                           {"crash", "Crash"},
                                           {"timeout", "Timeout"},
                                           {"skip", "Skip"}};
    for (size_t i = 0; i < PXG_COUNT(words); i++) {
        if (pxg_json_is(record, "status", words[i][0])) {
            return words[i][1];
        }
    }
    return "Missing";
}

/* Borrowed, or NULL. A skip comes before a flake, and both before a known failure. */
static json_t *find(const pxg_expectations *known, const char *id) {
    char *here = pxg_format("%s@%s", id, known->machine);
    json_t *named = json_object_get(known->by_name, here);
    named = named ? named : json_object_get(known->by_name, id);
    free(here);
    for (size_t i = 0; !expects(named, "Skip") && i < known->pattern_count; i++) {
        if (regexec(known->patterns[i].regex, id, 0, NULL, 0) == 0) {
            return known->patterns[i].expectation;
        }
    }
    return expects(named, "Pass") ? NULL : named;
}

char *pxg_expectations_skip(const pxg_expectations *known, const char *id) {
    const json_t *expectation = find(known, id);
    return expects(expectation, "Skip")
               ? pxg_format("not run, as %s asks", pxg_json_text(expectation, "source"))
               : NULL;
}

void pxg_expectations_apply(const pxg_expectations *known, json_t *record) {
    json_t *expectation = json_copy(find(known, pxg_json_text(record, "id")));
    if (expectation) {
        bool met = expects(expectation, "Flake") || expects(expectation, word_of(record));
        json_object_set_new(expectation, "met", json_boolean(met));
        json_object_set_new(record, "expectation", expectation);
    }
}

/* NULL for a case that needs no line. What a pattern covers stays in the pattern's own list. */
static const char *word_to_write(const json_t *record) {
    const json_t *expectation = json_object_get(record, "expectation");
    const char *word = word_of(record);
    if (pxg_json_flag(expectation, "met")) {
        return json_object_get(expectation, "pattern") ? NULL
                                                       : pxg_json_text(expectation, "status");
    }
    if (strcmp(word, "Pass") == 0) {
        return expectation ? "UnexpectedPass" : NULL;
    }
    return strcmp(word, "Skip") == 0 ? NULL : word;
}

/* Ids are plain words, but the names of machines and of drivers' files need not be. */
static void print_field(FILE *stream, const char *text) {
    const char *quote = strpbrk(text, "\",;# \t") ? "\"" : "";
    (void)fputs(quote, stream);
    for (const char *c = text; *c; c++) {
        (void)fprintf(stream, "%c%s", *c, *c == '"' ? quote : "");
    }
    (void)fputs(quote, stream);
}

void pxg_failures_print(FILE *stream, const json_t *results) {
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        const char *word = word_to_write(record);
        if (word) {
            const char *machine = pxg_json_text(record, "machine");
            char *name =
                pxg_format("%s%s%s", pxg_json_text(record, "id"), *machine ? "@" : "", machine);
            print_field(stream, name);
            (void)fprintf(stream, ",%s\n", word);
            free(name);
        }
    }
}

void pxg_expectations_clear(pxg_expectations *known) {
    for (size_t i = 0; i < known->pattern_count; i++) {
        regfree(known->patterns[i].regex);
        free(known->patterns[i].regex);
        json_decref(known->patterns[i].expectation);
    }
    free(known->patterns);
    json_decref(known->by_name);
}
