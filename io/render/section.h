// A scene's parts where a flat viewport cuts them. Any shape will do, since only its inside is asked for.
#pragma once

#include "io/render/scene.h"
#include "io/render/viewport.h"

typedef struct wm_section {
    const wm_scene *scene;
    const wm_viewport *viewport;
    const double *domain_min, *domain_max; // what touches a side continues beyond it
    int *substances;                       // for each pixel of the viewport's area
    WM_LIST(wm_spot) outline;              // the ends of its pieces, in pairs
} wm_section;

// Set the first four members. Free it after a failure too.
wm_status wm_section_trace(wm_section *section);
void wm_section_free(wm_section *section);

void wm_section_fill(const wm_section *section, wm_canvas *canvas);
// Adds ink.
void wm_section_outline(const wm_section *section, double width, wm_canvas *canvas);
