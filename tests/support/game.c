#include "tests/support/game.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define SHARED(owner, member, type) FH_FIELD(owner, member, type), .flags = FH_FIELD_SHARED

static const fh_field toy_fields[] = {
    {SHARED(fh_toy, position, FH_FIELD_POINT), .shared_step = 0.01F},
    {SHARED(fh_toy, number, FH_FIELD_INT)},
    {SHARED(fh_toy, angle, FH_FIELD_ANGLE), .shared_step = 1},
    {SHARED(fh_toy, weight, FH_FIELD_FLOAT)},
    {FH_FIELD(fh_toy, secret, FH_FIELD_INT)}};
static const fh_field shared_fields[] = {{SHARED(fh_toy_number, number, FH_FIELD_INT)}};
static const fh_field number_fields[] = {{FH_FIELD(fh_toy_number, number, FH_FIELD_INT)}};
static const fh_field trigger_fields[] = {
    {FH_FIELD(fh_toy_trigger, press, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED},
    {FH_FIELD(fh_toy_trigger, held, FH_FIELD_BOOL), .flags = FH_FIELD_AIMED}};

#define NUMBER FH_TABLE(fh_toy_number, number_fields)

const fh_object_type fh_toy_ball = {"ball", FH_TABLE(fh_toy, toy_fields)};
const fh_object_type fh_toy_beacon = {"beacon", FH_TABLE(fh_toy, toy_fields), .priority = 4};
const fh_object_type fh_toy_tally = {"tally", FH_TABLE(fh_toy_number, shared_fields)};
const fh_message_type fh_toy_letter = {"letter", NUMBER, FH_MAX_MESSAGE_BYTES, false, true};
const fh_message_type fh_toy_shout = {"shout", NUMBER, FH_MAX_MESSAGE_BYTES, true, true};
const fh_message_type fh_toy_decree = {"decree", NUMBER, FH_MAX_MESSAGE_BYTES, false, false};
const fh_block fh_toy_trigger_block = {"trigger", FH_TABLE(fh_toy_trigger, trigger_fields)};
const fh_block fh_toy_secret_block = {"secret", NUMBER};
const fh_event_type fh_toy_fired = {"fired"};

static void set_secret(fh_step *step, const void *data) {
    *(fh_toy_number *)fh_step_block(step, &fh_toy_secret_block) = *(const fh_toy_number *)data;
}

const fh_effect fh_toy_set_secret = {"set_secret", NUMBER, set_secret};

static void fire(fh_step *step, fh_wish *wish) {
    (void)wish;
    fh_toy_trigger *trigger = fh_step_block(step, &fh_toy_trigger_block);
    if (trigger->press || trigger->held) {
        fh_step_emit(step, &fh_toy_fired, 0);
    }
    *trigger = (fh_toy_trigger){0};
}

static const fh_adjuster weapon = {"weapon", fire};

/* Each test is a process of its own, with one rig at a time. */
static fh_rules *rules;
static fh_heard heard[1 + FH_RIG_SEATS];

const fh_rules *fh_toy_rules(void) {
    if (rules) {
        return rules;
    }
    fh_error error;
    rules = fh_rules_create(&error);
    bool whole = fh_rules_add_object(rules, &fh_toy_ball, &error) &&
                 fh_rules_add_object(rules, &fh_toy_beacon, &error) &&
                 fh_rules_add_object(rules, &fh_toy_tally, &error) &&
                 fh_rules_add_message(rules, &fh_toy_letter, &error) &&
                 fh_rules_add_message(rules, &fh_toy_shout, &error) &&
                 fh_rules_add_message(rules, &fh_toy_decree, &error) &&
                 fh_rules_add_input(rules, &fh_toy_trigger_block, &error) &&
                 fh_rules_add_state(rules, &fh_toy_secret_block, &error) &&
                 fh_rules_add_event(rules, &fh_toy_fired, &error) &&
                 fh_rules_add_effect(rules, &fh_toy_set_secret, &error) &&
                 fh_rules_add_adjuster(rules, &weapon, &error);
    cr_assert(whole, "%s", error.message);
    return rules;
}

fh_heard *fh_heard_by(const fh_seat *seat) {
    return &heard[seat ? 1 + seat - seat->rig->seats : 0];
}

static void keep_message(fh_heard *log, const fh_rig *rig, const fh_message *message) {
    fh_heard_message kept = {message->type,         ((const fh_toy_number *)message->data)->number,
                             message->size,         .sender = message->sender,
                             .tick = message->tick, .at = fh_rig_now(rig)};
    (void)snprintf(kept.start, sizeof kept.start, "%s", message->bytes);
    if (!fh_list_push(&log->messages, &kept, NULL)) {
        abort();
    }
}

static void server_hears(void *user, fh_server *server, const fh_message *message) {
    (void)server;
    keep_message(fh_heard_by(NULL), user, message);
}

static void client_hears(void *user, fh_client *client, const fh_message *message) {
    (void)client;
    keep_message(fh_heard_by(user), ((const fh_seat *)user)->rig, message);
}

static void client_sees(void *user, fh_client *client, const fh_object *object,
                        fh_object_news news) {
    (void)client;
    fh_heard_object kept = {*object, news};
    kept.toy = object->type == &fh_toy_tally ? (fh_toy){0} : *(const fh_toy *)object->data;
    kept.object.data = NULL;
    if (!fh_list_push(&fh_heard_by(user)->objects, &kept, NULL)) {
        abort();
    }
}

fh_rig *fh_toy_rig(uint64_t seed) {
    fh_rig *rig = fh_rig_create(seed);
    rig->def.rules = fh_toy_rules();
    rig->def.on_message = server_hears;
    return rig;
}

fh_rig *fh_toy_hosting(const char *level) {
    fh_rig *rig = fh_toy_rig(1);
    fh_rig_start(rig, level);
    return rig;
}

fh_seat *fh_toy_seat(fh_rig *rig, const char *link) {
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.rules = fh_toy_rules();
    seat->def.connect_seconds = 60;
    seat->def.on_message = client_hears;
    seat->def.on_object = client_sees;
    return seat;
}

fh_seat *fh_toy_join(fh_rig *rig, const char *link) {
    fh_seat *seat = fh_toy_seat(rig, link);
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    return seat;
}

void fh_toy_destroy(fh_rig *rig) {
    fh_rig_destroy(rig);
    for (int i = 0; i < FH_COUNT(heard); i++) {
        free(heard[i].messages.items);
        free(heard[i].objects.items);
        heard[i] = (fh_heard){0};
    }
}

fh_object_id fh_toy_add(fh_rig *rig, const fh_object_type *type, const void *data,
                        fh_pawn_id owner) {
    fh_error error;
    fh_object_id id =
        fh_server_add_object(rig->server, &(fh_new_object){type, data, owner}, &error);
    if (!id) {
        cr_assert_fail("%s", error.message);
    }
    return id;
}

const fh_toy *fh_toy_drawn(const fh_seat *seat, fh_object_id id) {
    fh_object object;
    return fh_client_object(seat->client, id, &object) ? object.data : NULL;
}

int fh_toy_notices(const fh_seat *seat, fh_object_id id, fh_object_news news) {
    const fh_list *objects = &fh_heard_by(seat)->objects;
    int count = 0;
    for (int i = 0; i < objects->count; i++) {
        const fh_heard_object *notice = (const fh_heard_object *)objects->items + i;
        count += notice->object.id == id && notice->news == news;
    }
    return count;
}
