#include "io/report/report.h"

#include "app/run/driver.h"
#include "app/signals.h"
#include "engine/base/clock.h"
#include "engine/base/log.h"

void wm_driver_write_report(const wm_driver *run) {
    if (!run->is_first || !run->owns_folder || !run->request->writes_report || run->description->skips_report)
        return;
    char message[WM_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wm_error_message());
    if (wm_report_run(run->folder.path, run->description) != WM_OK)
        wm_warn((wm_location){0}, "no report was written: %s", wm_error_cause());
    wm_error_adopt(message);
}
