#include "spec/document.h"

#include "support/file.h"
#include "support/memory.h"

#include <string.h>
#include <yaml.h>

enum {
    MAX_FILE_BYTES = 64 << 20,
    MAX_TEXT_BYTES = 16 << 10,
    MAX_DEPTH = 32,
    MAX_KEYS = 256,
    MAX_WEIGHT = 4000000,
    BYTES_PER_WEIGHT = 64, /* so that aliases cannot multiply long texts either */
};

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *path;
    const char *content;
    pxg_pool *pool;
    pxg_problems *problems;
    json_t *anchors; /* indexes into `anchored` */
    pxg_node **anchored;
    size_t anchored_count;
    size_t weight;
} reader;

static pxg_place place_of(const reader *in, yaml_mark_t mark) {
    return (pxg_place){in->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static pxg_place place_of_byte(const reader *in, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset; i++) {
        mark.line += in->content[i] == '\n';
        mark.column = in->content[i] == '\n' ? 0 : mark.column + 1;
    }
    return place_of(in, mark);
}

/* Text pasted from a web page has no-break spaces, which look like YAML's and are none. Quotes and
 * comments may hold them. */
static bool check_spaces(reader *in) {
    bool indenting = true;
    bool in_prose = false;
    for (const char *c = in->content; *c; c++) {
        if (!in_prose && pxg_starts_with(c, PXG_NO_BREAK_SPACE) && (indenting || c[-1] == ':')) {
            pxg_problems_add(in->problems, place_of_byte(in, (size_t)(c - in->content)),
                             "this is a no-break space (U+00A0); YAML needs an ordinary one");
            return false;
        }
        indenting = *c == '\n' || (indenting && strchr(" -", *c));
        in_prose = *c != '\n' && (in_prose || strchr("#\"'", *c));
    }
    return true;
}

static void report_syntax(reader *in) {
    const yaml_parser_t *parser = &in->parser;
    pxg_place place = place_of(in, parser->problem_mark);
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t') {
        pxg_problems_add(in->problems, place, "YAML allows no tab here; indent with spaces");
    } else if (parser->error == YAML_SCANNER_ERROR &&
               pxg_starts_with((const char *)parser->buffer.pointer, "```")) {
        pxg_problems_add(in->problems, place, "this is a Markdown fence; remove the ``` lines");
    } else if (pxg_starts_with(in->content, "//") || strstr(in->content, "\n//")) {
        pxg_problems_add(in->problems, place, "bad YAML; its comments start with #, not //");
    } else if (parser->context && strstr(parser->context, "simple key")) {
        pxg_problems_add(in->problems, place_of(in, parser->context_mark),
                         "bad YAML: expected KEY: VALUE, with a colon and an ordinary space");
    } else if (parser->context) {
        pxg_problems_add(in->problems, place, "bad YAML: %s (%s from line %zu)", parser->problem,
                         parser->context, parser->context_mark.line + 1);
    } else {
        pxg_problems_add(in->problems, place, "bad YAML: %s",
                         parser->problem ? parser->problem : "out of memory");
    }
}

static bool advance(reader *in) {
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->parser, &in->event)) {
        return true;
    }
    if (in->parser.error == YAML_READER_ERROR) {
        pxg_problems_add(in->problems, place_of_byte(in, in->parser.problem_offset),
                         "%s; save the spec as UTF-8 text", in->parser.problem);
    } else {
        report_syntax(in);
    }
    return false;
}

static bool within(reader *in, pxg_place place, size_t amount, size_t limit, const char *what) {
    if (amount > limit) {
        pxg_problems_add(in->problems, place, "over the limit of %zu %s", limit, what);
    }
    return amount <= limit;
}

static pxg_node *find_key(const pxg_node *map, const char *key, pxg_node *const *results) {
    for (size_t i = 0; i < map->count; i++) {
        if (strcasecmp(map->keys[i]->text, key) == 0) {
            return results[i];
        }
    }
    return NULL;
}

pxg_node *pxg_node_get(const pxg_node *map, const char *key) {
    return map && map->kind == PXG_NODE_MAP ? find_key(map, key, map->items) : NULL;
}

static void add_pair(pxg_node *map, pxg_node *key, pxg_node *value) {
    map->keys[map->count] = key;
    map->items[map->count++] = value;
}

