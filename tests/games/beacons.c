/* A game for the window. Players place beacons where they look, which it draws; it leaves a crate
 * for the window to draw. */
#include <foothold/bot.h>
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/parts.h>
#include <foothold/program.h>
#include <stdio.h>

enum { RED, GREEN, MOST_BEACONS = 32 };

typedef struct buttons {
    bool place;
    int32_t color;
} buttons;

typedef struct beacon {
    fh_point at;
    int32_t color;
} beacon;

static const char *const colors[] = {"red", "green", NULL};
static const fh_field button_fields[] = {
    {FH_FIELD(buttons, place, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED},
    {FH_FIELD(buttons, color, FH_FIELD_CHOICE), .choices = colors}};
static const fh_field beacon_fields[] = {
    {FH_FIELD(beacon, at, FH_FIELD_POINT), .flags = FH_FIELD_SHARED},
    {FH_FIELD(beacon, color, FH_FIELD_CHOICE), .flags = FH_FIELD_SHARED, .choices = colors}};

static const fh_block button_block = {"buttons", FH_TABLE(buttons, button_fields)};
static const fh_event_type placed = {"placed"};
static const fh_object_type beacon_type = {"beacon", FH_TABLE(beacon, beacon_fields)};
static const fh_object_type crate_type = {"crate", FH_TABLE(beacon, beacon_fields)};

static void place(fh_step *step) {
    const buttons *pressed = fh_step_block(step, &button_block);
    if (pressed->place) {
        fh_step_emit(step, &placed, pressed->color);
    }
}

static const fh_adjuster placer = {"placer", .before = place};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &button_block, error) &&
           fh_rules_add_event(rules, &placed, error) &&
           fh_rules_add_adjuster(rules, &placer, error) &&
           fh_rules_add_object(rules, &beacon_type, error) &&
           fh_rules_add_object(rules, &crate_type, error);
}

/* ---- The server ---- */

typedef struct referee {
    int beacons[2], joins, ordered;
    float view_yaw;
} referee;

static void add_crate(void *state, fh_server *server) {
    (void)state;
    fh_place spawn = fh_world_spawn(fh_server_world(server), 0);
    beacon crate = {fh_point_offset(spawn.position, fh_turn(fh_vec(1.5F, 1.5F, -4), spawn.yaw))};
    (void)fh_server_add_object(server, &(fh_new_object){&crate_type, &crate}, NULL);
}

static void count_joins(void *state, const fh_player_notice *notice) {
    ((referee *)state)->joins += notice->presence == FH_PLAYER_JOINED;
}

static void add_beacon(void *state, fh_server *server, const fh_event *event) {
    referee *self = state;
    fh_aim aim;
    self->ordered += event->type == &fh_event_launch;
    if (event->type != &placed || !fh_server_aim(server, event->pawn, event->tick, &aim, NULL)) {
        return;
    }
    fh_point eye = fh_point_offset(aim.position, fh_vec(0, 1.5F, 0));
    beacon added = {fh_point_offset(eye, fh_scale(aim.direction, 4)), event->value};
    self->view_yaw = aim.view_yaw;
    if (++self->beacons[event->value] <= MOST_BEACONS) {
        (void)fh_server_add_object(server, &(fh_new_object){&beacon_type, &added}, NULL);
    }
}

#define READER(name, member)                                                                       \
    static double name(void *state, fh_server *server) {                                           \
        (void)server;                                                                              \
        return (double)((const referee *)state)->member;                                           \
    }
READER(read_red, beacons[RED])
READER(read_green, beacons[GREEN])
READER(read_joins, joins)
READER(read_ordered, ordered)
READER(read_view_yaw, view_yaw)

static const fh_game_metric metrics[] = {{"red", NULL, read_red},
                                         {"green", NULL, read_green},
                                         {"joins", NULL, read_joins},
                                         {"ordered", NULL, read_ordered},
                                         {"view_yaw", NULL, read_view_yaw}};

/* ---- A client ---- */

typedef struct screen {
    int placed, beacons;
    bool has_ordered;
} screen;

static void see_event(void *state, fh_client *client, const fh_event *event) {
    (void)client;
    ((screen *)state)->placed += event->type == &placed && (event->certainty == FH_EVENT_FINAL ||
                                                            event->certainty == FH_EVENT_CONFIRMED);
}

