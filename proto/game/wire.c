#include "proto/game/wire.h"

#include "shared/schema/rules.h"

enum { SUBJECT_BITS = 3, SPOT_SHIFT = 3, SPOT_BITS = 13, LONGEST_AGO = 1 << 20 };

fh_stream *fh_game_datagram(fh_datagram *datagram, fh_subject subject) {
    fh_stream *stream = fh_datagram_begin(datagram);
    fh_code_kind(stream, FH_DATAGRAM_GAME);
    fh_code_bits(stream, subject, SUBJECT_BITS);
    return stream;
}

fh_subject fh_read_subject(fh_stream *stream) {
    return (fh_subject)fh_code_bits(stream, 0, SUBJECT_BITS);
}

void fh_code_objects_head(fh_stream *stream, fh_objects_head *head) {
    head->epoch = (uint8_t)fh_code_bits(stream, head->epoch, FH_NIBBLE_BITS);
    head->sequence = (uint16_t)fh_code_bits(stream, head->sequence, 16);
    head->tick = (uint16_t)fh_code_bits(stream, head->tick, 16);
    head->slot_bits = (int)fh_code_bits(stream, (uint32_t)head->slot_bits, 4);
}

static void code_identity(fh_stream *stream, const fh_catalog *catalog, fh_object_update *update) {
    int reuses = fh_code_count(stream, (int)(update->id >> FH_OBJECT_SLOT_BITS), UINT16_MAX);
    update->id = (uint32_t)reuses << FH_OBJECT_SLOT_BITS | ((uint32_t)update->slot + 1);
    update->type = fh_code_count(stream, update->type, catalog->objects.count - 1);
    update->owned = fh_code_flag(stream, update->owned);
    if (update->owned) {
        update->cause = fh_code_count(stream, update->cause, FH_MAX_PARTS_OF_A_KIND);
        update->occurrence = (uint8_t)fh_code_bits(stream, update->occurrence, 8);
        stream->failed |= update->cause > 0 && !fh_rules_event(catalog->rules, update->cause - 1);
    }
}

void fh_code_object_update(fh_stream *stream, const fh_catalog *catalog, int slot_bits,
                           fh_object_update *update) {
    update->slot = (int)fh_code_bits(stream, (uint32_t)update->slot, slot_bits);
    update->fate = (fh_fate)fh_code_count(stream, (int)update->fate, FH_FATE_FORGOTTEN);
    if (update->fate > FH_FATE_REMOVED) {
        return;
    }
    if (update->fate == FH_FATE_PRESENT) {
        update->age = fh_code_count(stream, update->age, FH_OLDEST_BASELINE);
    }
    if (update->age == 0) {
        code_identity(stream, catalog, update);
    }
    update->changed_ago = fh_code_count(stream, update->changed_ago, FH_OLDEST_CHANGE);
    update->run = fh_code_count(stream, update->run, FH_OLDEST_CHANGE);
}

void fh_code_object_past(fh_stream *stream, const fh_codecs *codecs, const fh_delta_code *code,
                         const int32_t *words, fh_tick now, fh_object_past *past) {
    past->born_ago = fh_code_count(stream, past->born_ago, FH_OLDEST_CHANGE);
    if (past->born_ago > 0) {
        fh_code_delta(stream, code, words, past->birth);
    }
    past->event_count = fh_code_count(stream, past->event_count, FH_MAX_OBJECT_EVENTS);
    for (int i = 0; i < past->event_count; i++) {
        fh_code_event(stream, codecs, now, &past->events[i]);
    }
}

void fh_code_objects_ack(fh_stream *stream, fh_objects_ack *ack) {
    ack->newest = (uint16_t)fh_code_bits(stream, ack->newest, 16);
    ack->earlier = (uint16_t)fh_code_bits(stream, ack->earlier, 16);
}

static uint16_t low_bits(int32_t coordinate) {
    uint32_t rounded = ((uint32_t)coordinate + (1U << SPOT_SHIFT) / 2) >> SPOT_SHIFT;
    return (uint16_t)(rounded & ((1U << SPOT_BITS) - 1));
}

fh_wrapped_point fh_wrapped_point_of(fh_point point) {
    return (fh_wrapped_point){{low_bits(point.x), low_bits(point.y), low_bits(point.z)}};
}

static float nearest_offset(uint16_t low, int32_t from) {
    const uint32_t span = 1U << (SPOT_BITS + SPOT_SHIFT);
    uint32_t ahead = (((uint32_t)low << SPOT_SHIFT) - (uint32_t)from + span / 2) % span;
    return ((float)ahead - (float)span / 2) / FH_GRID;
}

fh_vec3 fh_wrapped_point_offset(fh_wrapped_point spot, fh_point from) {
    return fh_vec(nearest_offset(spot.low[0], from.x), nearest_offset(spot.low[1], from.y),
                  nearest_offset(spot.low[2], from.z));
}

static void code_spot(fh_stream *stream, fh_wrapped_point *spot) {
    for (int i = 0; i < 3; i++) {
        spot->low[i] = (uint16_t)fh_code_bits(stream, spot->low[i], SPOT_BITS);
    }
}

void fh_code_aim_report(fh_stream *stream, fh_aim_report *report) {
    uint32_t low_tick = fh_code_bits(stream, (uint16_t)report->tick, 16);
    report->tick = stream->reading ? low_tick : report->tick;
    report->local_ago = fh_code_count(stream, report->local_ago, LONGEST_AGO);
    report->remote_ago = fh_code_count(stream, report->remote_ago, LONGEST_AGO);
    report->yaw = (uint16_t)fh_code_bits(stream, report->yaw, 16);
    report->pitch = (uint16_t)fh_code_bits(stream, report->pitch, 16);
    code_spot(stream, &report->own);
    report->count = fh_code_count(stream, report->count, FH_MAX_AIMED_PAWNS);
    for (fh_drawn_pawn *pawn = report->drawn; pawn < report->drawn + report->count; pawn++) {
        pawn->slot = (uint16_t)fh_code_bits(stream, pawn->slot, FH_SLOT_BITS);
        pawn->predicted = fh_code_flag(stream, pawn->predicted);
        code_spot(stream, &pawn->spot);
    }
}

fh_vec3 fh_view_direction(float yaw, float pitch) {
    return fh_turn(fh_vec(0, fh_sin(pitch), -fh_cos(pitch)), yaw);
}
