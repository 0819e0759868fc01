// The parts of the `sph` section that have files of their own.
#pragma once

#include "engine/case/sph.h"
#include "io/case/yaml/reader.h"

extern const wm_model_reader wm_sph_reader;

wm_status wm_read_integrator(wm_reader *reader, const wm_node *node, wm_integrator_case *integrator);
// Checks the section's keys, which are its own, the features' and `more`. Reads how the equations are solved:
// all but the sides, the fluids, the bodies and gravity.
wm_status wm_read_sph_method(wm_reader *reader, const wm_node *section, const wm_key *more, wm_sph_case *sph);
// A material that has a density.
wm_status wm_read_liquid(wm_reader *reader, const wm_node *node, const wm_material **material);
// Appends each inlet to `fluids`, which has room for one on every side.
wm_status wm_read_sph_sides(wm_reader *reader, const wm_node *node, wm_sph_case *sph, wm_sph_fluid *fluids);
// Likewise for each opening, with room for as many as a case may have.
wm_status wm_read_sph_openings(wm_reader *reader, const wm_node *node, wm_sph_case *sph,
                               wm_sph_fluid *fluids);
// Appends the openings' casings to the bodies, and their names to the bodies' entries.
wm_status wm_add_sph_casings(wm_reader *reader, wm_sph_case *sph, const wm_node **entries);
// `bodies` are the entries that `sph->bodies` came from.
wm_status wm_read_sph_probe(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            const wm_node *bodies, wm_sph_probe *probe);

// Lists the interfaces that the fluids' materials give, and refuses what the scheme cannot do with those.
wm_status wm_read_sph_liquids(wm_sph_case *sph);

#define WM_CONTACT_ANGLE_KEY                                                                                 \
    {                                                                                                        \
        "contact_angle", "at which a surface with tension meets it, measured in the liquid; 90 deg",         \
            WM_OPTIONAL                                                                                      \
    }
// Of a body or a side.
wm_status wm_read_contact_angle(wm_reader *reader, const wm_node *wall, wm_setting *angle);

// An expression of the `variables`, or a table against time.
wm_status wm_read_history(wm_reader *reader, const wm_node *node, wm_dimension dimension, unsigned variables,
                          wm_history *history);
