#include "engine/fdtd/update/halo.h"

#include "engine/fdtd/update/pole_states.h"
#include "engine/fdtd/update/window.h"

#include <stdlib.h>

enum { DIRECTIONS = 27, NOWHERE = 13, MESSAGE = WM_FDTD_ARRAYS };
// The work items that share a box.
enum { MOST_ITEMS = 1 << 14, GROUP_SIZE = 128, VALUES_FOR_A_THREAD = 1 << 14 };

// These two match kernels/fdtd/update/halo.cl.
typedef struct box_place {
    int64_t array, first, row, plane;
} box_place;

typedef struct box_copy {
    box_place from, to;
    int64_t size[3];
} box_copy;

// What one launch copies, and the message's length so far.
typedef struct copy_lists {
    const wm_fdtd_subdomain *subdomain;
    const wm_fdtd_pole_map *poles; // NULL if their states do not travel
    int partition;
    WM_LIST(box_copy) boxes;
    wm_fdtd_addresses pole_pairs;
    size_t length;
} copy_lists;

static const uint64_t in_message = (uint64_t)1 << 63;

static void release(copy_lists *lists) {
    free(lists->boxes.items);
    free(lists->pole_pairs.items);
}

// The partition that lies in a direction, or -1. Opposite directions add up to DIRECTIONS - 1.
static int neighbour_towards(const wm_fdtd_plan *plan, int partition, int direction) {
    const int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
    return direction == NOWHERE ? -1 : wm_fdtd_neighbour(&plan->grid, &plan->decomposition, partition, step);
}

// The outermost own cells in a direction, or with `beyond` the ghosts there.
static wm_fdtd_box rim_towards(wm_fdtd_box box, int direction, int depth, bool beyond) {
    for (int axis = 0; axis < 3; axis++, direction /= 3)
        if (direction % 3 != 1) {
            box.first[axis] =
                direction % 3 == 0 ? box.first[axis] - beyond * depth : box.end[axis] - !beyond * depth;
            box.end[axis] = box.first[axis] + depth;
        }
    return box;
}

// Beyond a Bloch side the rounding errors of H would add up, and drive a current that builds up charge.
unsigned wm_fdtd_halo_components(const wm_fdtd_plan *plan) {
    const bool all = wm_fdtd_is_complex(&plan->grid) || plan->halo_depth > 1;
    return all ? plan->grid.components : plan->grid.components & WM_FDTD_ELECTRIC_MASK;
}

// The part of a rim that travels. An array has two `parts`: those in its low and its high layer, or else all
// and nothing.
static wm_fdtd_box part_of(const wm_fdtd_plan *plan, wm_fdtd_box rim, int part) {
    const wm_fdtd_array *array = &wm_fdtd_arrays[part / 2];
    const int across = array->layer_axis;
    if (!wm_fdtd_holds(wm_fdtd_halo_components(plan), array->component) ||
        (across < 0 ? part % 2 == 1 : plan->halo_depth == 1))
        return (wm_fdtd_box){0};
    wm_fdtd_box layer = rim;
    if (across >= 0) {
        const wm_fdtd_axis *axis = &plan->grid.axes[across];
        layer.first[across] = part % 2 ? axis->cells - axis->layers[1] : 0;
        layer.end[across] = layer.first[across] + axis->layers[part % 2];
    }
    return wm_fdtd_box_overlap(&rim, &layer);
}

size_t wm_fdtd_halo_values(const wm_fdtd_plan *plan, int partition) {
    const wm_fdtd_box own = wm_fdtd_partition_box(&plan->decomposition, partition);
    size_t count = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int peer = neighbour_towards(plan, partition, direction);
        for (int part = 0; peer >= 0 && peer != partition && part < 2 * WM_FDTD_ARRAYS; part++) {
            const wm_fdtd_box cells =
                part_of(plan, rim_towards(own, direction, plan->halo_depth, false), part);
            count += wm_fdtd_box_count(&cells);
        }
    }
    return count;
}

