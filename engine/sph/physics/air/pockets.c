// Boyle's law for each pocket.
#include "engine/sph/physics/air/air.h"
#include "engine/sph/step/step.h"

#include <math.h>

// As in kernels/sph/physics/air/air.cl. Areas are in faces of a cell and point out of the air; speeds are
// over the sound speed.
enum {
    BORDER_AREA,
    BORDER_FLUX,
    BORDER_SHORE,
    BORDER_PRESSURE,
    BORDER_VECTOR,
    BORDER_MOTION = BORDER_VECTOR + 3,
    BORDER_SUMS = BORDER_MOTION + 3
};

static const double atmosphere = 101325;
// The time step resolves no stiffer spring than this share of a layer of liquid, nor a stronger damper than
// this share of its impedance.
static const double most_stiffness = 0.25, damping = 0.2;

wm_status wm_air_press(wm_sph *sph) {
    const wm_sph_air *air = wm_air_of(sph);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *pressures;
    // The halo rows are pressed too, which saves an exchange.
    WM_TRY(wm_sph_await_halo(sph));
    WM_TAKE(&arena, pressures, air->pockets.count + 1);
    for (size_t index = 0; index < air->pockets.count; index++)
        pressures[index + 1] = air->pockets.items[index].pushing;
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_air_subdomain *own = &air->subdomains[sub - sph->subdomains];
        const size_t walls = sph->description->sph->body_count > 0 ? sub->sets[WM_WALL].count : 0;
        WM_TRY(wm_buffer_reserve(own->pressures, air->pockets.count + 1, 0));
        WM_TRY(wm_sph_write_reals(own->pressures, pressures, air->pockets.count + 1));
        WM_TRY(WM_SPH_RUN(&sub->sets[WM_FLUID], own->program, "press", sub->sets[WM_FLUID].count + walls,
                          WM_UNSIGNED("wall_count", walls), WM_BUFFER("pressures", own->pressures)));
    }
    return WM_OK;
}

static wm_status sum_borders(wm_sph *sph, size_t count, wm_exact_sum *sums, wm_exact_sum *incoming) {
    const wm_sph_air *air = wm_air_of(sph);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_air_subdomain *own = &air->subdomains[sub - sph->subdomains];
        const wm_sph_particles *fluid = &sub->sets[WM_FLUID];
        const size_t walls = sph->description->sph->body_count > 0 ? sub->sets[WM_WALL].count : 0;
        WM_TRY(wm_buffer_reserve(own->sums, count * WM_EXACT_SUM_WORDS, 0));
        WM_TRY(wm_buffer_zero(own->sums, 0, count * WM_EXACT_SUM_WORDS));
        WM_TRY(WM_SPH_RUN(fluid, own->program, "sum_borders", fluid->count + walls,
                          WM_UNSIGNED("wall_count", walls), WM_BUFFER("samples", own->sums)));
        WM_TRY(wm_buffer_read(own->sums, 0, count * WM_EXACT_SUM_WORDS, incoming));
        for (size_t index = 0; index < count; index++)
            wm_exact_sum_merge(&sums[index], &incoming[index]);
    }
    return wm_ranks_reduce(sph->ranks, sums, count * WM_EXACT_SUM_WORDS, WM_I64, WM_SUM);
}

// By default the surface under a pocket starts at 0, though the liquid under the rim beside it may not.
static bool has_given_pressure(const wm_sph_case *description) {
    bool is_given = false;
    for (size_t index = 0; index < description->fluid_count; index++)
        is_given |= description->fluids[index].pressure || description->fluids[index].particles;
    return is_given;
}

// The border never quite closes, so its motion counts from its mean; a pocket that is carried along keeps its
// volume.
static void compress(const wm_sph *sph, const wm_exact_sum *sums, double step_size, wm_air_pocket *pocket) {
    const wm_sph_constants *k = &sph->constants;
    const double faces = wm_exact_sum_value(&sums[BORDER_AREA]), face = sph->lattice.volume / k->spacing;
    if (!(faces > 1))
        return;
    // Air starts at the pressure of the liquid's surface.
    if (step_size == 0 && has_given_pressure(sph->description->sph) &&
        wm_exact_sum_value(&sums[BORDER_SHORE]) > 0)
        pocket->pressure =
            wm_exact_sum_value(&sums[BORDER_PRESSURE]) / wm_exact_sum_value(&sums[BORDER_SHORE]);
    double flux = wm_exact_sum_value(&sums[BORDER_FLUX]);
    for (int axis = 0; axis < 3; axis++)
        flux -= wm_exact_sum_value(&sums[BORDER_VECTOR + axis]) *
                wm_exact_sum_value(&sums[BORDER_MOTION + axis]) / faces;
    const double speed = flux / faces * k->sound_speed, impedance = k->rest_density * k->sound_speed;
    const double stiffness = fmin(fmax(atmosphere + pocket->pressure, 0) * faces * face / pocket->volume,
                                  most_stiffness * impedance * k->sound_speed / k->spacing);
    pocket->pressure -= stiffness * speed * step_size;
    pocket->volume = fmax(pocket->volume + faces * face * speed * step_size, sph->lattice.volume);
    pocket->pushing = pocket->pressure - damping * impedance * speed;
}

wm_status wm_air_compress(wm_sph *sph, int stage, bool ends_step) {
    const wm_sph_air *air = wm_air_of(sph);
    (void)ends_step;
    if (stage != 0 || air->pockets.count == 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const size_t count = air->pockets.count * BORDER_SUMS;
    wm_exact_sum *sums;
    WM_TAKE(&arena, sums, 2 * count);
    WM_TRY(sum_borders(sph, count, sums, sums + count));
    for (size_t index = 0; index < air->pockets.count; index++)
        compress(sph, sums + index * BORDER_SUMS, sph->constants.step_size, &air->pockets.items[index]);
    return wm_air_press(sph);
}
