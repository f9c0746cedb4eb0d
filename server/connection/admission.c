#include "server/connection/admission.h"

#include "platform/platform.h"
#include "proto/session/fingerprint.h"
#include "server/connection/download.h"
#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fh_rate guess_rate = {FH_GUESSES_A_MINUTE / 60.0, FH_GUESSES_A_MINUTE};

static int places_for(const fh_match *match, const fh_connection *connection) {
    return fh_places_for_address(connection->origin.host, match->def.max_players,
                                 match->def.max_players_per_address);
}

static bool is_pending(const fh_connection *connection) {
    return connection->stage != FH_CONNECTION_VACANT && connection->stage < FH_CONNECTION_DOWNLOAD;
}

/* With every connection taken, nobody could even knock. So the address with the most pending
 * connections loses its oldest, and a flood from a few addresses displaces only itself. */
static void keep_a_connection_free(fh_listener *listener, const fh_connection *newcomer) {
    const fh_connection *end = listener->connections + listener->capacity;
    int tallies[FH_MAX_REMEMBERED_ADDRESSES] = {0};
    for (const fh_connection *connection = listener->connections; connection < end; connection++) {
        if (connection->stage == FH_CONNECTION_VACANT) {
            return;
        }
        tallies[connection->address % FH_MAX_REMEMBERED_ADDRESSES] += is_pending(connection);
    }
    fh_connection *victim = NULL;
    int most = 0;
    for (fh_connection *connection = listener->connections; connection < end; connection++) {
        int tally = tallies[connection->address % FH_MAX_REMEMBERED_ADDRESSES];
        if (is_pending(connection) && connection != newcomer &&
            (!victim || tally > most ||
             (tally == most && connection->progressed_at < victim->progressed_at))) {
            victim = connection;
            most = tally;
        }
    }
    if (victim) {
        fh_connection_close(listener, victim, FH_REASON_BUSY);
    }
}

void fh_admission_accept(fh_admission *admission, int peer) {
    const fh_match *match = admission->listener->match;
    double now = fh_match_seconds(match);
    fh_connection *connection = &admission->listener->connections[peer];
    *connection = (fh_connection){
        .stage = FH_CONNECTION_HELLO,
        .session = {&admission->listener->transport, admission->listener->host, peer},
        .heard_at = now,
        .progressed_at = now};
    fh_session_confine(&connection->session, true);
    fh_peer_info info = fh_session_info(&connection->session);
    memcpy(connection->origin.host, info.host, sizeof info.host);
    connection->origin.port = info.port;
    connection->address = fh_address_hash(info.host);
    fh_address_limits *limits = fh_address_limits_of(&admission->addresses, connection->address);
    if (fh_bucket_take(&limits->connections, fh_connection_rate(places_for(match, connection)),
                       now)) {
        keep_a_connection_free(admission->listener, connection);
    } else {
        fh_connection_close(admission->listener, connection, FH_REASON_RATE_LIMITED);
    }
}

static void challenge(fh_admission *admission, fh_connection *connection) {
    const fh_match *match = admission->listener->match;
    fh_control control = {.kind = FH_CONTROL_CHALLENGE};
    fh_agreement agreement;
    if (!fh_handshake_answer(&admission->auth.signer, admission->auth.lock, connection->offer_key,
                             &control.challenge, &agreement)) {
        fh_connection_close(admission->listener, connection, FH_REASON_BAD_MESSAGE);
    } else if (fh_connection_send(admission->listener, connection, &control)) {
        fh_session_set_keys(&connection->session, &agreement);
        connection->stage = FH_CONNECTION_PROOF;
        connection->challenged_at = fh_match_seconds(match);
    }
    sodium_memzero(&agreement, sizeof agreement);
}

/* The dearest thing that a pending connection can ask for, so they take turns and never delay a
 * tick. */
