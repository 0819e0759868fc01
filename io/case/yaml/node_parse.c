#include "engine/util/list.h"
#include "engine/util/words.h"
#include "io/case/yaml/node.h"
#include "io/files/input_text.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_ANCHORS = 1000, MAX_MERGED_KEYS = 1000, MAX_EXPANDED_BYTES = 16 << 20 };

typedef WM_LIST(wm_node) node_list;

typedef struct builder {
    wm_arena *arena;
    const char *text;
    wm_location origin;
    yaml_parser_t parser;
    yaml_event_t event; // the current one
    node_list anchors;  // each keyed by its name
    node_list pending;  // the children of the lists and maps that are still open
    size_t node_count, byte_count;
} builder;

static wm_location locate(const builder *self, yaml_mark_t mark) {
    if (self->origin.line == 0)
        return self->origin;
    return (wm_location){self->origin.file, (int)mark.line + 1, (int)mark.column + 1};
}

// Lines count from 0.
static const char *after_indentation(const char *text, size_t line) {
    for (; line > 0 && *text; text++)
        line -= *text == '\n';
    return text + strspn(text, " ");
}

static wm_status refuse_syntax(const builder *self) {
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return wm_fail("out of host memory");
    if (parser->error == YAML_READER_ERROR && self->origin.line > 0)
        return wm_input_refuse_byte(self->origin.file, self->text, parser->problem_offset);
    const wm_location where = locate(self, parser->problem_mark);
    const char *line = after_indentation(self->text, parser->problem_mark.line);
    if (strncmp(line, "```", 3) == 0)
        return wm_refuse_at(where, "this line is a Markdown code fence; remove it");
    if (strstr(parser->problem, "mapping values are not allowed"))
        return wm_refuse_at(
            where, "unexpected ':'; check this line's indentation, or put text that holds ': ' in quotes");
    if (line[0] == '\t')
        return wm_refuse_at(where, "this line is indented with a tab; YAML needs spaces");
    if (!parser->context || self->origin.line == 0)
        return wm_refuse_at(where, "invalid YAML: %s", parser->problem);
    return wm_refuse_at(where, "invalid YAML: %s %s that starts on line %zu", parser->problem,
                        parser->context, parser->context_mark.line + 1);
}

static wm_status advance(builder *self) {
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) ? WM_OK : refuse_syntax(self);
}

static wm_status count_node(builder *self, const wm_node *node, int depth) {
    const wm_location where = locate(self, self->event.start_mark);
    self->byte_count += strlen(node->text);
    if (depth > WM_MAX_NESTING)
        return wm_refuse_at(where, "lists and maps are nested more than %d deep", WM_MAX_NESTING);
    if (++self->node_count > WM_MAX_NODES || self->byte_count > MAX_EXPANDED_BYTES)
        return wm_refuse_at(where,
                            "the case holds more than %d values or %d MiB of text, with aliases expanded",
                            WM_MAX_NODES, MAX_EXPANDED_BYTES >> 20);
    return WM_OK;
}

// Gives a node children of its own, so that an override of an alias leaves its anchor alone.
static wm_status copy_children(builder *self, wm_node *node, int depth) {
    WM_TRY(count_node(self, node, depth));
    if (node->count == 0)
        return WM_OK;
    WM_COPY(self->arena, node->children, node->children, node->count);
    for (size_t index = 0; index < node->count; index++)
        WM_TRY(copy_children(self, &node->children[index], depth + 1));
    return WM_OK;
}

static wm_status expand_alias(builder *self, int depth, wm_node *node) {
    const char *name = (const char *)self->event.data.alias.anchor;
    for (size_t index = self->anchors.count; index-- > 0;) {
        if (strcmp(self->anchors.items[index].key, name) == 0) {
            *node = self->anchors.items[index];
            return copy_children(self, node, depth);
        }
    }
    return wm_refuse_at(node->where, "the alias '*%s' has no anchor '&%s' before it", name, name);
}

static wm_status build_text(builder *self, bool in_flow, wm_node *node) {
    const char *text = (const char *)self->event.data.scalar.value;
    const bool plain = self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (strlen(text) != self->event.data.scalar.length)
        return wm_refuse_at(node->where, "text cannot hold a NUL character");
    int open = 0;
    for (const char *at = text; *at; at++)
        open += (*at == '(') - (*at == ')');
    if (plain && in_flow && open > 0)
        return wm_refuse_at(
            node->where,
            "unbalanced parentheses in '%.60s': inside [ ] or { } YAML splits at commas, so put "
            "an expression with a comma in straight quotes, as in [\"atan2(y, x)\", 0]",
            text);
    if (!plain || (strcmp(text, "~") != 0 && !wm_same_word(text, "null")))
        WM_TRY_MEMORY(node->text = wm_arena_print(self->arena, "%s", text));
    return WM_OK;
}

// Adds the entries of `<<: *anchor` that the open map, which starts at `first`, does not have.
static wm_status merge_entries(builder *self, size_t first, const wm_node *source) {
    for (size_t index = 0; index < source->count && source->kind == WM_NODE_LIST; index++)
        WM_TRY(merge_entries(self, first, &source->children[index]));
    if (source->kind == WM_NODE_TEXT)
        return wm_refuse_at(source->where, "'<<' takes a map, as in '<<: *anchor'");
    for (size_t index = 0; index < source->count && source->kind == WM_NODE_MAP; index++) {
        if (self->pending.count - first > MAX_MERGED_KEYS)
            return wm_refuse_at(source->where, "a map with '<<' has more than %d keys", MAX_MERGED_KEYS);
        bool present = false;
        for (size_t own = first; own < self->pending.count && !present; own++)
            present = strcmp(self->pending.items[own].key, source->children[index].key) == 0;
        if (!present)
            WM_APPEND(&self->pending, source->children[index]);
    }
    return WM_OK;
}

