/* Shapes and text made from the debug-draw callbacks, any of which may be missing. */
#ifndef FH_DEBUG_DRAW_H
#define FH_DEBUG_DRAW_H

#include "shared/base/report.h"

#include <foothold/debug.h>
#include <foothold/world.h>

#define FH_WHITE 0xF4F6FAFFU
#define FH_GREY 0x9AA5B5FFU
#define FH_RED 0xFF5F56FFU
#define FH_ORANGE 0xFF9A3CFFU
#define FH_YELLOW 0xFFD84AFFU
#define FH_GREEN 0x55E07AFFU
#define FH_CYAN 0x3FD8F0FFU
#define FH_BLUE 0x5C9DFFFFU
#define FH_PINK 0xF570E0FFU

/* The same colour, from 0 for unseen to 1 for opaque. */
static inline uint32_t fh_faded(uint32_t color, float opacity) {
    return (color & 0xFFFFFF00U) | (uint32_t)(fh_clamp(opacity, 0, 1) * 255);
}

static inline fh_point fh_above(fh_point point, float metres) {
    return fh_point_offset(point, fh_vec(0, metres, 0));
}

void fh_debug_line(const fh_debug_draw *draw, fh_point from, fh_point to, uint32_t color);
void fh_debug_arrow(const fh_debug_draw *draw, fh_point from, fh_vec3 travel, uint32_t color);
/* A horizontal circle. */
void fh_debug_ring(const fh_debug_draw *draw, fh_point centre, float radius, uint32_t color);
void fh_debug_region(const fh_debug_draw *draw, const fh_region *region, uint32_t color);
void fh_debug_capsule(const fh_debug_draw *draw, fh_capsule capsule, uint32_t color);

FH_PRINTF(4, 5)
void fh_debug_label(const fh_debug_draw *draw, fh_point at, uint32_t color, const char *format,
                    ...);
FH_PRINTF(4, 5)
void fh_debug_fact(const fh_debug_draw *draw, const char *name, uint32_t color, const char *format,
                   ...);

#endif
