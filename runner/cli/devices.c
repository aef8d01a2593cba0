/* `pixelgate devices`. What drivers and .icd files say is made printable first. */
#include "cli/commands.h"

#include "execute/drivers.h"
#include "reports/printable.h"
#include "support/json.h"
#include "support/memory.h"

enum { LABEL_WIDTH = 24 };

/* Takes `text`. */
static void print_row(const char *label, char *text) {
    json_t *raw = pxg_json_string(text);
    json_t *printable = pxg_printable(raw, NULL);
    printf("%-*s %s\n", LABEL_WIDTH, label, json_string_value(printable));
    json_decref(printable);
    json_decref(raw);
    free(text);
}

static void print_target(const pxg_target *target) {
    const pxg_device *device = &target->device;
    char *text = pxg_format("%s", device->name);
    if (*device->platform) {
        pxg_append(&text, " (%s, driver %s)", device->platform, device->driver);
    } else if (*device->driver) {
        pxg_append(&text, " (%s)", device->driver);
    }
    print_row(target->id, text);
}

static void print_absence(const json_t *absence) {
    print_row(
        pxg_json_flag(absence, "broken") ? "broken" : "absent",
        pxg_format("%s: %s", pxg_json_text(absence, "what"), pxg_json_text(absence, "reason")));
    for (const char *log = pxg_json_text(absence, "log"); *log; log += strspn(log, "\n")) {
        size_t length = strcspn(log, "\n");
        print_row("", pxg_format("| %.*s", (int)length, log));
        log += length;
    }
}

static void print_untidy_registrations(void) {
    json_t *drivers = pxg_drivers_registered(NULL);
    size_t index = 0;
    const json_t *driver = NULL;
    json_array_foreach (drivers, index, driver) {
        if (pxg_json_flag(driver, "untidy")) {
            print_row("note", pxg_format("%s: a carriage return, white space or byte-order mark "
                                         "around the library's name hides this driver from other "
                                         "programs; remove it",
                                         pxg_json_text(driver, "source")));
        }
    }
    json_decref(drivers);
}

pxg_exit pxg_devices_command(pxg_setup *setup) {
    const pxg_inventory *inventory = &setup->inventory;
    pxg_exit code =
        pxg_setup_discover(setup, &setup->orders->new_side, &setup->inventory, &setup->environment);
    print_row("machine", pxg_format("%s", pxg_json_text(setup->machine, "name")));
    for (size_t i = 0; i < inventory->target_count; i++) {
        print_target(&inventory->targets[i]);
    }
    size_t index = 0;
    const json_t *absence = NULL;
    json_array_foreach (inventory->absences, index, absence) {
        print_absence(absence);
        code = pxg_json_flag(absence, "broken") ? PXG_EXIT_BROKEN : code;
    }
    print_untidy_registrations();
    return code;
}
