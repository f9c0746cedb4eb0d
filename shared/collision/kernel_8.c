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

#include "shared/collision/kernel_body.inc"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
