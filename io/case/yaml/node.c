#include "io/case/yaml/node.h"

#include "engine/util/words.h"
#include "io/case/yaml/watch.h"

#include <stdlib.h>
#include <string.h>

void (*wm_read_watcher)(const wm_node *node, const wm_expectation *expectation);

const wm_node *wm_node_find(const wm_node *map, const char *key) {
    for (size_t index = 0; map && map->kind == WM_NODE_MAP && index < map->count; index++)
        if (wm_same_word(map->children[index].key, key))
            return &map->children[index];
    return NULL;
}

bool wm_node_is(const wm_node *node, const char *word) {
    WM_EXPECT(node, .kind = "word", .text = word);
    return node && node->kind == WM_NODE_TEXT && wm_same_word(node->text, word);
}

void wm_node_set_key(wm_node *node, const char *key, wm_location where) {
    node->key = key;
    node->key_where = where;
    for (size_t index = 0; node->kind == WM_NODE_LIST && index < node->count; index++)
        wm_node_set_key(&node->children[index], key, node->children[index].where);
}

static int compare_keys(const wm_node *first, const wm_node *second, bool ignore_case) {
    return ignore_case ? wm_compare_words(first->key, second->key) : strcmp(first->key, second->key);
}

static int order_by_key_then_place(const void *first, const void *second, void *ignore_case) {
    const wm_node *one = *(const wm_node *const *)first, *other = *(const wm_node *const *)second;
    const int order = compare_keys(one, other, *(bool *)ignore_case);
    return order != 0 ? order : (one > other) - (one < other);
}

wm_status wm_node_check_unique(const wm_node *nodes, size_t count, bool ignore_case) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    const wm_node **sorted = NULL;
    WM_TAKE(&scratch, sorted, count);
    for (size_t index = 0; index < count; index++)
        sorted[index] = &nodes[index];
    qsort_r(sorted, count, sizeof *sorted, order_by_key_then_place, &ignore_case);
    for (size_t index = 1; index < count; index++) {
        const wm_node *earlier = sorted[index - 1], *later = sorted[index];
        if (compare_keys(earlier, later, ignore_case) == 0)
            return earlier->key_where.line == 0
                       ? wm_refuse_at(later->key_where, "duplicate key '%s'", later->key)
                       : wm_refuse_at(later->key_where, "duplicate key '%s'; '%s' is already on line %d",
                                      later->key, earlier->key, earlier->key_where.line);
    }
    return WM_OK;
}

// Whether the item follows the one before it with nothing but the comma between them.
static bool is_tight(const wm_node *item) {
    const wm_node *before = item - 1;
    return item->where.line == before->where.line &&
           item->where.column == before->where.column + (int)strlen(before->text) + 1;
}

bool wm_node_may_hold_decimal_comma(const wm_node *list) {
    for (size_t index = 1; index < list->count; index++)
        if (wm_is_digit(list->children[index].text[0]) && is_tight(&list->children[index]))
            return true;
    return false;
}

static bool is_whole_number(const char *text) {
    text += *text == '-' || *text == '+';
    return text[0] && !text[strspn(text, "0123456789")];
}

wm_status wm_node_check_commas(const wm_node *list) {
    const size_t count = list->kind == WM_NODE_LIST ? list->count : 0;
    bool has_spaced_comma = false;
    for (size_t index = 1; index < count; index++) {
        const wm_node *item = &list->children[index];
        has_spaced_comma |=
            item->where.line > 0 && item->where.line == item[-1].where.line && !is_tight(item);
    }
    for (size_t index = 1; index < count; index++) {
        const wm_node *item = &list->children[index];
        const char *after_digits = item->text + strspn(item->text, "0123456789");
        const bool may_be_fraction = after_digits > item->text && *after_digits != '.' &&
                                     is_whole_number(item[-1].text) && is_tight(item);
        const bool has_unit = *after_digits && !strchr("eE", *after_digits);
        const bool has_leading_zero = item->text[0] == '0' && after_digits > item->text + 1;
        if (may_be_fraction && (has_spaced_comma || has_unit || has_leading_zero))
            return wm_refuse_at(
                item[-1].where,
                "'%.20s,%.40s' may be one number or two; write a decimal point, or put a space "
                "after the comma",
                item[-1].text, item->text);
    }
    return WM_OK;
}
