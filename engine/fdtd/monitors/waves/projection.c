// The fields beyond a plane or a box, from the currents n x H and -n x E on it. As in the grid's own form of
// that theorem, H gives a current on the nodes, and E gives half of one to the cells on either side.
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/fdtd/monitors/waves/aperture.h"
#include "engine/fdtd/monitors/waves/sheet.h"

// The cost is estimated from so many points.
enum { SAMPLES = 256 };
// What a term takes on one core, in 2-D and in 3-D, and what all may take.
static const double term_seconds[] = {130e-9, 60e-9}, most_seconds = 1800;

typedef struct projection {
    wm_fdtd_aperture aperture;
    double terms;
} projection;

// The currents of one patch, or their image in some walls.
typedef struct image {
    wm_fdtd_current_sheet sheet;
    size_t *places;  // of each current's value in the patch
    double *factors; // from that value to the current
} image;

static wm_fdtd_space space_at(const wm_fdtd_spectrum *spectrum, double frequency) {
    const wm_optics *medium = ((const projection *)spectrum->details)->aperture.medium;
    return (wm_fdtd_space){spectrum->plan->grid.dimensions,
                           2 * WM_PI * frequency * wm_fdtd_index_of(medium, frequency) / WM_LIGHT_SPEED,
                           wm_fdtd_impedance_of(medium, frequency)};
}

// Bit a of `mirrors` stands for the wall across axis a.
static bool has_image(const wm_fdtd_spectrum *spectrum, int mirrors) {
    const projection *own = spectrum->details;
    bool exists = true;
    for (int axis = 0; axis < 3; axis++)
        exists &= !(mirrors >> axis & 1) || own->aperture.walls[axis].sign != 0;
    return exists;
}

static wm_status place_sheet(const wm_fdtd_spectrum *spectrum, size_t number, int mirrors, wm_arena *arena,
                             wm_fdtd_current_sheet *sheet) {
    const projection *own = spectrum->details;
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_patch *patches = spectrum->surfaces[WM_FDTD_OWN].transform.patches,
                        *partner = &patches[number ^ 1];
    *sheet = (wm_fdtd_current_sheet){.component = partner->component};
    for (int axis = 0; axis < 3; axis++) {
        const int first = partner->box.first[axis] - (axis == partner->averaged_axis);
        sheet->box.end[axis] = partner->box.end[axis] - first;
        WM_TAKE(arena, sheet->positions[axis], sheet->box.end[axis]);
        for (int index = 0; index < sheet->box.end[axis] && axis < grid->dimensions; index++) {
            const double position =
                wm_fdtd_position(grid, axis, first + index + wm_fdtd_stagger(grid, sheet->component, axis));
            sheet->positions[axis][index] =
                mirrors >> axis & 1 ? 2 * own->aperture.walls[axis].position - position : position;
        }
    }
    return WM_OK;
}

static wm_status lay_image(const wm_fdtd_spectrum *spectrum, size_t number, int mirrors, wm_arena *arena,
                           image *laid) {
    const projection *own = spectrum->details;
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const wm_fdtd_box *box = &surface->transform.patches[number].box;
    WM_TRY(place_sheet(spectrum, number, mirrors, arena, &laid->sheet));
    const int component = laid->sheet.component,
              normal = surface->transform.patches[number | 1].averaged_axis;
    const size_t count = wm_fdtd_box_count(&laid->sheet.box);
    WM_TAKE(arena, laid->sheet.currents, count);
    WM_TAKE(arena, laid->places, count);
    WM_TAKE(arena, laid->factors, count);
    double sign = -own->aperture.way / (double)laid->sheet.box.end[normal];
    for (int axis = 0; axis < 3; axis++)
        if (mirrors >> axis & 1)
            sign *=
                own->aperture.walls[axis].sign * ((component % 3 == axis) == (component < WM_HX) ? -1 : 1);
    for (size_t place = 0; place < count; place++) {
        int index[3];
        wm_fdtd_box_index(&laid->sheet.box, place, index);
        for (int axis = 0; axis < 3; axis++)
            index[axis] = box->first[axis] + (axis == normal ? 0 : index[axis]);
        laid->places[place] = wm_fdtd_box_place(box, index) * spectrum->probe->frequency_count;
        laid->factors[place] = sign * wm_fdtd_surface_area(&spectrum->plan->grid, surface, number / 2, index);
    }
    return WM_OK;
}

static wm_status estimate_terms(const wm_fdtd_spectrum *spectrum, double *terms) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const size_t count = WM_MIN(probe->points.count, SAMPLES);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_observer *observers = NULL;
    WM_TAKE(&arena, observers, count);
    // Steps of the golden ratio fall in with no row or column of the points.
    for (size_t index = 0; index < count; index++)
        wm_fdtd_place_of(&probe->points,
                         count < SAMPLES
                             ? index
                             : (size_t)(fmod((double)index * 0.6180339887, 1) * (double)probe->points.count),
                         observers[index].position);
    double band[2];
    wm_fdtd_probe_band(probe, band);
    const wm_fdtd_space space = space_at(spectrum, band[1]);
    for (size_t patch = 0; patch < spectrum->surfaces[WM_FDTD_OWN].transform.patch_count; patch++)
        for (int mirrors = 0; mirrors < 8; mirrors++) {
            wm_fdtd_current_sheet sheet;
            if (!has_image(spectrum, mirrors))
                continue;
            WM_TRY(place_sheet(spectrum, patch, mirrors, &arena, &sheet));
            WM_TRY(wm_fdtd_sheet_count_terms(&space, &sheet, observers, count, terms));
        }
    *terms *= (double)probe->frequency_count * (double)probe->points.count / (double)count;
    return WM_OK;
}

