// The bodies of an `sph` section, their motion, and the probes that follow them.
#pragma once

#include "engine/case/sph.h"
#include "io/case/yaml/reader.h"

// Reads `bodies`, `joints` and `damping_zones`. `entries` are the nodes that the bodies came from.
wm_status wm_read_sph_bodies(wm_reader *reader, const wm_node *section, wm_sph_case *sph,
                             const wm_node **entries);

// Appends the elastic `solids` to the bodies and to their entries.
wm_status wm_read_sph_solids(wm_reader *reader, const wm_node *section, wm_sph_case *sph,
                             const wm_node **entries);
// Once a probe is read: finds whether it is one of an elastic solid, and refuses what solids rule out.
wm_status wm_read_solid_probe(const wm_reader *reader, const wm_node *node, wm_sph_probe *probe);
wm_status wm_read_surface(const wm_node *node, bool *no_slip);

// The name of a body, or `ground`, which gives WM_NO_BODY unless a body is so named.
wm_status wm_read_holder(const wm_node *node, const wm_sph_case *sph, size_t *body);
// The name of a joint, for a probe whose kind is set.
wm_status wm_read_joint_name(const wm_node *node, const wm_sph_case *sph, wm_sph_probe *probe);
// A probe's `riding_on`.
wm_status wm_read_carrier(const wm_node *node, const wm_sph_case *sph, const wm_node *bodies,
                          wm_sph_probe *probe);

// kg m^metre s^second, and that per metre in 2-D.
static inline wm_dimension wm_mass_times(const wm_reader *reader, double metre, double second) {
    return (wm_dimension){
        .kilogram = 1, .metre = metre + reader->description->dimensions - 3, .second = second};
}

// ---- The parts of a body (read_motion.c, read_free_body.c, read_waves.c)

wm_status wm_read_prescribed_motion(wm_reader *reader, const wm_node *node,
                                    const wm_prescribed_motion **motion);
wm_status wm_read_free_body(wm_reader *reader, const wm_node *node, const wm_free_body **body);
// The springs and lines of all free bodies.
wm_status wm_read_links(wm_reader *reader, const wm_node *bodies, wm_sph_case *sph);
wm_status wm_read_joints(wm_reader *reader, const wm_node *section, wm_sph_case *sph);
wm_status wm_read_wave_maker(wm_reader *reader, const wm_node *node, const wm_wave_maker **maker);
wm_status wm_read_damping_zones(wm_reader *reader, const wm_node *node, wm_sph_case *sph);
