#include "engine/util/words.h"
#include "io/case/yaml/reader.h"
#include "io/case/yaml/watch.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

typedef struct name_list {
    char characters[1024];
} name_list;

static name_list list_names(const wm_key *keys, const wm_key *more) {
    name_list list = {""};
    for (int table = 0; table < 2; table++) {
        for (const wm_key *key = table == 0 ? keys : more; key && key->name; key++) {
            const size_t used = strlen(list.characters);
            snprintf(list.characters + used, sizeof list.characters - used, "%s%s", used ? ", " : "",
                     key->name);
        }
    }
    return list;
}

static int find_row(const wm_key *keys, const char *name) {
    for (int row = 0; keys && keys[row].name; row++)
        if (wm_same_word(keys[row].name, name))
            return row;
    return -1;
}

static wm_status refuse_unknown(wm_location where, const char *what, const char *word, const wm_key *keys,
                                const wm_key *more) {
    wm_suggestion suggestion = {.word = word};
    for (int table = 0; table < 2; table++)
        for (const wm_key *key = table == 0 ? keys : more; key && key->name; key++)
            wm_suggestion_offer(&suggestion, key->name);
    if (suggestion.rank > 0)
        return wm_refuse_at(where, "unknown %s '%.80s'%s", what, word, suggestion.text);
    return wm_refuse_at(where, "unknown %s '%.80s'; expected one of: %s", what, word,
                        list_names(keys, more).characters);
}

static wm_status check_key(const wm_node *entry, const wm_key *keys, const wm_key *more) {
    if (find_row(keys, entry->key) >= 0 || find_row(more, entry->key) >= 0)
        return WM_OK;
    if (wm_is_digit(entry->key[0]) && wm_node_is(entry, ""))
        return wm_refuse_at(entry->key_where,
                            "'%.80s' is not a key; write numbers with a decimal point, not a comma",
                            entry->key);
    if (strchr(entry->key, ':'))
        return wm_refuse_at(entry->key_where, "'%.80s' needs a space after the colon", entry->key);
    return refuse_unknown(entry->key_where, "key", entry->key, keys, more);
}

static wm_status check_required(const wm_node *map, const wm_key *keys) {
    for (const wm_key *key = keys; key && key->name; key++)
        if (key->need == WM_REQUIRED && !wm_node_find(map, key->name))
            return wm_refuse_at(map->key_where, "'%s' needs the key '%s': %s", map->key, key->name,
                                key->help);
    return WM_OK;
}

wm_status wm_read_keys(const wm_node *map, const wm_key *keys, const wm_key *more) {
    WM_EXPECT(map, .kind = "keys", .tables = {keys, more});
    if (!map)
        return WM_OK;
    if (map->kind != WM_NODE_MAP && !wm_node_is(map, ""))
        return wm_refuse_at(map->where, "'%s' must be a map%s, with keys from: %s", map->key,
                            strchr(map->text, ':') ? " (a colon needs a space after it)" : "",
                            list_names(keys, more).characters);
    for (size_t index = 0; index < map->count; index++)
        WM_TRY(check_key(&map->children[index], keys, more));
    WM_TRY(wm_node_check_unique(map->children, map->count, true));
    WM_TRY(check_required(map, keys));
    return check_required(map, more);
}

wm_status wm_read_one_of(const wm_node *map, const wm_key *keys, int *row, const wm_node **value) {
    WM_EXPECT(map, .kind = "choice", .tables = {keys});
    if (!map)
        return WM_OK;
    const wm_node *found = NULL;
    for (size_t index = 0; map->kind == WM_NODE_MAP && index < map->count; index++) {
        const wm_node *entry = &map->children[index];
        if (find_row(keys, entry->key) < 0)
            continue;
        if (found)
            return wm_refuse_at(entry->key_where, "'%s' cannot have both '%s' and '%s'", map->key, found->key,
                                entry->key);
        found = entry;
    }
    if (!found)
        return wm_refuse_at(map->key_where, "'%s' needs one of: %s", map->key,
                            list_names(keys, NULL).characters);
    *row = find_row(keys, found->key);
    *value = found;
    return WM_OK;
}

wm_status wm_read_word(const wm_node *node, const wm_key *words, int *row) {
    WM_EXPECT(node, .kind = "words", .tables = {words});
    if (!node)
        return WM_OK;
    if (!node->text[0])
        return wm_refuse_at(node->where, "'%s' must be one of: %s", node->key,
                            list_names(words, NULL).characters);
    if (find_row(words, node->text) < 0)
        return refuse_unknown(node->where, "value", node->text, words, NULL);
    *row = find_row(words, node->text);
    return WM_OK;
}

