#include "engine/case/fdtd.h"
#include "engine/case/sph.h"
#include "io/report/probes/probes.h"

#include <math.h>
#include <string.h>

// Names the coordinates in which the region is flat.
static wm_label describe_region(const double *min, const double *max, int axes) {
    wm_label names = {""}, values = {""};
    double largest = 0;
    int count = 0;
    for (int axis = 0; axis < axes; axis++)
        largest = min[axis] == max[axis] ? fmax(largest, fabs(min[axis])) : largest;
    const wm_shown_unit unit = wm_unit_to_show("m", largest);
    for (int axis = 0; axis < axes; axis++) {
        if (min[axis] != max[axis])
            continue;
        const char *comma = count++ > 0 ? ", " : "";
        names = wm_label_print("%s%s%c", names.text, comma, "xyz"[axis]);
        values = wm_label_print("%s%s%s", values.text, comma, wm_number_label(min[axis] / unit.size, 4).text);
    }
    if (count == 0)
        return names;
    return wm_label_print(count == 1 ? " at %s = %s %s" : " at (%s) = (%s) %s", names.text, values.text,
                          unit.text);
}

static wm_label describe_points(const wm_fdtd_places *points, int axes) {
    double first[3], last[3];
    wm_fdtd_place_of(points, 0, first);
    wm_fdtd_place_of(points, points->count - 1, last);
    return points->listed ? (wm_label){""} : describe_region(first, last, axes);
}

static wm_label describe_sph_probe(const wm_case *description, const wm_sph_probe *probe) {
    if (probe->kind == WM_PROBE_FORCE)
        return wm_label_print(" on %s", description->sph->bodies[probe->body].name);
    if (probe->kind != WM_PROBE_POINT && probe->kind != WM_PROBE_SURFACE_HEIGHT)
        return wm_label_print(" of the fluid");
    return describe_region(probe->point, probe->point,
                           description->dimensions - (probe->kind != WM_PROBE_POINT));
}

wm_label wm_probe_place(const wm_case *description, const char *name) {
    const wm_sph_case *sph = description ? description->sph : NULL;
    const wm_fdtd_case *fdtd = description ? description->fdtd : NULL;
    for (size_t index = 0; sph && index < sph->probe_count; index++)
        if (strcmp(sph->probes[index].name, name) == 0)
            return describe_sph_probe(description, &sph->probes[index]);
    for (size_t index = 0; fdtd && index < fdtd->probe_count; index++) {
        const wm_fdtd_probe *probe = &fdtd->probes[index];
        if (strcmp(probe->name, name) == 0 && probe->kind == WM_FDTD_PROJECTION)
            return describe_points(&probe->points, description->dimensions);
        if (strcmp(probe->name, name) == 0 && probe->kind != WM_FDTD_ENERGY)
            return describe_region(probe->region.min, probe->region.max, description->dimensions);
    }
    return (wm_label){""};
}
