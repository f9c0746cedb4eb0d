/* What a pawn and a rocket do, and the types that travel. Both ends run this. */
#include "arena.h"

#define SHARED(owner, member, type) FH_FIELD(owner, member, type), .flags = FH_FIELD_SHARED

/* AIMED has the client report what it drew, for the server to cast the shot against. */
static const fh_field trigger_fields[] = {
    {FH_FIELD(triggers, shoot, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED},
    {FH_FIELD(triggers, fire_rocket, FH_FIELD_PRESS)}};
const fh_block trigger_block = {"triggers", FH_TABLE(triggers, trigger_fields)};

/* Without FH_FIELD_SHARED, only the pawn's own player is sent a field. */
static const fh_field fighter_fields[] = {
    {FH_FIELD(fighter, health, FH_FIELD_INT), .max = FULL_HEALTH},
    {FH_FIELD(fighter, reload, FH_FIELD_FLOAT), .max = 1, .step = 0.001F}};
static const fighter unhurt = {FULL_HEALTH};
const fh_block fighter_block = {"fighter", FH_TABLE(fighter, fighter_fields), &unhurt};

static const fh_field medkit_fields[] = {{SHARED(medkit, position, FH_FIELD_POINT)}};
static const fh_field score_fields[] = {{SHARED(score, pawn, FH_FIELD_INT)},
                                        {SHARED(score, kills, FH_FIELD_INT)},
                                        {SHARED(score, medkits, FH_FIELD_INT)}};

const fh_object_type medkit_type = {"medkit", FH_TABLE(medkit, medkit_fields)};
const fh_object_type score_type = {"score", FH_TABLE(score, score_fields)};

static const fh_field tracer_fields[] = {{FH_FIELD(tracer, from, FH_FIELD_POINT)},
                                         {FH_FIELD(tracer, to, FH_FIELD_POINT)},
                                         {FH_FIELD(tracer, shooter, FH_FIELD_INT)}};

const fh_message_type chat = {"chat", .max_bytes = 60, .from_players = true};
const fh_message_type news = {"news", .max_bytes = NEWS_BYTES};
const fh_message_type tracer_type = {"tracer", FH_TABLE(tracer, tracer_fields), .unreliable = true};

static const fh_field blast_fields[] = {{FH_FIELD(blast, position, FH_FIELD_POINT)}};

const fh_event_type shot = {"shot"}, fired = {"fired"}, died = {"died"};
const fh_event_type exploded = {"exploded", .data = FH_TABLE(blast, blast_fields)};

static bool is_behind_cover(fh_object_step *step, fh_point from, fh_vec3 way) {
    fh_cast_hit first;
    return fh_object_cast(step, &(fh_cast){from, way, .layers = FH_ALL_LAYERS}, &first) &&
           !first.pawn;
}

/* It throws its owner too, unhurt, so a rocket at the floor makes a high jump. */
static void explode(fh_object_step *step, fh_point centre) {
    fh_capsule ball = {fh_point_offset(centre, fh_vec(0, -BLAST_RADIUS, 0)), BLAST_RADIUS};
    fh_touched_pawn caught[16];
    for (int i = fh_object_overlap(step, ball, caught, FH_COUNT(caught)); i-- > 0;) {
        fh_vec3 away = fh_between(centre, caught[i].capsule.position);
        away.y += caught[i].capsule.height / 2;
        if (is_behind_cover(step, centre, away)) {
            continue;
        }
        float force = fh_clamp(1.25F - fh_length(away) / BLAST_RADIUS, 0.2F, 1);
        fh_impulse push = {fh_scale(fh_unit(away), 10 * force), .add = true};
        wound taken = {(int32_t)(60 * force), (int32_t)step->owner};
        fh_object_order(step, caught[i].pawn, &(fh_order){&fh_effect_launch, .data = &push});
        if (caught[i].pawn != step->owner) {
            fh_object_order(step, caught[i].pawn, &(fh_order){&hurt, .data = &taken});
        }
    }
    fh_object_emit(step, &exploded, &(blast){centre});
}

/* Returns false to remove the rocket. */
static bool fly(fh_object_step *step, void *data) {
    rocket *own = data;
    fh_cast way = {own->position, fh_scale(own->velocity, step->seconds), .radius = 0.1F,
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

static const fh_field rocket_fields[] = {
    {SHARED(rocket, position, FH_FIELD_POINT), .shared_step = 0.01F},
    {FH_FIELD(rocket, velocity, FH_FIELD_VEC3), .min = -50, .max = 50, .step = 0.01F},
    {FH_FIELD(rocket, fuse, FH_FIELD_FLOAT), .max = 2, .step = 0.001F}};
const fh_object_type rocket_type = {"rocket", FH_TABLE(rocket, rocket_fields), .priority = 2,
                                    .step = fly};

/* Of a shot, the step only says that it went off, so the client can show it at once. What it hits
 * is up to the server. */
static void work_weapons(fh_step *step) {
    const triggers *pulled = fh_step_block(step, &trigger_block);
    fighter *own = fh_step_block(step, &fighter_block);
    own->reload = fh_max(own->reload - fh_step_tick_seconds(step), 0);
    if (own->reload == 0 && pulled->shoot) {
        own->reload = 0.2F;
        fh_step_emit(step, &shot, 0);
    } else if (own->reload == 0 && pulled->fire_rocket) {
        const fh_input *input = fh_step_input(step);
        fh_vec3 ahead = fh_vec(0, fh_sin(input->view_pitch), -fh_cos(input->view_pitch));
        rocket made = {fh_point_offset(fh_step_position(step), fh_vec(0, EYE_HEIGHT - 0.25F, 0)),
                       fh_scale(fh_turn(ahead, input->view_yaw), 22), .fuse = 2};
        own->reload = 0.7F;
        fh_step_spawn(step, &rocket_type, &made, &fired);
    }
}

static const fh_adjuster weapons = {"weapons", .before = work_weapons};

static void suffer(fh_step *step, const void *data) {
    const wound *taken = data;
    fighter *own = fh_step_block(step, &fighter_block);
    if (own->health > 0 && (own->health -= taken->damage) <= 0) {
        fh_step_emit(step, &died, taken->attacker);
    }
}

static const fh_field wound_fields[] = {{FH_FIELD(wound, damage, FH_FIELD_INT)},
                                        {FH_FIELD(wound, attacker, FH_FIELD_INT)}};
const fh_effect hurt = {"hurt", FH_TABLE(wound, wound_fields), suffer};

bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &trigger_block, error) &&
           fh_rules_add_state(rules, &fighter_block, error) &&
           fh_rules_add_event(rules, &shot, error) && fh_rules_add_event(rules, &fired, error) &&
           fh_rules_add_event(rules, &exploded, error) && fh_rules_add_event(rules, &died, error) &&
           fh_rules_add_adjuster(rules, &weapons, error) &&
           fh_rules_add_effect(rules, &hurt, error) &&
           fh_rules_add_object(rules, &medkit_type, error) &&
           fh_rules_add_object(rules, &rocket_type, error) &&
           fh_rules_add_object(rules, &score_type, error) &&
           fh_rules_add_message(rules, &chat, error) && fh_rules_add_message(rules, &news, error) &&
           fh_rules_add_message(rules, &tracer_type, error);
}

/* It meets the other pawns where the shooter saw them, not where they are by now. */
fh_cast ray_of_shot(const fh_aim *aim) {
    return (fh_cast){.from = fh_point_offset(aim->position, fh_vec(0, EYE_HEIGHT, 0)),
                     .travel = fh_scale(aim->direction, 100),
                     .layers = FH_ALL_LAYERS,
                     .aim = aim};
}
