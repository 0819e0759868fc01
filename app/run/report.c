#include "io/report/page/report.h"

#include "app/process/signals.h"
#include "app/run/driver.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"

#include <math.h>

// The animation is the one part that takes time, so it gets a share of what the run has taken.
static const double animation_share = 0.05, least_animation_seconds = 0.1;

static double animation_seconds(const wm_driver *run) {
    const double share = animation_share * (run->summary.setup_seconds + run->summary.step_seconds);
    const double seconds = fmin(fmax(share, least_animation_seconds), WM_FULL_ANIMATION_SECONDS);
    const double deadline = run->request->deadline;
    const bool must_hurry =
        wm_signals_received() || (deadline > 0 && wm_wall_seconds() + 2 * seconds + 1 > deadline);
    return must_hurry ? 0 : seconds;
}

void wm_driver_write_report(const wm_driver *run) {
    if (!run->is_first || !run->owns_folder || !run->request->writes_report || run->description->skips_report)
        return;
    char message[WM_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wm_error_message());
    if (wm_run_folder_check_signature(&run->folder) == WM_OK &&
        wm_report_run(run->folder.path, run->description, animation_seconds(run)) != WM_OK)
        wm_warn((wm_location){0}, "no report was written: %s", wm_error_cause());
    wm_error_adopt(message);
}