/* Adds the keys that `map` lacks. Stops one key past the limit. */
static void merge(reader *in, pxg_node *map, const pxg_node *source) {
    if (source->kind == PXG_NODE_LIST) {
        for (size_t i = 0; i < source->count; i++) {
            merge(in, map, source->items[i]);
        }
    } else if (source->kind == PXG_NODE_MAP) {
        for (size_t i = 0; i < source->count && map->count <= MAX_KEYS; i++) {
            if (!pxg_node_get(map, source->keys[i]->text)) {
                add_pair(map, source->keys[i], source->items[i]);
            }
        }
    } else {
        pxg_problems_add(in->problems, source->place, "<< takes a mapping, as in <<: *common");
    }
}

static pxg_node **keep_nodes(reader *in, pxg_node *const *nodes, size_t count) {
    pxg_node **kept = pxg_pool_alloc(in->pool, count, sizeof(pxg_node *));
    for (size_t i = 0; i < count; i++) {
        kept[i] = nodes[i];
    }
    return kept;
}

/* In `children`, keys and values take turns. */
static bool fill_map(reader *in, pxg_node *node, pxg_node *const *children, size_t count) {
    pxg_node *keys[MAX_KEYS + 1];
    pxg_node *values[MAX_KEYS + 1];
    pxg_node map = {.kind = PXG_NODE_MAP, .keys = keys, .items = values};
    const pxg_node *merged = NULL;
    for (size_t i = 0; i + 1 < count && map.count <= MAX_KEYS; i += 2) {
        pxg_node *key = children[i];
        const pxg_node *earlier = find_key(&map, key->text, keys);
        if (key->kind != PXG_NODE_TEXT) {
            pxg_problems_add(in->problems, key->place, "a key must be a word");
        } else if (earlier) {
            pxg_problems_add(in->problems, key->place, "\"%s\" is repeated; it is first on line %u",
                             key->text, earlier->place.line);
        } else if (strcmp(key->text, "<<") != 0) {
            add_pair(&map, key, children[i + 1]);
        } else if (merged) {
            pxg_problems_add(in->problems, key->place, "<< is repeated; write <<: [*a, *b]");
        } else {
            merged = children[i + 1];
        }
    }
    if (merged) {
        merge(in, &map, merged);
    }
    node->keys = keep_nodes(in, keys, map.count);
    node->items = keep_nodes(in, values, map.count);
    node->count = map.count;
    return within(in, node->place, map.count, MAX_KEYS, "keys in one mapping");
}

static pxg_node *read_node(reader *in, size_t level);

/* Reads nodes up to the event `end`. */
static bool read_children(reader *in, pxg_node *node, yaml_event_type_t end, size_t level) {
    pxg_node **children = NULL;
    size_t count = 0;
    bool sound = true;
    while (sound && (sound = advance(in)) && in->event.type != end) {
        if (in->event.type == YAML_DOCUMENT_START_EVENT ||
            in->event.type == YAML_DOCUMENT_END_EVENT) {
            continue;
        }
        pxg_node *child = read_node(in, level + 1);
        sound = child != NULL;
        if (child) {
            children = pxg_grow(children, count, sizeof(pxg_node *));
            children[count++] = child;
            node->depth = child->depth >= node->depth ? child->depth + 1 : node->depth;
        }
    }
    if (sound && node->kind == PXG_NODE_MAP) {
        sound = fill_map(in, node, children, count);
    } else if (sound) {
        node->items = keep_nodes(in, children, count);
        node->count = count;
    }
    free(children);
    return sound;
}

static bool read_scalar(reader *in, pxg_node *node) {
    static const char *const nothing[] = {"", "~", "null", NULL};
    const char *text = (const char *)in->event.data.scalar.value;
    size_t bytes = in->event.data.scalar.length;
    if (strlen(text) != bytes) {
        pxg_problems_add(in->problems, node->place, "a value cannot hold a NUL character");
    }
    bool empty = in->event.data.scalar.plain_implicit && pxg_word_find(text, nothing) >= 0;
    node->kind = empty ? PXG_NODE_EMPTY : PXG_NODE_TEXT;
    node->text = pxg_pool_text(in->pool, text);
    in->weight += bytes / BYTES_PER_WEIGHT;
    return within(in, node->place, bytes, MAX_TEXT_BYTES, "bytes in one value");
}

static bool read_alias(reader *in, pxg_node *node) {
    const char *name = (const char *)in->event.data.alias.anchor;
    const json_t *index = json_object_get(in->anchors, name);
    if (!index) {
        pxg_problems_add(in->problems, node->place, "*%s needs a finished &%s before it", name,
                         name);
        return false;
    }
    pxg_place place = node->place;
    *node = *in->anchored[json_integer_value(index)];
    node->place = place;
    in->weight += node->weight;
    return true;
}

