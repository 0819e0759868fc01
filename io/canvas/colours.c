#include "io/canvas/colours.h"

#include <math.h>

enum { ANCHORS = 9 };

// A colour in the polar form of Ottosson's Oklab; the hue is in degrees.
typedef struct anchor {
    double lightness, chroma, hue;
} anchor;

static const struct {
    const char *name;
    anchor anchors[ANCHORS];
} maps[WM_MAP_COUNT] = {
    {"ocean",
     {{0.28, 0.125, 305},
      {0.36, 0.135, 282},
      {0.44, 0.115, 258},
      {0.52, 0.095, 228},
      {0.60, 0.100, 196},
      {0.68, 0.130, 168},
      {0.76, 0.170, 145},
      {0.84, 0.185, 122},
      {0.92, 0.175, 102}}},
    {"ember",
     {{0.170, 0.030, 285},
      {0.270, 0.105, 295},
      {0.370, 0.145, 320},
      {0.470, 0.165, 352},
      {0.570, 0.185, 378},
      {0.670, 0.185, 402},
      {0.770, 0.160, 428},
      {0.870, 0.150, 452},
      {0.970, 0.075, 465}}},
    {"balance",
     {{0.38, 0.125, 260},
      {0.53, 0.135, 252},
      {0.68, 0.110, 243},
      {0.83, 0.062, 236},
      {0.98, 0.000, 236},
      {0.83, 0.075, 48},
      {0.68, 0.135, 37},
      {0.53, 0.170, 26},
      {0.38, 0.140, 16}}},
    {"grey",
     {{0.16, 0, 0},
      {0.26, 0, 0},
      {0.36, 0, 0},
      {0.46, 0, 0},
      {0.56, 0, 0},
      {0.66, 0, 0},
      {0.76, 0, 0},
      {0.86, 0, 0},
      {0.96, 0, 0}}},
};

const char *wm_colour_map_name(wm_colour_map map) {
    return maps[map].name;
}

static uint8_t encode(double linear) {
    const double clamped = fmin(fmax(linear, 0), 1);
    return (uint8_t)lround(255 *
                           (clamped <= 0.0031308 ? 12.92 * clamped : 1.055 * pow(clamped, 1 / 2.4) - 0.055));
}

static wm_colour from_oklab(double lightness, double green_red, double blue_yellow) {
    const double long_cone = pow(lightness + 0.3963377774 * green_red + 0.2158037573 * blue_yellow, 3),
                 middle_cone = pow(lightness - 0.1055613458 * green_red - 0.0638541728 * blue_yellow, 3),
                 short_cone = pow(lightness - 0.0894841775 * green_red - 1.2914855480 * blue_yellow, 3);
    return (wm_colour){
        encode(4.0767416621 * long_cone - 3.3077115913 * middle_cone + 0.2309699292 * short_cone),
        encode(-1.2684380046 * long_cone + 2.6097574011 * middle_cone - 0.3413193965 * short_cone),
        encode(-0.0041960863 * long_cone - 0.7034186147 * middle_cone + 1.7076147010 * short_cone)};
}

wm_colour wm_colour_map_at(wm_colour_map map, double share) {
    const double place = fmin(fmax(share, 0), 1) * (ANCHORS - 1);
    const int below = WM_MIN((int)place, ANCHORS - 2);
    double lightness = 0, green_red = 0, blue_yellow = 0;
    for (int side = 0; side < 2; side++) {
        const anchor *near = &maps[map].anchors[below + side];
        const double weight = side ? place - below : 1 - (place - below);
        lightness += weight * near->lightness;
        green_red += weight * near->chroma * cos(near->hue * WM_PI / 180);
        blue_yellow += weight * near->chroma * sin(near->hue * WM_PI / 180);
    }
    return from_oklab(lightness, green_red, blue_yellow);
}

// Okabe and Ito's set for the colour-blind, with their yellow darkened to show on white.
wm_colour wm_colour_of_series(size_t index) {
    static const wm_colour colours[] = {{0, 114, 178}, {213, 94, 0},   {0, 158, 115},  {204, 121, 167},
                                        {230, 159, 0}, {86, 180, 233}, {160, 150, 30}, {60, 60, 60}};
    return colours[index % WM_COUNT(colours)];
}

static uint8_t mix_channel(uint8_t first, uint8_t second, double share) {
    return (uint8_t)(first + (second - first) * share + 0.5);
}

wm_colour wm_colour_mix(wm_colour first, wm_colour second, double share) {
    return (wm_colour){mix_channel(first.red, second.red, share),
                       mix_channel(first.green, second.green, share),
                       mix_channel(first.blue, second.blue, share)};
}
