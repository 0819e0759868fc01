#include "io/case/yaml/parameters.h"

#include <string.h>

enum { NONE = -1 };

typedef struct parameter_table {
    const wm_node *entries;
    size_t count;
    wm_term *terms; // empty until known
    int missing;    // the parameter that stopped the last attempt
} parameter_table;

static int find_index(const parameter_table *table, const char *name) {
    for (size_t index = 0; index < table->count; index++)
        if (strcmp(table->entries[index].key, name) == 0)
            return (int)index;
    return NONE;
}

static wm_status find_parameter(void *context, const char *name, wm_term *term) {
    parameter_table *table = context;
    const int index = find_index(table, name);
    if (index == NONE)
        return WM_OK;
    *term = table->terms[index];
    if (term->expression)
        return WM_OK;
    table->missing = index;
    return wm_refuse("'%s' is not known yet", name);
}

static wm_status refuse_cycle(const parameter_table *table, const int *chain, int length) {
    WM_SCOPED(wm_text_free) wm_text names = {0};
    for (int link = 0; link < length; link++)
        wm_text_print(&names, "%s -> ", table->entries[chain[link]].key);
    const wm_node *first = &table->entries[chain[0]];
    return wm_refuse_at(first->where, "the parameter '%s' depends on itself: %s%s", first->key,
                        wm_text_string(&names), first->key);
}

// A parameter that meets an unknown one waits on a stack and is tried again, so long chains need no
// recursion.
static wm_status resolve(wm_reader *reader, parameter_table *table, int wanted) {
    int waiting[WM_MAX_PARAMETERS] = {wanted};
    for (int count = 1; count > 0;) {
        const int index = waiting[count - 1];
        WM_SCOPED(wm_arena_free) wm_arena attempt = {0};
        wm_reader trial = *reader;
        trial.scope.arena = &attempt;
        wm_term term = {0};
        table->missing = NONE;
        const wm_status status =
            wm_read_term(&trial, &table->entries[index], WM_USES_SPACE | WM_USES_TIME, &term);
        if (table->missing == NONE) {
            WM_TRY(status);
            WM_TRY(wm_read_term(reader, &table->entries[index], WM_USES_SPACE | WM_USES_TIME, &term));
            table->terms[index] = term;
            count--;
            continue;
        }
        for (int link = 0; link < count; link++)
            if (waiting[link] == table->missing)
                return refuse_cycle(table, waiting + link, count - link);
        waiting[count++] = table->missing;
    }
    return WM_OK;
}

// `dp=10` for `dp: 25 mm` would otherwise mean 10 m.
static wm_status check_override(wm_reader *reader, const parameter_table *table, const wm_node *written) {
    const int index = find_index(table, written->key);
    wm_term original = {0};
    if (index == NONE || table->entries[index].text == written->text ||
        wm_expression_parse(&reader->scope, written->text, &original) != WM_OK || !original.has_unit)
        return WM_OK;
    const wm_term *term = &table->terms[index];
    const wm_location where = table->entries[index].where;
    if (!term->has_unit)
        return wm_refuse_at(where, "'%s' is written with a unit (%.60s), so its override needs one",
                            written->key, written->text);
    if (!wm_dimension_equal(term->dimension, original.dimension))
        return wm_refuse_at(where, "'%s' is %s, but its override is %s", written->key,
                            wm_dimension_describe(original.dimension).characters,
                            wm_dimension_describe(term->dimension).characters);
    return WM_OK;
}

static wm_status open_scope(wm_reader *reader, parameter_table *table) {
    const char **names = NULL;
    WM_TAKE(reader->arena, names, table->count);
    WM_TAKE(reader->arena, table->terms, table->count);
    for (size_t index = 0; index < table->count; index++) {
        names[index] = table->entries[index].key;
        if (wm_name_is_reserved(names[index]))
            return wm_refuse_at(table->entries[index].key_where,
                                "a parameter cannot be named '%s', which has a meaning in expressions",
                                names[index]);
    }
    reader->scope.context = table;
    reader->scope.find_name = find_parameter;
    reader->scope.names = names;
    reader->scope.name_count = table->count;
    return WM_OK;
}

wm_status wm_read_parameters(wm_reader *reader, const wm_node *section, const wm_node *written) {
    parameter_table *table = NULL;
    WM_TAKE(reader->arena, table, 1);
    WM_TRY(wm_read_named(reader, section, &table->entries, &table->count));
    if (table->count > WM_MAX_PARAMETERS)
        return wm_refuse_at(section->key_where, "the case has more than %d parameters", WM_MAX_PARAMETERS);
    WM_TRY(open_scope(reader, table));
    for (size_t index = 0; index < table->count; index++)
        if (!table->terms[index].expression)
            WM_TRY(resolve(reader, table, (int)index));

    const wm_node *originals = NULL;
    size_t count = 0;
    WM_TRY(wm_read_named(reader, written, &originals, &count));
    for (size_t index = 0; index < count; index++)
        WM_TRY(check_override(reader, table, &originals[index]));
    return WM_OK;
}
