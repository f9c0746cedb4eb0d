/* Telling the server what was on the screen when an aimed input was made. */
#include "client/game/internal.h"
#include "shared/math/round.h"
#include "shared/schema/table.h"

#include <string.h>

/* Whether an aimed field is held, or has been tapped or pressed since the last note. */
static bool is_aiming(fh_client *client) {
    fh_client_game *play = client->play;
    const fh_accumulator *input = &client->accumulator;
    bool aiming = false;
    for (int i = 0; i < play->catalog.aimed_count; i++) {
        fh_aimed_field field = play->catalog.aimed[i];
        if (field.is_press) {
            aiming |= play->aims.press_counts[i] != input->held.words[field.first];
            play->aims.press_counts[i] = input->held.words[field.first];
            continue;
        }
        for (int word = field.first; word < field.first + field.count; word++) {
            aiming |= input->held.words[word] != 0 ||
                      (input->tapped.words[word] != 0 && !play->aims.is_noted);
        }
    }
    return aiming;
}

static float distance_from_sight(fh_vec3 offset, fh_vec3 direction) {
    return fh_length(fh_add_scaled(offset, direction, -fh_max(fh_dot(offset, direction), 0)));
}

static void note_pawns(fh_client *client, const fh_pawn *pawns, int count, fh_vec3 direction) {
    fh_aim_report *report = &client->play->aims.noted;
    float distances[FH_MAX_AIMED_PAWNS] = {0};
    for (const fh_pawn *pawn = pawns + 1; pawn < pawns + count; pawn++) {
        float distance =
            distance_from_sight(fh_between(pawns->position, pawn->position), direction);
        int place = report->count;
        for (int i = 0; report->count == FH_MAX_AIMED_PAWNS && i < report->count; i++) {
            place = i == 0 || distances[i] > distances[place] ? i : place;
        }
        if (place == report->count || distance < distances[place]) {
            report->count += place == report->count;
            distances[place] = distance;
            report->drawn[place] = (fh_drawn_pawn){(uint16_t)fh_slot_of(pawn->id),
                                                   fh_client_predicts(client, pawn->id),
                                                   fh_wrapped_point_of(pawn->position)};
        }
    }
}

static double reading_of(const fh_client *client, fh_moment moment) {
    return fh_clock_reading(client->match, moment.tick) + moment.fraction;
}

static void note_view(fh_client *client) {
    fh_aims *aims = &client->play->aims;
    while (aims->pawns.count < client->match->buffers.count) {
        if (!fh_list_push(&aims->pawns, &(fh_pawn){0}, NULL)) {
            return;
        }
    }
    const fh_pawn *pawns = aims->pawns.items;
    int count = fh_client_view(client, aims->pawns.items, aims->pawns.count);
    if (count == 0 || !pawns->is_local) {
        return;
    }
    fh_input input;
    fh_table_unpack(client->rules, &fh_input_block.table, client->accumulator.held.words, &input);
    fh_solid_info base;
    if (input.move_on_platform && fh_client_solid(client, pawns->state->core.base, &base)) {
        input.view_yaw += base.yaw;
    }
    aims->is_noted = true;
    aims->noted_input = client->accumulator.held;
    aims->local = reading_of(client, fh_client_local_moment(client));
    aims->remote = reading_of(client, fh_client_remote_moment(client));
    aims->noted = (fh_aim_report){.yaw = (uint16_t)fh_angle_word(input.view_yaw),
                                  .pitch = (uint16_t)fh_angle_word(input.view_pitch),
                                  .own = fh_wrapped_point_of(pawns->position)};
    note_pawns(client, pawns, count, fh_view_direction(input.view_yaw, input.view_pitch));
}

void fh_client_game_before_update(fh_client *client) {
    fh_aims *aims = &client->play->aims;
    aims->is_noted &= !aims->is_used;
    aims->is_used = false;
    if (is_aiming(client) && fh_is_running(client)) {
        note_view(client);
    }
}

static int parts_before(double tick, double moment) {
    return fh_round_within((tick - moment) * FH_AIM_TICK_PARTS, 0,
                           FH_INPUT_BUFFER_TICKS * 8 * FH_AIM_TICK_PARTS);
}

/* A bot may hand in its input as late as this. */
void fh_client_game_before_input(fh_client *client) {
    fh_aims *aims = &client->play->aims;
    if (is_aiming(client) &&
        (!aims->is_noted ||
         memcmp(&aims->noted_input, &client->accumulator.held, sizeof(fh_command)) != 0)) {
        note_view(client);
    }
    if (!aims->is_noted) {
        return;
    }
    if (aims->open_count == FH_AIMS_A_DATAGRAM) {
        memmove(aims->open, aims->open + 1, (size_t)--aims->open_count * sizeof *aims->open);
    }
    fh_aim_report *report = &aims->open[aims->open_count++];
    *report = aims->noted;
    report->tick = client->match->head;
    report->local_ago = parts_before(fh_clock_reading(client->match, report->tick), aims->local);
    report->remote_ago = parts_before(fh_clock_reading(client->match, report->tick), aims->remote);
    aims->is_used = true;
}

/* Every later input repeats a press, so its report goes with each until one of them is
 * acknowledged. */
void fh_aims_send(fh_client *client) {
    const fh_client_match *match = client->match;
    fh_aims *aims = &client->play->aims;
    fh_tick useful_ticks = (fh_tick)fh_ticks_in_ms(match->offer.tick_rate, FH_LATE_INPUT_MS) + 2;
    int kept = 0;
    for (int i = 0; i < aims->open_count; i++) {
        if (aims->open[i].tick >= match->inputs_acked &&
            match->head - 1 - aims->open[i].tick < useful_ticks) {
            aims->open[kept++] = aims->open[i];
        }
    }
    aims->open_count = kept;
    if (kept == 0 || aims->sent_at_head == match->head) {
        return;
    }
    aims->sent_at_head = match->head;
    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_AIMS);
    fh_code_bits(stream, match->offer.epoch, FH_NIBBLE_BITS);
    fh_code_count(stream, kept, FH_AIMS_A_DATAGRAM);
    for (int i = 0; i < kept; i++) {
        fh_code_aim_report(stream, &aims->open[i]);
    }
    fh_session_send(&client->session, &datagram);
}
