// What must hold for any bytes that a reader is given. The property tests and the fuzzers both call these.
// Each gives NULL, or says what did not hold.
#pragma once

#include <stddef.h>

typedef const char *reader_exercise(const char *bytes, size_t size);

// A line "#set NAME=VALUE" is an override. The files of the examples are there to be named.
reader_exercise exercise_case;
reader_exercise exercise_expression;
reader_exercise exercise_csv;
// A material's YAML file.
reader_exercise exercise_index;
// calc_exercise.c: the file of a calc on particles.
reader_exercise exercise_calc;
// These two read the file as a case's shape.
reader_exercise exercise_stl;
reader_exercise exercise_gdsii;
reader_exercise exercise_bed;

// How many inputs the readers have accepted so far.
extern size_t accepted_inputs;
