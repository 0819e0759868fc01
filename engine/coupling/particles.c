#include "engine/coupling/particles.h"

#include "engine/util/exact_sum.h"

// As lattice_frame in kernels/coupling/particles.cl.
typedef struct frame_numbers {
    double origin[3], spacing[3];
    double lit_low[3], lit_high[3];
    double volume, time;
} frame_numbers;

static wm_status print_value(const char *channel, const wm_expression *expression, double value,
                             wm_text *code, wm_numbers *constants) {
    wm_text_print(code, " liquid[%s] = ", channel);
    if (expression) {
        WM_TRY(wm_expression_emit(expression, code, constants));
    } else {
        wm_text_print(code, "constants[%zu]", constants->count);
        WM_APPEND(constants, value);
    }
    wm_text_print(code, ";");
    return WM_OK;
}

static wm_status write_program(const wm_coupling_plan *plan, wm_text *code, wm_numbers *constants) {
    for (const wm_liquid_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++) {
        WM_APPEND(constants, pole->rate);
        WM_APPEND(constants, pole->real);
        WM_APPEND(constants, pole->imaginary);
    }
    wm_text_print(code, "#define HAS_HEAT %d\n#define SET_MATERIAL", plan->description->sph->heat != NULL);
    for (size_t fluid = 0; fluid < plan->description->sph->fluid_count; fluid++) {
        const wm_liquid_material *material = &plan->materials[fluid];
        const wm_liquid_optics *optics = &plan->coupling->optics[fluid];
        wm_text_print(code, " if (fluid == %zu) {", fluid);
        WM_TRY(print_value("SUSCEPTIBILITY", optics->permittivity, creal(material->rest), code, constants));
        WM_TRY(print_value("CONDUCTION", optics->loss_factor, cimag(material->rest), code, constants));
        for (int pole = 0; pole < plan->pole_count; pole++) {
            wm_text_print(code, " liquid[FIRST_POLE + %d] = constants[%zu];", pole, constants->count);
            WM_APPEND(constants, material->strengths[pole]);
        }
        wm_text_print(code, " liquid[SUSCEPTIBILITY] -= 1; }");
    }
    wm_text_print(code, "\n");
    WM_TRY(wm_coupling_begin_source(plan, code));
    return wm_source_append(code, "coupling/particles.cl");
}

static wm_status open_parts(wm_liquid *liquid) {
    const wm_sph *sph = liquid->sph;
    const wm_type precision = sph->description->precision;
    WM_SCOPED(wm_text_free) wm_text code = {0};
    WM_SCOPED(wm_list_free) wm_numbers constants = {0};
    WM_TRY(write_program(liquid->lattice->plan, &code, &constants));
    for (int local = 0; local < sph->subdomain_count; local++) {
        wm_device *device = sph->subdomains[local].device;
        WM_TRY(wm_sph_build_scalar_program(&sph->subdomains[local].sets[WM_FLUID], "coupling of particles",
                                           &code, &liquid->programs[local]));
        WM_TRY(wm_buffer_create(device, "constants", precision, constants.count, &liquid->constants[local]));
        WM_TRY(wm_fdtd_write_reals(liquid->constants[local], 0, constants.count, constants.items));
        WM_TRY(wm_buffer_create(device, "coupling fault", WM_U32, 1, &liquid->faults[local]));
        WM_TRY(wm_buffer_zero(liquid->faults[local], 0, 1));
        WM_TRY(wm_buffer_create(device, "total heating", WM_U64, WM_EXACT_SUM_WORDS, &liquid->totals[local]));
        WM_TRY(wm_buffer_zero(liquid->totals[local], 0, WM_EXACT_SUM_WORDS));
    }
    return WM_OK;
}

wm_status wm_liquid_open(const wm_lattice *lattice, const wm_sph *sph, const wm_fdtd_box *lit,
                         wm_arena *arena, wm_liquid *liquid) {
    *liquid = (wm_liquid){.lattice = lattice, .sph = sph, .lit = *lit};
    WM_TAKE(arena, liquid->patches.boxes, sph->context.partitions->count);
    WM_TAKE(arena, liquid->programs, sph->subdomain_count);
    WM_TAKE(arena, liquid->constants, 3 * sph->subdomain_count);
    liquid->faults = liquid->constants + sph->subdomain_count;
    liquid->totals = liquid->faults + sph->subdomain_count;
    WM_TRY(open_parts(liquid));
    return wm_patches_open(lattice, arena, &liquid->patches);
}

void wm_liquid_close(wm_liquid *liquid) {
    for (int index = 0; liquid->constants && index < 3 * liquid->sph->subdomain_count; index++)
        wm_buffer_destroy(liquid->constants[index]);
    wm_patches_close(liquid->lattice, &liquid->patches);
}

// A partition's particles and its halo lie within the skin of its cells and of those around them.
static wm_fdtd_box patch_around(const wm_liquid *liquid, const wm_cell_box *cells) {
    const wm_sph_lattice *sites = &liquid->sph->lattice;
    wm_fdtd_box box = {.end = {1, 1, 1}};
    for (int axis = 0; axis < wm_fdtd_axis_count(sites->dimensions); axis++) {
        if (cells->low[axis] >= cells->high[axis])
            return (wm_fdtd_box){0};
        const double reach = WM_SPH_CUTOFF_CELLS * sites->cell_size[axis] + sites->skin,
                     spacing = liquid->lattice->spacing[axis];
        wm_lattice_cover(liquid->lattice, axis,
                         (cells->low[axis] * sites->cell_size[axis] - sites->margin[axis] - reach) / spacing,
                         (cells->high[axis] * sites->cell_size[axis] - sites->margin[axis] + reach) / spacing,
                         &box);
    }
    const wm_fdtd_box lit = wm_fdtd_box_overlap(&box, &liquid->lit);
    return wm_fdtd_box_count(&lit) > 0 ? lit : (wm_fdtd_box){0};
}