void fh_admission_challenge(fh_admission *admission) {
    const fh_match *match = admission->listener->match;
    double now = fh_match_seconds(match);
    /* A server that is updated seldom does as many in a second as any other. */
    fh_rate rate = {FH_HANDSHAKES_A_SECOND,
                    fmax(FH_HANDSHAKES_AT_ONCE,
                         (now - admission->handshakes.filled_at) * FH_HANDSHAKES_A_SECOND)};
    (void)fh_bucket_refill(&admission->handshakes, rate, now);
    for (int i = 0; i < admission->listener->capacity; i++) {
        fh_connection *connection = &admission->listener->connections[admission->next_challenged];
        if (connection->stage == FH_CONNECTION_QUEUED) {
            if (!fh_bucket_take(&admission->handshakes, rate, now)) {
                return;
            }
            challenge(admission, connection);
        }
        admission->next_challenged =
            (admission->next_challenged + 1) % admission->listener->capacity;
    }
}

static void answer_query(fh_admission *admission, fh_connection *connection) {
    fh_match *match = admission->listener->match;
    fh_control control = {.kind = FH_CONTROL_ABOUT,
                          .about = {.players = match->player_count,
                                    .max_players = match->def.max_players,
                                    .tick_rate = match->def.tick_rate}};
    fh_about *about = &control.about;
    (void)snprintf(about->name, sizeof about->name, "%s", match->def.name);
    (void)snprintf(about->level, sizeof about->level, "%s",
                   fh_level_name(fh_world_level(match->level.world)));
    memcpy(about->game_version, admission->fingerprint.game_version, sizeof about->game_version);
    match->stats.queries++;
    connection->stage = FH_CONNECTION_QUERIED;
    (void)fh_connection_send(admission->listener, connection, &control);
}

static fh_reason authenticate(fh_admission *admission, fh_connection *connection,
                              const fh_proof *proof, fh_token_terms *terms) {
    const fh_match *match = admission->listener->match;
    double now = fh_match_seconds(match);
    fh_token_bucket *guesses =
        &fh_address_limits_of(&admission->addresses, connection->address)->guesses;
    if (admission->auth.lock == FH_LOCK_PASSWORD && !fh_bucket_has(guesses, guess_rate, now)) {
        return FH_REASON_RATE_LIMITED;
    }
    fh_reason reason =
        fh_auth_check(&admission->auth, proof, &connection->session.agreement.transcript,
                      fh_calendar_now(), terms);
    if (reason == FH_REASON_WRONG_PASSWORD) {
        (void)fh_bucket_take(guesses, guess_rate, now);
    }
    if (reason == FH_REASON_NONE) {
        memcpy(connection->origin.account, terms->account, sizeof terms->account);
        memcpy(connection->name, *terms->name ? terms->name : proof->name, sizeof connection->name);
        fh_make_printable(connection->name);
    }
    return reason;
}

static fh_reason compare_builds(fh_admission *admission, fh_connection *connection,
                                const fh_proof *proof) {
    const fh_match *match = admission->listener->match;
    fh_reason reason = fh_fingerprint_compare(&admission->fingerprint, &proof->fingerprint);
    if (reason != FH_REASON_NONE) {
        fh_byte_writer manifest = {0};
        fh_manifest_write(&manifest, &admission->fingerprint, match->rules);
        fh_control control = {.kind = FH_CONTROL_MANIFEST,
                              .bytes = manifest.bytes.items,
                              .size = (size_t)manifest.bytes.count};
        if (!manifest.failed) {
            (void)fh_session_send_control(&connection->session, &control);
        }
        free(manifest.bytes.items);
    }
    return reason;
}

static fh_reason ask_the_game(const fh_match *match, fh_connection *connection, bool resumes) {
    char detail[FH_MAX_REASON_DETAIL_BYTES + 1] = "";
    fh_applicant applicant = {connection->origin, connection->name, resumes, detail};
    fh_reason reason =
        match->def.admit ? match->def.admit(match->def.user, &applicant) : FH_REASON_NONE;
    if (reason != FH_REASON_NONE) {
        reason = fh_reason_from_wire((uint32_t)reason, FH_REASON_KICKED);
        fh_connection_explain(connection, reason, detail);
    }
    return reason;
}

