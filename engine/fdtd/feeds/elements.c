// Ports: listed currents that follow one signal. Column 0 drives H, and column 1 drives E.
#include "engine/fdtd/port_feed.h"

#include <math.h>

typedef struct element_list {
    const wm_fdtd_element *items;
    size_t count;
    double strongest;
} element_list;

static wm_status plan_elements(wm_fdtd_plan *plan, wm_fdtd_feed *feed) {
    element_list *list = NULL;
    WM_TAKE(&plan->arena, list, 1);
    WM_TRY(wm_fdtd_port_feed(plan, feed->source, &list->items, &list->count));
    for (size_t index = 0; index < list->count; index++)
        list->strongest = fmax(list->strongest, fabs(list->items[index].density));
    if (list->strongest == 0)
        return wm_refuse_at(feed->source->where, "'%s' drives no edge of the grid", feed->source->name);
    feed->details = list;
    feed->column_count = 2;
    feed->scale = wm_fdtd_current_scale(&plan->grid, WM_EX) * list->strongest;
    return WM_OK;
}

static bool cover_elements(const wm_fdtd_feed *feed, int component, size_t number, wm_fdtd_box *box) {
    const element_list *list = feed->details;
    if (number == list->count)
        return false;
    const wm_fdtd_element *element = &list->items[number];
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = element->index[axis];
        box->end[axis] = element->index[axis] + (element->component == component);
    }
    return true;
}

static wm_status drive_elements(const wm_fdtd_feed *feed, wm_fdtd_visit visit, const int index[3],
                                wm_fdtd_drive *drive) {
    (void)index;
    const element_list *list = feed->details;
    const wm_fdtd_element *element = &list->items[visit.box];
    const bool electric = element->component < WM_HX;
    if (element->turn == visit.turn)
        wm_fdtd_drive_add(drive, electric,
                          element->density / list->strongest / (electric ? 1 : WM_VACUUM_IMPEDANCE));
    return WM_OK;
}

static void fill_elements(const wm_fdtd_feed *feed, int64_t step, double scale, double *columns) {
    for (int electric = 0; electric < 2; electric++)
        columns[electric] = scale * wm_fdtd_waveform_value(feed->waveform, ((double)step + 0.5 * electric) *
                                                                               feed->plan->grid.time_step);
}

const wm_fdtd_feed_type wm_fdtd_element_feed = {
    .plan = plan_elements, .cover = cover_elements, .drive = drive_elements, .fill = fill_elements};
