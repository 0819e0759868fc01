#include "io/render/setup.h"

#include "engine/case/coupling.h"
#include "engine/fdtd/grid/grid.h"
#include "io/render/annotations.h"
#include "io/render/marks.h"
#include "io/render/section.h"
#include "io/render/solids.h"

#include <math.h>
#include <string.h>

enum { MOST_SUBSTANCES = 8, MOST_ENTRIES = MOST_SUBSTANCES + 16, ENTRY_SIZE = 96 };

// In ems.
static const double entry_height = 1.55, entry_size = 0.9, longest_entry = 11;

// It shows a part, a side, or else a mark; or it is text alone.
typedef struct entry {
    char label[ENTRY_SIZE];
    const wm_scene_part *part;
    const wm_scene_side *side;
    const wm_scene_mark *mark;
} entry;

typedef struct setup {
    const wm_case *description;
    wm_scene scene;
    wm_bounds whole;      // the case's domain and those of its models
    wm_fdtd_grid grid;    // without dimensions if there is none
    wm_bounds extents[2]; // of each model, as it is shown
    wm_viewport viewport;
    entry entries[MOST_ENTRIES];
    int entry_count;
    wm_section section;
    wm_layer solids, fluids;
} setup;

static bool has_sign(const entry *shown) {
    return shown->part || shown->mark || shown->side;
}

static void add_entry(setup *self, const char *label, entry added) {
    snprintf(added.label, sizeof added.label, "%.*s", ENTRY_SIZE - 1, label);
    for (int index = 0; index < self->entry_count; index++)
        if (strcmp(self->entries[index].label, added.label) == 0)
            return;
    if (self->entry_count < MOST_ENTRIES)
        self->entries[self->entry_count++] = added;
}

static void list_sides(setup *self, const wm_view *view, const wm_scene_domain *domain) {
    const char *model = self->scene.domain_count == 1 ? "" : domain->is_of_fields ? "fields " : "liquid ";
    for (int axis = 0; axis < self->description->dimensions; axis++) {
        const wm_scene_side *sides = domain->sides[axis];
        const bool are_alike = strcmp(sides[0].label, sides[1].label) == 0;
        for (int end = 0; end < 2 && !(view->has_slice && axis == view->slice_axis); end++) {
            if (self->description->dimensions == 2 || view->has_slice)
                add_entry(self, sides[end].label, (entry){.side = &sides[end]});
            else
                add_entry(self,
                          wm_path_print("%s%s%c: %s", model,
                                        are_alike ? "±"
                                        : end     ? "+"
                                                  : "−",
                                        "xyz"[axis], sides[end].label)
                              .text,
                          (entry){0});
        }
    }
}

static void list_entries(setup *self, const wm_view *view) {
    const wm_scene *scene = &self->scene;
    for (const wm_scene_part *part = scene->parts.items; part < scene->parts.items + scene->parts.count;
         part++)
        if (part->kind != WM_PART_HOLE && self->entry_count < MOST_SUBSTANCES)
            add_entry(self, part->label, (entry){.part = part});
    for (const wm_scene_mark *mark = scene->marks.items; mark < scene->marks.items + scene->marks.count;
         mark++)
        add_entry(self,
                  mark->kind        ? mark->kind
                  : mark->is_source ? "source"
                                    : "probe",
                  (entry){.mark = mark});
    for (int index = 0; index < scene->domain_count; index++)
        list_sides(self, view, &scene->domains[index]);
}

// With the absorbing layers, if the view is flat.
static wm_bounds extent_of(const setup *self, const wm_view *view, const wm_scene_domain *domain) {
    wm_bounds extent = domain->bounds;
    const bool shows_layers = domain->is_of_fields && (self->grid.dimensions == 2 || view->has_slice);
    for (int axis = 0; shows_layers && axis < self->grid.dimensions; axis++) {
        if (view->has_slice && axis == view->slice_axis)
            continue;
        extent.min[axis] = wm_fdtd_position(&self->grid, axis, 0);
        extent.max[axis] = wm_fdtd_position(&self->grid, axis, self->grid.axes[axis].cells);
    }
    return extent;
}

static wm_status plan_viewport(setup *self, const wm_view *view) {
    const wm_case *description = self->description;
    double widest = 0;
    for (int index = 0; index < self->entry_count; index++)
        widest = fmax(widest, wm_lettering_width(self->entries[index].label, entry_size) +
                                  (has_sign(&self->entries[index]) ? 2 : 0));
    wm_bounds shown = self->whole = wm_bounds_of(description->domain_min, description->domain_max);
    for (int index = 0; index < self->scene.domain_count; index++) {
        const wm_scene_domain *domain = &self->scene.domains[index];
        self->extents[index] = extent_of(self, view, domain);
        wm_bounds_include(&shown, self->extents[index].min);
        wm_bounds_include(&shown, self->extents[index].max);
        wm_bounds_include(&self->whole, domain->bounds.min);
        wm_bounds_include(&self->whole, domain->bounds.max);
    }
    return wm_viewport_plan(&(wm_viewport_request){.view = view,
                                                   .dimensions = description->dimensions,
                                                   .min = shown.min,
                                                   .max = shown.max,
                                                   .up_axis = self->scene.up_axis,
                                                   .side_room = 2.6 + fmin(widest, longest_entry + 2),
                                                   .least_height = self->entry_count * entry_height},
                            &self->viewport);
}

