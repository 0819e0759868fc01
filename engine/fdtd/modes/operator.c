#include "engine/fdtd/modes/operator.h"

#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/modes/filling.h"

#include <math.h>
#include <stdlib.h>

// Waves on a metal are slower than those in any of the dielectrics.
static const double headroom = 1.001, metal_headroom = 4, most_bytes = 16e9;
// Cut cells may slow a wave a little. A load without loss that has a higher permittivity is a short.
static const double cut_headroom = 1.1, shorting_load = 1e3;
// The permittivity that stands for a short whose current is an unknown.
static const double stiff = -1e9;
// Loss tangents: a lower one is rounding, and a higher one is that of a conductor.
static const double least_loss = 1e-12, dielectric_loss = 10;
// Runs of format 2 were solved without loss, and shorted the loads of a higher one.
static const double shorting_loss = 100;

typedef struct builder {
    const wm_fdtd_section *section;
    wm_fdtd_sampler sampler;
    double frequency, wavenumber;
    unsigned components;
    wm_fdtd_operator *result;
    bool *shorted; // by slot
    bool has_metal;
} builder;

bool wm_fdtd_counts_as_loss(const wm_fdtd_geometry *geometry, double complex relative) {
    return fabs(cimag(relative)) > least_loss * cabs(relative) && !geometry->method.is_of_old_run;
}

// Infinite for a short.
static double complex relative_at(builder *build, int component, const int index[3]) {
    wm_fdtd_section_visit(build->section, component, index, &build->sampler);
    if (wm_fdtd_sampler_is_shorted(&build->sampler))
        return INFINITY;
    const double complex relative = wm_fdtd_sampler_relative(&build->sampler, build->frequency);
    if (wm_fdtd_counts_as_loss(build->sampler.geometry, relative)) {
        build->result->has_loss = true;
        return relative;
    }
    const bool shorts = creal(relative) > shorting_load || cimag(relative) > shorting_loss;
    return build->sampler.average.subcell.load_count > 0 && shorts ? INFINITY : creal(relative);
}

// A cut cell changes the values at the component of the last visit by this, but slows no wave down.
static double cut_factor(const builder *build) {
    return build->sampler.geometry->cuts_cells ? 1 + build->sampler.average.subcell.excess : 1;
}

// A period is taken from both ends in turn, so that neighbours stay close in the order.
static int index_in_order(const wm_fdtd_section *section, int axis, int place) {
    return section->box.first[axis] + (!section->wraps[axis] ? place
                                       : place % 2           ? section->cells[axis] - 1 - place / 2
                                                             : place / 2);
}

// The first modes lie in the densest material, so they have about its loss. A wall has no say in that.
static void raise_ceiling(builder *build, double complex permittivity, double complex permeability) {
    const double complex square = permittivity * creal(permeability) / cut_factor(build);
    const bool is_dielectric = fabs(cimag(square)) < dielectric_loss * creal(square);
    if (creal(square) > creal(build->result->ceiling))
        build->result->ceiling = is_dielectric ? square : creal(square);
    build->has_metal |= creal(permittivity) < 0;
}

// On a staircase, an edge may be shorted while the E along the guide is free at one of its ends.
static bool has_free_end(builder *build, int component, const int index[3]) {
    const wm_fdtd_section *section = build->section;
    for (int end = 0; end < 2 && component < section->grid->dimensions &&
                      !section->filling->geometry->method.is_of_old_run;
         end++) {
        int node[3] = {index[0], index[1], index[2]};
        node[component] += end;
        const int64_t point = wm_fdtd_section_point(section, section->normal, node);
        if (point < 0)
            continue;
        wm_fdtd_box_index(&section->box, (size_t)point, node);
        if (!isinf(creal(relative_at(build, section->normal, node))))
            return true;
    }
    return false;
}

