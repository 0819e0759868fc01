#include "engine/sph/particles/export.h"

#include "engine/device/primitives.h"

#include <math.h>
#include <string.h>

enum { WORD_BYTES = 4, BATCH_ROWS = 1 << 20 };

typedef struct row_source {
    const wm_sph_export *export;
    const wm_sph_particles *own;
    bool is_ordered; // which waits until a row is wanted
} row_source;

// Floats serve unless they would blur a position by more than this share of a spacing.
static wm_type position_type(const wm_sph *sph) {
    const double tolerance = 1e-3;
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++)
        farthest = fmax(farthest, fmax(fabs(sph->description->domain_min[axis]),
                                       fabs(sph->description->domain_max[axis])));
    return ldexp(farthest, -24) > tolerance * sph->lattice.spacing ? WM_F64 : sph->description->precision;
}

static void add_column(wm_sph_export *export, int property) {
    wm_property column = export->sph->tables[export->set].properties[property];
    if (export->for_users && column.components > 1)
        column.components = 3;
    if (export->for_users && property == WM_SPH_POSITION) {
        column.type = position_type(export->sph);
        column.unit = "m";
    }
    export->properties[export->rows.column_count] = property;
    export->columns[export->rows.column_count++] = column;
}

static double stored_value(const char *bytes, wm_type type) {
    union {
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } value = {.u64 = 0};
    memcpy(&value, bytes, wm_type_size(type));
    return type == WM_U32   ? value.u32
           : type == WM_U64 ? (double)value.u64
           : type == WM_F32 ? (double)value.f32
                            : value.f64;
}

// In place, from the end, since a row only grows.
static void widen_vectors(const wm_sph_export *export, int column, size_t count, char *values) {
    const wm_sph_lattice *lattice = &export->sph->lattice;
    const int property = export->properties[column];
    const wm_property *from = &export->sph->tables[export->set].properties[property],
                      *to = &export->columns[column];
    const int axes = WM_MIN(from->components, 3);
    double origin[3] = {0}, unit[3] = {1, 1, 1};
    for (int axis = 0; property == WM_SPH_POSITION && axis < axes; axis++) {
        origin[axis] = wm_sph_position(lattice, axis, 0, 0);
        unit[axis] = wm_sph_unit(lattice, axis);
    }
    for (size_t row = count; row-- > 0;) {
        double vector[3] = {0};
        for (int axis = 0; axis < axes; axis++)
            vector[axis] = origin[axis] + unit[axis] * stored_value(values + row * wm_property_bytes(from) +
                                                                        axis * wm_type_size(from->type),
                                                                    from->type);
        wm_sph_store_reals(values + row * wm_property_bytes(to), to->type, vector, 3);
    }
}

static wm_status order_by_id(const wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    WM_TRY(wm_buffer_reserve(sub->ids, own->count, 0));
    WM_TRY(wm_buffer_reserve(sub->slots, own->count, 0));
    WM_TRY(WM_SPH_RUN(own, own->program, "list_ids", own->count, WM_UNSIGNED("beyond", own->set->id_limit),
                      WM_BUFFER("ids", sub->ids), WM_BUFFER("rows", sub->slots)));
    return wm_sort(sub->ids, sub->slots, own->count, wm_bits_for(own->set->id_limit));
}

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    row_source *source = context;
    const wm_sph_export *export = source->export;
    const wm_sph_particles *own = source->own;
    const int index = export->properties[column];
    const wm_property *property = &export->sph->tables[export->set].properties[index];
    const size_t bytes = wm_property_bytes(property);
    const int kind = wm_sph_row_kind(property);
    WM_TRY(source->is_ordered ? WM_OK : order_by_id(own));
    source->is_ordered = true;
    for (size_t done = 0; done < count; done += BATCH_ROWS) {
        const size_t rows = WM_MIN(count - done, BATCH_ROWS);
        WM_TRY(wm_buffer_reserve(own->sub->inbox, rows * bytes, 0));
        WM_TRY(WM_SPH_RUN(own, own->program, "gather_property", rows, WM_UNSIGNED("first", first + done),
                          WM_UNSIGNED("count", rows), WM_BUFFER("rows", own->sub->slots),
                          WM_BUFFER("from", own->rows[kind]),
                          WM_UNSIGNED("stride", own->set->bytes[kind] / WORD_BYTES),
                          WM_UNSIGNED("offset", own->set->offset[index] / WORD_BYTES),
                          WM_UNSIGNED("words", bytes / WORD_BYTES), WM_BUFFER("to", own->sub->inbox)));
        WM_TRY(wm_buffer_read(own->sub->inbox, 0, rows * bytes, (char *)values + done * bytes));
    }
    if (export->columns[column].type != property->type ||
        export->columns[column].components != property->components)
        widen_vectors(export, column, count, values);
    return WM_OK;
}

wm_status wm_sph_export_prepare(wm_sph_export *export, wm_property_mask properties) {
    const wm_sph *sph = export->sph;
    for (int index = 0; index < sph->tables[export->set].count; index++)
        if (index <= WM_SPH_POSITION || wm_property_in(properties, index))
            add_column(export, index);
    wm_row_source *sources;
    row_source *contexts;
    WM_TAKE(&export->arena, sources, sph->subdomain_count);
    WM_TAKE(&export->arena, contexts, sph->subdomain_count);
    for (int local = 0; local < sph->subdomain_count; local++) {
        const wm_sph_particles *own = &sph->subdomains[local].sets[export->set];
        contexts[local] = (row_source){export, own, export->is_ordered};
        sources[local] = (wm_row_source){wm_sph_owned_count(own), &contexts[local], read_rows};
    }
    export->rows.columns = export->columns;
    export->rows.sources = sources;
    export->rows.source_count = (size_t)sph->subdomain_count;
    return WM_OK;
}
