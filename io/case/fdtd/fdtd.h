// The parts of the `fdtd` section that have files of their own.
#pragma once

#include "engine/case/fdtd.h"
#include "io/case/materials/optics.h"

extern const wm_model_reader wm_fdtd_reader;

// `all`; a point; `{min, max}`, `{center, size}` or `{box: ...}`; or for some axes a coordinate or `[low,
// high]`. It must lie in the domain. `more` names other keys that the map may have, or is NULL.
wm_status wm_read_region(wm_reader *reader, const wm_node *node, const wm_key *more, wm_fdtd_region *region);
// The number of axes along which the region is flat.
int wm_region_flatness(const wm_reader *reader, const wm_fdtd_region *region);
// A component; or if `several`, also E, H or a list. Gives a mask.
wm_status wm_read_components(const wm_node *node, bool several, unsigned *components);
// +x, -x, +y and so on.
extern const wm_key wm_axis_directions[];

// The keys of the section that say what fills the grid.
extern const wm_key wm_fdtd_scene_keys[];
wm_status wm_read_fdtd_scenes(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd);

wm_status wm_read_fdtd_source(wm_reader *reader, const wm_node *node, wm_fdtd_source_case *source);
// The keys that give a probe its kind.
extern const wm_key *const wm_fdtd_probe_kinds;
wm_status wm_read_fdtd_probe(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe);
// These two set the region. `order` may be NULL, and the sources have been read.
wm_status wm_read_diffraction(wm_reader *reader, const wm_node *place, const wm_node *order,
                              wm_fdtd_probe *probe);
wm_status wm_read_emitter(const wm_reader *reader, const wm_node *place, wm_fdtd_probe *probe);
// The key `at` of a probe.
wm_status wm_read_projected_points(wm_reader *reader, const wm_node *probe, wm_fdtd_places *points);

// `lines` and `grading`. They come last, since the wavelength follows from the sources. Sets the spacing if
// the case leaves it out.
wm_status wm_read_fdtd_grading(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd);
// Looks ahead at the sources, since their band chooses among the models of a built-in material.
wm_status wm_read_highest_frequency(wm_reader *reader, const wm_node *sources);
// `mirrors` and `bloch`, after the sides.
wm_status wm_read_fdtd_symmetries(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd);

// `place` is the value of the source's kind, and `field` may be NULL for a mode. The kind is set.
wm_status wm_read_wave(wm_reader *reader, const wm_node *place, const wm_node *field,
                       wm_fdtd_source_case *source);
// A plane with `number` and `direction`, which is + without the key. `field` may be NULL.
wm_status wm_read_mode_plane(wm_reader *reader, const wm_node *place, const wm_node *field,
                             wm_fdtd_region *region, int *axis, int *direction, wm_mode_choice *choice);
// The same for a wave port, which needs its `direction`.
wm_status wm_read_port_plane(wm_reader *reader, const wm_node *place, const wm_node *field,
                             wm_fdtd_gap *plane, wm_mode_choice *choice);

#define WM_VOLTAGE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -3, .ampere = -1})

// The name of a port, a list of names, or `all`. The scene has been read.
wm_status wm_read_port_list(wm_reader *reader, const wm_node *node, wm_fdtd_port_list *list);

// A reference scene has the ports of `main`, which is NULL for the scene itself.
wm_status wm_read_fdtd_circuit(wm_reader *reader, const wm_node *section, const wm_fdtd_circuit *main,
                               wm_fdtd_circuit *circuit);
// Settles what depends on the sources and probes, which have been read.
wm_status wm_read_fdtd_scenes_finish(wm_reader *reader, wm_fdtd_case *fdtd);
// The optics of the material that the node names.
wm_status wm_read_optics_of(wm_reader *reader, const wm_node *name, const wm_optics **optics);
// For a body with the key `design`, whose shape has been read, as have the sides and the mirrors.
wm_status wm_read_design(wm_reader *reader, const wm_node *body, const wm_shape *shape,
                         const wm_fdtd_design **result);
