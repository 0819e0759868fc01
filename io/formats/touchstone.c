#include "io/formats/touchstone.h"

#include "engine/util/number_text.h"
#include "io/files/files.h"

#include <math.h>
#include <string.h>

#define OPENING "! Scattering parameters from Wavemote\n"
#define PORT_COMMENT "! Port["
#define MODE_COMMENT "! Normalised to its own mode, whose impedance counts as 1: port "

enum { PAIRS_PER_LINE = 4 };

// The lowest frequency above `last`; their count if there is none.
static size_t next_above(const wm_touchstone *network, double last) {
    size_t best = network->frequency_count;
    for (size_t index = 0; index < network->frequency_count; index++)
        if (network->frequencies[index] > last &&
            (best == network->frequency_count || network->frequencies[index] < network->frequencies[best]))
            best = index;
    return best;
}

static double impedance_of(const wm_touchstone *network, size_t port) {
    return network->impedances[port] > 0 ? network->impedances[port] : 1;
}

static void print_version_2_heading(FILE *stream, const wm_touchstone *network) {
    size_t count = 0;
    for (size_t index = next_above(network, -INFINITY); index < network->frequency_count;
         index = next_above(network, network->frequencies[index]))
        count++;
    fprintf(stream, "[Number of Ports] %zu\n%s[Number of Frequencies] %zu\n[Reference]", network->port_count,
            network->port_count == 2 ? "[Two-Port Data Order] 21_12\n" : "", count);
    for (size_t port = 0; port < network->port_count; port++)
        fprintf(stream, " %s", wm_number_format(impedance_of(network, port)).characters);
    fputs("\n[Network Data]\n", stream);
}

// Two ports take one line, column by column. More take a line or several for each row.
static void print_matrix(FILE *stream, const double complex *matrix, size_t size) {
    for (size_t entry = 0; entry < size * size; entry++) {
        const double complex value = matrix[size == 2 ? entry % 2 * 2 + entry / 2 : entry];
        const bool breaks = size > 2 && entry > 0 && entry % size % PAIRS_PER_LINE == 0;
        fprintf(stream, "%s %s %s", breaks ? "\n" : "", wm_number_format(creal(value)).characters,
                wm_number_format(cimag(value)).characters);
    }
    fputc('\n', stream);
}

static void print_network(FILE *stream, const void *content) {
    const wm_touchstone *network = content;
    const size_t size = network->port_count;
    bool differ = false;
    fputs(OPENING, stream);
    for (size_t port = 0; port < size; port++) {
        fprintf(stream, PORT_COMMENT "%zu] = %s\n", port + 1, network->port_names[port]);
        differ |= impedance_of(network, port) != impedance_of(network, 0);
    }
    for (size_t port = 0; port < size; port++)
        if (network->impedances[port] == 0)
            fprintf(stream, MODE_COMMENT "%zu\n", port + 1);
    fprintf(stream, "%s# Hz S RI R %s\n", differ ? "[Version] 2.0\n" : "",
            wm_number_format(impedance_of(network, 0)).characters);
    if (differ)
        print_version_2_heading(stream, network);
    for (size_t index = next_above(network, -INFINITY); index < network->frequency_count;
         index = next_above(network, network->frequencies[index])) {
        fputs(wm_number_format(network->frequencies[index]).characters, stream);
        print_matrix(stream, network->matrices + index * size * size, size);
    }
    fputs(differ ? "[End]\n" : "", stream);
}

wm_status wm_touchstone_write(const char *path, const wm_touchstone *network) {
    return wm_file_print(path, print_network, network);
}

bool wm_touchstone_is_ours(const char *path) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    bool is_ours =
        wm_file_read(path, &text) == WM_OK && strncmp(wm_text_string(&text), OPENING, strlen(OPENING)) == 0;
    for (const char *comment = wm_text_string(&text); is_ours && (comment = strchr(comment + 1, '!'));)
        is_ours = strncmp(comment, PORT_COMMENT, strlen(PORT_COMMENT)) == 0 ||
                  strncmp(comment, MODE_COMMENT, strlen(MODE_COMMENT)) == 0;
    return is_ours;
}
