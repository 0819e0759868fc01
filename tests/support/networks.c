#include "tests/support/networks.h"

#include "tests/support/pages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double complex read_entry(const char *folder, const char *probe, const char *entry, size_t row) {
    const probe_column real = read_probe(folder, probe, text_of("%s_real", entry));
    REQUIRE(row < real.count);
    return CMPLX(real.values[row], read_probe(folder, probe, text_of("%s_imaginary", entry)).values[row]);
}

double reciprocity_error(const char *folder) {
    return hypot(largest_difference(read_probe(folder, "S", "S21_real"), read_probe(folder, "S", "S12_real")),
                 largest_difference(read_probe(folder, "S", "S21_imaginary"),
                                    read_probe(folder, "S", "S12_imaginary")));
}

// The larger singular value of a 2 by 2 matrix follows from its norm and its determinant.
double largest_gain(const char *folder) {
    static const char *const entries[] = {"S11", "S12", "S21", "S22"};
    double largest = 0;
    for (size_t row = 0; row < read_probe(folder, "S", "frequency").count; row++) {
        double complex s[4];
        double norm = 0;
        for (int entry = 0; entry < 4; entry++) {
            s[entry] = read_entry(folder, "S", entries[entry], row);
            norm += creal(s[entry] * conj(s[entry]));
        }
        const double determinant = cabs(s[0] * s[3] - s[1] * s[2]);
        const double gain = sqrt(norm / 2 + sqrt(fabs(norm * norm / 4 - determinant * determinant)));
        largest = isnan(gain) ? INFINITY : fmax(largest, gain);
    }
    return largest;
}

double reported_echo_depth(const char *folder) {
    static const char lead[] = "from a depth of ";
    const char *found = strstr(read_report(folder), lead);
    REQUIRE(found != NULL);
    char *unit = NULL;
    const double depth = strtod(found + strlen(lead), &unit);
    REQUIRE(strncmp(unit, " m,", 3) == 0);
    return depth;
}