static wm_status list_boxes(copy_lists *lists, const wm_fdtd_box *rim, bool incoming) {
    for (int part = 0; part < 2 * WM_FDTD_ARRAYS; part++) {
        const wm_fdtd_box cells = part_of(lists->subdomain->plan, *rim, part);
        if (wm_fdtd_box_count(&cells) == 0)
            continue;
        const wm_fdtd_window window =
            wm_fdtd_window_onto(lists->subdomain, part / 2, &cells, (const int[3]){0});
        const int64_t *size = (const int64_t *)window.region.size;
        const box_place stored = {part / 2, (int64_t)window.first, (int64_t)window.row,
                                  (int64_t)window.plane},
                        packed = {MESSAGE, (int64_t)lists->length, size[0], size[0] * size[1]};
        WM_APPEND(
            &lists->boxes,
            (box_copy){incoming ? packed : stored, incoming ? stored : packed, {size[0], size[1], size[2]}});
        lists->length += wm_fdtd_box_count(&cells);
    }
    return WM_OK;
}

static wm_status list_poles(copy_lists *lists, const wm_fdtd_box *rim, bool incoming) {
    WM_SCOPED(wm_list_free) wm_fdtd_pole_entries entries = {0};
    WM_TRY(wm_fdtd_list_pole_entries(lists->poles, rim, &entries));
    for (size_t entry = 0; entry < entries.count; entry++, lists->length += 2) {
        WM_APPEND(&lists->pole_pairs, incoming ? in_message | lists->length : entries.items[entry].place);
        WM_APPEND(&lists->pole_pairs, incoming ? entries.items[entry].place : in_message | lists->length);
    }
    return WM_OK;
}

// What is sent in a direction arrives in the peer's ghosts on the opposite side, so both list it in this
// order.
static wm_status list_message(copy_lists *lists, int peer, bool incoming) {
    const wm_fdtd_plan *plan = lists->subdomain->plan;
    for (int travel = 0; travel < DIRECTIONS; travel++) {
        const int direction = incoming ? DIRECTIONS - 1 - travel : travel;
        if (neighbour_towards(plan, lists->partition, direction) != peer)
            continue;
        const wm_fdtd_box rim =
            rim_towards(lists->subdomain->layout->own, direction, plan->halo_depth, incoming);
        WM_TRY(list_boxes(lists, &rim, incoming));
        WM_TRY(lists->poles ? list_poles(lists, &rim, incoming) : WM_OK);
    }
    return WM_OK;
}

// A message to the partition itself goes straight to its ghosts.
static wm_status list_wraps(copy_lists *lists) {
    WM_SCOPED(release)
    copy_lists targets = {
        .subdomain = lists->subdomain, .poles = lists->poles, .partition = lists->partition};
    const size_t boxes = lists->boxes.count, places = lists->pole_pairs.count, length = lists->length;
    WM_TRY(list_message(lists, lists->partition, false));
    WM_TRY(list_message(&targets, lists->partition, true));
    if (lists->length - length != targets.length)
        return wm_fail("the poles beyond a periodic side are not those at the grid's other end");
    lists->length = length;
    for (size_t box = 0; box < targets.boxes.count; box++)
        lists->boxes.items[boxes + box].to = targets.boxes.items[box].to;
    for (size_t place = 1; place < targets.pole_pairs.count; place += 2)
        lists->pole_pairs.items[places + place] = targets.pole_pairs.items[place];
    return WM_OK;
}

static bool is_first_towards(const wm_fdtd_plan *plan, int partition, int direction) {
    const int peer = neighbour_towards(plan, partition, direction);
    bool is_first = peer >= 0 && peer != partition;
    for (int earlier = 0; earlier < direction; earlier++)
        is_first &= neighbour_towards(plan, partition, earlier) != peer;
    return is_first;
}

static wm_status upload_copies(wm_fdtd_subdomain *subdomain, const copy_lists *lists,
                               wm_fdtd_copies *copies) {
    copies->count = lists->boxes.count;
    for (const box_copy *box = lists->boxes.items; box < lists->boxes.items + copies->count; box++)
        copies->most_values =
            WM_MAX(copies->most_values, (size_t)(box->size[0] * box->size[1] * box->size[2]));
    WM_TRY(wm_fdtd_upload(subdomain, "halo boxes", WM_BYTES, copies->count * sizeof(box_copy),
                          lists->boxes.items, &copies->boxes));
    WM_TRY(wm_fdtd_upload(subdomain, "halo poles", WM_U64, lists->pole_pairs.count, lists->pole_pairs.items,
                          &copies->pole_pairs));
    return wm_fdtd_upload_reals(subdomain, "halo message", lists->length, NULL, &copies->message);
}

