#include "table.h"

#include "fields.h"
#include "wording.h"

#include <string.h>

enum {
    GAP = 2,
    LEAST_DEVICE_WIDTH = 20,
    MOST_UNTIMED_ROWS = 30, /* of those that failed, and of those that did not */
};

typedef enum {
    KERNEL,
    TRANSFERS,
    UPLOAD,
    DOWNLOAD,
    THROUGHPUT,
    ARITHMETIC,
    SPEEDUP,
    FIGURE_COUNT
} figure;

static const char *const figure_titles[] = {"kernel", "transfer", "upload", "download",
                                            "GB/s",   "GFLOP/s",  "vs ref"};
static const char device_title[] = "device";
static const char result_title[] = "result";
static const char ellipsis[] = "..";

typedef struct {
    int device;
    int least_device;          /* that never cuts off a machine's name */
    int figures[FIGURE_COUNT]; /* 0 for a column that is left out */
    int result;
    json_t *twins; /* the targets whose device has the name of another target's */
} layout;

static int larger(int a, int b) {
    return a > b ? a : b;
}

static pxg_phrase figure_of(const json_t *record, figure which) {
    double upload_ns = pxg_case_time_ns(record, "upload");
    double download_ns = pxg_case_time_ns(record, "download");
    switch (which) {
    case KERNEL:
        return pxg_word_time(pxg_case_time_ns(record, "kernel"));
    case TRANSFERS:
        return pxg_word_time(upload_ns + download_ns);
    case UPLOAD:
        return pxg_word_time(upload_ns);
    case DOWNLOAD:
        return pxg_word_time(download_ns);
    case THROUGHPUT:
        return pxg_word_throughput(record);
    case ARITHMETIC:
        return pxg_word_arithmetic(record);
    default:
        return pxg_word_speedup(record);
    }
}

pxg_ink pxg_table_ink(const json_t *record) {
    const char *result = pxg_word_result(record);
    if (pxg_case_failed(record)) {
        return PXG_INK_BAD;
    }
    if (strcmp(result, "faster") == 0) {
        return PXG_INK_GOOD;
    }
    bool calm =
        strcmp(result, "pass") == 0 || strcmp(result, "same") == 0 || strcmp(result, "new") == 0;
    return calm ? PXG_INK_PLAIN : PXG_INK_DOUBT;
}

static bool same_device_name(const json_t *a, const json_t *b) {
    return pxg_json_is(a, "backend", pxg_json_text(b, "backend")) &&
           pxg_json_is(a, "device", pxg_json_text(b, "device"));
}

static json_t *find_twins(json_t *targets) {
    json_t *twins = json_object();
    const char *target = NULL;
    json_t *cases = NULL;
    json_object_foreach (targets, target, cases) {
        const char *other = NULL;
        json_t *others = NULL;
        json_object_foreach (targets, other, others) {
            if (others != cases &&
                same_device_name(json_array_get(cases, 0), json_array_get(others, 0))) {
                json_object_set_new(twins, target, json_true());
            }
        }
    }
    return twins;
}

/* A new string. Devices of one name, or of several machines, are told apart by their targets. */
static json_t *device_of(const layout *widths, const json_t *record) {
    const char *target = pxg_json_text(record, "target");
    const char *backend = pxg_json_text(record, "backend");
    const char *device = pxg_json_text(record, "device");
    if (!*device || strcmp(backend, "reference") == 0) {
        return json_string(*target ? target : backend);
    }
    bool ambiguous = json_object_get(widths->twins, target) || json_object_get(record, "machine");
    return json_sprintf("%s %s", ambiguous ? target : backend, device);
}

static void measure_row(layout *widths, const json_t *record) {
    if (json_object_get(record, "machine")) {
        int target = pxg_text_width(pxg_json_text(record, "target")) + pxg_text_width(ellipsis);
        widths->least_device = larger(widths->least_device, target);
    }
    json_t *device = device_of(widths, record);
    widths->device = larger(widths->device, pxg_text_width(json_string_value(device)));
    json_decref(device);
    for (figure i = 0; i < FIGURE_COUNT; i++) {
        int width = pxg_text_width(figure_of(record, i).text);
        if (width > 0) {
            width = larger(width, pxg_text_width(figure_titles[i]));
            widths->figures[i] = larger(widths->figures[i], width);
        }
    }
    int estimate = pxg_text_width(pxg_word_estimate(record).text);
    int result = pxg_text_width(pxg_word_result(record)) + (estimate > 0) + estimate;
    widths->result = larger(widths->result, result);
}

