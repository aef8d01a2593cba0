#include "spec/keys.h"

#include "spec/problems.h"
#include "spec/suite.h"
#include "support/memory.h"

#include <assert.h>
#include <float.h>
#include <string.h>

enum {
    MAX_CALLS = 10000000,
    MAX_ROUNDS = 10000,
    MAX_THREADS = 4096,
    MAX_GROUP_ITEMS = 65536,
    SECONDS_PER_DAY = 86400,
};

const char *const pxg_phase_names[] = {"kernel", "upload", "download", "build", NULL};
const char *const pxg_type_names[] = {"u8", "u16", "f32", "s16", "u32", NULL};
const char *const pxg_isa_names[] = {"baseline", "avx2", "avx512", "neon", NULL};
static_assert(PXG_COUNT(pxg_phase_names) == PXG_PHASE_COUNT + 1, "a name for each phase");
static_assert(PXG_COUNT(pxg_type_names) == PXG_TYPE_COUNT + 1, "a name for each type");
static_assert(PXG_COUNT(pxg_isa_names) == PXG_ISA_COUNT + 1, "a name for each instruction set");
static_assert(sizeof(pxg_type) == sizeof(int32_t), "a type is stored as a choice");

/* The types that an input can have, which lead pxg_type. */
static const char *const input_types[] = {"u8", "u16", "f32", NULL};
static const char *const memory_names[] = {"copy", "pinned", "mapped", "host_ptr", "image", NULL};
static const char *const cache_names[] = {"warm", "cold", NULL};
static const char *const variant_names[] = {"tuned", "plain", NULL};

#define FIELD(member) offsetof(pxg_settings, member)
#define AUTO .default_text = "auto", .word = "auto", .word_value = PXG_AUTO

/* The keys of PXG_KEYS_DATA precede all others that can be swept, so that workloads which share a
 * reference output stand together. */
