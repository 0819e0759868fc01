// A part that faces the other way than one around it is a cavity, if it lies wholly in that one's material.
// Any other part is solid, whichever way it faces: a mirrored copy is often left inside out.
#include "engine/geometry/meshes/parts.h"
#include "engine/util/scoped.h"
#include "engine/util/work_limit.h"

enum {
    FEWEST_SAMPLES = 64,
    MOST_WORK = WM_WORK_LIMIT(100000000),
    WORK_FOR_TRIANGLE = 200,
    WORK_FOR_CUTTING = 300000
};

// A cavity may stick out by this share of its area where a hole blurs the inside, and elsewhere by a strip of
// this many seams.
static const double blurred_share = 0.05, stray_seams = 50;
// A cavity leaves at least this share of its host's volume. Otherwise it is a copy.
static const double least_material = 1e-5;

typedef WM_LIST(wm_part *) part_list;

static double facing(const wm_part *part) {
    return part->mesh.volume < 0 ? -1 : 1;
}

static bool is_open(const wm_part *part) {
    return part->mesh.open_edge_count > 0;
}

// Adds the area of the pieces behind which the hosts, taken together, do not wind the given way.
static void add_stray_area(wm_parts *parts, const wm_part *part, const part_list *hosts, double way,
                           double weight, double *area) {
    for (const wm_piece *piece = parts->pieces.items; piece < parts->pieces.items + parts->pieces.count;
         piece++) {
        const wm_point inside = wm_piece_sample(parts, piece, -facing(part));
        double winding = 0;
        for (size_t index = 0; index < hosts->count; index++)
            winding += wm_part_winding(parts, hosts->items[index], inside.at);
        *area += winding * way < 0.5 ? weight * wm_piece_area(piece) : 0;
    }
}

// Every triangle that a host cuts is looked at, and a sample of the others.
static wm_status lies_in(wm_parts *parts, const wm_part *part, const part_list *hosts, double way,
                         bool *is_within) {
    const size_t count = part->mesh.triangle_count, stride = WM_MAX(count / FEWEST_SAMPLES, 1);
    bool is_blurred = is_open(part);
    for (size_t index = 0; index < hosts->count; index++) {
        is_blurred |= is_open(hosts->items[index]);
        WM_TRY(wm_part_prepare(parts, hosts->items[index]));
    }
    const double allowed =
        is_blurred ? blurred_share * part->mesh.area : stray_seams * parts->seam * sqrt(part->mesh.area);
    // Where cutting takes too long, as among slivers, the sample alone decides.
    const int64_t before = parts->work, share = WORK_FOR_CUTTING + WORK_FOR_TRIANGLE / 2 * (int64_t)count;
    parts->work = share;
    double stray = 0;
    for (size_t index = 0; index < count && stray <= allowed && share - parts->work < before; index++) {
        WM_TRY(wm_pieces_start(parts, wm_mesh_triangle(&part->mesh, index)));
        for (size_t host = 0; host < hosts->count && parts->work > 0; host++)
            WM_TRY(wm_pieces_cut(parts, hosts->items[host]));
        if (parts->pieces.count > 1 || index % stride == 0)
            add_stray_area(parts, part, hosts, way, parts->pieces.count > 1 ? 1 : (double)stride, &stray);
    }
    parts->work += before - share;
    *is_within = stray <= fmin(allowed, part->mesh.area / 4);
    return WM_OK;
}

static bool may_host(const wm_parts *parts, const wm_part *host, const wm_part *part) {
    const wm_bounds room = wm_bounds_grown(host->mesh.bounds, 4 * parts->seam);
    bool may = !host->is_cavity && !is_open(host) && facing(host) != facing(part) &&
               fabs(part->mesh.volume) < (1 - least_material) * fabs(host->mesh.volume);
    for (int axis = 0; axis < 3; axis++)
        may &= room.min[axis] <= part->mesh.bounds.min[axis] && room.max[axis] >= part->mesh.bounds.max[axis];
    return may;
}

