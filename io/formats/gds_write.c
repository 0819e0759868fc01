#include "io/formats/gds_write.h"

#include "io/files/export_file.h"

#include <math.h>

// A record's type, and that of its data.
enum {
    HEADER = 0x0002,
    BGNLIB = 0x0102,
    LIBNAME = 0x0206,
    UNITS = 0x0305,
    ENDLIB = 0x0400,
    BGNSTR = 0x0502,
    STRNAME = 0x0606,
    ENDSTR = 0x0700,
    BOUNDARY = 0x0800,
    LAYER = 0x0d02,
    DATATYPE = 0x0e02,
    XY = 0x1003,
    ENDEL = 0x1100
};
enum { VERSION = 600 };

typedef struct layout {
    const wm_fdtd_design *design;
    int axes[2];
    double unit;
} layout;

static void put_bytes(FILE *stream, uint64_t value, int count) {
    while (count-- > 0)
        fputc((int)(value >> 8 * count & 255), stream);
}

static void put_record(FILE *stream, unsigned type, int width, const int64_t *values, int count) {
    put_bytes(stream, 4U + (unsigned)(width * count), 2);
    put_bytes(stream, type, 2);
    for (int index = 0; index < count; index++)
        put_bytes(stream, (uint64_t)values[index], width);
}

static void put_name(FILE *stream, unsigned type) {
    put_bytes(stream, 4 + strlen("design"), 2);
    put_bytes(stream, type, 2);
    fputs("design", stream);
}

// A power of 16 in excess of 64, and a fraction of 56 bits.
static int64_t real_of(double value) {
    const int exponent = (int)floor(ilogb(value) / 4.0) + 1;
    return (int64_t)(exponent + 64) << 56 | (int64_t)ldexp(value, 56 - 4 * exponent);
}

static bool is_solid(const layout *own, int i, int j) {
    const int *counts = own->design->pixels.counts, columns = counts[own->axes[1]];
    return i >= 0 && i < counts[own->axes[0]] && j >= 0 && j < columns &&
           own->design->densities[(size_t)i * (size_t)columns + (size_t)j] > 0.5;
}

static bool has_run(const layout *own, int i, int first, int end) {
    bool has = !is_solid(own, i, first - 1) && !is_solid(own, i, end);
    for (int j = first; has && j < end; j++)
        has = is_solid(own, i, j);
    return has;
}

static int64_t place_of(const layout *own, int axis, int edge) {
    const wm_fdtd_design *design = own->design;
    return llround((design->min[own->axes[axis]] + edge * design->pixels.sizes[own->axes[axis]]) / own->unit);
}

// Like runs of pixels in successive lines make one rectangle.
static void put_run(FILE *stream, const layout *own, int i, int first, int end) {
    if (has_run(own, i - 1, first, end))
        return;
    int last = i;
    while (has_run(own, last + 1, first, end))
        last++;
    const int64_t left = place_of(own, 0, i), right = place_of(own, 0, last + 1),
                  low = place_of(own, 1, first), high = place_of(own, 1, end);
    put_record(stream, BOUNDARY, 0, NULL, 0);
    put_record(stream, LAYER, 2, (const int64_t[]){1}, 1);
    put_record(stream, DATATYPE, 2, (const int64_t[]){0}, 1);
    put_record(stream, XY, 4, (const int64_t[]){left, low, right, low, right, high, left, high, left, low},
               10);
    put_record(stream, ENDEL, 0, NULL, 0);
}

static wm_status print_layout(FILE *stream, void *content) {
    static const int64_t dates[] = {2000, 1, 1, 0, 0, 0, 2000, 1, 1, 0, 0, 0};
    const layout *own = content;
    const int *counts = own->design->pixels.counts;
    put_record(stream, HEADER, 2, (const int64_t[]){VERSION}, 1);
    put_record(stream, BGNLIB, 2, dates, WM_COUNT(dates));
    put_name(stream, LIBNAME);
    put_record(stream, UNITS, 8, (const int64_t[]){real_of(own->unit / 1e-6), real_of(own->unit)}, 2);
    put_record(stream, BGNSTR, 2, dates, WM_COUNT(dates));
    put_name(stream, STRNAME);
    for (int i = 0; i < counts[own->axes[0]]; i++)
        for (int first = 0, end = 0; first < counts[own->axes[1]]; first = end + 1) {
            for (end = first; is_solid(own, i, end);)
                end++;
            if (end > first)
                put_run(stream, own, i, first, end);
        }
    put_record(stream, ENDSTR, 0, NULL, 0);
    put_record(stream, ENDLIB, 0, NULL, 0);
    return WM_OK;
}

// The usual nanometre, unless the pixels need less or 32 bits reach too short.
wm_status wm_gds_write_design(const char *path, const wm_fdtd_design *design) {
    layout own = {design, {design->extrusion == 0, design->extrusion == 2 ? 1 : 2}, 1e-9};
    for (int axis = 0; axis < 2; axis++)
        while (design->pixels.sizes[own.axes[axis]] < 4 * own.unit)
            own.unit /= 10;
    for (int axis = 0; axis < 2; axis++)
        while (fmax(-design->min[own.axes[axis]], design->max[own.axes[axis]]) > INT32_MAX * own.unit)
            own.unit *= 10;
    return wm_export_file_produce(path, print_layout, &own);
}
