/* The standalone back end: the same pawns with no network, smooth at any frame rate. */
#ifndef FOOTHOLD_SOLO_H
#define FOOTHOLD_SOLO_H

#include <foothold/game_types.h>
#include <foothold/world.h>

FH_BEGIN_C

typedef struct fh_solo fh_solo;

typedef struct fh_solo_def {
    const fh_level *level; /* NULL means the showcase */
    const fh_rules *rules;
    int tick_rate;              /* 20 to 128 */
    const fh_setting *settings; /* on top of the level's */
    int setting_count;
    fh_hooks hooks;
    fh_logger logger; /* hears of faults inside a step, such as a full queue or a NaN */
} fh_solo_def;

FH_API fh_solo_def fh_solo_defaults(void);
FH_API fh_solo *fh_solo_create(const fh_solo_def *def, fh_error *error);
FH_API void fh_solo_destroy(fh_solo *solo);
FH_API fh_world *fh_solo_world(fh_solo *solo);

FH_API fh_pawn_id fh_solo_spawn(fh_solo *solo, fh_point position, float yaw, fh_error *error);
FH_API bool fh_solo_remove(fh_solo *solo, fh_pawn_id pawn, fh_error *error);

/* Input is held until the next call. Call as often as you like: even a tap between two ticks
 * counts. The second form hands in one of the game's own input blocks. */
FH_API bool fh_solo_input(fh_solo *solo, fh_pawn_id pawn, const fh_input *input, fh_error *error);
FH_API bool fh_solo_input_block(fh_solo *solo, fh_pawn_id pawn, const fh_block *block,
                                const void *data, fh_error *error);
/* Carries out an order at a tick; one that has passed means the next. */
FH_API fh_handle fh_solo_order(fh_solo *solo, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                               fh_error *error);
/* Where the pawn's moving target is, for fh_move_chase; NULL for nowhere. */
FH_API bool fh_solo_target(fh_solo *solo, fh_pawn_id pawn, const fh_point *target, fh_error *error);

/* Runs the ticks that are due. `now` is seconds on any steady clock. After a hitch it catches up
 * a quarter of a second at most. */
FH_API void fh_solo_update(fh_solo *solo, double now);
/* Runs one tick, for a game that keeps time itself. */
FH_API void fh_solo_tick(fh_solo *solo);

/* Read them after each update: past 1,024 unread, the oldest are dropped. */
FH_API bool fh_solo_next_event(fh_solo *solo, fh_event *event);
/* The pawns to draw, between the last two ticks. Returns how many were stored. */
FH_API int fh_solo_view(fh_solo *solo, fh_pawn *pawns, int capacity);
/* The objects that pawns have spawned, in that view: those of one type, or with NULL of every type.
 * Returns how many were stored. They last until the next call. */
FH_API int fh_solo_objects(fh_solo *solo, const fh_object_type *type, fh_object *objects,
                           int capacity);
/* A solid, posed where it belongs in that view. */
FH_API bool fh_solo_solid(const fh_solo *solo, fh_solid_id solid, fh_solid_info *info);
/* A pawn exactly as the last tick left it. */
FH_API bool fh_solo_pawn(const fh_solo *solo, fh_pawn_id id, fh_pawn *pawn);

FH_END_C
#endif
