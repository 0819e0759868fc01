// A snapshot as the particles that another run starts from.
#pragma once

#include "engine/case/case.h"
#include "engine/case/particle_table.h"

// Fills the positions and the columns, in the arena's memory. A particle's mass follows from the spacing, so
// the snapshot must have that of the case.
wm_status wm_snapshot_particles_read(const wm_input_file *file, const wm_case *description, wm_arena *arena,
                                     wm_particle_table *table);
