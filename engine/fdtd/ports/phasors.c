#include "engine/fdtd/ports/phasors.h"

#include <math.h>
#include <stdlib.h>

typedef struct line_readings {
    double complex voltages[WM_FDTD_MOST_STATIONS], currents[WM_FDTD_MOST_STATIONS];
} line_readings;

bool wm_fdtd_source_drives(const wm_fdtd_source_case *source, int port, int excitation) {
    return source->kind == WM_SOURCE_PORT && (size_t)excitation < source->ports.count &&
           source->ports.numbers[excitation] == port;
}

int wm_fdtd_excitation_of(const wm_fdtd_case *fdtd, int port) {
    for (int excitation = 0; excitation <= fdtd->scene.circuit.extra_excitations; excitation++)
        for (size_t index = 0; index < fdtd->source_count; index++)
            if (wm_fdtd_source_drives(&fdtd->sources[index], port, excitation))
                return excitation;
    return -1;
}

// The resistor sees the mean of E before and after a step, and the generator's voltage midway. With just
// these values the grid's network is exactly reciprocal and passive.
static wm_fdtd_phasors lumped_phasors(const wm_fdtd_port_records *records, int port, int excitation,
                                      double frequency) {
    const wm_fdtd_plan *plan = records->plan;
    const wm_fdtd_terminal *terminal = &records->terminals.ports[port];
    double complex voltage = 0, generator = 0;
    wm_fdtd_port_records_transform(records, excitation, terminal->first_reading, 1, frequency, &voltage);
    voltage *= cos(WM_PI * frequency * plan->grid.time_step);
    for (size_t index = 0; index < plan->fdtd->source_count; index++)
        if (wm_fdtd_source_drives(&plan->fdtd->sources[index], port, excitation))
            generator += conj(wm_fdtd_waveform_spectrum(
                &plan->waveforms[index], frequency, plan->grid.time_step, 0.5, plan->context.clock->step));
    return (wm_fdtd_phasors){voltage, (generator - voltage) / terminal->port->impedance};
}

static void read_line(const wm_fdtd_port_records *records, const wm_fdtd_terminal *terminal, int excitation,
                      double frequency, line_readings *line) {
    const size_t stations = (size_t)terminal->stations, first = terminal->first_reading + 1;
    wm_fdtd_port_records_transform(records, excitation, first, stations, frequency, line->voltages);
    wm_fdtd_port_records_transform(records, excitation, first + stations, stations - 1, frequency,
                                   line->currents);
    // H is half a step older than E.
    for (size_t cell = 0; cell + 1 < stations; cell++)
        line->currents[cell] *= cexp(CMPLX(0, WM_PI * frequency * records->plan->grid.time_step));
}

// The width of the grid's cell around a place that counts stations.
static double width_at(const wm_fdtd_port_records *records, const wm_fdtd_terminal *terminal, double place) {
    return wm_fdtd_width(&records->plan->grid, terminal->port->line_axis,
                         terminal->first_station + terminal->heading * place);
}

// Least squares on the telegrapher's equations, differenced as the grid does. Standing waves do no harm.
wm_fdtd_line_constants wm_fdtd_line_constants_at(const wm_fdtd_port_records *records, int port,
                                                 double frequency) {
    const wm_fdtd_terminal *terminal = &records->terminals.ports[port];
    const int own = wm_fdtd_excitation_of(records->plan->fdtd, port);
    double complex series = 0, shunt = 0, current_power = 0, voltage_power = 0;
    for (int excitation = WM_MAX(own, 0); excitation < (own < 0 ? records->excitation_count : own + 1);
         excitation++) {
        line_readings line;
        read_line(records, terminal, excitation, frequency, &line);
        for (int cell = 0; cell + 1 < terminal->stations; cell++) {
            const double complex current = line.currents[cell], voltage = line.voltages[cell];
            series += (voltage - line.voltages[cell + 1]) * conj(current);
            current_power += width_at(records, terminal, cell + 0.5) * current * conj(current);
            if (cell > 0) {
                shunt += (line.currents[cell - 1] - current) * conj(voltage);
                voltage_power += width_at(records, terminal, cell) * voltage * conj(voltage);
            }
        }
    }
    // Nothing may have arrived yet.
    if (current_power == 0 || voltage_power == 0)
        return (wm_fdtd_line_constants){0};
    return (wm_fdtd_line_constants){series / creal(current_power), shunt / creal(voltage_power)};
}

// One cell of the line, as a pi section.
static void travel(const wm_fdtd_line_constants *constants, double length, wm_fdtd_phasors *state) {
    state->current -= constants->shunt * state->voltage * length / 2;
    state->voltage -= constants->series * state->current * length;
    state->current -= constants->shunt * state->voltage * length / 2;
}

