#include "client/aims.h"

#include "shared/math/round.h"
#include "shared/world/timeline.h"

#include <string.h>

/* Whether an aimed field is held, or has been tapped or pressed since the last note. */
static bool is_aiming(fh_aims *aims) {
    const fh_accumulator *input = aims->input;
    bool aiming = false;
    for (int i = 0; i < aims->catalog->aimed_count; i++) {
        fh_aimed_field field = aims->catalog->aimed[i];
        if (field.is_press) {
            aiming |= aims->press_counts[i] != input->held.words[field.first];
            aims->press_counts[i] = input->held.words[field.first];
            continue;
        }
        for (int word = field.first; word < field.first + field.count; word++) {
            aiming |=
                input->held.words[word] != 0 || (input->tapped.words[word] != 0 && !aims->is_noted);
        }
    }
    return aiming;
}

static float distance_from_sight(fh_vec3 offset, fh_vec3 direction) {
    return fh_length(fh_add_scaled(offset, direction, -fh_max(fh_dot(offset, direction), 0)));
}

/* Those nearest to the line of sight. */
static void note_pawns(fh_aim_report *report, const fh_view *view, fh_point own,
                       fh_vec3 direction) {
    float distances[FH_MAX_AIMED_PAWNS] = {0};
    for (int index = 1; index < view->interpolation.buffers.count; index++) {
        fh_state state;
        fh_pawn pawn;
        if (!fh_view_locate(view, index, &state, &pawn)) {
            continue;
        }
        float distance = distance_from_sight(fh_between(own, pawn.position), direction);
        int place = report->count;
        for (int i = 0; report->count == FH_MAX_AIMED_PAWNS && i < report->count; i++) {
            place = i == 0 || distances[i] > distances[place] ? i : place;
        }
        if (place == report->count || distance < distances[place]) {
            report->count += place == report->count;
            distances[place] = distance;
            report->drawn[place] = (fh_drawn_pawn){(uint16_t)fh_slot_of(pawn.id),
                                                   fh_view_predicted(view, pawn.id) != NULL,
                                                   fh_wrapped_point_of(pawn.position)};
        }
    }
}

static void take_note(fh_aims *aims, const fh_view *view) {
    fh_state state;
    fh_pawn own;
    if (view->interpolation.buffers.count == 0 || !fh_view_locate(view, 0, &state, &own) ||
        !own.is_local) {
        return;
    }
    fh_input input;
    fh_input_unpack(fh_world_rules(own.world), aims->input->held.words, &input);
    fh_solid_info base;
    if (input.move_on_platform && fh_view_solid(view, state.core.base, &base)) {
        input.view_yaw += base.yaw;
    }
    fh_moment local = fh_view_local_moment(view), remote = fh_view_remote_moment(view);
    aims->is_noted = true;
    aims->noted_input = aims->input->held;
    aims->local = fh_clock_reading(view->clock, local.tick) + local.fraction;
    aims->remote = fh_clock_reading(view->clock, remote.tick) + remote.fraction;
    aims->noted = (fh_aim_report){.yaw = (uint16_t)fh_angle_word(input.view_yaw),
                                  .pitch = (uint16_t)fh_angle_word(input.view_pitch),
                                  .own = fh_wrapped_point_of(own.position)};
    note_pawns(&aims->noted, view, own.position,
               fh_view_direction(input.view_yaw, input.view_pitch));
}

void fh_aims_note(fh_aims *aims, const fh_view *view) {
    aims->is_noted &= !aims->is_used;
    aims->is_used = false;
    if (is_aiming(aims) && view) {
        take_note(aims, view);
    }
}

static int parts_before(double tick, double moment) {
    return fh_round_within((tick - moment) * FH_AIM_TICK_PARTS, 0,
                           FH_INPUT_BUFFER_TICKS * 8 * FH_AIM_TICK_PARTS);
}

/* A bot may hand in its input as late as this. */
void fh_aims_attach(fh_aims *aims, const fh_view *view, fh_tick tick) {
    if (is_aiming(aims) && (!aims->is_noted || memcmp(&aims->noted_input, &aims->input->held,
                                                      sizeof(fh_command)) != 0)) {
        take_note(aims, view);
    }
    if (!aims->is_noted) {
        return;
    }
    if (aims->open_count == FH_AIMS_A_DATAGRAM) {
        memmove(aims->open, aims->open + 1, (size_t)--aims->open_count * sizeof *aims->open);
    }
    fh_aim_report *report = &aims->open[aims->open_count++];
    *report = aims->noted;
    report->tick = tick;
    report->local_ago = parts_before(fh_clock_reading(view->clock, tick), aims->local);
    report->remote_ago = parts_before(fh_clock_reading(view->clock, tick), aims->remote);
    aims->is_used = true;
}

/* Every later input repeats a press, so its report goes with each until one of them is
 * acknowledged. */
void fh_aims_send(fh_aims *aims, const fh_replication *replication) {
    fh_tick useful_ticks =
        (fh_tick)fh_ticks_in_ms(replication->offer.tick_rate, FH_LATE_INPUT_MS) + 2;
    int kept = 0;
    for (int i = 0; i < aims->open_count; i++) {
        if (aims->open[i].tick >= replication->acked &&
            replication->end - 1 - aims->open[i].tick < useful_ticks) {
            aims->open[kept++] = aims->open[i];
        }
    }
    aims->open_count = kept;
    if (kept == 0 || aims->sent_until == replication->end) {
        return;
    }
    aims->sent_until = replication->end;
    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_AIMS);
    fh_code_bits(stream, replication->offer.epoch, FH_NIBBLE_BITS);
    fh_code_count(stream, kept, FH_AIMS_A_DATAGRAM);
    for (int i = 0; i < kept; i++) {
        fh_code_aim_report(stream, &aims->open[i]);
    }
    fh_session_send(&replication->connection->session, &datagram);
}
