#include "engine/case/fdtd_skin.h"

#include <math.h>

enum { SINGLE_MODES = 2 };
// Further modes are joined in groups, each at most this many times further on than the last.
static const double group_growth = 2.5;
// A mode that decays at more than this rate in a step is a mere inductance.
static const double fastest_rate = 4;

double wm_fdtd_skin_depth(const wm_fdtd_skin *skin, double frequency) {
    return 1 / sqrt(WM_PI * frequency * WM_VACUUM_PERMEABILITY * skin->permeability * skin->conductivity);
}

void wm_fdtd_lining_add(wm_fdtd_lining *sum, wm_fdtd_lining wall) {
    if (!sum->skin)
        *sum = wall;
    else if (wall.skin)
        sum->density += wall.density * sqrt(wall.skin->permeability * sum->skin->conductivity /
                                            (sum->skin->permeability * wall.skin->conductivity));
}

double complex wm_fdtd_skin_impedance(const wm_fdtd_skin *skin, double frequency) {
    const double complex square = CMPLX(0, -2 * WM_PI * frequency * wm_fdtd_diffusion_time(skin)),
                         depth = csqrt(square);
    return (depth / ctanh(depth) - (skin->shared_lag > 0 ? 1 / (1 + skin->shared_lag * square) : 0)) /
           (skin->conductivity * skin->thickness);
}

// A slab passes x / sinh(x) of what it does at steady currents.
double wm_fdtd_passing_lag(const wm_fdtd_skin *skin, double frequency) {
    const double square = fmax(2 * WM_PI * frequency * wm_fdtd_diffusion_time(skin), 0.1);
    const double complex depth = csqrt(CMPLX(0, square));
    return sqrt(pow(cabs(csinh(depth) / depth), 2) - 1) / square;
}

// A resistor beside an inductor, whose current decays at `rate` in a step.
static void add_pole(wm_fdtd_skin_step *step, int pole, double resistance, double rate) {
    step->gains[pole] = resistance / (1 + rate / 2);
    step->rates[pole] = rate / (1 + rate / 2);
    step->resistance += step->gains[pole];
}

// With x^2 = s times the diffusion time, a slab of conductance G has the impedance x coth(x) / G, which is
// 1 / G and for each mode m the pole 2 / G x^2 / (x^2 + (m pi)^2). All weights are positive, so it is
// passive.
wm_fdtd_skin_step wm_fdtd_skin_step_of(const wm_fdtd_skin *skin, double time_step) {
    const double steady = 1 / (skin->conductivity * skin->thickness), time = wm_fdtd_diffusion_time(skin),
                 first_rate = WM_PI * WM_PI * time_step / time;
    double low = SINGLE_MODES + 0.5;
    const double high = fmax(sqrt(fastest_rate / first_rate), low);
    wm_fdtd_skin_step step = {.inductance = 2 * steady * time / (WM_PI * WM_PI * high)};
    int pole = 0;
    if (high > low * pow(group_growth, WM_FDTD_SKIN_POLES - SINGLE_MODES - 1)) {
        // The slowest modes hardly decay in a million steps.
        low = fmax(low, high / pow(group_growth, WM_FDTD_SKIN_POLES));
        step.resistance = 2 * low * steady;
    } else {
        for (; pole < SINGLE_MODES; pole++)
            add_pole(&step, pole, 2 * steady, first_rate * (pole + 1) * (pole + 1));
        if (skin->shared_lag > 0)
            add_pole(&step, pole++, steady, time_step / (skin->shared_lag * time));
        else
            step.resistance += steady;
    }
    const double width = log(high / low) / (WM_FDTD_SKIN_POLES - pole);
    for (int group = 0; pole < WM_FDTD_SKIN_POLES; pole++, group++) {
        const double mode = low * exp((group + 0.5) * width);
        add_pole(&step, pole, 2 * steady * mode * width, first_rate * mode * mode);
    }
    return step;
}

// The loss grows as the logarithm of how near to the rim the current still crowds (Lewin, IEEE Trans.
// Microwave Theory Tech. 32, 1984, 717). `square` is that of the face's field in the lattice's solution for a
// half plane.
double wm_fdtd_rim_density(double open, double width, double height, double thickness) {
    const double aspect = height / width, square = WM_PI / 4 * pow(1 + aspect * aspect / 2, -0.43),
                 faces = thickness < 0.999 * height ? 1 : 1 + thickness / height;
    const double crowding = log(width / thickness);
    return (open * open * fmax(crowding / 2 - 0.2, 0) / square +
            0.12 * (1 - open) * (1 - open) * fmax(crowding, 0)) /
           (height * faces);
}
