// The absorbed power in each unit of volume, or of mass. Each component of E leaves its heat at its own
// position, and a node takes the mean of those around it, so the nodes add up to the power that is lost.
#include "engine/fdtd/materials/loss.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/fdtd/monitors/spectra/mass_average.h"
#include "engine/util/log.h"

// A point with less tissue around it lies outside. On a flat surface it has a half.
static const double least_fill = 0.4;

static bool is_per_mass(const wm_fdtd_spectrum *spectrum) {
    return spectrum->probe->kind == WM_FDTD_SPECIFIC_ABSORPTION_RATE;
}

// A material without a density has no mass, which only one that absorbs nothing may lack.
static wm_status list_densities(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_geometry *scene = &spectrum->plan->scenes[WM_FDTD_MAIN];
    double *densities = NULL, band[2];
    WM_TAKE(&spectrum->plan->arena, densities, scene->material_count);
    spectrum->details = densities;
    wm_fdtd_probe_band(probe, band);
    for (int material = 0; is_per_mass(spectrum) && material < scene->material_count; material++) {
        const wm_optics *optics = scene->materials[material].optics;
        for (size_t index = 0; index < probe->material_count; index++)
            densities[material] +=
                probe->materials[index]->optics == optics ? probe->materials[index]->density.value : 0;
        if (densities[material] == 0 && cimag(wm_optics_permittivity(optics, band[0])) > 0)
            wm_warn(probe->where, "'%s' absorbs but has no 'density', so '%s' leaves it out", optics->name,
                    probe->name);
    }
    return WM_OK;
}

static wm_status plan_heating(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    for (int axis = 0; spectrum->probe->mass > 0 && axis < 3; axis++)
        if (map.points.end[axis] - map.points.first[axis] < 2)
            return wm_refuse_at(spectrum->probe->region.where,
                                "an average over a 'mass' needs a box in 3-D, at least a cell long");
    WM_TRY(list_densities(spectrum));
    WM_TRY(is_per_mass(spectrum) ? wm_fdtd_map_add_table(spectrum, "specific_absorption_rate", "W/kg", 0)
                                 : wm_fdtd_map_add_table(spectrum, "absorbed_power", "W/m^3", 0));
    return wm_fdtd_map_add_patches(spectrum, WM_FDTD_ELECTRIC_MASK & spectrum->plan->grid.components);
}

// By point of the map.
typedef struct heat {
    wm_fdtd_map map;
    size_t count;
    double *power; // frequency after frequency
    double *density, *fill,
        *weight; // summed over the components, until the first two are divided by the last
} heat;

// Turns each value into the heat there, and lists the tissue.
static wm_status weigh_patch(const wm_fdtd_spectrum *spectrum, const wm_fdtd_patch *patch,
                             const double complex *drive, double complex *values, wm_fdtd_tissue *tissues,
                             wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(&spectrum->plan->scenes[WM_FDTD_MAIN], arena, &sampler));
    WM_FOR_EACH_INDEX(index, patch->box) {
        if (index[0] == patch->box.first[0])
            wm_fdtd_sampler_narrow(&sampler, &(wm_fdtd_box){{index[0], index[1], index[2]},
                                                            {patch->box.end[0], index[1] + 1, index[2] + 1}});
        wm_fdtd_sampler_visit(&sampler, patch->component, index);
        *tissues++ = wm_fdtd_tissue_of(&sampler, spectrum->details);
        for (size_t number = 0; number < probe->frequency_count; number++, values++) {
            const double frequency = probe->frequencies[number];
            const double conductivity =
                is_per_mass(spectrum) ? wm_fdtd_tissue_conductivity(&sampler, spectrum->details, frequency)
                                      : wm_fdtd_effective_conductivity(&sampler, frequency);
            *values =
                conductivity / 2 * wm_fdtd_squared(*values * wm_fdtd_steady_scale(spectrum, drive[number]));
        }
    }
    return WM_OK;
}

// The shares of the values around a point: by the lengths of their cells too, so that no heat is lost on a
// graded axis. Where a wall turns the field's sign, it leaves that of the heat. Gives their number.
static int list_shares(const wm_fdtd_grid *grid, int component, const double coordinates[3],
                       wm_fdtd_tap taps[8]) {
    const int count = wm_fdtd_taps_around(grid, component, coordinates, taps);
    for (wm_fdtd_tap *tap = taps; tap < taps + count; tap++)
        tap->weight = fabs(tap->weight) *
                      wm_fdtd_cell_width(grid, component, component, tap->index[component]) /
                      wm_fdtd_width(grid, component, coordinates[component]);
    return count;
}

