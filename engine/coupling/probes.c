#include "engine/coupling/probes.h"

#include "engine/coupling/echo.h"

#include <string.h>

static const wm_echo_probe *echo_named(const wm_coupling_case *coupling, const char *name) {
    for (size_t index = 0; index < coupling->echo_count; index++)
        if (strcmp(coupling->echoes[index].name, name) == 0)
            return &coupling->echoes[index];
    return NULL;
}

// `time` is the liquid's, so that of the fields becomes the `delay` within a solve.
static wm_status add_history(const wm_coupling_case *coupling, const wm_probe_table *own,
                             wm_probe_tables *tables, wm_arena *arena, wm_probe_table **table) {
    if (echo_named(coupling, own->name)) {
        const wm_probe_column columns[] = {
            {"time", "s"}, {"level", "m"}, {"travel_time", "s"}, {"amplitude", own->columns[1].unit}};
        return wm_probe_tables_add(tables, own->name, columns, WM_COUNT(columns), table);
    }
    wm_probe_column *columns = NULL;
    WM_TAKE(arena, columns, own->column_count + 1);
    columns[0] = (wm_probe_column){"time", "s"};
    memcpy(columns + 1, own->columns, own->column_count * sizeof *columns);
    columns[1].name = own->kind == WM_SERIES_TABLE ? "delay" : columns[1].name;
    WM_TRY(wm_probe_tables_add(tables, own->name, columns, own->column_count + 1, table));
    (*table)->kind = own->kind;
    (*table)->repeated = true;
    return WM_OK;
}

wm_status wm_solve_probes_plan(const wm_coupling_plan *plan, const wm_simulation *fields,
                               wm_probe_tables *tables, wm_arena *arena, wm_solve_probes *probes) {
    const wm_coupling_case *coupling = plan->coupling;
    const size_t count = fields->probes.list.count;
    probes->plan = plan;
    WM_TAKE(arena, probes->of_fields, count + coupling->heating_probe_count);
    probes->of_heating = probes->of_fields + count;
    for (size_t index = 0; index < count; index++)
        WM_TRY(add_history(coupling, fields->probes.list.items[index], tables, arena,
                           &probes->of_fields[index]));
    const wm_probe_column columns[] = {{"time", "s"},
                                       {"absorbed_power", wm_fdtd_power_unit(plan->description->dimensions)},
                                       {"absorbed_energy", plan->description->dimensions == 3 ? "J" : "J/m"},
                                       {"absorbed_share", "1"}};
    for (size_t index = 0; index < coupling->heating_probe_count; index++)
        WM_TRY(wm_probe_tables_add(tables, coupling->heating_probes[index], columns,
                                   WM_COUNT(columns) - (plan->source_power == 0),
                                   &probes->of_heating[index]));
    return WM_OK;
}

static wm_status record_rows(const wm_probe_table *own, double time, wm_probe_table *table) {
    for (size_t value = 0; value < own->values.count; value++) {
        if (value % own->column_count == 0)
            WM_APPEND(&table->values, time);
        WM_APPEND(&table->values, own->values.items[value]);
    }
    return WM_OK;
}

static wm_status record_echo(const wm_simulation *fields, const wm_echo_probe *probe,
                             const wm_probe_table *trace, double time, wm_probe_table *table) {
    wm_echo echo;
    WM_TRY(wm_echo_find(fields->context.description, probe, trace,
                        wm_fdtd_model_insides(fields->model).plan->waveforms->end, &echo));
    return wm_probe_table_append(table, (const double[]){time, echo.level, echo.travel_time, echo.amplitude});
}

wm_status wm_solve_probes_record(const wm_solve_probes *probes, const wm_simulation *fields, double time,
                                 const wm_heating_reading *heating) {
    const wm_coupling_case *coupling = probes->plan->coupling;
    for (size_t index = 0; index < fields->probes.list.count; index++) {
        const wm_probe_table *own = fields->probes.list.items[index];
        const wm_echo_probe *echo = echo_named(coupling, own->name);
        WM_TRY(echo ? record_echo(fields, echo, own, time, probes->of_fields[index])
                    : record_rows(own, time, probes->of_fields[index]));
    }
    for (size_t index = 0; index < coupling->heating_probe_count; index++)
        WM_TRY(
            wm_probe_table_append(probes->of_heating[index],
                                  (const double[]){time, heating->power, heating->energy, heating->share}));
    return WM_OK;
}
