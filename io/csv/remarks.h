// What the titles and comments of a table may say about its numbers, for the reader itself.
#pragma once

#include "io/csv/csv.h"

// For a column whose numbers would be taken as SI: refuses if a remark names another unit of that dimension.
wm_status wm_csv_refuse_unit_in_remarks(const wm_csv_table *table, size_t column, wm_dimension needed);
