#include "engine/core/probe_table.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_probe_tables_add(wm_probe_tables *tables, const char *name, const wm_probe_column *columns,
                              size_t column_count, wm_probe_table **table) {
    wm_arena *arena = &tables->arena;
    wm_probe_table *added;
    wm_probe_column *copies;
    WM_TAKE(arena, added, 1);
    WM_TAKE(arena, copies, column_count);
    WM_TRY_MEMORY(added->name = wm_arena_print(arena, "%s", name));
    for (size_t column = 0; column < column_count; column++) {
        WM_TRY_MEMORY(copies[column].name = wm_arena_print(arena, "%s", columns[column].name));
        WM_TRY_MEMORY(copies[column].unit = wm_arena_print(arena, "%s", columns[column].unit));
    }
    added->columns = copies;
    added->column_count = column_count;
    WM_APPEND(&tables->list, added);
    *table = added;
    return WM_OK;
}

wm_probe_table *wm_probe_tables_find(const wm_probe_tables *tables, const char *name, size_t length) {
    for (size_t index = 0; index < tables->list.count; index++) {
        wm_probe_table *table = tables->list.items[index];
        if (strlen(table->name) == length && strncmp(table->name, name, length) == 0)
            return table;
    }
    return NULL;
}

void wm_probe_tables_free(wm_probe_tables *tables) {
    for (size_t index = 0; index < tables->list.count; index++)
        free(tables->list.items[index]->values.items);
    free(tables->list.items);
    wm_arena_free(&tables->arena);
    *tables = (wm_probe_tables){0};
}

wm_status wm_probe_table_append(wm_probe_table *table, const double *row) {
    for (size_t column = 0; column < table->column_count; column++)
        WM_APPEND(&table->values, row[column]);
    return WM_OK;
}

size_t wm_table_column(const wm_probe_table *table, const char *name) {
    for (size_t column = 1; column < table->column_count; column++)
        if (strcmp(table->columns[column].name, name) == 0)
            return column;
    return 0;
}

bool wm_table_repeats_axis(const wm_probe_table *table) {
    // Each frequency has its own number of orders.
    for (size_t row = 1; table->kind == WM_ORDERS_TABLE && row < wm_probe_table_rows(table); row++)
        if (wm_table_cell(table, row - 1, 0) == wm_table_cell(table, row, 0))
            return true;
    return (table->repeated || table->kind == WM_FIELD_TABLE || table->kind == WM_PATTERN_TABLE ||
            table->kind == WM_POINTS_TABLE) &&
           wm_probe_table_rows(table) > 1 && wm_table_cell(table, 0, 0) == wm_table_cell(table, 1, 0);
}
