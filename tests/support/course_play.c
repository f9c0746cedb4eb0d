/* Stepping a course's pawn, and checking each step. */
#include "proto/codec/delta.h"
#include "shared/schema/rules.h"
#include "shared/world/bodies.h"
#include "shared/world/doors.h"
#include "shared/world/timeline.h"
#include "tests/support/course.h"

#include <stdlib.h>
#include <string.h>

#define DEEPEST 0.001

enum { PAWN = 1 };

static fh_course_tick *past_tick(const fh_course *course, int tick) {
    return (fh_course_tick *)course->history.items + tick;
}

static const fh_state *state_after(const fh_course *course, int ticks) {
    return ticks == course->ticks ? &course->state : &past_tick(course, ticks)->before;
}

fh_vec3 fh_course_past(const fh_course *course, int ticks) {
    return fh_between(fh_course_point(course, XYZ(0, 0, 0)),
                      state_after(course, ticks)->core.position);
}

static void look(fh_course *course) {
    course->pawn = fh_state_view(course->world, PAWN, &course->state);
    course->at = fh_course_past(course, course->ticks);
}

void fh_course_start(fh_course *course, fh_triple position, float yaw) {
    fh_error error = {FH_OK};
    fh_place_def spawn = {.position = {course->origin[0] + position.x,
                                       course->origin[1] + position.y,
                                       course->origin[2] + position.z},
                          .yaw = yaw};
    fh_level_def def = course->def;
    def.spawns = &spawn;
    def.spawn_count = 1;
    course->level = fh_level_create(&def, &error);
    cr_assert_not_null(course->level, "%s", error.message);
    course->world =
        fh_world_create(&(fh_world_def){course->level, course->rules, course->tick_rate}, &error);
    course->geometry = fh_geometry_create(course->level, &error);
    course->workspace = fh_workspace_create(0, &error);
    cr_assert(course->world && course->geometry && course->workspace, "%s", error.message);
    for (int i = 0; i < def.body_count; i++) {
        course->bodies[i].pose = fh_world_body_form(course->world, i + 1)->pose;
    }
    fh_state_spawn(course->world, PAWN, fh_course_point(course, position), yaw, 1, &course->state);
    look(course);
}

/* Criterion reports even an assertion that holds, which is too slow to do on every tick. */
static void check_step(fh_course *course, const fh_course_tick *tick) {
    fh_geometry_finding finding =
        fh_geometry_check(course->geometry, course->world, PAWN, &tick->before, &course->state);
    if (finding.passed_through || (finding.depth > DEEPEST && !course->allow_overlap)) {
        cr_assert_fail("seed %d, tick %d, %s from (%.4f, %.4f, %.4f): %.4f m into solid %d%s",
                       course->seed, course->ticks, course->pawn.mode->name, course->at.x,
                       course->at.y, course->at.z, finding.depth, finding.solid,
                       finding.passed_through ? ", and through it" : "");
    }
    finding = fh_geometry_check_among_bodies(course->geometry, course->world, PAWN, &tick->before,
                                             &course->state, &tick->external.bodies);
    if (finding.violation && !(finding.imposed && course->allow_lodging)) {
        cr_assert_fail("seed %d, tick %d, %s from (%.4f, %.4f, %.4f): %.4f m into body %d",
                       course->seed, course->ticks, course->pawn.mode->name, course->at.x,
                       course->at.y, course->at.z, finding.depth, fh_body_of_solid(finding.solid));
    }
    if (course->fault && !course->allow_faults) {
        cr_assert_fail("tick %d: %s: %s", course->ticks, tick->result.fault_subject, course->fault);
    }
    if (!fh_words_in_range(fh_state_layout(fh_world_rules(course->world)), course->state.words)) {
        cr_assert_fail("tick %d left the state out of range", course->ticks);
    }
}

static void move_bodies(fh_course *course, fh_body_input *input) {
    const float seconds = 1 / (float)course->tick_rate;
    for (int i = 0; i < course->def.body_count; i++) {
        fh_course_body *body = &course->bodies[i];
        const fh_body_pose before = body->pose;
        body->pose.position = fh_point_offset(before.position, fh_scale(body->velocity, seconds));
        if (!fh_is_zero(body->spin)) {
            fh_quat turn = fh_quat_about(fh_unit(body->spin), fh_length(body->spin) * seconds);
            fh_pack_rotation(fh_quat_product(turn, fh_unpack_rotation(before.rotation)),
                             body->pose.rotation);
        }
        fh_world_show_body(course->world, i + 1,
                           &(fh_shown_body){true, .state = {body->pose}, .drawn = body->pose});
        if (!body->is_unlisted) {
            input->near[input->count++] = (fh_near_body){i + 1, body->driver, {before, body->pose}};
        }
    }
    fh_pack_vec(course->knock, FH_SPEED_UNITS, INT32_MAX, input->knock);
    course->knock = fh_vec(0, 0, 0);
}

