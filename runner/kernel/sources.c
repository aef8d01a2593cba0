/* Conditions are left to the driver, which alone knows its macros. So every include is written
 * out, even one that a guard will make the compiler skip. */
#include "kernel/sources.h"

#include "kernel/lines.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/word.h"

#include <ctype.h>
#include <sys/stat.h>

enum {
    MAX_PROGRAM_BYTES = 8 << 20,
    MAX_DEPTH = 64,
    /* Guarded headers may include each other. The inner copy is then skipped, and ends the cycle.
     */
    MAX_OPEN_COPIES = 2,
};

/* Read once, however often and by whatever name it is included. */
typedef struct {
    dev_t device;
    ino_t inode;
    char *text;
    size_t number;
    bool once; /* it has #pragma once */
    int open_copies;
} source_file;

typedef struct {
    const char *base;
    const json_t *folders;
    source_file **files;
    size_t file_count;
    FILE *out;
    int condition_depth;
    int depth;
    pxg_error *error;
} joiner;

/* A place in one copy of a file. */
typedef struct {
    source_file *file;
    const char *path;
    size_t line;
    bool shifted; /* an include has moved its lines */
} cursor;

const char *pxg_source_label(const char *path) {
    return *path == '/' ? basename(path) : path;
}

/* Drops a byte order mark and makes every line end a line feed, so that all checkouts agree. The
 * no-break spaces of code pasted from a web page become ordinary ones, except in strings. */
