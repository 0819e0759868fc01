#include "engine/sph/physics/bodies/waves.h"

#include <math.h>

enum { LOCAL_MODES = 200 };

// The band of a spectrum over its peak frequency. It holds all but a hundredth of the energy.
static const double lowest_share = 0.6, highest_share = 3;
// The phases, in radians at the period, that return an absorbing paddle to its place and smooth its gauge.
static const double least_recentring = 0.1, least_lag = 0.1, most_lag = 1;
// The paddle makes a solitary wave between these values of k (x - c t), where it has 0.2% of its height.
static const double solitary_reach = 3.8;
// A focused group lasts about so many periods before and after its middle.
static const double group_periods = 2;

// Solves w^2 = g k tanh(k h) by Newton's method.
static double wave_number(const wm_paddle *paddle, double frequency) {
    const double deep = frequency * frequency * paddle->depth / paddle->gravity;
    double kh = deep / sqrt(tanh(deep));
    for (int round = 0; round < 8; round++)
        kh -= (kh * tanh(kh) - deep) / (tanh(kh) + kh * (1 - tanh(kh) * tanh(kh)));
    return kh / paddle->depth;
}

// How far above the bed the paddle begins to move.
static double foot_height(const wm_paddle *paddle) {
    return fmax(paddle->depth - paddle->arm, 0);
}

// The height of the running wave over the stroke (Biesel and Suquet 1951), in a form that cannot overflow.
static double transfer(const wm_paddle *paddle, double k) {
    const double kh = k * paddle->depth, foot = k * foot_height(paddle), t = tanh(kh);
    const double foot_over_surface = exp(foot - kh) * (1 + exp(-2 * foot)) / (1 + exp(-2 * kh));
    return 2 * t * (t - (1 - foot_over_surface) / (k * paddle->arm)) / (kh * (1 - t * t) + t);
}

// The same for the standing modes that decay away from the paddle, summed at the gauge (Dean and Dalrymple
// 1991, chapter 6). Mode n solves w^2 = -g k tan(k h).
static double local_transfer(const wm_paddle *paddle, double frequency) {
    const double deep = frequency * frequency * paddle->depth / paddle->gravity;
    double sum = 0;
    for (int mode = 1; mode <= LOCAL_MODES; mode++) {
        double kh = mode * WM_PI;
        for (int round = 0; round < 12; round++)
            kh = mode * WM_PI - atan(deep / kh);
        const double k = kh / paddle->depth;
        const double overlap = sin(kh) + (cos(kh) - cos(k * foot_height(paddle))) / (k * paddle->arm);
        sum += 2 * sin(kh) * overlap / (kh + sin(kh) * cos(kh)) * exp(-k * paddle->gauge_distance);
    }
    return sum;
}

static wm_wave_component component_of(const wm_paddle *paddle, double frequency, double phase,
                                      double amplitude) {
    const double k = wave_number(paddle, frequency), stroke = amplitude / transfer(paddle, k);
    return (wm_wave_component){frequency, phase,     k,
                               stroke,    amplitude, stroke * local_transfer(paddle, frequency)};
}

// The stroke that supplies the flow under Stokes' second harmonic, so that no free wave is shed (Madsen
// 1971). A flap sweeps less water than a piston for it.
static wm_wave_component harmonic_of(const wm_paddle *paddle, const wm_wave_component *first) {
    const double k = first->wave_number, t = tanh(k * paddle->depth), square = first->height * first->height;
    const double moving = paddle->depth - foot_height(paddle),
                 swept = moving * (1 - moving / (2 * paddle->arm));
    const double cosh_over_sinh_cubed = (1 - t * t) / (t * t * t);
    const double stroke = square / (8 * swept) * (3 * cosh_over_sinh_cubed - 2 / transfer(paddle, k));
    return (wm_wave_component){.frequency = 2 * first->frequency,
                               .wave_number = 2 * k,
                               .stroke = stroke,
                               .height = square * k * (3 - t * t) / (4 * t * t * t)};
}

