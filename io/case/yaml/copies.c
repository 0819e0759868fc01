#include "io/case/yaml/copies.h"

#include "engine/util/words.h"
#include "io/case/yaml/watch.h"
#include "io/csv/headings.h"
#include "io/csv/number.h"

#include <string.h>

enum { MOST_COPIES = 1000000, MOST_INDICES = 6, MOST_DEFINITIONS = 32, MOST_USED_COLUMNS = 64 };
// Each copy reads its entry's text and files anew.
static const double most_text_bytes = 2e8, most_file_bytes = 5e8;

typedef struct used_column {
    const char *name;
    size_t index; // SIZE_MAX if the name is no column's
} used_column;

// What the copies of one entry share.
typedef struct repetition {
    const wm_node *entry, *indices[MOST_INDICES], *definitions;
    int64_t counts[MOST_INDICES];
    size_t index_count, definition_count, count;
    wm_csv_table table; // without columns if there is none
    wm_csv_column *headings;
    used_column used[MOST_USED_COLUMNS];
    size_t used_count;
} repetition;

struct wm_copy {
    repetition *all;
    size_t number; // counts the last index fastest, and the rows slowest
    const char *name;
    wm_term *defined; // as far as they are known
};

typedef struct lookup {
    const wm_reader *reader;
    unsigned variables;
} lookup;

// An `index` of -1 gives the row.
static size_t value_of_index(const wm_copy *copy, int index) {
    size_t rest = copy->number;
    for (int later = (int)copy->all->index_count - 1; later > index; later--)
        rest /= (size_t)copy->all->counts[later];
    return index < 0 ? rest : rest % (size_t)copy->all->counts[index];
}

static bool is_parameter(const wm_scope *scope, const char *name) {
    for (size_t index = 0; index < scope->name_count; index++)
        if (strcmp(scope->names[index], name) == 0)
            return true;
    return false;
}

// `radius` finds `radius_nm`, and that has its unit under either name.
static wm_status find_column(const wm_reader *reader, repetition *all, const char *name, size_t *column) {
    for (size_t index = 0; index < all->used_count; index++)
        if (strcmp(all->used[index].name, name) == 0) {
            *column = all->used[index].index;
            return WM_OK;
        }
    if (!wm_csv_find_column(&all->table, name, column))
        *column = SIZE_MAX;
    else if (is_parameter(&reader->scope, name))
        return wm_refuse("'%s' is both a parameter and a column of %s; rename one", name,
                         all->headings[*column].where.file);
    if (*column != SIZE_MAX && !all->headings[*column].unit[0]) {
        wm_csv_column *heading = &all->headings[*column];
        const char *unit = wm_csv_unit_after(heading->name, name);
        heading->unit = unit ? unit : wm_csv_heading_unit(heading, &WM_LENGTH);
        heading->unit = heading->unit[0] ? heading->unit : wm_csv_heading_unit(heading, &WM_ANGLE);
    }
    if (*column != SIZE_MAX)
        WM_TRY(wm_csv_lower_unit(reader->arena, NULL, &all->headings[*column].unit));
    if (all->used_count < MOST_USED_COLUMNS) {
        all->used[all->used_count].index = *column;
        WM_TRY_MEMORY(all->used[all->used_count++].name = wm_arena_print(reader->arena, "%s", name));
    }
    return WM_OK;
}

static wm_status read_cell(const lookup *self, const char *name, size_t column, wm_term *term) {
    const wm_copy *copy = self->reader->copy;
    const wm_csv_table *table = &copy->all->table;
    const unsigned meaning = !name[1] && strchr("xyz", name[0]) ? WM_USES_SPACE
                             : strcmp(name, "t") == 0           ? WM_USES_TIME
                                                                : 0;
    if (meaning & self->variables)
        return wm_refuse(
            "'%s' may mean the coordinate or the column of %s here; give the column another name, "
            "as in 'with: {%s0: %s}'",
            name, table->columns[column].where.file, name, name);
    const wm_location where = wm_csv_cell_at(table, value_of_index(copy, -1), column)->where;
    const char *text = NULL;
    wm_status status = wm_csv_read_text(table, value_of_index(copy, -1), column, &text);
    status = status == WM_OK ? wm_expression_parse(&self->reader->scope, text, term) : status;
    if (status != WM_OK)
        wm_error_add_context("%s:%d", where.file, where.line);
    return status;
}

