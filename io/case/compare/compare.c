#include "io/case/compare/compare.h"

#include "engine/case/compare.h"
#include "io/csv/csv.h"

static const wm_key compare_keys[] = {
    {"file", "a CSV file of measured values", WM_REQUIRED},
    {"axis", "the file's column of times, frequencies or wavelengths; the first", WM_OPTIONAL},
    {"column", "the file's column of values; the one named like the probe or its column", WM_OPTIONAL},
    {"of", "the probe's column that was measured", WM_OPTIONAL},
    {"rows", "{COLUMN: TEXT}, to take only the rows that have this text", WM_OPTIONAL},
    {"scale", "a factor for the values; 1", WM_OPTIONAL},
    {"offset", "what is then added to the values; 0", WM_OPTIONAL},
    {"axis_scale", "a factor for the axis; 1", WM_OPTIONAL},
    {"axis_offset", "what is then added to the axis; 0", WM_OPTIONAL},
    {"label", "the name in the legend", WM_OPTIONAL},
    {0}};

static wm_status read_number(wm_reader *reader, const wm_node *node, wm_compare_number *number) {
    if (!node)
        return WM_OK;
    wm_term term = {0};
    WM_TRY(wm_read_term(reader, node, 0, &term));
    *number = (wm_compare_number){wm_expression_value(term.expression, NULL, 0), term.has_unit,
                                  term.dimension, node->where};
    return WM_OK;
}

static wm_status read_column(wm_reader *reader, const wm_node *map, const char *const keys[3],
                             wm_compare_column *column) {
    const wm_node *name = wm_node_find(map, keys[0]);
    *column = (wm_compare_column){.where = name ? name->where : map->where, .scale = {.value = 1}};
    WM_TRY(wm_read_text(name, &column->name));
    WM_TRY(read_number(reader, wm_node_find(map, keys[1]), &column->scale));
    if (column->scale.value == 0)
        return wm_refuse_at(column->scale.where, "'%s' cannot be 0", keys[1]);
    return read_number(reader, wm_node_find(map, keys[2]), &column->offset);
}

static wm_status read_filters(wm_reader *reader, const wm_node *node, wm_compare_case *compare) {
    if (!node)
        return WM_OK;
    if (node->kind != WM_NODE_MAP)
        return wm_refuse_at(node->where, "'rows' must be a map from columns to texts, as in {series: A}");
    wm_compare_filter *filters;
    WM_TAKE(reader->arena, filters, node->count);
    for (size_t index = 0; index < node->count; index++) {
        const wm_node *entry = &node->children[index];
        filters[index] = (wm_compare_filter){.column = entry->key, .where = entry->key_where};
        WM_TRY(wm_read_text(entry, &filters[index].text));
    }
    compare->filters = filters;
    compare->filter_count = node->count;
    return WM_OK;
}

static wm_status read_one(wm_reader *reader, const wm_node *node, wm_compare_case *compare) {
    const bool is_name = node->kind == WM_NODE_TEXT;
    WM_TRY(is_name ? WM_OK : wm_read_keys(node, compare_keys, NULL));
    compare->where = node->where;
    WM_TRY(wm_read_named_file(reader, is_name ? node : wm_node_find(node, "file"), WM_MAX_CSV_BYTES,
                              &compare->file));
    const wm_node *of = wm_node_find(node, "of");
    compare->of_where = of ? of->where : node->where;
    WM_TRY(wm_read_text(of, &compare->of));
    WM_TRY(wm_read_text(wm_node_find(node, "label"), &compare->label));
    WM_TRY(read_column(reader, node, (const char *[]){"axis", "axis_scale", "axis_offset"}, &compare->axis));
    WM_TRY(read_column(reader, node, (const char *[]){"column", "scale", "offset"}, &compare->values));
    return read_filters(reader, wm_node_find(node, "rows"), compare);
}

static size_t count_items(const wm_node *node) {
    return !node ? 0 : node->kind == WM_NODE_LIST ? node->count : 1;
}

wm_status wm_read_comparisons(wm_reader *reader, const wm_node *probes, size_t probe_count) {
    size_t total = 0;
    for (size_t probe = 0; probe < probe_count; probe++)
        total += count_items(wm_node_find(&probes[probe], "compare"));
    wm_compare_case *next;
    WM_TAKE(reader->arena, next, total);
    reader->description->comparisons = next;
    reader->description->comparison_count = total;
    for (size_t probe = 0; probe < probe_count; probe++) {
        const wm_node *node = wm_node_find(&probes[probe], "compare");
        for (size_t item = 0; item < count_items(node); item++, next++) {
            next->probe = probes[probe].key;
            WM_TRY(read_one(reader, node->kind == WM_NODE_LIST ? &node->children[item] : node, next));
        }
    }
    return WM_OK;
}
