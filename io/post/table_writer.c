#include "io/post/table_writer.h"

#include "engine/util/number_text.h"
#include "io/csv/cells.h"
#include "io/post/table_vtk.h"

#include <math.h>

static void put_header(FILE *stream, const wm_table_layout *layout) {
    fputs(layout->dimensions == 2 ? "time,x,y" : "time,x,y,z", stream);
    for (size_t column = 0; column < layout->column_count; column++) {
        fputc(',', stream);
        wm_csv_print_text(stream, layout->columns[column].name);
    }
    fputc('\n', stream);
}

wm_status wm_table_begin(wm_table_writer *writer, const wm_table_layout *layout) {
    const bool is_first = writer->table_count++ == 0;
    if (!is_first && (layout->column_count != writer->layout.column_count ||
                      layout->dimensions != writer->layout.dimensions))
        return wm_refuse("the snapshot at t = %g s has other fields than those before it", layout->time);
    writer->layout = *layout;
    writer->rows_written = 0;
    if (writer->format == WM_TABLE_VTK)
        return wm_table_vtk_begin(writer);
    if (is_first)
        put_header(writer->stream, layout);
    return WM_OK;
}

// Nine digits tell every float apart.
static void put_cell(FILE *stream, double value, bool is_single) {
    if (is_single && isfinite(value))
        fprintf(stream, ",%.9g", value);
    else
        fprintf(stream, ",%s", wm_number_format(value).characters);
}

static void put_rows(FILE *stream, const wm_table_layout *layout, const wm_batch *batch) {
    const wm_number_text time = wm_number_format(layout->time);
    for (const double *row = batch->rows; row < batch->rows + batch->count * batch->width;
         row += batch->width) {
        fputs(time.characters, stream);
        for (int axis = 0; axis < layout->dimensions; axis++)
            put_cell(stream, row[axis], layout->single_positions);
        for (size_t column = 0; column < layout->column_count; column++)
            put_cell(stream, row[3 + column], layout->columns[column].is_single);
        fputc('\n', stream);
    }
}

wm_status wm_table_write(void *context, const wm_batch *batch) {
    wm_table_writer *writer = context;
    if (writer->format == WM_TABLE_VTK)
        WM_TRY(wm_table_vtk_write(writer, batch));
    else
        put_rows(writer->stream, &writer->layout, batch);
    writer->rows_written += batch->count;
    return ferror(writer->stream) ? wm_fail_file("write", "the table") : WM_OK;
}