// Carries each station's values along the line to the reference plane, and takes their mean.
static wm_fdtd_phasors line_phasors(const wm_fdtd_port_records *records, const wm_fdtd_terminal *terminal,
                                    const wm_fdtd_line_constants *constants, int excitation,
                                    double frequency) {
    line_readings line;
    read_line(records, terminal, excitation, frequency, &line);
    const int cells = terminal->stations - 1, along = terminal->port->line_axis;
    double left = fabs(terminal->port->reference.value -
                       wm_fdtd_position(&records->plan->grid, along, terminal->first_station));
    wm_fdtd_phasors mean = {0};
    for (int cell = 0; left > 0; cell++) {
        const double length = fmin(width_at(records, terminal, cell + 0.5), left);
        if (cell < cells) {
            mean.voltage += line.voltages[cell] / cells;
            mean.current +=
                (line.currents[cell] + constants->shunt * line.voltages[cell] * length / 2) / cells;
        }
        travel(constants, length, &mean);
        left -= length;
    }
    return mean;
}

// E is the sum of the two waves on the port's node, and H their difference half a cell ahead. A wave's
// square is its overlap with itself, not conjugated, which keeps S symmetric also with loss. The cosine of
// the half step is the one that a lumped port has.
static wm_fdtd_phasors wave_phasors(const wm_fdtd_port_records *records, int port, int excitation,
                                    double frequency, const wm_fdtd_mode *mode) {
    const wm_fdtd_wave_port *wave = &records->plan->wave_ports[port];
    const double half_step = WM_PI * frequency * records->plan->grid.time_step;
    double complex fields[2];
    for (int field = 0; field < 2; field++) {
        const wm_fdtd_shapes *shapes = &records->terminals.ports[port].shapes[field];
        double complex overlaps[WM_FDTD_MOST_SHAPES];
        wm_fdtd_port_records_transform(records, excitation, shapes->first_overlap, shapes->count, frequency,
                                       overlaps);
        for (size_t shape = 0; shape < shapes->count; shape++)
            overlaps[shape] = conj(overlaps[shape]);
        fields[field] = wm_fdtd_shapes_combine(shapes, mode, overlaps) *
                        csqrt(mode->overlap * cos(half_step)) / wm_fdtd_wave_port_product(mode);
    }
    // H is half a step older than E.
    const double complex difference = fields[1] * mode->effective_index * cexp(CMPLX(0, -half_step)),
                         incoming = (difference + fields[0] * cexp(-I * mode->half_turn)) /
                                    (2 * ccos(mode->half_turn)),
                         onward = cexp(I * wm_fdtd_wave_port_travel(wave, mode)), in = incoming * onward,
                         out = (fields[0] - incoming) / onward,
                         root = csqrt(wm_fdtd_wave_port_impedance(wave, mode));
    return (wm_fdtd_phasors){conj(sqrt(2) * (in + out) * root), conj(sqrt(2) * (in - out) / root)};
}

double wm_fdtd_port_resistance(const wm_fdtd_plan *plan, int port) {
    const wm_fdtd_wave_port *wave = &plan->wave_ports[port];
    if (!wave->port)
        return plan->fdtd->scene.circuit.ports[port].impedance;
    return wm_fdtd_excitation_of(plan->fdtd, port) < 0 ? 0 : wave->resistance;
}

double complex wm_fdtd_port_reference(const wm_fdtd_plan *plan, int port, double frequency) {
    const double resistance = wm_fdtd_port_resistance(plan, port);
    if (resistance > 0)
        return resistance;
    const wm_fdtd_mode mode = wm_fdtd_wave_port_mode(&plan->wave_ports[port], frequency);
    return conj(wm_fdtd_wave_port_impedance(&plan->wave_ports[port], &mode));
}

void wm_fdtd_port_phasors(const wm_fdtd_port_records *records, int port, double frequency,
                          wm_fdtd_phasors *excitations) {
    const wm_fdtd_terminal *terminal = &records->terminals.ports[port];
    if (terminal->port->is_wave) {
        const wm_fdtd_mode mode = wm_fdtd_wave_port_mode(&records->plan->wave_ports[port], frequency);
        for (int excitation = 0; excitation < records->excitation_count; excitation++)
            excitations[excitation] = wave_phasors(records, port, excitation, frequency, &mode);
        return;
    }
    const wm_fdtd_line_constants constants = terminal->stations > 0
                                                 ? wm_fdtd_line_constants_at(records, port, frequency)
                                                 : (wm_fdtd_line_constants){0};
    for (int excitation = 0; excitation < records->excitation_count; excitation++)
        excitations[excitation] = terminal->stations > 0
                                      ? line_phasors(records, terminal, &constants, excitation, frequency)
                                      : lumped_phasors(records, port, excitation, frequency);
}

wm_status wm_fdtd_port_power(void *context, const double *frequencies, size_t count, double *watts) {
    const wm_fdtd_port_records *records = context;
    const wm_fdtd_case *fdtd = records->plan->fdtd;
    wm_fdtd_phasors *excitations = calloc((size_t)records->excitation_count + 1, sizeof *excitations);
    WM_TRY_MEMORY(excitations);
    for (size_t index = 0; index < count; index++) {
        watts[index] = 0;
        for (int port = 0; (size_t)port < fdtd->scene.circuit.port_count; port++)
            if (wm_fdtd_excitation_of(fdtd, port) == 0) {
                wm_fdtd_port_phasors(records, port, frequencies[index], excitations);
                watts[index] += creal(excitations->voltage * conj(excitations->current)) / 2;
            }
    }
    free(excitations);
    return WM_OK;
}
