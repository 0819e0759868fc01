#include "engine/fdtd/modes/wave_port.h"

#include "engine/fdtd/materials/sampler.h"
#include "engine/fdtd/modes/metal.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdlib.h>

// A pulse's band that starts at 0 is solved from this share of its top.
static const double lowest_share = 0.02;
// Below this phase of a wave in vacuum across the narrowest cell, rounding errors swamp a mode.
static const double least_phase = 1e-6;
// Two sections differ where the mode's e is at least the first, and the materials differ by the second.
static const double strong_field = 0.05, other_material = 0.02;
// With this share of its current in the rim, the impedance of a microstrip is about 2% too low.
static const double tolerable_rim_current = 0.2;
enum { COMPARED_SECTIONS = 8 };

static bool is_listed(const wm_fdtd_port_list *list, int number) {
    for (size_t place = 0; place < list->count; place++)
        if (list->numbers[place] == number)
            return true;
    return false;
}

static void widen(double band[2], double frequency) {
    band[0] = fmin(band[0], frequency);
    band[1] = fmax(band[1], frequency);
}

// The frequencies at which the port is driven or read. Gives the signal that drives it, or NULL.
static const wm_fdtd_waveform *find_band(const wm_fdtd_plan *plan, int number, double band[2]) {
    const wm_fdtd_case *fdtd = plan->fdtd;
    const wm_fdtd_waveform *driver = NULL;
    band[0] = INFINITY;
    band[1] = 0;
    for (size_t index = fdtd->source_count; index-- > 0;)
        if (is_listed(&fdtd->sources[index].ports, number)) {
            driver = &plan->waveforms[index];
            widen(band, fmax(driver->band[0], lowest_share * driver->band[1]));
            widen(band, driver->band[1]);
        }
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++) {
        // A gain is counted against the power that the port passes on.
        const bool has_gain = probe->kind == WM_FDTD_FAR_FIELD || probe->kind == WM_FDTD_RADIATION;
        for (size_t index = 0;
             index < probe->frequency_count && (is_listed(&probe->ports, number) || (driver && has_gain));
             index++)
            widen(band, probe->frequencies[index]);
    }
    if (band[1] == 0)
        widen(band, plan->waveforms->band[1]);
    return driver;
}

// As for any wave, it is the first node at or past the plane that is clear of the absorbing layers.
static wm_status find_node(const wm_fdtd_grid *grid, wm_fdtd_wave_port *wave) {
    const wm_fdtd_gap *plane = &wave->port->gap;
    const wm_fdtd_axis *axis = &grid->axes[plane->axis];
    if (axis->sides[plane->direction < 0] != WM_FDTD_PML)
        return wm_refuse_at(
            plane->region.where,
            "wave port '%s' absorbs nothing itself, so the %s side along %c behind it must be pml",
            wave->port->name, plane->direction < 0 ? "high" : "low", "xyz"[plane->axis]);
    const double coordinate = wm_fdtd_span_of(grid, &plane->region, false).low[plane->axis];
    const int lowest = axis->layers[0] + 1, highest = axis->cells - axis->layers[1] - 1;
    if (highest < lowest)
        return wm_refuse_at(plane->region.where, "a wave needs a domain of at least 2 cells along %c",
                            "xyz"[plane->axis]);
    wave->node =
        WM_MIN(WM_MAX((int)(plane->direction > 0 ? ceil(coordinate) : floor(coordinate)), lowest), highest);
    return WM_OK;
}

// 1 over the relative permittivity, which is about 0 in any metal.
static double complex inverse_at(wm_fdtd_sampler *sampler, double frequency, int component,
                                 const int index[3]) {
    wm_fdtd_sampler_narrow(
        sampler, &(wm_fdtd_box){{index[0], index[1], index[2]}, {index[0] + 1, index[1] + 1, index[2] + 1}});
    wm_fdtd_sampler_visit(sampler, component, index);
    return wm_fdtd_sampler_is_shorted(sampler) ? 0 : 1 / wm_fdtd_sampler_relative(sampler, frequency);
}

// Whether the materials around the mode are others on this node than on the port's.
static bool differs_at(wm_fdtd_sampler *sampler, const wm_fdtd_guide *guide, int node) {
    const wm_fdtd_section *section = &guide->section;
    const wm_fdtd_profile *profile = &guide->profiles[guide->count / 2];
    const double frequency = guide->frequencies[guide->count / 2];
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        int moved[3] = {index[0], index[1], index[2]};
        moved[section->normal] = node;
        const double field = hypot(cabs(profile->fields[section->across[0]][point]),
                                   cabs(profile->fields[section->across[1]][point]));
        point++;
        WM_FOR_COMPONENTS (component,
                           field > strong_field ? section->grid->components & WM_FDTD_ELECTRIC_MASK : 0) {
            const double complex own = inverse_at(sampler, frequency, component, index);
            if (cabs(inverse_at(sampler, frequency, component, moved) - own) >
                other_material * fmax(cabs(own), 0.1))
                return true;
        }
    }
    return false;
}