const pxg_key pxg_keys[] = {
    [PXG_KEY_NAME] = {"name", "the first part of each case's id; by default the operation",
                      &pxg_kind_text, FIELD(name), PXG_KEYS_OTHER, .minimum = 1},
    [PXG_KEY_OPERATION] = {"operation", "what to compute; `pixelgate operations` lists them",
                           &pxg_kind_text, FIELD(operation), PXG_KEYS_DATA, PXG_ID_SWEPT,
                           .minimum = 1},
    [PXG_KEY_SIZE] = {"size", "WxH, or 720p, 1080p, 1440p, 4k, 8k; required without an input file",
                      &pxg_kind_size, FIELD(shape.width), PXG_KEYS_DATA, .id = PXG_ID_NEVER},
    [PXG_KEY_CHANNELS] = {"channels", "1 to 4; by default the operation's usual count",
                          &pxg_kind_count, FIELD(shape.channels), PXG_KEYS_DATA, .minimum = 1,
                          .maximum = PXG_MAX_CHANNELS},
    [PXG_KEY_TYPE] = {"type", "of the input's elements; by default the operation's usual one",
                      &pxg_kind_choice, FIELD(shape.type), PXG_KEYS_DATA, .choices = input_types},
    [PXG_KEY_PARAMS] = {"params", "the operation's parameters by name; each has a default",
                        &pxg_kind_mapping, FIELD(params), PXG_KEYS_DATA, .id = PXG_ID_STATED},
    [PXG_KEY_STEPS] = {"steps", "instead of `operation`, a pipeline: a list of {operation, params}",
                       &pxg_kind_steps, FIELD(steps), PXG_KEYS_DATA, .id = PXG_ID_STATED},
    [PXG_KEY_INPUT] = {"input", "a pattern, or a PNG, JPEG, PNM or PFM file relative to the spec",
                       &pxg_kind_text, FIELD(input), PXG_KEYS_DATA, PXG_ID_STATED,
                       .default_text = "noise", .minimum = 1},
    [PXG_KEY_SEED] = {"seed", "of the pattern", &pxg_kind_integer, FIELD(seed), PXG_KEYS_DATA,
                      PXG_ID_STATED, .default_text = "1", .maximum = 9e18},
    [PXG_KEY_GOLDEN] = {"golden", "an image file that `kernel` must give; needs no operation",
                        &pxg_kind_text, FIELD(golden), PXG_KEYS_DATA, PXG_ID_STATED, .minimum = 1},
    [PXG_KEY_BACKENDS] =
        {"backends",
         "a list of BACKEND, BACKEND:KIND or BACKEND:TEXT; by default reference, openmp, opencl",
         &pxg_kind_texts, FIELD(backends), PXG_KEYS_OTHER, .id = PXG_ID_NEVER},
    [PXG_KEY_PACKS] = {"packs", "a list of packs that add operations, relative to the spec",
                       &pxg_kind_texts, FIELD(packs), PXG_KEYS_OTHER, .id = PXG_ID_NEVER},
    {"allow_absent", "whether the run may go on without some of `backends`", &pxg_kind_flag,
     FIELD(allow_absent), PXG_KEYS_OTHER, PXG_ID_NEVER, .default_text = "false"},
    {"threads", "of openmp, or of a peer on the CPU", &pxg_kind_count, FIELD(options.threads),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .optional_for_backends = true, .default_text = "all",
     .word = "all", .minimum = 1, .maximum = MAX_THREADS},
    {"isa", "the CPU code's instruction set", &pxg_kind_choice, FIELD(options.isa),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .optional_for_backends = true, .default_text = "best",
     .choices = pxg_isa_names, .word = "best", .word_value = PXG_ISA_COUNT},
    {"memory", "how images reach an OpenCL device", &pxg_kind_choice, FIELD(options.memory),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .optional_for_backends = true, .default_text = "copy",
     .choices = memory_names},
    {"variant", "the fast kernel, or the obvious one", &pxg_kind_choice, FIELD(options.variant),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .optional_for_backends = true, .default_text = "tuned",
     .choices = variant_names},
    {"row_padding", "elements after each row", &pxg_kind_count, FIELD(row_padding),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .default_text = "0", .maximum = INT32_MAX},
    {"offset", "elements before the first row", &pxg_kind_count, FIELD(offset), PXG_KEYS_PLACEMENT,
     PXG_ID_STATED, .default_text = "0", .maximum = INT32_MAX},
    {"guards", "whether guard bands surround each image", &pxg_kind_flag, FIELD(guards),
     PXG_KEYS_PLACEMENT, PXG_ID_STATED, .default_text = "true"},
    {"cache", "whether each call finds its images where the last left them, or in memory",
     &pxg_kind_choice, FIELD(cache), PXG_KEYS_PLACEMENT, PXG_ID_STATED, .default_text = "warm",
     .choices = cache_names},
    {"local_size", "the OpenCL work-group: WxH, or N for Nx1", &pxg_kind_group_size,
     FIELD(options.local_size), PXG_KEYS_LAUNCH, PXG_ID_SWEPT, .optional_for_backends = true, AUTO,
     .minimum = 1, .maximum = MAX_GROUP_ITEMS},
    {"build_options", "added to the OpenCL compiler's options", &pxg_kind_text,
     FIELD(options.build_options), PXG_KEYS_LAUNCH, PXG_ID_SWEPT, .optional_for_backends = true,
     .default_text = ""},
    {"kernel", "your own OpenCL code: {source: FILE, entry: NAME, args: [input, output, ...]}",
     &pxg_kind_kernel, FIELD(kernel), PXG_KEYS_LAUNCH, PXG_ID_SWEPT, .optional_for_backends = true,
     AUTO},
    {"tolerance", "abs, rel, ulp (an element passes if any holds) and bias", &pxg_kind_tolerance,
     FIELD(tolerance), PXG_KEYS_OTHER, PXG_ID_SWEPT, AUTO, .maximum = FLT_MAX},
    {"warmup", "calls discarded in each round", &pxg_kind_count, FIELD(warmup), PXG_KEYS_OTHER,
     PXG_ID_SWEPT, AUTO, .maximum = MAX_CALLS},
    {"iterations", "calls timed in each round; 0 checks the output only", &pxg_kind_count,
     FIELD(iterations), PXG_KEYS_OTHER, PXG_ID_SWEPT, AUTO, .maximum = MAX_CALLS},
    {"rounds", "fresh processes", &pxg_kind_count, FIELD(rounds), PXG_KEYS_OTHER, PXG_ID_SWEPT,
     AUTO, .minimum = 1, .maximum = MAX_ROUNDS},
    {"soak", "further runs, each checked, while memory is watched", &pxg_kind_count, FIELD(soak),
     PXG_KEYS_OTHER, PXG_ID_SWEPT, .default_text = "0", .maximum = MAX_CALLS},
    {"threshold", "the smallest slowdown that counts", &pxg_kind_percentage, FIELD(threshold),
     PXG_KEYS_OTHER, PXG_ID_SWEPT, .default_text = "5%", .minimum = 1e-4, .maximum = 1e3},
    {"gate", "a list of the phases judged", &pxg_kind_set, FIELD(gate), PXG_KEYS_OTHER,
     PXG_ID_SWEPT, .default_text = "[\"kernel\", \"upload\", \"download\"]",
     .choices = pxg_phase_names},
    {"timeout", "the deadline for one step of a case, in ms, s or min", &pxg_kind_duration,
     FIELD(timeout_s), PXG_KEYS_OTHER, PXG_ID_SWEPT, .default_text = "60s", .minimum = 1e-3,
     .maximum = SECONDS_PER_DAY},
};
const size_t pxg_key_count = PXG_COUNT(pxg_keys);
static_assert(PXG_COUNT(pxg_keys) <= PXG_MAX_KEYS, "a bit for each key");