static void draw_side_line(const wm_viewport *viewport, const wm_scene_side *side, wm_spot from, wm_spot to,
                           wm_canvas *canvas) {
    const double em = viewport->em;
    wm_canvas_line(canvas, from, to, 0.2 * em);
    wm_canvas_paint(canvas, WM_WHITE, 1);
    if (side->look == WM_LOOK_WALL)
        wm_canvas_line(canvas, from, to, 0.26 * em);
    else
        wm_canvas_dashes(canvas, from, to, 0.16 * em, (side->look == WM_LOOK_PERIODIC ? 0.5 : 0.01) * em,
                         0.4 * em);
    wm_canvas_paint(canvas, side->colour, 1);
}

// Adds ink.
static void hatch(const wm_viewport *viewport, wm_area area, wm_canvas *canvas) {
    const int period = (int)(0.5 * viewport->em);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            wm_canvas_ink(canvas, x, y,
                          0.15 + 0.45 * fmax(1 - fabs((x + y) % period - period / 2.0) /
                                                     (1.4 * wm_viewport_hairline(viewport)),
                                             0));
}

static void draw_side(const setup *self, int model, int axis, int end, wm_canvas *canvas) {
    const wm_viewport *viewport = &self->viewport;
    const wm_scene_domain *domain = &self->scene.domains[model];
    const wm_scene_side *side = &domain->sides[axis][end];
    const double place = (end ? domain->bounds.max : domain->bounds.min)[axis];
    double min[3], max[3];
    for (int along = 0; along < 3; along++) {
        const bool is_normal = along == viewport->normal;
        min[along] =
            fmax(is_normal ? viewport->centre[along] : viewport->min[along], self->extents[model].min[along]);
        max[along] =
            fmin(is_normal ? viewport->centre[along] : viewport->max[along], self->extents[model].max[along]);
        if (along < self->description->dimensions && min[along] > max[along])
            return;
    }
    if (place < min[axis] || place > max[axis])
        return;
    (end ? min : max)[axis] = place;
    if (side->look != WM_LOOK_ABSORBING)
        min[axis] = max[axis] = place;
    const wm_spot from = wm_viewport_corner(viewport, min, max, 0),
                  to = wm_viewport_corner(viewport, min, max, 7);
    if (side->look == WM_LOOK_ABSORBING)
        hatch(viewport,
              (wm_area){(int)lround(from.x), (int)lround(to.y), (int)lround(to.x), (int)lround(from.y)},
              canvas);
    else
        draw_side_line(viewport, side, from, to, canvas);
}

// The layers are painted together, so that their corners are no darker.
static void draw_sides(const setup *self, bool absorbing, wm_canvas *canvas) {
    for (int model = 0; model < self->scene.domain_count; model++)
        for (int side = 0; side < 4; side++) {
            const int axis = side < 2 ? self->viewport.across : self->viewport.up;
            if ((self->scene.domains[model].sides[axis][side % 2].look == WM_LOOK_ABSORBING) == absorbing)
                draw_side(self, model, axis, side % 2, canvas);
        }
    wm_canvas_paint(canvas, WM_INK, 0.6);
}

static void draw_entry(const wm_viewport *viewport, const entry *shown, wm_spot start, wm_canvas *canvas) {
    const double em = viewport->em;
    const wm_spot low = {round(start.x), round(start.y - 0.45 * em)},
                  high = {round(start.x + 1.4 * em), round(start.y + 0.45 * em)};
    if (shown->part) {
        wm_canvas_box(canvas, low, high);
        wm_canvas_paint(canvas, WM_INK, 1);
        wm_canvas_box(canvas, (wm_spot){low.x + 1, low.y + 1}, (wm_spot){high.x - 1, high.y - 1});
        wm_canvas_paint(canvas, shown->part->colour, 1);
    } else if (shown->mark) {
        wm_draw_mark_key(viewport, shown->mark, start, (wm_spot){high.x, start.y}, canvas);
    } else if (shown->side && shown->side->look == WM_LOOK_ABSORBING) {
        hatch(viewport, (wm_area){(int)low.x, (int)low.y, (int)high.x, (int)high.y}, canvas);
        wm_canvas_paint(canvas, WM_INK, 0.6);
    } else if (shown->side) {
        draw_side_line(viewport, shown->side, start, (wm_spot){high.x, start.y}, canvas);
    }
    start.x += has_sign(shown) ? 2 * em : 0;
    wm_canvas_text(canvas, start, (wm_lettering){.size = entry_size * em, .longest = longest_entry * em},
                   shown->label);
    wm_canvas_paint(canvas, WM_INK, 1);
}

