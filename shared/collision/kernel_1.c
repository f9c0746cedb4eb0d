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

#include "shared/collision/kernel_body.inc"
