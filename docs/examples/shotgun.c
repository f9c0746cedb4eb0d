/* A shotgun for two teams: a cooldown, an event with a place, a team that outlasts a respawn, and
 * eight pellets that both ends cast. Bots try it in the sync test and the soak. */
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>
#include <foothold/test.h>
#include <stdio.h>

enum { PELLETS = 8, FULL_HEALTH = 100 };

/* ---- On both ends ---- */

typedef struct trigger {
    bool fire;
} trigger;

static const fh_field trigger_fields[] = {
    {FH_FIELD(trigger, fire, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED}};
static const fh_block trigger_block = {"trigger", FH_TABLE(trigger, trigger_fields)};

typedef struct soldier {
    int32_t team, damage, reload_ticks;
} soldier;

static const fh_field soldier_fields[] = {
    {FH_FIELD(soldier, team, FH_FIELD_INT), .max = 2, .flags = FH_FIELD_SHARED | FH_FIELD_LASTING},
    {FH_FIELD(soldier, damage, FH_FIELD_INT), .max = FULL_HEALTH},
    {FH_FIELD(soldier, reload_ticks, FH_FIELD_INT), .max = 255}};
static const fh_block soldier_block = {"soldier", FH_TABLE(soldier, soldier_fields)};

typedef struct blast {
    fh_point place;
    float twist; /* of the pattern of pellets */
} blast;

static const fh_field blast_fields[] = {{FH_FIELD(blast, place, FH_FIELD_POINT)},
                                        {FH_FIELD(blast, twist, FH_FIELD_ANGLE)}};
static const fh_event_type fired = {"fired", .data = FH_TABLE(blast, blast_fields)};
static const fh_event_type died = {"died"};

static void work_gun(fh_step *step) {
    soldier *own = fh_step_block(step, &soldier_block);
    const trigger *pulled = fh_step_block(step, &trigger_block);
    if (own->reload_ticks > 0) {
        own->reload_ticks--;
    } else if (pulled->fire) {
        own->reload_ticks = (int32_t)(0.8F / fh_step_tick_seconds(step));
        fh_step_emit_data(step, &fired,
                          &(blast){fh_step_position(step), fh_step_random(step) * 360});
    }
}

static const fh_adjuster gun = {"gun", .before = work_gun};

static void take_pellet(fh_step *step, const void *data) {
    (void)data;
    soldier *own = fh_step_block(step, &soldier_block);
    if (own->damage < FULL_HEALTH && (own->damage += 10) == FULL_HEALTH) {
        fh_step_emit(step, &died, 0);
    }
}

static const fh_effect pellet = {"pellet", .apply = take_pellet};

static void take_side(fh_step *step, const void *data) {
    ((soldier *)fh_step_block(step, &soldier_block))->team = ((const soldier *)data)->team;
}

static const fh_field side_fields[] = {{FH_FIELD(soldier, team, FH_FIELD_INT), .max = 2}};
static const fh_effect enlist = {"enlist", FH_TABLE(soldier, side_fields), take_side};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &trigger_block, error) &&
           fh_rules_add_state(rules, &soldier_block, error) &&
           fh_rules_add_event(rules, &fired, error) && fh_rules_add_event(rules, &died, error) &&
           fh_rules_add_adjuster(rules, &gun, error) &&
           fh_rules_add_effect(rules, &pellet, error) && fh_rules_add_effect(rules, &enlist, error);
}

static fh_cast pellet_ray(const fh_aim *aim, const blast *shot, int index) {
    float around = shot->twist + 360.0F * (float)index / PELLETS;
    float yaw = aim->view_yaw + fh_cos(around), pitch = aim->view_pitch + fh_sin(around);
    fh_vec3 direction = fh_turn(fh_vec(0, fh_sin(pitch), -fh_cos(pitch)), yaw);
    return (fh_cast){fh_point_offset(aim->position, fh_vec(0, 1.2F, 0)), fh_scale(direction, 40),
                     .layers = FH_ALL_LAYERS, .aim = aim};
}

static int32_t team_of(const fh_pawn *pawn) {
    soldier read = {0};
    fh_pawn_read(pawn, &soldier_block, &read);
    return read.team;
}

/* ---- On the server ---- */

typedef struct referee {
    int players, hits;
    fh_error trouble; /* the last call that failed */
} referee;

