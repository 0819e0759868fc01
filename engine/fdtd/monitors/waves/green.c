// With g the scalar Green's function, a current J has E = i k Z (1 + grad div / k^2) g J and H = grad g x J
// (Novotny and Hecht, Principles of Nano-Optics, chapter 8). A magnetic current is its dual.
#include "engine/fdtd/monitors/waves/green.h"

#include "engine/geometry/space/vector.h"

#include <math.h>

void wm_fdtd_green(const wm_fdtd_space *space, int component, const double offset[3],
                   double complex fields[WM_COMPONENTS]) {
    const int axis = component % 3, next = (axis + 1) % 3, last = (axis + 2) % 3;
    const double k = space->wavenumber, distance = sqrt(wm_dot(offset, offset)), phase = k * distance,
                 inverse = 1 / phase,
                 way[3] = {offset[0] * inverse * k, offset[1] * inverse * k, offset[2] * inverse * k};
    // g, and its slope along the way over k.
    double complex value = 0, slope = 0;
    if (space->dimensions == 3) {
        double sine = 0, cosine = 0;
        sincos(phase, &sine, &cosine);
        value = CMPLX(cosine, sine) * (k * inverse / (4 * WM_PI));
        slope = CMPLX(-cimag(value), creal(value)) - inverse * value;
    } else {
        value = CMPLX(-y0(phase), j0(phase)) * 0.25;
        slope = CMPLX(y1(phase), -j1(phase)) * 0.25;
    }
    const bool is_electric = component < WM_HX;
    const double strength = k * (is_electric ? space->impedance : 1 / space->impedance);
    const double complex parallel = strength * (axis < space->dimensions ? value + inverse * slope : value),
                         radial = -strength * way[axis] * (value + space->dimensions * inverse * slope),
                         curl = (is_electric ? k : -k) * slope;
    double complex *alike = fields + (is_electric ? WM_EX : WM_HX),
                   *other = fields + (is_electric ? WM_HX : WM_EX);
    for (int along = 0; along < 3; along++) {
        const double complex sum = along == axis ? parallel + radial * way[along] : radial * way[along];
        alike[along] = CMPLX(-cimag(sum), creal(sum));
    }
    other[axis] = 0;
    other[next] = curl * way[last];
    other[last] = -curl * way[next];
}