static void add_unknown(builder *build, int which, const int index[3]) {
    const wm_fdtd_section *section = build->section;
    wm_fdtd_operator *result = build->result;
    const int component = section->across[which];
    const size_t slot = 2 * wm_fdtd_box_place(&section->box, index) + (size_t)which;
    result->unknown_of[slot] = -1;
    if (!wm_fdtd_holds(build->components, component) || wm_fdtd_section_point(section, component, index) < 0)
        return;
    double complex permittivity = relative_at(build, component, index);
    const bool is_stiff = isinf(creal(permittivity)) && has_free_end(build, component, index);
    permittivity = is_stiff ? stiff : permittivity;
    result->has_stiff_edges |= is_stiff;
    build->shorted[slot] = isinf(creal(permittivity));
    if (build->shorted[slot] || (section->left_out && section->left_out[slot]))
        return;
    const size_t unknown = result->size++;
    result->unknown_of[slot] = (int)unknown;
    result->areas[unknown] = wm_fdtd_section_area(section, component, index);
    result->permittivities[unknown] = permittivity;
    const double complex uncut = permittivity / cut_factor(build);
    const bool is_resistor = build->sampler.average.subcell.load_count > 0 && cimag(permittivity) != 0;
    result->permeabilities[unknown] = relative_at(build, WM_HX + section->across[1 - which], index);
    if (!is_resistor && !is_stiff)
        raise_ceiling(build, uncut, result->permeabilities[unknown]);
}

// The shorter axis varies fastest, which keeps the band narrow.
static void number_unknowns(builder *build) {
    const wm_fdtd_section *section = build->section;
    const wm_fdtd_box *box = &section->box;
    int counts[2];
    for (int which = 0; which < 2; which++)
        counts[which] = box->end[section->across[which]] - box->first[section->across[which]];
    const int fast = counts[1] * (1 + section->wraps[section->across[0]]) <
                     counts[0] * (1 + section->wraps[section->across[1]]);
    int index[3] = {box->first[0], box->first[1], box->first[2]};
    for (int outer = 0; outer < counts[1 - fast]; outer++)
        for (int inner = 0; inner < counts[fast]; inner++) {
            index[section->across[1 - fast]] = index_in_order(section, section->across[1 - fast], outer);
            index[section->across[fast]] = index_in_order(section, section->across[fast], inner);
            add_unknown(build, 0, index);
            add_unknown(build, 1, index);
        }
}

// `component` lies along the normal: E for the divergence, and H for the curl. A node at the end of a shorted
// edge belongs to the conductor, whose charge is free.
static wm_fdtd_star star_at(builder *build, int component, const int index[3]) {
    const wm_fdtd_section *section = build->section;
    const bool is_curl = component >= WM_HX;
    wm_fdtd_star star = {0};
    if (wm_fdtd_section_point(section, component, index) < 0)
        return star;
    for (int arm = 0; arm < 4; arm++) {
        const int axis = section->across[arm / 2], which = is_curl ? 1 - arm / 2 : arm / 2;
        int neighbour[3] = {index[0], index[1], index[2]};
        neighbour[axis] += arm % 2 - !is_curl;
        const int64_t point = axis < section->grid->dimensions
                                  ? wm_fdtd_section_point(section, section->across[which], neighbour)
                                  : -1;
        if (point >= 0 && !is_curl && build->shorted[2 * point + which])
            return (wm_fdtd_star){0};
        if (point < 0 || build->result->unknown_of[2 * point + which] < 0)
            continue;
        star.unknowns[star.count] = build->result->unknown_of[2 * point + which];
        star.factors[star.count++] =
            (arm % 2 ? 1 : -1) * (is_curl && arm >= 2 ? -1 : 1) /
            (build->wavenumber * wm_fdtd_section_width(section, component, axis, index[axis]));
    }
    const double complex relative = star.count > 0 ? relative_at(build, component, index) : INFINITY;
    star.weight = isinf(creal(relative)) ? 0 : 1 / relative;
    star.area = wm_fdtd_section_area(section, component, index);
    return star;
}

