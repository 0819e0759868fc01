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

bool wm_scheme_keeps_rates(const wm_scheme *scheme, int stage) {
    for (int later = stage + 1; later < scheme->stage_count; later++)
        if (scheme->stages[later].weights[stage] != 0 || scheme->stages[later].drift_weights[stage] != 0)
            return true;
    return false;
}