static frame_numbers frame_of(const wm_liquid *liquid) {
    const wm_lattice *lattice = liquid->lattice;
    const wm_coupled_side *fields = &lattice->plan->coupling->fields;
    frame_numbers frame = {.volume = liquid->sph->lattice.volume / lattice->volume,
                           .time = liquid->sph->context.clock->time};
    for (int axis = 0; axis < 3; axis++) {
        const double rounding = 1e-3;
        frame.origin[axis] = lattice->origin[axis];
        frame.spacing[axis] = lattice->spacing[axis];
        frame.lit_low[axis] =
            (fields->domain_min[axis] - lattice->origin[axis]) / lattice->spacing[axis] - rounding;
        frame.lit_high[axis] =
            (fields->domain_max[axis] - lattice->origin[axis]) / lattice->spacing[axis] + rounding;
    }
    return frame;
}

static wm_status run_on_particles(const wm_liquid *liquid, int local, const char *kernel, wm_range range,
                                  wm_argument result) {
    const wm_sph *sph = liquid->sph;
    const wm_sph_case *description = sph->description->sph;
    const wm_sph_particles *fluid = &sph->subdomains[local].sets[WM_FLUID];
    const wm_lattice_patch patch = wm_lattice_patch_of(liquid->lattice, &liquid->patches, local);
    const frame_numbers frame = frame_of(liquid);
    double packed[sizeof frame / sizeof(double)];
    const size_t packed_size =
        wm_sph_store_reals(packed, sph->description->precision, (const double *)&frame, WM_COUNT(packed));
    const uint64_t limit = wm_sph_id_limit(sph->description, &sph->lattice);
    const uint64_t ids[2] = {limit,
                             limit / (description->fluid_count + wm_sph_solid_count(sph->description))};
    const unsigned open_sides = wm_sph_sides_of_kind(description, WM_SIDE_OPEN) |
                                wm_sph_sides_of_kind(description, WM_SIDE_INLET) |
                                wm_sph_sides_of_kind(description, WM_SIDE_OUTLET);
    const wm_argument arguments[] = {WM_VALUE("frame", packed, packed_size),
                                     WM_VALUE("patch", &patch, sizeof patch),
                                     WM_UNSIGNED("open_sides", open_sides),
                                     WM_VALUE("ids", ids, sizeof ids),
                                     WM_BUFFER("constants", liquid->constants[local]),
                                     WM_BUFFER("sums", liquid->patches.parts[local].sums),
                                     result};
    return wm_sph_launch(fluid, liquid->programs[local], kernel, range, arguments, WM_COUNT(arguments));
}

static wm_status check_faults(const wm_liquid *liquid) {
    const wm_coupling_plan *plan = liquid->lattice->plan;
    int32_t faulty = 0;
    for (int local = 0; local < liquid->sph->subdomain_count; local++) {
        uint32_t own = 0;
        WM_TRY(wm_buffer_read(liquid->faults[local], 0, 1, &own));
        faulty = WM_MAX(faulty, (int32_t)own);
    }
    WM_TRY(wm_ranks_reduce(liquid->sph->ranks, &faulty, 1, WM_I32, WM_MAXIMUM));
    if (faulty == 0)
        return WM_OK;
    wm_error_set(
        plan->coupling->optics[faulty - 1].where,
        "at t = %g s some of the liquid '%s' has a permittivity below 1, a negative loss factor, or no "
        "value for them; limit the expressions with min and max",
        liquid->sph->context.clock->time, plan->description->sph->fluids[faulty - 1].material->name);
    return WM_FAILED;
}

wm_status wm_liquid_deposit(wm_liquid *liquid) {
    const wm_sph *sph = liquid->sph;
    for (int partition = 0; partition < sph->context.partitions->count; partition++)
        liquid->patches.boxes[partition] = patch_around(liquid, &sph->boxes[partition]);
    WM_TRY(wm_patches_clear(liquid->lattice, &liquid->patches, wm_liquid_channels(liquid->lattice->plan)));
    for (int local = 0; local < sph->subdomain_count; local++)
        WM_TRY(run_on_particles(liquid, local, "transfer_particles",
                                wm_range_of(sph->subdomains[local].sets[WM_FLUID].count),
                                WM_BUFFER("fault", liquid->faults[local])));
    return check_faults(liquid);
}

wm_status wm_liquid_heat(wm_liquid *liquid, double *power) {
    const wm_sph *sph = liquid->sph;
    for (int local = 0; local < sph->subdomain_count; local++)
        WM_TRY(run_on_particles(
            liquid, local, "transfer_heating",
            wm_summing_range(sph->subdomains[local].device, sph->subdomains[local].sets[WM_FLUID].count),
            WM_BUFFER("total", liquid->totals[local])));
    double total = 0;
    WM_TRY(wm_fdtd_total(sph->ranks, liquid->totals, sph->subdomain_count, 1, &total));
    *power = total > 0 ? *power : 0;
    for (int local = 0; total > 0 && local < sph->subdomain_count; local++) {
        const wm_sph_particles *fluid = &sph->subdomains[local].sets[WM_FLUID];
        WM_COUPLING_RUN(liquid->programs[local], "transfer_heating_scale", wm_range_of(fluid->count),
                        WM_UNSIGNED("count", fluid->count), WM_BUFFER("halo_fields", fluid->current),
                        WM_REAL("factor", *power / (total * sph->lattice.volume)));
    }
    return WM_OK;
}
