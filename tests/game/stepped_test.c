/* Objects with a step, over a network: what their owner and the others see, and who is corrected.
 */
#include "client/inspect.h"
#include "shared/base/hash.h"
#include "tests/support/rocket.h"

#include <criterion/criterion.h>

enum { MOST_SEEN = 1024, WEST = 90, EAST = -90 };

/* One rocket, as one seat has drawn it. */
typedef struct sighting {
    fh_object_id id;
    fh_point first, last;
    double first_at, longest_stride, most_backward;
    int appearances, removals;
} sighting;

typedef struct screen {
    sighting seen[MOST_SEEN];
    int count;
} screen;

static fh_rig *rig;
static screen screens[8];

static screen *screen_of(const fh_seat *seat) {
    return &screens[seat - rig->seats];
}

static sighting *sighting_of(const fh_seat *seat, const fh_object *object) {
    screen *own = screen_of(seat);
    for (int i = own->count; i-- > 0;) {
        if (own->seen[i].id == object->id) {
            return &own->seen[i];
        }
    }
    cr_assert_lt(own->count, MOST_SEEN);
    fh_point at = ((const fh_rocket *)object->data)->position;
    own->seen[own->count] = (sighting){object->id, at, at, fh_rig_now(rig)};
    return &own->seen[own->count++];
}

/* Only an owner knows the velocity. To the others, forward is away from where it was first seen. */
static void follow(sighting *seen, const fh_object *object) {
    const fh_rocket *rocket = object->data;
    fh_vec3 stride = fh_between(seen->last, rocket->position);
    fh_vec3 forward = object->owner ? rocket->velocity : fh_between(seen->first, seen->last);
    seen->longest_stride = fmax(seen->longest_stride, fh_length(stride));
    seen->most_backward = fmax(seen->most_backward, -fh_dot(stride, fh_unit(forward)));
    seen->last = rocket->position;
}

static void note_news(void *user, fh_client *client, const fh_object *object, fh_object_news news) {
    (void)client;
    sighting *seen = sighting_of(user, object);
    if (news == FH_OBJECT_APPEARED) {
        seen->appearances++;
        seen->last = ((const fh_rocket *)object->data)->position;
    } else {
        seen->removals++;
        follow(seen, object);
    }
}

static void draw(fh_seat *seat) {
    fh_object objects[128];
    for (int i = fh_client_objects(seat->client, &fh_rocket_type, objects, 128); i-- > 0;) {
        follow(sighting_of(seat, &objects[i]), &objects[i]);
    }
}

static fh_seat *take_seat(const char *link, bool predicts_remotes) {
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.rules = fh_rocket_rules();
    seat->def.on_object = note_news;
    seat->def.predict_remotes = predicts_remotes;
    seat->def.connect_seconds = 60;
    seat->after_frame = draw;
    fh_rig_connect(seat);
    fh_client_audit(seat->client);
    return seat;
}

static fh_seat *join(const char *link) {
    fh_seat *seat = take_seat(link, false);
    fh_rig_settle(rig);
    return seat;
}

static void set_up(void) {
    rig = fh_rocket_rig(1);
    rig->def.reveal_state = true;
    fh_rig_start(rig, FH_FLOOR);
}

static void tear_down(void) {
    fh_rig_destroy(rig);
}

TestSuite(stepped, .init = set_up, .fini = tear_down);

static int count_own(const fh_seat *seat, const fh_event_type *type, fh_certainty certainty) {
    return fh_count_events(&seat->events, fh_seat_pawn(seat), type, certainty);
}

static const fh_event *last_event(const fh_list *events, const fh_event_type *type) {
    for (int i = events->count; i-- > 0;) {
        if (((const fh_event *)events->items)[i].type == type) {
            return (const fh_event *)events->items + i;
        }
    }
    cr_assert_fail("no %s", type->name);
    return NULL;
}

static fh_point place_of_last_blast(const fh_list *events) {
    fh_point at;
    cr_assert(fh_event_read(last_event(events, &fh_rocket_blast), &fh_rocket_blast, &at));
    return at;
}