static void greet(void *state, const fh_player_notice *notice) {
    referee *game = state;
    if (notice->presence == FH_PLAYER_JOINED) {
        const fh_order order = {&enlist, .data = &(soldier){.team = 1 + game->players++ % 2}};
        fh_server_order(notice->server, notice->pawn, 0, &order, &game->trouble);
    }
}

static void rule_on_event(void *state, fh_server *server, const fh_event *event) {
    referee *game = state;
    blast shot;
    fh_aim aim;
    if (fh_event_read(event, &fired, &shot) &&
        fh_server_aim(server, event->pawn, event->tick, &aim, NULL)) {
        for (int i = 0; i < PELLETS; i++) {
            fh_cast ray = pellet_ray(&aim, &shot, i);
            fh_cast_hit first;
            if (fh_server_cast(server, &ray, &first) && first.pawn) {
                game->hits++;
                fh_server_order(server, first.pawn, 0, &(fh_order){&pellet}, &game->trouble);
            }
        }
    } else if (event->type == &died) {
        fh_place place = fh_world_spawn(fh_server_world(server), event->pawn);
        fh_server_respawn(server, event->pawn, fh_server_safe_tick(server, event->pawn),
                          place.position, place.yaw, &game->trouble);
    }
}

/* ---- On a client: hits are shown at once ---- */

typedef struct screen {
    int hit_markers;
} screen;

static void show_event(void *state, fh_client *client, const fh_event *event) {
    screen *own = state;
    blast shot;
    fh_aim aim;
    if (event->certainty == FH_EVENT_PREDICTED && fh_event_read(event, &fired, &shot) &&
        fh_client_aim(client, event->tick, &aim)) {
        for (int i = 0; i < PELLETS; i++) {
            fh_cast ray = pellet_ray(&aim, &shot, i);
            fh_cast_hit first;
            own->hit_markers += fh_client_cast(client, &ray, &first) && first.pawn;
        }
    }
}

/* ---- The test ---- */

static void hunt(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)state;
    fh_client *client = fh_test_player_client(player);
    fh_pawn seen[8];
    for (int i = client ? fh_client_view(client, seen, FH_COUNT(seen)) : 0; i-- > 0;) {
        if (team_of(&seen[i]) != team_of(pawn)) {
            fh_vec3 line = fh_between(pawn->position, seen[i].position);
            *input = (fh_input){.move = {0.5F, 0, fh_length(line) > 5 ? -0.8F : 0.8F},
                                .view_yaw = fh_yaw_of(line),
                                .view_pitch = fh_atan2(line.y, fh_length(fh_flat(line)))};
        }
    }
    const trigger finger = {fh_test_player_may_press(player) &&
                            fh_test_player_random(player) < 0.1F};
    fh_test_player_input(player, &trigger_block, &finger);
}

static bool judge(void *state, fh_server *server, fh_client *const *clients, int count,
                  fh_error *error) {
    const referee *game = state;
    int markers = 0, enlisted = 0;
    for (int i = 0; i < count; i++) {
        fh_pawn pawn;
        markers += ((const screen *)fh_client_game_state(clients[i]))->hit_markers;
        enlisted +=
            fh_server_pawn(server, fh_client_state(clients[i]).pawn, &pawn) && team_of(&pawn);
    }
    (void)snprintf(error->message, sizeof error->message,
                   "%d pellets hit, and %d were shown to; %d of %d players have a team. %.100s",
                   game->hits, markers, enlisted, count, game->trouble.message);
    return game->hits > 0 && markers == game->hits && enlisted == count &&
           game->trouble.status == FH_OK;
}

const fh_game foothold_game = {
    FH_GAME("shotgun", "1.0"),
    .add_types = add_types,
    .server_size = sizeof(referee),
    .share_view_pitch = true,
    .server_player = greet,
    .server_event = rule_on_event,
    .client_size = sizeof(screen),
    .client_event = show_event,
    .bot = hunt,
    .judge = judge,
};

int main(void) {
    fh_error error;
    fh_rules *rules = fh_game_rules(&foothold_game, &error);
    fh_test_def test = fh_test_defaults();
    test.rules = rules;
    test.duration = 20;
    test.surprises = false;
    test.link = "rtt=150";
    test.require = (const char *const[]){"events.fired>=40", NULL};
    bool has_passed = rules && fh_synctest(&test, &error) && fh_soak(&test, &error);
    puts(has_passed ? "The shotgun passed the sync test and the soak." : error.message);
    fh_rules_destroy(rules);
    return has_passed ? 0 : 1;
}