// Each component's heat is divided by its own mass, since at a surface they hold unlike shares of tissue.
static wm_status add_patch(const wm_fdtd_spectrum *spectrum, size_t number, const double complex *drive,
                           const heat *total) {
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    const wm_fdtd_patch *patch = &transform->patches[number];
    const size_t frequencies = spectrum->probe->frequency_count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *values = NULL;
    wm_fdtd_tissue *tissues = NULL;
    WM_TRY(wm_fdtd_patch_gather(transform, number, &arena, &values));
    WM_TAKE(&arena, tissues, wm_fdtd_box_count(&patch->box));
    WM_TRY(weigh_patch(spectrum, patch, drive, values, tissues, &arena));
    size_t place = 0;
    WM_FOR_EACH_INDEX(point, total->map.points) {
        double row[WM_FDTD_MOST_COLUMNS], coordinates[3], density = 0;
        wm_fdtd_map_row(spectrum, &total->map, 0, point, coordinates, row);
        wm_fdtd_tap taps[8];
        const wm_fdtd_tap *end =
            taps + list_shares(&spectrum->plan->grid, patch->component, coordinates, taps);
        for (const wm_fdtd_tap *tap = taps; tap < end; tap++) {
            const wm_fdtd_tissue *tissue = &tissues[wm_fdtd_box_place(&patch->box, tap->index)];
            density += tap->weight * tissue->density;
            total->fill[place] += tap->weight * tissue->fill;
            total->weight[place] += tap->weight;
        }
        total->density[place] += density;
        const double divisor =
            is_per_mass(spectrum) && spectrum->probe->mass == 0 && density > 0 ? density : 1;
        for (const wm_fdtd_tap *tap = taps; tap < end; tap++) {
            const double complex *own = values + wm_fdtd_box_place(&patch->box, tap->index) * frequencies;
            for (size_t frequency = 0; frequency < frequencies; frequency++)
                total->power[frequency * total->count + place] +=
                    tap->weight * creal(own[frequency]) / divisor;
        }
        place++;
    }
    return WM_OK;
}

static wm_status add_rows(const wm_fdtd_spectrum *spectrum, const heat *total, size_t frequency) {
    const wm_fdtd_probe *probe = spectrum->probe;
    double *power = total->power + frequency * total->count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    if (probe->mass > 0)
        WM_TRY(wm_fdtd_average_over_mass(&spectrum->plan->grid, &total->map.points, probe->mass,
                                         total->density, power, &arena));
    size_t place = 0;
    WM_FOR_EACH_INDEX(point, total->map.points) {
        double row[WM_FDTD_MOST_COLUMNS], coordinates[3];
        *wm_fdtd_map_row(spectrum, &total->map, frequency, point, coordinates, row) =
            is_per_mass(spectrum) && total->fill[place] < least_fill ? 0 : power[place];
        WM_TRY(wm_probe_table_append(spectrum->table, row));
        place++;
    }
    return WM_OK;
}

static wm_status fill_heating(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                              wm_arena *arena) {
    const size_t patches = spectrum->surfaces[WM_FDTD_OWN].transform.patch_count,
                 frequencies = spectrum->probe->frequency_count;
    heat total = {.map = wm_fdtd_map_of(spectrum)};
    total.count = wm_fdtd_box_count(&total.map.points);
    WM_TAKE(arena, total.power, total.count * frequencies);
    WM_TAKE(arena, total.density, total.count);
    WM_TAKE(arena, total.fill, total.count);
    WM_TAKE(arena, total.weight, total.count);
    for (size_t patch = 0; patch < patches; patch++)
        WM_TRY(add_patch(spectrum, patch, drive, &total));
    for (size_t place = 0; place < total.count; place++) {
        total.density[place] /= total.weight[place] > 0 ? total.weight[place] : 1;
        total.fill[place] /= total.weight[place] > 0 ? total.weight[place] : 1;
    }
    for (size_t frequency = 0; frequency < frequencies; frequency++)
        WM_TRY(add_rows(spectrum, &total, frequency));
    return WM_OK;
}

const wm_fdtd_spectrum_type wm_fdtd_heating_spectrum = {plan_heating, fill_heating, NULL, NULL};
