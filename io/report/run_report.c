#include "io/report/page/report.h"

#include "engine/case/fdtd.h"
#include "engine/case/sph.h"
#include "engine/util/number_text.h"
#include "io/case/read_case.h"
#include "io/files/files.h"
#include "io/files/run_names.h"
#include "io/report/materials.h"
#include "io/report/probes/probes.h"
#include "io/results/results_file.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static void release(json_t **value) {
    json_decref(*value);
}

static wm_status read_summary(const char *path, json_t **summary) {
    json_error_t error;
    *summary = json_load_file(path, 0, &error);
    if (!*summary)
        return wm_refuse("%s: %s", path, error.text);
    return json_object_get(*summary, "status") ? WM_OK : wm_refuse("%s has no 'status'", path);
}

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

static const char *text_in(const json_t *summary, const char *key) {
    return text_of(json_object_get(summary, key));
}

static double number_in(const json_t *summary, const char *key) {
    const json_t *value = json_object_get(summary, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void add_tiles(wm_text *page, const json_t *summary, const wm_case *description) {
    static const char *const counts[] = {"steps",          "fluid_particles", "wall_particles",
                                         "lost_particles", "cells",           "field_solves"};
    wm_markup(page, "<dl class='tiles'>\n");
    wm_page_tile(page, "simulated time", wm_quantity_label(number_in(summary, "time"), "s", 4));
    for (size_t index = 0; index < WM_COUNT(counts); index++)
        if (number_in(summary, counts[index]) > 0)
            wm_page_tile(page, wm_words_label(counts[index]).text,
                         wm_count_label(number_in(summary, counts[index])));
    if (description && (description->sph || description->fdtd)) {
        const wm_setting *spacing =
            description->sph ? &description->sph->spacing : &description->fdtd->spacing;
        wm_page_tile(page, description->coupling ? "particle spacing" : "spacing",
                     wm_quantity_label(spacing->value, "m", 4));
    }
    wm_page_tile(page, "stepping took", wm_duration_label(number_in(summary, "step_seconds")));
    wm_markup(page, "</dl>\n");
}

static void add_warnings(wm_text *page, const json_t *warnings) {
    if (json_array_size(warnings) == 0)
        return;
    wm_markup(page, "<h2>Warnings</h2>\n<ul class='warnings'>\n");
    for (size_t index = 0; index < json_array_size(warnings); index++)
        wm_markup(page, "<li>%s</li>\n", text_of(json_array_get(warnings, index)));
    wm_markup(page, "</ul>\n");
}

static void add_fact(wm_text *page, const char *name, const char *value) {
    wm_markup(page, "<tr><th>%s</th><td class='text'>%s</td></tr>\n", name, value);
}

static void add_durations(wm_text *page, const json_t *summary) {
    static const char *const parts[][2] = {
        {"setup_seconds", "set-up"}, {"step_seconds", "stepping"}, {"output_seconds", "output"}};
    double total = 0;
    for (size_t part = 0; part < WM_COUNT(parts); part++)
        total += number_in(summary, parts[part][0]);
    wm_markup(page, "<div><table class='facts'>\n");
    for (size_t part = 0; part < WM_COUNT(parts); part++) {
        const double seconds = number_in(summary, parts[part][0]),
                     share = total > 0 ? 100 * seconds / total : 0;
        wm_markup(page,
                  "<tr><th>%s</th><td>%s</td><td>%.0f%%</td>"
                  "<td class='bar'><div style='width: %.1f%%'></div></td></tr>\n",
                  parts[part][1], wm_duration_label(seconds).text, share, share);
    }
    wm_markup(page, "</table></div>\n");
}

// Neighbours of the same name are counted.
static void add_devices(wm_text *page, const json_t *devices) {
    for (size_t first = 0, end = 0; first < json_array_size(devices); first = end) {
        const char *name = text_of(json_array_get(devices, first));
        while (end < json_array_size(devices) && strcmp(text_of(json_array_get(devices, end)), name) == 0)
            end++;
        add_fact(page, first == 0 ? "devices" : "", wm_label_print("%zu × %s", end - first, name).text);
    }
}

static void add_speed(wm_text *page, const json_t *summary) {
    const double rate = number_in(summary, "steps") / number_in(summary, "step_seconds");
    // The steps of a coupled run are those of its particles.
    const double cells = json_object_get(summary, "field_solves") ? 0 : number_in(summary, "cells");
    const double size =
        cells > 0 ? cells : number_in(summary, "fluid_particles") + number_in(summary, "wall_particles");
    if (isfinite(rate * size) && rate > 0)
        add_fact(page, "speed",
                 wm_label_print("%s steps/s, %s million %s steps/s", wm_number_label(rate, 3).text,
                                wm_number_label(rate * size / 1e6, 3).text, cells > 0 ? "cell" : "particle")
                     .text);
}

static void add_timings(wm_text *page, const json_t *summary) {
    wm_markup(page, "<h2>Timings</h2>\n<div class='figures'>\n");
    add_durations(page, summary);
    wm_markup(page, "<div><table class='facts'>\n");
    add_speed(page, summary);
    add_fact(page, "ranks", wm_number_format(number_in(summary, "ranks")).characters);
    add_devices(page, json_object_get(summary, "devices"));
    add_fact(page, "device memory", wm_bytes_format(fmax(number_in(summary, "device_bytes"), 0)).characters);
    add_fact(page, "version", text_in(summary, "version"));
    wm_markup(page, "</table></div>\n</div>\n");
}

static void fill_page(wm_text *page, const char *folder, const wm_case *description,
                      double animation_seconds) {
    WM_SCOPED(release) json_t *summary = NULL;
    const wm_status status = read_summary(wm_path_print("%s/" WM_SUMMARY_NAME, folder).text, &summary);
    wm_page_excuse(page, status, "the status and the timings");
    if (status == WM_OK) {
        wm_page_status(page, text_in(summary, "status"), text_in(summary, "reason"));
        add_tiles(page, summary, description);
        add_warnings(page, json_object_get(summary, "warnings"));
    }
    wm_page_pictures(page, description, folder, animation_seconds);
    wm_page_excuse(page,
                   wm_report_probes(page, description, wm_path_print("%s/" WM_RESULTS_NAME, folder).text),
                   "the probes");
    wm_page_excuse(page, wm_report_materials(page, description), "the fitted materials");
    if (status == WM_OK)
        add_timings(page, summary);
    wm_page_case(page, description);
}

wm_status wm_report_run(const char *folder, const wm_case *description, double animation_seconds) {
    wm_case *stored = NULL;
    const wm_status status =
        description ? WM_OK
                    : wm_results_read_case(wm_path_print("%s/" WM_RESULTS_NAME, folder).text, &stored);
    WM_SCOPED(wm_text_free) wm_text page = {0};
    wm_page_begin(&page, description ? description : stored, folder);
    wm_page_excuse(&page, status, "the case");
    fill_page(&page, folder, description ? description : stored, animation_seconds);
    wm_case_free(stored);
    return wm_page_finish(&page, folder);
}
