#include "app/process/models.h"

#include "engine/coupling/model.h"
#include "engine/fdtd/model.h"
#include "engine/sph/model.h"
#include "integrators/integrators.h"
#include "io/report/probes/measured.h"

static bool has_particles(const wm_case *description) {
    return description->sph != NULL;
}

static wm_status plan_particles(const wm_case *description, wm_scheme *scheme) {
    return wm_integrator_plan(&description->sph->integrator, scheme);
}

static bool has_fields(const wm_case *description) {
    return description->fdtd != NULL;
}

static wm_status plan_fields(const wm_case *description, wm_scheme *scheme) {
    (void)description;
    wm_integrator_yee.plan(NULL, scheme);
    return WM_OK;
}

static bool has_both(const wm_case *description) {
    return description->coupling != NULL;
}

static wm_status plan_both(const wm_case *description, wm_scheme *schemes) {
    WM_TRY(plan_particles(description, &schemes[0]));
    return plan_fields(description, &schemes[1]);
}

const wm_model_wiring wm_models[] = {
    {&wm_coupled_model, has_both, plan_both},
    {&wm_sph_model, has_particles, plan_particles},
    {&wm_fdtd_model, has_fields, plan_fields},
    {0},
};

wm_status wm_models_create(const wm_model_wiring *models, const wm_case *description,
                           const wm_partitions *partitions, wm_simulation *simulation) {
    for (const wm_model_wiring *model = models; model->type; model++) {
        if (!model->applies(description))
            continue;
        wm_scheme schemes[WM_MOST_SCHEMES] = {0};
        WM_TRY(model->plan(description, schemes));
        WM_TRY(wm_simulation_create(model->type, schemes, description, partitions, simulation));
        return wm_measured_check(description, &simulation->probes);
    }
    return wm_refuse_at((wm_location){.file = description->files[0].name}, "no model can run this case");
}
