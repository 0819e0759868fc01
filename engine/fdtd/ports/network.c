#include "engine/fdtd/ports/network.h"

#include "engine/fdtd/monitors/spectrum.h"
#include "engine/fdtd/ports/phasors.h"
#include "engine/util/log.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

// A matrix has a row for each of the probe's ports, and a column for each of those that is driven.
typedef struct matrix_shape {
    size_t rows, columns;
    size_t *places;   // of each column's port in the probe's list
    int *excitations; // in which it is driven
} matrix_shape;

static wm_status find_shape(const wm_fdtd_case *fdtd, const wm_fdtd_probe *probe, wm_arena *arena,
                            matrix_shape *shape) {
    *shape = (matrix_shape){.rows = probe->ports.count};
    WM_TAKE(arena, shape->places, shape->rows);
    WM_TAKE(arena, shape->excitations, shape->rows);
    for (size_t place = 0; place < shape->rows; place++) {
        shape->places[shape->columns] = place;
        shape->excitations[shape->columns] = wm_fdtd_excitation_of(fdtd, probe->ports.numbers[place]);
        shape->columns += shape->excitations[shape->columns] >= 0;
    }
    return WM_OK;
}

static wm_status check_shape(const wm_fdtd_case *fdtd, const wm_fdtd_probe *probe,
                             const matrix_shape *shape) {
    if (shape->columns == 0 || (probe->kind == WM_FDTD_IMPEDANCE && shape->columns < shape->rows))
        return wm_refuse_at(probe->where,
                            "'%s' needs a source that drives %s of its ports, as in {port: all, pulse: ...}",
                            probe->name, probe->kind == WM_FDTD_IMPEDANCE ? "each" : "at least one");
    if (shape->rows > 1 && fdtd->source_count > 1)
        return wm_refuse_at(
            probe->where,
            "'%s' relates several ports, so they must be driven in turn by the only source, as in "
            "{port: all, pulse: ...}",
            probe->name);
    return WM_OK;
}

static wm_status name_entries(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, wm_probe_column **columns,
                              size_t *count) {
    static const char *const parts[] = {"real", "imaginary", "dB"};
    const bool scatters = probe->kind == WM_FDTD_S_PARAMETERS;
    matrix_shape shape;
    WM_TRY(find_shape(plan->fdtd, probe, &plan->arena, &shape));
    WM_TRY(check_shape(plan->fdtd, probe, &shape));
    WM_TAKE(&plan->arena, *columns, 1 + 3 * shape.rows * shape.columns);
    *count = 1;
    for (size_t column = 0; column < shape.columns; column++)
        for (size_t row = 0; row < shape.rows; row++)
            for (int part = 0; part < (scatters ? 3 : 2); part++) {
                const char *name =
                    wm_arena_print(&plan->arena, "%c%zu%s%zu_%s", scatters ? 'S' : 'Z', row + 1,
                                   shape.rows > 9 ? "_" : "", shape.places[column] + 1, parts[part]);
                WM_TRY_MEMORY(name);
                (*columns)[(*count)++] = (wm_probe_column){name, !scatters ? "ohm" : part < 2 ? "1" : "dB"};
            }
    return WM_OK;
}

static wm_status note_references(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe,
                                 wm_probe_table *table) {
    double *references = NULL;
    WM_TAKE(&plan->context.probes->arena, references, probe->ports.count);
    table->references = references;
    for (size_t place = 0; place < probe->ports.count; place++) {
        const wm_fdtd_port *port = &plan->fdtd->scene.circuit.ports[probe->ports.numbers[place]];
        references[place] = wm_fdtd_port_resistance(plan, probe->ports.numbers[place]);
        if (port->has_impedance && references[place] != port->impedance)
            wm_warn(probe->where,
                    "'%s' refers '%s' to its mode and not to %g ohm, which needs it to be driven too, as in "
                    "{port: all, pulse: ...}",
                    probe->name, port->name, port->impedance);
    }
    return WM_OK;
}

