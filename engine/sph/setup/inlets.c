#include "engine/sph/setup/inlets.h"

#include "engine/sph/setup/fit/stages.h"

// The profile's shape, from times that do not depend on when the run ends.
static double inflow_at(const wm_sph_fit *fit, int axis, int end, const double point[3]) {
    const wm_sph_case *sph = fit->description->sph;
    const wm_sph_fluid *fluid = &sph->fluids[sph->sides[axis][end].fluid];
    const wm_sph_lattice *lattice = &fit->lattice;
    double at_side[3] = {point[0], point[1], point[2]}, sum = 0;
    at_side[axis] = lattice->domain_min[axis] + end * (double)lattice->sites[axis] * lattice->step[axis];
    if (fluid->shape.condition && wm_expression_value(fluid->shape.condition, at_side, 0) == 0)
        return 0;
    for (int decade = -3; decade <= 2; decade++)
        sum += fmax(
            (end ? -1 : 1) * wm_expression_value(fluid->velocity[axis], at_side, 1.37 * pow(10, decade)), 0);
    return sum;
}

double wm_sph_inlet_share(const wm_sph_fit *fit, int axis, int end) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    double drawn = 0, lined = 0;
    int64_t site[3];
    site[axis] = end * (lattice->sites[axis] - 1);
    for (site[second] = 0; sph->body_count > 0 && site[second] < lattice->sites[second]; site[second]++)
        for (site[first] = 0; site[first] < lattice->sites[first]; site[first]++) {
            const wm_point centre = wm_sph_cell_centre(lattice, site);
            const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, site);
            const double line =
                wm_sph_body_at(sph, centre.at) == WM_SPH_NOTHING ? inflow_at(fit, axis, end, centre.at) : 0;
            double open = 0;
            bool has_body = cut && cut->facet_count > 0;
            for (uint32_t index = 0; cut && index < cut->part_count; index++) {
                const wm_sph_part *part = &fit->parts.items[cut->first_part + index];
                const bool is_solid = part->owner >= (int32_t)sph->fluid_count;
                has_body |= is_solid;
                open += is_solid ? 0 : part->share * inflow_at(fit, axis, end, part->centre);
            }
            lined += line;
            drawn += has_body ? open : line;
        }
    return lined > 0 && isfinite(drawn / lined) ? drawn / lined : 1;
}
