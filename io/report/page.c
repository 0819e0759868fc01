#include "io/report/page.h"

#include "engine/base/embedded.h"
#include "engine/base/log.h"
#include "io/formats/files.h"
#include "io/formats/run_names.h"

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
    wm_status status = wm_text_status(page);
    if (status == WM_OK)
        status = wm_file_print(wm_path_print("%s/" WM_REPORT_NAME, folder).text, print_page, page);
    wm_text_free(page);
    return status;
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

void wm_page_case(wm_text *page, const wm_case *description) {
    if (!description)
        return;
    wm_markup(page, "<h2>Case</h2>\n<p><code>%s", wm_path_name(description->files[0].name));
    for (size_t index = 0; index < description->override_count; index++)
        wm_markup(page, " --set %s", description->overrides[index]);
    wm_markup(page, "</code></p>\n<pre>%s</pre>\n", description->files[0].bytes);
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
