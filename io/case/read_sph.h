// The parts of the `sph` section that have files of their own.
#pragma once

#include "engine/base/case_sph.h"
#include "io/case/reader.h"

wm_status wm_read_integrator(wm_reader *reader, const wm_node *node, wm_integrator_case *integrator);
// `bodies` are the entries that `sph->bodies` came from.
wm_status wm_read_sph_probe(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            const wm_node *bodies, wm_sph_probe *probe);
