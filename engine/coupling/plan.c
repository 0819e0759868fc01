#include "engine/coupling/plan.h"

#include "engine/case/heat.h"
#include "engine/case/sph.h"
#include "engine/util/log.h"

// For each wavelength in the liquid, as for the bodies.
static const double fewest_cells = 4, advised_cells = 10;
// Further than this many half-widths of its band from the middle, a pulse has next to no spectrum.
static const double usable_half_widths = 2;

static wm_status choose_frequency(const wm_fdtd_plan *fields, wm_coupling_plan *plan) {
    const wm_setting *given = &plan->coupling->frequency;
    const double *band = fields->waveforms->band, middle = (band[0] + band[1]) / 2;
    const wm_fdtd_source_case *spec = fields->fdtd->sources;
    plan->frequency = given->given && !plan->coupling->is_steady ? given->value : middle;
    if (!(plan->frequency > 0))
        return wm_refuse_at(spec->signal.where, "'%s' has no frequency of its own; give 'coupling.frequency'",
                            spec->name);
    if (spec->signal.kind == WM_SIGNAL_PULSE &&
        fabs(plan->frequency - middle) > usable_half_widths * (band[1] - middle))
        return wm_refuse_at(given->where, "the pulse of '%s' covers %.4g to %.4g Hz, and not %.4g Hz",
                            spec->name, band[0], band[1], plan->frequency);
    return WM_OK;
}

static wm_status check_material(const wm_fdtd_plan *fields, const wm_sph_fluid *fluid,
                                const wm_liquid_optics *own) {
    const wm_optics *optics = fluid->material->optics;
    if (!optics && !own->permittivity)
        return wm_refuse_at(fluid->where,
                            "the material '%s' has no 'permittivity'; give it one, there or under "
                            "'coupling.materials'",
                            fluid->material->name);
    if (optics &&
        (optics->perfect_conductor || optics->axes || optics->permeability != 1 || optics->nonlinear))
        return wm_refuse_at(fluid->where,
                            "a liquid must be an isotropic, linear dielectric with a permeability of 1, and "
                            "'%s' is not",
                            fluid->material->name);
    if (!optics || optics->band[1] == 0 || (own->permittivity && own->loss_factor))
        return WM_OK;
    for (size_t index = 0; index < fields->fdtd->source_count; index++) {
        const double *band = fields->waveforms[index].band;
        if (band[0] < optics->band[0] || band[1] > optics->band[1])
            return wm_refuse_at(
                fields->fdtd->sources[index].signal.where,
                "the material '%s' holds from %.4g to %.4g Hz, and not at %.4g Hz; change the "
                "band, or define your own under 'materials'",
                optics->name, optics->band[0], optics->band[1],
                band[0] < optics->band[0] ? band[0] : band[1]);
    }
    return WM_OK;
}

// The trapezoidal rule answers as the pole does at a slightly higher frequency.
static wm_liquid_pole pole_on_grid(const wm_coupling_plan *plan, double relaxation_time) {
    const double half_turn = WM_PI * plan->frequency * plan->time_step, warp = tan(half_turn) / half_turn;
    const double lag = 2 * WM_PI * plan->frequency * warp * relaxation_time;
    return (wm_liquid_pole){plan->time_step / (2 * relaxation_time + plan->time_step), 1 / (1 + lag * lag),
                            warp * lag / (1 + lag * lag)};
}

static wm_status keep_poles(const wm_sph_fluid *fluid, wm_coupling_plan *plan, wm_liquid_material *material) {
    wm_optics others = *fluid->material->optics;
    const wm_pole *const poles = others.poles, *const end = poles + others.pole_count;
    others.pole_count = 0;
    material->rest = wm_optics_permittivity(&others, plan->frequency);
    for (const wm_pole *pole = poles; pole < end; pole++) {
        if (pole->kind != WM_POLE_DEBYE) {
            material->rest +=
                wm_optics_permittivity(&(wm_optics){.poles = pole, .pole_count = 1}, plan->frequency);
            continue;
        }
        const wm_liquid_pole kept = pole_on_grid(plan, pole->relaxation_time);
        int slot = 0;
        while (slot < plan->pole_count && plan->poles[slot].rate != kept.rate)
            slot++;
        if (slot == WM_MOST_LIQUID_POLES)
            return wm_refuse_at(fluid->where, "the liquids have more than %d relaxation times in all",
                                WM_MOST_LIQUID_POLES);
        plan->pole_count = WM_MAX(plan->pole_count, slot + 1);
        plan->poles[slot] = kept;
        material->strengths[slot] += pole->strength;
    }
    return WM_OK;
}

