// Shapes to draw for what has no volume: sheets, wires, flat polygons and listed particles.
#pragma once

#include "engine/case/fdtd.h"
#include "engine/case/sph.h"

// All take their memory from the arena.
wm_status wm_glyph_of_sheet(const wm_case *description, const wm_fdtd_sheet *sheet, wm_arena *arena,
                            const wm_shape **shape);
// For the piece from one point of a wire to the next.
wm_status wm_glyph_of_wire(const wm_case *description, const wm_fdtd_wire *wire, size_t piece,
                           wm_arena *arena, const wm_shape **shape);
// Gives the body's own shape unless that is flat.
wm_status wm_glyph_of_body(const wm_case *description, const wm_shape *body, wm_arena *arena,
                           const wm_shape **shape);
// Gives the fluid's own shape unless it has a list of particles.
wm_status wm_glyph_of_fluid(const wm_case *description, const wm_sph_fluid *fluid, wm_arena *arena,
                            const wm_shape **shape);
// The pixels of the case's design that are mostly its second material.
wm_status wm_glyph_of_design(const wm_case *description, wm_arena *arena, const wm_shape **shape);
