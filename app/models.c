#include "app/models.h"

const wm_model_wiring wm_models[] = {
    {0},
};

wm_status wm_models_create(const wm_model_wiring *models, const wm_case *description,
                           const wm_partitions *partitions, wm_simulation *simulation) {
    for (const wm_model_wiring *model = models; model->type; model++) {
        if (!model->applies(description))
            continue;
        wm_scheme scheme = {0};
        WM_TRY(model->plan(description, &scheme));
        return wm_simulation_create(model->type, &scheme, description, partitions, simulation);
    }
    return wm_refuse_at((wm_location){.file = description->files[0].name}, "no model can run this case");
}
