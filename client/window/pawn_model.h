/* What a pawn looks like: a few rounded boxes, posed by what it is doing. */
#ifndef FH_WINDOW_PAWN_MODEL_H
#define FH_WINDOW_PAWN_MODEL_H

#include <foothold/parts.h>

typedef struct fh_piece_of_pawn {
    fh_vec3 centre; /* from the bottom of the capsule, with -Z forward */
    fh_vec3 half_size;
    float radius;
    uint32_t color;
} fh_piece_of_pawn;

typedef struct fh_pawn_model {
    fh_piece_of_pawn pieces[5]; /* the body first */
    int count;
    float lean; /* forward, in degrees */
} fh_pawn_model;

uint32_t fh_pawn_color(const fh_pawn *pawn);
/* Its kind is FH_MANTLE_NONE if the pawn is not mantling, or its state is not known. */
fh_mantle fh_pawn_mantle(const fh_pawn *pawn);
fh_pawn_model fh_pawn_model_of(const fh_pawn *pawn, uint32_t color, double seconds);
/* In its vehicle's frame: head and shoulders above a `roof` that is that far over the centre. */
fh_pawn_model fh_driver_model_of(const fh_pawn *pawn, uint32_t color, float roof);

#endif
