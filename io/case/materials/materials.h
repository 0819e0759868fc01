#pragma once

#include "io/case/yaml/reader.h"

// Reads the `materials` section.
wm_status wm_read_materials(wm_reader *reader, const wm_node *section);
// The material that the node names: the case's own, or else a built-in one. A name always gives one pointer.
wm_status wm_read_material(wm_reader *reader, const wm_node *node, const wm_material **material);