static void check_uniform(wm_fdtd_sampler *sampler, const wm_fdtd_wave_port *wave) {
    const wm_fdtd_gap *plane = &wave->port->gap;
    const wm_fdtd_grid *grid = sampler->geometry->grid;
    const wm_fdtd_axis *axis = &grid->axes[plane->axis];
    const int side = plane->direction > 0 ? axis->layers[0] : axis->cells - axis->layers[1],
              cells = abs(side - wave->node), count = WM_MIN(cells, COMPARED_SECTIONS);
    for (int place = 0; place < count; place++) {
        const int node = wave->node - plane->direction * (1 + (cells - 1) * place / WM_MAX(count - 1, 1));
        if (differs_at(sampler, &wave->guide, node)) {
            wm_warn(
                plane->region.where,
                "the guide of '%s' changes behind the port, at %c = %.4g m, and reflects there; let it run "
                "unchanged into the absorbing layer, and give a plane on a discontinuity as 'reference'",
                wave->port->name, "xyz"[plane->axis], wm_fdtd_position(grid, plane->axis, node));
            return;
        }
    }
}

// An edge that a conductor cuts holds the mean of E over its whole length, and not that in its open part.
static void measure_admittances(wm_fdtd_sampler *sampler, wm_fdtd_wave_port *wave) {
    const wm_fdtd_guide *guide = &wave->guide;
    const wm_fdtd_section *section = &guide->section;
    double complex squares[WM_FDTD_MOST_ANCHORS] = {0};
    wm_fdtd_sampler_narrow(sampler, &section->box);
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (const int *axis = section->across; axis < section->across + 2; axis++) {
            wm_fdtd_sampler_visit(sampler, *axis, index);
            const double weight =
                wm_fdtd_section_area(section, *axis, index) * (1 + sampler->average.subcell.excess);
            for (int anchor = 0; anchor < guide->count; anchor++) {
                const double complex field = guide->profiles[anchor].fields[*axis][point];
                squares[anchor] += weight * field * field;
            }
        }
        point++;
    }
    for (int anchor = 0; anchor < guide->count; anchor++)
        wave->measures[anchor] =
            wm_values_at(guide->products, (size_t)anchor * (size_t)(guide->count + 1)) / squares[anchor];
}

static void check_rim(const wm_fdtd_wave_port *wave) {
    const wm_fdtd_port *port = wave->port;
    if (!wave->is_line) {
        wm_fdtd_guide_warn_of_rim(&wave->guide, port->name, port->gap.region.where);
        return;
    }
    const double share =
        wm_fdtd_rim_current(&wave->guide.section, wave->guide.profiles) / cabs(wave->measures[0]);
    if (share > tolerable_rim_current)
        wm_warn(port->gap.region.where,
                "%.0f%% of the current of '%s' returns in the rim of its plane, where no conductor lies; "
                "make the plane larger",
                100 * share, port->name);
}

static wm_status measure(const wm_fdtd_geometry *geometry, wm_fdtd_wave_port *wave) {
    const wm_fdtd_guide *guide = &wave->guide;
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(&guide->section);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    bool *live = NULL;
    WM_TRY(wm_fdtd_sampler_open(geometry, &arena, &sampler));
    WM_TAKE(&arena, live, wm_fdtd_box_count(&nodes));
    check_uniform(&sampler, wave);
    WM_TRY(wm_fdtd_find_live_nodes(&guide->section, guide->profiles, live));
    for (int anchor = 0; anchor < guide->count; anchor++)
        wave->measures[anchor] = wm_fdtd_live_current(&guide->section, &guide->profiles[anchor], live);
    wave->is_line = wave->measures[0] != 0;
    for (int side = 0; side < 6; side++)
        wave->is_open |= wm_fdtd_rim_is_open(&guide->section, guide->profiles, side / 2, side % 2);
    wave->polarity = creal(wave->measures[0]) < 0 ? -1 : 1;
    check_rim(wave);
    if (!wave->is_line)
        measure_admittances(&sampler, wave);
    wave->resistance = wave->is_line || wave->port->has_impedance ? wave->port->impedance : 0;
    return WM_OK;
}

