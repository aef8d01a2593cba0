#include "run/journal.h"

#include "run/case_record.h"
#include "run/identity.h"
#include "run/results.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { JOURNAL_FORMAT = 1 };

static json_t *make_header(pxg_run *run) {
    return json_pack("{s:i, s:s, s:o}", "format", JOURNAL_FORMAT, "started",
                     pxg_timestamp_now().text, "run", pxg_identity_of_run(run));
}

static pxg_status check_header(const pxg_journal *journal, const json_t *header, pxg_error *error) {
    static const char advice[] = "leave out --resume to start afresh";
    double format = pxg_json_number(header, "format");
    if (format < 1) {
        return pxg_fail(error, "%s:1: damaged journal; %s", journal->path, advice);
    }
    if (format > JOURNAL_FORMAT) {
        return pxg_fail(error, "%s has format %g, newer than the %d that this Pixelgate reads; %s",
                        journal->path, format, JOURNAL_FORMAT, advice);
    }
    const char *what = NULL;
    json_t *now = NULL;
    json_object_foreach (json_object_get(journal->header, "run"), what, now) {
        const char *then = pxg_json_text(json_object_get(header, "run"), what);
        if (strcmp(then, json_string_value(now)) != 0) {
            return pxg_fail(
                error, "cannot resume from %s: its run had another %s (%.300s, now %.300s); %s",
                journal->path, what, then, json_string_value(now), advice);
        }
    }
    return PXG_OK;
}

static json_t *take_entry(char **rest, const char *end) {
    const char *line = *rest;
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    size_t bytes = (size_t)((newline ? newline : end) - line);
    *rest += bytes + (newline != NULL);
    return json_loadb(line, bytes, 0, NULL);
}

static void blame(pxg_journal *journal, pxg_run *run, const char *id) {
    for (size_t i = 0; i < run->item_count; i++) {
        if (strcmp(run->items[i].trial.planned->id, id) == 0) {
            json_object_set_new(journal->kept, id, pxg_record_of_lost(run, &run->items[i]));
        }
    }
}

/* A torn line costs its case another run. Even a torn line shows that the case marked before it
 * came back, since nothing is written while one runs. */
static void read_entries(pxg_journal *journal, pxg_run *run, char *text, const char *end) {
    json_t *last = NULL;
    while (text < end) {
        json_decref(last);
        last = take_entry(&text, end);
        json_t *record = json_object_get(last, "case");
        if (*pxg_json_text(record, "status")) {
            json_object_set(journal->kept, pxg_json_text(record, "id"), record);
        }
    }
    blame(journal, run, pxg_json_text(last, "running"));
    json_decref(last);
}

pxg_status pxg_journal_load(pxg_journal *journal, pxg_run *run, pxg_error *error) {
    const pxg_orders *orders = run->setup->orders;
    *journal = (pxg_journal){.path = pxg_format("%s/journal.jsonl", orders->out),
                             .errors = run->errors,
                             .header = make_header(run),
                             .kept = json_object()};
    if (!orders->resume || pxg_path_is_missing(journal->path)) {
        return PXG_OK;
    }
    size_t bytes = 0;
    char *text = pxg_file_read(journal->path, PXG_MAX_RECORD_BYTES, &bytes, error);
    if (!text) {
        return PXG_FAILED;
    }
    char *rest = text;
    json_t *header = bytes > 0 ? take_entry(&rest, text + bytes) : json_incref(journal->header);
    pxg_status status = check_header(journal, header, error);
    if (status == PXG_OK) {
        json_object_update(journal->header, header);
        read_entries(journal, run, rest, text + bytes);
    }
    json_decref(header);
    free(text);
    return status;
}

/* Takes `entry`. */
static bool write_entry(FILE *stream, json_t *entry) {
    bool written = json_dumpf(entry, stream, JSON_COMPACT) == 0 && fputc('\n', stream) != EOF;
    json_decref(entry);
    return written;
}

static pxg_status save_kept(const pxg_journal *journal, pxg_error *error) {
    pxg_replacement file;
    if (pxg_replacement_begin(&file, journal->path, error) != PXG_OK) {
        return PXG_FAILED;
    }
    (void)write_entry(file.stream, json_incref(journal->header));
    const char *id = NULL;
    json_t *record = NULL;
    json_object_foreach (journal->kept, id, record) {
        (void)write_entry(file.stream, json_pack("{s:O}", "case", record));
    }
    return pxg_replacement_end(&file, error);
}

/* Without this, a power cut could bring back the journal of the run before. */
static void sync_name(const char *path) {
    char *folder = pxg_path_folder(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
    free(folder);
}

pxg_status pxg_journal_open(pxg_journal *journal, pxg_error *error) {
    if (save_kept(journal, error) != PXG_OK) {
        return PXG_FAILED;
    }
    sync_name(journal->path);
    journal->stream = fopen(journal->path, "ae");
    return journal->stream ? PXG_OK
                           : pxg_fail(error, "cannot write %s: %s", journal->path, strerror(errno));
}

static void append(pxg_journal *journal, const char *key, json_t *value, bool durably) {
    FILE *stream = journal ? journal->stream : NULL;
    if (stream && (!write_entry(stream, json_pack("{s:O}", key, value)) || fflush(stream) != 0 ||
                   (durably && fdatasync(fileno(stream)) != 0))) {
        pxg_error error;
        pxg_error_set(&error, "cannot write %s: %s", journal->path, strerror(errno));
        json_array_append_new(journal->errors, pxg_json_string(error.message));
        (void)fclose(stream);
        journal->stream = NULL;
    }
}

void pxg_journal_mark(pxg_journal *journal, const char *id) {
    json_t *value = pxg_json_string(id);
    append(journal, "running", value, true);
    json_decref(value);
}

void pxg_journal_add(pxg_journal *journal, json_t *record) {
    append(journal, "case", record, false);
}

void pxg_journal_clear(pxg_journal *journal) {
    if (journal->stream) {
        (void)fclose(journal->stream);
    }
    free(journal->path);
    json_decref(journal->header);
    json_decref(journal->kept);
}