/* Refuses a tag that would ask for another meaning, such as !include. Returns the anchor. */
static const char *read_properties(reader *in, pxg_place place) {
    static const char standard[] = "tag:yaml.org,2002:";
    const yaml_event_t *event = &in->event;
    const yaml_char_t *anchor = NULL;
    const yaml_char_t *tag = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    if (tag && strncmp((const char *)tag, standard, strlen(standard)) != 0) {
        pxg_problems_add(in->problems, place, "specs have no tag %s", (const char *)tag);
    }
    return anchor ? pxg_pool_text(in->pool, (const char *)anchor) : NULL;
}

static bool read_content(reader *in, pxg_node *node, size_t level) {
    switch (in->event.type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(in, node);
    case YAML_ALIAS_EVENT:
        return read_alias(in, node);
    case YAML_MAPPING_START_EVENT:
        node->kind = PXG_NODE_MAP;
        return read_children(in, node, YAML_MAPPING_END_EVENT, level);
    case YAML_SEQUENCE_START_EVENT:
        return read_children(in, node, YAML_SEQUENCE_END_EVENT, level);
    default:
        return read_children(in, node, YAML_STREAM_END_EVENT, level);
    }
}

/* Reads the node that starts with the current event. */
static pxg_node *read_node(reader *in, size_t level) {
    static const char nesting[] = "levels of nesting";
    pxg_node *node = pxg_pool_alloc(in->pool, 1, sizeof *node);
    *node =
        (pxg_node){.kind = PXG_NODE_LIST, .place = place_of(in, in->event.start_mark), .text = ""};
    const char *anchor = read_properties(in, node->place);
    size_t weight_before = in->weight++;
    if (!within(in, node->place, level, MAX_DEPTH, nesting) || !read_content(in, node, level) ||
        !within(in, node->place, level + node->depth, MAX_DEPTH, nesting) ||
        !within(in, node->place, in->weight, MAX_WEIGHT, "values, with aliases written out")) {
        return NULL;
    }
    node->weight = in->weight - weight_before;
    if (anchor) {
        json_object_set_new(in->anchors, anchor, json_integer((json_int_t)in->anchored_count));
        in->anchored = pxg_grow(in->anchored, in->anchored_count, sizeof(pxg_node *));
        in->anchored[in->anchored_count++] = node;
    }
    return node;
}

pxg_node *pxg_document_read(const char *path, pxg_pool *pool, pxg_problems *problems) {
    pxg_error error = {"out of memory"};
    size_t bytes = 0;
    char *content = pxg_file_read(path, MAX_FILE_BYTES, &bytes, &error);
    reader in = {.path = path, .content = content, .pool = pool, .problems = problems};
    if (!content || !yaml_parser_initialize(&in.parser)) {
        pxg_problems_add(problems, (pxg_place){.file = path}, "%s", error.message);
        free(content);
        return NULL;
    }
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)content, bytes);
    in.anchors = json_object();
    pxg_node *documents = check_spaces(&in) && advance(&in) ? read_node(&in, 0) : NULL;
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    json_decref(in.anchors);
    free(in.anchored);
    free(content);
    return documents;
}

json_t *pxg_node_json(pxg_node *node, pxg_pool *pool) {
    if (node->json) {
        return node->json;
    }
    if (node->kind == PXG_NODE_LIST) {
        node->json = json_array();
        for (size_t i = 0; i < node->count; i++) {
            json_array_append(node->json, pxg_node_json(node->items[i], pool));
        }
    } else if (node->kind == PXG_NODE_MAP) {
        node->json = json_object();
        for (size_t i = 0; i < node->count; i++) {
            json_object_set(node->json, node->keys[i]->text, pxg_node_json(node->items[i], pool));
        }
    } else {
        node->json = node->kind == PXG_NODE_TEXT ? json_string(node->text) : json_null();
    }
    return pxg_pool_json(pool, node->json);
}

static const pxg_node *find_part(const pxg_node *node, const json_t *part) {
    for (size_t i = 0; i < node->count; i++) {
        if (node->items[i]->json == part) {
            return (node->keys ? node->keys : node->items)[i];
        }
    }
    const pxg_node *found = NULL;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = find_part(node->items[i], part);
    }
    return found;
}

pxg_place pxg_node_place(const pxg_node *node, const json_t *part) {
    const pxg_node *found = find_part(node, part);
    return (found ? found : node)->place;
}
