// The sources and probes of ports.
#pragma once

#include "engine/case/fdtd.h"
#include "io/case/yaml/reader.h"

#define WM_VOLTAGE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -3, .ampere = -1})

// The name of a port, a list of names, or `all`. The scene has been read.
wm_status wm_read_port_list(wm_reader *reader, const wm_node *node, wm_fdtd_port_list *list);