static double complex permittivity_at_start(const wm_coupling_plan *plan, size_t fluid, double complex own) {
    const wm_liquid_optics *optics = &plan->coupling->optics[fluid];
    const wm_heat_case *heat = plan->description->sph->heat;
    double variables[WM_TEMPERATURE_INPUT + 1] = {0};
    for (int axis = 0; axis < 3; axis++)
        variables[axis] =
            (plan->coupling->liquid.domain_min[axis] + plan->coupling->liquid.domain_max[axis]) / 2;
    if (heat)
        variables[WM_TEMPERATURE_INPUT] =
            heat->reference_temperature + wm_expression_value(heat->rises[fluid], variables, 0);
    return CMPLX(optics->permittivity ? wm_expression_value_of(optics->permittivity, variables) : creal(own),
                 optics->loss_factor ? wm_expression_value_of(optics->loss_factor, variables) : cimag(own));
}

static bool is_passive(double complex permittivity) {
    return creal(permittivity) >= 1 && cimag(permittivity) >= 0 &&
           cabs(permittivity) <= WM_LARGEST_LIQUID_PERMITTIVITY;
}

static wm_status plan_material(const wm_fdtd_plan *fields, size_t number, wm_coupling_plan *plan) {
    const wm_sph_fluid *fluid = &plan->description->sph->fluids[number];
    const wm_liquid_optics *own = &plan->coupling->optics[number];
    const wm_optics *optics = fluid->material->optics;
    wm_liquid_material *material = &plan->materials[number];
    WM_TRY(check_material(fields, fluid, own));
    material->rest = optics ? wm_optics_permittivity(optics, plan->frequency) : 1;
    double complex checked = plan->at_start[number] = permittivity_at_start(plan, number, material->rest);
    if (optics && !plan->coupling->is_steady && !own->permittivity && !own->loss_factor) {
        WM_TRY(keep_poles(fluid, plan, material));
        checked = material->rest;
    }
    if (!is_passive(checked))
        return wm_refuse_at(own->where,
                            "at %.4g Hz '%s' has a permittivity of %.4g and a loss factor of %.4g; a liquid "
                            "needs at least 1 and 0, and at most %g",
                            plan->frequency, fluid->material->name, creal(checked), cimag(checked),
                            WM_LARGEST_LIQUID_PERMITTIVITY);
    return WM_OK;
}

wm_cell_widths wm_coupling_cell_widths(const wm_coupling_plan *plan, const wm_fdtd_grid *grid,
                                       int direction) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const wm_coupled_side *liquid = &plan->coupling->liquid;
    const double low = wm_fdtd_coordinate(grid, direction, fmax(liquid->domain_min[direction], axis->min)),
                 high = wm_fdtd_coordinate(grid, direction, fmin(liquid->domain_max[direction], axis->max));
    const double middle = wm_fdtd_width(grid, direction, floor((low + high) / 2) + 0.5);
    wm_cell_widths widths = {middle, middle};
    for (int cell = (int)(low + 0.25); cell < high - 0.25; cell++) {
        const double width = wm_fdtd_width(grid, direction, cell + 0.5);
        widths = (wm_cell_widths){fmin(widths.narrowest, width), fmax(widths.widest, width)};
    }
    return widths;
}

// The echo of a surface hardly depends on the wave beneath it, so sensing makes do with fewer cells.
static wm_status check_resolution(const wm_fdtd_plan *fields, size_t fluid, const wm_coupling_plan *plan) {
    double widest = 0;
    for (int axis = 0; axis < fields->grid.dimensions; axis++)
        widest = fmax(widest, wm_coupling_cell_widths(plan, &fields->grid, axis).widest);
    const double frequency = plan->heats ? plan->frequency : fields->waveforms->band[1];
    const double wavelength = WM_LIGHT_SPEED / (frequency * creal(csqrt(plan->at_start[fluid])));
    const double cells = wavelength / widest, wanted = plan->heats ? advised_cells : fewest_cells;
#define TOO_COARSE                                                                                           \
    "at %.4g Hz a wavelength in the liquid '%s' spans only %.1f cells; make them %.3g m or less there, or "  \
    "lower the frequency",                                                                                   \
        frequency, plan->description->sph->fluids[fluid].material->name, cells, 0.995 * wavelength / wanted
    if (plan->heats && cells < fewest_cells)
        return wm_refuse_at(fields->fdtd->spacing.where, TOO_COARSE);
    if (cells < wanted)
        wm_warn(fields->fdtd->spacing.where, TOO_COARSE);
    return WM_OK;
}