static float distance(fh_point a, fh_point b) {
    return fh_length(fh_between(a, b));
}

Test(stepped, at_200_ms_a_lone_player_fires_100_rockets_and_rocket_jumps_with_no_correction) {
    fh_seat *seat = join("rtt=200");
    seat->frame_seconds = 1.0 / 144;
    seat->input.move = fh_vec(0.3F, 0, 0);
    int32_t highest = 0;
    for (int i = 0; i < 100; i++) {
        fh_seat_fire(seat, (float)i * 37, i % 10 == 0 ? -85 : (float)(i % 10) - 7);
        fh_rig_run(rig, 0.15);
        highest = (int32_t)fmax(highest, fh_seat_position(seat).y);
    }
    fh_rig_run(rig, 2);
    cr_assert_gt(highest, FH_GRID);
    cr_assert_eq(count_own(seat, &fh_event_launch, FH_EVENT_CONFIRMED), 10);
    cr_assert_eq(count_own(seat, &fh_rocket_fired, FH_EVENT_CONFIRMED), 100);
    cr_assert_eq(count_own(seat, &fh_rocket_blast, FH_EVENT_CONFIRMED), 100);
    cr_assert(seat->corrections.count == 0 && fh_seat_stats(seat).rollbacks == 0);
    cr_assert_eq(fh_server_game_statistics(rig->server).object_bytes, 0);
    cr_assert_eq(screens->count, 100);
    for (const sighting *seen = screens->seen; seen < screens->seen + 100; seen++) {
        cr_assert(seen->appearances == 1 && seen->removals == 1 && seen->most_backward <= 0);
        cr_assert_lt(seen->longest_stride, 1.1 * FH_ROCKET_SPEED / 144);
    }
}

Test(stepped, its_owner_sees_it_at_once_and_another_player_sees_it_leave_the_muzzle) {
    fh_seat *shooter = join("rtt=200"), *other = join("rtt=100");
    other->frame_seconds = 0.001;
    fh_point muzzle = fh_point_offset(fh_seat_position(shooter), fh_vec(0, 1.5F, 0));
    /* At either phase of the snapshots. */
    for (int i = 0; i < 4; i++) {
        double fired_at = fh_rig_now(rig);
        fh_seat_fire(shooter, WEST, i < 2 ? -5 : -30);
        fh_rig_run(rig, 1.5 + 1.0 / 60);
        const sighting *own = &screen_of(shooter)->seen[i], *seen = &screen_of(other)->seen[i];
        cr_assert_lt(own->first_at - fired_at, 2.0 / 60);
        cr_assert_eq(distance(own->first, muzzle), 0);
        cr_assert_lt(distance(seen->first, muzzle), 0.04);
        cr_assert_lt(distance(seen->last, place_of_last_blast(&rig->events)), 0.01);
        cr_assert(seen->appearances == 1 && seen->removals == 1);
        cr_assert_eq(fh_count_events(&other->events, 0, &fh_rocket_blast, FH_EVENT_FINAL), i + 1);
        cr_assert_eq(last_event(&other->events, &fh_rocket_blast)->object, seen->id);
        cr_assert_eq(last_event(&shooter->events, &fh_rocket_blast)->object, own->id);
        cr_assert_eq(last_event(&rig->events, &fh_rocket_blast)->object, seen->id);
    }
}

Test(stepped, a_rocket_jump_corrects_nobody) {
    fh_seat *shooter = take_seat("rtt=200", true), *other = take_seat("rtt=100", true);
    fh_rig_settle(rig);
    fh_rig_teleport(rig, fh_seat_pawn(other), 5, 0, 0);
    fh_rig_teleport(rig, fh_seat_pawn(shooter), 0, 0, 0);
    fh_rig_run(rig, 1);
    shooter->corrections.count = other->corrections.count = 0;
    fh_seat_fire(shooter, 0, -89);
    fh_rig_run(rig, 2);
    cr_assert_eq(count_own(shooter, &fh_event_launch, FH_EVENT_CONFIRMED), 1);
    cr_assert_eq(shooter->corrections.count + other->corrections.count, 0);
    cr_assert(screen_of(other)->count == 1 && screen_of(other)->seen->appearances == 1);
}

