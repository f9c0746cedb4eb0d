/* Quake's brush entities that move. Numbers without a name are the defaults of those games. */
#include "shared/base/limits.h"
#include "tools/level/import/quake.h"

enum { START_OPEN = 1, REVERSE = 2, GOLD_KEY = 8, SILVER_KEY = 16, TOGGLE = 32 };
enum { DOOR_X_AXIS = 64, DOOR_Y_AXIS = 128 };
enum { START_ON = 1, ROTATING_X_AXIS = 4, ROTATING_Y_AXIS = 8 };
enum { SECRET_OPENS_ONCE = 1, SECRET_FIRST_LEFT = 2, SECRET_FIRST_DOWN = 4 };

#define SLOWEST 0.01
#define LEAST_TRAVEL 0.01

/* Quake takes a negative speed as no time at all. */
static double speed_of(const fh_level_entity *entity, double usual, double unit, double most) {
    double speed = fh_quake_number(entity, "speed", usual) * unit;
    return speed < 0 ? most : fmin(fmax(speed, SLOWEST), most);
}

static double extent_along(const fh_level_entity *entity, fh_dvec direction) {
    fh_dvec size = fh_size_of(fh_entity_bounds(entity));
    return fabs(direction.x) * size.x + fabs(direction.y) * size.y + fabs(direction.z) * size.z;
}

static void set_wait(fh_door_def *door, double wait) {
    door->stays_open = wait < 0 || wait > FH_MAX_PAUSE;
    door->wait = door->stays_open ? 0 : wait;
}

/* One that starts open is placed there, and "opens" to where it was built. */
static void set_travel(fh_level_entity *entity, fh_dvec travel, bool starts_open) {
    fh_mechanism *does = &entity->does;
    does->start_offset = starts_open ? travel : (fh_dvec){0};
    fh_dvec_store(fh_dadd(fh_entity_position(entity), starts_open ? (fh_dvec){0} : travel),
                  does->door.to);
}

/* A lip as deep as a button keeps it still in Quake, but a door here has to go somewhere. */
static void slide(const fh_import *import, fh_level_entity *entity, double usual_speed,
                  double usual_lip, bool starts_open) {
    fh_dvec direction = fh_quake_direction(import, entity);
    double distance =
        extent_along(entity, direction) - fh_quake_number(entity, "lip", usual_lip) * import->scale;
    set_travel(entity,
               fh_dscale(direction, fabs(distance) < LEAST_TRAVEL ? LEAST_TRAVEL : distance),
               starts_open);
    entity->does.door.speed = speed_of(entity, usual_speed, import->scale, FH_MAX_SPEED);
}

static void open_in_place_of_shooting(fh_import *import, fh_level_entity *entity) {
    entity->does.door.opens = FH_OPENS_TOUCH;
    fh_import_warn(import, entity->place,
                   "nothing can be shot, so this %s is touched or used instead", entity->tag);
}

static void read_door_flags(fh_import *import, fh_level_entity *entity) {
    entity->kind = FH_IMPORT_DOOR;
    set_wait(&entity->does.door, fh_quake_number(entity, "wait", 3));
    if (fh_quake_number(entity, "health", 0) > 0) {
        open_in_place_of_shooting(import, entity);
    }
    if (fh_quake_flag(entity, TOGGLE)) {
        fh_import_warn(import, entity->place,
                       "a door cannot be toggled, so this one goes by its wait");
    }
}

static void read_door(fh_import *import, fh_level_entity *entity) {
    read_door_flags(import, entity);
    slide(import, entity, 100, 8, fh_quake_flag(entity, START_OPEN));
    if (fh_quake_flag(entity, GOLD_KEY | SILVER_KEY)) {
        fh_import_warn(import, entity->place, "there are no keys, so this door opens without one");
    }
}

static fh_dvec axis_of(const fh_import *import, const fh_level_entity *entity, unsigned x_flag,
                       unsigned y_flag) {
    bool is_x = fh_quake_flag(entity, x_flag);
    bool is_y = !is_x && fh_quake_flag(entity, y_flag);
    return fh_quake_axis(import, (fh_dvec){is_x, is_y, !is_x && !is_y});
}

