#include "tests/shared/physics/scene.h"

#include "shared/physics/solve/rigid.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

void scene_add(scene *own, scene_list list, const char *format, ...) {
    char item[1024];
    FH_PRINT_ARGUMENTS(item, format);
    for (char *quote = item; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const size_t used = own->lists[list] ? strlen(own->lists[list]) : 0, room = strlen(item) + 2;
    char *grown = realloc(own->lists[list], used + room);
    cr_assert_not_null(grown);
    (void)snprintf(grown + used, room, "%s%s", used ? "," : "", item);
    own->lists[list] = grown;
}

#define PLACE "'position':[%.13f,%.13f,%.13f]"
/* On the grid first, so that the origin cannot change how a place is rounded. */
#define ON_GRID(value) (round((double)(value)*FH_GRID) / FH_GRID)
#define AT(at)                                                                                     \
    own->origin[0] + ON_GRID((at).x), own->origin[1] + ON_GRID((at).y),                            \
        own->origin[2] + ON_GRID((at).z)

void scene_box(scene *own, scene_list list, fh_vec3 size, fh_vec3 at, const char *more) {
    scene_add(own, list, "{'shape':'box','size':[%g,%g,%g]," PLACE "%s}", size.x, size.y, size.z,
              AT(at), more);
}

void scene_ball(scene *own, float radius, fh_vec3 at, const char *more) {
    scene_add(own, BODIES, "{'shape':'sphere','radius':%g," PLACE "%s}", radius, AT(at), more);
}

void scene_capsule(scene *own, float radius, float height, fh_vec3 at, const char *more) {
    scene_add(own, BODIES, "{'shape':'capsule','radius':%g,'height':%g," PLACE "%s}", radius,
              height, AT(at), more);
}

void scene_floor(scene *own) {
    scene_box(own, SOLIDS, fh_vec(400, 1, 400), fh_vec(0, -0.5F, 0), "");
}

void scene_pile(scene *own, int count, uint64_t seed, const char *more) {
    scene_floor(own);
    for (int side = -1; side <= 1; side += 2) {
        scene_box(own, SOLIDS, fh_vec(0.2F, 40, 6), fh_vec(2.6F * (float)side, 20, 0), "");
        scene_box(own, SOLIDS, fh_vec(6, 40, 0.2F), fh_vec(0, 20, 2.6F * (float)side), "");
    }
    fh_random random = fh_random_from(seed, 0);
    for (int i = 0; i < count; i++) {
        float drawn[8];
        for (int j = 0; j < FH_COUNT(drawn); j++) {
            drawn[j] = (float)fh_random_between(&random, 0, 1);
        }
        const int column = i % 3, row = i / 3 % 3, layer = i / 9;
        const fh_vec3 at = {1.5F * (float)(column - 1) + drawn[0] / 10, 1 + 1.5F * (float)layer,
                            1.5F * (float)(row - 1) + drawn[1] / 10};
        char keys[256];
        (void)snprintf(keys, sizeof keys, ",'mass':%g,'rotation':[%g,%g,%g]%s", 10 + 30 * drawn[2],
                       360 * drawn[3], 360 * drawn[4], 360 * drawn[5], more);
        if (i % 4 < 2) {
            scene_box(own, BODIES, fh_vec(0.5F + 0.3F * drawn[6], 0.5F + 0.3F * drawn[7], 0.8F), at,
                      keys);
        } else if (i % 4 == 2) {
            scene_ball(own, 0.3F + 0.2F * drawn[6], at, keys);
        } else {
            scene_capsule(own, 0.2F + 0.1F * drawn[6], 1.2F, at, keys);
        }
    }
}

static char *hand_over(void *text, const char *path, size_t *size, fh_error *error) {
    (void)path, (void)error;
    *size = strlen(text);
    return text;
}

static fh_level *scene_level(const scene *own) {
    const char *lists[SCENE_LISTS];
    for (int i = 0; i < SCENE_LISTS; i++) {
        lists[i] = own->lists[i] ? own->lists[i] : "";
    }
    char *text = NULL;
    cr_assert_geq(
        asprintf(&text,
                 "{\"version\":2,\"kill_y\":-99999,\"spawns\":[{\"position\":[0,0,0]}],\"solids\":["
                 "%s],\"bodies\":[%s],\"joints\":[%s],\"water\":[%s],\"settings\":{%s}}",
                 lists[SOLIDS], lists[BODIES], lists[JOINTS], lists[WATER], lists[SETTINGS]),
        0);
    fh_error error;
    fh_level *level =
        fh_level_parse("scene.json", &(fh_level_source){hand_over, text, own->rules}, &error);
    cr_assert_not_null(level, "%s", error.message);
    return level;
}

void scene_open(scene *own) {
    fh_error error;
    fh_level *level = scene_level(own);
    own->tick_rate = own->tick_rate ? own->tick_rate : 60;
    own->world = fh_world_create(&(fh_world_def){level, own->rules, own->tick_rate}, &error);
    fh_level_destroy(level);
    cr_assert_not_null(own->world, "%s", error.message);
    own->stepper = fh_body_stepper_create(1, &error);
    own->count = fh_world_body_slots(own->world);
    own->bodies = calloc((size_t)own->count, sizeof *own->bodies);
    cr_assert(own->stepper && own->bodies);
    for (int i = 0; i < own->count; i++) {
        own->bodies[i] =
            (fh_physics_body){i + 1, fh_body_first_state(fh_world_body_form(own->world, i + 1))};
    }
}

scene_pawn *scene_spawn(scene *own, fh_vec3 at) {
    own->workspace = own->workspace ? own->workspace : fh_workspace_create(0, NULL);
    cr_assert(own->workspace && own->pawn_count < SCENE_PAWNS);
    scene_pawn *pawn = &own->pawns[own->pawn_count++];
    fh_state_spawn(own->world, (fh_pawn_id)own->pawn_count, fh_point_at(AT(at)), 0, 1,
                   &pawn->state);
    return pawn;
}

void scene_close(scene *own) {
    for (int i = 0; i < SCENE_LISTS; i++) {
        free(own->lists[i]);
    }
    fh_world_destroy(own->world);
    fh_body_stepper_destroy(own->stepper);
    fh_workspace_destroy(own->workspace);
    free(own->bodies);
    *own = (scene){.tick_rate = own->tick_rate,
                   .origin = {own->origin[0], own->origin[1], own->origin[2]}};
}

static void wake(scene *own, fh_solid_id solid) {
    const fh_body_id body = fh_body_of_solid(solid);
    if (body && fh_body_sleeps(&own->bodies[body - 1].state)) {
        own->bodies[body - 1].state.calm_ticks = 0;
    }
}

static void step_pawn(scene *own, int index) {
    scene_pawn *pawn = &own->pawns[index];
    const fh_rules *rules = fh_world_rules(own->world);
    const fh_solid_id base = pawn->state.core.base;
    fh_command command;
    fh_step_result result;
    (void)fh_accumulator_add(&pawn->accumulator, rules, &fh_input_block, &pawn->input, NULL);
    fh_accumulator_take(&pawn->accumulator, rules, own->tick_rate, fh_world_tick(own->world),
                        &command);
    pawn->input.jump = pawn->input.dash = pawn->input.use = false;
    fh_step_pawn(own->world, own->workspace, (fh_pawn_id)index + 1, &pawn->state, &command,
                 &pawn->external, &result);
    if (result.fault) {
        cr_assert_fail("%s", result.fault);
    }
    if (pawn->state.core.base != base) {
        wake(own, base);
        wake(own, pawn->state.core.base);
    }
}

void scene_tick(scene *own) {
    fh_body_pawn pawns[SCENE_PAWNS];
    for (int i = 0; i < own->pawn_count; i++) {
        scene_pawn *pawn = &own->pawns[i];
        fh_external_clear(&pawn->external);
        pawns[i] = (fh_body_pawn){(fh_pawn_id)i + 1, &pawn->state, &pawn->external.bodies};
    }
    fh_step_bodies(own->stepper, own->world, own->bodies, own->count, pawns, own->pawn_count, NULL);
    for (int i = 0; i < own->pawn_count; i++) {
        step_pawn(own, i);
    }
    fh_world_seek(own->world, fh_world_tick(own->world) + 1);
    for (int i = 0; i < own->count; i++) {
        if (own->bodies[i].fault) {
            cr_assert_fail("%s", own->bodies[i].fault);
        }
    }
}

void scene_run(scene *own, double seconds) {
    for (long ticks = lround(seconds * own->tick_rate); ticks > 0; ticks--) {
        scene_tick(own);
    }
}

double scene_settle(scene *own, double limit) {
    int ticks = 0;
    for (int asleep = 0; asleep < own->count && ticks <= limit * own->tick_rate; ticks++) {
        scene_tick(own);
        asleep = 0;
        for (int i = 0; i < own->count; i++) {
            asleep += fh_body_sleeps(&own->bodies[i].state);
        }
    }
    return (double)ticks / own->tick_rate;
}

fh_vec3 scene_position(const scene *own, int index) {
    return fh_between(fh_point_at(own->origin[0], own->origin[1], own->origin[2]),
                      own->bodies[index].state.pose.position);
}

fh_vec3 scene_velocity(const scene *own, int index) {
    return fh_unpack_vec(own->bodies[index].state.velocity, FH_BODY_SPEED_UNITS);
}

fh_quat scene_rotation(const scene *own, int index) {
    return fh_unpack_rotation(own->bodies[index].state.pose.rotation);
}

fh_vec3 scene_up(const scene *own, int index) {
    return fh_rotate(scene_rotation(own, index), fh_vec(0, 1, 0));
}

fh_vec3 scene_pawn_position(const scene *own, const scene_pawn *pawn) {
    return fh_between(fh_point_at(own->origin[0], own->origin[1], own->origin[2]),
                      pawn->state.core.position);
}

fh_pawn scene_view(const scene *own, const scene_pawn *pawn) {
    return fh_state_view(own->world, (fh_pawn_id)(pawn - own->pawns) + 1, &pawn->state);
}

double scene_energy(const scene *own) {
    double energy = 0;
    for (int i = 0; i < own->count; i++) {
        const fh_body_state *state = &own->bodies[i].state;
        fh_rigid rigid;
        fh_rigid_init(&rigid, fh_world_body_form(own->world, i + 1), state->pose.position,
                      scene_rotation(own, i));
        fh_vec3 v = scene_velocity(own, i), inertia = rigid.inertia;
        fh_vec3 w = fh_into_frame(&rigid.shape,
                                  fh_unpack_vec(state->angular_velocity, FH_BODY_SPEED_UNITS));
        energy +=
            rigid.mass * (fh_dot(v, v) / 2 + (double)fh_world_settings(own->world, 0)->gravity *
                                                 scene_position(own, i).y);
        energy += (inertia.x * w.x * w.x + inertia.y * w.y * w.y + inertia.z * w.z * w.z) / 2;
    }
    return energy;
}

fh_vec3 scene_random_vec(fh_random *random, float size) {
    const float x = (float)fh_random_between(random, -size, size);
    const float y = (float)fh_random_between(random, -size, size);
    return fh_vec(x, y, (float)fh_random_between(random, -size, size));
}

int scene_seeds(int usual) {
    const char *text = getenv("FH_BODY_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}
