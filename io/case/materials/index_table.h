// A material whose poles are fitted to a table of n and k.
#pragma once

#include "engine/case/optics.h"
#include "io/case/yaml/reader.h"

// Reads the material's `index_table`, within the optics' band if they have one.
wm_status wm_read_index_table(wm_reader *reader, const wm_node *material, wm_optics *optics);
