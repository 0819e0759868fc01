#include "engine/sph/particles/export.h"
#include "engine/sph/particles/particles.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_ROWS = 1 << 18, PATH_SIZE = 64 };

// Writes single values, or reads them if there is no writer.
static wm_status transfer_values(wm_sph *sph, wm_writer *writer, wm_reader *reader) {
    wm_sph_control *control = &sph->control;
    const bool is_early = !writer && reader->version < 3;
    if (is_early)
        sph->survey.pressure_datum = 0;
    const struct stored_value {
        const char *path;
        wm_type type;
        void *value;
        bool absent; // from this case or this file
    } values[] = {
        {"sph/sound_speed", WM_F64, &sph->constants.sound_speed, false},
        {"sph/control/step_size", WM_F64, &control->step_size, false},
        {"sph/control/stiffening", WM_F64, &control->stiffening, is_early},
        {"sph/pressure_datum", WM_F64, &sph->survey.pressure_datum, is_early},
        {"sph/control/rebuilds", WM_I64, &control->rebuilds, false},
        {"sph/control/held", WM_I64, &control->held, false},
        {"sph/control/lost", WM_I64, &control->lost, false},
        {"sph/widest_smoothing", WM_F64, &sph->constants.widest_smoothing, !sph->variable_h},
    };
    for (const struct stored_value *item = values; item < values + WM_COUNT(values); item++)
        if (!item->absent)
            WM_TRY(writer ? writer->values(writer, item->path, item->type, 1, item->value)
                          : reader->values(reader, item->path, item->type, 1, item->value));
    return WM_OK;
}

static wm_status save_set(const wm_sph *sph, int set, wm_writer *writer) {
    wm_sph_export export = {.sph = sph, .set = set};
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "sph/%s", sph->sets[set].name);
    wm_status status =
        wm_sph_export_prepare(&export, wm_property_select(&sph->tables[set], WM_PROPERTY_STATE));
    if (status == WM_OK)
        status = writer->rows(writer, path, &export.rows);
    wm_arena_free(&export.arena);
    return status;
}

wm_status wm_sph_save(void *model, wm_writer *writer) {
    wm_sph *sph = model;
    const size_t dimensions = (size_t)sph->lattice.dimensions;
    WM_TRY(transfer_values(sph, writer, NULL));
    WM_TRY(writer->values(writer, "sph/position_origin", WM_F64, dimensions, sph->constants.origin));
    WM_TRY(writer->values(writer, "sph/position_unit", WM_F64, dimensions, sph->constants.unit));
    WM_FOR_SETS (set, sph)
        WM_TRY(save_set(sph, set, writer));
    WM_SPH_HOOK(sph, save, sph, writer);
    return WM_OK;
}

typedef struct set_loader {
    wm_reader *reader;
    char path[PATH_SIZE];
    char *rows[WM_ROW_KINDS], *column;
} set_loader;

static wm_status load_batch(const set_loader *loader, wm_sph_particles *own, uint64_t first, size_t count) {
    const wm_sph_set *set = own->set;
    for (int index = 0; index < set->table->count; index++) {
        const wm_property *property = &set->table->properties[index];
        if (!(property->flags & WM_PROPERTY_STATE) ||
            (property->flags & WM_SPH_SINCE_3 && loader->reader->version < 3) ||
            (property->flags & WM_SPH_SINCE_4 && loader->reader->version < 4))
            continue;
        const size_t bytes = wm_property_bytes(property);
        const int kind = wm_sph_row_kind(property);
        WM_TRY(loader->reader->rows(loader->reader, loader->path, property, first, count, loader->column));
        for (size_t row = 0; row < count; row++)
            memcpy(loader->rows[kind] + row * set->bytes[kind] + set->offset[index],
                   loader->column + row * bytes, bytes);
    }
    return wm_sph_append_rows(own, loader->rows, count);
}

static wm_status load_set(wm_sph *sph, int set, wm_reader *reader, wm_arena *arena) {
    set_loader loader = {.reader = reader};
    const size_t *bytes = sph->sets[set].bytes;
    char ids[PATH_SIZE];
    snprintf(loader.path, sizeof loader.path, "sph/%s", sph->sets[set].name);
    snprintf(ids, sizeof ids, "sph/%s/id", sph->sets[set].name);
    uint64_t total = 0;
    WM_TRY(reader->length(reader, ids, &total));
    const size_t batch = WM_MIN(total, BATCH_ROWS);
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TAKE(arena, loader.rows[kind], batch * bytes[kind]);
    WM_TAKE(arena, loader.column, batch * WM_MAX(bytes[WM_HALO_FIELDS], bytes[WM_LOCAL_FIELDS]));
    const uint64_t partitions = (uint64_t)sph->context.partitions->count;
    WM_FOR_SUBDOMAINS (sub, sph) {
        const uint64_t begin = total * (uint64_t)sub->index / partitions,
                       end = total * (uint64_t)(sub->index + 1) / partitions;
        WM_TRY(wm_sph_reserve_rows(&sub->sets[set], end - begin));
        for (uint64_t first = begin; first < end; first += BATCH_ROWS)
            WM_TRY(load_batch(&loader, &sub->sets[set], first, WM_MIN(end - first, BATCH_ROWS)));
    }
    return WM_OK;
}

