// Sends the mode of a wave port, as a part of the source that drives the ports.
#pragma once

#include "engine/fdtd/modes/wave_port.h"
#include "engine/fdtd/sources/source.h"

// Plans a source of the type wm_fdtd_mode_source, whose `spec` has the port's plane.
wm_status wm_fdtd_launch_port(wm_fdtd_plan *plan, const wm_fdtd_wave_port *port, wm_fdtd_source *source);
