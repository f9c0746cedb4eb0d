/* Quake's triggers, and the chains of targets by which one thing sets off another. A level has no
 * scripts, so each chain is followed here to the doors at its end. */
#include "shared/base/limits.h"
#include "tools/level/import/author.h"
#include "tools/level/import/doors.h"
#include "tools/level/import/quake.h"
#include "tools/level/import/targets.h"

#include <string.h>

/* In map units and seconds. */
#define QUAKE_GRAVITY 800
#define QUAKE_TOP_SPEED 2000 /* on each axis */
#define QUAKE_PLAYER_WIDTH 32
#define QUAKE_HEALTH 100
#define DOOR_FIELD_REACH 60
#define DOOR_FIELD_RISE 8

enum { NO_TOUCH = 1, PUSH_ONCE = 1, DOOR_DONT_LINK = 4 };
/* Entities that one chain of targets is followed through. */
enum { MOST_FIRED = 1024 };

/* ---- Chains of targets ---- */

typedef struct firing {
    fh_level_entity *fired[MOST_FIRED];
    int count;
    double delay; /* of all that pass it on */
    bool counts, loops;
} firing;

static bool is_touch_trigger(const fh_level_entity *entity) {
    return fh_is_class(entity, "trigger_multiple") || fh_is_class(entity, "trigger_once") ||
           fh_is_class(entity, "trigger_secret");
}

static bool passes_on(const fh_level_entity *entity) {
    return is_touch_trigger(entity) || fh_is_class(entity, "t*_relay") ||
           fh_is_class(entity, "trigger_counter") || fh_is_class(entity, "target_delay");
}

/* `visit` is one that no entity has been given before. */
static void fire(const fh_import *import, const fh_level_entity *source, int visit, firing *out) {
    out->count = 0;
    out->delay = 0;
    out->counts = out->loops = false;
    for (int i = -1, effort = 0; i < out->count; i++) {
        const fh_level_entity *from = i < 0 ? source : out->fired[i];
        const char *name = i < 0 || passes_on(from) ? fh_property_peek(from, "target") : NULL;
        fh_targets next = name ? fh_targets_named(import, from, name) : (fh_targets){0};
        out->delay += name ? fmax(fh_quake_number(from, "delay", 0), 0) : 0;
        out->counts = out->counts || fh_is_class(from, "trigger_counter");
        for (int k = 0; k < next.count && effort++ < MOST_FIRED; k++) {
            fh_level_entity *entity = next.items[k].entity;
            out->loops = out->loops || entity == source;
            if (entity != source && entity->does.visit != visit) {
                entity->does.visit = visit;
                out->fired[out->count++] = entity;
            }
        }
    }
}

/* A door that a timer opens again and again is a platform with the timer's period. */
static void run_on_timer(fh_import *import, fh_level_entity *entity, double period) {
    const fh_door_def *door = &entity->does.door;
    if (!fh_entity_is_door(entity) || !entity->does.is_read || door->angle != 0 ||
        door->stays_open) {
        return;
    }
    fh_dvec start = fh_dadd(fh_entity_position(entity), entity->does.start_offset);
    double travel = fh_dlength(fh_dsub(fh_dvec_of(door->to), start)) / door->speed;
    double shut = fmin(fmax(period - 2 * travel - door->wait, 0), FH_MAX_PAUSE);
    const double *pauses =
        fh_arena_copy(&import->arena, (double[]){shut, door->wait}, 2, sizeof shut);
    if (pauses) {
        entity->kind = FH_IMPORT_PLATFORM;
        entity->does.motion = (fh_motion_def){
            .speed = door->speed, .path = door->to, .path_count = 1, .pauses = pauses};
    }
}

static void read_timer(fh_import *import, const fh_level_entity *entity, int visit) {
    bool is_timer = fh_is_class(entity, "func_timer");
    if (!is_timer && !(passes_on(entity) && fh_quake_number(entity, "delay", 0) > 0)) {
        return;
    }
    firing chain;
    fire(import, entity, visit, &chain);
    for (int i = 0; (is_timer || chain.loops) && i < chain.count; i++) {
        run_on_timer(import, chain.fired[i],
                     is_timer ? fh_quake_number(entity, "wait", 1) : chain.delay);
    }
}

static bool shuts_again(const fh_mechanism *does) {
    for (int i = 0; i < does->open_count; i++) {
        if (!does->opens[i]->does.door.stays_open) {
            return true;
        }
    }
    return false;
}

