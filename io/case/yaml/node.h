// A YAML document as a tree whose nodes know their place in the file.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/scoped.h"

#include <stdbool.h>

enum { WM_MAX_NESTING = 32, WM_MAX_NODES = 500000 };

typedef enum wm_node_kind { WM_NODE_TEXT, WM_NODE_LIST, WM_NODE_MAP } wm_node_kind;

typedef struct wm_copy wm_copy;

typedef struct wm_node {
    wm_node_kind kind;
    wm_location where;
    const char *key; // for messages, an item of a list has the key of its list
    wm_location key_where;
    const char *text; // empty for a list, a map, or a key without a value
    struct wm_node *children;
    size_t count;
    const wm_copy *copy; // of an entry that `repeat` has made; see copies.h
} wm_node;

// Reads one document of UTF-8, expanding aliases and merge keys and refusing duplicate keys. Places have
// the file and, unless `origin.line` is 0, lines and columns.
wm_status wm_node_parse(wm_arena *arena, const char *text, wm_location origin, wm_node *root);
// The same from a file's bytes, which a NUL follows. libyaml takes UTF-16 with its byte-order mark too.
wm_status wm_node_parse_bytes(wm_arena *arena, const char *bytes, size_t size, wm_location origin,
                              wm_node *root);
// Gives the node a key, and passes it on to the items of a list.
void wm_node_set_key(wm_node *node, const char *key, wm_location where);
// Refuses the later of two nodes with the same key.
wm_status wm_node_check_unique(const wm_node *nodes, size_t count, bool ignore_case);

// Whether a comma in the list stands between two digits, as in `[1,5]`.
bool wm_node_may_hold_decimal_comma(const wm_node *list);
// For a list of any length, where no count can tell: refuses `[1,5, 2,5]` and `[1,5 mm]`, but not `[1,2,3]`.
wm_status wm_node_check_commas(const wm_node *list);

// The value of a key, in any letter case. NULL if it is absent, or `map` is NULL or not a map.
const wm_node *wm_node_find(const wm_node *map, const char *key);
// Whether the node is this word, in any letter case. False for NULL.
bool wm_node_is(const wm_node *node, const char *word);