Test(stepped,
     a_hit_corrects_its_victim_as_an_object_effect_and_rolls_back_only_the_shooters_rocket) {
    fh_seat *shooter = join("rtt=200"), *victim = join("rtt=100");
    fh_seat_fire(shooter, EAST, 0);
    fh_rig_run(rig, 2.5);
    cr_assert_eq(fh_seat_corrected_only_by(victim, FH_CAUSE_OBJECT_EFFECT), 1);
    cr_assert(shooter->corrections.count == 0 && fh_seat_stats(shooter).rollbacks == 1);
    cr_assert_eq(count_own(shooter, &fh_rocket_blast, FH_EVENT_FINAL), 1);
    cr_assert_eq(count_own(shooter, &fh_rocket_blast, FH_EVENT_PREDICTED), 0);
    cr_assert_lt(distance(place_of_last_blast(&shooter->events), fh_point_at(9.6, 1.5, 0)), 0.2);
    cr_assert_eq(screen_of(shooter)->seen->removals, 1);
}

static void order_a_move(fh_object_step *step, fh_rocket *rocket) {
    fh_order order = {.move = &fh_move_linear, .data = &(fh_linear){{0, 0, 4}}, .duration = 0.5F};
    if (rocket->ticks_left == FH_ROCKET_TICKS - 3) {
        fh_object_order(step, step->owner, &order);
    }
}

Test(stepped, a_move_that_it_orders_is_predicted_beside_one_of_the_games) {
    fh_quirks.on_step = order_a_move;
    fh_seat *seat = join("rtt=200");
    fh_seat_fire(seat, 0, 45);
    fh_tick first = fh_server_safe_tick(rig->server, 0) + 4;
    fh_rig_run(rig, 0.02);
    fh_tick tick = last_event(&seat->events, &fh_rocket_fired)->tick + 4 + 60;
    cr_assert_geq(tick, first);
    fh_rig_effect(rig, fh_seat_pawn(seat), tick, &fh_effect_jump, &(fh_jump){3});
    fh_rig_run(rig, 0.98);
    fh_seat_fire(seat, 0, 45);
    fh_rig_run(rig, 2);
    cr_assert_gt(fh_seat_position(seat).z, 3 * FH_GRID);
    cr_assert_eq(count_own(seat, &fh_event_jump, FH_EVENT_CONFIRMED), 1);
    cr_assert_eq(seat->corrections.count, 0);
}

Test(stepped, a_shot_that_the_server_never_makes_is_cancelled_once) {
    fh_seat *seat = join("rtt=200");
    fh_seat_fire(seat, 0, 0);
    cr_assert(fh_server_spectate(rig->server, fh_seat_pawn(seat), 0, 0, NULL));
    fh_rig_run(rig, 2);
    cr_assert_eq(count_own(seat, &fh_rocket_fired, FH_EVENT_PREDICTED), 1);
    cr_assert_eq(count_own(seat, &fh_rocket_fired, FH_EVENT_CANCELLED), 1);
    cr_assert_eq(count_own(seat, &fh_rocket_fired, FH_EVENT_CONFIRMED), 0);
    cr_assert(screens->count == 1 && screens->seen->appearances == 1 &&
              screens->seen->removals == 1);
}

Test(stepped, a_late_press_slows_the_drawn_rocket_and_never_turns_it_back) {
    fh_seat *seat = join("rtt=200");
    fh_machine_block(seat->machine, FH_UP, 0.1);
    fh_seat_fire(seat, 0, 0);
    fh_rig_run(rig, 2.5);
    cr_assert_geq(fh_seat_corrected_only_by(seat, FH_CAUSE_MISSED_INPUT), 1);
    cr_assert_eq(count_own(seat, &fh_rocket_fired, FH_EVENT_CONFIRMED), 1);
    const sighting *seen = screens->seen;
    cr_assert(screens->count == 1 && seen->appearances == 1 && seen->most_backward <= 0);
    cr_assert_eq(distance(seen->last, place_of_last_blast(&rig->events)), 0);
}

