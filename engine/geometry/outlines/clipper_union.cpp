#include "engine/geometry/outlines/clipper_union.h"

#include <clipper.hpp>

bool wm_clipper_unite(const int64_t (*points)[2], const wm_clipper_loop *loops, size_t loop_count,
                      wm_clipper_sink *sink, void *context) try {
    using namespace ClipperLib;
    Clipper clipper;
    Path path;
    for (size_t loop = 0, point = 0; loop < loop_count; loop++) {
        for (path.clear(); point < loops[loop].end; point++)
            path.emplace_back(points[point][0], points[point][1]);
        clipper.AddPath(path, loops[loop].is_of_second ? ptClip : ptSubject, true);
    }
    Paths united;
    if (!clipper.Execute(ctUnion, united, pftNonZero))
        return false;
    std::vector<int64_t> numbers;
    for (const Path &loop : united) {
        numbers.clear();
        for (const IntPoint &point : loop)
            numbers.insert(numbers.end(), {point.X, point.Y});
        if (!sink(context, reinterpret_cast<const int64_t(*)[2]>(numbers.data()), loop.size()))
            return false;
    }
    return true;
} catch (const std::exception &) {
    return false;
}
