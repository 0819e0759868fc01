#include "engine/sph/particles/storage.h"

#include "engine/sph/particles/export.h"
#include "engine/sph/particles/properties.h"
#include "engine/sph/particles/subdomain.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/gas.h"
#include "engine/sph/physics/user/additions.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_ROWS = 1 << 18, PATH_SIZE = 64 };

typedef struct stored_value {
    const char *path;
    wm_type type;
    void *value;
    bool absent; // from this case
} stored_value;

// Writes them, or reads them if there is no writer. The sound speed is among them because its default may
// depend on the end time, which a resumed run can change.
static wm_status transfer_values(wm_sph *sph, wm_writer *writer, wm_reader *reader) {
    wm_sph_control *control = &sph->control;
    const bool is_gas = sph->description->sph->scheme == WM_SCHEME_GAS;
    const stored_value values[] = {
        {"sph/sound_speed", WM_F64, &sph->numbers.sound_speed, false},
        {"sph/control/step_size", WM_F64, &control->step_size, false},
        {"sph/control/shifting_speed", WM_F64, &control->shifting_speed, false},
        {"sph/control/speed", WM_F64, &control->speed, false},
        {"sph/control/acceleration", WM_F64, &control->acceleration, false},
        {"sph/control/drift", WM_F64, &control->drift, false},
        {"sph/control/rebuilt_at", WM_I64, &control->rebuilt_at, false},
        {"sph/control/rebuilds", WM_I64, &control->rebuilds, false},
        {"sph/control/held", WM_I64, &control->held, false},
        {"sph/control/lost", WM_I64, &control->lost, false},
        {"sph/control/entered", WM_I64, &control->entered, !sph->physics.extras.inlet},
        {"sph/control/signal", WM_F64, &control->signal, !is_gas},
        {"sph/control/widest", WM_F64, &control->widest, !is_gas},
        {"sph/widest_smoothing", WM_F64, &sph->numbers.widest_smoothing, !is_gas},
    };
    for (const stored_value *item = values; item < values + WM_COUNT(values); item++)
        if (!item->absent)
            WM_TRY(writer ? writer->values(writer, item->path, item->type, 1, item->value)
                          : reader->values(reader, item->path, item->type, 1, item->value));
    return WM_OK;
}

static wm_status save_set(const wm_sph *sph, int set, wm_writer *writer) {
    const wm_property_table *table = &sph->physics.tables[set];
    wm_sph_export export = {.sph = sph, .set = set};
    for (int index = 0; index < table->count; index++)
        if (table->properties[index].flags & WM_PROPERTY_STATE)
            wm_sph_export_add(&export, index);
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "sph/%s", table->name);
    wm_status status = wm_sph_export_prepare(&export);
    if (status == WM_OK)
        status = writer->rows(writer, path, &export.rows);
    wm_arena_free(&export.arena);
    return status;
}

wm_status wm_sph_save(wm_sph *sph, wm_writer *writer) {
    const size_t dimensions = (size_t)sph->lattice.dimensions;
    WM_TRY(transfer_values(sph, writer, NULL));
    WM_TRY(writer->values(writer, "sph/position_origin", WM_F64, dimensions, sph->numbers.origin));
    WM_TRY(writer->values(writer, "sph/position_unit", WM_F64, dimensions, sph->numbers.unit));
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(save_set(sph, set, writer));
    return wm_sph_bodies_save(sph, writer);
}

typedef struct set_loader {
    const wm_sph *sph;
    wm_reader *reader;
    int set;
    char path[PATH_SIZE];
    char *rows[WM_ROW_KINDS], *column;
} set_loader;

static wm_status load_batch(const set_loader *loader, wm_sph_part *part, uint64_t first, size_t count) {
    const wm_property_table *table = &loader->sph->physics.tables[loader->set];
    const wm_sph_layout *layout = &loader->sph->physics.layouts[loader->set];
    for (int index = 0; index < table->count; index++) {
        const wm_property *property = &table->properties[index];
        if (!(property->flags & WM_PROPERTY_STATE))
            continue;
        const size_t bytes = wm_property_bytes(property);
        const int kind = wm_sph_row_kind(property);
        WM_TRY(loader->reader->rows(loader->reader, loader->path, property, first, count, loader->column));
        for (size_t row = 0; row < count; row++)
            memcpy(loader->rows[kind] + row * layout->bytes[kind] + layout->offset[index],
                   loader->column + row * bytes, bytes);
    }
    return wm_sph_append_rows(loader->sph, part, loader->set, loader->rows, count);
}

