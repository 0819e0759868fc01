#include "engine/case/particle_table.h"

#include "engine/util/words.h"

wm_status wm_particle_table_find(const wm_particle_table *table, const char *name, int components,
                                 const double **values) {
    *values = NULL;
    for (size_t index = 0; index < table->column_count; index++) {
        const wm_particle_column *column = &table->columns[index];
        if (!wm_same_word(column->name, name))
            continue;
        if (column->components != components)
            return wm_refuse_at((wm_location){.file = table->file}, "'%s' must be %s", name,
                                components == 1 ? "one column, not a vector"
                                                : "a vector, in columns that end in _x, _y and _z");
        *values = column->values;
    }
    return WM_OK;
}