Test(stepped, the_game_may_add_change_and_remove_one) {
    fh_seat *seat = join("rtt=100");
    fh_rocket falling = {fh_point_at(0.5, 6, 0), {0, -10, 0}, 400};
    cr_assert(fh_server_add_object(rig->server, &(fh_new_object){&fh_rocket_type, &falling}, NULL));
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_count_events(&seat->events, 0, &fh_rocket_blast, FH_EVENT_FINAL), 1);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_OBJECT_EFFECT), 1);

    fh_seat_fire(seat, 0, 0);
    fh_rig_run(rig, 0.3);
    fh_object held, drawn;
    cr_assert_eq(fh_server_objects(rig->server, NULL, &held, 1), 1);
    cr_assert(fh_object_answers(&held, last_event(&rig->events, &fh_rocket_fired)));
    fh_rocket still = {fh_point_at(0, 2, -9), .ticks_left = 400};
    cr_assert(fh_server_set_object(rig->server, held.id, &still, NULL));
    fh_rig_run(rig, 1.5);
    cr_assert(fh_client_object(seat->client, screens->seen[1].id, &drawn));
    cr_assert(fh_object_answers(&drawn, last_event(&seat->events, &fh_rocket_fired)));
    cr_assert_eq(distance(((const fh_rocket *)drawn.data)->position, still.position), 0);
    cr_assert(fh_server_remove_object(rig->server, held.id, NULL));
    fh_rig_run(rig, 0.5);
    cr_assert_eq(fh_client_game_statistics(seat->client).objects, 0);
    cr_assert_eq(seat->corrections.count, 1);
}

Test(stepped, those_that_a_snapshot_has_no_room_for_reach_their_owner_as_they_do_others) {
    fh_quirks.extra_spawns = 7;
    fh_seat *seat = join("rtt=100");
    for (int i = 0; i < 3; i++) {
        fh_seat_fire(seat, 0, 20);
        fh_rig_run(rig, 0.035);
    }
    cr_assert_eq(fh_client_game_statistics(seat->client).objects, 16);
    fh_rig_run(rig, 0.5);
    cr_assert_eq(fh_client_game_statistics(seat->client).objects, 24);
    fh_rig_run(rig, 1.5);
    cr_assert_eq(count_own(seat, &fh_rocket_blast, FH_EVENT_CONFIRMED), 16);
    cr_assert_eq(count_own(seat, &fh_rocket_blast, FH_EVENT_FINAL), 8);
    cr_assert_eq(fh_seat_stats(seat).rollbacks, 0);
}

static void first_one_hovers(fh_object_step *step, fh_rocket *rocket) {
    (void)step;
    bool is_first = rocket->velocity.y > 20;
    rocket->ticks_left = is_first ? FH_ROCKET_TICKS : 1;
}

Test(stepped, one_that_outlives_256_more_keeps_an_id_of_its_own) {
    fh_quirks.on_step = first_one_hovers;
    fh_seat *seat = join("lan");
    fh_seat_fire(seat, 0, 89);
    fh_rig_run(rig, 0.1);
    for (int i = 0; i < 256; i++) {
        fh_seat_fire(seat, 0, 30);
        fh_rig_run(rig, 1.0 / 60);
    }
    fh_rig_run(rig, 0.5);
    cr_assert(screens->count == 257 && screens->seen->removals == 0);
    cr_assert_eq(seat->corrections.count, 0);
}

Test(stepped, it_flies_on_when_its_owner_leaves_and_goes_with_its_level) {
    fh_seat *shooter = join("lan"), *other = join("lan");
    fh_seat_fire(shooter, 0, 10);
    fh_rig_run(rig, 0.2);
    fh_rig_leave(shooter);
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_count_events(&other->events, 0, &fh_rocket_blast, FH_EVENT_FINAL), 1);

    fh_seat_fire(other, 0, 10);
    fh_rig_run(rig, 0.2);
    fh_level *level = fh_test_level(FH_FLOOR);
    cr_assert(fh_server_change_level(rig->server, level, NULL));
    fh_level_destroy(level);
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_server_objects(rig->server, NULL, &(fh_object){0}, 1), 0);
    cr_assert_eq(fh_client_game_statistics(other->client).objects, 0);
    cr_assert_eq(fh_seat_stats(other).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
}