static void read_rotating_door(fh_import *import, fh_level_entity *entity) {
    read_door_flags(import, entity);
    fh_door_def *door = &entity->does.door;
    fh_dvec axis = axis_of(import, entity, DOOR_X_AXIS, DOOR_Y_AXIS);
    double angle = fmin(fmax(fh_quake_number(entity, "distance", 90), -360), 360);
    angle =
        copysign(fmax(fabs(angle), LEAST_TRAVEL), fh_quake_flag(entity, REVERSE) ? -angle : angle);
    bool starts_open = fh_quake_flag(entity, START_OPEN);
    entity->does.start_rotation = fh_dscale(axis, starts_open ? angle : 0);
    door->angle = starts_open ? -angle : angle;
    door->speed = speed_of(entity, 100, 1, FH_MAX_SPIN);
    fh_dvec_store(axis, door->axis);
    if (!entity->has_position) {
        fh_import_warn(import, entity->place,
                       "it has no origin brush, so it turns about its middle");
    }
}

/* In Quake it backs off and then slides aside. Here it goes straight to where that ends. */
static void read_secret_door(fh_import *import, fh_level_entity *entity) {
    entity->kind = FH_IMPORT_DOOR;
    fh_dvec forward = fh_quake_direction(import, entity);
    fh_dvec back = {-forward.z, 0, forward.x};
    back = fh_dscale(back, fh_quake_flag(entity, SECRET_FIRST_LEFT) ? -1 : 1);
    back = fh_quake_flag(entity, SECRET_FIRST_DOWN) ? (fh_dvec){0, -1, 0} : back;
    set_travel(entity,
               fh_dadd_scaled(fh_dscale(forward, extent_along(entity, forward)), back,
                              extent_along(entity, back)),
               false);
    entity->does.door.speed = speed_of(entity, 50, import->scale, FH_MAX_SPEED);
    set_wait(&entity->does.door,
             fh_quake_flag(entity, SECRET_OPENS_ONCE) ? -1 : fh_quake_number(entity, "wait", 5));
    if (!*entity->name) {
        open_in_place_of_shooting(import, entity);
    }
}

static void read_button(fh_import *import, fh_level_entity *entity) {
    entity->kind = FH_IMPORT_BUTTON;
    entity->does.door.opens = FH_OPENS_TOUCH;
    slide(import, entity, 40, 4, false);
    set_wait(&entity->does.door, fh_quake_number(entity, "wait", 1));
    if (fh_quake_number(entity, "health", 0) > 0) {
        open_in_place_of_shooting(import, entity);
    }
}

/* It is built at the top, so that it is lit there, and starts at the bottom. */
static void read_lift(fh_import *import, fh_level_entity *entity) {
    entity->kind = FH_IMPORT_DOOR;
    double own =
        fh_size_of(fh_entity_bounds(entity)).y / import->scale - fh_quake_number(entity, "lip", 8);
    double height = fh_quake_number(entity, "height", own) * import->scale;
    set_travel(entity, (fh_dvec){0, fabs(height) < LEAST_TRAVEL ? -LEAST_TRAVEL : -height, 0},
               true);
    entity->does.door.opens = FH_OPENS_STAND;
    entity->does.door.speed = speed_of(entity, 150, import->scale, FH_MAX_SPEED);
    set_wait(&entity->does.door, 3);
    if (*entity->name) {
        fh_import_warn(import, entity->place,
                       "the lift works from the start, and waits for no trigger");
    }
}

static void read_rotating(fh_import *import, fh_level_entity *entity) {
    entity->kind = FH_IMPORT_PLATFORM;
    fh_motion_def *motion = &entity->does.motion;
    double speed = fmin(fmax(fh_quake_number(entity, "speed", 100), -FH_MAX_SPIN), FH_MAX_SPIN);
    motion->spin = fh_quake_flag(entity, REVERSE) ? -speed : speed;
    fh_dvec_store(axis_of(import, entity, ROTATING_X_AXIS, ROTATING_Y_AXIS), motion->axis);
    if (*entity->name && !fh_quake_flag(entity, START_ON)) {
        fh_import_warn(import, entity->place, "it turns from the start, and waits for no trigger");
    }
}

