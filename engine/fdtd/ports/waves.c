#include "engine/fdtd/ports/waves.h"

#include <math.h>
#include <string.h>

// What is less than this share of a mode is left out: a further shape, or a point.
static const double negligible = 1e-6;

// E is overlapped with g, and H with e.
static double complex weight_of(const wm_fdtd_guide *guide, int anchor, bool magnetic, size_t slot) {
    const wm_fdtd_section *section = &guide->section;
    const int which = (int)(slot % 2);
    int index[3];
    wm_fdtd_box_index(&section->box, slot / 2, index);
    return wm_fdtd_section_area(section, section->across[which], index) *
           guide->profiles[anchor]
               .fields[magnetic ? section->across[which] : WM_HX + section->across[1 - which]][slot / 2];
}

// Lists the slots in which the mode is more than noise, and adds a reading for each.
static wm_status add_readings(const wm_fdtd_wave_port *wave, bool magnetic, wm_fdtd_readings *readings,
                              size_t *slots, size_t *count) {
    const wm_fdtd_section *section = &wave->guide.section;
    for (size_t slot = 0; slot < 2 * section->points; slot++) {
        const int which = (int)(slot % 2);
        double size = 0;
        for (int anchor = 0; anchor < wave->guide.count; anchor++)
            size += cabs(wave->guide.profiles[anchor].fields[section->across[which]][slot / 2]) +
                    cabs(wave->guide.profiles[anchor].fields[WM_HX + section->across[1 - which]][slot / 2]);
        if (size < negligible)
            continue;
        wm_fdtd_tap tap = {.component =
                               magnetic ? WM_HX + section->across[1 - which] : section->across[which]};
        wm_fdtd_box_index(&section->box, slot / 2, tap.index);
        tap.index[section->normal] -= magnetic && wave->port->gap.direction < 0;
        tap.weight = wave->polarity * (magnetic ? wave->port->gap.direction * (1 - 2 * which) : 1) *
                     wm_fdtd_kept(section->grid, tap.component, tap.index);
        if (tap.weight == 0)
            continue;
        slots[(*count)++] = slot;
        WM_APPEND(&readings->taps, tap);
        WM_APPEND(&readings->ends, readings->taps.count);
    }
    return WM_OK;
}

// Gram and Schmidt. `next` follows the shapes so far, and holds the real or the imaginary part of a mode.
static void add_shape(wm_fdtd_shapes *shapes, int anchor, double complex unit, double length) {
    double *next = shapes->values + shapes->count * shapes->size;
    for (int pass = 0; pass < 2; pass++)
        for (size_t earlier = 0; earlier < shapes->count; earlier++) {
            const double part = wm_vector_dot(shapes->values + earlier * shapes->size, next, shapes->size);
            wm_vector_add(next, -part, shapes->values + earlier * shapes->size, shapes->size);
            shapes->parts[earlier][anchor] += unit * part;
        }
    const double rest = wm_values_normalise((wm_values){next, NULL}, shapes->size);
    if (rest > negligible * length)
        shapes->parts[shapes->count++][anchor] += unit * rest;
}

static wm_status plan_field(const wm_fdtd_wave_port *wave, bool magnetic, wm_arena *arena,
                            wm_fdtd_readings *readings, wm_fdtd_shapes *shapes) {
    const wm_fdtd_guide *guide = &wave->guide;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    size_t *slots = NULL;
    wm_values mode;
    WM_TAKE(&scratch, slots, 2 * guide->section.points);
    WM_TRY(add_readings(wave, magnetic, readings, slots, &shapes->size));
    WM_TRY(wm_values_take(shapes->size, true, &scratch, &mode));
    WM_TAKE(arena, shapes->values, 2 * (size_t)guide->count * shapes->size);
    WM_TAKE(arena, shapes->parts, 2 * guide->count);
    for (int anchor = 0; anchor < guide->count; anchor++) {
        for (size_t place = 0; place < shapes->size; place++)
            wm_values_set(mode, place, weight_of(guide, anchor, magnetic, slots[place]));
        const double length = sqrt(creal(wm_values_inner(mode, mode, shapes->size)));
        for (int part = 0; part < 2; part++) {
            memcpy(shapes->values + shapes->count * shapes->size, part ? mode.imaginary : mode.real,
                   shapes->size * sizeof(double));
            add_shape(shapes, anchor, part ? I : 1, length);
        }
    }
    return WM_OK;
}

wm_status wm_fdtd_shapes_plan(const wm_fdtd_wave_port *wave, wm_arena *arena, wm_fdtd_readings *readings,
                              size_t *width, wm_fdtd_shapes shapes[2]) {
    for (int magnetic = 0; magnetic < 2; magnetic++) {
        shapes[magnetic] = (wm_fdtd_shapes){.first_reading = readings->ends.count, .first_overlap = *width};
        WM_TRY(plan_field(wave, magnetic, arena, readings, &shapes[magnetic]));
        *width += shapes[magnetic].count;
    }
    return WM_OK;
}

void wm_fdtd_shapes_overlap(const wm_fdtd_shapes *shapes, const double *readings, double *row) {
    for (size_t shape = 0; shape < shapes->count; shape++)
        row[shapes->first_overlap + shape] = wm_vector_dot(shapes->values + shape * shapes->size,
                                                           readings + shapes->first_reading, shapes->size);
}

double complex wm_fdtd_shapes_combine(const wm_fdtd_shapes *shapes, const wm_fdtd_mode *mode,
                                      const double complex *overlaps) {
    double complex sum = 0;
    for (size_t shape = 0; shape < shapes->count; shape++)
        for (int anchor = 0; anchor < mode->guide->count; anchor++)
            sum += mode->weights[anchor] * shapes->parts[shape][anchor] * overlaps[shape];
    return sum;
}