/* Pawns that wait for their players count, or an address could fill the server with them. */
static fh_reason find_room(const fh_listener *listener, const fh_connection *newcomer) {
    const fh_match *match = listener->match;
    int taken = match->player_count;
    int by_address = 0;
    for (int i = 0; i < match->sim.pawns.count; i++) {
        const fh_player *player = fh_match_pawn_at(match, i)->player;
        by_address += player && !player->is_leaving &&
                      strcmp(player->origin.host, newcomer->origin.host) == 0;
    }
    for (int i = 0; i < listener->capacity; i++) {
        const fh_connection *connection = &listener->connections[i];
        if (connection->stage >= FH_CONNECTION_DOWNLOAD && !connection->player) {
            taken++;
            by_address += connection->address == newcomer->address;
        }
    }
    if (taken >= match->def.max_players) {
        return FH_REASON_FULL;
    }
    return by_address >= places_for(match, newcomer) ? FH_REASON_ADDRESS_FULL : FH_REASON_NONE;
}

/* The ticket may be of a player, or of a connection that fell silent before it had a pawn. */
static void close_ticket_holder(fh_listener *listener, const fh_ticket *ticket) {
    for (int i = 0; i < listener->capacity; i++) {
        fh_connection *other = &listener->connections[i];
        if (other->stage >= FH_CONNECTION_DOWNLOAD &&
            sodium_memcmp(&other->ticket, ticket, sizeof *ticket) == 0) {
            fh_connection_close(listener, other, FH_REASON_REPLACED);
        }
    }
}

static fh_reason admit_newcomer(fh_admission *admission, fh_connection *connection,
                                const fh_proof *proof) {
    const fh_match *match = admission->listener->match;
    fh_token_terms terms;
    fh_reason reason = authenticate(admission, connection, proof, &terms);
    reason = reason ? reason : compare_builds(admission, connection, proof);
    reason = reason ? reason : ask_the_game(match, connection, false);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    close_ticket_holder(admission->listener, &proof->ticket);
    reason = find_room(admission->listener, connection);
    if (reason == FH_REASON_NONE) {
        fh_auth_claim(&admission->auth, &terms, &proof->ticket);
    }
    return reason;
}

/* The ticket stands in for the password or token, which may have changed or been used up. */
static fh_reason readmit(fh_admission *admission, fh_connection *connection,
                         const fh_player *player, const fh_proof *proof) {
    const fh_match *match = admission->listener->match;
    memcpy(connection->origin.account, player->origin.account, sizeof connection->origin.account);
    memcpy(connection->name, player->pawn->name, sizeof connection->name);
    fh_reason reason = compare_builds(admission, connection, proof);
    reason = reason ? reason : ask_the_game(match, connection, true);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    close_ticket_holder(admission->listener, &proof->ticket);
    connection->player = fh_player_with_ticket(match, &proof->ticket);
    if (!connection->player) {
        return FH_REASON_KICKED; /* by one of the game's callbacks, just now */
    }
    connection->player->connection = connection;
    connection->player->origin = connection->origin;
    return FH_REASON_NONE;
}

static void read_proof(fh_admission *admission, fh_connection *connection, const fh_proof *proof) {
    const fh_match *match = admission->listener->match;
    const fh_player *player = fh_player_with_ticket(match, &proof->ticket);
    fh_reason reason = player ? readmit(admission, connection, player, proof)
                              : admit_newcomer(admission, connection, proof);
    if (reason != FH_REASON_NONE) {
        fh_connection_close(admission->listener, connection, reason);
        return;
    }
    connection->handshake_rtt = fh_match_seconds(match) - connection->challenged_at;
    connection->ticket = proof->ticket;
    fh_session_confine(&connection->session, false);
    fh_download_begin(admission->listener, connection, proof->level_held);
}

bool fh_admission_read(fh_admission *admission, fh_connection *connection,
                       const fh_control *control) {
    if (control->kind == FH_CONTROL_HELLO && connection->stage == FH_CONNECTION_HELLO) {
        connection->offer_key = control->offer_key;
        connection->stage = FH_CONNECTION_QUEUED;
        if (control->protocol != FH_PROTOCOL_VERSION) {
            fh_connection_close(admission->listener, connection, FH_REASON_PROTOCOL);
        }
    } else if (control->kind == FH_CONTROL_PROOF && connection->stage == FH_CONNECTION_PROOF) {
        read_proof(admission, connection, &control->proof);
    } else if (control->kind == FH_CONTROL_QUERY && connection->stage == FH_CONNECTION_PROOF) {
        answer_query(admission, connection);
    } else {
        return false;
    }
    return true;
}
