#include "engine/fdtd/circuits/branch.h"

#include <math.h>

// Below this share of its current kept in a step, one pole of second order would lose digits.
static const double least_retained = 0.05;
// An inductor that resonates this many radians into a step has no effect that the steps can hold.
static const double fastest_turn = 200;
// The skin effect's modes are joined in groups, each this many times further on than the last.
static const double group_growth = 1.4;

static wm_fdtd_recurrence relaxation_of(double strength, double relaxation_time, double time_step) {
    const double rate = time_step / (2 * relaxation_time + time_step);
    return (wm_fdtd_recurrence){0, strength * rate, 2 * rate, strength * rate};
}

// Drude and Lorentz poles take central differences, and Debye poles the trapezoidal rule.
wm_fdtd_recurrence wm_fdtd_recurrence_of(const wm_pole *pole, double time_step) {
    if (pole->kind == WM_POLE_DEBYE)
        return relaxation_of(pole->strength, pole->relaxation_time, time_step);
    const double turn = 2 * WM_PI * pole->frequency * time_step, friction = WM_PI * pole->damping * time_step;
    const double stiffness = turn * turn / (1 + friction);
    return (wm_fdtd_recurrence){(1 - friction) / (1 + friction), pole->strength * stiffness,
                                pole->kind == WM_POLE_LORENTZ ? stiffness : 0, 0};
}

// Across a Drude pole the resistor is a conductivity. With a Lorentz pole it makes the susceptibility
//   strength (w0^2 + g s) / (w0^2 + (damping + g) s + s^2),
// which in central differences is a constant and one pole.
wm_fdtd_branch_step wm_fdtd_damped_step_of(const wm_optics *optics, const wm_pole *pole,
                                           wm_fdtd_pole_damping damping, double time_step) {
    const double most_friction = 0.5, own = WM_PI * pole->damping * time_step,
                 across = WM_PI * damping.parallel * time_step,
                 friction = pole->kind == WM_POLE_LORENTZ ? fmax(fmin(across, most_friction - own), 0) : 0;
    wm_pole damped = *pole;
    damped.damping += damping.series + friction / (WM_PI * time_step);
    wm_fdtd_branch_step step = {.pole_count = 1, .poles = {wm_fdtd_recurrence_of(&damped, time_step)}};
    step.conduction = pole->kind == WM_POLE_DRUDE ? optics->permittivity * across : 0;
    if (friction > 0) {
        wm_fdtd_recurrence *recurrence = step.poles;
        const double gain = pole->strength * friction / (1 + own + friction);
        step.instant = -gain / recurrence->retained;
        recurrence->immediate = gain - step.instant;
        recurrence->drive += step.instant * (1 + recurrence->retained - recurrence->restoring) +
                             recurrence->immediate * recurrence->retained;
    }
    return step;
}

bool wm_fdtd_branch_has_poles(const wm_fdtd_branch *branch) {
    return branch->inductance > 0 || (branch->resistance > 0 && branch->elastance > 0);
}

// The branch as two relaxations, of which the slower becomes conduction if there is no capacitor. Near
// critical damping they would cancel, so the inductance gives way; it then acts within about a step.
static wm_fdtd_branch_step overdamped_step(const wm_fdtd_branch *branch, double inductance,
                                           double time_step) {
    const double resistance = branch->resistance, elastance = branch->elastance;
    wm_fdtd_branch_step step = {0};
    if (resistance == 0) {
        step.instant = 1 / (elastance * WM_VACUUM_PERMITTIVITY);
        return step;
    }
    const double coupling = fmin(inductance * elastance / (resistance * resistance), 0.2);
    const double spread = sqrt(1 - 4 * coupling), scale = 1 / (resistance * spread * WM_VACUUM_PERMITTIVITY);
    double fast = inductance / resistance;
    if (elastance > 0) {
        const double slow = resistance / elastance * (1 + spread) / 2;
        fast = resistance / elastance * 2 * coupling / (1 + spread);
        step.poles[step.pole_count++] = relaxation_of(scale * slow, slow, time_step);
    } else {
        step.conduction = scale * time_step / 2;
    }
    if (fast > 0)
        step.poles[step.pole_count++] = relaxation_of(-scale * fast, fast, time_step);
    return step;
}

