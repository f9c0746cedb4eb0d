/* Taking a walker through a door, or up a lift. */
#include "nav/walk/walker.h"

#include "shared/world/world.h"

#define THROUGH 0.2F
#define PRESS_SECONDS 0.4F /* between two presses of `use` */
#define PATIENCE 2.5F      /* seconds, on top of the door's travel */

typedef struct door_view {
    fh_drive drive;
    int32_t opening, next_opening, whole;
} door_view;

static bool is_press_due(const fh_steerer *s) {
    return fmodf(s->walker->phase_seconds, PRESS_SECONDS) < s->seconds;
}

static bool is_opening(const door_view *door) {
    return door->next_opening > door->opening;
}

static fh_door_progress walk_on(const fh_steerer *s) {
    const fh_nav_link *link = &s->walker->link;
    fh_vec3 left = fh_flat(fh_sub(link->to, s->at));
    if (fh_dot(left, fh_unit(fh_flat(fh_sub(link->to, link->via)))) < THROUGH) {
        return FH_DOOR_OVER;
    }
    fh_walker_push(s, fh_unit(left));
    return FH_DOOR_PENDING;
}

fh_door_progress fh_pass_door(const fh_steerer *s) {
    const fh_world *world = s->pawn->world;
    const fh_nav_link *link = &s->walker->link;
    const fh_solid *form = fh_world_form(world, link->door, NULL);
    door_view door = {form ? fh_solid_drive_before(world, link->door, world->tick + 1)
                           : (fh_drive){0}};
    if (!door.drive.door) {
        return FH_DOOR_OVER; /* the game has taken it over, or the level has changed */
    }
    door.opening = fh_door_opening(&door.drive, world->tick_rate, world->tick);
    door.next_opening = fh_door_opening(&door.drive, world->tick_rate, world->tick + 1);
    door.whole = fh_door_travel_ticks(&door.drive, world->tick_rate);
    const bool is_asked = is_opening(&door) || door.opening == door.whole;
    float travel = (float)door.whole / (float)world->tick_rate;
    if (s->walker->phase_seconds > (travel + PATIENCE) / fh_walker_pace(s->walker)) {
        return FH_DOOR_OVER;
    }
    if (link->has_button) {
        /* One that is open already may be about to shut, so it is pressed all the same. */
        s->walker->steering.input.use = is_press_due(s);
        if (!fh_is_zero(link->heading)) {
            s->walker->steering.input.face = true;
            s->walker->steering.input.face_yaw = fh_yaw_of(link->heading);
            fh_walker_push(s, link->heading);
        }
        return is_asked && s->walker->phase_seconds > 0 ? FH_DOOR_PRESSED : FH_DOOR_PENDING;
    }
    s->walker->steering.input.use =
        !is_asked && door.drive.door->opens == FH_OPENS_USE && is_press_due(s);
    if (link->swings_out && is_opening(&door)) {
        const fh_vec3 back = fh_flat(fh_sub(link->standby, s->at));
        if (fh_length(back) > s->pawn->radius) {
            fh_walker_push(s, fh_unit(back));
        }
        return FH_DOOR_PENDING;
    }
    return link->passage == FH_NAV_LIFT && door.opening < door.whole ? FH_DOOR_PENDING : walk_on(s);
}
