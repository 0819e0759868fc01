#include "engine/util/resident.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// The second number is that of the resident pages.
double wm_resident_bytes(void) {
    char line[128] = "", *rest = NULL;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const char *read = fgets(line, sizeof line, file);
    fclose(file);
    return read && strtod(line, &rest) > 0 ? strtod(rest, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

double wm_peak_resident_bytes(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? 1024.0 * (double)usage.ru_maxrss : 0;
}
