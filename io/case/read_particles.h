// The particles of a CSV file or of a snapshot.
#pragma once

#include "engine/base/particle_table.h"
#include "io/case/reader.h"

// `node` names the file, in the map of `fluid`.
wm_status wm_read_particles(wm_reader *reader, const wm_node *fluid, const wm_node *node,
                            const wm_particle_table **particles);