/* ---- A fight ---- */

static bool is_same_event(const fh_event *a, const fh_event *b) {
    return a->pawn == b->pawn && a->object == b->object && a->type == b->type &&
           a->occurrence == b->occurrence;
}

/* The next word on each predicted event must close it, and nothing else may close one. */
static void assert_each_is_closed_once(const fh_seat *seat, const fh_event_type *type) {
    const fh_event *events = seat->events.items, *end = events + seat->events.count;
    for (const fh_event *event = events; event < end; event++) {
        if (event->type != type || event->certainty != FH_EVENT_PREDICTED) {
            continue;
        }
        const fh_event *next = event + 1;
        while (next < end && !is_same_event(next, event)) {
            next++;
        }
        cr_assert(next < end && next->certainty >= FH_EVENT_CONFIRMED);
    }
    cr_assert_eq(count_own(seat, type, FH_EVENT_PREDICTED),
                 count_own(seat, type, FH_EVENT_CONFIRMED) +
                     count_own(seat, type, FH_EVENT_CANCELLED));
    cr_assert_eq(count_own(seat, type, FH_EVENT_CONFIRMED) + count_own(seat, type, FH_EVENT_FINAL),
                 fh_count_events(&rig->events, fh_seat_pawn(seat), type, FH_EVENT_FINAL));
}

static void fight(const char *link) {
    for (int i = 0; i < 8; i++) {
        take_seat(link, i % 2);
    }
    fh_rig_settle(rig);
    for (int i = 0; i < 8; i++) {
        fh_vec3 at = fh_turn(fh_vec(0, 0, 4), (float)i * 45);
        fh_rig_teleport(rig, fh_seat_pawn(&rig->seats[i]), at.x, 0, at.z);
    }
    fh_random random = fh_random_from(1, 0);
    for (int i = 0; i < 120; i++) {
        fh_seat *seat = &rig->seats[i % 8];
        fh_vec3 inward = fh_between(fh_seat_position(seat), (fh_point){0});
        float yaw = fh_yaw_of(inward) + (float)fh_random_below(&random, 40) - 20;
        seat->input.move = fh_vec(0, 0, -0.4F);
        fh_seat_fire(seat, yaw, (float)-fh_random_below(&random, 40));
        fh_rig_run(rig, 0.04);
    }
    fh_rig_run(rig, 3);
    /* On a link that has been cut to a trickle, the last removals take a while. */
    for (int i = 0, waits = 0; i < 8; i++) {
        while (fh_client_game_statistics(rig->seats[i].client).objects > 0) {
            cr_assert_lt(waits++, 300, "a rocket stays for good");
            fh_rig_run(rig, 0.1);
        }
    }
    uint64_t hits = 0;
    for (const fh_seat *seat = rig->seats; seat < rig->seats + 8; seat++) {
        fh_client_stats stats = fh_seat_stats(seat);
        cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
        cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNPROVED], 0);
        hits += stats.corrections_by_cause[FH_CAUSE_OBJECT_EFFECT];
        int shots =
            fh_count_events(&rig->events, fh_seat_pawn(seat), &fh_rocket_fired, FH_EVENT_FINAL);
        cr_assert_eq(shots + (int)fh_seat_on_server(seat).counts.presses_skipped, 15);
        assert_each_is_closed_once(seat, &fh_rocket_fired);
        assert_each_is_closed_once(seat, &fh_rocket_blast);
    }
    cr_assert_geq(hits, 8);
}

Test(stepped, among_eight_on_wifi_every_shot_is_confirmed_or_cancelled_once) {
    fight("wifi");
}

Test(stepped, among_eight_on_an_awful_link_every_shot_is_confirmed_or_cancelled_once) {
    fight("awful");
}
