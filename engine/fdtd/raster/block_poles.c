#include "engine/fdtd/raster/block_poles.h"

#include "engine/fdtd/grid/reals.h"

#include <stdlib.h>
#include <string.h>

typedef struct wm_fdtd_drafted_pole {
    int pole;
    uint64_t places;
    double shares[WM_FDTD_VECTOR_PLACES];
    uint8_t levels[WM_FDTD_VECTOR_PLACES]; // of the damping
} drafted_pole;

static size_t place_count(const wm_fdtd_pole_draft *draft) {
    return (size_t)wm_fdtd_electric_count(draft->geometry->grid) * (size_t)draft->lanes;
}

static size_t share_bytes(const wm_fdtd_pole_draft *draft) {
    return place_count(draft) * wm_type_size(draft->geometry->grid->precision);
}

static wm_status insert_pole(wm_fdtd_pole_draft *draft, size_t slot, int pole) {
    WM_RESERVE(&draft->poles, draft->poles.count + 1);
    drafted_pole *added = &draft->poles.items[slot];
    memmove(added + 1, added, (draft->poles.count++ - slot) * sizeof *added);
    added->pole = pole;
    added->places = 0;
    memset(added->shares, 0, place_count(draft) * sizeof *added->shares);
    memset(added->levels, WM_FDTD_UNDAMPED, sizeof added->levels);
    return WM_OK;
}

static inline wm_status add_share(wm_fdtd_pole_draft *draft, int pole, int place, int level, double share) {
    size_t slot = 0;
    while (slot < draft->poles.count && draft->poles.items[slot].pole < pole)
        slot++;
    if (slot == draft->poles.count || draft->poles.items[slot].pole != pole)
        WM_TRY(insert_pole(draft, slot, pole));
    drafted_pole *own = &draft->poles.items[slot];
    own->places |= (uint64_t)1 << place;
    own->shares[place] += share;
    own->levels[place] = (uint8_t)level;
    return WM_OK;
}

static wm_status add_load(wm_fdtd_pole_draft *draft, int place, const struct wm_fdtd_placed_load *placed) {
    const wm_fdtd_load *load = placed->load;
    for (int branch = 0; load->first_pole >= 0 && branch < load->branch_count; branch++) {
        const int count =
            wm_fdtd_branch_step_of(&load->branches[branch], draft->geometry->grid->time_step).pole_count;
        const int first = load->first_pole + branch * WM_FDTD_BRANCH_POLES;
        for (int pole = first; pole < first + count; pole++)
            WM_TRY(add_share(draft, pole, place, WM_FDTD_UNDAMPED, placed->share));
    }
    return WM_OK;
}

wm_status wm_fdtd_draft_poles(wm_fdtd_pole_draft *draft, int component, int lane, const int index[3],
                              const wm_fdtd_average *average, const wm_fdtd_response *response) {
    const wm_fdtd_geometry *geometry = draft->geometry;
    const int place =
        lane + draft->lanes * (wm_fdtd_holds(geometry->grid->components, WM_EX) ? component : 0);
    int level = -1;
    for (int slot = 0; slot < average->count; slot++) {
        const wm_fdtd_material *material =
            wm_fdtd_material_along(geometry, average->materials[slot], component);
        for (size_t pole = 0; response->shares[slot] > 0 && pole < material->optics->pole_count; pole++) {
            const bool stays = material->optics->poles[pole].kind == WM_POLE_DEBYE;
            if (level < 0 && !stays)
                level = wm_fdtd_damping_level(geometry->grid, &geometry->damping, component, index);
            const wm_fdtd_like_pole *like = &geometry->like_poles[material->first_pole + pole];
            WM_TRY(add_share(draft, like->first, place, stays ? WM_FDTD_UNDAMPED : level,
                             like->ratio * response->shares[slot]));
        }
    }
    for (int load = 0; load < average->subcell.load_count; load++)
        WM_TRY(add_load(draft, place, &average->subcell.loads[load]));
    return WM_OK;
}

// Each component has four vectors, one for each constant.
static void write_damped(const wm_fdtd_pole_draft *draft, const drafted_pole *own, void *values) {
    const size_t lanes = (size_t)draft->lanes;
    wm_fdtd_recurrence step = {0};
    for (size_t place = 0; place < place_count(draft); place++) {
        if (own->levels[place] == WM_FDTD_UNDAMPED)
            step = draft->table[own->pole].recurrence;
        else if (place == 0 || own->levels[place] != own->levels[place - 1])
            step = wm_fdtd_damped_recurrence(draft->geometry, draft->table, own->pole, own->levels[place]);
        const double constants[WM_FDTD_RECURRENCE_SIZE] = {step.retained, step.drive, step.restoring,
                                                           step.immediate};
        for (size_t kind = 0; kind < WM_FDTD_RECURRENCE_SIZE; kind++)
            wm_real_set(draft->geometry->grid->precision, values,
                        (place / lanes * WM_FDTD_RECURRENCE_SIZE + kind) * lanes + place % lanes,
                        constants[kind]);
    }
}

