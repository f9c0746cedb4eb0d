/* Seeing inside the mover, in your own renderer. Nothing here changes the simulation, and it does
 * its work only when you call it. net_debug.h adds the netcode. */
#ifndef FOOTHOLD_DEBUG_H
#define FOOTHOLD_DEBUG_H

#include <foothold/level.h>
#include <foothold/pawn.h>

FH_BEGIN_C

typedef struct fh_debug_plot {
    const char *name;
    const char *reading;  /* the present value, with its unit */
    const float *samples; /* evenly spaced in time, the oldest first */
    int count;
    float top; /* no sample is above it, or below 0 */
    uint32_t color;
} fh_debug_plot;

typedef enum fh_align { FH_ALIGN_LEFT, FH_ALIGN_CENTRE, FH_ALIGN_RIGHT } fh_align;

struct fh_object;

/* Any function may be NULL. Colours are 0xRRGGBBAA, and pointers last only for the call. */
typedef struct fh_debug_draw {
    /* In the world. */
    void (*line)(void *user, fh_point from, fh_point to, uint32_t color);
    void (*triangle)(void *user, const fh_point corners[3], uint32_t color);
    void (*label)(void *user, fh_point at, const char *text, uint32_t color);
    /* The rows of a panel, from the top. */
    void (*fact)(void *user, const char *name, const char *value, uint32_t color);
    void (*plot)(void *user, const fh_debug_plot *plot);
    void *user;

    /* Only a game's own drawing uses the rest: see the calls in window.h. */
    void (*shape)(void *user, const fh_region *shape, uint32_t color);
    void (*rectangle)(void *user, float x, float y, float width, float height, uint32_t color);
    void (*text)(void *user, float x, float y, float size, fh_align align, const char *text,
                 uint32_t color);
    void (*pawn_color)(void *user, fh_pawn_id pawn, uint32_t color);
    void (*hide_object)(void *user, const struct fh_object *object);
} fh_debug_draw;

/* Remembers the recent past of one pawn. */
typedef struct fh_debugger fh_debugger;

FH_API fh_debugger *fh_debugger_create(fh_error *error);
FH_API void fh_debugger_destroy(fh_debugger *debugger);
/* Call it from the after_tick hook, for one pawn. Given another pawn or level, it starts afresh. */
FH_API void fh_debugger_watch(fh_debugger *debugger, const fh_pawn *pawn, fh_tick_info info);

/* Mode, tags, layered moves and modifiers; the trail, and the predicted trajectory. */
FH_API void fh_debug_mover(const fh_debugger *debugger, const fh_pawn *pawn,
                           const fh_debug_draw *draw);
/* The volumes, axes and splines of the guides within 60 m; and at the pawn the snap cones, the
 * input before and after them, and the blend weight. `input` is the pawn's latest, or NULL. */
FH_API void fh_debug_guides(const fh_pawn *pawn, const fh_input *input, const fh_debug_draw *draw);
/* The sweeps of the last mantle check, and its verdict. */
FH_API void fh_debug_mantle(const fh_debugger *debugger, const fh_debug_draw *draw);
/* What is there but not drawn, within 40 m of a point: volumes, spawns and markers with their
 * names, and the solids that are hidden or switched off. */
FH_API void fh_debug_volumes(const fh_world *world, fh_point centre, const fh_debug_draw *draw);
/* The rigid bodies within 40 m: each island in a colour and those asleep in grey, their velocities,
 * contacts and joints, and a ring on each one that a client predicts. */
FH_API void fh_debug_bodies(const fh_world *world, fh_point centre, const fh_debug_draw *draw);

/* ---- Settings, for a panel that tunes them ---- */

#define FH_SETTING_TEXT_BYTES 128

/* `name` and `value` are as fh_world_set takes them. */
typedef struct fh_setting_info {
    char name[FH_SETTING_TEXT_BYTES];
    char value[FH_SETTING_TEXT_BYTES]; /* for every pawn that has none of its own */
    const fh_block *block;
    const fh_field *field;
} fh_setting_info;

/* The built-in settings and then the game's, from 0. False past the last. */
FH_API bool fh_debug_setting(const fh_world *world, int index, fh_setting_info *info);
/* The values that a setting can take, from 0. NULL past the last, and for a number. */
FH_API const char *fh_debug_setting_option(const fh_world *world, int index, int option);

FH_END_C
#endif