static wm_status prepare_copies(wm_fdtd_subdomain *subdomain, const wm_fdtd_pole_map *poles, int local,
                                bool incoming, wm_fdtd_messages *messages) {
    const int partition = subdomain->plan->context.partitions->first + local;
    const size_t first_message = messages->count;
    WM_SCOPED(release) copy_lists lists = {.subdomain = subdomain, .poles = poles, .partition = partition};
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (!is_first_towards(subdomain->plan, partition, direction))
            continue;
        const int peer = neighbour_towards(subdomain->plan, partition, direction);
        const size_t first = lists.length;
        WM_TRY(list_message(&lists, peer, incoming));
        WM_APPEND(messages, (wm_message){local, peer, NULL, first, lists.length - first});
    }
    WM_TRY(incoming ? WM_OK : list_wraps(&lists));
    wm_fdtd_copies *copies = incoming ? &subdomain->ghosts.incoming : &subdomain->ghosts.outgoing;
    WM_TRY(upload_copies(subdomain, &lists, copies));
    for (size_t message = first_message; message < messages->count; message++)
        messages->items[message].buffer = copies->message;
    return WM_OK;
}

static wm_status prepare_subdomain(wm_fdtd_halo *halo, wm_fdtd_subdomain *subdomain, int local) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_pole_map map;
    const bool with_poles = subdomain->layout->depth > 1 && subdomain->poles.states;
    WM_TRY(with_poles ? wm_fdtd_pole_map_read(subdomain, &arena, &map) : WM_OK);
    WM_TRY(prepare_copies(subdomain, with_poles ? &map : NULL, local, false, &halo->sends));
    return prepare_copies(subdomain, with_poles ? &map : NULL, local, true, &halo->receives);
}

static wm_status copy(const wm_fdtd_subdomain *subdomain, const wm_fdtd_copies *copies) {
    const wm_range rows = {{wm_divide_up(copies->most_values, VALUES_FOR_A_THREAD), copies->count}, {1, 1}},
                   values = {{WM_MIN(copies->most_values, MOST_ITEMS), copies->count}, {GROUP_SIZE, 1}};
    const size_t pairs = copies->pole_pairs ? wm_buffer_count(copies->pole_pairs) / 2 : 0;
    WM_TRY(WM_FDTD_LAUNCH(subdomain, "copy_pole_states", wm_range_of(pairs),
                          WM_BUFFER("pole_states", subdomain->poles.states),
                          WM_BUFFER("message", copies->message), WM_BUFFER("pairs", copies->pole_pairs),
                          WM_UNSIGNED("count", pairs)));
    return WM_FDTD_LAUNCH(subdomain, "copy_halo", subdomain->tuning->whole_rows ? rows : values,
                          WM_BUFFER("boxes", copies->boxes), WM_BUFFER("message", copies->message));
}

wm_status wm_fdtd_halo_open(wm_fdtd_subdomain *subdomains, int count, wm_fdtd_halo *halo) {
    const wm_partitions *partitions = subdomains->plan->context.partitions;
    *halo = (wm_fdtd_halo){.subdomains = subdomains, .subdomain_count = count};
    for (int index = 0; index < count; index++)
        WM_TRY(prepare_subdomain(halo, &subdomains[index], index % partitions->local_count));
    return partitions->count > 1 ? wm_exchange_create(partitions, &halo->exchange) : WM_OK;
}

void wm_fdtd_halo_close(wm_fdtd_halo *halo) {
    wm_exchange_destroy(halo->exchange);
    free(halo->sends.items);
    free(halo->receives.items);
    *halo = (wm_fdtd_halo){0};
}

wm_status wm_fdtd_halo_start(wm_fdtd_halo *halo) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, halo) {
        WM_TRY(copy(subdomain, &subdomain->ghosts.outgoing));
    }
    if (!halo->exchange)
        return WM_OK;
    WM_TRY(wm_exchange_start(halo->exchange, halo->sends.items, halo->sends.count, halo->receives.items,
                             halo->receives.count));
    halo->under_way = true;
    return WM_OK;
}

wm_status wm_fdtd_halo_finish(wm_fdtd_halo *halo) {
    if (!halo->under_way)
        return WM_OK;
    halo->under_way = false;
    WM_TRY(wm_exchange_finish(halo->exchange));
    WM_FOR_EACH_SUBDOMAIN(subdomain, halo) {
        WM_TRY(copy(subdomain, &subdomain->ghosts.incoming));
    }
    return WM_OK;
}
