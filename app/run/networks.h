// The Touchstone files that stand beside the tables of scattering parameters.
#pragma once

#include "app/run/folder.h"
#include "engine/case/case.h"
#include "engine/core/probe_table.h"

// Does nothing unless the table holds a whole matrix.
wm_status wm_run_write_network(const wm_run_folder *folder, const wm_case *description,
                               const wm_probe_table *table);
// Its path, which is empty for any other table.
wm_path wm_run_network_path(const wm_run_folder *folder, const wm_case *description,
                            const wm_probe_table *table);