// Hasselmann et al. 1973, without its scale, at this share of the peak frequency.
static double jonswap(double share, double enhancement) {
    const double width = share <= 1 ? 0.07 : 0.09, offset = (share - 1) / width;
    return pow(share, -5) * exp(-1.25 * pow(share, -4)) * pow(enhancement, exp(-offset * offset / 2));
}

// The bins widen with frequency. With a `state` each component lies at random within its bin, so that a sea
// never repeats. Gives the sum of the energies.
static double fill_bins(const wm_wave_maker *maker, uint64_t *state, double *shares, double *energies) {
    double total = 0;
    for (int index = 0; index < WM_SEA_COMPONENTS; index++) {
        shares[index] =
            lowest_share * pow(highest_share / lowest_share,
                               (index + (state ? wm_random_unit(state) : 0.5)) / WM_SEA_COMPONENTS);
        energies[index] = jonswap(shares[index], maker->peak_enhancement) * shares[index];
        total += energies[index];
    }
    return total;
}

static void design_sea(wm_paddle *paddle, double peak) {
    const wm_wave_maker *maker = paddle->maker;
    uint64_t state = maker->seed;
    double shares[WM_SEA_COMPONENTS], energies[WM_SEA_COMPONENTS];
    const double total = fill_bins(maker, &state, shares, energies);
    // The significant height is four times the standard deviation.
    for (int index = 0; index < WM_SEA_COMPONENTS; index++)
        paddle->components[paddle->component_count++] =
            component_of(paddle, peak * shares[index], 2 * WM_PI * wm_random_unit(&state),
                         maker->height / 4 * sqrt(2 * energies[index] / total));
}

// The time in which the components that make up this share of a focused crest reach the focus.
static double travel_time(const wm_paddle *paddle, double share) {
    const wm_wave_component *wave = paddle->components;
    double sum = wave->height;
    while (sum < share * paddle->maker->height)
        sum += (++wave)->height;
    const double twice_kh = 2 * wave->wave_number * paddle->depth;
    return paddle->focus_distance * 2 * wave->wave_number /
           (wave->frequency * (1 + twice_kh / sinh(twice_kh)));
}

// NewWave (Tromans, Anaturk and Hagemeijer 1991): amplitudes in proportion to the spectrum, all in phase at
// the focus.
static void design_group(wm_paddle *paddle, double peak) {
    const wm_wave_maker *maker = paddle->maker;
    double shares[WM_SEA_COMPONENTS], energies[WM_SEA_COMPONENTS];
    const double total = fill_bins(maker, NULL, shares, energies);
    for (int index = 0; index < WM_SEA_COMPONENTS; index++)
        paddle->components[paddle->component_count++] =
            component_of(paddle, peak * shares[index], 0, maker->height * energies[index] / total);
    paddle->least_focus_time = maker->ramp + travel_time(paddle, 0.8);
    paddle->crest_time = maker->focus_time.given
                             ? maker->focus_time.value
                             : maker->ramp + travel_time(paddle, 0.97) + group_periods * paddle->period;
    for (wm_wave_component *wave = paddle->components; wave < paddle->components + WM_SEA_COMPONENTS; wave++)
        wave->phase = wave->wave_number * paddle->focus_distance - wave->frequency * paddle->crest_time +
                      maker->focus_phase;
}

// Rayleigh's wave H sech^2 k (x - c t), which sheds less than Boussinesq's (Guizien and Barthelemy 2002).
static void design_solitary(wm_paddle *paddle) {
    const double height = paddle->maker->height, depth = paddle->depth;
    const double k = sqrt(0.75 * height / (depth + height)) / depth,
                 speed = sqrt(paddle->gravity * (depth + height));
    paddle->wavelength = 2 * WM_PI / k;
    paddle->period = paddle->wavelength / speed;
    paddle->crest_time = (solitary_reach + height / depth) / (k * speed);
}

double wm_paddle_solitary_stroke(const wm_paddle *paddle) {
    return paddle->maker->height * paddle->wavelength / (WM_PI * paddle->depth);
}

