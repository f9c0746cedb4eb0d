/* Where the player looks from, and what has to be cut away for the pawn to be seen. */
#ifndef FH_WINDOW_CAMERA_H
#define FH_WINDOW_CAMERA_H

#include "client/source/options.h"

#include <foothold/world.h>

/* Start from fh_camera_from. Angles are in degrees. */
typedef struct fh_camera {
    fh_camera_kind kind;
    float yaw, pitch; /* the top-down camera eases its yaw toward `top_yaw`, and has no pitch */
    float top_yaw;    /* a multiple of 45, so that the eight keys stay the eight directions */
    float zoom;
    float eye_height; /* in first person, as in fh_game */
    bool has_followed, has_focus;
    /* A free camera follows nobody. Its `kind` is the orbit, which it is turned and drawn like. */
    bool is_free;
    fh_camera_kind kind_before;
    /* While the pawn drives, the view swings in behind its vehicle unless it was turned of late.
     * The top-down camera gives way to the orbit for that time. */
    float vehicle_length; /* 0 on foot */
    float turned_seconds_ago;
    bool returns_to_top;
    fh_point focus;
    float distance;

    /* Whatever is above `cut_height` over the focus, and within `cut_radius` of the line of sight
     * at its own height, is not drawn. */
    float cut_height, cut_radius;
    float indoors; /* from 0 to 1: how far the eye has got used to the shade under a roof */

    /* As of the last fh_camera_follow. */
    fh_point eye;
    fh_vec3 forward, right, up;
    float field_of_view; /* vertical */
} fh_camera;

fh_camera fh_camera_from(fh_camera_kind kind);
/* To the next kind. */
void fh_camera_switch(fh_camera *camera);
/* The top-down camera ignores this... */
void fh_camera_orbit(fh_camera *camera, float yaw, float pitch);
/* ...and both turn by 45 degrees for each step of this. */
void fh_camera_turn(fh_camera *camera, int steps);
/* Positive steps move closer. */
void fh_camera_zoom(fh_camera *camera, float steps);
/* `world` may be NULL. Clear `has_focus` first to cut instead of gliding. */
void fh_camera_follow(fh_camera *camera, const fh_world *world, const fh_pawn *pawn, float seconds);
/* It sets off from where it is. Afterwards it is of the kind that it was before. */
void fh_camera_set_free(fh_camera *camera, bool is_free);
/* In place of following; only a free camera heeds it. `move` is in the view's frame, -Z ahead. */
void fh_camera_fly(fh_camera *camera, fh_vec3 move, float seconds);
/* With no pawn to follow, it circles the level slowly. */
void fh_camera_survey(fh_camera *camera, const fh_level *level, float seconds);
/* In first person, looks where somebody else does. The other cameras stay the player's. */
void fh_camera_share_view(fh_camera *camera, float yaw, float pitch);
/* Sets the view's yaw and pitch. In first person the pawn faces that way too. */
void fh_camera_aim(const fh_camera *camera, fh_input *input);

bool fh_camera_cuts_away(const fh_camera *camera, fh_point point);
/* False for a pawn on a floor that is cut away, or one that the eye is all but inside. */
bool fh_camera_shows(const fh_camera *camera, const fh_pawn *pawn);
/* The first surface that is drawn along a ray from the eye. */
bool fh_camera_pick(const fh_camera *camera, const fh_world *world, fh_vec3 travel,
                    fh_point *point);
/* The unit direction through a place in the view, each axis from -1 to 1, with y up. */
fh_vec3 fh_camera_ray(const fh_camera *camera, float x, float y, float aspect);
/* The reverse. False for a point behind the eye. */
bool fh_camera_project(const fh_camera *camera, fh_point point, float aspect, float *x, float *y);

#endif
