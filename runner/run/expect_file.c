/* Reads the files of --expect, --skips and --flakes. */
#include "run/expect.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/word.h"

#include <strings.h>

enum { MAX_FILE_BYTES = 256 << 20, MAX_COMPLAINTS = 20, MAX_COLUMNS = 32 };

typedef struct {
    pxg_expectations *known;
    size_t name_column;
    size_t status_column;
} list_file;

/* `line` is trimmed and is no comment. `source` is its `file:line`. */
typedef pxg_status line_reader(list_file *file, char *line, json_t *source, pxg_error *error);

static char *trim(char *text) {
    text += pxg_skip_spaces(text) - text;
    size_t length = 0;
    for (const char *c = text; *c; c = pxg_skip_spaces(c + 1)) {
        length = (size_t)(c + 1 - text);
    }
    text[length] = '\0';
    return text;
}

/* Cuts the next CSV field off `*rest`. A comment ends the line. */
static char *take_field(char **rest) {
    char *field = *rest;
    char *to = field;
    char *from = field;
    bool quoted = false;
    for (; *from && (quoted || !strchr(",;\t#", *from)); from++) {
        if (*from != '"') {
            *to++ = *from;
        } else if (quoted && from[1] == '"') {
            *to++ = *from++;
        } else {
            quoted = !quoted;
        }
    }
    *rest = *from && *from != '#' ? from + 1 + strspn(from + 1, " \t") : strchr(from, '\0');
    *to = '\0';
    return trim(field);
}

/* deqp-runner's results hold more words than its baselines need; each stands for one of ours. */
static const char *meaning_of(const char *word) {
    static const char *const words[][2] = {
        {"Fail", "Fail"},           {"Crash", "Crash"},
        {"Timeout", "Timeout"},     {"Missing", "Missing"},
        {"Skip", "Skip"},           {"Flake", "Flake"},
        {"Pass", "Pass"},           {"Warn", "Pass"},
        {"ExpectedFail", "Fail"},   {"KnownFlake", "Flake"},
        {"UnexpectedPass", "Pass"}, {"UnexpectedImprovement(Pass)", "Pass"},
    };
    for (size_t i = 0; i < PXG_COUNT(words); i++) {
        if (strcasecmp(word, words[i][0]) == 0) {
            return words[i][1];
        }
    }
    return NULL;
}

/* A header has a column `status`, and no id. The names are under `name`, or else in the first other
 * column with a heading. */
static bool read_header(list_file *file, const char *const *fields) {
    int status = pxg_word_find("status", fields);
    if (status < 0 || strchr(fields[file->name_column], '/')) {
        return false;
    }
    int name = pxg_word_find("name", fields);
    for (int i = 0; name < 0 && fields[i]; i++) {
        name = i != status && *fields[i] ? i : -1;
    }
    file->status_column = (size_t)status;
    file->name_column = (size_t)(name < 0 ? status == 0 : name);
    return true;
}

static pxg_status read_named(list_file *file, char *line, json_t *source, pxg_error *error) {
    pxg_expectations *known = file->known;
    const char *fields[MAX_COLUMNS + 1] = {0};
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        fields[i] = take_field(&line);
    }
    const char *name = fields[file->name_column];
    const char *word = fields[file->status_column];
    const char *meaning = meaning_of(word);
    if (read_header(file, fields) || strcmp(name, "sep=") == 0 || (!*name && !*word) ||
        *name == '#') {
        return PXG_OK;
    }
    if (*name && !meaning && !strchr(name, '/')) {
        return pxg_fail(error, "\"%.200s\" is no case's id; write ID,Fail, or # before a remark",
                        name);
    }
    if (!*name || !*word) {
        return pxg_fail(error, "expected a case's id, a comma and a status, such as ID,Fail");
    }
    if (!meaning) {
        return pxg_fail(error,
                        "unknown status \"%.200s\"; expected Fail, Crash, Timeout, Missing, Skip, "
                        "Flake or Pass",
                        word);
    }
    if (strcspn(name, "*?[") < strcspn(name, "@")) {
        return pxg_fail(error, "\"%.400s\" is no id; patterns belong in --skips or --flakes", name);
    }
    const json_t *earlier = json_object_get(known->by_name, name);
    if (earlier && strcmp(pxg_json_text(earlier, "status"), meaning) != 0) {
        return pxg_fail(error, "%.400s is %s here, but %s at %.400s", name, meaning,
                        pxg_json_text(earlier, "status"), pxg_json_text(earlier, "source"));
    }
    json_object_set_new_nocheck(known->by_name, name,
                                json_pack("{s:s, s:O}", "status", meaning, "source", source));
    return PXG_OK;
}

