#include "tests/support/case_reading.h"

#include <string.h>

#define SMALL_CASE(domain)                                                                                   \
    "wavemote: 1\n"                                                                                          \
    "parameters: {dp: 25 mm, count: 4}\n"                                                                    \
    "domain: " domain "\n"                                                                                   \
    "time: {end: 1 s}\n"                                                                                     \
    "sph:\n"                                                                                                 \
    "  spacing: dp\n"                                                                                        \
    "  fluids:\n"                                                                                            \
    "    pool: {material: water, where: y < 0.5}\n"

const char plane_case[] = SMALL_CASE("{min: [0, 0], max: [1, 1]}");
const char solid_case[] = SMALL_CASE("{min: [0, 0, 0], max: [1, 1, 1]}");

wm_status read_case_text(const char *text, const char *const *overrides, wm_case **description) {
    const wm_input_file file = {"case.yaml", text, strlen(text)};
    wm_case_request request = {.path = file.name, .overrides = overrides, .files = &file, .file_count = 1};
    while (overrides && overrides[request.override_count])
        request.override_count++;
    return wm_case_read(&request, description);
}

wm_case *require_case(const char *text, const char *const *overrides) {
    wm_case *description = NULL;
    REQUIRE_OK(read_case_text(text, overrides, &description));
    return description;
}

void check_case_refused(const char *text, const char *const *overrides, const char *part) {
    wm_case *description = NULL;
    wm_error_adopt("");
    CHECK_FAILS(read_case_text(text, overrides, &description), WM_BAD_INPUT, part);
    CHECK(description == NULL);
    wm_case_free(description);
}

void check_overrides_refused(const char *text, const refusal *refusals, size_t count) {
    for (size_t index = 0; index < count; index++)
        check_case_refused(text, OVERRIDES(refusals[index].input), refusals[index].message);
}