// For a sine of amplitude 1; 0 where it depends on the surroundings, or has no bound.
static double unit_power(const wm_coupling_plan *plan, const wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    if (spec->kind == WM_SOURCE_PORT)
        return wm_fdtd_available_power(&source->plan->fdtd->scene.circuit, &spec->ports);
    if (!wm_fdtd_source_is_wave(spec) || spec->kind == WM_SOURCE_TOTAL_FIELD)
        return 0;
    double power = source->type->power(source, plan->frequency);
    for (int axis = 0; spec->kind == WM_SOURCE_PLANE_WAVE && axis < source->plan->grid.dimensions; axis++)
        power *=
            axis == spec->axis ? 1 : source->plan->grid.axes[axis].max - source->plan->grid.axes[axis].min;
    return power;
}

// The first pulse stands for a sine of its amplitude, and the others for sines in the ratio of their spectra.
static double steady_amplitude(const wm_coupling_plan *plan, const wm_fdtd_plan *fields, size_t source) {
    if (plan->coupling->is_steady || source == 0)
        return fields->fdtd->sources[source].signal.amplitude;
    const int64_t steps = (int64_t)ceil(plan->coupling->fields.time.end.value / plan->time_step);
    return fields->fdtd->sources->signal.amplitude *
           cabs(wm_fdtd_waveform_spectrum(&fields->waveforms[source], plan->frequency, plan->time_step, 0,
                                          steps) /
                wm_fdtd_waveform_spectrum(fields->waveforms, plan->frequency, plan->time_step, 0, steps));
}

static wm_status find_source_power(const wm_fdtd_insides *fields, wm_coupling_plan *plan) {
    const wm_fdtd_case *fdtd = fields->plan->fdtd;
    if (fields->plan->waveforms->peak == 0)
        return wm_refuse_at(fdtd->sources->where, "'%s' has no amplitude, so it cannot heat",
                            fdtd->sources->name);
    for (size_t index = 0; index < fdtd->source_count; index++) {
        const double power = unit_power(plan, &fields->sources->items[index]);
        if (power > 0) {
            plan->source_power += power * pow(steady_amplitude(plan, fields->plan, index), 2);
            continue;
        }
        plan->source_power = 0;
        if (plan->coupling->heating != WM_HEATING_SOURCE_POWER)
            return WM_OK;
        return wm_refuse_at(
            plan->coupling->heating_where,
            "'%s' has no power of its own; drive a port, a mode, a beam or a plane wave from a "
            "whole plane, or state 'absorbed_power'",
            fdtd->sources[index].name);
    }
    return WM_OK;
}

wm_status wm_coupling_plan_make(const wm_model_context *context, const wm_fdtd_insides *fields,
                                wm_arena *arena, wm_coupling_plan *plan) {
    const wm_case *description = context->description;
    *plan = (wm_coupling_plan){.description = description,
                               .coupling = description->coupling,
                               .partitions = context->partitions,
                               .heats = description->coupling->heating != WM_HEATING_NONE,
                               .electric_count =
                                   __builtin_popcount(fields->plan->grid.components & WM_FDTD_ELECTRIC_MASK),
                               .time_step = fields->plan->grid.time_step};
    WM_TRY(choose_frequency(fields->plan, plan));
    WM_TAKE(arena, plan->materials, description->sph->fluid_count);
    WM_TAKE(arena, plan->at_start, description->sph->fluid_count);
    for (size_t fluid = 0; fluid < description->sph->fluid_count; fluid++) {
        WM_TRY(plan_material(fields->plan, fluid, plan));
        WM_TRY(check_resolution(fields->plan, fluid, plan));
    }
    return plan->heats ? find_source_power(fields, plan) : WM_OK;
}

wm_status wm_coupling_begin_source(const wm_coupling_plan *plan, wm_text *source) {
    wm_text_print(source, "#define POLES %d\n#define HEATS %d\n#define LARGEST_PERMITTIVITY REAL(%.1f)\n",
                  plan->pole_count, plan->heats, WM_LARGEST_LIQUID_PERMITTIVITY);
    wm_text_print(source, "#define SLOT_COUNT %d\n", plan->electric_count);
    WM_TRY(wm_source_append(source, "primitives/exact_sum.cl"));
    return wm_source_append(source, "coupling/lattice.cl");
}
