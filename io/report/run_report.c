#include "io/report/page/report.h"

#include "engine/case/fdtd.h"
#include "engine/case/sph.h"
#include "engine/util/number_text.h"
#include "io/case/read_case.h"
#include "io/case/yaml/node.h"
#include "io/files/files.h"
#include "io/files/run_names.h"
#include "io/report/materials.h"
#include "io/report/probes/probes.h"
#include "io/results/results_file.h"

#include <math.h>
#include <string.h>

// JSON is YAML too.
static wm_status read_summary(wm_arena *arena, const char *path, wm_node *summary) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_file_read(path, &text));
    WM_TRY(wm_node_parse(arena, wm_text_string(&text), (wm_location){0}, summary));
    return wm_node_find(summary, "status") ? WM_OK : wm_refuse("%s has no 'status'", path);
}

static const char *text_in(const wm_node *summary, const char *key) {
    const wm_node *node = wm_node_find(summary, key);
    return node ? node->text : "";
}

static double number_in(const wm_node *summary, const char *key) {
    double value = NAN;
    return wm_number_parse(text_in(summary, key), 0, &value) > 0 ? value : NAN;
}

static void add_tiles(wm_text *page, const wm_node *summary, const wm_case *description) {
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

static void add_warnings(wm_text *page, const wm_node *warnings) {
    if (!warnings || warnings->count == 0)
        return;
    wm_markup(page, "<h2>Warnings</h2>\n<ul class='warnings'>\n");
    for (size_t index = 0; index < warnings->count; index++)
        wm_markup(page, "<li>%s</li>\n", warnings->children[index].text);
    wm_markup(page, "</ul>\n");
}

static void add_fact(wm_text *page, const char *name, const char *value) {
    wm_markup(page, "<tr><th>%s</th><td class='text'>%s</td></tr>\n", name, value);
}

static void add_durations(wm_text *page, const wm_node *summary) {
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
static void add_devices(wm_text *page, const wm_node *devices) {
    for (size_t first = 0, end = 0; devices && first < devices->count; first = end) {
        const char *name = devices->children[first].text;
        while (end < devices->count && strcmp(devices->children[end].text, name) == 0)
            end++;
        add_fact(page, first == 0 ? "devices" : "", wm_label_print("%zu × %s", end - first, name).text);
    }
}

static void add_speed(wm_text *page, const wm_node *summary) {
    const double rate = number_in(summary, "steps") / number_in(summary, "step_seconds");
    // The steps of a coupled run are those of its particles.
    const double cells = wm_node_find(summary, "field_solves") ? 0 : number_in(summary, "cells");
    const double size =
        cells > 0 ? cells : number_in(summary, "fluid_particles") + number_in(summary, "wall_particles");
    if (isfinite(rate * size) && rate > 0)
        add_fact(page, "speed",
                 wm_label_print("%s steps/s, %s million %s steps/s", wm_number_label(rate, 3).text,
                                wm_number_label(rate * size / 1e6, 3).text, cells > 0 ? "cell" : "particle")
                     .text);
}

static void add_timings(wm_text *page, const wm_node *summary) {
    wm_markup(page, "<h2>Timings</h2>\n<div class='figures'>\n");
    add_durations(page, summary);
    wm_markup(page, "<div><table class='facts'>\n");
    add_speed(page, summary);
    add_fact(page, "ranks", text_in(summary, "ranks"));
    add_devices(page, wm_node_find(summary, "devices"));
    add_fact(page, "device memory", wm_bytes_format(fmax(number_in(summary, "device_bytes"), 0)).characters);
    add_fact(page, "version", text_in(summary, "version"));
    wm_markup(page, "</table></div>\n</div>\n");
}

static void fill_page(wm_text *page, const char *folder, const wm_case *description,
                      double animation_seconds) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_node summary = {0};
    const wm_status status =
        read_summary(&arena, wm_path_print("%s/" WM_SUMMARY_NAME, folder).text, &summary);
    wm_page_excuse(page, status, "the status and the timings");
    if (status == WM_OK) {
        wm_page_status(page, text_in(&summary, "status"), text_in(&summary, "reason"));
        add_tiles(page, &summary, description);
        add_warnings(page, wm_node_find(&summary, "warnings"));
    }
    wm_page_pictures(page, description, folder, animation_seconds);
    wm_page_excuse(page,
                   wm_report_probes(page, description, wm_path_print("%s/" WM_RESULTS_NAME, folder).text),
                   "the probes");
    wm_page_excuse(page, wm_report_materials(page, description), "the fitted materials");
    if (status == WM_OK)
        add_timings(page, &summary);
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
