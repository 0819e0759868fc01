// The VTK half of the table writer.
#pragma once

#include "io/post/table_writer.h"

wm_status wm_table_vtk_begin(wm_table_writer *writer);
wm_status wm_table_vtk_write(wm_table_writer *writer, const wm_batch *batch);
