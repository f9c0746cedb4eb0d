/* A rocket, whose blast throws the pawns around it. It is an object with a step of its own, so the
 * player who fires it sees it at once, and predicts being thrown by it. */
#include "game.h"

#define RELOAD_SECONDS 1.0F
#define BLAST_RADIUS 3.0F

typedef struct rocket_input {
    bool fire;
} rocket_input;

typedef struct launcher {
    float reload; /* seconds left */
} launcher;

typedef struct rocket {
    fh_point position;
    fh_vec3 velocity;
    float fuse; /* seconds left */
} rocket;

typedef struct blast {
    fh_point position;
} blast;

static const fh_field input_fields[] = {{FH_FIELD(rocket_input, fire, FH_FIELD_PRESS)}};
static const fh_field launcher_fields[] = {
    {FH_FIELD(launcher, reload, FH_FIELD_FLOAT), .max = RELOAD_SECONDS, .step = 0.001F}};
static const fh_field rocket_fields[] = {
    {FH_FIELD(rocket, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED, .shared_step = 0.01F},
    {FH_FIELD(rocket, velocity, FH_FIELD_VEC3), .min = -40, .max = 40, .step = 0.01F},
    {FH_FIELD(rocket, fuse, FH_FIELD_FLOAT), .max = 2, .step = 0.001F}};
static const fh_field blast_fields[] = {{FH_FIELD(blast, position, FH_FIELD_POINT)}};

static const fh_block input_block = {"rocket_input", FH_TABLE(rocket_input, input_fields)};
static const fh_block launcher_block = {"launcher", FH_TABLE(launcher, launcher_fields)};
static const fh_event_type fired = {"fired"};
static const fh_event_type exploded = {"exploded", .data = FH_TABLE(blast, blast_fields)};

/* ---- In the step, on both ends ---- */

static void explode(fh_object_step *step, fh_point centre) {
    fh_capsule ball = {fh_point_offset(centre, fh_vec(0, -BLAST_RADIUS, 0)), BLAST_RADIUS};
    fh_touched_pawn caught[16];
    for (int i = fh_object_overlap(step, ball, caught, FH_COUNT(caught)); i-- > 0;) {
        fh_vec3 away = fh_unit(fh_flat(fh_between(centre, caught[i].capsule.position)));
        fh_impulse push = {fh_add(fh_scale(away, 7), fh_vec(0, 7, 0))};
        fh_object_order(step, caught[i].pawn, &(fh_order){&fh_effect_launch, .data = &push});
    }
    fh_touched_body bodies[16];
    for (int i = fh_object_overlap_bodies(step, ball, bodies, FH_COUNT(bodies)); i-- > 0;) {
        fh_vec3 away = fh_unit(fh_add(fh_between(centre, bodies[i].position), fh_vec(0, 1, 0)));
        fh_object_push_body(step, bodies[i].body, fh_scale(away, fh_min(8 * bodies[i].mass, 400)),
                            NULL);
    }
    fh_object_emit(step, &exploded, &(blast){centre});
}

/* Returns false to remove the rocket. */
static bool fly(fh_object_step *step, void *data) {
    rocket *own = data;
    fh_cast way = {own->position, fh_scale(own->velocity, step->seconds), .radius = 0.15F,
                   .layers = FH_ALL_LAYERS, .ignore = step->owner};
    fh_cast_hit first = {.hit.fraction = 1};
    bool has_struck = fh_object_cast(step, &way, &first);
    own->position = fh_point_offset(way.from, fh_scale(way.travel, first.hit.fraction));
    own->fuse -= step->seconds;
    if (has_struck || own->fuse <= 0) {
        explode(step, own->position);
        return false;
    }
    return true;
}

static const fh_object_type rocket_type = {"rocket", FH_TABLE(rocket, rocket_fields), .step = fly};

/* It goes the way that the pawn last moved. */
static void fire(fh_step *step) {
    const rocket_input *input = fh_step_block(step, &input_block);
    launcher *own = fh_step_block(step, &launcher_block);
    own->reload = fh_max(own->reload - fh_step_tick_seconds(step), 0);
    if (input->fire && own->reload == 0) {
        rocket made = {fh_point_offset(fh_step_position(step), fh_vec(0, 1, 0)),
                       fh_scale(fh_step_last_direction(step), 20), .fuse = 1};
        fh_step_spawn(step, &rocket_type, &made, &fired);
        own->reload = RELOAD_SECONDS;
    }
}

static const fh_adjuster rocketeer = {"rocketeer", .after = fire};

bool rocket_add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &input_block, error) &&
           fh_rules_add_state(rules, &launcher_block, error) &&
           fh_rules_add_event(rules, &fired, error) &&
           fh_rules_add_event(rules, &exploded, error) &&
           fh_rules_add_object(rules, &rocket_type, error) &&
           fh_rules_add_adjuster(rules, &rocketeer, error);
}

/* ---- On a client ---- */

/* An own rocket's blast is reported twice: when it is predicted, and when the server has ruled. */
void rocket_show_event(void *state, fh_client *client, const fh_event *event) {
    (void)client;
    blast_flashes *flashes = state;
    bool is_new = event->certainty == FH_EVENT_PREDICTED || event->certainty == FH_EVENT_FINAL;
    blast seen;
    if (is_new && fh_event_read(event, &exploded, &seen)) {
        unsigned at = flashes->count++ % MAX_FLASHES;
        flashes->shown[at].position = seen.position;
        flashes->shown[at].left = 1;
    }
}

void rocket_draw(blast_flashes *flashes, const fh_frame *frame) {
    for (int i = 0; i < frame->object_count; i++) {
        const fh_object *object = &frame->objects[i];
        if (object->type == &rocket_type) {
            fh_draw_instead_of(frame, object);
            fh_draw_sphere(frame, ((const rocket *)object->data)->position, 0.2F, 0xFF7A30FF);
        }
    }
    for (int i = 0; i < MAX_FLASHES; i++) {
        float left = flashes->shown[i].left =
            fh_max(flashes->shown[i].left - 4 * frame->elapsed, 0);
        if (left > 0) {
            fh_draw_sphere(frame, flashes->shown[i].position, BLAST_RADIUS * (1 - left * left),
                           0xFF7A3000 | (uint32_t)(left * 200));
        }
    }
}

/* It fires about once in five seconds. */
void rocket_bot(fh_test_player *player) {
    bool fires = fh_test_player_may_press(player) && fh_test_player_random(player) < 0.003F;
    (void)fh_test_player_input(player, &input_block, &(rocket_input){fires});
}
