/* A first-person game in which a dart sticks where the player looks. Built as a shared object it
 * plays in the window. Its main plays it in one process with no sockets, as fast as it can. */
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>
#include <stdio.h>

#define EYE_HEIGHT 1.6F

typedef struct hands {
    bool throw_dart;
} hands;

typedef struct dart {
    fh_point at;
} dart;

static const fh_field hand_fields[] = {
    {FH_FIELD(hands, throw_dart, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED}};
static const fh_field dart_fields[] = {
    {FH_FIELD(dart, at, FH_FIELD_POINT), .flags = FH_FIELD_SHARED}};
static const fh_block hands_block = {"hands", FH_TABLE(hands, hand_fields)};
static const fh_object_type dart_type = {"dart", FH_TABLE(dart, dart_fields)};
static const fh_event_type threw = {"threw"};

static void throw_darts(fh_step *step) {
    if (((const hands *)fh_step_block(step, &hands_block))->throw_dart) {
        fh_step_emit(step, &threw, 0);
    }
}

static const fh_adjuster thrower = {"thrower", .before = throw_darts};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &hands_block, error) &&
           fh_rules_add_object(rules, &dart_type, error) &&
           fh_rules_add_event(rules, &threw, error) &&
           fh_rules_add_adjuster(rules, &thrower, error);
}

static void stick_dart(void *state, fh_server *server, const fh_event *event) {
    (void)state;
    fh_aim aim;
    fh_hit hit;
    if (event->type == &threw && fh_server_aim(server, event->pawn, event->tick, &aim, NULL) &&
        fh_world_ray(fh_server_world(server),
                     fh_point_offset(aim.position, fh_vec(0, EYE_HEIGHT, 0)),
                     fh_scale(aim.direction, 50), FH_ALL_LAYERS, &hit)) {
        (void)fh_server_add_object(server, &(fh_new_object){&dart_type, &(dart){hit.point}}, NULL);
    }
}

/* ---- In the window ---- */

typedef struct hud {
    int thrown;
} hud;

static void count_throws(void *state, fh_client *client, const fh_event *event) {
    (void)client;
    bool is_certain = event->certainty == FH_EVENT_FINAL || event->certainty == FH_EVENT_CONFIRMED;
    ((hud *)state)->thrown += event->type == &threw && is_certain;
}

static const fh_binding bindings[] = {
    {"MouseLeft", "throw_dart", "throw"},
    {"PadRT", "throw_dart"},
};

static void draw(void *state, const fh_frame *frame) {
    for (int i = 0; i < frame->object_count; i++) {
        const fh_object *object = &frame->objects[i];
        if (object->type == &dart_type) {
            fh_draw_instead_of(frame, object);
            fh_draw_sphere(frame, ((const dart *)object->data)->at, 0.1F, 0xFF5F56FF);
        }
    }
    char text[32];
    (void)snprintf(text, sizeof text, "%d thrown", ((const hud *)state)->thrown);
    fh_draw_text(frame, frame->width / 2, 40, 24, FH_ALIGN_CENTRE, text, 0xFFFFFFFF);
    fh_draw_rectangle(frame, frame->width / 2 - 2, frame->height / 2 - 2, 4, 4, 0xFFFFFFFF);
}

const fh_game foothold_game = {
    FH_GAME("darts", "1"),
    .add_types = add_types,
    .server_event = stick_dart,
    .client_size = sizeof(hud),
    .client_event = count_throws,
    .bindings = bindings,
    .binding_count = FH_COUNT(bindings),
    .camera = FH_CAMERA_FIRST,
    .eye_height = EYE_HEIGHT,
    .draw = draw,
};

/* ---- In one process ---- */

/* Throws at the floor after one second and after two. Returns how many darts the client sees. */
static int play(fh_server *server, fh_client *client) {
    for (int frame = 1; frame < 3 * 60; frame++) {
        fh_client_input(client, &(fh_input){.view_pitch = -45});
        fh_client_input_block(client, &hands_block, &(hands){frame % 60 == 0});
        double now = frame / 60.0;
        fh_client_update(client, now);
        fh_server_update(server, now);
    }
    fh_object darts[8];
    return fh_client_objects(client, &dart_type, darts, FH_COUNT(darts));
}

int main(void) {
    fh_error error = {0};
    fh_rules *rules = fh_game_rules(&foothold_game, &error);
    fh_transport *local = fh_local_transport_create(&error);
    fh_server_def server_def = fh_server_defaults();
    fh_client_def client_def = fh_client_defaults();
    server_def.transport = client_def.transport = local;
    server_def.rules = client_def.rules = rules;
    fh_server *server = local && rules ? fh_server_create(&server_def, &error) : NULL;
    fh_client *client = server ? fh_client_create(&client_def, &error) : NULL;
    int darts = client ? play(server, client) : 0;
    if (client) {
        printf("%d darts are in the floor\n", darts);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fh_client_destroy(client);
    fh_server_destroy(server);
    fh_local_transport_destroy(local);
    fh_rules_destroy(rules);
    return darts == 2 ? 0 : 1;
}