static void see_object(void *state, fh_client *client, const fh_object *object,
                       fh_object_news news) {
    (void)client;
    if (object->type == &beacon_type) {
        ((screen *)state)->beacons += news == FH_OBJECT_APPEARED ? 1 : -1;
        (void)fprintf(stderr, "%d beacons\n", ((screen *)state)->beacons);
    }
}

/* Each bot has itself launched once, if the server is at hand. */
static void play(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)pawn, (void)input;
    screen *self = state;
    bool places = fh_test_player_may_press(player) && fh_test_player_random(player) < 0.05F;
    (void)fh_test_player_input(player, &button_block, &(buttons){places, GREEN});
    if (!self->has_ordered) {
        fh_order launch = {.effect = &fh_effect_launch, .data = &(fh_impulse){{0, 3, 0}}};
        self->has_ordered = fh_test_player_order(player, &launch, false, NULL) != 0;
    }
}

/* The bar at the right edge is blue, and turns magenta once anybody has placed a beacon. */
static void draw(void *state, const fh_frame *frame) {
    const screen *self = state;
    for (int i = 0; i < frame->object_count; i++) {
        const beacon *seen = frame->objects[i].data;
        if (frame->objects[i].type == &beacon_type) {
            fh_point foot = fh_point_offset(seen->at, fh_vec(0, -1.5F, 0));
            fh_draw_instead_of(frame, &frame->objects[i]);
            fh_draw_sphere(frame, seen->at, 0.3F, seen->color == RED ? 0xFF0000FF : 0x00FF00FF);
            fh_draw_capsule(frame, foot, seen->at, 0.05F, 0x404040FF);
            fh_draw_box(frame, foot, fh_vec(1, 0.6F, 0.5F), (float)frame->seconds * 40, 0xFFFFFF60);
            fh_draw_line(frame, foot, frame->followed->position, 0xFFFFFFFF);
            fh_draw_label(frame, fh_point_offset(seen->at, fh_vec(0, 0.6F, 0)), colors[seen->color],
                          0xFFFFFFFF);
        }
    }
    for (int i = 0; i < frame->pawn_count; i++) {
        if (&frame->pawns[i] != frame->followed) {
            fh_draw_pawn_color(frame, frame->pawns[i].id, 0x8040FFFF);
        }
    }
    char text[64];
    (void)snprintf(text, sizeof text, "%d placed, %d in view", self->placed, self->beacons);
    fh_draw_text(frame, frame->width / 2, 28, 24, FH_ALIGN_CENTRE, text, 0xFFFFFFFF);
    fh_draw_rectangle(frame, frame->width - 20, frame->height / 2 - 50, 20, 100,
                      self->placed > 0 ? 0xFF00FFFF : 0x0000FFFF);
    /* None of these may do harm. */
    fh_draw_text(frame, NAN, 1e30F, NAN, FH_ALIGN_LEFT, NULL, 0xFFFFFFFF);
    fh_draw_text(frame, -1e4F, 0, 1e9F, FH_ALIGN_LEFT, "\xFF%s", 0xFFFFFFFF);
    fh_draw_sphere(frame, frame->eye, NAN, 0xFFFFFFFF);
    fh_draw_pawn_color(frame, 0, 0);
}

static const fh_binding bindings[] = {
    {"MouseLeft", "place", "place a beacon"},
    {"F", "place"},
    {"PadRT", "place"},
    {"1", "color", "red", RED, .stays = true},
    {"2", "buttons.color", "green", GREEN, .stays = true},
    {"MouseRight", "jump", "jump"},
};

const fh_game foothold_game = {
    FH_GAME("beacons", "1"),
    .add_types = add_types,
    .server_size = sizeof(referee),
    .server_level = add_crate,
    .server_player = count_joins,
    .server_event = add_beacon,
    .metrics = metrics,
    .metric_count = FH_COUNT(metrics),
    .client_size = sizeof(screen),
    .client_event = see_event,
    .client_object = see_object,
    .bot = play,
    .bindings = bindings,
    .binding_count = FH_COUNT(bindings),
    .camera = FH_CAMERA_FIRST,
    .eye_height = 1.5F,
    .draw = draw,
};
