// Precedes every program. The host defines REAL_IS_DOUBLE and DIVIDES_ROUGHLY.
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if REAL_IS_DOUBLE
typedef double real;
typedef double2 real2;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
#else
typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
#endif

// A cast, not a suffix, so that whole numbers and macros work too.
#define REAL(literal) ((real)(literal))

// A GPU's division may be a few bits off, which a floor or a comparison in an expression would turn into a
// whole step. One round of Newton's method makes an exact quotient come out exactly.
static inline __attribute__((always_inline)) real wm_quotient(real a, real b) {
    const real rough = a / b;
#if DIVIDES_ROUGHLY
    const real refined = rough + fma(-rough, b, a) / b;
    return isfinite(refined) ? refined : rough;
#else
    return rough;
#endif
}
