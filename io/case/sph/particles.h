// The particles of a CSV file or of a snapshot.
#pragma once

#include "engine/case/sph.h"
#include "io/case/yaml/reader.h"

// `node` is the value of the key `particles`. This only keeps the file with the case.
wm_status wm_read_particle_file(wm_reader *reader, const wm_node *node, wm_input_file *file);
// `entry` is the fluid's map. The case's heat and properties must have been read.
wm_status wm_read_particles(wm_reader *reader, const wm_node *entry, const wm_node *node,
                            wm_sph_fluid *fluid);
