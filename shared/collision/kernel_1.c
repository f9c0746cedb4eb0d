#include "shared/collision/kernel.h"

#include <string.h>

#define KERNEL fh_kernel_1
#define LANES 1

typedef float lanes;
typedef int32_t mask;

#define splat(value) ((float)(value))
#define pick(which, a, b) ((which) ? (a) : (b))
#define smaller fh_min
#define larger fh_max
#define root sqrtf
#define floats_of(integers) ((float)(integers))
#define bits_of(chosen) ((unsigned)(chosen))
#define read_columns(faces, word, out) memcpy(out, (const int32_t *)*(faces) + (word), 16)

#include "shared/collision/kernel_body.inc"
