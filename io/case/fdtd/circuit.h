// Sheets, wires, lumped elements and ports.
#pragma once

#include "io/case/fdtd/fdtd.h"

// A reference scene has the ports of `main`, which is NULL for the scene itself.
wm_status wm_read_fdtd_circuit(wm_reader *reader, const wm_node *section, const wm_fdtd_circuit *main,
                               wm_fdtd_circuit *circuit);
// Settles what depends on the sources and probes, which have been read.
wm_status wm_read_fdtd_scenes_finish(wm_reader *reader, wm_fdtd_case *fdtd);
