#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

static char *read_text(void *user, const char *path, size_t *size, fh_error *error) {
    (void)path;
    (void)error;
    *size = strlen(user);
    return strdup(user);
}

fh_level *fh_test_level(const char *json) {
    fh_error error;
    fh_level_source source = {.read = read_text, .user = (void *)json};
    fh_level *level = fh_level_parse("test.json", &source, &error);
    cr_assert_not_null(level, "%s", error.message);
    return level;
}

static void keep_notice(void *user, const fh_player_notice *notice) {
    cr_assert(fh_list_push(&((fh_rig *)user)->notices, notice, NULL));
}

static void keep_event(fh_list *events, fh_event event) {
    event.detail = "";
    if (!fh_list_push(events, &event, NULL)) {
        abort();
    }
}

static void run_frame(void *user, fh_test_client *test_client) {
    fh_seat *seat = &((fh_rig *)user)->seats[test_client->index];
    double now = fh_rig_now(user);
    fh_pawn pawn;
    if (seat->is_bot && fh_client_pawn(seat->client, &pawn)) {
        seat->input = fh_bot_play(&seat->bot, &pawn, (float)seat->frame_seconds);
    }
    fh_client_input(seat->client, &seat->input);
    seat->input.jump = seat->input.dash = seat->input.use = false;
    seat->clock += (now - seat->last_frame) * seat->clock_speed;
    seat->last_frame = now;
    fh_client_update(seat->client, seat->clock);
    for (fh_event event; fh_client_next_event(seat->client, &event);) {
        keep_event(&seat->events, event);
    }
    test_client->next_frame = now + seat->frame_seconds;
    if (seat->after_frame) {
        seat->after_frame(seat);
    }
}

static void keep_server_events(void *user) {
    fh_rig *rig = user;
    for (fh_event event; fh_server_next_event(rig->server, &event);) {
        keep_event(&rig->events, event);
    }
}

fh_rig *fh_rig_create(uint64_t seed) {
    fh_rig *rig = calloc(1, sizeof *rig);
    if (!rig) {
        abort();
    }
    fh_error error;
    fh_harness_def def = {
        .client_count = FH_RIG_SEATS,
        .seed = seed,
        .observer = {.server_updated = keep_server_events, .update = run_frame, .user = rig}};
    rig->harness = fh_harness_create_empty(&def, &error);
    cr_assert_not_null(rig->harness, "%s", error.message);
    rig->network = rig->harness->network;
    rig->def = fh_server_defaults();
    rig->def.seed = seed;
    rig->def.on_player = keep_notice;
    rig->def.user = rig;
    return rig;
}

void fh_rig_start(fh_rig *rig, const char *level) {
    fh_level *parsed = level ? fh_test_level(level) : NULL;
    fh_error error;
    rig->def.level = parsed;
    cr_assert(fh_harness_start_server(rig->harness, &rig->def, &error), "%s", error.message);
    fh_level_destroy(parsed);
    rig->server = rig->harness->server;
    fh_rig_run(rig, 0);
}

void fh_rig_stop(fh_rig *rig) {
    fh_harness_stop_server(rig->harness);
    rig->server = NULL;
}

fh_rig *fh_rig_hosting(const char *level) {
    fh_rig *rig = fh_rig_create(1);
    fh_rig_start(rig, level);
    return rig;
}

void fh_rig_destroy(fh_rig *rig) {
    fh_harness_destroy(rig->harness);
    for (int i = 0; i < rig->seat_count; i++) {
        free(rig->seats[i].events.items);
        free(rig->seats[i].corrections.items);
    }
    free(rig->events.items);
    free(rig->notices.items);
    free(rig);
}

static void keep_correction(void *user, const fh_correction *correction) {
    fh_seat *seat = user;
    if (!fh_list_push(&seat->corrections, correction, NULL)) {
        abort();
    }
}

fh_seat *fh_rig_seat(fh_rig *rig, const char *link) {
    cr_assert_lt(rig->seat_count, FH_RIG_SEATS);
    fh_link_spec spec;
    fh_error error;
    cr_assert(fh_link_parse(link, &spec, &error), "%s", error.message);
    fh_test_client *test_client = &rig->harness->clients[rig->seat_count];
    cr_assert(fh_test_client_link(test_client, &spec, &error), "%s", error.message);
    fh_seat *seat = &rig->seats[rig->seat_count++];
    test_client->next_frame = fh_rig_now(rig) + 0.0037 * rig->seat_count;
    *seat = (fh_seat){.rig = rig,
                      .in_harness = test_client,
                      .machine = test_client->machine,
                      .def = fh_client_defaults(),
                      .frame_seconds = 1.0 / 60,
                      .clock_speed = 1,
                      .clock = 1000,
                      .bot = fh_bot_from(rig->def.seed, (uint32_t)rig->seat_count)};
    seat->def.transport = fh_machine_transport(seat->machine);
    seat->def.on_correction = keep_correction;
    seat->def.user = seat;
    return seat;
}