// The paddle moves with the water's mean velocity where it now is, so its place x from the middle of the
// stroke solves k x = (H / d) tanh k (c t - x) (Goring 1978).
static double solitary_place(const wm_paddle *paddle, double time) {
    const double ratio = paddle->maker->height / paddle->depth,
                 angle = 2 * WM_PI * (time - paddle->crest_time) / paddle->period;
    double kx = 0;
    for (int round = 0; round < 8; round++) {
        const double t = tanh(angle - kx);
        kx -= (kx - ratio * t) / (1 + ratio * (1 - t * t));
    }
    return kx * paddle->wavelength / (2 * WM_PI);
}

// A returning wave is absorbed if the added stroke x makes its opposite. The gauge then reads
//   e = -(i c exp(i k s) - local) x,
// with c the transfer and s the gauge's distance (Schaffer and Klopman 2000). The filter (1 + lag d/dt) (a +
// b d/dt) x = -e has that gain and phase at the period.
static void design_absorption(wm_paddle *paddle, double frequency, double k) {
    const double c = transfer(paddle, k), ks = k * paddle->gauge_distance;
    const double real = -c * sin(ks) - local_transfer(paddle, frequency), imaginary = c * cos(ks);
    const double beyond_quarter = atan2(-real, imaginary);
    const double lag_phase = fmin(fmax(beyond_quarter + least_recentring, least_lag), most_lag);
    const double recentring = fmax(lag_phase - beyond_quarter, least_recentring);
    const double size = hypot(real, imaginary) * cos(lag_phase), lag = tan(lag_phase) / frequency;
    const double a = size * sin(recentring), b = size * cos(recentring) / frequency;
    paddle->gains[0] = 1 / (lag * b);
    paddle->gains[1] = (b + a * lag) / (lag * b);
    paddle->gains[2] = a / (lag * b);
}

void wm_paddle_design(wm_paddle *paddle) {
    const wm_wave_maker *maker = paddle->maker;
    paddle->component_count = 0;
    if (maker->is_solitary) {
        design_solitary(paddle);
        return;
    }
    const double frequency = 2 * WM_PI / maker->period.value, k = wave_number(paddle, frequency);
    paddle->period = maker->period.value;
    paddle->wavelength = 2 * WM_PI / k;
    if (maker->is_irregular)
        design_sea(paddle, frequency);
    else if (maker->is_focused)
        design_group(paddle, frequency);
    else
        paddle->components[paddle->component_count++] = component_of(paddle, frequency, 0, maker->height / 2);
    if (maker->is_second_order)
        paddle->components[paddle->component_count++] = harmonic_of(paddle, paddle->components);
    design_absorption(paddle, frequency, k);
}

static double rise(double time, double length) {
    return time < length ? (1 - cos(WM_PI * fmax(time, 0) / length)) / 2 : 1;
}

// A harmonic grows as the square. After a group the paddle comes to rest, or its bins would make another.
static double growth(const wm_paddle *paddle, int component, double time) {
    double share = rise(time, paddle->maker->ramp);
    if (paddle->maker->is_focused)
        share *= 1 - rise(time - paddle->crest_time - group_periods * paddle->period,
                          group_periods * paddle->period);
    return paddle->maker->is_second_order && component == 1 ? share * share : share;
}

double wm_paddle_stroke(const wm_paddle *paddle, double time) {
    if (paddle->maker->is_solitary)
        return solitary_place(paddle, time) - solitary_place(paddle, 0);
    double stroke = 0;
    for (int index = 0; index < paddle->component_count; index++) {
        const wm_wave_component *wave = &paddle->components[index];
        stroke += growth(paddle, index, time) * wave->stroke * sin(wave->frequency * time + wave->phase);
    }
    return stroke;
}

double wm_paddle_elevation(const wm_paddle *paddle, double time, double stroke) {
    double elevation = 0;
    for (int index = 0; index < paddle->component_count; index++) {
        const wm_wave_component *wave = &paddle->components[index];
        const double angle = wave->frequency * time + wave->phase;
        elevation += growth(paddle, index, time) *
                     (wave->height * cos(angle - wave->wave_number * (paddle->gauge_distance + stroke)) +
                      wave->local * sin(angle));
    }
    return elevation;
}