static bool read_opened(fh_import *import, fh_level_entity *entity, int visit, fh_error *error) {
    firing chain;
    fire(import, entity, visit, &chain);
    if (!fh_set_opened(import, entity, chain.fired, chain.count, error)) {
        return false;
    }
    bool opens = entity->does.open_count > 0;
    const struct {
        bool applies;
        const char *loss;
    } losses[] = {
        {fh_property_peek(entity, "killtarget") != NULL,
         "nothing is removed, so its killtarget stays"},
        {opens && chain.delay > 0, "there are no delays, so it opens its doors at once"},
        {opens && chain.counts, "there are no counters, so it opens its doors by itself"},
        {fh_is_class(entity, "trigger_once") && shuts_again(&entity->does),
         "it opens its doors every time, and not only once"},
        {opens && is_touch_trigger(entity) && fh_quake_number(entity, "health", 0) > 0,
         "nothing can be shot, so it is touched instead"},
    };
    for (int i = 0; i < FH_COUNT(losses); i++) {
        if (losses[i].applies) {
            fh_import_warn(import, entity->place, "%s", losses[i].loss);
        }
    }
    return true;
}

/* ---- Volumes ---- */

/* Quake pushes for as long as a player is inside, and a launch acts once. So the height that would
 * be gained inside is added. Speeds are scaled to give the same arc under a level's gravity. */
static fh_dvec push_velocity(const fh_import *import, const fh_level_entity *entity) {
    double speed = 10 * fh_quake_number(entity, "speed", 1000);
    double xyz[3];
    fh_dvec_store(fh_dscale(fh_quake_direction(import, entity), speed), xyz);
    for (int i = 0; i < 3; i++) {
        xyz[i] = fmin(fmax(xyz[i], -QUAKE_TOP_SPEED), QUAKE_TOP_SPEED);
    }
    fh_dvec v = fh_dscale(fh_dvec_of(xyz), sqrt(import->scale * FH_USUAL_GRAVITY / QUAKE_GRAVITY));
    if (v.y > 0) {
        fh_dvec size = fh_size_of(fh_entity_bounds(entity));
        double across = fmax(size.x, size.z) + QUAKE_PLAYER_WIDTH * import->scale;
        double gained = fmin(size.y, across * v.y / fmax(hypot(v.x, v.z), 1e-9));
        v.y = sqrt(v.y * v.y + 2 * FH_USUAL_GRAVITY * gained);
    }
    return v;
}

/* In Quake III a pad has a target, which is the top of the arc. */
static void read_push(fh_import *import, fh_level_entity *entity) {
    const fh_level_entity *peak = fh_quake_target(import, entity);
    fh_dvec start = fh_middle_of(fh_entity_bounds(entity));
    fh_dvec velocity = push_velocity(import, entity);
    if (peak && fh_entity_position(peak).y > start.y) {
        velocity = fh_launch_velocity(fh_dsub(fh_entity_position(peak), start), 0);
    }
    entity->does.action.kind = FH_ACTION_LAUNCH;
    fh_dvec_store(fh_dscale(fh_dunit(velocity), fmin(fh_dlength(velocity), FH_MAX_SPEED)),
                  entity->does.action.velocity);
    if (fh_quake_flag(entity, PUSH_ONCE)) {
        fh_import_warn(import, entity->place, "it pushes every time, and not only once");
    }
}

/* One that has a name works only for a moment after it is triggered, mostly to bring in monsters.
 */
static void read_teleport(fh_import *import, fh_level_entity *entity) {
    fh_level_entity *destination = fh_quake_target(import, entity);
    if (destination && !*entity->name) {
        entity->does.destination = destination;
        entity->does.action.kind = FH_ACTION_TELEPORT;
    } else {
        fh_import_warn(import, entity->place, "the teleporter does nothing, because it %s",
                       destination ? "has a targetname, and so waits for a trigger"
                                   : "has no destination");
    }
}

static void read_hurt(fh_import *import, fh_level_entity *entity) {
    if (fh_quake_number(entity, "dmg", 5) >= QUAKE_HEALTH) {
        entity->does.action.kind = FH_ACTION_RESPAWN;
    } else {
        fh_import_warn(import, entity->place,
                       "there is no health, so it does nothing; a dmg of %d or more is deadly",
                       QUAKE_HEALTH);
    }
}

static bool read_trigger(fh_import *import, fh_level_entity *entity, int visit, fh_error *error) {
    if (entity->does.is_read) {
        return !fh_entity_is_door(entity) || read_opened(import, entity, visit, error);
    }
    if (!entity->pieces || !fh_is_class(entity, "trigger_*")) {
        return true;
    }
    entity->does.is_read = true;
    if (fh_is_class(entity, "trigger_push")) {
        read_push(import, entity);
    } else if (fh_is_class(entity, "trigger_teleport")) {
        read_teleport(import, entity);
    } else if (fh_is_class(entity, "trigger_hurt")) {
        read_hurt(import, entity);
    } else if (is_touch_trigger(entity) && !fh_quake_flag(entity, NO_TOUCH)) {
        if (!read_opened(import, entity, visit, error)) {
            return false;
        }
        entity->does.action.kind = entity->does.open_count > 0 ? FH_ACTION_OPEN : FH_ACTION_NONE;
    }
    return true;
}

