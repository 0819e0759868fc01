// The parts of a mesh, while it is made: which way each should face, and what of each the others hide.
#pragma once

#include "engine/geometry/meshes/joining.h"

// A shell that is closed or has small holes. All other shells together are one more part, the scraps.
typedef struct wm_part {
    wm_mesh mesh;            // as the file has it, with a signed volume; its tree is made when first needed
    const uint32_t *members; // its triangles' numbers in the whole mesh, with neighbours close together
    bool is_scraps, is_cavity, has_cavity;
    const struct wm_part *host; // of a cavity, if that is one closed part
} wm_part;

// A convex piece of a triangle.
enum { WM_MOST_PIECE_CORNERS = 8 };
typedef struct wm_piece {
    double corners[WM_MOST_PIECE_CORNERS][3];
    int count;
    bool is_touched; // another part lies on or around it
} wm_piece;

typedef struct wm_cut {
    double ends[2][3];
} wm_cut;

// Start it as {0}.
typedef struct wm_parts {
    wm_arena arena;
    wm_mesh *whole;
    wm_shells shells;
    wm_part *items; // the largest first
    size_t count;
    wm_box_tree tree;
    double seam;
    int64_t work; // the tests of a triangle or a box that may still be made
    WM_LIST(wm_part *) near;
    // The triangle in hand
    double normal[3];
    WM_LIST(wm_piece) pieces;
    WM_LIST(wm_cut) cuts;
} wm_parts;

// Takes the `shells` of a mesh that has just been joined.
wm_status wm_parts_find(wm_mesh *mesh, wm_parts *parts);
void wm_parts_free(wm_parts *parts);
// Lists in `near` the parts other than `own` whose bounds meet the box, the largest first.
wm_status wm_parts_list_near(wm_parts *parts, const wm_part *own, const wm_bounds *box);
wm_status wm_part_prepare(wm_parts *parts, wm_part *part);
// How often a prepared part winds around the point.
double wm_part_winding(wm_parts *parts, const wm_part *part, const double point[3]);

// Tells the cavities, and turns the mesh's other parts to face as the largest does.
wm_status wm_parts_orient(wm_parts *parts);
// Sets the mesh's `skin`, once it has its winding numbers.
wm_status wm_parts_find_skin(wm_arena *arena, wm_parts *parts);

// Makes the triangle the only piece, or leaves none if it has no area.
wm_status wm_pieces_start(wm_parts *parts, wm_triangle triangle);
// Divides the pieces, so that a seam before and behind each lies wholly within the part or wholly outside it.
// That is left undone once the work has run out.
wm_status wm_pieces_cut(wm_parts *parts, wm_part *part);
double wm_piece_area(const wm_piece *piece);
// The point one seam before (1) or behind (-1) the piece's middle.
wm_point wm_piece_sample(const wm_parts *parts, const wm_piece *piece, double side);
