// Limits on the work that a small input may ask of the readers.
#pragma once

// A fuzzer's build is many times slower, so it lowers them all. An input that is still slow there has found
// work that no limit counts.
#ifndef WM_WORK_DIVISOR
#define WM_WORK_DIVISOR 1
#endif

#define WM_WORK_LIMIT(most) ((most) / WM_WORK_DIVISOR)