wm_status wm_fdtd_network_add(wm_fdtd_network *network, const wm_fdtd_probe *probe) {
    wm_fdtd_plan *plan = network->records.plan;
    const wm_fdtd_port *port = &plan->fdtd->scene.circuit.ports[probe->ports.numbers[0]];
    wm_probe_column in_time[] = {{"time", "s"}, {"voltage", "V"}, {"current", "A"}};
    wm_probe_column of_line[] = {{0},
                                 {"impedance_real", "ohm"},
                                 {"impedance_imaginary", "ohm"},
                                 {"effective_permittivity", "1"},
                                 {"attenuation", "dB/m"},
                                 {"phase_constant", "rad/m"}};
    wm_probe_column *columns = probe->kind == WM_FDTD_PORT ? in_time : of_line;
    size_t count = probe->kind == WM_FDTD_PORT ? WM_COUNT(in_time) : WM_COUNT(of_line);
    if (probe->kind == WM_FDTD_S_PARAMETERS || probe->kind == WM_FDTD_IMPEDANCE)
        WM_TRY(name_entries(plan, probe, &columns, &count));
    else if (probe->ports.count > 1)
        return wm_refuse_at(probe->where, "'%s' takes one port; give each a probe of its own", probe->name);
    if (probe->kind == WM_FDTD_LINE && port->line_axis < 0)
        return wm_refuse_at(probe->where, "'%s' needs a 'microstrip' or 'wave' port, and '%s' is lumped",
                            probe->name, port->name);
    if (probe->kind == WM_FDTD_PORT && port->is_wave)
        return wm_refuse_at(probe->where,
                            "'%s' follows the terminals of a port in time, and the wave port '%s' has none; "
                            "use a 'point' probe",
                            probe->name, port->name);
    if (probe->kind != WM_FDTD_PORT) {
        WM_TRY(wm_fdtd_check_frequencies(plan, probe));
        columns[0] = wm_fdtd_frequency_axis(probe);
        network->first_spectrum = network->first_spectrum ? network->first_spectrum : probe;
    }
    wm_probe_table *table = NULL;
    WM_TRY(wm_probe_tables_add(plan->context.probes, probe->name, columns, count, &table));
    table->derived = true;
    if (probe->kind != WM_FDTD_PORT)
        table->kind = probe->kind == WM_FDTD_S_PARAMETERS ? WM_S_PARAMETERS_TABLE : WM_IMPEDANCE_TABLE;
    WM_TRY(probe->kind == WM_FDTD_S_PARAMETERS ? note_references(plan, probe, table) : WM_OK);
    WM_APPEND(&network->probes, (struct wm_fdtd_network_probe){probe, table});
    return WM_OK;
}

static wm_status fill_in_time(const wm_fdtd_port_records *records, int port, wm_probe_table *table) {
    const wm_fdtd_plan *plan = records->plan;
    const wm_fdtd_terminal *terminal = &records->terminals.ports[port];
    const size_t width = records->terminals.width;
    for (size_t sample = 0; sample < records->excitations->readings.count / width; sample++) {
        const double time = (double)((int64_t)sample * records->stride) * plan->grid.time_step;
        const double voltage = records->excitations->readings.items[sample * width + terminal->first_reading];
        double generator = 0;
        for (size_t index = 0; index < plan->fdtd->source_count; index++)
            if (wm_fdtd_source_drives(&plan->fdtd->sources[index], port, 0))
                generator += wm_fdtd_waveform_value(&plan->waveforms[index], time);
        WM_TRY(wm_probe_table_append(
            table, (const double[]){time, voltage, (generator - voltage) / terminal->port->impedance}));
    }
    return WM_OK;
}

// A wave varies as exp(-rate distance).
static void find_line(const wm_fdtd_port_records *records, int port, double frequency,
                      double complex *impedance, double complex *rate) {
    const wm_fdtd_wave_port *wave = &records->plan->wave_ports[port];
    if (wave->port) {
        const wm_fdtd_mode mode = wm_fdtd_wave_port_mode(wave, frequency);
        const double complex own = wm_fdtd_wave_port_impedance(wave, &mode);
        *impedance = CMPLX(creal(own), 0 - cimag(own));
        *rate = CMPLX(cimag(mode.effective_index), creal(mode.effective_index)) * 2 * WM_PI * frequency /
                WM_LIGHT_SPEED;
        return;
    }
    const wm_fdtd_line_constants line = wm_fdtd_line_constants_at(records, port, frequency);
    *impedance = csqrt(line.series / line.shunt);
    *rate = line.shunt * *impedance;
}

static wm_status fill_line(const wm_fdtd_port_records *records, const wm_fdtd_probe *probe,
                           wm_probe_table *table) {
    for (size_t index = 0; index < probe->frequency_count; index++) {
        const double frequency = probe->frequencies[index];
        double complex impedance, rate;
        find_line(records, probe->ports.numbers[0], frequency, &impedance, &rate);
        const double slowness = cimag(rate) * WM_LIGHT_SPEED / (2 * WM_PI * frequency);
        WM_TRY(wm_probe_table_append(table, (const double[]){probe->axis_values[index], creal(impedance),
                                                             cimag(impedance), slowness * slowness,
                                                             20 / log(10) * creal(rate), cimag(rate)}));
    }
    return WM_OK;
}

