#include "run/machine.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <ctype.h>
#include <sys/utsname.h>

/* x86 has a model name; Arm has only the numbers of its maker and part. */
static char *processor_name(const char *architecture) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[512];
    char model[256] = "";
    char maker[16] = "";
    char part[16] = "";
    while (file && !*model && !*part && fgets(line, sizeof line, file)) {
        (void)sscanf(line, "model name : %255[^\n]", model);
        (void)sscanf(line, "CPU implementer : %15s", maker);
        (void)sscanf(line, "CPU part : %15s", part);
    }
    if (file) {
        (void)fclose(file);
    }
    if (*part) {
        return pxg_format("%s %s %s", architecture, maker, part);
    }
    return pxg_format("%s", *model ? model : architecture);
}

/* The words of `text` in lower case, joined by dashes, without what stands in brackets or looks
 * like a version or a clock rate. */
static char *plain_words(const char *text) {
    char *copy = pxg_format("%s", text);
    int depth = 0;
    for (char *c = copy; *c; c++) {
        depth += *c == '(';
        bool kept = depth == 0 && (isalnum((unsigned char)*c) || *c == '.');
        depth -= *c == ')' && depth > 0;
        *c = (char)(kept ? tolower((unsigned char)*c) : ' ');
    }
    char *words = pxg_format("%s", "");
    char *rest = NULL;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!strchr(word, '.')) {
            pxg_append(&words, "%s%s", *words ? "-" : "", word);
        }
    }
    free(copy);
    return words;
}

static char *processor_and_cores(const char *processor) {
    char *words = plain_words(processor);
    pxg_append(&words, "-%dc", pxg_allowed_cores());
    return words;
}

json_t *pxg_machine_describe(const char *name) {
    struct utsname system;
    (void)uname(&system);
    char *processor = processor_name(system.machine);
    char *usual_name = processor_and_cores(processor);
    char *os = pxg_format("%s %s", system.sysname, system.release);
    json_t *machine =
        json_pack("{s:o, s:o, s:i, s:o, s:o}", "name", pxg_json_string(name ? name : usual_name),
                  "cpu", pxg_json_string(processor), "cores", pxg_allowed_cores(), "os",
                  pxg_json_string(os), "host", pxg_json_string(system.nodename));
    free(os);
    free(usual_name);
    free(processor);
    return machine;
}

char *pxg_machine_hardware(const json_t *machine, const pxg_target *target) {
    const pxg_device *device = &target->device;
    if (strcmp(device->kind, "cpu") == 0) {
        return processor_and_cores(pxg_json_text(machine, "cpu"));
    }
    return *device->hardware ? pxg_format("%s", device->hardware) : plain_words(device->name);
}