void fh_rig_connect(fh_seat *seat) {
    fh_error error;
    cr_assert(fh_test_client_connect(seat->in_harness, &seat->def, &error), "%s", error.message);
    seat->client = seat->in_harness->client;
}

void fh_rig_settle(fh_rig *rig) {
    double deadline = fh_rig_now(rig) + 40;
    for (int i = 0; i < rig->seat_count; i++) {
        fh_client *client = rig->seats[i].client;
        while (client && !fh_client_settled(client)) {
            cr_assert_lt(fh_rig_now(rig), deadline, "%s", fh_client_state(client).message);
            fh_rig_run(rig, 0.1);
        }
    }
}

fh_seat *fh_rig_join(fh_rig *rig, const char *link) {
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.rules = rig->def.rules;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    return seat;
}

void fh_rig_leave(fh_seat *seat) {
    fh_test_client_leave(seat->in_harness);
    seat->client = NULL;
}

void fh_rig_run(fh_rig *rig, double seconds) {
    fh_harness_run(rig->harness, seconds);
}

void fh_rig_stall(fh_rig *rig, double seconds) {
    rig->harness->next_server_update = fh_rig_now(rig) + seconds;
}

void fh_seat_stall(fh_seat *seat, double seconds) {
    seat->in_harness->next_frame = fh_rig_now(seat->rig) + seconds;
}

double fh_rig_await(fh_seat *seat, fh_client_phase phase, double limit) {
    double start = fh_rig_now(seat->rig);
    while (fh_client_state(seat->client).phase != phase) {
        if (fh_rig_now(seat->rig) - start > limit) {
            cr_assert_fail("still \"%s\"", fh_client_state(seat->client).message);
        }
        fh_rig_run(seat->rig, 0.005);
    }
    return fh_rig_now(seat->rig) - start;
}

double fh_rig_now(const fh_rig *rig) {
    return rig->harness->now;
}

fh_tick fh_rig_tick(const fh_rig *rig) {
    return fh_world_tick(fh_server_world(rig->server));
}

fh_pawn_id fh_seat_pawn(const fh_seat *seat) {
    return fh_client_state(seat->client).pawn;
}

fh_client_stats fh_seat_stats(const fh_seat *seat) {
    return fh_client_statistics(seat->client);
}

fh_player_stats fh_seat_on_server(const fh_seat *seat) {
    fh_player_stats stats = {0};
    if (!fh_server_player(seat->rig->server, fh_seat_pawn(seat), &stats)) {
        cr_assert_fail("the server has no such player");
    }
    return stats;
}

fh_point fh_seat_position(const fh_seat *seat) {
    fh_pawn pawn = {0};
    if (!fh_server_pawn(seat->rig->server, fh_seat_pawn(seat), &pawn)) {
        cr_assert_fail("the server has no such pawn");
    }
    return pawn.position;
}

bool fh_seat_sees(fh_seat *seat, fh_pawn_id id, fh_pawn *pawn) {
    fh_pawn pawns[FH_RIG_VIEW];
    for (int i = fh_client_view(seat->client, pawns, FH_RIG_VIEW) - 1; i >= 0; i--) {
        if (pawns[i].id == id) {
            *pawn = pawns[i];
            return true;
        }
    }
    return false;
}

void fh_rig_effect(fh_rig *rig, fh_pawn_id pawn, fh_tick tick, const fh_effect *effect,
                   const void *data) {
    fh_error error;
    fh_order order = {.effect = effect, .data = data};
    cr_assert(fh_server_order(rig->server, pawn, tick, &order, &error), "%s", error.message);
}

void fh_rig_teleport(fh_rig *rig, fh_pawn_id pawn, double x, double y, double z) {
    fh_teleport teleport = {.position = fh_point_at(x, y, z)};
    fh_rig_effect(rig, pawn, 0, &fh_effect_teleport, &teleport);
}

int fh_count_events(const fh_list *events, fh_pawn_id pawn, const fh_event_type *type,
                    fh_certainty certainty) {
    int count = 0;
    for (int i = 0; i < events->count; i++) {
        const fh_event *event = (const fh_event *)events->items + i;
        count += event->pawn == pawn && event->type == type && event->certainty == certainty;
    }
    return count;
}

int fh_seat_corrected_only_by(const fh_seat *seat, fh_cause cause) {
    for (int i = 0; i < seat->corrections.count; i++) {
        const fh_correction *correction = (const fh_correction *)seat->corrections.items + i;
        cr_assert_eq(correction->cause, cause, "%s at tick %d, in %s",
                     fh_cause_name(correction->cause), (int)correction->tick, correction->field);
    }
    return seat->corrections.count;
}