static double seconds_of(const wm_fdtd_spectrum *spectrum) {
    return ((const projection *)spectrum->details)->terms *
           term_seconds[spectrum->plan->grid.dimensions == 3];
}

static wm_status add_table(wm_fdtd_spectrum *spectrum) {
    static const char *const axis_names[] = {"x", "y", "z"};
    const bool is_listed = spectrum->probe->points.listed != NULL;
    wm_fdtd_columns columns = {0};
    if (is_listed)
        wm_fdtd_column(&columns, "point", "1");
    for (int axis = 0; axis < wm_fdtd_axis_count(spectrum->plan->grid.dimensions); axis++)
        wm_fdtd_column(&columns, axis_names[axis], "m");
    WM_FOR_COMPONENTS (component, spectrum->components)
        WM_TRY(wm_fdtd_complex_column(&columns, &spectrum->plan->arena, wm_component_name(component),
                                      wm_fdtd_unit_name(component)));
    return wm_fdtd_spectrum_add_table(spectrum, is_listed ? WM_POINTS_TABLE : WM_FIELD_TABLE, &columns);
}

// The table and the fields for it, the observers, and the largest patch with this rank's part of it.
static double host_bytes(const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    const double points = (double)spectrum->probe->points.count;
    size_t largest = 0;
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        largest = WM_MAX(largest, wm_fdtd_box_count(&transform->patches[patch].box));
    return points * sizeof(wm_fdtd_observer) +
           (double)(spectrum->probe->frequency_count * sizeof(double)) *
               (2 * points * (double)spectrum->table->column_count + 4 * (double)largest);
}

static wm_status plan_projection(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_probe *probe = spectrum->probe;
    projection *own = NULL;
    WM_TAKE(&spectrum->plan->arena, own, 1);
    spectrum->details = own;
    WM_TRY(wm_fdtd_require_rows(probe, (double)probe->points.count));
    WM_TRY(wm_fdtd_aperture_plan(spectrum, &own->aperture));
    WM_TRY(estimate_terms(spectrum, &own->terms));
    const int ranks = wm_ranks_count(spectrum->plan->context.partitions->ranks);
    if (seconds_of(spectrum) > most_seconds * ranks)
        return wm_refuse_at(
            probe->points.where,
            "'%s' would take about %.0f minutes after the run, and the limit is %.0f; use fewer "
            "points or frequencies, or more ranks",
            probe->name, seconds_of(spectrum) / (60.0 * ranks), most_seconds / 60);
    WM_TRY(add_table(spectrum));
    spectrum->host_bytes = host_bytes(spectrum);
    return WM_OK;
}

// The complex values of the table: by frequency, point and component.
typedef struct job {
    const wm_fdtd_spectrum *spectrum;
    bool back;
    size_t width; // the components of a row
    double complex *cells;
    wm_fdtd_observer *observers;
} job;

static wm_status open_job(const wm_fdtd_spectrum *spectrum, bool back, wm_arena *arena, job *work) {
    const wm_fdtd_probe *probe = spectrum->probe;
    *work = (job){spectrum, back, .width = (size_t)__builtin_popcount(spectrum->components)};
    WM_TAKE(arena, work->cells, probe->frequency_count * probe->points.count * work->width);
    WM_TAKE(arena, work->observers, probe->points.count);
    return WM_OK;
}

// The ranks share the points. Backwards each takes all those that have a weight.
static size_t list_observers(const job *work, const double complex *cells) {
    const wm_fdtd_spectrum *spectrum = work->spectrum;
    const wm_ranks *ranks = spectrum->plan->context.partitions->ranks;
    const size_t step = work->back ? 1 : (size_t)wm_ranks_count(ranks);
    size_t count = 0;
    for (size_t point = work->back ? 0 : (size_t)wm_ranks_self(ranks); point < spectrum->probe->points.count;
         point += step) {
        wm_fdtd_observer *observer = &work->observers[count];
        const double complex *cell = cells + point * work->width;
        bool is_wanted = !work->back;
        *observer = (wm_fdtd_observer){.number = point};
        wm_fdtd_place_of(&spectrum->probe->points, point, observer->position);
        WM_FOR_COMPONENTS (component, spectrum->components)
            is_wanted |= (observer->fields[component] = *cell++) != 0;
        count += is_wanted;
    }
    return count;
}

