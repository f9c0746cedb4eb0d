/* A bot. It fires at the nearest pawn, and runs for the medkit by way of the door. */
#include "arena.h"

/* The way to the nearest pawn that the client draws, or zero. */
static fh_vec3 find_target(fh_client *client, const fh_pawn *own) {
    fh_pawn drawn[MAX_PLAYERS];
    fh_vec3 nearest = {0};
    for (int i = fh_client_view(client, drawn, MAX_PLAYERS); i-- > 0;) {
        fh_vec3 way = fh_between(own->position, drawn[i].position);
        if (!drawn[i].is_local && (fh_is_zero(nearest) || fh_length(way) < fh_length(nearest))) {
            nearest = way;
        }
    }
    return nearest;
}

void play(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)state;
    fh_client *client = fh_test_player_client(player);
    float roll = fh_test_player_may_press(player) ? fh_test_player_random(player) : 1;
    fh_test_player_input(player, &trigger_block,
                         &(triggers){roll < 0.012F, roll >= 0.012F && roll < 0.02F});
    if (!client) {
        return;
    }

    fh_vec3 way = fh_turn(input->move, input->view_yaw);
    bool is_in_line = fabs(fh_metres(pawn->position.x)) < 1.6;
    fh_point door = fh_point_at(0, 0, -5);
    fh_object kit;
    if (fh_client_objects(client, &medkit_type, &kit, 1) == 1) {
        fh_point goal = is_in_line ? ((const medkit *)kit.data)->position : door;
        way = fh_limit(fh_flat(fh_between(pawn->position, goal)), 1);
        input->dash = false;
        if (roll >= 0.02F && roll < 0.021F) {
            fh_client_send(client, &(fh_message){&chat, NULL, "Mine!", 5}, NULL);
        }
    } else if (fh_metres(pawn->position.z) < -7) {
        way = fh_unit(fh_flat(fh_between(pawn->position, door)));
    }

    fh_vec3 sight = find_target(client, pawn);
    if (!fh_is_zero(sight)) {
        input->view_yaw = fh_yaw_of(sight);
        input->view_pitch = fh_atan2(sight.y - 0.4F, fh_length(fh_flat(sight)));
    }
    input->move = fh_turn(way, -input->view_yaw);
    input->face = true;
    input->face_yaw = input->view_yaw;
}