// The merged entries take the place of the `<<` key, since the order of bodies matters.
static wm_status close_map(builder *self, size_t first) {
    const size_t end = self->pending.count;
    if (end == first)
        return WM_OK;
    WM_TRY(wm_node_check_unique(self->pending.items + first, end - first, false));
    size_t place = first;
    while (place < end && strcmp(self->pending.items[place].key, "<<") != 0)
        place++;
    if (place == end)
        return WM_OK;
    const wm_node source = self->pending.items[place];
    WM_TRY(merge_entries(self, first, &source));
    for (size_t index = place + 1; index < end; index++)
        WM_APPEND(&self->pending, self->pending.items[index]);
    self->pending.count -= end - place;
    memmove(self->pending.items + place, self->pending.items + end,
            (self->pending.count - place) * sizeof source);
    return WM_OK;
}

static wm_status build_node(builder *self, int depth, bool in_flow, wm_node *node);

static wm_status build_child(builder *self, wm_node_kind parent, int depth, bool in_flow) {
    wm_node child = {0};
    WM_TRY(build_node(self, depth, in_flow, &child));
    if (parent == WM_NODE_MAP) {
        const wm_node key = child;
        if (key.kind != WM_NODE_TEXT)
            return wm_refuse_at(key.where, "a key must be a word");
        WM_TRY(advance(self));
        WM_TRY(build_node(self, depth, in_flow, &child));
        wm_node_set_key(&child, key.text, key.where);
    }
    WM_APPEND(&self->pending, child);
    return WM_OK;
}

static wm_status build_children(builder *self, int depth, bool in_flow, wm_node *node) {
    const size_t first = self->pending.count;
    WM_TRY(advance(self));
    while (self->event.type != YAML_SEQUENCE_END_EVENT && self->event.type != YAML_MAPPING_END_EVENT) {
        WM_TRY(build_child(self, node->kind, depth + 1, in_flow));
        WM_TRY(advance(self));
    }
    if (node->kind == WM_NODE_MAP)
        WM_TRY(close_map(self, first));
    node->count = self->pending.count - first;
    WM_COPY(self->arena, node->children, node->count > 0 ? self->pending.items + first : NULL, node->count);
    self->pending.count = first;
    return WM_OK;
}

// Builds the node that the current event starts, and stops on its last event.
static wm_status build_node(builder *self, int depth, bool in_flow, wm_node *node) {
    const yaml_event_t *event = &self->event;
    *node = (wm_node){.where = locate(self, event->start_mark), .key = "", .text = ""};
    node->key_where = node->where;
    if (event->type == YAML_ALIAS_EVENT)
        return expand_alias(self, depth, node);
    const yaml_char_t *anchor = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        WM_TRY(build_text(self, in_flow, node));
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        node->kind = WM_NODE_LIST;
        anchor = event->data.sequence_start.anchor;
        in_flow = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    } else {
        node->kind = WM_NODE_MAP;
        anchor = event->data.mapping_start.anchor;
        in_flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    }
    if (anchor)
        WM_TRY_MEMORY(node->key = wm_arena_print(self->arena, "%s", (const char *)anchor));
    WM_TRY(count_node(self, node, depth));
    if (node->kind != WM_NODE_TEXT)
        WM_TRY(build_children(self, depth, in_flow, node));
    if (anchor && self->anchors.count == MAX_ANCHORS)
        return wm_refuse_at(node->where, "the case has more than %d anchors", MAX_ANCHORS);
    if (anchor)
        WM_APPEND(&self->anchors, *node);
    return WM_OK;
}

static wm_status build_document(builder *self, wm_node *root) {
    *root = (wm_node){.where = self->origin, .key = "", .key_where = self->origin, .text = ""};
    WM_TRY(advance(self));
    for (bool first = true;; first = false) {
        WM_TRY(advance(self));
        if (self->event.type == YAML_STREAM_END_EVENT)
            return WM_OK;
        WM_TRY(advance(self));
        wm_node document = {0};
        WM_TRY(build_node(self, 0, false, &document));
        if (first)
            *root = document;
        else if (!wm_node_is(&document, ""))
            return wm_refuse_at(document.where, "a second YAML document starts here; a file holds one case");
        WM_TRY(advance(self));
    }
}

wm_status wm_node_parse_bytes(wm_arena *arena, const char *bytes, size_t size, wm_location origin,
                              wm_node *root) {
    builder self = {.arena = arena, .text = bytes, .origin = origin};
    if (!yaml_parser_initialize(&self.parser))
        return wm_fail("out of host memory");
    yaml_parser_set_input_string(&self.parser, (const unsigned char *)bytes, size);
    const wm_status status = build_document(&self, root);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    free(self.anchors.items);
    free(self.pending.items);
    return status;
}

wm_status wm_node_parse(wm_arena *arena, const char *text, wm_location origin, wm_node *root) {
    return wm_node_parse_bytes(arena, text, strlen(text), origin, root);
}
