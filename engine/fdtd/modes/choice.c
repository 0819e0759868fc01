#include "engine/fdtd/modes/choice.h"

#include "engine/fdtd/modes/metal.h"
#include "engine/util/threads.h"

#include <math.h>
#include <string.h>

// The outer part of a section, and the step by which a mode is followed, as a share of its frequency.
static const double rim = 0.1, stride = 0.1;
// On a source's guide a mode shares this much of its power with the source's, or if the guide has turned or
// moved, has the square of its index within this share.
static const double same_shape = 0.9, same_square = 0.02;
enum { MOST_HALVINGS = 3 };
// Of the band matrices that are solved side by side.
static const double shared_bytes = 4e9;

static bool is_on_rim(const wm_fdtd_section *section, const bool *open_sides, const int index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int first = section->box.first[axis];
        const double place = wm_fdtd_length(section->grid, axis, first, index[axis] + 0.25),
                     length = wm_fdtd_length(section->grid, axis, first, first + section->cells[axis]);
        if ((open_sides[2 * axis] && place < rim * length) ||
            (open_sides[2 * axis + 1] && place > (1 - rim) * length))
            return true;
    }
    return false;
}

double wm_fdtd_rim_share(const wm_fdtd_section *section, const wm_fdtd_profile *profile) {
    bool open_sides[6];
    for (int side = 0; side < 6; side++)
        open_sides[side] = wm_fdtd_rim_is_open(section, profile, side / 2, side % 2);
    double outer = 0, whole = 0;
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int which = 0; which < 2; which++) {
            const int electric = section->across[which], magnetic = WM_HX + section->across[1 - which];
            const double power =
                wm_fdtd_section_area(section, electric, index) *
                creal(profile->fields[electric][point] * conj(profile->fields[magnetic][point]));
            whole += power;
            outer += is_on_rim(section, open_sides, index) ? power : 0;
        }
        point++;
    }
    return outer / whole;
}

static bool faces(const wm_fdtd_section *section, const wm_fdtd_section *other) {
    wm_fdtd_box moved = other->box;
    moved.first[section->normal] = section->box.first[section->normal];
    moved.end[section->normal] = section->box.end[section->normal];
    moved = wm_fdtd_box_overlap(&moved, &section->box);
    return section->normal == other->normal && wm_fdtd_box_count(&moved) > 0;
}

// Round a bend, an E that lay in the bend's plane turns with the guide.
static wm_mode_choice choice_on(const wm_fdtd_section *section, const wm_fdtd_chosen_mode *sent) {
    const int axis = sent->choice.electric_axis;
    return (wm_mode_choice){sent->choice.number, axis == section->normal ? sent->section->normal : axis};
}

// The source's mode, moved along its normal onto another section.
static wm_status carry_over(const wm_fdtd_chosen_mode *sent, const wm_fdtd_section *section, wm_arena *arena,
                            wm_fdtd_profile *profile) {
    WM_TRY(wm_fdtd_profile_take(section, arena, profile));
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int component = 0; component < WM_COMPONENTS; component++) {
            const int64_t from = wm_fdtd_section_point(sent->section, component, index);
            profile->fields[component][point] = from < 0 ? 0 : sent->profile.fields[component][from];
        }
        point++;
    }
    return WM_OK;
}

// Leaves no mode if the section is not on the source's guide.
static wm_status find_sent_mode(const wm_fdtd_geometry *geometry, const wm_fdtd_chosen_mode *sent,
                                wm_fdtd_chosen_mode *chosen) {
    wm_fdtd_profile *profile = &chosen->profile, moved;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    chosen->choice = choice_on(chosen->section, sent);
    chosen->frequency = sent->frequency;
    if (chosen->fingerprint == sent->fingerprint) {
        *profile = sent->profile;
        return WM_OK;
    }
    wm_fdtd_mode_request request = {geometry, chosen->section, chosen->choice,
                                    .least_square = (1 - same_square) * creal(sent->profile.square)};
    if (faces(chosen->section, sent->section)) {
        WM_TRY(carry_over(sent, chosen->section, &arena, &moved));
        request.similar = &moved;
        request.least_likeness = same_shape;
        WM_TRY(wm_fdtd_mode_search(&request, sent->frequency, profile));
        if (cabs(profile->square / sent->profile.square - 1) < same_square)
            return WM_OK;
        request.similar = NULL;
    }
    WM_TRY(wm_fdtd_mode_search(&request, sent->frequency, profile));
    profile->square =
        creal(profile->square) < (1 + same_square) * creal(sent->profile.square) ? profile->square : 0;
    return WM_OK;
}