// With u the delay by a step, the trapezoidal rule makes the susceptibility
//   gain (1 + u)^2 / (1 - (1 + retained - restoring) u + retained u^2),
// which is a constant and one pole.
wm_fdtd_branch_step wm_fdtd_branch_step_of(const wm_fdtd_branch *branch, double time_step) {
    const double inductance = branch->inductance, half = time_step / 2;
    const double friction = branch->resistance * half, stiffness = branch->elastance * half * half;
    if (inductance == 0 || 4 * stiffness > fastest_turn * fastest_turn * inductance)
        return overdamped_step(branch, 0, time_step);
    const double sum = inductance + friction + stiffness, retained = 1 - 2 * friction / sum;
    if (retained < least_retained)
        return overdamped_step(branch, inductance, time_step);
    const double gain = half * half / (sum * WM_VACUUM_PERMITTIVITY), restoring = 4 * stiffness / sum;
    const double instant = gain / retained, immediate = gain - instant;
    const double drive = 2 * gain + instant * (1 + retained - restoring) + immediate * retained;
    return (wm_fdtd_branch_step){instant, 0, 1, {{retained, drive, restoring, immediate}}};
}

double complex wm_fdtd_branch_susceptibility(const wm_fdtd_branch *branch, double frequency) {
    const double angular = 2 * WM_PI * frequency;
    return 1 / (WM_VACUUM_PERMITTIVITY * CMPLX(branch->elastance - angular * angular * branch->inductance,
                                               -angular * branch->resistance));
}

int wm_fdtd_branches_of_element(const wm_fdtd_lumped *element,
                                wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]) {
    const double elastance = element->capacitance > 0 ? 1 / element->capacitance : 0;
    if (element->in_series) {
        branches[0] = (wm_fdtd_branch){element->resistance, element->inductance, elastance};
        return 1;
    }
    int count = 0;
    if (element->resistance > 0)
        branches[count++] = (wm_fdtd_branch){.resistance = element->resistance};
    if (element->inductance > 0)
        branches[count++] = (wm_fdtd_branch){.inductance = element->inductance};
    if (elastance > 0)
        branches[count++] = (wm_fdtd_branch){.elastance = elastance};
    return count;
}

// A metal's admittance in partial fractions. Each mode has a share of the steady conductance, and all have
// one inductance.
typedef struct modes {
    double conductance, inductance;
    bool is_round;
} modes;

// They lie at the zeros of the cosine, or at those of J0, which Newton's method takes from McMahon's guess.
static double share_of_mode(modes metal, int mode) {
    double zero = WM_PI * (mode + (metal.is_round ? 0.75 : 0.5));
    for (int round = 0; metal.is_round && round < 3; round++)
        zero += j0(zero) / j1(zero);
    return (metal.is_round ? 4 : 2) / (zero * zero);
}

// What is too fast to matter is one resistor.
static int branches_of_modes(modes metal, double shortest, wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]) {
    double left = 1;
    int count = 0;
    for (int first = 0; count + 1 < WM_FDTD_MOST_BRANCHES;) {
        const int end = WM_MAX(first + 1, (int)(first * group_growth));
        double share = 0;
        for (int mode = first; mode < end; mode++)
            share += share_of_mode(metal, mode);
        const wm_fdtd_branch group = {1 / (share * metal.conductance), metal.inductance / (end - first), 0};
        if (group.inductance < shortest * group.resistance)
            break;
        branches[count++] = group;
        left -= share;
        first = end;
    }
    branches[count] = (wm_fdtd_branch){.resistance = 1 / (left * metal.conductance)};
    return count + 1;
}

// A slab with the same field on both faces has the admittance G tanh(q) / q, with q half its thickness times
// the wave number in the metal.
int wm_fdtd_branches_of_sheet(const wm_fdtd_sheet *sheet, double shortest,
                              wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]) {
    const double inductance = sheet->permeability * WM_VACUUM_PERMEABILITY * sheet->thickness / 8;
    return branches_of_modes((modes){sheet->conductance, inductance, false}, shortest, branches);
}

// A round wire has the admittance 2 G I1(q) / (q I0(q)), with q its radius times that wave number.
int wm_fdtd_branches_of_wire(const wm_fdtd_wire *wire, double shortest,
                             wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]) {
    const double conductance = wire->metal->conductivity * WM_PI * wire->radius.value * wire->radius.value;
    return branches_of_modes(
        (modes){conductance, wire->metal->permeability * WM_VACUUM_PERMEABILITY / (4 * WM_PI), true},
        shortest, branches);
}
