#include "engine/core/integrator.h"

// The row of the tableau that gives the values after the stage's evaluation.
static const double *row_after(const wm_integrator_case *tableau, int stage) {
    return stage + 1 < tableau->stages ? tableau->a[stage + 1] : tableau->b;
}

void wm_scheme_from_tableau(const wm_integrator_case *tableau, wm_scheme *scheme) {
    *scheme = (wm_scheme){.name = tableau->name, .stage_count = tableau->stages};
    for (int index = 0; index < tableau->stages; index++) {
        wm_stage *stage = &scheme->stages[index];
        const double *row = row_after(tableau, index);
        for (int rate = 0; rate <= index; rate++) {
            stage->weights[rate] = row[rate];
            stage->reach += row[rate];
            // The position's rate at stage `rate` is that stage's velocity, itself a sum of earlier rates.
            for (int earlier = 0; earlier < rate; earlier++)
                stage->drift_weights[earlier] += row[rate] * tableau->a[rate][earlier];
        }
    }
    scheme->stages[tableau->stages - 1].reach = 1;
}

int wm_scheme_kept_stages(const wm_scheme *scheme) {
    int count = 0;
    for (int stage = 0; stage < scheme->stage_count; stage++)
        for (int earlier = count; earlier < stage; earlier++)
            if (scheme->stages[stage].weights[earlier] != 0 ||
                scheme->stages[stage].drift_weights[earlier] != 0)
                count = earlier + 1;
    return count;
}
