#include "run/notes.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <dirent.h>
#include <fnmatch.h>
#include <unistd.h>

static bool matches_a_case(const pxg_setup *setup, const char *filter) {
    bool matches = false;
    for (size_t i = 0; !matches && i < setup->plan->case_count; i++) {
        matches = fnmatch(filter, setup->plan->cases[i].id, 0) == 0;
    }
    return matches;
}

static void add_note(json_t *notes, char *sentence) {
    json_array_append_new(notes, pxg_json_string(sentence));
    free(sentence);
}

/* Recording at once would store any regression, so other places to look come first. */
static char *explain_absent_baseline(const char *folder) {
    char *note = pxg_format("speed was not judged, since %s holds no baseline", folder);
    char *parent = pxg_path_folder(folder);
    struct dirent **entries = NULL;
    int count = scandir(parent, &entries, NULL, alphasort);
    bool others = false;
    for (int i = 0; i < count; i++) {
        char *path = pxg_format("%s/%s/baseline.json", parent, entries[i]->d_name);
        if (*entries[i]->d_name != '.' && access(path, F_OK) == 0) {
            pxg_append(&note, "%s%s", others ? ", " : "; --machine could name ",
                       entries[i]->d_name);
            others = true;
        }
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    free(parent);
    pxg_append(&note,
               "; --baselines names another folder, and `pixelgate record` makes a first one");
    return note;
}

json_t *pxg_coverage_notes(const pxg_run *run) {
    const pxg_setup *setup = run->setup;
    bool any_timed = false;
    bool any_gated = false;
    for (size_t i = 0; i < run->item_count; i++) {
        const pxg_item *item = &run->items[i];
        any_timed = any_timed || (item->timed && item->trial.outcome == PXG_PASS);
        any_gated = any_gated || (item->gated && item->trial.outcome != PXG_SKIP);
    }
    const pxg_orders *orders = setup->orders;
    json_t *notes = json_array();
    for (size_t i = 0; orders->shard.count == 0 && i < orders->filters.count; i++) {
        if (!matches_a_case(setup, orders->filters.items[i])) {
            add_note(notes, pxg_format("--filter %s matches no case", orders->filters.items[i]));
        }
    }
    size_t superseded = orders->prune ? 0 : json_array_size(setup->superseded);
    if (superseded > 0) {
        add_note(notes,
                 pxg_format("the specs no longer give %zu of the baseline's cases, such as %s; "
                            "`record --prune` forgets them",
                            superseded, json_string_value(json_array_get(setup->superseded, 0))));
    }
    if (any_timed && !any_gated && orders->mode != PXG_MODE_EXPLAIN) {
        add_note(notes, pxg_format("speed was not judged, since no case that ran is gated; "
                                   "`reference` is gated only when `backends` names it"));
    } else if (any_gated && orders->mode == PXG_MODE_RUN && !setup->baseline->exists) {
        add_note(notes, explain_absent_baseline(setup->baseline->folder));
    }
    return notes;
}
