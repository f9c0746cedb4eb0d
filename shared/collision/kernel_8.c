#include "shared/collision/kernel.h"

#ifdef FH_HAS_8_LANES
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define KERNEL fh_kernel_8
#define LANES 8

typedef float lanes __attribute__((vector_size(32)));
typedef int32_t mask __attribute__((vector_size(32)));

#define splat _mm256_set1_ps
#define pick(which, a, b) _mm256_blendv_ps(b, a, (lanes)(which))
#define smaller _mm256_min_ps
#define larger _mm256_max_ps
#define root _mm256_sqrt_ps
#define floats_of(integers) __builtin_convertvector(integers, lanes)
#define bits_of(chosen) ((unsigned)_mm256_movemask_ps((lanes)(chosen)))

static inline lanes read_rows(const fh_face *const *faces, int word) {
    return _mm256_loadu2_m128((const float *)faces[4] + word, (const float *)faces[0] + word);
}

static inline void read_columns(const fh_face *const *faces, int word, mask out[4]) {
    lanes a = read_rows(faces, word), b = read_rows(faces + 1, word);
    lanes c = read_rows(faces + 2, word), d = read_rows(faces + 3, word);
    lanes low_ab = _mm256_unpacklo_ps(a, b), high_ab = _mm256_unpackhi_ps(a, b);
    lanes low_cd = _mm256_unpacklo_ps(c, d), high_cd = _mm256_unpackhi_ps(c, d);
    out[0] = (mask)_mm256_shuffle_ps(low_ab, low_cd, 0x44);
    out[1] = (mask)_mm256_shuffle_ps(low_ab, low_cd, 0xEE);
    out[2] = (mask)_mm256_shuffle_ps(high_ab, high_cd, 0x44);
    out[3] = (mask)_mm256_shuffle_ps(high_ab, high_cd, 0xEE);
}

#include "shared/collision/kernel_body.inc"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