// Only a graded grid has lines worth seeing. Where they crowd, they merge into a shade.
static void draw_grid(const setup *self, wm_canvas *canvas) {
    const wm_viewport *viewport = &self->viewport;
    const int axes[2] = {viewport->across, viewport->up};
    if (!self->grid.axes[axes[0]].nodes && !self->grid.axes[axes[1]].nodes)
        return;
    for (int side = 0; side < 2; side++)
        for (int node = 0, axis = axes[side]; node <= self->grid.axes[axis].cells; node++) {
            wm_bounds line = self->extents[self->scene.domain_count - 1];
            const int along = axes[1 - side];
            line.min[along] = fmax(line.min[along], viewport->min[along]);
            line.max[along] = fmin(line.max[along], viewport->max[along]);
            line.min[axis] = line.max[axis] = wm_fdtd_position(&self->grid, axis, node);
            if (line.min[along] < line.max[along] && line.min[axis] > viewport->min[axis] &&
                line.min[axis] < viewport->max[axis])
                wm_canvas_line(canvas, wm_viewport_corner(viewport, line.min, line.max, 0),
                               wm_viewport_corner(viewport, line.min, line.max, 7), 1);
        }
    wm_canvas_paint(canvas, WM_INK, 0.16);
}

static wm_status draw_parts(setup *self, wm_canvas *canvas) {
    const wm_viewport *viewport = &self->viewport;
    if (!viewport->is_flat) {
        wm_draw_backdrop(viewport, canvas);
        WM_TRY(wm_solids_draw(&self->scene, WM_PART_SOLID, viewport, &self->solids));
        WM_TRY(wm_solids_draw(&self->scene, WM_PART_FLUID, viewport, &self->fluids));
        wm_layers_draw(&self->solids, &self->fluids, 0.72, canvas);
        return WM_OK;
    }
    self->section = (wm_section){.scene = &self->scene,
                                 .viewport = viewport,
                                 .domain_min = self->whole.min,
                                 .domain_max = self->whole.max};
    WM_TRY(wm_section_trace(&self->section));
    wm_section_fill(&self->section, canvas);
    draw_grid(self, canvas);
    wm_section_outline(&self->section, 1.5 * wm_viewport_hairline(viewport), canvas);
    wm_canvas_paint(canvas, WM_INK, 1);
    draw_sides(self, true, canvas);
    return WM_OK;
}

static wm_status draw_setup(setup *self, const wm_view *view, wm_canvas *canvas) {
    const wm_viewport *viewport = &self->viewport;
    WM_TRY(wm_scene_make(self->description, true, &self->scene));
    // A case whose grid is refused is still drawn, since the picture may show why.
    const wm_case fields = wm_case_of_fields(self->description);
    if (fields.fdtd && wm_fdtd_grid_plan(&fields, &self->scene.arena, &self->grid) != WM_OK)
        self->grid = (wm_fdtd_grid){0};
    list_entries(self, view);
    WM_TRY(plan_viewport(self, view));
    WM_TRY(wm_canvas_open(viewport->width, viewport->height, canvas));
    WM_TRY(draw_parts(self, canvas));
    wm_draw_frame(viewport, canvas);
    wm_draw_axes(viewport, canvas);
    if (viewport->is_flat)
        draw_sides(self, false, canvas);
    wm_draw_title(viewport,
                  wm_heading_print(viewport, self->description->dimensions, self->description->title).text,
                  "", canvas);
    const double top =
        wm_viewport_middle(viewport).y - (self->entry_count - 1) * entry_height * viewport->em / 2;
    for (int index = 0; index < self->entry_count; index++)
        draw_entry(viewport, &self->entries[index],
                   (wm_spot){viewport->area.right + (viewport->is_flat ? 1.6 : 3.4) * viewport->em,
                             top + index * entry_height * viewport->em},
                   canvas);
    return wm_draw_marks(&self->scene, viewport, canvas);
}

wm_status wm_draw_setup(const wm_case *description, const wm_view *view, wm_canvas *canvas) {
    setup self = {.description = description};
    *canvas = (wm_canvas){0};
    const wm_status status = draw_setup(&self, view, canvas);
    wm_layer_close(&self.solids);
    wm_layer_close(&self.fluids);
    wm_section_free(&self.section);
    wm_scene_free(&self.scene);
    return status;
}