static wm_status find_variable(void *context, const char *name, wm_term *term) {
    const lookup *self = context;
    const wm_scope *outer = &self->reader->scope;
    const wm_copy *copy = self->reader->copy;
    repetition *all = copy->all;
    for (size_t index = 0; index < all->index_count; index++)
        if (strcmp(all->indices[index]->key, name) == 0)
            return wm_term_constant(outer->arena, (double)value_of_index(copy, (int)index), WM_PURE_NUMBER,
                                    term);
    for (size_t index = 0; index < all->definition_count; index++)
        if (strcmp(all->definitions[index].key, name) == 0) {
            *term = copy->defined[index];
            return term->expression ? WM_OK : wm_refuse("'%s' is used before 'with' has given it", name);
        }
    size_t column = SIZE_MAX;
    WM_TRY(all->headings ? find_column(self->reader, all, name, &column) : WM_OK);
    return column != SIZE_MAX ? read_cell(self, name, column, term)
           : outer->find_name ? outer->find_name(outer->context, name, term)
                              : WM_OK;
}

wm_status wm_copy_parse(const wm_reader *reader, const char *text, unsigned variables, wm_term *term) {
    lookup context = {reader, variables};
    wm_scope scope = reader->scope;
    scope.context = &context;
    scope.find_name = find_variable;
    return wm_expression_parse(reader->copy ? &scope : &reader->scope, text, term);
}

wm_status wm_copy_allow_file(const wm_reader *reader, const wm_node *node, size_t bytes) {
    return reader->copy && (double)bytes * (double)reader->copy->all->count > most_file_bytes
               ? wm_refuse_at(node->where, "the %zu copies of '%s' would take over %g MB of '%s' in all",
                              reader->copy->all->count, reader->copy->all->entry->key, most_file_bytes / 1e6,
                              node->text)
               : WM_OK;
}

void wm_copy_enter(wm_reader *reader, const wm_node *entry) {
    reader->copy = entry->copy;
}

wm_status wm_copy_leave(wm_reader *reader, wm_status status) {
    if (status != WM_OK && reader->copy)
        wm_error_add_context("%s", reader->copy->name);
    reader->copy = NULL;
    return status;
}

const char *wm_copy_suffix(const wm_reader *reader) {
    return reader->copy ? reader->copy->name + strlen(reader->copy->all->entry->key) : "";
}

static wm_status check_name(const wm_reader *reader, const wm_node *variable) {
    if (!wm_is_identifier(variable->key) || wm_name_is_reserved(variable->key) ||
        is_parameter(&reader->scope, variable->key))
        return wm_refuse_at(variable->key_where, "'%.80s' %s; choose another name", variable->key,
                            wm_is_identifier(variable->key) ? "already has a meaning in expressions"
                                                            : "is not a valid name");
    return WM_OK;
}

static wm_status read_table(wm_reader *reader, const wm_node *node, repetition *all) {
    wm_input_file file = {0};
    WM_TRY(wm_read_named_file(reader, node, WM_MAX_CSV_BYTES, &file));
    WM_TRY(wm_csv_parse(reader->arena,
                        &(wm_csv_source){.name = file.name, .bytes = file.bytes, .size = file.size},
                        &all->table));
    if (!all->table.has_header)
        return wm_refuse_at(all->table.columns[0].where, "the table needs a header that names its columns");
    WM_TAKE(reader->arena, all->headings, all->table.column_count);
    all->table.columns =
        memcpy(all->headings, all->table.columns, all->table.column_count * sizeof *all->headings);
    return WM_OK;
}

static double text_bytes(const wm_node *node) {
    double bytes = (double)strlen(node->text) + 8;
    for (size_t index = 0; index < node->count; index++)
        bytes += text_bytes(&node->children[index]);
    return bytes;
}

