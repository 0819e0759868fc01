// The file holds one array after another, but rows arrive whole. So the headings are written first, with gaps
// between them, and each batch fills its part of every gap.
#include "io/post/table_vtk.h"

#include "engine/util/number_text.h"
#include "engine/util/words.h"

#include <endian.h>

// An array takes its values from `columns` adjacent columns, and pads them with zeros to its components.
typedef struct array {
    const char *name;
    size_t columns, components;
    bool is_single;
} array;

static array array_at(const wm_table_layout *layout, size_t first) {
    const wm_column *column = &layout->columns[first];
    size_t count = 1;
    while (column->vector && first + count < layout->column_count && column[count].vector &&
           column[count].component == (int)count)
        count++;
    return (array){column->vector ? column->vector : column->name, count, column->vector ? 3 : 1,
                   column->is_single};
}

static array positions_of(const wm_table_layout *layout) {
    return (array){"", 3, 3, layout->single_positions};
}

static size_t row_bytes(const array *values) {
    return values->components * (values->is_single ? sizeof(float) : sizeof(double));
}

static wm_status move_to(FILE *stream, uint64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 ? WM_OK : wm_fail_file("write", "the VTK file");
}

// Ends a heading with the array's type, and leaves room for its values.
static wm_status leave_gap(wm_table_writer *writer, const array *values, uint64_t *offset) {
    fprintf(writer->stream, " %s\n", values->is_single ? "float" : "double");
    *offset = (uint64_t)ftello(writer->stream);
    WM_TRY(move_to(writer->stream, *offset + writer->layout.row_count * row_bytes(values)));
    fputc('\n', writer->stream);
    return WM_OK;
}

static void put_word(FILE *stream, uint32_t word) {
    word = htobe32(word);
    fwrite_unlocked(&word, sizeof word, 1, stream);
}

static void put_number(FILE *stream, double value, bool is_single) {
    const union {
        float number;
        uint32_t bits;
    } narrow = {(float)value};
    const union {
        double number;
        uint64_t bits;
    } wide = {value};
    if (!is_single)
        put_word(stream, (uint32_t)(wide.bits >> 32));
    put_word(stream, is_single ? narrow.bits : (uint32_t)wide.bits);
}

static void put_triple(FILE *stream, const char *heading, const double values[3]) {
    fprintf(stream, "%s %s %s %s\n", heading, wm_number_format(values[0]).characters,
            wm_number_format(values[1]).characters, wm_number_format(values[2]).characters);
}

static wm_status put_geometry(wm_table_writer *writer) {
    const wm_point_grid *grid = writer->layout.grid;
    const uint64_t count = writer->layout.row_count;
    FILE *stream = writer->stream;
    if (grid) {
        fputs("DATASET STRUCTURED_POINTS\n", stream);
        put_triple(stream, "DIMENSIONS",
                   (double[]){(double)grid->size[0], (double)grid->size[1], (double)grid->size[2]});
        put_triple(stream, "ORIGIN", grid->origin);
        put_triple(stream, "SPACING", grid->interval);
        return WM_OK;
    }
    if (count >= INT32_MAX)
        return wm_refuse("a .vtk file holds fewer than 2^31 points; select some with --where");
    const array positions = positions_of(&writer->layout);
    fprintf(stream, "DATASET POLYDATA\nPOINTS %" PRIu64, count);
    WM_TRY(leave_gap(writer, &positions, &writer->offsets[0]));
    fprintf(stream, "VERTICES 1 %" PRIu64 "\n", count + 1);
    put_word(stream, (uint32_t)count);
    for (uint32_t point = 0; point < count; point++)
        put_word(stream, point);
    fputc('\n', stream);
    return WM_OK;
}

// Readers split at spaces, and decode %XX.
static void put_name(FILE *stream, const char *name) {
    for (size_t index = 0; name[index] && index < 80; index++) {
        if (wm_is_letter(name[index]) || wm_is_digit(name[index]))
            fputc(name[index], stream);
        else
            fprintf(stream, "%%%02X", (unsigned char)name[index]);
    }
}

wm_status wm_table_vtk_begin(wm_table_writer *writer) {
    const wm_table_layout *layout = &writer->layout;
    fprintf(writer->stream, "# vtk DataFile Version 3.0\nWavemote, t = %s s\nBINARY\n",
            wm_number_format(layout->time).characters);
    WM_TRY(put_geometry(writer));
    size_t arrays = 0;
    for (size_t column = 0; column < layout->column_count; column += array_at(layout, column).columns)
        arrays++;
    fprintf(writer->stream, "POINT_DATA %" PRIu64 "\nFIELD fields %zu\n", layout->row_count, arrays);
    for (size_t column = 0; column < layout->column_count; column += array_at(layout, column).columns) {
        const array values = array_at(layout, column);
        put_name(writer->stream, values.name);
        fprintf(writer->stream, " %zu %" PRIu64, values.components, layout->row_count);
        WM_TRY(leave_gap(writer, &values, &writer->offsets[1 + column]));
    }
    return WM_OK;
}

static wm_status put_array(wm_table_writer *writer, const array *values, uint64_t offset,
                           const wm_batch *batch, size_t first) {
    WM_TRY(move_to(writer->stream, offset + writer->rows_written * row_bytes(values)));
    for (size_t row = 0; row < batch->count; row++)
        for (size_t component = 0; component < values->components; component++)
            put_number(writer->stream,
                       component < values->columns ? batch->rows[row * batch->width + first + component] : 0,
                       values->is_single);
    return WM_OK;
}

wm_status wm_table_vtk_write(wm_table_writer *writer, const wm_batch *batch) {
    const wm_table_layout *layout = &writer->layout;
    const array positions = positions_of(layout);
    if (!layout->grid)
        WM_TRY(put_array(writer, &positions, writer->offsets[0], batch, 0));
    for (size_t column = 0; column < layout->column_count; column += array_at(layout, column).columns) {
        const array values = array_at(layout, column);
        WM_TRY(put_array(writer, &values, writer->offsets[1 + column], batch, 3 + column));
    }
    return WM_OK;
}