// A probe's mode that is not guided in the middle of the source's band is counted at its top, or as far above
// as it takes to travel.
static wm_status count_modes(const wm_fdtd_geometry *geometry, const wm_fdtd_mode_wish *wish, double highest,
                             bool must_be_guided, wm_fdtd_chosen_mode *chosen) {
    const wm_fdtd_mode_request request = {geometry, chosen->section, chosen->choice, .least_square = 0};
    wm_fdtd_profile *profile = &chosen->profile;
    WM_TRY(wm_fdtd_mode_search(&request, chosen->frequency, profile));
    bool settled =
        wm_fdtd_travels(profile) &&
        (!must_be_guided || wm_fdtd_rim_share(chosen->section, profile) <= WM_FDTD_TOLERABLE_RIM_SHARE);
    while (!settled && wish->is_probe && chosen->frequency < fmax(highest, wish->band[1])) {
        chosen->frequency =
            chosen->frequency < wish->band[1] ? wish->band[1] : (1 + stride) * chosen->frequency;
        WM_TRY(wm_fdtd_mode_search(&request, chosen->frequency, profile));
        settled = wm_fdtd_travels(profile);
    }
    return WM_OK;
}

wm_status wm_fdtd_mode_choose(const wm_fdtd_geometry *geometry, const wm_fdtd_mode_wish *wish, double highest,
                              wm_fdtd_chosen_mode *chosen) {
    const wm_fdtd_section *section = chosen->section;
    const int axis = wish->choice.electric_axis;
    const wm_fdtd_chosen_mode *lead = wish->sent_count > 0 ? wish->sent : NULL;
    for (size_t index = 0; index < wish->sent_count; index++) {
        const wm_fdtd_chosen_mode *sent = &wish->sent[index];
        lead = faces(section, sent->section) && !faces(section, lead->section) ? sent : lead;
        if (wish->choice.number > 0 || (axis >= 0 && axis != choice_on(section, sent).electric_axis))
            continue;
        WM_TRY(find_sent_mode(geometry, sent, chosen));
        if (wm_fdtd_travels(&chosen->profile))
            return WM_OK;
    }
    const wm_mode_choice led = lead ? choice_on(section, lead) : (wm_mode_choice){0, -1};
    const double middle = (wish->band[0] + wish->band[1]) / 2;
    // A polarisation that was only taken over gives way if this guide has none such.
    for (int tried = axis >= 0 ? axis : led.electric_axis;; tried = axis) {
        chosen->choice = (wm_mode_choice){WM_MAX(wish->choice.number, 1), tried};
        chosen->frequency = lead ? lead->frequency : middle > 0 ? middle : highest;
        const bool is_leads = chosen->choice.number == led.number && tried == led.electric_axis;
        WM_TRY(count_modes(geometry, wish, highest, wish->is_probe && !is_leads, chosen));
        if (wm_fdtd_travels(&chosen->profile))
            return WM_OK;
        if (tried == axis)
            return wm_refuse("there is no mode %d at %.5g Hz, where %d can travel%s", chosen->choice.number,
                             chosen->frequency, chosen->profile.counted,
                             axis < 0 ? "" : " with this 'field'");
    }
}

