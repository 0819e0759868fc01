#include "engine/sph/setup/outlets.h"

#include "engine/sph/setup/fit/stages.h"
#include "engine/sph/setup/sites.h"

static bool has_air_beside(const wm_sph_fit *fit, const int64_t site[3], int normal) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    for (int side = 0; side < 6 && side < 2 * lattice->dimensions; side++) {
        int64_t next[3] = {site[0], site[1], site[2]};
        next[side / 2] += side % 2 ? 1 : -1;
        const wm_point centre = wm_sph_cell_centre(lattice, next);
        const bool is_air = wm_sph_is_in_domain(lattice, next)
                                ? wm_sph_fluid_at(sph, centre.at) == WM_SPH_NOTHING
                                : lattice->sides[side / 2][side % 2] == WM_SIDE_OPEN;
        if (side / 2 != normal && is_air &&
            !wm_sph_is_blocked(sph, wm_sph_cell_centre(lattice, site).at, centre.at))
            return true;
    }
    return false;
}

bool wm_sph_outlet_runs_full(const wm_sph_fit *fit, int axis, int end, double top[3]) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    double gravity[3], least_depth = INFINITY;
    wm_sph_central_gravity(fit->description, 0, gravity);
    int64_t site[3];
    site[axis] = end * (lattice->sites[axis] - 1);
    for (site[second] = 0; site[second] < lattice->sites[second]; site[second]++)
        for (site[first] = 0; site[first] < lattice->sites[first]; site[first]++) {
            const wm_point centre = wm_sph_cell_centre(lattice, site);
            if (wm_sph_fluid_at(sph, centre.at) == WM_SPH_NOTHING ||
                wm_sph_body_at(sph, centre.at) != WM_SPH_NOTHING)
                continue;
            if (has_air_beside(fit, site, axis))
                return false;
            const bool is_highest = wm_dot(gravity, centre.at) < least_depth;
            least_depth = fmin(least_depth, wm_dot(gravity, centre.at));
            for (int along = 0; is_highest && along < 3; along++)
                top[along] =
                    lattice->step[along] * (double)(site[along] + (along == axis ? end : gravity[along] < 0));
        }
    return isfinite(least_depth);
}