static wm_status load_set(wm_sph *sph, int set, wm_reader *reader, wm_arena *arena) {
    set_loader loader = {.sph = sph, .reader = reader, .set = set};
    char ids[PATH_SIZE];
    snprintf(loader.path, sizeof loader.path, "sph/%s", sph->physics.tables[set].name);
    snprintf(ids, sizeof ids, "sph/%s/id", sph->physics.tables[set].name);
    uint64_t total = 0;
    WM_TRY(reader->length(reader, ids, &total));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TAKE(arena, loader.rows[kind], BATCH_ROWS * wm_sph_row_bytes(sph, set, kind));
    WM_TAKE(arena, loader.column,
            BATCH_ROWS *
                WM_MAX(wm_sph_row_bytes(sph, set, WM_RECORD), wm_sph_row_bytes(sph, set, WM_DETAIL)));
    const uint64_t partitions = (uint64_t)sph->context.partitions->count;
    WM_FOR_PARTS (part, sph) {
        const uint64_t begin = total * (uint64_t)part->index / partitions,
                       end = total * (uint64_t)(part->index + 1) / partitions;
        WM_TRY(wm_sph_reserve_rows(sph, part, set, end - begin));
        for (uint64_t first = begin; first < end; first += BATCH_ROWS)
            WM_TRY(load_batch(&loader, part, first, WM_MIN(end - first, BATCH_ROWS)));
    }
    return WM_OK;
}

wm_status wm_sph_load(wm_sph *sph, wm_reader *reader) {
    WM_TRY(transfer_values(sph, NULL, reader));
    const double widest = sph->numbers.widest_smoothing;
    sph->numbers = wm_sph_numbers_of(sph->description, &sph->lattice, &sph->survey, sph->numbers.sound_speed);
    if (widest > 0)
        wm_sph_resize_cells(sph, widest);
    for (int set = 0; set < WM_SPH_SETS; set++) {
        wm_arena arena = {0};
        const wm_status status = wm_ranks_agree(sph->ranks, load_set(sph, set, reader, &arena));
        wm_arena_free(&arena);
        WM_TRY(status);
    }
    return wm_sph_bodies_load(sph, reader);
}

static wm_status choose_snapshot_fields(const wm_sph *sph, wm_property_mask *wanted) {
    const wm_snapshot_case *snapshots = &sph->description->snapshots;
    *wanted = wm_property_bit(WM_ID) | wm_property_bit(WM_POSITION);
    if (snapshots->field_count == 0)
        *wanted |= wm_property_bit(WM_VELOCITY) | wm_property_bit(WM_PRESSURE) | wm_sph_additions_shown(sph) |
                   (sph->physics.extras.rest_density ? wm_property_bit(WM_DENSITY) : 0);
    for (size_t index = 0; index < snapshots->field_count; index++) {
        int property;
        WM_TRY(wm_sph_find_field(&sph->physics, snapshots->fields[index], snapshots->field_places[index], 0,
                                 &property));
        *wanted |= wm_property_bit(property);
    }
    return WM_OK;
}

wm_status wm_sph_check_snapshot_fields(const wm_sph *sph) {
    wm_property_mask wanted;
    return choose_snapshot_fields(sph, &wanted);
}

wm_status wm_sph_snapshot(wm_sph *sph, wm_snapshot_writer *writer) {
    wm_property_mask wanted;
    WM_TRY(choose_snapshot_fields(sph, &wanted));
    wm_sph_export export = {.sph = sph, .set = WM_FLUID, .for_users = true};
    for (int index = 0; index < sph->physics.tables[WM_FLUID].count; index++)
        if (wm_property_in(wanted, index))
            wm_sph_export_add(&export, index);
    wm_status status = wm_sph_export_prepare(&export);
    if (status == WM_OK)
        status = writer->particles(writer, "particles", &export.rows);
    wm_arena_free(&export.arena);
    return status == WM_OK ? wm_sph_bodies_snapshot(sph, writer) : status;
}