// The matrix takes the causes to the effects: incoming waves to outgoing ones, or currents to voltages. Both
// are stored by port and then by excitation.
typedef struct responses {
    matrix_shape shape;
    double complex *causes, *effects;
    wm_fdtd_phasors *phasors;
    lapack_int *pivots;
} responses;

static void gather_responses(const wm_fdtd_port_records *records, const wm_fdtd_probe *probe,
                             double frequency, const responses *work) {
    const matrix_shape *shape = &work->shape;
    for (size_t row = 0; row < shape->rows; row++) {
        const double complex root =
            csqrt(wm_fdtd_port_reference(records->plan, probe->ports.numbers[row], frequency));
        wm_fdtd_port_phasors(records, probe->ports.numbers[row], frequency, work->phasors);
        for (size_t column = 0; column < shape->columns; column++) {
            const wm_fdtd_phasors *own = &work->phasors[shape->excitations[column]];
            const double complex voltage = own->voltage / root, current = own->current * root;
            const bool scatters = probe->kind == WM_FDTD_S_PARAMETERS;
            work->causes[row * shape->columns + column] = scatters ? voltage + current : own->current;
            work->effects[row * shape->columns + column] = scatters ? voltage - current : own->voltage;
        }
    }
}

// Leaves the matrix in place of the effects. Waves that come back from the driven ports' own ends are so
// taken out; the others count as matched. Gives false where nothing has been driven yet.
static bool solve(const responses *work) {
    const matrix_shape *shape = &work->shape;
    const size_t size = shape->columns;
    for (size_t place = 0; place < size * size; place++)
        work->causes[place] = work->causes[shape->places[place / size] * size + place % size];
    // Read column by column, both arrays are transposed, which turns S A = B into the form that LAPACK
    // solves.
    return LAPACKE_zgesv(LAPACK_COL_MAJOR, (lapack_int)size, (lapack_int)shape->rows, work->causes,
                         (lapack_int)size, work->pivots, work->effects, (lapack_int)size) == 0;
}

static wm_status fill_matrix(const wm_fdtd_port_records *records, const wm_fdtd_probe *probe,
                             wm_probe_table *table) {
    responses work;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *values = NULL;
    WM_TRY(find_shape(records->plan->fdtd, probe, &arena, &work.shape));
    const size_t rows = work.shape.rows, columns = work.shape.columns;
    WM_TAKE(&arena, work.causes, rows * columns);
    WM_TAKE(&arena, work.effects, rows * columns);
    WM_TAKE(&arena, work.phasors, records->excitation_count);
    WM_TAKE(&arena, work.pivots, columns);
    WM_TAKE(&arena, values, table->column_count);
    for (size_t index = 0; index < probe->frequency_count; index++) {
        gather_responses(records, probe, probe->frequencies[index], &work);
        const bool solved = solve(&work);
        double *next = values;
        *next++ = probe->axis_values[index];
        for (size_t entry = 0; entry < rows * columns; entry++) {
            const double complex value =
                solved ? work.effects[entry % rows * columns + entry / rows] : CMPLX(NAN, NAN);
            *next++ = creal(value);
            *next++ = cimag(value);
            if (probe->kind == WM_FDTD_S_PARAMETERS)
                *next++ = 20 * log10(cabs(value));
        }
        WM_TRY(wm_probe_table_append(table, values));
    }
    return WM_OK;
}

wm_status wm_fdtd_network_conclude(const wm_fdtd_network *network) {
    const wm_fdtd_port_records *records = &network->records;
    for (size_t index = 0; index < network->probes.count; index++) {
        const wm_fdtd_probe *probe = network->probes.items[index].probe;
        wm_probe_table *table = network->probes.items[index].table;
        table->values.count = 0;
        WM_TRY(probe->kind == WM_FDTD_PORT   ? fill_in_time(records, probe->ports.numbers[0], table)
               : probe->kind == WM_FDTD_LINE ? fill_line(records, probe, table)
                                             : fill_matrix(records, probe, table));
    }
    return WM_OK;
}

void wm_fdtd_network_close(wm_fdtd_network *network) {
    wm_fdtd_port_records_close(&network->records);
    free(network->probes.items);
}
