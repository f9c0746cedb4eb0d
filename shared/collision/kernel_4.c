#include "shared/collision/kernel.h"

#ifdef FH_HAS_4_LANES
#include <string.h>

#define KERNEL fh_kernel_4
#define LANES 4

typedef float lanes __attribute__((vector_size(16)));
typedef int32_t mask __attribute__((vector_size(16)));

static inline lanes pick(mask which, lanes a, lanes b) {
    return (lanes)((which & (mask)a) | (~which & (mask)b));
}

#ifdef __SSE2__
#include <emmintrin.h>
#define splat _mm_set1_ps
#define smaller _mm_min_ps
#define larger _mm_max_ps
#define root _mm_sqrt_ps
#define bits_of(chosen) ((unsigned)_mm_movemask_ps((lanes)(chosen)))
#else
#include <arm_neon.h>
#define splat vdupq_n_f32
/* NEON's own minimum and maximum order the two zeros; a comparison does not. */
#define smaller(a, b) pick((a) < (b), a, b)
#define larger(a, b) pick((a) > (b), a, b)
#define root vsqrtq_f32
#define bits_of(chosen) ((unsigned)vaddvq_s32((chosen) & (mask){1, 2, 4, 8}))
#endif
#define floats_of(integers) __builtin_convertvector(integers, lanes)

static inline void read_columns(const fh_face *const *faces, int word, mask out[4]) {
    mask rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        memcpy(&rows[i], (const int32_t *)faces[i] + word, sizeof rows[i]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        out[i] = (mask){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
    }
}

#include "shared/collision/kernel_body.inc"
#endif
