#include "io/post/spectrum.h"
#include "app/post/job.h"
#include "engine/util/scoped.h"

#include <math.h>
#include <string.h>

static const wm_option output_option = {0, "--output", "-o", "FILE",
                                        "a .csv or .png file; by default CSV goes to standard output"};
static const wm_option span_option = {0, "--time", NULL, "FROM:TO",
                                      "use only this part of the signal; either end may be left out"};
static const wm_option band_option = {0, "--band", NULL, "LOW:HIGH", "give only these frequencies"};
static const wm_option window_option = {0, "--window", NULL, "NAME",
                                        "hann (the default), or none for a pulse that dies away"};
static const wm_option resonances_option = {0, "--resonances", NULL, NULL,
                                            "list the decaying oscillations in the band"};

static wm_status read_request(const wm_invocation *invocation, wm_spectrum_request *request) {
    const char *time = wm_argument(invocation, &span_option), *band = wm_argument(invocation, &band_option),
               *window = wm_argument(invocation, &window_option);
    double times[2] = {-INFINITY, INFINITY}, frequencies[2] = {0, INFINITY};
    WM_TRY(time ? wm_parse_span(&span_option, time, WM_TIME, times) : WM_OK);
    WM_TRY(band ? wm_parse_span(&band_option, band, WM_FREQUENCY, frequencies) : WM_OK);
    if (frequencies[0] < 0)
        return wm_refuse("--band needs frequencies of 0 or more");
    if (window && strcmp(window, "hann") != 0 && strcmp(window, "none") != 0)
        return wm_refuse("--window needs hann or none, not '%s'", window);
    *request = (wm_spectrum_request){NULL,           times[0],       times[1],
                                     frequencies[0], frequencies[1], !window || strcmp(window, "hann") == 0};
    return wm_argument_excludes(invocation, &resonances_option, (const wm_option *[]){&window_option, NULL});
}

static wm_status analyse_probe(wm_invocation *invocation) {
    const char *path = wm_argument(invocation, &output_option);
    const bool lists_resonances = wm_argument(invocation, &resonances_option);
    wm_spectrum_request request;
    WM_TRY(wm_job_check_output(path, ".csv", lists_resonances ? NULL : ".png"));
    WM_TRY(read_request(invocation, &request));
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables tables = {0};
    WM_TRY(wm_job_probe(invocation, &tables, &request.column));
    WM_TRY(
        (lists_resonances ? wm_spectrum_resonances : wm_spectrum)(tables.list.items[0], &request, &tables));
    const wm_probe_table *result = tables.list.items[1];
    return wm_path_has_ending(path, ".png") ? wm_job_draw_probe(invocation, path, result, "*_amplitude")
                                            : wm_job_write_probe(path, result);
}

const wm_command wm_spectrum_command = {
    .name = "spectrum",
    .operands = "SOURCE",
    .operand_count = 1,
    .own_options = (const wm_option *const[]){&output_option, &wm_probe_option, &span_option, &band_option,
                                              &window_option, &resonances_option, &wm_width_option, NULL},
    .summary = "give a probe's Fourier transform or its resonances",
    .examples =
        "  wavemote spectrum dam_break_3d.out --probe H4 --band 0:3Hz -o sloshing.png\n"
        "  wavemote spectrum cavity.out --probe inside.Ez --resonances --band 1GHz:3GHz --time 5ns:\n",
    .run = analyse_probe,
};
