#include "io/report/page/page.h"

#include "engine/util/embedded.h"
#include "engine/util/log.h"
#include "io/files/files.h"
#include "io/files/run_names.h"
#include "io/post/source.h"
#include "io/render/pictures.h"
#include "io/report/page/report.h"
#include "io/results/own_files.h"

#include <string.h>

// Its one row is report.css.
extern const wm_embedded_file wm_embedded_styles[];

void wm_page_begin(wm_text *page, const wm_case *description, const char *folder) {
    const char *title = !description            ? folder
                        : description->title[0] ? description->title
                                                : wm_path_name(description->files[0].name);
    // The policy lets the page run no script and fetch nothing.
    wm_markup(page,
              "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
              "<meta http-equiv='Content-Security-Policy' "
              "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
              "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
              "<title>%s</title>\n<style>\n",
              title);
    wm_text_print(page, "%s", wm_embedded_styles[0].text);
    wm_markup(page, "</style>\n</head>\n<body>\n<h1>%s</h1>\n", title);
}

static void print_page(FILE *stream, const void *page) {
    fputs(wm_text_string(page), stream);
}

wm_status wm_page_finish(wm_text *page, const char *folder) {
    wm_markup(page, "<footer>Made by Wavemote %s.</footer>\n</body>\n</html>\n", WM_VERSION);
    const wm_path path = wm_path_print("%s/" WM_REPORT_NAME, folder);
    WM_TRY(wm_text_status(page));
    WM_TRY(wm_require_replaceable(path.text));
    return wm_file_print(path.text, print_page, page);
}

void wm_page_excuse(wm_text *page, wm_status status, const char *part) {
    if (status == WM_OK)
        return;
    wm_markup(page, "<p class='note'>The report lacks %s: %s</p>\n", part, wm_error_cause());
    wm_warn((wm_location){0}, "the report lacks %s: %s", part, wm_error_cause());
}

void wm_page_status(wm_text *page, const char *status, const char *reason) {
    wm_markup(page, "<p><span class='status %s'>%s</span> %s</p>\n", status, status, reason);
}

void wm_page_tile(wm_text *page, const char *name, wm_label value) {
    wm_markup(page, "<div><dt>%s</dt><dd>%s</dd></div>\n", name, value.text);
}

// Takes the status of making the picture.
static void add_picture(wm_text *page, wm_status status, const char *media_type, const wm_text *picture,
                        const char *name, const char *caption) {
    if (status == WM_OK && picture->length > 0) {
        wm_markup(page, "<figure><img alt='%s' src='", name);
        wm_markup_data_url(page, media_type, picture);
        wm_markup(page, "'><figcaption><b>%s</b> %s</figcaption></figure>\n", name, caption);
    }
}

static wm_label describe_domain(const wm_case *description) {
    double size[3], largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = description->domain_max[axis] - description->domain_min[axis];
        largest = WM_MAX(largest, size[axis]);
    }
    const wm_shown_unit unit = wm_unit_to_show("m", largest);
    wm_label label = wm_label_print("%s in %d-D,",
                                    description->coupling ? "SPH and FDTD"
                                    : description->sph    ? "SPH"
                                                          : "FDTD",
                                    description->dimensions);
    for (int axis = 0; axis < description->dimensions && axis < 3; axis++)
        label = wm_label_print("%s %s%s", label.text, axis ? "× " : "",
                               wm_number_label(size[axis] / unit.size, 4).text);
    return wm_label_print("%s %s.", label.text, unit.text);
}

static void add_animation(wm_text *page, const wm_case *description, const char *source, const char *name,
                          double seconds) {
    WM_SCOPED(wm_text_free) wm_text gif = {0};
    const wm_status status = wm_picture_of_run(source, description, seconds, &gif);
    add_picture(page, status, "image/gif", &gif, name,
                seconds < WM_FULL_ANIMATION_SECONDS ? "'wavemote report' takes the time for more frames."
                                                    : "");
    wm_page_excuse(page, status, "the animation");
}

void wm_page_pictures(wm_text *page, const wm_case *description, const char *run_folder, double seconds) {
    WM_SCOPED(wm_text_free) wm_text png = {0};
    wm_markup(page, "<h2>Set-up</h2>\n<div class='pictures'>\n");
    if (description) {
        const wm_status status = wm_picture_of_setup(description, &png);
        add_picture(page, status, "image/png", &png, "Set-up", describe_domain(description).text);
        wm_page_excuse(page, status, "the picture of the set-up");
    }
    if (run_folder && seconds > 0) {
        wm_path fields;
        const bool has_both = wm_source_find_second_series(run_folder, &fields);
        add_animation(page, description, run_folder, has_both ? "Particles" : "Snapshots", seconds);
        if (has_both)
            add_animation(page, description, fields.text, "Fields", seconds);
    } else if (run_folder && description && description->snapshots.every > 0) {
        wm_markup(page, "<p class='note'>The run had to end at once; <code>wavemote report</code> adds the "
                        "animation.</p>\n");
    }
    wm_markup(page, "</div>\n");
}

void wm_page_case(wm_text *page, const wm_case *description) {
    if (!description)
        return;
    wm_markup(page, "<h2>Case</h2>\n<p><code>%s", wm_path_name(description->files[0].name));
    for (size_t index = 0; index < description->override_count; index++)
        wm_markup(page, " --set %s", description->overrides[index]);
    const wm_input_file *file = description->files;
    wm_markup(page, "</code></p>\n<pre>%s</pre>\n",
              strlen(file->bytes) == file->size ? file->bytes
                                                : "Only a case that is saved as UTF-8 is shown.");
}

void wm_page_begin_table(wm_text *page, const char *name, const char *caption, const char *const *headings,
                         size_t text_columns) {
    wm_markup(page, "<div class='table wide'><table>\n<caption><b>%s</b> %s</caption>\n<thead><tr>", name,
              caption);
    for (size_t column = 0; headings[column]; column++)
        wm_markup(page, column < text_columns ? "<th class='text'>%s</th>" : "<th>%s</th>", headings[column]);
    wm_markup(page, "</tr></thead>\n<tbody>\n");
}

void wm_page_cell(wm_text *page, wm_label value) {
    wm_markup(page, "<td>%s</td>", value.text);
}

void wm_page_end_table(wm_text *page) {
    wm_markup(page, "</tbody>\n</table></div>\n");
}
