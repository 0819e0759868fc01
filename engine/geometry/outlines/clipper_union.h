// The union of polygons from the Clipper library, which has no interface for C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A loop has the points before `end`, from where the loop before it ended.
typedef struct wm_clipper_loop {
    size_t end;
    bool is_of_second; // region
} wm_clipper_loop;

// Gives false to stop.
typedef bool wm_clipper_sink(void *context, const int64_t (*points)[2], size_t count);

// Each of the two regions is where its loops wind. The loops of their union go to the sink, outer ones
// anticlockwise and holes clockwise. Gives false if the library or the sink failed.
bool wm_clipper_unite(const int64_t (*points)[2], const wm_clipper_loop *loops, size_t loop_count,
                      wm_clipper_sink *sink, void *context);

#ifdef __cplusplus
}
#endif