// Whether it lies in the host's outer shell, and not wholly in one of the host's cavities.
static wm_status crosses_cavity(wm_parts *parts, const wm_part *part, wm_part *host, const part_list *hosts,
                                bool *crosses) {
    WM_TRY(lies_in(parts, part, &(part_list){&host, 1, 1}, -facing(part), crosses));
    for (size_t index = 0; *crosses && index < hosts->count; index++) {
        bool is_island = false;
        if (hosts->items[index] != host)
            WM_TRY(lies_in(parts, part, &(part_list){&hosts->items[index], 1, 1}, facing(part), &is_island));
        *crosses = !is_island;
    }
    return WM_OK;
}

static wm_status try_closed_hosts(wm_parts *parts, wm_part *part, part_list *hosts) {
    bool is_doubtful = false;
    for (size_t index = 0; index < parts->near.count && !part->is_cavity && parts->work > 0; index++) {
        wm_part *host = parts->near.items[index];
        if (!may_host(parts, host, part))
            continue;
        hosts->count = 0;
        for (size_t other = 0; other < parts->near.count; other++)
            if (other == index || parts->near.items[other]->host == host)
                WM_APPEND(hosts, parts->near.items[other]);
        parts->work -= (int64_t)parts->near.count;
        WM_TRY(lies_in(parts, part, hosts, -facing(part), &part->is_cavity));
        part->host = part->is_cavity ? host : NULL;
        host->has_cavity |= part->is_cavity;
        if (!part->is_cavity && !is_doubtful && hosts->count > 1)
            WM_TRY(crosses_cavity(parts, part, host, hosts, &is_doubtful));
    }
    parts->whole->doubtful_count += is_doubtful && !part->is_cavity;
    return WM_OK;
}

// Cracks may have broken a host into several open parts, so those count together.
static wm_status try_open_hosts(wm_parts *parts, wm_part *part, part_list *hosts) {
    double room = 0;
    hosts->count = 0;
    for (size_t index = 0; index < parts->near.count; index++) {
        wm_part *other = parts->near.items[index];
        const bool is_solid = other->is_scraps || (is_open(other) && facing(other) != facing(part));
        if (other->is_cavity ? !other->host && facing(other) == facing(part) : is_solid)
            WM_APPEND(hosts, other);
        room += other->is_cavity || !is_solid ? 0 : other->is_scraps ? INFINITY : fabs(other->mesh.volume);
    }
    if (fabs(part->mesh.volume) >= (1 - least_material) * room)
        return WM_OK;
    return lies_in(parts, part, hosts, -facing(part), &part->is_cavity);
}

static wm_status find_cavities(wm_parts *parts) {
    WM_SCOPED(wm_list_free) part_list hosts = {0};
    parts->work = MOST_WORK + WORK_FOR_TRIANGLE * (int64_t)parts->whole->triangle_count;
    for (wm_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->is_scraps)
            continue;
        WM_TRY(wm_parts_list_near(parts, part, &part->mesh.bounds));
        WM_TRY(try_closed_hosts(parts, part, &hosts));
        WM_TRY(part->is_cavity ? WM_OK : try_open_hosts(parts, part, &hosts));
        if (parts->work <= 0)
            return wm_refuse(
                "too many of the mesh's %zu parts lie in each other to tell the cavities from the "
                "parts that are inside out; unite the parts in the program that drew them",
                parts->count);
    }
    return WM_OK;
}

// A shell without volume, such as two faces back to back, faces no way.
static bool faces_a_way(const wm_parts *parts, const wm_part *part) {
    return fabs(part->mesh.volume) > 1e-3 * parts->seam * part->mesh.area;
}

wm_status wm_parts_orient(wm_parts *parts) {
    bool is_mixed = false;
    for (size_t index = 1; index < parts->count; index++)
        is_mixed |=
            faces_a_way(parts, &parts->items[index]) && facing(&parts->items[index]) != facing(parts->items);
    if (!is_mixed)
        return WM_OK;
    WM_TRY(find_cavities(parts));
    for (const wm_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->is_scraps || !faces_a_way(parts, part))
            continue;
        const bool is_wrong = (facing(part) == facing(parts->items)) == part->is_cavity;
        parts->whole->cavity_count += part->is_cavity;
        parts->whole->mirrored_count += (facing(part) < 0) != part->is_cavity;
        for (size_t index = 0; is_wrong && index < part->mesh.triangle_count; index++)
            wm_mesh_turn(parts->whole, part->members[index]);
    }
    return WM_OK;
}
