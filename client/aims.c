#include "client/aims.h"

#include "shared/math/round.h"
#include "shared/sim/cast.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

typedef struct drawn_body {
    fh_pawn_id pawn;
    fh_capsule capsule;
} drawn_body;

static fh_capsule capsule_of(const fh_pawn *pawn) {
    return (fh_capsule){pawn->position, pawn->radius, pawn->height};
}

/* ---- Noting the view ---- */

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

/* The report has room for those nearest to the line of sight. */
static void note_pawns(fh_aim_report *report, fh_aimed_view *noted, const fh_view *view) {
    const fh_aim *aim = &noted->aim;
    noted->pawns.count = 0;
    float distances[FH_MAX_AIMED_PAWNS] = {0};
    for (int index = 1; index < view->interpolation.buffers.count; index++) {
        fh_state state;
        fh_pawn pawn;
        if (!fh_view_locate(view, index, &state, &pawn)) {
            continue;
        }
        drawn_body body = {pawn.id, capsule_of(&pawn)};
        (void)fh_list_push(&noted->pawns, &body, NULL);
        float distance =
            distance_from_sight(fh_between(aim->position, pawn.position), aim->direction);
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

/* The own pawn as it is drawn, looking as the input says. False if it is not drawn. */
static bool present_aim(const fh_aims *aims, const fh_view *view, fh_aim *aim) {
    fh_state state;
    fh_pawn own;
    if (view->interpolation.buffers.count == 0 || !fh_view_locate(view, 0, &state, &own) ||
        !own.is_local) {
        return false;
    }
    fh_input input;
    fh_input_unpack(fh_world_rules(own.world), aims->input->held.words, &input);
    fh_solid_info base;
    if (input.move_on_platform && fh_view_solid(view, state.core.base, &base)) {
        input.view_yaw = fh_angle_degrees(fh_angle_word(input.view_yaw + base.yaw));
    }
    *aim = (fh_aim){own.id,           view->history->head,
                    own.position,     input.view_yaw,
                    input.view_pitch, fh_view_direction(input.view_yaw, input.view_pitch)};
    return true;
}

static void take_note(fh_aims *aims, const fh_view *view) {
    fh_aim *aim = &aims->noted_view.aim;
    if (!present_aim(aims, view, aim)) {
        return;
    }
    fh_moment local = fh_view_local_moment(view), remote = fh_view_remote_moment(view);
    aims->is_noted = true;
    aims->is_view_kept = false;
    aims->noted_input = aims->input->held;
    aims->local = fh_clock_reading(view->clock, local.tick) + local.fraction;
    aims->remote = fh_clock_reading(view->clock, remote.tick) + remote.fraction;
    aims->noted = (fh_aim_report){.yaw = (uint16_t)fh_angle_word(aim->view_yaw),
                                  .pitch = (uint16_t)fh_angle_word(aim->view_pitch),
                                  .own = fh_wrapped_point_of(aim->position)};
    note_pawns(&aims->noted, &aims->noted_view, view);
}

void fh_aims_note(fh_aims *aims, const fh_view *view) {
    aims->is_noted &= !aims->is_used;
    aims->is_used = false;
    if (is_aiming(aims) && view) {
        take_note(aims, view);
    }
}

/* ---- Giving it to an input ---- */

/* The ring takes over the noted pawns, and leaves the memory of its oldest for the next note. */
static void keep_view(fh_aims *aims, const fh_view *view, fh_tick tick) {
    aims->kept_count += !aims->is_view_kept;
    fh_aimed_view *kept = &aims->kept[(aims->kept_count - 1) % FH_KEPT_AIMED_VIEWS];
    if (!aims->is_view_kept) {
        fh_list spare = kept->pawns;
        *kept = aims->noted_view;
        kept->first = tick;
        aims->noted_view.pawns = spare;
        aims->is_view_kept = true;
    }
    kept->aim.tick = tick;
    kept->aim.rewind_seconds =
        fmax(fh_clock_reading(view->clock, tick) - aims->remote, 0) / view->clock->tick_rate;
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
    keep_view(aims, view, tick);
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

void fh_aims_clear(fh_aims *aims) {
    aims->is_noted = false;
    aims->open_count = 0;
    aims->kept_count = 0;
}

void fh_aims_free(fh_aims *aims) {
    free(aims->noted_view.pawns.items);
    for (int i = 0; i < FH_KEPT_AIMED_VIEWS; i++) {
        free(aims->kept[i].pawns.items);
    }
}

/* ---- Casting ---- */

/* The newest that served an input from `tick` back by up to `lateness` ticks, or NULL. */
static const fh_aimed_view *find_view(const fh_aims *aims, fh_tick tick, fh_tick lateness) {
    for (uint64_t back = 1; back <= aims->kept_count && back <= FH_KEPT_AIMED_VIEWS; back++) {
        const fh_aimed_view *kept = &aims->kept[(aims->kept_count - back) % FH_KEPT_AIMED_VIEWS];
        if (kept->first <= tick) {
            return tick <= kept->aim.tick + lateness ? kept : NULL;
        }
    }
    return NULL;
}

bool fh_aims_recall(const fh_aims *aims, const fh_view *view, fh_tick tick, fh_aim *aim) {
    int rate = view->clock->tick_rate;
    const fh_aimed_view *kept =
        find_view(aims, tick, (fh_tick)fh_ticks_in_ms(rate, FH_LATE_INPUT_MS) + 1);
    if (!kept) {
        return present_aim(aims, view, aim);
    }
    *aim = kept->aim;
    aim->tick = tick < kept->aim.tick ? tick : kept->aim.tick;
    aim->rewind_seconds -= (double)(kept->aim.tick - aim->tick) / rate;
    return true;
}

bool fh_aims_cast(const fh_aims *aims, const fh_view *view, const fh_cast *cast, fh_cast_hit *hit) {
    fh_cast_search search;
    if (!fh_cast_begin(&search, view->history->world, cast)) {
        return false;
    }
    const fh_aimed_view *kept = cast->aim ? find_view(aims, cast->aim->tick, 0) : NULL;
    for (int i = 0; kept && i < kept->pawns.count; i++) {
        const drawn_body *body = (const drawn_body *)kept->pawns.items + i;
        fh_cast_try_pawn(&search, body->pawn, body->capsule);
    }
    for (int i = 0; !kept && i < view->interpolation.buffers.count; i++) {
        fh_state state;
        fh_pawn pawn;
        if (fh_view_locate(view, i, &state, &pawn) && !(cast->aim && pawn.is_local)) {
            fh_cast_try_pawn(&search, pawn.id, capsule_of(&pawn));
        }
    }
    return fh_cast_end(&search, hit);
}
