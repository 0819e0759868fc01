// The folder of an optimisation, as the first rank keeps it.
#pragma once

#include "app/run/folder.h"
#include "engine/case/case.h"

// Locks the folder, and refuses unless the optimisation can start or go on there without loss.
wm_status wm_design_folder_take(wm_run_folder *folder, const wm_case *description, bool overwrite,
                                bool *is_finished);
