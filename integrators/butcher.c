// Any explicit Runge-Kutta scheme, from the tableau in the case file.
#include "integrators/integrators.h"

const wm_integrator wm_integrator_butcher = {"butcher", wm_scheme_from_tableau};