/* Returns how many corners a train visits. If they lead into a loop, `*loop_start` is the corner
 * that comes again, and otherwise -1. */
static int find_corners(fh_import *import, const fh_level_entity *train, fh_level_entity **corners,
                        int *loop_start) {
    int count = 0;
    *loop_start = -1;
    for (fh_level_entity *corner = fh_quake_target(import, train);
         corner && count < FH_MAX_SPLINE_POINTS; corner = fh_quake_target(import, corner)) {
        for (int i = 0; i < count; i++) {
            if (corners[i] == corner) {
                *loop_start = i;
                return count;
            }
        }
        corners[count++] = corner;
    }
    return count;
}

/* A path is for a train's origin brush, or else for its corner that is least on every axis. */
static fh_dvec anchor_of(const fh_import *import, const fh_level_entity *train) {
    fh_box bounds = fh_entity_bounds(train);
    fh_dvec corner = fh_dvec_at(bounds.low);
    corner.z = import->up == FH_UP_Z ? fh_metres(bounds.high.z) : corner.z;
    return train->has_position ? train->position : corner;
}

static bool read_train(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_level_entity *all[FH_MAX_SPLINE_POINTS];
    int loop_start = 0;
    int count = find_corners(import, entity, all, &loop_start);
    int skipped = loop_start > 0 ? loop_start : 0;
    count -= skipped;
    if (count < 2) {
        fh_import_warn(import, entity->place, "the train stays still, because it has no path");
        return true;
    }
    if (*entity->name || loop_start != 0) {
        fh_import_warn(import, entity->place, "the train runs %s from the start, and never stops",
                       loop_start < 0 ? "back and forth" : "round its loop");
    }
    double *path = fh_arena_take(&import->arena, (size_t)count, sizeof(double[3]));
    double *pauses = fh_arena_take(&import->arena, (size_t)count, sizeof *pauses);
    if (!path || !pauses) {
        return fh_fail_memory(error);
    }
    fh_dvec to_middle = fh_dsub(fh_entity_position(entity), anchor_of(import, entity));
    for (int i = 0; i < count; i++) {
        fh_dvec_store(fh_dadd(fh_entity_position(all[skipped + i]), to_middle), &path[3 * i]);
        double wait = fh_quake_number(all[skipped + i], "wait", 0);
        pauses[i] = wait < 0 ? 3 : fmin(wait, FH_MAX_PAUSE);
    }
    entity->kind = FH_IMPORT_PLATFORM;
    entity->does.start_offset = fh_dsub(fh_dvec_of(path), fh_entity_position(entity));
    entity->does.motion =
        (fh_motion_def){.speed = speed_of(entity, 100, import->scale, FH_MAX_SPEED),
                        .path = path + 3,
                        .path_count = count - 1,
                        .loop = loop_start >= 0,
                        .pauses = pauses};
    return true;
}

static void read_unsupported(fh_import *import, fh_level_entity *entity) {
    fh_import_warn(import, entity->place, "%s is not carried over, so this is a still solid",
                   entity->tag);
}

bool fh_read_quake_mover(fh_import *import, fh_level_entity *entity, fh_error *error) {
    static const struct {
        const char *class;
        void (*read)(fh_import *import, fh_level_entity *entity);
    } movers[] = {{"func_door", read_door},
                  {"func_door_rotating", read_rotating_door},
                  {"func_door_secret", read_secret_door},
                  {"func_button", read_button},
                  {"func_plat", read_lift},
                  {"func_rotating", read_rotating},
                  {"func_bobbing", read_unsupported},
                  {"func_pendulum", read_unsupported},
                  {"func_conveyor", read_unsupported},
                  {"func_breakable", read_unsupported},
                  {"func_explosive", read_unsupported},
                  {"func_*toggle*", read_unsupported},
                  {"rotate_object", read_unsupported}};
    if (fh_is_class(entity, "func_train")) {
        entity->does.is_read = true;
        return read_train(import, entity, error);
    }
    for (int i = 0; entity->tag && i < FH_COUNT(movers); i++) {
        if (fh_is_class(entity, movers[i].class)) {
            entity->does.is_read = true;
            movers[i].read(import, entity);
        }
    }
    return true;
}
