#include "engine/util/words.h"
#include "io/case/yaml/parameters.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The child that a name stands for: a key of a map, or of an item in a list of one-key maps.
static const wm_node *named_child(const wm_node *parent, size_t index) {
    const wm_node *child = &parent->children[index];
    if (parent->kind == WM_NODE_MAP)
        return child;
    return child->kind == WM_NODE_MAP && child->count == 1 ? child->children : NULL;
}

// Gives `parent->count` if there is none.
static size_t find_named(const wm_node *parent, const char *name, bool ignore_case) {
    size_t index = 0;
    for (; index < parent->count; index++) {
        const wm_node *child = named_child(parent, index);
        if (child && (ignore_case ? wm_same_word(child->key, name) : strcmp(child->key, name) == 0))
            break;
    }
    return index;
}

// In a list, `0`, `1`, ... or `x`, `y`, `z`.
static size_t find_position(const wm_node *list, const char *name) {
    if (name[0] >= 'x' && name[0] <= 'z' && name[1] == '\0')
        return (size_t)(name[0] - 'x');
    return name[strspn(name, "0123456789")] == '\0' ? strtoul(name, NULL, 10) : list->count;
}

// Leaves room for one more.
static wm_status copy_children(wm_arena *arena, wm_node *node) {
    const wm_node *shared = node->children;
    WM_TAKE(arena, node->children, node->count + 1);
    for (size_t index = 0; index < node->count; index++)
        node->children[index] = shared[index];
    return WM_OK;
}

// Moves `*node` to its child of this name, which is added to a map that lacks it.
static wm_status descend(wm_arena *arena, const char *name, wm_location where, wm_node **node) {
    wm_node *parent = *node;
    if (!name[0])
        return wm_refuse_at(where, "a name is missing; write NAME=VALUE, as in dp=10mm or time.end=2s");
    if (wm_node_is(parent, "") || wm_node_is(parent, "none"))
        *parent = (wm_node){WM_NODE_MAP, where, parent->key, parent->key_where, "", NULL, 0, NULL};
    if (parent->kind == WM_NODE_TEXT)
        return wm_refuse_at(where, "'%s' is '%.60s', which has no '%s'; set '%s' as a whole", parent->key,
                            parent->text, name, parent->key);
    WM_TRY(copy_children(arena, parent));
    size_t index = find_named(parent, name, false);
    if (index == parent->count)
        index = find_named(parent, name, true);
    if (parent->kind == WM_NODE_MAP) {
        if (index == parent->count)
            parent->children[parent->count++] =
                (wm_node){WM_NODE_TEXT, where, name, where, "", NULL, 0, NULL};
        *node = &parent->children[index];
    } else if (index < parent->count) {
        WM_TRY(copy_children(arena, &parent->children[index]));
        *node = parent->children[index].children;
    } else if (find_position(parent, name) < parent->count) {
        *node = &parent->children[find_position(parent, name)];
    } else {
        return wm_refuse_at(where, "the list '%s' has no item '%s'", parent->key, name);
    }
    return WM_OK;
}

static bool has_parameter(const wm_node *parameters, const char *name) {
    return parameters && find_named(parameters, name, false) < parameters->count;
}

static wm_status refuse_parameter(const wm_node *parameters, const char *name, wm_location where) {
    wm_suggestion suggestion = {.word = name};
    for (size_t index = 0; parameters && index < parameters->count; index++)
        if (named_child(parameters, index))
            wm_suggestion_offer(&suggestion, named_child(parameters, index)->key);
    return wm_refuse_at(where, "the case has no parameter '%s'%s", name,
                        suggestion.rank > 0 ? suggestion.text
                                            : "; any other key needs its path, as in time.end");
}

// `design.KEY` stands for the path through the one body that has a design.
static const char *find_design(const wm_node *root) {
    const wm_node *bodies = wm_node_find(wm_node_find(root, "fdtd"), "bodies");
    for (size_t index = 0; bodies && index < bodies->count; index++)
        if (wm_node_find(named_child(bodies, index), "design"))
            return named_child(bodies, index)->key;
    return NULL;
}

// Moves `*node` from the root to the node that the path names. Cuts the path at its dots.
static wm_status follow_path(wm_arena *arena, char *path, const wm_key *root_keys, wm_location where,
                             wm_node **node) {
    const wm_node *parameters = wm_node_find(*node, "parameters");
    bool in_root = !path[0] || strchr(path, '.');
    for (const wm_key *key = root_keys; key->name; key++)
        in_root = in_root || (wm_same_word(key->name, path) && !has_parameter(parameters, path));
    if (!in_root)
        WM_TRY(descend(arena, "parameters", where, node));
    for (int depth = in_root ? 0 : 1; path; depth++) {
        const char *name = strsep(&path, ".");
        if (depth > WM_MAX_NESTING)
            return wm_refuse_at(where, "the path has more than %d parts", WM_MAX_NESTING);
        if (depth == 1 && wm_same_word((*node)->key, "parameters") && !has_parameter(parameters, name))
            return refuse_parameter(parameters, name, where);
        WM_TRY(descend(arena, name, where, node));
    }
    return WM_OK;
}

wm_status wm_override_apply(wm_arena *arena, const char *override, const wm_key *root_keys, wm_node *root) {
    const wm_location where = {.file = wm_arena_print(arena, "--set %.200s", override)};
    WM_TRY_MEMORY(where.file);
    const char *equals = strchr(override, '=');
    if (!equals)
        return wm_refuse_at(where, "write NAME=VALUE, as in dp=10mm or time.end=2s");
    char *path = wm_arena_print(arena, "%.*s", (int)strcspn(override, " ="), override);
    WM_TRY_MEMORY(path);
    if (override + strlen(path) + strspn(override + strlen(path), " ") != equals)
        return wm_refuse_at(where, "a name cannot hold a space");
    wm_node value = {0};
    WM_TRY(wm_node_parse(arena, equals + 1, where, &value));
    wm_node *target = root;
    if (strncasecmp(path, "design.", strlen("design.")) == 0) {
        if (!find_design(root))
            return wm_refuse_at(where, "no body has the key 'design'");
        WM_TRY_MEMORY(path = wm_arena_print(arena, "fdtd.bodies.%s.%s", find_design(root), path));
    }
    WM_TRY(follow_path(arena, path, root_keys, where, &target));
    wm_node_set_key(&value, target->key, where);
    *target = value;
    return WM_OK;
}
