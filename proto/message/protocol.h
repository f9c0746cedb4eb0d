/* What both ends must work out alike, and the start of every unsequenced message. */
#ifndef FH_MESSAGE_PROTOCOL_H
#define FH_MESSAGE_PROTOCOL_H

#include "proto/codec/stream.h"
#include "shared/base/limits.h"

/* A pawn's id is its slot plus one, under a count of the pawns that had the slot before. */
enum { FH_SLOT_BITS = 12 };

static inline int fh_slot_of(fh_pawn_id pawn) {
    return (int)(pawn & ((1U << FH_SLOT_BITS) - 1)) - 1;
}

/* The ticks that a client can predict beyond its last confirmed state: a power of two. */
static inline int fh_history_ticks(int tick_rate) {
    return 1 << fh_bits_for(FH_HISTORY_SECONDS * (uint64_t)tick_rate);
}

/* A baseline is less than this many snapshots old: a power of two, and a second or more. */
static inline int fh_baseline_window(int snapshot_rate) {
    return snapshot_rate > 64 ? 128 : 32 << (snapshot_rate > 32);
}

static inline int fh_ticks_in_ms(int tick_rate, int ms) {
    return tick_rate * ms / 1000;
}

static inline int64_t fh_ticks_between(fh_tick from, fh_tick to) {
    return (int64_t)(to - from);
}

/* Level epochs and input generations go on the wire as their lowest four bits. */
enum { FH_NIBBLE_BITS = 4, FH_NIBBLE_MASK = 15 };

typedef enum fh_datagram_kind {
    FH_DATAGRAM_PING,
    FH_DATAGRAM_PONG,
    FH_DATAGRAM_INPUTS,
    FH_DATAGRAM_SNAPSHOT,
    FH_DATAGRAM_GAME,
    FH_DATAGRAM_PROBE
} fh_datagram_kind;

static inline fh_datagram_kind fh_code_kind(fh_stream *stream, fh_datagram_kind kind) {
    return (fh_datagram_kind)fh_code_bits(stream, kind, 3);
}

/* An overloaded server gives each tick longer: its dilation is by how many 64ths. */
enum { FH_DILATION_STEPS = 64, FH_MAX_DILATION = (FH_MAX_SLOWDOWN - 1) * FH_DILATION_STEPS };

/* Seconds of the game in a real one. */
static inline double fh_time_scale(int dilation) {
    return (double)FH_DILATION_STEPS / (FH_DILATION_STEPS + dilation);
}

static inline int fh_code_dilation(fh_stream *stream, int dilation) {
    return fh_code_count(stream, dilation, FH_MAX_DILATION);
}

/* A ping holds the client's clock. Its pong repeats that, and adds the server's and its dilation.
 */
static inline double fh_code_seconds(fh_stream *stream, double seconds) {
    return (double)fh_code_wide(stream, (uint64_t)(seconds * 4096)) / 4096;
}

/* A probe of the path's MTU, which the server repeats. Zeros pad a large one to `large_bytes`. */
static inline bool fh_code_probe(fh_stream *stream, bool is_large, int large_bytes) {
    is_large = fh_code_flag(stream, is_large);
    for (int i = 1; i < (is_large ? large_bytes : 2); i++) {
        fh_stream_require(stream, fh_code_bits(stream, 0, 8) == 0);
    }
    return is_large;
}

#endif