static wm_status read_repetition(wm_reader *reader, const wm_node *node, size_t earlier, repetition *all) {
    const wm_node *file = wm_node_find(node, "file"), *with = wm_node_find(node, "with");
    if (node->kind != WM_NODE_MAP || node->count == (with != NULL))
        return wm_refuse_at(node->where, "'repeat' needs counts, as in {i: 4, j: 3}, or {file: posts.csv}");
    WM_EXPECT(node, .kind = "named");
    WM_TRY(file ? read_table(reader, file, all) : WM_OK);
    double count = file ? (double)all->table.row_count : 1;
    for (const wm_node *index = node->children; index < node->children + node->count; index++) {
        if (index == file || index == with)
            continue;
        if (all->index_count == MOST_INDICES)
            return wm_refuse_at(index->key_where, "'repeat' takes at most %d indices", MOST_INDICES);
        WM_TRY(check_name(reader, index));
        WM_TRY(wm_read_integer(reader, index, 0, MOST_COPIES, &all->counts[all->index_count]));
        count *= (double)all->counts[all->index_count];
        all->indices[all->index_count++] = index;
    }
    WM_TRY(wm_read_named(reader, with, &all->definitions, &all->definition_count));
    if (all->definition_count > MOST_DEFINITIONS)
        return wm_refuse_at(node->key_where, "'with' takes at most %d names", MOST_DEFINITIONS);
    for (size_t index = 0; index < all->definition_count; index++)
        WM_TRY(wm_node_find(node, all->definitions[index].key)
                   ? wm_refuse_at(all->definitions[index].key_where, "'%s' is also a key of 'repeat'",
                                  all->definitions[index].key)
                   : check_name(reader, &all->definitions[index]));
    reader->copied_bytes += count * text_bytes(all->entry);
    if (count + (double)earlier > MOST_COPIES || reader->copied_bytes > most_text_bytes)
        return wm_refuse_at(node->key_where,
                            "%.0f copies are too many: a case may have %d, with %g MB of text", count,
                            MOST_COPIES, most_text_bytes / 1e6);
    all->count = (size_t)count;
    return WM_OK;
}

static wm_status name_copy(wm_reader *reader, wm_copy *copy) {
    wm_text name = {0};
    wm_text_print(&name, "%s", copy->all->entry->key);
    for (int index = copy->all->headings ? -1 : 0; index < (int)copy->all->index_count; index++)
        wm_text_print(&name, "_%zu", value_of_index(copy, index));
    WM_TRY_MEMORY(copy->name = wm_text_keep(reader->arena, &name));
    return WM_OK;
}

// A `where` that is false whatever the position leaves the copy out.
static wm_status define(wm_reader *reader, wm_copy *copy, bool *is_kept) {
    const repetition *all = copy->all;
    WM_TAKE(reader->arena, copy->defined, all->definition_count);
    for (size_t index = 0; index < all->definition_count; index++)
        WM_TRY(wm_read_term(reader, &all->definitions[index], 0, &copy->defined[index]));
    wm_term where = {0};
    WM_TRY(wm_read_term(reader, wm_node_find(all->entry, "where"), WM_USES_SPACE, &where));
    *is_kept = !where.expression || wm_expression_variables(where.expression) != 0 ||
               wm_expression_value(where.expression, NULL, 0) != 0;
    return WM_OK;
}

typedef WM_LIST(wm_node) node_list;

static wm_status add_copies(wm_reader *reader, const wm_node *entry, const wm_node *repeat,
                            node_list *nodes) {
    repetition *all = NULL;
    wm_copy *copies = NULL;
    WM_TAKE(reader->arena, all, 1);
    all->entry = entry;
    WM_TRY(read_repetition(reader, repeat, nodes->count, all));
    WM_TAKE(reader->arena, copies, all->count);
    for (size_t number = 0; number < all->count; number++) {
        copies[number] = (wm_copy){.all = all, .number = number};
        WM_TRY(name_copy(reader, &copies[number]));
        wm_node copy = *entry;
        copy.key = copies[number].name;
        copy.copy = &copies[number];
        bool is_kept = true;
        wm_copy_enter(reader, &copy);
        WM_TRY(wm_copy_leave(reader, define(reader, &copies[number], &is_kept)));
        if (is_kept)
            WM_APPEND(nodes, copy);
    }
    // Any column may yet be used, so all that hold numbers count when a row of totals is looked for.
    for (size_t column = 0; all->headings && column < all->table.column_count; column++)
        all->table.is_read[column] = wm_csv_is_number(wm_csv_cell_at(&all->table, 0, column)->text);
    return all->headings ? wm_csv_check_rows(&all->table) : WM_OK;
}

wm_status wm_read_copies(wm_reader *reader, const wm_node *node, const wm_node **entries, size_t *count) {
    WM_TRY(wm_read_named(reader, node, entries, count));
    WM_SCOPED(wm_list_free) node_list nodes = {0};
    for (const wm_node *entry = *entries; entry < *entries + *count; entry++) {
        const wm_node *repeat = wm_node_find(entry, "repeat");
        if (repeat)
            WM_TRY(add_copies(reader, entry, repeat, &nodes));
        else
            WM_APPEND(&nodes, *entry);
    }
    WM_COPY(reader->arena, *entries, nodes.items, nodes.count);
    *count = nodes.count;
    return wm_node_check_unique(*entries, *count, false);
}