wm_status wm_read_flag(const wm_node *node, bool *flag) {
    WM_EXPECT(node, .kind = "flag");
    if (wm_node_is(node, "true") || wm_node_is(node, "yes") || wm_node_is(node, "on"))
        *flag = true;
    else if (wm_node_is(node, "false") || wm_node_is(node, "no") || wm_node_is(node, "off"))
        *flag = false;
    else if (node)
        return wm_refuse_at(node->where, "'%s' must be true or false", node->key);
    return WM_OK;
}

wm_status wm_read_text(const wm_node *node, const char **text) {
    WM_EXPECT(node, .kind = "text");
    if (!node)
        return WM_OK;
    if (node->kind != WM_NODE_TEXT)
        return wm_refuse_at(node->where, "'%s' must be text, not a list or a map", node->key);
    *text = node->text;
    return WM_OK;
}

wm_status wm_read_named(wm_reader *reader, const wm_node *node, const wm_node **entries, size_t *count) {
    WM_EXPECT(node, .kind = "named");
    if (!node)
        return WM_OK;
    if (node->text[0])
        return wm_refuse_at(node->where, "'%s' must be a map from names to their definitions", node->key);
    wm_node *named = NULL;
    WM_TAKE(reader->arena, named, node->count);
    for (size_t index = 0; index < node->count; index++) {
        const wm_node *entry = &node->children[index];
        if (node->kind == WM_NODE_LIST && (entry->kind != WM_NODE_MAP || entry->count != 1))
            return wm_refuse_at(entry->where, "each item of '%s' must be a map with one key, its name",
                                node->key);
        named[index] = node->kind == WM_NODE_LIST ? entry->children[0] : *entry;
        if (!wm_is_identifier(named[index].key) || strlen(named[index].key) > LONGEST_NAME)
            return wm_refuse_at(
                named[index].key_where,
                "'%.80s' is not a valid name: use up to %d ASCII letters, digits and '_', with no "
                "digit first",
                named[index].key, LONGEST_NAME);
    }
    *entries = named;
    *count = node->count;
    return wm_node_check_unique(named, node->count, false);
}

static const char *name_at(const char *const *names, size_t stride, size_t index) {
    return *(const char *const *)(const void *)((const char *)names + index * stride);
}

wm_status wm_read_name_among(const wm_node *node, const char *what, const char *const *names, size_t stride,
                             size_t count, size_t *index) {
    WM_EXPECT(node, .kind = "reference", .text = what);
    if (!node)
        return WM_OK;
    if (!node->text[0])
        return wm_refuse_at(node->where, "'%s' must be the name of a %s", node->key, what);
    for (*index = 0; *index < count; ++*index)
        if (strcmp(name_at(names, stride, *index), node->text) == 0)
            return WM_OK;
    wm_suggestion suggestion = {.word = node->text};
    for (size_t known = 0; known < count; known++)
        wm_suggestion_offer(&suggestion, name_at(names, stride, known));
    return wm_refuse_at(node->where, "unknown %s '%.80s'%s", what, node->text, suggestion.text);
}

wm_status wm_read_reference(const wm_node *node, const char *what, const wm_node *entries, size_t count,
                            size_t *index) {
    return wm_read_name_among(node, what, count > 0 ? &entries->key : NULL, sizeof *entries, count, index);
}

wm_status wm_read_sides(const wm_reader *reader, const wm_node *node, const wm_node *sides[3][2]) {
    static const wm_key axes[] = {{"x", "both ends of the x axis, or [low, high]", WM_OPTIONAL},
                                  {"y", "both ends of the y axis, or [low, high]", WM_OPTIONAL},
                                  {"z", "both ends of the z axis, or [low, high]", WM_OPTIONAL},
                                  {0}};
    if (!node)
        return WM_OK;
    if (node->kind != WM_NODE_TEXT)
        WM_TRY(wm_read_keys(node, axes, NULL));
    const wm_node *depth = wm_node_find(node, "z");
    if (depth && reader->description->dimensions == 2)
        return wm_refuse_at(depth->key_where, "a 2-D case has no 'z'");
    for (int axis = 0; axis < reader->description->dimensions && axis < 3; axis++) {
        const wm_node *ends = node->kind == WM_NODE_TEXT ? node : wm_node_find(node, axes[axis].name);
        if (!ends)
            continue;
        if (ends->kind == WM_NODE_LIST && ends->count != 2)
            return wm_refuse_at(ends->where, "'%s' must be one word or [low, high]", ends->key);
        for (int end = 0; end < 2; end++)
            sides[axis][end] = ends->kind == WM_NODE_LIST ? &ends->children[end] : ends;
        if (wm_node_is(sides[axis][0], "periodic") != wm_node_is(sides[axis][1], "periodic"))
            return wm_refuse_at(ends->where, "'%s' must be periodic at both ends or at neither", ends->key);
    }
    return WM_OK;
}
