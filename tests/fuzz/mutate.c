/* Changing bytes mostly breaks the syntax of JSON, and so tests only the library that parses it.
 * Half of the mutations therefore drop, copy or replace a whole value. JSON is also YAML. */
#include "support/memory.h"

#include <jansson.h>
#include <pixelgate/core.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t bytes, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t room, unsigned seed);

typedef struct {
    json_t *parent;
    const char *key; /* NULL in an array */
    size_t index;
    json_t *value;
} slot;

typedef struct {
    slot *items;
    size_t count;
} slots;

static size_t pick(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

static void collect(slots *all, slot at) {
    if (at.parent) {
        all->items = pxg_grow(all->items, all->count, sizeof at);
        all->items[all->count++] = at;
    }
    slot child = {.parent = at.value};
    json_array_foreach (at.value, child.index, child.value) {
        collect(all, child);
    }
    json_object_foreach (at.value, child.key, child.value) {
        collect(all, child);
    }
}

static json_t *extreme(unsigned *seed) {
    static const char values[] =
        "[null, true, [], {}, [[]], [null], 0, 1, -1, 0.5, 1e308, -1e308, 5e-324, 65536, "
        "2147483647,"
        " 2147483648, 9223372036854775807, -9223372036854775808, \"\", \"%s\", \"../x\", \"1x1\","
        " \"2147483647x1\", \"1x2147483647\", \"\\u753b\\n<&\\\"\"]";
    static json_t *parsed;
    parsed = parsed ? parsed : json_loads(values, 0, NULL);
    return json_deep_copy(json_array_get(parsed, pick(seed, json_array_size(parsed))));
}

/* A text holds a language of its own: a size, an expression, a path. */
static json_t *reworded(const json_t *value, unsigned *seed) {
    static const char *const tails[] = {"/0",     "%0",     "*9223372036854775807",
                                        "*1e308", "-width", "("};
    char text[256];
    (void)snprintf(text, sizeof text, "%.200s", json_string_value(value));
    size_t bytes = strlen(text);
    json_t *changed =
        pick(seed, 2) ? json_sprintf("%s%s", text, tails[pick(seed, PXG_COUNT(tails))])
                      : json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, bytes, sizeof text));
    return changed ? changed : extreme(seed);
}

static void change(slot at, slot other, unsigned *seed) {
    enum { DROP, ADD, COPY, WRAP, EXTREME, WAYS = EXTREME + 3 };
    size_t way = pick(seed, WAYS);
    json_t *value = NULL;
    if (way == WRAP) {
        value = json_pack("[O, o]", at.value, json_deep_copy(other.value));
    } else if (way > EXTREME && json_is_string(at.value)) {
        value = reworded(at.value, seed);
    } else if (way != DROP) {
        value = way >= EXTREME ? extreme(seed) : json_deep_copy(other.value);
    }
    if (way == DROP) {
        (void)(at.key ? json_object_del(at.parent, at.key)
                      : json_array_remove(at.parent, at.index));
    } else if (at.key) {
        json_object_set_new(at.parent, way == ADD && other.key ? other.key : at.key, value);
    } else {
        (way == ADD ? json_array_insert_new : json_array_set_new)(at.parent, at.index, value);
    }
}

/* Changes the document that starts at `data`, and keeps what follows it. 0 if that fails. */
static size_t mutate_json(uint8_t *data, size_t bytes, size_t room, unsigned *seed) {
    json_error_t end;
    json_t *document = json_loadb((char *)data, bytes, JSON_DISABLE_EOF_CHECK, &end);
    slots all = {0};
    collect(&all, (slot){.value = document});
    size_t total = 0;
    if (all.count > 0) {
        slot at = all.items[pick(seed, all.count)];
        change(at, all.items[pick(seed, all.count)], seed);
        size_t length = json_dumpb(document, NULL, 0, JSON_COMPACT);
        size_t rest = bytes - (size_t)end.position;
        if (length + rest <= room) {
            memmove(data + length, data + end.position, rest);
            total = json_dumpb(document, (char *)data, length, JSON_COMPACT) + rest;
        }
    }
    free(all.items);
    json_decref(document);
    return total;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t room, unsigned seed) {
    if (bytes > 0 && pick(&seed, 2)) {
        /* Histories and journals have a document on each line. */
        const uint8_t *line_end = memrchr(data, '\n', pick(&seed, bytes));
        size_t start = line_end && line_end[1] == '{' ? (size_t)(line_end + 1 - data) : 0;
        size_t rest = mutate_json(data + start, bytes - start, room - start, &seed);
        if (rest > 0) {
            return start + rest;
        }
    }
    return LLVMFuzzerMutate(data, bytes, room);
}