static void tidy(char *text) {
    bool in_string = false;
    for (const char *from = text + pxg_text_mark_bytes(text); *from; from++) {
        in_string = *from != '\n' && *from != '\r' && in_string != (*from == '"');
        if (!in_string && pxg_starts_with(from, PXG_NO_BREAK_SPACE)) {
            from += strlen(PXG_NO_BREAK_SPACE) - 1;
            *text++ = ' ';
        } else if (*from != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

static source_file *load(joiner *self, const char *path) {
    char *whole = pxg_path_in(self->base, path);
    struct stat facts = {0};
    (void)stat(whole, &facts);
    for (size_t i = 0; i < self->file_count; i++) {
        if (self->files[i]->device == facts.st_dev && self->files[i]->inode == facts.st_ino) {
            free(whole);
            return self->files[i];
        }
    }
    size_t bytes = 0;
    char *text = pxg_file_read(whole, MAX_PROGRAM_BYTES, &bytes, self->error);
    source_file *file = NULL;
    if (text && strlen(text) != bytes) {
        pxg_error_set(self->error, "%s holds a NUL byte; save it as UTF-8 text", whole);
        free(text);
    } else if (text) {
        tidy(text);
        file = pxg_alloc(1, sizeof *file);
        *file = (source_file){facts.st_dev, facts.st_ino, text, .number = self->file_count};
        self->files = pxg_grow((void *)self->files, self->file_count, sizeof(source_file *));
        self->files[self->file_count++] = file;
    }
    free(whole);
    return file;
}

static void put_string_line(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        fputc(*text == '"' || *text == '\\' || iscntrl((unsigned char)*text) ? '\'' : *text, out);
    }
    fputs("\"\n", out);
}

static void put_place(const joiner *self, const cursor *at) {
    fprintf(self->out, "#line %zu ", at->line);
    put_string_line(self->out, pxg_source_label(at->path));
}

static pxg_status fail_at(const joiner *self, const cursor *at, const char *cause) {
    return pxg_fail(self->error, "%s:%zu: %s", at->path, at->line, cause);
}

/* Under a condition the line may be for the host's compiler alone, so the driver decides. */
static pxg_status refuse(const joiner *self, const cursor *at, const char *cause) {
    if (self->condition_depth <= 0) {
        return fail_at(self, at, cause);
    }
    fputs("#error ", self->out);
    put_string_line(self->out, cause);
    return PXG_OK;
}

/* The path of an included file, to free; or NULL. */
static char *search(const joiner *self, const cursor *at, const char *name, bool quoted) {
    char *own = pxg_path_folder(at->path);
    char *found = NULL;
    for (size_t i = quoted ? 0 : 1; !found && i <= json_array_size(self->folders); i++) {
        char *path = pxg_path_in(
            i == 0 ? own : json_string_value(json_array_get(self->folders, i - 1)), name);
        char *whole = pxg_path_in(self->base, path);
        struct stat facts;
        if (stat(whole, &facts) == 0 && S_ISREG(facts.st_mode)) {
            found = path;
        } else {
            free(path);
        }
        free(whole);
    }
    free(own);
    return found;
}

static pxg_status put_file(joiner *self, source_file *file, const char *path);

static pxg_status put_included(joiner *self, const cursor *at, const char *path) {
    source_file *file = load(self, path);
    if (!file) {
        return PXG_FAILED;
    }
    if (file->once && file->open_copies > 0) {
        return PXG_OK;
    }
    if (file->open_copies == MAX_OPEN_COPIES || self->depth == MAX_DEPTH) {
        return refuse(self, at, "includes are nested too deeply; does a header lack its guard?");
    }
    if (!file->once) {
        return put_file(self, file, path);
    }
    fprintf(self->out, "#ifndef PIXELGATE_ONCE_%zu\n", file->number);
    self->condition_depth++;
    pxg_status status = put_file(self, file, path);
    self->condition_depth--;
    fputs("#endif\n", self->out);
    return status;
}

static pxg_status put_include(joiner *self, const cursor *at, const char *operand) {
    bool quoted = *operand == '"';
    const char *end = quoted || *operand == '<' ? strchr(operand + 1, quoted ? '"' : '>') : NULL;
    if (!end) {
        return refuse(self, at, "a baseline could not keep this include; write the file's name");
    }
    char *name = pxg_format("%.*s", (int)(end - operand - 1), operand + 1);
    for (char *backslash = strchr(name, '\\'); backslash; backslash = strchr(backslash, '\\')) {
        *backslash = '/';
    }
    char *path = search(self, at, name, quoted);
    pxg_error missing;
    pxg_error_set(&missing, "cannot find %.200s; add its folder to build_options with -I", name);
    pxg_status status = path ? put_included(self, at, path) : refuse(self, at, missing.message);
    free(path);
    free(name);
    return status;
}

/* Writes the line, whose `bytes` are at `raw`, or what stands for it. */
static pxg_status put_line(joiner *self, cursor *at, const char *directive, const char *raw,
                           size_t bytes) {
    const char *included = pxg_after_word(directive, "include");
    const char *pragma = pxg_after_word(directive, "pragma");
    if (strstr(directive, "__has_include")) {
        return fail_at(self, at, "the driver sees no files, so __has_include would always be 0");
    }
    if (pxg_starts_with(raw, "```")) {
        return refuse(self, at, "this is a Markdown fence; remove the ``` lines");
    }
    if (included || pxg_after_word(directive, "include_next") ||
        pxg_after_word(directive, "import") || pxg_after_word(directive, "embed")) {
        at->shifted = true;
        return included ? put_include(self, at, included)
                        : refuse(self, at, "a baseline could not keep this file; use #include");
    }
    if (pragma && pxg_after_word(pragma, "once")) {
        at->file->once = true;
        fprintf(self->out, "#define PIXELGATE_ONCE_%zu\n", at->file->number);
        return PXG_OK;
    }
    self->condition_depth += pxg_starts_with(directive, "if") - pxg_starts_with(directive, "endif");
    fwrite(raw, 1, bytes, self->out);
    fputs(raw[bytes] ? "" : "\n\n", self->out); /* the last line may be open, or continued */
    return PXG_OK;
}

/* A #line in a skipped group is skipped too, so the place is stated again after each group. */
static bool loses_place(const cursor *at, const char *directive) {
    return at->shifted && (pxg_starts_with(directive, "include") ||
                           pxg_starts_with(directive, "el") || pxg_starts_with(directive, "endif"));
}

static pxg_status put_file(joiner *self, source_file *file, const char *path) {
    cursor at = {.file = file, .path = path, .line = 1};
    char *code = pxg_alloc(strlen(file->text) + 1, 1);
    pxg_status status = PXG_OK;
    file->open_copies++;
    self->depth++;
    put_place(self, &at);
    for (const char *next = file->text; status == PXG_OK && *next;) {
        const char *end = pxg_line_read(next, code);
        if (!end) {
            status = fail_at(self, &at, "this comment is never closed");
            break;
        }
        const char *directive = pxg_line_directive(code);
        status = put_line(self, &at, directive, next, (size_t)(end - next));
        for (; next < end; next++) {
            at.line += *next == '\n';
        }
        if (loses_place(&at, directive)) {
            put_place(self, &at);
        }
    }
    if (status == PXG_OK && ftell(self->out) > MAX_PROGRAM_BYTES) {
        status = pxg_fail(self->error,
                          "with each include written out, the source is over the limit of %d bytes",
                          MAX_PROGRAM_BYTES);
    }
    self->depth--;
    file->open_copies--;
    free(code);
    return status;
}

json_t *pxg_sources_join(const char *base, const char *path, const json_t *folders,
                         pxg_error *error) {
    char *text = NULL;
    size_t bytes = 0;
    joiner self = {base, folders, .out = open_memstream(&text, &bytes), .error = error};
    pxg_error_set(error, "out of memory");
    if (!self.out) {
        return NULL;
    }
    source_file *file = load(&self, path);
    bool joined = file && put_file(&self, file, path) == PXG_OK && !ferror(self.out);
    json_t *program = fclose(self.out) == 0 && joined ? pxg_json_string(text) : NULL;
    for (size_t i = 0; i < self.file_count; i++) {
        free(self.files[i]->text);
        free(self.files[i]);
    }
    free((void *)self.files);
    free(text);
    return program;
}