static int result_column(const layout *widths) {
    int column = GAP + widths->device + GAP;
    for (figure i = 0; i < FIGURE_COUNT; i++) {
        column += widths->figures[i] > 0 ? widths->figures[i] + GAP : 0;
    }
    return column;
}

/* What gives way first is the split of the transfers, then the end of the devices' names. */
static void fit(layout *widths, int columns) {
    int transfers = widths->figures[TRANSFERS];
    widths->figures[TRANSFERS] = 0;
    if (result_column(widths) + widths->result <= columns) {
        return;
    }
    widths->figures[TRANSFERS] = transfers;
    widths->figures[UPLOAD] = widths->figures[DOWNLOAD] = 0;
    int excess = result_column(widths) + widths->result - columns;
    if (excess > 0 && widths->device > widths->least_device) {
        widths->device = larger(widths->device - excess, widths->least_device);
    }
}

static void print_titles(const pxg_page *page, const layout *widths) {
    pxg_page_print(page, PXG_INK_FAINT, "%*s%-*s", GAP, "", widths->device + GAP, device_title);
    for (figure i = 0; i < FIGURE_COUNT; i++) {
        if (widths->figures[i] > 0) {
            pxg_page_print(page, PXG_INK_FAINT, "%*s%*s", widths->figures[i], figure_titles[i], GAP,
                           "");
        }
    }
    pxg_page_print(page, PXG_INK_FAINT, result_title);
    fputc('\n', page->stream);
}

static void print_device(const pxg_page *page, const layout *widths, const json_t *record) {
    json_t *device = device_of(widths, record);
    const char *text = json_string_value(device);
    int spare = widths->device - pxg_text_width(text);
    int kept = spare < 0 ? widths->device - pxg_text_width(ellipsis) : widths->device;
    fprintf(page->stream, "%*s%.*s%s%*s", GAP, "", pxg_text_prefix(text, kept), text,
            spare < 0 ? ellipsis : "", larger(spare, 0) + GAP, "");
    json_decref(device);
}

/* An estimate that does not fit goes below, against the right edge. */
static void print_result(const pxg_page *page, const layout *widths, const json_t *record) {
    const char *result = pxg_word_result(record);
    pxg_phrase estimate = pxg_word_estimate(record);
    pxg_page_print(page, pxg_table_ink(record), "%s", result);
    int end = result_column(widths) + pxg_text_width(result) + 1 + pxg_text_width(estimate.text);
    if (!*estimate.text) {
        fputc('\n', page->stream);
    } else if (end <= page->style.columns) {
        fprintf(page->stream, " %s\n", estimate.text);
    } else {
        fprintf(page->stream, "\n%*s\n", page->style.columns, estimate.text);
    }
}

static void print_row(const pxg_page *page, const layout *widths, const json_t *record) {
    print_device(page, widths, record);
    for (figure i = 0; i < FIGURE_COUNT; i++) {
        if (widths->figures[i] > 0) {
            const char *mark = "";
            if (i == KERNEL && pxg_case_doubts_events(record)) {
                mark = pxg_json_is(record, "events", "unusable") ? "?" : "*";
            }
            fprintf(page->stream, "%*s%-*s", widths->figures[i], figure_of(record, i).text, GAP,
                    mark);
        }
    }
    print_result(page, widths, record);
}

static void print_marks(const pxg_page *page, const json_t *rows) {
    json_t *events = pxg_group_by(rows, "events");
    if (json_object_get(events, "disagree")) {
        fprintf(page->stream, "* %s\n", pxg_word_events("disagree"));
    }
    if (json_object_get(events, "unusable")) {
        fprintf(page->stream, "? %s\n", pxg_word_events("unusable"));
    }
    json_decref(events);
}

static json_t *group_by_workload(const json_t *rows) {
    json_t *workloads = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *record = json_array_get(rows, i);
        const char *id = pxg_json_text(record, "id");
        const char *slash = strrchr(id, '/');
        json_t *workload = json_stringn(id, slash ? (size_t)(slash - id) : strlen(id));
        pxg_group_add(workloads, json_string_value(workload), record);
        json_decref(workload);
    }
    return workloads;
}