/* ---- Doors that belong together ---- */

static bool belong_together(const fh_import *import, const fh_level_entity *a,
                            const fh_level_entity *b) {
    const char *team = fh_property_peek(a, "team");
    const char *other = fh_property_peek(b, "team");
    if (team || other) {
        return team && other && strcmp(team, other) == 0;
    }
    fh_box near = fh_entity_bounds(a);
    fh_vec3 slack = fh_scale(fh_vec(1, 1, 1), (float)import->scale);
    near = fh_box_union(fh_box_around(near.low, slack), fh_box_around(near.high, slack));
    return fh_boxes_touch(near, fh_entity_bounds(b)) && !fh_quake_flag(a, DOOR_DONT_LINK) &&
           !fh_quake_flag(b, DOOR_DONT_LINK);
}

/* The volume in which a door that nothing triggers opens for whoever comes near. */
static bool add_field(fh_import *import, fh_level_entity *door, fh_box bounds, fh_error *error) {
    fh_dvec reach =
        fh_dscale((fh_dvec){DOOR_FIELD_REACH, DOOR_FIELD_RISE, DOOR_FIELD_REACH}, import->scale);
    fh_dvec low = fh_dsub(fh_dvec_at(bounds.low), reach);
    fh_dvec high = fh_dadd(fh_dvec_at(bounds.high), reach);
    fh_level_entity *field = fh_import_add_entity(import, error, "%s", door->place);
    if (!field) {
        return false;
    }
    field->kind = FH_IMPORT_VOLUME;
    field->does = (fh_mechanism){.is_read = true, .action.kind = FH_ACTION_OPEN};
    fh_welder welder = {0};
    bool ok = fh_weld_triangle(&welder, low, high, (fh_dvec){low.x, low.y, high.z}, error) &&
              fh_weld_triangle(&welder, low, high, (fh_dvec){high.x, low.y, low.z}, error) &&
              fh_import_add_piece(import, field, &welder, 0, 0, error) &&
              fh_set_opened(import, field, &door, 1, error);
    fh_welder_free(&welder);
    return ok;
}

/* `first` stands for a set of linked doors. */
static bool choose_opening(fh_import *import, fh_level_entity *first, fh_level_entity *const *doors,
                           int count, fh_error *error) {
    fh_box bounds = fh_box_empty();
    bool is_opened = false;
    bool is_shot = false;
    for (int i = 0; i < count; i++) {
        if (fh_first_linked(doors[i]) == first) {
            bounds = fh_box_union(bounds, fh_entity_bounds(doors[i]));
            is_opened = is_opened || doors[i]->does.is_opened;
            is_shot = is_shot || doors[i]->does.door.opens == FH_OPENS_TOUCH;
        }
    }
    for (int i = 0; i < count; i++) {
        if (fh_first_linked(doors[i]) == first) {
            doors[i]->does.door.opens = is_opened && !is_shot ? FH_OPENS_TRIGGER : FH_OPENS_TOUCH;
        }
    }
    if (*first->name && !is_opened && !is_shot) {
        fh_import_warn(import, first->place,
                       "no trigger or button opens \"%.60s\", so it is touched or used instead",
                       first->name);
    }
    return *first->name || is_shot || add_field(import, first, bounds, error);
}

static bool link_doors(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    fh_level_entity *doors[FH_MAX_MOVING_SOLIDS];
    int count = 0;
    for (int i = 0; i < import->entities.count && count < FH_MAX_MOVING_SOLIDS; i++) {
        if (fh_entity_is_door(entities[i]) && fh_is_class(entities[i], "func_door*")) {
            doors[count++] = entities[i];
        }
    }
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++) {
            if (belong_together(import, doors[k], doors[i])) {
                fh_link_doors(doors[k], doors[i]);
            }
        }
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = doors[i]->does.linked || choose_opening(import, doors[i], doors, count, error);
    }
    return ok;
}

/* One of Foothold's own buttons or triggers may open one of Quake's doors. */
static void note_own_openers(const fh_import *import, const fh_level_entity *entity) {
    const char *name = fh_property_peek(entity, "target");
    bool opens = fh_entity_is_door(entity) || entity->does.action.kind == FH_ACTION_OPEN;
    fh_targets named = name && opens && !entity->does.is_read
                           ? fh_targets_named(import, entity, name)
                           : (fh_targets){0};
    for (int i = 0; i < named.count; i++) {
        named.items[i].entity->does.is_opened = true;
    }
}

bool fh_read_quake_triggers(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    int count = import->entities.count;
    for (int i = 0; i < count; i++) {
        read_timer(import, entities[i], 1 + i);
    }
    for (int i = 0; i < count; i++) {
        note_own_openers(import, entities[i]);
        if (!read_trigger(import, entities[i], 1 + count + i, error)) {
            return false;
        }
    }
    return link_doors(import, error);
}