static pxg_status add_pattern(pxg_expectations *known, const char *word, const char *pattern,
                              json_t *source, pxg_error *error) {
    /* These mean something to deqp-runner; here they would quietly match something else. */
    if (strstr(pattern, "\\d") || strstr(pattern, "\\D")) {
        return pxg_fail(error, "a POSIX regular expression has no \\d or \\D; write [0-9], [^0-9]");
    }
    regex_t *regex = pxg_alloc(1, sizeof *regex);
    int problem = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char cause[128];
        (void)regerror(problem, regex, cause, sizeof cause);
        free(regex);
        return pxg_fail(error, "\"%.400s\" is no regular expression: %s", pattern, cause);
    }
    known->patterns = pxg_grow(known->patterns, known->pattern_count, sizeof *known->patterns);
    known->patterns[known->pattern_count++] =
        (pxg_id_pattern){regex, json_pack("{s:s, s:O, s:o}", "status", word, "source", source,
                                          "pattern", pxg_json_string(pattern))};
    return PXG_OK;
}

/* No id holds a `#`, so it starts a comment anywhere. */
static const char *without_comment(char *line) {
    line[strcspn(line, "#")] = '\0';
    return trim(line);
}

static pxg_status read_skip(list_file *file, char *line, json_t *source, pxg_error *error) {
    return add_pattern(file->known, "Skip", without_comment(line), source, error);
}

static pxg_status read_flake(list_file *file, char *line, json_t *source, pxg_error *error) {
    return add_pattern(file->known, "Flake", without_comment(line), source, error);
}

static char *take_line(char **rest) {
    char *line = *rest;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return trim(line + pxg_text_mark_bytes(line));
}

static size_t read_lines(pxg_expectations *known, const char *path, char *text, line_reader *read) {
    list_file file = {known, .status_column = 1};
    size_t bad_count = 0;
    for (size_t number = 1; *text && bad_count < MAX_COMPLAINTS; number++) {
        char *line = take_line(&text);
        char *place = pxg_format("%s:%zu", path, number);
        json_t *source = pxg_json_string(place);
        pxg_error error;
        if (*line && *line != '#' && read(&file, line, source, &error) != PXG_OK) {
            (void)fprintf(stderr, "%s: %s\n", place, error.message);
            bad_count++;
        }
        json_decref(source);
        free(place);
    }
    return bad_count;
}

static bool read_files(pxg_expectations *known, const pxg_words *paths, line_reader *read) {
    bool sound = true;
    for (size_t i = 0; i < paths->count; i++) {
        size_t bytes = 0;
        pxg_error error;
        char *text = pxg_file_read(paths->items[i], MAX_FILE_BYTES, &bytes, &error);
        if (text && strlen(text) == bytes) {
            sound = read_lines(known, paths->items[i], text, read) == 0 && sound;
        } else {
            if (text) {
                pxg_error_set(&error, "%s is not UTF-8 text; save it as that", paths->items[i]);
            }
            (void)pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
            sound = false;
        }
        free(text);
    }
    return sound;
}

pxg_exit pxg_expectations_load(pxg_expectations *known, const pxg_orders *orders) {
    known->by_name = json_object();
    bool sound = read_files(known, &orders->expect, read_named);
    sound = read_files(known, &orders->skips, read_skip) && sound;
    sound = read_files(known, &orders->flakes, read_flake) && sound;
    return sound ? PXG_EXIT_OK : PXG_EXIT_USAGE;
}