wm_status wm_sph_load(wm_sph *sph, wm_reader *reader) {
    WM_TRY(transfer_values(sph, NULL, reader));
    WM_TRY(wm_sph_find_constants(sph));
    if (sph->variable_h)
        wm_sph_resize_cells(sph, sph->constants.widest_smoothing);
    WM_FOR_SETS (set, sph) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        WM_TRY(wm_ranks_agree(sph->ranks, reader->version < sph->sets[set].first_version
                                              ? wm_sph_populate(sph, 1U << set)
                                              : load_set(sph, set, reader, &arena)));
    }
    WM_SPH_HOOK(sph, restore, sph, reader);
    return WM_OK;
}

// One property of all of a set's particles, in order of id.
typedef struct stored_column {
    int property;
    uint64_t count, *ids;
    char *values;
} stored_column;

// The last row whose id is at most `id`.
static size_t find_id(const stored_column *column, uint64_t id) {
    size_t first = 0;
    for (size_t left = column->count; left > 1; left -= left / 2)
        first += column->ids[first + left / 2] <= id ? left / 2 : 0;
    return first;
}

static wm_status replace_column(const wm_sph_particles *own, const stored_column *column) {
    const wm_sph_set *set = own->set;
    const wm_property *property = &set->table->properties[column->property];
    const int kind = wm_sph_row_kind(property);
    const size_t *bytes = set->bytes, size = wm_property_bytes(property),
                 batch = WM_MIN(own->count, BATCH_ROWS);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *rows[WM_ROW_KINDS];
    for (int each = 0; each < WM_ROW_KINDS; each++)
        WM_TAKE(&arena, rows[each], batch * bytes[each]);
    for (size_t first = 0; first < own->count; first += batch) {
        const size_t count = WM_MIN(own->count - first, batch);
        for (int each = 0; each < WM_ROW_KINDS; each++)
            WM_TRY(wm_buffer_read(own->rows[each], first * bytes[each], count * bytes[each], rows[each]));
        for (size_t row = 0; row < count; row++) {
            uint64_t id;
            memcpy(&id, rows[WM_LOCAL_FIELDS] + row * bytes[WM_LOCAL_FIELDS] + set->offset[WM_SPH_ID],
                   sizeof id);
            memcpy(rows[kind] + row * bytes[kind] + set->offset[column->property],
                   column->values + find_id(column, id) * size, size);
        }
        WM_TRY(wm_buffer_write(own->rows[kind], first * bytes[kind], count * bytes[kind], rows[kind]));
    }
    return WM_OK;
}

static wm_status load_column(wm_sph *sph, int set, int property, wm_reader *reader) {
    const wm_property *properties = sph->tables[set].properties;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "sph/%s", sph->sets[set].name);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    stored_column column = {.property = property, .count = (uint64_t)sph->sets[set].count};
    WM_TAKE(&arena, column.ids, column.count);
    WM_TAKE(&arena, column.values, column.count * wm_property_bytes(&properties[property]));
    WM_TRY(reader->rows(reader, path, &properties[WM_SPH_ID], 0, column.count, column.ids));
    WM_TRY(reader->rows(reader, path, &properties[property], 0, column.count, column.values));
    WM_FOR_SUBDOMAINS (sub, sph) {
        WM_TRY(replace_column(&sub->sets[set], &column));
        // The lists of kernels that vary follow from their lengths.
        sub->is_listed &= !sph->variable_h;
    }
    return WM_OK;
}

wm_status wm_sph_load_property(wm_sph *sph, wm_reader *reader, const char *path) {
    WM_FOR_SETS (set, sph)
        for (int index = 0; index < sph->tables[set].count; index++) {
            char own[4 * PATH_SIZE];
            snprintf(own, sizeof own, "sph/%s/%s", sph->sets[set].name,
                     sph->tables[set].properties[index].name);
            if (strcmp(own, path) == 0)
                return load_column(sph, set, index, reader);
        }
    return wm_fail("the particles have no '%s'", path);
}
