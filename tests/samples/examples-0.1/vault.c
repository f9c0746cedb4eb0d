/* A vault: root motion that the client predicts, warped to whatever lies beyond the obstacle. Then
 * a knock-back that the server schedules far enough ahead to correct nobody. */
#include <foothold/client.h>
#include <foothold/mover.h>
#include <foothold/server.h>
#include <stdio.h>

/* The root bone of the animation, exported as offsets with -Z forward. It covers 2 m. */
static const fh_vec3 root_samples[] = {{0, 0, 0},        {0, 0.7F, -0.15F}, {0, 1.15F, -0.5F},
                                       {0, 1.2F, -1.0F}, {0, 1.15F, -1.5F}, {0, 0.7F, -1.85F},
                                       {0, 0, -2.0F}};
static const fh_curve vault_curve = {"vault", root_samples, NULL, FH_COUNT(root_samples)};

/* The ground a metre beyond a low wall that is just ahead. */
static bool find_landing(fh_step *step, fh_point *landing) {
    fh_vec3 ahead = fh_step_last_direction(step);
    fh_point knee = fh_point_offset(fh_step_position(step), fh_vec(0, 0.5F, 0));
    fh_hit wall;
    fh_hit ground;
    if (!fh_step_ray(step, knee, ahead, FH_ALL_LAYERS, &wall)) {
        return false;
    }
    fh_point beyond = fh_point_offset(wall.point, fh_add_scaled(fh_vec(0, 1, 0), ahead, 1.4F));
    if (!fh_step_ray(step, beyond, fh_vec(0, -2.5F, 0), FH_ALL_LAYERS, &ground)) {
        return false;
    }
    *landing = ground.point;
    return true;
}

static bool wants_vault(fh_step *step, const fh_wish *wish) {
    (void)wish;
    fh_point landing;
    return fh_step_input(step)->jump && find_landing(step, &landing);
}

static void start_vault(fh_step *step) {
    fh_root_motion motion = {.curve = &vault_curve, .warp = true};
    find_landing(step, &motion.target);
    const fh_order order = {
        .move = &fh_move_root_motion, .data = &motion, .duration = 0.6F, .finish = FH_FINISH_SET};
    fh_step_input(step)->jump = false;
    fh_step_order(step, &order);
}

/* A mode's own transitions come before the global ones, so this wins over jump and mantle. */
static const fh_transition vault = {
    .name = "vault", .from = &fh_mode_walking, .test = wants_vault, .trigger = start_vault};

static bool knock_back(fh_server *server, fh_pawn_id pawn, fh_error *error) {
    const fh_linear blow = {{8, 3, 0}};
    const fh_order order = {.move = &fh_move_launch,
                            .data = &blow,
                            .duration = 0.25F,
                            .finish = FH_FINISH_CLAMP,
                            .finish_speed = 1};
    return fh_server_order(server, pawn, fh_server_safe_tick(server, pawn), &order, error) != 0;
}

/* ---- Trying both over loopback, on a clock of our own ---- */

static fh_level *create_yard(fh_error *error) {
    fh_solid_def solids[] = {fh_solid_defaults(FH_SHAPE_BOX), fh_solid_defaults(FH_SHAPE_BOX)};
    const fh_shape_def ground = {.position = {0, -0.5, 0}, .size = {40, 1, 40}};
    const fh_shape_def fence = {.position = {0, 0.5, -1.1}, .size = {6, 1, 0.4}};
    const fh_place_def spawn = {.yaw = 0};
    solids[0].shape = ground;
    solids[1].shape = fence;
    fh_level_def def = fh_level_defaults();
    def.solids = solids;
    def.solid_count = FH_COUNT(solids);
    def.spawns = &spawn;
    def.spawn_count = 1;
    return fh_level_create(&def, error);
}

static bool play(fh_server *server, fh_client *client, fh_error *error) {
    int played = 0;
    for (int frame = 0; frame < 6000 && played < 360; frame++) {
        played += fh_client_state(client).phase == FH_CLIENT_PLAYING;
        const fh_input input = {.jump = played == 120};
        fh_client_input(client, &input);
        fh_client_update(client, frame / 60.0);
        fh_server_wait(server, 0.001);
        fh_server_update(server, frame / 60.0);
        fh_client_wait(client, 0.001);
        if (played == 200 && !knock_back(server, fh_client_state(client).pawn, error)) {
            return false;
        }
    }
    fh_pawn pawn;
    if (!fh_client_pawn(client, &pawn)) {
        return false;
    }
    int corrections = (int)fh_client_statistics(client).corrections;
    printf("Ended at (%.2f, %.2f), after %d corrections.\n", fh_metres(pawn.position.x),
           fh_metres(pawn.position.z), corrections);
    return corrections == 0 && fh_metres(pawn.position.x) > 2 &&
           fabs(fh_metres(pawn.position.z) + 2.3) < 0.01;
}

int main(void) {
    fh_error error = {FH_ERROR_CHECK, "the vault or the knock-back went wrong"};
    fh_rules *rules = fh_rules_create(&error);
    fh_level *level = create_yard(&error);
    bool is_ready = rules && level && fh_rules_add_curve(rules, &vault_curve, &error) &&
                    fh_rules_add_transition(rules, &vault, &error);

    fh_server_def hosting = fh_server_defaults();
    hosting.port = 0;
    hosting.level = level;
    hosting.rules = rules;
    fh_server *server = is_ready ? fh_server_create(&hosting, &error) : NULL;

    fh_client_def joining = fh_client_defaults();
    joining.address = server ? fh_server_address(server) : NULL;
    joining.rules = rules;
    fh_client *client = server ? fh_client_create(&joining, &error) : NULL;

    bool has_passed = client && play(server, client, &error);
    if (!has_passed) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fh_client_destroy(client);
    fh_server_destroy(server);
    fh_level_destroy(level);
    fh_rules_destroy(rules);
    return has_passed ? 0 : 1;
}