static wm_status plan_port(wm_fdtd_plan *plan, int number, wm_fdtd_wave_port *wave) {
    const wm_fdtd_port *port = wave->port = &plan->fdtd->scene.circuit.ports[number];
    const wm_fdtd_grid *grid = &plan->grid;
    const wm_location where = port->gap.region.where;
    if (grid->dimensions == 2 && !wm_fdtd_holds(grid->components, port->mode.electric_axis))
        return wm_refuse_at(port->where,
                            "the 'field' of '%s' is of the polarisation that this 2-D run does not hold",
                            port->name);
    WM_TRY(find_node(grid, wave));
    double band[2], narrowest = INFINITY;
    const wm_fdtd_waveform *driver = find_band(plan, number, band);
    if (driver && driver->signal->kind == WM_SIGNAL_EXPRESSION)
        return wm_refuse_at(driver->signal->where,
                            "the mode of '%s' depends on frequency, so it needs a 'pulse' or 'continuous'",
                            port->name);
    for (int axis = 0; axis < grid->dimensions; axis++)
        narrowest = fmin(narrowest, grid->axes[axis].spacing);
    const double lowest = least_phase * WM_LIGHT_SPEED / (2 * WM_PI * narrowest);
    if (band[0] < lowest)
        return wm_refuse_at(where,
                            "on these cells the mode of '%s' can be found from %.3g Hz, but not at %.3g Hz",
                            port->name, lowest, band[0]);
    const wm_fdtd_mode_wish wish = {port->mode, (driver ? driver : plan->waveforms)->band,
                                    .is_probe = !driver, .is_port = true};
    WM_TRY(wm_fdtd_guide_solve(plan, port->name, &port->gap.region, port->gap.axis, wave->node, &wish, band,
                               &wave->guide));
    const wm_fdtd_mode top = wm_fdtd_wave_port_mode(wave, band[1]);
    if (!isfinite(creal(top.half_turn + wm_fdtd_wave_port_travel(wave, &top))))
        return wm_refuse_at(where, "the cells are too long to carry the mode of '%s'", port->name);
    return measure(&plan->scenes[WM_FDTD_MAIN], wave);
}

wm_status wm_fdtd_wave_ports_plan(wm_fdtd_plan *plan) {
    const wm_fdtd_circuit *circuit = &plan->fdtd->scene.circuit;
    WM_TAKE(&plan->arena, plan->wave_ports, circuit->port_count);
    for (size_t number = 0; number < circuit->port_count; number++)
        if (circuit->ports[number].is_wave)
            WM_TRY(plan_port(plan, (int)number, &plan->wave_ports[number]));
    return WM_OK;
}

wm_fdtd_mode wm_fdtd_wave_port_mode(const wm_fdtd_wave_port *wave, double frequency) {
    const wm_fdtd_gap *plane = &wave->port->gap;
    return wm_fdtd_guide_mode(
        &wave->guide, frequency,
        wm_fdtd_width(wave->guide.section.grid, plane->axis, wave->node + 0.5 * plane->direction));
}

double complex wm_fdtd_wave_port_product(const wm_fdtd_mode *mode) {
    return 2 * WM_VACUUM_IMPEDANCE * mode->effective_index * mode->overlap / ccos(mode->half_turn);
}

double complex wm_fdtd_wave_port_impedance(const wm_fdtd_wave_port *wave, const wm_fdtd_mode *mode) {
    double complex sum = 0;
    double whole = 0;
    for (int anchor = 0; anchor < wave->guide.count; anchor++) {
        sum += mode->weights[anchor] * wave->measures[anchor];
        whole += mode->weights[anchor];
    }
    return WM_VACUUM_IMPEDANCE * mode->effective_index *
           (wave->is_line ? wm_fdtd_wave_port_product(mode) / (sum * sum) : whole / sum);
}

double complex wm_fdtd_wave_port_travel(const wm_fdtd_wave_port *wave, const wm_fdtd_mode *mode) {
    const wm_fdtd_grid *grid = wave->guide.section.grid;
    const wm_fdtd_gap *plane = &wave->port->gap;
    const double end = wm_fdtd_coordinate(grid, plane->axis, wave->port->reference.value),
                 low = fmin(end, wave->node), high = fmax(end, wave->node);
    double complex phase = 0;
    for (int cell = (int)floor(low); cell < high; cell++)
        phase += 2 * wm_fdtd_mode_half_turn(mode, wm_fdtd_width(grid, plane->axis, cell + 0.5)) *
                 (fmin(cell + 1, high) - fmax(cell, low));
    return (end > wave->node) == (plane->direction > 0) ? phase : -phase;
}

void wm_fdtd_wave_ports_describe(const wm_fdtd_plan *plan, wm_text *text) {
    const wm_fdtd_wave_port *end = plan->wave_ports + plan->fdtd->scene.circuit.port_count;
    for (const wm_fdtd_wave_port *wave = plan->wave_ports; wave < end; wave++) {
        if (!wave->port)
            continue;
        const double frequency = wm_fdtd_guide_middle(&wave->guide);
        const wm_fdtd_mode mode = wm_fdtd_wave_port_mode(wave, frequency);
        wm_fdtd_guide_describe(&wave->guide, wave->port->name, text);
        wm_text_print(text, "port '%s': %s %.5g ohm there; S-parameters refer to ", wave->port->name,
                      wave->is_line ? "a line of" : "a guide with a wave impedance of",
                      creal(wm_fdtd_wave_port_impedance(wave, &mode)));
        if (wave->resistance > 0)
            wm_text_print(text, "%g ohm\n", wave->resistance);
        else
            wm_text_print(text, "its mode\n");
    }
}