const pxg_key *pxg_key_find(const char *name, pxg_error *error) {
    const char *names[PXG_COUNT(pxg_keys) + 1] = {0};
    for (size_t row = 0; row < pxg_key_count; row++) {
        names[row] = pxg_keys[row].name;
        if (strcasecmp(name, names[row]) == 0) {
            return &pxg_keys[row];
        }
    }
    pxg_word_refuse("key", name, names, error);
    return NULL;
}

json_t *pxg_key_default(const pxg_key *key) {
    if (!key->default_text) {
        return NULL;
    }
    return key->kind->is_list ? json_loads(key->default_text, JSON_DECODE_ANY, NULL)
                              : json_string(key->default_text);
}

pxg_key_mask pxg_keys_ignored(const json_t *honoured) {
    pxg_key_mask ignored = 0;
    for (size_t row = 0; row < pxg_key_count; row++) {
        ignored |= pxg_keys[row].optional_for_backends ? PXG_KEY_BIT(row) : 0;
    }
    for (size_t i = 0; i < json_array_size(honoured); i++) {
        pxg_error error;
        const char *name = json_string_value(json_array_get(honoured, i));
        const pxg_key *key = name ? pxg_key_find(name, &error) : NULL;
        ignored &= ~(key ? PXG_KEY_BIT(key - pxg_keys) : 0);
    }
    return ignored;
}

char *pxg_key_help(const pxg_key *key) {
    char *help = pxg_format("%s", key->help);
    for (size_t i = 0; key->choices && key->choices[i]; i++) {
        pxg_append(&help, "%s%s", i == 0 ? ": " : ", ", key->choices[i]);
    }
    if (key->default_text && *key->default_text) {
        pxg_append(&help, " (default: %s)", key->default_text);
    }
    return help;
}

void pxg_keys_print(FILE *stream) {
    for (const pxg_key *key = pxg_keys; key < pxg_keys + pxg_key_count; key++) {
        char *help = pxg_key_help(key);
        (void)fprintf(stream, "  %-14s %s\n", key->name, help);
        free(help);
    }
}
