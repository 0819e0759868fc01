#include "engine/coupling/lattice.h"

#include "engine/case/sph.h"

enum { SUMMING_ITEMS_PER_UNIT = 512 };

// Nodes lie a whole number of particle spacings apart, so that a liquid at rest fills them evenly. They lie
// at least about a cell apart, or half of a graded grid's widest, so that the grid's power reaches every
// particle.
void wm_lattice_plan(const wm_coupling_plan *plan, const wm_fdtd_grid *grid, const double steps[3],
                     wm_lattice *lattice) {
    const wm_coupled_side *liquid = &plan->coupling->liquid;
    *lattice = (wm_lattice){.plan = plan, .nodes = {1, 1, 1}, .spacing = {1, 1, 1}, .volume = 1};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double length = liquid->domain_max[axis] - liquid->domain_min[axis];
        const wm_cell_widths cells = wm_coupling_cell_widths(plan, grid, axis);
        const double multiple = fmax(ceil(fmax(cells.narrowest, cells.widest / 2) / steps[axis] - 0.25), 1);
        lattice->nodes[axis] = (int)fmax(round(length / (multiple * steps[axis])), 1);
        lattice->periodic[axis] = plan->description->sph->sides[axis][0].kind == WM_SIDE_PERIODIC;
        lattice->origin[axis] = liquid->domain_min[axis];
        lattice->spacing[axis] = length / lattice->nodes[axis];
        lattice->volume *= lattice->spacing[axis];
    }
}

// One node on either side is the stencil, and the half absorbs rounding on the device.
void wm_lattice_cover(const wm_lattice *lattice, int axis, double low, double high, wm_fdtd_box *box) {
    const double nodes = lattice->nodes[axis], first = floor(low - 1.5), end = floor(high + 2.5);
    const bool wraps = lattice->periodic[axis] && (first < 0 || end > nodes);
    box->first[axis] = wraps ? 0 : (int)fmin(fmax(first, 0), nodes - 1);
    box->end[axis] = (int)(wraps ? nodes : fmax(fmin(end, nodes), 1));
}

static wm_lattice_patch patch_over(const wm_lattice *lattice, const wm_fdtd_box *box) {
    wm_lattice_patch patch = {.box = *box};
    for (int axis = 0; axis < 3; axis++) {
        patch.nodes[axis] = lattice->nodes[axis];
        patch.periodic[axis] = lattice->periodic[axis];
    }
    return patch;
}

wm_lattice_patch wm_lattice_patch_of(const wm_lattice *lattice, const wm_patches *patches, int local) {
    return patch_over(lattice, &patches->boxes[lattice->plan->partitions->first + local]);
}

static wm_status start_program(const wm_lattice *lattice, int local, wm_program **program) {
    const wm_case *description = lattice->plan->description;
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_text_print(&source, "#define DIMENSIONS %d\n#define POLES 0\n", description->dimensions);
    WM_TRY(wm_source_append(&source, "coupling/lattice.cl"));
    WM_TRY(wm_source_append(&source, "coupling/messages.cl"));
    return wm_program_start(lattice->plan->partitions->devices[local], "coupling messages", &source,
                            description->precision, program);
}

wm_status wm_patches_open(const wm_lattice *lattice, wm_arena *arena, wm_patches *patches) {
    const wm_partitions *partitions = lattice->plan->partitions;
    WM_TAKE(arena, patches->parts, partitions->local_count);
    for (int local = 0; local < partitions->local_count; local++) {
        struct wm_patch_part *part = &patches->parts[local];
        WM_TRY(wm_buffer_create(partitions->devices[local], "coupling lattice", WM_U64, 0, &part->sums));
        WM_TRY(wm_buffer_create(partitions->devices[local], "coupling messages", WM_U64, 0, &part->messages));
        WM_TRY(start_program(lattice, local, &part->program));
    }
    return WM_OK;
}