wm_status wm_fdtd_operator_make(const wm_fdtd_geometry *geometry, const wm_fdtd_section *section,
                                unsigned components, double frequency, wm_arena *arena,
                                wm_fdtd_operator *result) {
    *result = (wm_fdtd_operator){.points = section->points};
    builder build = {section, .frequency = frequency, wm_fdtd_vacuum_wavenumber(section->grid, frequency),
                     components, result};
    WM_TAKE(arena, build.shorted, 2 * section->points);
    WM_TAKE(arena, result->unknown_of, 2 * section->points);
    WM_TAKE(arena, result->areas, 2 * section->points);
    WM_TAKE(arena, result->permittivities, 2 * section->points);
    WM_TAKE(arena, result->permeabilities, 2 * section->points);
    WM_TAKE(arena, result->curls, section->points);
    WM_TAKE(arena, result->divergences, section->points);
    number_unknowns(&build);
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        result->curls[point] = star_at(&build, WM_HX + section->normal, index);
        result->divergences[point++] = star_at(&build, section->normal, index);
    }
    const double room = build.has_metal ? metal_headroom : geometry->cuts_cells ? cut_headroom : headroom;
    result->ceiling = CMPLX(room * creal(result->ceiling), cimag(result->ceiling));
    return WM_OK;
}

static size_t reach_of(const wm_fdtd_star *star, size_t reach) {
    for (int row = 0; row < star->count; row++)
        for (int column = 0; column < row; column++)
            reach = WM_MAX(reach, (size_t)abs(star->unknowns[row] - star->unknowns[column]));
    return reach;
}

// The outer curl and the gradient are the transposes of the inner curl and of minus the divergence.
static void add_star(const wm_fdtd_operator *map, const wm_fdtd_star *star, bool is_curl,
                     const wm_band *band) {
    for (int row = 0; row < star->count; row++)
        for (int column = 0; column < star->count; column++) {
            const size_t to = (size_t)star->unknowns[row], from = (size_t)star->unknowns[column];
            wm_values_raise(wm_band_from(band, to, from), 0,
                            (is_curl ? map->permeabilities[to] : map->permittivities[from]) *
                                star->factors[row] * star->factors[column] * star->weight * star->area /
                                map->areas[to]);
        }
}

wm_status wm_fdtd_operator_shifted(const wm_fdtd_operator *map, wm_arena *arena, wm_band *band) {
    size_t reach = 0;
    for (size_t point = 0; point < map->points; point++)
        reach = reach_of(&map->curls[point], reach_of(&map->divergences[point], reach));
    const double bytes = (map->has_loss ? 4 : 2) * (double)reach * (double)map->size * sizeof(double);
    if (bytes > most_bytes)
        return wm_refuse("finding this mode would take %.0f GB; make its plane smaller", bytes / 1e9);
    WM_TRY(wm_band_open(map->size, reach, map->has_loss, arena, band));
    for (size_t unknown = 0; unknown < map->size; unknown++)
        wm_values_set(wm_band_from(band, unknown, unknown), 0,
                      map->ceiling - map->permittivities[unknown] * map->permeabilities[unknown]);
    for (size_t point = 0; point < map->points; point++) {
        add_star(map, &map->curls[point], true, band);
        add_star(map, &map->divergences[point], false, band);
    }
    return WM_OK;
}

double complex wm_fdtd_operator_divergence(const wm_fdtd_operator *map, size_t point, wm_values electric) {
    const wm_fdtd_star *star = &map->divergences[point];
    double complex sum = 0;
    for (int arm = 0; arm < star->count; arm++)
        sum += star->factors[arm] * map->permittivities[star->unknowns[arm]] *
               wm_values_at(electric, (size_t)star->unknowns[arm]);
    return sum * star->weight;
}

double complex wm_fdtd_operator_curl(const wm_fdtd_operator *map, size_t point, wm_values electric) {
    const wm_fdtd_star *star = &map->curls[point];
    double complex sum = 0;
    for (int arm = 0; arm < star->count; arm++)
        sum += star->factors[arm] * wm_values_at(electric, (size_t)star->unknowns[arm]);
    return sum * star->weight;
}

void wm_fdtd_operator_magnetic(const wm_fdtd_operator *map, wm_values electric, wm_values magnetic) {
    for (size_t unknown = 0; unknown < map->size; unknown++)
        wm_values_set(magnetic, unknown, map->permittivities[unknown] * wm_values_at(electric, unknown));
    for (size_t point = 0; point < map->points; point++) {
        const wm_fdtd_star *star = &map->curls[point];
        const double complex curl = wm_fdtd_operator_curl(map, point, electric) * star->area;
        for (int arm = 0; arm < star->count; arm++)
            wm_values_raise(magnetic, (size_t)star->unknowns[arm],
                            -star->factors[arm] * curl / map->areas[star->unknowns[arm]]);
    }
}
