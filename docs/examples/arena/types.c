/* What a pawn does, and the types that travel. Both ends run this. */
#include "arena.h"

#define SHARED(owner, member, type) FH_FIELD(owner, member, type), .flags = FH_FIELD_SHARED

/* AIMED has the client report what it drew, for the server to cast the shot against. */
static const fh_field trigger_fields[] = {
    {FH_FIELD(triggers, shoot, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED},
    {FH_FIELD(triggers, throw_bolt, FH_FIELD_PRESS)}};
const fh_block trigger_block = {"triggers", FH_TABLE(triggers, trigger_fields)};

/* Without FH_FIELD_SHARED, only the pawn's own player is sent a field. */
static const fh_field fighter_fields[] = {
    {FH_FIELD(fighter, health, FH_FIELD_INT), .max = FULL_HEALTH},
    {FH_FIELD(fighter, reload, FH_FIELD_FLOAT), .max = 1, .step = 0.001F}};
static const fighter unhurt = {FULL_HEALTH};
const fh_block fighter_block = {"fighter", FH_TABLE(fighter, fighter_fields), &unhurt};

static const fh_field medkit_fields[] = {{SHARED(medkit, position, FH_FIELD_POINT)}};
static const fh_field bolt_fields[] = {
    {SHARED(bolt, position, FH_FIELD_POINT), .shared_step = 0.01F},
    {FH_FIELD(bolt, velocity, FH_FIELD_VEC3), .min = -50, .max = 50, .step = 0.01F}};
static const fh_field score_fields[] = {{SHARED(score, pawn, FH_FIELD_INT)},
                                        {SHARED(score, kills, FH_FIELD_INT)},
                                        {SHARED(score, medkits, FH_FIELD_INT)}};

const fh_object_type medkit_type = {"medkit", FH_TABLE(medkit, medkit_fields)};
const fh_object_type bolt_type = {"bolt", FH_TABLE(bolt, bolt_fields), .priority = 2};
const fh_object_type score_type = {"score", FH_TABLE(score, score_fields)};

static const fh_field tracer_fields[] = {{FH_FIELD(tracer, from, FH_FIELD_POINT)},
                                         {FH_FIELD(tracer, to, FH_FIELD_POINT)},
                                         {FH_FIELD(tracer, shooter, FH_FIELD_INT)}};

const fh_message_type chat = {"chat", .max_bytes = 60, .from_players = true};
const fh_message_type news = {"news", .max_bytes = NEWS_BYTES};
const fh_message_type tracer_type = {"tracer", FH_TABLE(tracer, tracer_fields), .unreliable = true};

const fh_event_type shot = {"shot"}, died = {"died"};
const fh_event_type thrown = {"thrown", .owner_only = true, .data = FH_TABLE(bolt, bolt_fields)};

/* The step only says that a weapon went off, so the client can show it at once. What it hits is up
 * to the server. */
static void work_weapons(fh_step *step) {
    const triggers *pulled = fh_step_block(step, &trigger_block);
    fighter *own = fh_step_block(step, &fighter_block);
    own->reload = fh_max(own->reload - fh_step_tick_seconds(step), 0);
    if (own->reload == 0 && pulled->shoot) {
        own->reload = 0.2F;
        fh_step_emit(step, &shot, 0);
    } else if (own->reload == 0 && pulled->throw_bolt) {
        const fh_input *input = fh_step_input(step);
        fh_vec3 ahead = fh_vec(0, fh_sin(input->view_pitch), -fh_cos(input->view_pitch));
        bolt flying = {fh_point_offset(fh_step_position(step), fh_vec(0, EYE_HEIGHT - 0.2F, 0)),
                       fh_scale(fh_turn(ahead, input->view_yaw), 18)};
        own->reload = 0.6F;
        fh_step_emit_data(step, &thrown, &flying);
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
           fh_rules_add_event(rules, &shot, error) && fh_rules_add_event(rules, &thrown, error) &&
           fh_rules_add_event(rules, &died, error) &&
           fh_rules_add_adjuster(rules, &weapons, error) &&
           fh_rules_add_effect(rules, &hurt, error) &&
           fh_rules_add_object(rules, &medkit_type, error) &&
           fh_rules_add_object(rules, &bolt_type, error) &&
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

fh_cast fall(bolt *flying, fh_pawn_id thrower, float seconds) {
    flying->velocity.y -= 5 * seconds;
    return (fh_cast){flying->position, fh_scale(flying->velocity, seconds), .radius = 0.1F,
                     .layers = FH_ALL_LAYERS, .ignore = thrower};
}
