#include "engine/sph/step/stepping.h"

#include "engine/sph/particles/rebuild.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/probes/probes.h"
#include "engine/sph/step/passes.h"
#include "engine/sph/step/reductions.h"

static wm_status advance(wm_sph *sph, const wm_stage *stage, int index, bool ends_step, double step_size) {
    WM_TRY(wm_sph_bodies_gather(sph, index));
    WM_TRY(wm_sph_advance(sph, stage, index, ends_step, step_size));
    return wm_sph_bodies_advance(sph, index, ends_step);
}

static void plan_step(wm_sph *sph) {
    wm_sph_control_plan(&sph->control, sph->description, &sph->lattice, &sph->numbers);
    wm_sph_bodies_limit_step(sph);
}

// A step of length zero runs the calcs that follow an advance, and reports speed and acceleration. The second
// one sees the pressures that the first has published.
wm_status wm_sph_begin(wm_sph *sph) {
    static const wm_stage standstill = {0};
    WM_TRY(wm_sph_bodies_start(sph));
    WM_TRY(wm_sph_prepare(sph));
    for (int round = 0; round < 2; round++) {
        WM_TRY(wm_sph_bodies_drive(sph, &standstill, 1, 0));
        WM_TRY(advance(sph, &standstill, 0, true, 0));
        WM_TRY(wm_sph_pass_reports_along(sph, 0));
        WM_TRY(wm_sph_prepare(sph));
    }
    WM_TRY(wm_sph_take_report(sph));
    plan_step(sph);
    return wm_sph_probes_sample(sph);
}

wm_status wm_sph_step(wm_sph *sph) {
    const wm_scheme *scheme = sph->context.scheme;
    wm_clock *clock = sph->context.clock;
    wm_sph_control *control = &sph->control;
    const double size = control->step_size;
    WM_TRY(wm_sph_bodies_drive(sph, scheme->stages, scheme->stage_count, size));
    for (int index = 0; index < scheme->stage_count; index++) {
        const bool ends_step = index + 1 == scheme->stage_count;
        WM_TRY(advance(sph, &scheme->stages[index], index, ends_step, size));
        if (ends_step)
            break;
        wm_sph_set_time(sph, clock->time + size * scheme->stages[index].reach);
        WM_TRY(wm_sph_prepare(sph));
    }
    WM_TRY(wm_sph_pass_reports_along(sph, clock->step + 1));
    clock->step++;
    clock->time = sph->description->time.step.given ? (double)clock->step * size : clock->time + size;
    clock->last_step_size = size;
    wm_sph_set_time(sph, clock->time);

    plan_step(sph);
    if (wm_sph_control_needs_rebuild(control, size, &sph->numbers)) {
        control->rebuilt_at = clock->step;
        WM_TRY(wm_sph_rebuild(sph));
    }
    WM_TRY(wm_sph_prepare(sph));
    return wm_sph_probes_sample(sph);
}
