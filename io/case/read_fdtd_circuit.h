// Sheets, wires, lumped elements and ports.
#pragma once

#include "io/case/read_fdtd.h"

#define WM_VOLTAGE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -3, .ampere = -1})

// A reference scene has the ports of `main`, which is NULL for the scene itself.
wm_status wm_read_fdtd_circuit(wm_reader *reader, const wm_node *section, const wm_fdtd_circuit *main,
                               wm_fdtd_circuit *circuit);
// The name of a port, a list of names, or `all`. The scene has been read.
wm_status wm_read_port_list(wm_reader *reader, const wm_node *node, wm_fdtd_port_list *list);
