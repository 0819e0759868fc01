// The `parameters` section, and the overrides that change a case before it is read.
#pragma once

#include "io/case/yaml/reader.h"

enum { WM_MAX_PARAMETERS = 1000 };

// Applies one "NAME=VALUE". A NAME without dots is a parameter, or else one of `root_keys`.
// The children of the nodes on its path are replaced by copies, so a copy of `root` taken before stays as it
// was.
wm_status wm_override_apply(wm_arena *arena, const char *override, const wm_key *root_keys, wm_node *root);

// Puts the parameters in the reader's scope. `written` is the section before any override.
wm_status wm_read_parameters(wm_reader *reader, const wm_node *section, const wm_node *written);
