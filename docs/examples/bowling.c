/* A game whose server sets up pins and bowls a ball at them, and whose client hears them fall. Its
 * main plays it in one process with no sockets, as fast as it can. */
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>
#include <stdio.h>

enum { PINS = 6 };

typedef struct alley {
    fh_body_id ball;
    fh_error trouble;
} alley;

static void set_up_pins(void *state, fh_server *server) {
    alley *game = state;
    fh_body_def pin = fh_body_defaults(FH_SHAPE_BOX);
    pin.shape = (fh_shape_def){FH_SHAPE_BOX, .size = {0.2, 0.8, 0.2}};
    pin.mass = 1.5;
    for (int row = 0, count = 0; count < PINS; row++) {
        for (int place = 0; place <= row; place++, count++) {
            pin.shape.position[0] = 2 + 0.4 * place - 0.2 * row;
            pin.shape.position[1] = 0.4;
            pin.shape.position[2] = -4 - 0.35 * row;
            fh_world_add_body(fh_server_world(server), 0, &pin, &game->trouble);
        }
    }
}

static void bowl(void *state, fh_server *server, fh_tick tick) {
    alley *game = state;
    fh_world *world = fh_server_world(server);
    if (!game->ball && tick >= (fh_tick)fh_world_tick_rate(world)) {
        fh_body_def ball = fh_body_defaults(FH_SHAPE_SPHERE);
        ball.shape = (fh_shape_def){FH_SHAPE_SPHERE, {2, 0.3, 2}, .radius = 0.3};
        ball.velocity[2] = -9;
        ball.mass = 7;
        game->ball =
            fh_world_add_body(world, fh_server_safe_tick(server, 0), &ball, &game->trouble);
    }
}

static void hear(void *state, fh_client *client, const fh_event *event) {
    (void)state, (void)client;
    bool is_new = event->certainty == FH_EVENT_PREDICTED || event->certainty == FH_EVENT_FINAL;
    fh_body_impact impact;
    if (is_new && fh_event_read(event, &fh_event_body_impact, &impact) &&
        fh_body_of_solid(impact.solid)) {
        printf("body %d strikes body %d at %.1f m/s\n", impact.body, fh_body_of_solid(impact.solid),
               (double)impact.speed);
    }
}

const fh_game foothold_game = {
    FH_GAME("bowling", "1"), .server_size = sizeof(alley), .server_level = set_up_pins,
    .server_tick = bowl,     .client_event = hear,
};

/* ---- In one process ---- */

static fh_level *create_lane(fh_error *error) {
    fh_solid_def floor = fh_solid_defaults(FH_SHAPE_BOX);
    floor.shape = (fh_shape_def){FH_SHAPE_BOX, {0, -0.5, 0}, .size = {20, 1, 100}};
    fh_level_def def = fh_level_defaults();
    def.solids = &floor;
    def.solid_count = 1;
    def.spawns = &(fh_place_def){0};
    def.spawn_count = 1;
    return fh_level_create(&def, error);
}

/* Returns how many pins the client sees lying after four seconds. */
static int play(fh_server *server, fh_client *client) {
    for (int frame = 1; frame < 4 * 60; frame++) {
        fh_client_update(client, frame / 60.0);
        fh_server_update(server, frame / 60.0);
    }
    const fh_world *world = fh_client_world(client);
    int fallen = 0;
    fh_body_info pin;
    for (fh_body_id id = 1; world && id <= PINS; id++) {
        fallen +=
            fh_world_body(world, id, &pin) && fh_rotate(pin.rotation, fh_vec(0, 1, 0)).y < 0.5F;
    }
    return fallen;
}

int main(void) {
    fh_error error = {0};
    fh_rules *rules = fh_game_rules(&foothold_game, &error);
    fh_level *lane = create_lane(&error);
    fh_transport *local = fh_local_transport_create(&error);
    fh_server_def server_def = fh_server_defaults();
    fh_client_def client_def = fh_client_defaults();
    server_def.transport = client_def.transport = local;
    server_def.rules = client_def.rules = rules;
    server_def.level = lane;
    fh_server *server = local && rules && lane ? fh_server_create(&server_def, &error) : NULL;
    fh_client *client = server ? fh_client_create(&client_def, &error) : NULL;
    int fallen = client ? play(server, client) : 0;
    if (client) {
        printf("%d of %d pins are down\n", fallen, PINS);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fh_client_destroy(client);
    fh_server_destroy(server);
    fh_local_transport_destroy(local);
    fh_level_destroy(lane);
    fh_rules_destroy(rules);
    return fallen > 0 ? 0 : 1;
}
