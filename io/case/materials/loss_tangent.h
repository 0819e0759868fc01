// A material's loss tangent, which becomes a conductivity or Debye poles.
#pragma once

#include "engine/case/fdtd.h"
#include "io/case/yaml/reader.h"

// Replaces the optics if the material has a loss tangent.
wm_status wm_read_loss_tangent(wm_reader *reader, const wm_node *material, const wm_optics **optics);
// Settles the loss tangents that name no frequency.
wm_status wm_settle_loss_tangents(wm_reader *reader, const wm_fdtd_case *fdtd);