wm_status wm_fdtd_draft_pack(wm_fdtd_pole_draft *draft) {
    wm_fdtd_block_poles *packed = &draft->packed;
    const size_t bytes = share_bytes(draft), damped_bytes = WM_FDTD_RECURRENCE_SIZE * bytes;
    packed->ends.count = packed->poles.count = packed->shares.count = packed->damped.count = 0;
    for (const drafted_pole *own = draft->poles.items; own < draft->poles.items + draft->poles.count; own++) {
        bool is_damped = false;
        WM_RESERVE(&packed->shares, packed->shares.count + bytes);
        for (size_t place = 0; place < place_count(draft); place++) {
            wm_real_set(draft->geometry->grid->precision, packed->shares.items + packed->shares.count, place,
                        own->shares[place]);
            is_damped |= own->levels[place] != WM_FDTD_UNDAMPED;
        }
        packed->shares.count += bytes;
        if (is_damped) {
            WM_RESERVE(&packed->damped, packed->damped.count + damped_bytes);
            write_damped(draft, own, packed->damped.items + packed->damped.count);
            packed->damped.count += damped_bytes;
        }
        WM_APPEND(&packed->poles,
                  (wm_fdtd_block_pole){own->places, (uint32_t)own->pole,
                                       is_damped ? (uint32_t)(packed->damped.count / damped_bytes) : 0});
    }
    WM_APPEND(&packed->ends, (uint32_t)draft->poles.count);
    draft->poles.count = 0;
    return WM_OK;
}

bool wm_fdtd_draft_matches(const wm_fdtd_pole_draft *draft, const wm_fdtd_block_poles *list, size_t block) {
    const wm_fdtd_block_poles *packed = &draft->packed;
    const size_t first = wm_fdtd_first_pole_of(list, block), bytes = share_bytes(draft),
                 damped_bytes = WM_FDTD_RECURRENCE_SIZE * bytes;
    bool same = list->ends.items[block] - first == packed->poles.count;
    for (size_t index = 0; same && index < packed->poles.count; index++) {
        const wm_fdtd_block_pole *own = &packed->poles.items[index],
                                 *other = &list->poles.items[first + index];
        same = own->pole == other->pole && own->places == other->places && !own->damped == !other->damped &&
               memcmp(packed->shares.items + index * bytes, list->shares.items + (first + index) * bytes,
                      bytes) == 0 &&
               (!own->damped ||
                memcmp(packed->damped.items + (own->damped - 1) * damped_bytes,
                       list->damped.items + (other->damped - 1) * damped_bytes, damped_bytes) == 0);
    }
    return same;
}

void wm_fdtd_draft_free(wm_fdtd_pole_draft *draft) {
    free(draft->poles.items);
    wm_fdtd_block_poles_free(&draft->packed);
}

wm_status wm_fdtd_block_poles_list(wm_fdtd_block_poles *list, const wm_fdtd_block_poles *more,
                                   size_t damped_bytes) {
    WM_RESERVE(&list->ends, list->ends.count + more->ends.count + 1);
    WM_RESERVE(&list->poles, list->poles.count + more->poles.count + 1);
    for (size_t block = 0; block < more->ends.count; block++)
        list->ends.items[list->ends.count++] = (uint32_t)list->poles.count + more->ends.items[block];
    const size_t damped_before =
        more->damped.count == 0
            ? 0
            : damped_bytes / (WM_FDTD_RECURRENCE_SIZE * more->shares.count / more->poles.count);
    for (size_t index = 0; index < more->poles.count; index++) {
        wm_fdtd_block_pole own = more->poles.items[index];
        own.damped += own.damped ? (uint32_t)damped_before : 0;
        list->poles.items[list->poles.count++] = own;
    }
    return WM_OK;
}

wm_status wm_fdtd_block_poles_append(wm_fdtd_block_poles *list, const wm_fdtd_block_poles *more) {
    WM_TRY(wm_fdtd_block_poles_list(list, more, list->damped.count));
    if (more->poles.count == 0)
        return WM_OK;
    WM_RESERVE(&list->shares, list->shares.count + more->shares.count);
    memcpy(list->shares.items + list->shares.count, more->shares.items, more->shares.count);
    list->shares.count += more->shares.count;
    if (more->damped.count > 0) {
        WM_RESERVE(&list->damped, list->damped.count + more->damped.count);
        memcpy(list->damped.items + list->damped.count, more->damped.items, more->damped.count);
        list->damped.count += more->damped.count;
    }
    return WM_OK;
}

void wm_fdtd_block_poles_free(wm_fdtd_block_poles *list) {
    free(list->ends.items);
    free(list->poles.items);
    free(list->shares.items);
    free(list->damped.items);
    *list = (wm_fdtd_block_poles){0};
}