// Adds the fields of the patch's values to the cells, or backwards the weights of the cells to the values.
static wm_status project_image(const job *work, const image *laid, size_t frequency, double complex *values) {
    const wm_fdtd_spectrum *spectrum = work->spectrum;
    const wm_fdtd_space space = space_at(spectrum, spectrum->probe->frequencies[frequency]);
    double complex *cells = work->cells + frequency * spectrum->probe->points.count * work->width;
    const size_t currents = wm_fdtd_box_count(&laid->sheet.box), count = list_observers(work, cells);
    if (count == 0)
        return WM_OK;
    for (size_t place = 0; place < currents; place++)
        laid->sheet.currents[place] =
            work->back ? 0 : laid->factors[place] * values[laid->places[place] + frequency];
    WM_TRY((work->back ? wm_fdtd_sheet_receive : wm_fdtd_sheet_radiate)(&space, &laid->sheet, work->observers,
                                                                        count));
    for (size_t place = 0; work->back && place < currents; place++)
        values[laid->places[place] + frequency] += laid->factors[place] * laid->sheet.currents[place];
    for (size_t index = 0; !work->back && index < count; index++) {
        double complex *cell = cells + work->observers[index].number * work->width;
        WM_FOR_COMPONENTS (component, spectrum->components)
            *cell++ = work->observers[index].fields[component];
    }
    return WM_OK;
}

static wm_status project_patch(const job *work, size_t patch, double complex *values) {
    for (int mirrors = 0; mirrors < 8; mirrors++) {
        if (!has_image(work->spectrum, mirrors))
            continue;
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        image laid;
        WM_TRY(lay_image(work->spectrum, patch, mirrors, &arena, &laid));
        for (size_t frequency = 0; frequency < work->spectrum->probe->frequency_count; frequency++)
            WM_TRY(project_image(work, &laid, frequency, values));
    }
    return WM_OK;
}

static double complex scale_of(const wm_fdtd_spectrum *spectrum, double complex drive, int component) {
    return wm_fdtd_steady_scale(spectrum, drive) / (component < WM_HX ? 1 : WM_VACUUM_IMPEDANCE);
}

static wm_status add_rows(const job *work, const double complex *drive) {
    const wm_fdtd_spectrum *spectrum = work->spectrum;
    const wm_fdtd_probe *probe = spectrum->probe;
    const double complex *cell = work->cells;
    for (size_t frequency = 0; frequency < probe->frequency_count; frequency++)
        for (size_t point = 0; point < probe->points.count; point++) {
            double row[WM_FDTD_MOST_COLUMNS] = {probe->axis_values[frequency], (double)point + 1};
            double *next = row + 1 + (probe->points.listed != NULL);
            wm_fdtd_place_of(&probe->points, point, next);
            next += spectrum->plan->grid.dimensions;
            WM_FOR_COMPONENTS (component, spectrum->components) {
                const double complex value = *cell++ * scale_of(spectrum, drive[frequency], component);
                *next++ = creal(value);
                *next++ = cimag(value);
            }
            WM_TRY(wm_probe_table_append(spectrum->table, row));
        }
    return WM_OK;
}

static wm_status fill_projection(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    job work;
    WM_TRY(open_job(spectrum, false, arena, &work));
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
        double complex *values = NULL;
        WM_TRY(wm_fdtd_patch_gather(transform, patch, &scratch, &values));
        WM_TRY(project_patch(&work, patch, values));
    }
    WM_TRY(wm_ranks_merge(spectrum->plan->context.partitions->ranks, (double *)work.cells,
                          2 * probe->frequency_count * probe->points.count * work.width));
    return add_rows(&work, drive);
}

static wm_status pull_projection_back(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                      const double *slopes, wm_arena *arena, double complex *const *weights) {
    const wm_fdtd_probe *probe = spectrum->probe;
    job work;
    WM_TRY(open_job(spectrum, true, arena, &work));
    double complex *cell = work.cells;
    for (size_t row = 0; row < probe->frequency_count * probe->points.count; row++) {
        const double *slope = slopes + (row + 1) * spectrum->table->column_count - 2 * work.width;
        WM_FOR_COMPONENTS (component, spectrum->components) {
            *cell++ =
                CMPLX(slope[0], -slope[1]) * scale_of(spectrum, drive[row / probe->points.count], component);
            slope += 2;
        }
    }
    for (size_t patch = 0; patch < spectrum->surfaces[WM_FDTD_OWN].transform.patch_count; patch++)
        WM_TRY(project_patch(&work, patch, weights[patch]));
    return WM_OK;
}

static void describe_projection(const wm_fdtd_spectrum *spectrum, wm_text *text) {
    const projection *own = spectrum->details;
    const size_t count = spectrum->probe->points.count;
    wm_text_print(text, "projection of '%s': %zu point%s in %s, for about %.0f s of one core after the run\n",
                  spectrum->probe->name, count, count == 1 ? "" : "s", own->aperture.medium->name,
                  ceil(seconds_of(spectrum)));
}

const wm_fdtd_spectrum_type wm_fdtd_projection_spectrum = {plan_projection, fill_projection,
                                                           describe_projection, pull_projection_back};