static void run_tick(fh_course *course) {
    const fh_rules *rules = fh_world_rules(course->world);
    fh_tick now = (fh_tick)course->ticks;
    fh_course_tick tick = {course->state};
    bool is_taken =
        fh_accumulator_add(&course->accumulator, rules, &fh_input_block, &course->input, NULL);
    course->input.jump = course->input.dash = course->input.use = false;
    fh_accumulator_take(&course->accumulator, rules, course->tick_rate, now, &tick.command);
    fh_schedule_take(&course->schedule, now, &tick.external);
    move_bodies(course, &tick.external.bodies);
    fh_step_pawn(course->world, course->workspace, PAWN, &course->state, &tick.command,
                 &tick.external, &tick.result);
    course->fault = tick.result.fault;
    check_step(course, &tick);
    for (int i = 0; i < tick.result.door_count; i++) {
        fh_world_ask_door(course->world, tick.result.doors[i]);
    }
    if (!is_taken || !fh_list_push(&course->history, &tick, NULL)) {
        cr_assert_fail("tick %d could not be played", course->ticks);
    }
    course->moved = fh_between(tick.before.core.position, course->state.core.position);
    fh_world_seek(course->world, (fh_tick)++course->ticks);
    look(course);
}

void fh_course_run(fh_course *course, int ticks) {
    for (int i = 0; i < ticks; i++) {
        run_tick(course);
    }
}

void fh_course_head(fh_course *course, float yaw) {
    course->input.move = fh_direction_vector(1);
    course->input.view_yaw = yaw;
}

void fh_course_await(fh_course *course, const fh_mode *mode, int most_ticks) {
    for (int i = 0; i < most_ticks && (i == 0 || course->pawn.mode != mode); i++) {
        run_tick(course);
    }
    fh_assert_mode(course, mode);
}

fh_handle fh_course_order(fh_course *course, fh_order order) {
    fh_error error = {FH_OK};
    fh_handle handle =
        fh_schedule_add(&course->schedule, course->world, &course->state, 0, &order, &error);
    cr_assert_neq(handle, 0, "%s", error.message);
    return handle;
}

void fh_course_teleport(fh_course *course, fh_triple position) {
    fh_teleport to = {fh_course_point(course, position)};
    fh_course_order(course, (fh_order){.effect = &fh_effect_teleport, .data = &to});
}

void fh_course_launch(fh_course *course, fh_vec3 velocity) {
    fh_course_order(course,
                    (fh_order){.effect = &fh_effect_launch, .data = &(fh_impulse){velocity}});
}

fh_vec3 fh_course_intent(const fh_course *course) {
    const int32_t *words = course->state.core.intent;
    return fh_scale(fh_vec((float)words[0], (float)words[1], (float)words[2]),
                    1.0F / FH_UNIT_LENGTH);
}

static int find_events(const fh_course *course, const fh_event_type *type, fh_event *last) {
    int count = 0;
    for (int tick = 0; tick < course->ticks; tick++) {
        const fh_step_result *result = &past_tick(course, tick)->result;
        for (int i = 0; i < result->event_count; i++) {
            fh_event event =
                fh_event_from_step(course->world, PAWN, (fh_tick)tick, result->events[i]);
            if (event.type == type) {
                *last = event;
                count++;
            }
        }
    }
    return count;
}

int fh_course_count(const fh_course *course, const fh_event_type *type) {
    return find_events(course, type, &(fh_event){0});
}

fh_event fh_course_last(const fh_course *course, const fh_event_type *type) {
    fh_event last = {0};
    cr_assert_gt(find_events(course, type, &last), 0, "there was no %s event", type->name);
    return last;
}

/* ---- Rolling back ---- */

static void send_words(const fh_delta_code *code, const int32_t *words, int32_t *received) {
    uint8_t bytes[FH_MAX_DATAGRAM_BYTES];
    int32_t sent[FH_MAX_STATE_WORDS];
    memcpy(sent, words, fh_delta_bytes(code));
    fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
    fh_code_delta(&stream, code, NULL, sent);
    stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
    fh_code_delta(&stream, code, NULL, received);
}

static void replay_tick(const fh_course *course, const fh_codecs *codecs, fh_workspace *workspace,
                        int now) {
    const fh_course_tick *tick = past_tick(course, now);
    fh_course_tick again = {.external = tick->external};
    send_words(&codecs->state, tick->before.words, again.before.words);
    send_words(&codecs->command, tick->command.words, again.command.words);
    for (int i = 0; i < tick->external.order_count; i++) {
        send_words(&codecs->order, &tick->external.orders[i].part, &again.external.orders[i].part);
    }
    fh_world_seek(course->world, (fh_tick)now);
    fh_step_pawn(course->world, workspace, PAWN, &again.before, &again.command, &again.external,
                 &again.result);
    fh_layout layout = codecs->state.layout;
    int word = fh_words_differ(layout, again.before.words, state_after(course, now + 1)->words);
    if (word >= 0) {
        cr_assert_fail("tick %d gave another %s after a rollback", now, layout.words[word].name);
    }
}

static void replay_backwards(const fh_course *course) {
    fh_codecs *codecs = malloc(sizeof *codecs);
    cr_assert_not_null(codecs);
    fh_codecs_init(codecs, fh_world_rules(course->world));
    fh_workspace *scalar = fh_workspace_create(1, NULL);
    fh_workspace *narrow = fh_workspace_create(4, NULL);
    for (int now = course->ticks - 1; now >= 0; now--) {
        replay_tick(course, codecs, narrow && now % 2 ? narrow : scalar, now);
    }
    fh_workspace_destroy(narrow);
    fh_workspace_destroy(scalar);
    free(codecs);
}

void fh_course_close(fh_course *course) {
    replay_backwards(course);
    free(course->history.items);
    fh_workspace_destroy(course->workspace);
    fh_geometry_destroy(course->geometry);
    fh_world_destroy(course->world);
    fh_level_destroy(course->level);
    free(course);
}
