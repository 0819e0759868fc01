#include "io/render/render.h"
#include "app/post/job.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/canvas/encoders.h"
#include "io/case/read_case.h"
#include "io/post/selection.h"
#include "io/post/spectrum.h"
#include "io/results/results_file.h"

#include <string.h>

static const wm_option output_option = {0, "--output", "-o", "FILE",
                                        "a .png file for each snapshot, or one .gif file of all"};
static const wm_option field_option = {0, "--field", NULL, "F",
                                       "the field or expression that gives the colour"};
static const wm_option range_option = {0, "--range", NULL, "LOW:HIGH",
                                       "of the colour scale; or each, to fit it to each frame"};
static const wm_option colours_option = {0, "--colours", NULL, "MAP", "ocean, ember, balance or grey"};
static const wm_option rate_option = {0, "--frame-rate", NULL, "N",
                                      "frames per second in a GIF; by default 10"};

enum { ANIMATION_WIDTH = 900 };

typedef struct render_job {
    wm_sequence frames;
    wm_case *description;
    wm_render_request request;
    double limits[2];
    wm_colour_map map;
    int frame_rate;
    wm_renderer *renderer;
} render_job;

static void release_job(render_job *job) {
    wm_renderer_close(job->renderer);
    wm_case_free(job->description);
    wm_sequence_free(&job->frames);
}

static wm_status read_colours(const wm_invocation *invocation, wm_dimension dimension, render_job *job) {
    const char *range = wm_argument(invocation, &range_option),
               *map = wm_argument(invocation, &colours_option);
    job->request.scales_each_frame = range && strcmp(range, "each") == 0;
    if (range && !job->request.scales_each_frame) {
        WM_TRY(wm_parse_numbers(&range_option, range, ':', dimension, 2, job->limits));
        if (job->limits[1] - job->limits[0] < 1e-290)
            return wm_refuse("--range needs the lower end first, not '%s'", range);
        job->request.limits = job->limits;
    }
    while (map && job->map < WM_MAP_COUNT && strcmp(wm_colour_map_name(job->map), map) != 0)
        job->map++;
    job->request.map = map ? &job->map : NULL;
    return job->map < WM_MAP_COUNT ? WM_OK
                                   : wm_refuse("--colours needs %s, not '%s'", colours_option.help, map);
}

// The snapshot says how many coordinates a box has, and the field which unit a range has.
static wm_status read_options(const wm_invocation *invocation, render_job *job) {
    const char *field = job->request.field = wm_argument(invocation, &field_option);
    if (!field && wm_argument(invocation, &range_option) &&
        strcmp(wm_argument(invocation, &range_option), "each") != 0)
        return wm_refuse("--range LOW:HIGH needs --field, to say what it is the range of");
    WM_SCOPED(wm_selection_close) wm_selection selection = {0};
    WM_TRY(wm_selection_open(job->frames.entries.items[0].path,
                             &(wm_selection_request){&field, field != NULL, .magnitudes = true}, &selection));
    WM_TRY(wm_argument_view(invocation, selection.snapshot.space.dimensions, &job->request.view));
    WM_TRY(read_colours(invocation, selection.columns[0].dimension, job));
    job->request.condition = wm_argument(invocation, &wm_where_option);
    return wm_argument_whole(invocation, &rate_option, 1, 50, &job->frame_rate);
}

static wm_status animate(FILE *stream, void *context) {
    const render_job *job = context;
    return wm_renderer_animate(job->renderer, job->frame_rate, 0, stream);
}

static wm_status render_snapshots(const wm_invocation *invocation, const char *path, render_job *job) {
    const bool is_animation = wm_path_has_ending(path, ".gif");
    wm_path results;
    WM_TRY(wm_job_check_output(path, ".png", ".gif"));
    WM_TRY(wm_job_snapshots(invocation, wm_argument(invocation, &field_option), is_animation, &job->frames));
    WM_TRY(is_animation ? WM_OK : wm_job_check_series(path, &job->frames));
    WM_TRY(read_options(invocation, job));
    if (wm_source_find_case(wm_job_source(invocation), &results) &&
        wm_results_read_case(results.text, &job->description) != WM_OK)
        wm_warn((wm_location){0}, "no bodies are drawn, since the case cannot be read: %s", wm_error_cause());
    job->request.frames = &job->frames;
    job->request.description = job->description;
    if (is_animation && job->request.view.width == 0)
        job->request.view.width = ANIMATION_WIDTH;
    WM_TRY(wm_renderer_open(&job->request, &job->renderer));
    if (is_animation)
        return wm_job_write(path, animate, job);
    for (size_t frame = 0; frame < job->frames.entries.count; frame++) {
        wm_canvas *canvas;
        WM_TRY(wm_renderer_draw(job->renderer, frame, &canvas));
        WM_TRY(wm_job_write(wm_job_path(path, &job->frames, frame).text, wm_png_write, canvas));
    }
    return WM_OK;
}

static wm_status render_probe(const wm_invocation *invocation, const char *path) {
    static const wm_option *const unused[] = {
        &wm_time_option, &field_option,    &wm_where_option, &range_option, &colours_option,
        &wm_box_option,  &wm_slice_option, &wm_view_option,  &rate_option,  NULL};
    const char *column = NULL;
    WM_TRY(wm_argument_excludes(invocation, &wm_probe_option, unused));
    WM_TRY(wm_job_check_output(path, ".png", NULL));
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables tables = {0};
    WM_TRY(wm_job_probe(invocation, &tables, &column));
    WM_TRY(column ? wm_probe_find_column(tables.list.items[0], column, &(size_t){0}) : WM_OK);
    return wm_job_draw_probe(invocation, path, tables.list.items[0], column);
}

static wm_status render_source(wm_invocation *invocation) {
    const char *path = wm_argument(invocation, &output_option);
    if (!path)
        return wm_refuse("'render' needs -o FILE.png or -o FILE.gif");
    WM_SCOPED(release_job) render_job job = {.frame_rate = 10};
    return wm_argument(invocation, &wm_probe_option) ? render_probe(invocation, path)
                                                     : render_snapshots(invocation, path, &job);
}

const wm_command wm_render_command = {
    .name = "render",
    .operands = "SOURCE",
    .operand_count = 1,
    .own_options =
        (const wm_option *const[]){&output_option, &wm_time_option, &field_option, &wm_where_option,
                                   &range_option, &colours_option, &wm_slice_option, &wm_view_option,
                                   &wm_box_option, &wm_width_option, &rate_option, &wm_probe_option, NULL},
    .summary = "draw snapshots as PNG pictures or an animated GIF, or a probe as charts",
    .examples =
        "  wavemote render dam_break_3d.out -o dam_break.gif\n"
        "  wavemote render dam_break_3d.out --time 0.6s --slice y=0.5m --field pressure -o impact.png\n",
    .run = render_source,
};
