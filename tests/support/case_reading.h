// Reading cases from text, for the tests of the reader.
#pragma once

#include "engine/case/sph.h"
#include "io/case/read_case.h"
#include "tests/support/suite.h"

// Small SPH cases in a unit square and a unit cube. Their last section is `sph`, and `dp` is 25 mm.
extern const char plane_case[], solid_case[];

// Reads the text as "case.yaml". `overrides` is NULL, or ends with NULL.
wm_status read_case_text(const char *text, const char *const *overrides, wm_case **description);
// Ends the test if it fails.
wm_case *require_case(const char *text, const char *const *overrides);
#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The case must be refused as bad input, with `part` in the message.
void check_case_refused(const char *text, const char *const *overrides, const char *part);

typedef struct refusal {
    const char *input;
    const char *message; // a part of it
} refusal;

// Each input is one override of the case.
void check_overrides_refused(const char *text, const refusal *refusals, size_t count);