// Times the square of the frequency, the square of the index passes through a cut-off about linearly in that.
static wm_status explain_loss(wm_fdtd_mode_request request, double start, double end,
                              wm_fdtd_profile *profile) {
    request.least_square = -1;
    WM_TRY(wm_fdtd_mode_search(&request, end, profile));
    const double above = creal(request.similar->square) * start * start,
                 below = creal(profile->square) * end * end;
    if (below < 0 && end < start)
        return wm_refuse(
            "mode %d is cut off below %.4g Hz; keep the source's band and the probes' frequencies above that",
            request.choice.number, sqrt((above * end * end - below * start * start) / (above - below)));
    return wm_refuse("mode %d is cut off or turns into another at %.5g Hz; use a narrower band",
                     request.choice.number, end);
}

// `from` is at `start`. A step that loses the mode is halved.
// NOLINTNEXTLINE(misc-no-recursion)
static wm_status take_step(wm_fdtd_mode_request request, const wm_fdtd_profile *from, double start,
                           double end, int halvings, wm_fdtd_profile *profile) {
    if (fabs(end - start) <= 1e-12 * start) {
        profile->square = from->square;
        profile->first_square = from->first_square;
        for (int component = 0; component < WM_COMPONENTS; component++)
            memcpy(profile->fields[component], from->fields[component],
                   request.section->points * sizeof(double complex));
        return WM_OK;
    }
    request.similar = from;
    request.similar_frequency = start;
    WM_TRY(wm_fdtd_mode_search(&request, end, profile));
    if (wm_fdtd_travels(profile))
        return WM_OK;
    if (halvings == MOST_HALVINGS)
        return explain_loss(request, start, end, profile);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_profile midway;
    WM_TRY(wm_fdtd_profile_take(request.section, &arena, &midway));
    WM_TRY(take_step(request, from, start, (start + end) / 2, halvings + 1, &midway));
    return take_step(request, &midway, (start + end) / 2, end, halvings + 1, profile);
}

// The last step to a wanted frequency, which needs no other.
typedef struct last_step {
    const wm_fdtd_mode_request *request;
    const wm_fdtd_profile *from;
    double start, end;
    wm_fdtd_profile *profile;
} last_step;

static wm_status take_last_step(void *steps, size_t index, int worker) {
    (void)worker;
    const last_step *step = (const last_step *)steps + index;
    return take_step(*step->request, step->from, step->start, step->end, 0, step->profile);
}

// Two unknowns at each point, which reach two rows of the shorter side either way, or twice that in a period.
static double band_bytes(const wm_fdtd_section *section) {
    double side = INFINITY;
    for (const int *axis = section->across; axis < section->across + 2; axis++)
        side = fmin(side, (section->cells[*axis] + 1) * (1 + section->wraps[3 - section->normal - *axis]));
    return 8 * side * (double)section->points * sizeof(double);
}

wm_status wm_fdtd_mode_follow(const wm_fdtd_geometry *geometry, const wm_fdtd_chosen_mode *chosen, int count,
                              const double *frequencies, wm_fdtd_profile *profiles) {
    const wm_fdtd_mode_request request = {geometry, chosen->section, chosen->choice, .least_likeness = 0.5};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    last_step *steps = NULL;
    WM_TAKE(&arena, steps, count);
    last_step *step = steps;
    for (int way = -1; way <= 1; way += 2) {
        const wm_fdtd_profile *reached = &chosen->profile;
        double at = chosen->frequency;
        for (int index = way < 0 ? count - 1 : 0; index >= 0 && index < count; index += way) {
            if ((frequencies[index] < chosen->frequency) != (way < 0))
                continue;
            while (way * (frequencies[index] - at) > stride * fmax(at, chosen->frequency)) {
                wm_fdtd_profile *next = NULL;
                WM_TAKE(&arena, next, 1);
                WM_TRY(wm_fdtd_profile_take(chosen->section, &arena, next));
                const double further = at + way * stride * fmax(at, chosen->frequency);
                WM_TRY(take_step(request, reached, at, further, 0, next));
                reached = next;
                at = further;
            }
            *step++ = (last_step){&request, reached, at, frequencies[index], &profiles[index]};
        }
    }
    const double bytes = band_bytes(chosen->section) * (cimag(chosen->profile.square) != 0 ? 2 : 1);
    return wm_run_jobs((size_t)count, (int)fmin(shared_bytes / bytes, count), take_last_step, steps);
}