void wm_patches_close(const wm_lattice *lattice, wm_patches *patches) {
    for (int local = 0; patches->parts && local < lattice->plan->partitions->local_count; local++) {
        wm_buffer_destroy(patches->parts[local].sums);
        wm_buffer_destroy(patches->parts[local].messages);
    }
}

wm_status wm_patches_clear(const wm_lattice *lattice, wm_patches *patches, size_t channels) {
    const wm_partitions *partitions = lattice->plan->partitions;
    for (int local = 0; local < partitions->local_count; local++) {
        const size_t count = channels * wm_fdtd_box_count(&patches->boxes[partitions->first + local]);
        WM_TRY(wm_buffer_reserve(patches->parts[local].sums, count, 0));
        WM_TRY(wm_buffer_zero(patches->parts[local].sums, 0, count));
    }
    return WM_OK;
}

typedef WM_LIST(wm_message) message_list;

// What the patches of `own` on this rank share with each patch of `other`.
static wm_status list_messages(const wm_lattice *lattice, wm_patches *own, const wm_patches *other,
                               size_t channels, message_list *messages) {
    const wm_partitions *partitions = lattice->plan->partitions;
    for (int local = 0; local < partitions->local_count; local++) {
        size_t used = 0;
        for (int peer = 0; peer < partitions->count; peer++) {
            const wm_fdtd_box shared =
                wm_fdtd_box_overlap(&own->boxes[partitions->first + local], &other->boxes[peer]);
            const size_t count = channels * wm_fdtd_box_count(&shared);
            if (count > 0)
                WM_APPEND(messages, (wm_message){local, peer, own->parts[local].messages, used, count});
            used += count;
        }
        WM_TRY(wm_buffer_reserve(own->parts[local].messages, used, 0));
    }
    return WM_OK;
}

static wm_status run_messages(const wm_lattice *lattice, const char *kernel, const wm_patches *own,
                              const wm_patches *other, size_t channels, const message_list *messages) {
    for (size_t index = 0; index < messages->count; index++) {
        const wm_message *message = &messages->items[index];
        const struct wm_patch_part *part = &own->parts[message->local];
        const wm_lattice_patch patch = wm_lattice_patch_of(lattice, own, message->local);
        const wm_fdtd_box shared = wm_fdtd_box_overlap(&patch.box, &other->boxes[message->peer]);
        const wm_lattice_patch box = patch_over(lattice, &shared);
        WM_COUPLING_RUN(part->program, kernel, wm_range_of(message->count),
                        WM_UNSIGNED("count", message->count), WM_UNSIGNED("channels", channels),
                        WM_VALUE("box", &box, sizeof box), WM_VALUE("patch", &patch, sizeof patch),
                        WM_BUFFER("sums", part->sums), WM_BUFFER("message", part->messages),
                        WM_UNSIGNED("first", message->first));
    }
    return WM_OK;
}

wm_status wm_patches_pass(const wm_lattice *lattice, wm_patches *from, wm_patches *to, size_t channels) {
    WM_SCOPED(wm_list_free) message_list sends = {0};
    WM_TRY(list_messages(lattice, from, to, channels, &sends));
    WM_SCOPED(wm_list_free) message_list receives = {0};
    WM_TRY(list_messages(lattice, to, from, channels, &receives));
    WM_TRY(run_messages(lattice, "transfer_pack", from, to, channels, &sends));
    WM_TRY(wm_exchange_start(lattice->exchange, sends.items, sends.count, receives.items, receives.count));
    WM_TRY(wm_patches_clear(lattice, to, channels));
    WM_TRY(wm_exchange_finish(lattice->exchange));
    return run_messages(lattice, "transfer_add", to, from, channels, &receives);
}

wm_range wm_summing_range(const wm_device *device, size_t count) {
    const wm_device_info *info = wm_device_describe(device);
    const size_t items =
        (size_t)info->compute_units * (info->prefers_many_items ? SUMMING_ITEMS_PER_UNIT : 1);
    return (wm_range){.items = {WM_MIN(count, items)}, .group = {info->prefers_many_items ? 0 : 1}};
}
