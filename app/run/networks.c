// The Touchstone files that stand beside the tables of scattering parameters.
#include "app/run/driver.h"

#include "engine/case/fdtd.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/formats/touchstone.h"
#include "io/results/own_files.h"

#include <math.h>
#include <string.h>

// The table has the matrix column by column, each entry as its real part, its imaginary part and decibels.
static wm_status write_network(const char *path, const wm_fdtd_case *fdtd, const wm_fdtd_probe *probe,
                               const wm_probe_table *table) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const size_t size = probe->ports.count, entries = size * size;
    const char **names = NULL;
    double complex *matrices = NULL;
    WM_TAKE(&arena, names, size);
    WM_TAKE(&arena, matrices, probe->frequency_count * entries);
    for (size_t place = 0; place < size; place++)
        names[place] = fdtd->scene.circuit.ports[probe->ports.numbers[place]].name;
    for (size_t row = 0; row < probe->frequency_count; row++)
        for (size_t entry = 0; entry < entries; entry++) {
            const double *parts = &table->values.items[row * table->column_count + 1 + 3 * entry];
            if (isnan(parts[0]))
                return wm_file_remove(path);
            matrices[row * entries + entry % size * size + entry / size] = CMPLX(parts[0], parts[1]);
        }
    return wm_touchstone_write(path, &(wm_touchstone){size, probe->frequency_count, names, table->references,
                                                      probe->frequencies, matrices});
}

// Only a whole matrix has a Touchstone file.
static const wm_fdtd_probe *find_network(const wm_case *description, const wm_probe_table *table) {
    const wm_fdtd_case *fdtd = description->fdtd;
    for (size_t index = 0; fdtd && index < fdtd->probe_count; index++) {
        const wm_fdtd_probe *probe = &fdtd->probes[index];
        if (probe->kind == WM_FDTD_S_PARAMETERS && strcmp(probe->name, table->name) == 0 &&
            table->column_count == 1 + 3 * probe->ports.count * probe->ports.count)
            return probe;
    }
    return NULL;
}

wm_path wm_driver_network_path(const wm_driver *run, const wm_probe_table *table) {
    const wm_fdtd_probe *probe = find_network(run->description, table);
    const wm_path folder = wm_run_folder_file(&run->folder, WM_PROBES_NAME);
    return probe ? wm_path_print("%s/%s.s%zup", folder.text, probe->name, probe->ports.count) : (wm_path){0};
}

wm_status wm_driver_write_network(const wm_driver *run, const wm_probe_table *table) {
    const wm_path path = wm_driver_network_path(run, table);
    if (!path.text[0])
        return WM_OK;
    if (wm_require_replaceable(path.text) != WM_OK) {
        wm_warn((wm_location){0}, "%s", wm_error_cause());
        return WM_OK;
    }
    if (wm_probe_table_rows(table) == 0)
        return wm_file_remove(path.text);
    return write_network(path.text, run->description->fdtd, find_network(run->description, table), table);
}