static void print_rows(const pxg_page *page, const json_t *rows, json_t *targets) {
    layout widths = {.device = pxg_text_width(device_title),
                     .least_device = LEAST_DEVICE_WIDTH,
                     .result = pxg_text_width(result_title),
                     .twins = find_twins(targets)};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        measure_row(&widths, json_array_get(rows, i));
    }
    fit(&widths, page->style.columns);
    fputc('\n', page->stream);
    print_titles(page, &widths);
    json_t *workloads = group_by_workload(rows);
    const char *workload = NULL;
    json_t *cases = NULL;
    json_object_foreach (workloads, workload, cases) {
        pxg_page_print(page, PXG_INK_BOLD, "%s", workload);
        fputc('\n', page->stream);
        for (size_t i = 0; i < json_array_size(cases); i++) {
            print_row(page, &widths, json_array_get(cases, i));
        }
    }
    print_marks(page, rows);
    json_decref(workloads);
    json_decref(widths.twins);
}

/* Prints the target in a column as wide as the longest of `targets`; returns where that ends. */
static int print_target(const pxg_page *page, json_t *targets, const char *target) {
    int width = 0;
    const char *other = NULL;
    json_t *cases = NULL;
    json_object_foreach (targets, other, cases) {
        width = larger(width, pxg_text_width(other));
    }
    fprintf(page->stream, "%*s%s%*s", GAP, "", target, width - pxg_text_width(target) + GAP, "");
    return GAP + width + GAP;
}

/* The team and instruction set, when all the cases that ran had the same. */
static pxg_phrase common_team(const json_t *cases, const char **isa) {
    pxg_phrase team = {""};
    double threads = 0;
    *isa = "";
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        double count = pxg_json_number(record, "threads");
        if (count > 0 && threads > 0 && (count != threads || !pxg_json_is(record, "isa", *isa))) {
            *isa = "";
            return team;
        }
        if (count > 0) {
            threads = count;
            *isa = pxg_json_text(record, "isa");
        }
    }
    if (threads > 0) {
        snprintf(team.text, sizeof team.text, ", %.0f thread%s", threads, threads > 1 ? "s" : "");
    }
    return team;
}

/* The rows may cut a device's name short, so it stands here in full. */
static void print_targets(const pxg_page *page, json_t *targets) {
    const char *target = NULL;
    json_t *cases = NULL;
    json_object_foreach (targets, target, cases) {
        const json_t *first = json_array_get(cases, 0);
        const char *driver = pxg_json_text(first, "driver");
        const char *isa = NULL;
        pxg_phrase team = common_team(cases, &isa);
        pxg_page_wrap(page, print_target(page, targets, target), "%s%s%s%s%s%s",
                      pxg_json_text(first, "device"), team.text, *isa ? ", " : "", isa,
                      *driver ? ", driver " : "", driver);
    }
}

static void print_counted(const pxg_page *page, const json_t *counted) {
    fputc('\n', page->stream);
    pxg_page_print(page, PXG_INK_BOLD, "%s without timing",
                   pxg_word_cases(json_array_size(counted)).text);
    fputc('\n', page->stream);
    json_t *targets = pxg_group_by(counted, "target");
    const char *target = NULL;
    json_t *cases = NULL;
    json_object_foreach (targets, target, cases) {
        pxg_page_wrap(page, print_target(page, targets, target), "%s",
                      pxg_word_statuses(cases).text);
    }
    json_decref(targets);
}

static bool is_untimed(const json_t *record) {
    return pxg_case_time_ns(record, "kernel") == 0 && !*pxg_case_verdict(record);
}

/* Untimed cases get rows while they are few, and are only counted when they are many. */
static void choose_rows(const json_t *cases, json_t *rows, json_t *counted) {
    size_t untimed_by_failure[2] = {0};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        untimed_by_failure[pxg_case_failed(record)] += is_untimed(record);
    }
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        bool many = untimed_by_failure[pxg_case_failed(record)] > MOST_UNTIMED_ROWS;
        json_array_append(many && is_untimed(record) ? counted : rows, record);
    }
}

void pxg_table_print(const pxg_page *page) {
    const json_t *cases = json_object_get(page->results, "cases");
    json_t *targets = pxg_group_by(cases, "target");
    json_t *rows = json_array();
    json_t *counted = json_array();
    choose_rows(cases, rows, counted);
    if (json_object_size(targets) > 0) {
        pxg_page_print(page, PXG_INK_BOLD, "Targets");
        fputc('\n', page->stream);
        print_targets(page, targets);
    }
    if (json_array_size(rows) > 0) {
        print_rows(page, rows, targets);
    }
    if (json_array_size(counted) > 0) {
        print_counted(page, counted);
    }
    json_decref(counted);
    json_decref(rows);
    json_decref(targets);
}
