/* From a new connection to a place in the match: the handshake, the proof and the limits. */
#include "server/internal.h"

#include "platform/platform.h"
#include "proto/session/fingerprint.h"
#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fh_rate guess_rate = {FH_GUESSES_A_MINUTE / 60.0, FH_GUESSES_A_MINUTE};

static int places_for(const fh_server *server, const fh_connection *connection) {
    int limit = server->def.max_players_per_address;
    if (limit < 0) {
        limit = fh_host_is_public(connection->origin.host) ? FH_PLAYERS_A_PUBLIC_ADDRESS : 0;
    }
    return limit > 0 && limit < server->def.max_players ? limit : server->def.max_players;
}

/* All the players that an address may have can come at once, and come back once. */
static fh_rate connection_rate(const fh_server *server, const fh_connection *connection) {
    return (fh_rate){FH_CONNECTIONS_A_SECOND,
                     FH_SPARE_CONNECTIONS + 2 * places_for(server, connection)};
}

static bool is_stranger(const fh_connection *connection) {
    return connection->stage != FH_CONNECTION_VACANT && connection->stage < FH_CONNECTION_DOWNLOAD;
}

/* With every connection taken, nobody could even knock. So the address with the most strangers
 * loses its oldest, and a flood from a few addresses displaces only itself. */
static void keep_a_connection_free(fh_server *server, const fh_connection *newcomer) {
    const fh_connection *end = server->connections + server->connection_capacity;
    int tallies[FH_MAX_REMEMBERED_ADDRESSES] = {0};
    for (const fh_connection *connection = server->connections; connection < end; connection++) {
        if (connection->stage == FH_CONNECTION_VACANT) {
            return;
        }
        tallies[connection->address % FH_MAX_REMEMBERED_ADDRESSES] += is_stranger(connection);
    }
    fh_connection *victim = NULL;
    int most = 0;
    for (fh_connection *connection = server->connections; connection < end; connection++) {
        int tally = tallies[connection->address % FH_MAX_REMEMBERED_ADDRESSES];
        if (is_stranger(connection) && connection != newcomer &&
            (!victim || tally > most ||
             (tally == most && connection->progressed_at < victim->progressed_at))) {
            victim = connection;
            most = tally;
        }
    }
    if (victim) {
        fh_connection_dismiss(server, victim, FH_REASON_BUSY);
    }
}

void fh_connection_arrive(fh_server *server, int peer) {
    double now = fh_server_seconds(server);
    fh_connection *connection = &server->connections[peer];
    *connection = (fh_connection){.stage = FH_CONNECTION_HELLO,
                                  .session = {&server->transport, server->host, peer},
                                  .heard_at = now,
                                  .progressed_at = now};
    fh_session_confine(&connection->session, true);
    fh_peer_info info = fh_session_info(&connection->session);
    memcpy(connection->origin.host, info.host, sizeof info.host);
    connection->origin.port = info.port;
    connection->address = fh_caller_address(info.host);
    fh_caller *caller = fh_caller_at(&server->callers, connection->address);
    if (fh_bucket_take(&caller->connections, connection_rate(server, connection), now)) {
        keep_a_connection_free(server, connection);
    } else {
        fh_connection_dismiss(server, connection, FH_REASON_RATE_LIMITED);
    }
}

static void challenge(fh_server *server, fh_connection *connection) {
    fh_control control = {.kind = FH_CONTROL_CHALLENGE};
    fh_agreement agreement;
    if (!fh_handshake_answer(&server->auth.signer, server->auth.lock, connection->offer_key,
                             &control.challenge, &agreement)) {
        fh_connection_dismiss(server, connection, FH_REASON_BAD_MESSAGE);
    } else if (fh_connection_tell(server, connection, &control)) {
        fh_session_set_keys(&connection->session, &agreement);
        connection->stage = FH_CONNECTION_PROOF;
        connection->challenged_at = fh_server_seconds(server);
    }
    sodium_memzero(&agreement, sizeof agreement);
}

/* The dearest thing that a stranger can ask for, so they take turns and never delay a tick. */
void fh_connections_challenge(fh_server *server) {
    double now = fh_server_seconds(server);
    /* A server that is updated seldom does as many in a second as any other. */
    fh_rate rate = {
        FH_HANDSHAKES_A_SECOND,
        fmax(FH_HANDSHAKES_AT_ONCE, (now - server->challenged_at) * FH_HANDSHAKES_A_SECOND)};
    server->challenged_at = now;
    for (int i = 0; i < server->connection_capacity; i++) {
        fh_connection *connection = &server->connections[server->next_challenged];
        if (connection->stage == FH_CONNECTION_QUEUED) {
            if (!fh_bucket_take(&server->handshakes, rate, now)) {
                return;
            }
            challenge(server, connection);
        }
        server->next_challenged = (server->next_challenged + 1) % server->connection_capacity;
    }
}

static void answer_query(fh_server *server, fh_connection *connection) {
    fh_control control = {.kind = FH_CONTROL_ABOUT,
                          .about = {.players = server->player_count,
                                    .max_players = server->def.max_players,
                                    .tick_rate = server->def.tick_rate}};
    fh_about *about = &control.about;
    (void)snprintf(about->name, sizeof about->name, "%s", server->def.name);
    (void)snprintf(about->level, sizeof about->level, "%s",
                   fh_level_name(fh_world_level(server->level.world)));
    memcpy(about->game_version, server->fingerprint.game_version, sizeof about->game_version);
    server->stats.queries++;
    connection->stage = FH_CONNECTION_QUERIED;
    (void)fh_connection_tell(server, connection, &control);
}

static fh_reason authenticate(fh_server *server, fh_connection *connection, const fh_proof *proof,
                              fh_token_terms *terms) {
    double now = fh_server_seconds(server);
    fh_token_bucket *guesses = &fh_caller_at(&server->callers, connection->address)->guesses;
    if (server->auth.lock == FH_LOCK_PASSWORD && !fh_bucket_has(guesses, guess_rate, now)) {
        return FH_REASON_RATE_LIMITED;
    }
    fh_reason reason = fh_auth_check(
        &server->auth, proof, &connection->session.agreement.transcript, fh_calendar_now(), terms);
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

static fh_reason compare_builds(fh_server *server, fh_connection *connection,
                                const fh_proof *proof) {
    fh_reason reason = fh_fingerprint_compare(&server->fingerprint, &proof->fingerprint);
    if (reason != FH_REASON_NONE) {
        fh_byte_writer manifest = {0};
        fh_manifest_write(&manifest, &server->fingerprint, server->rules);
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

static fh_reason ask_the_game(const fh_server *server, const fh_connection *connection,
                              bool resumes) {
    fh_applicant applicant = {connection->origin, connection->name, resumes};
    fh_reason reason =
        server->def.admit ? server->def.admit(server->def.user, &applicant) : FH_REASON_NONE;
    return reason ? fh_reason_from_wire((uint32_t)reason, FH_REASON_KICKED) : FH_REASON_NONE;
}

/* Pawns that wait for their players count, or an address could fill the server with them. */
static fh_reason find_room(const fh_server *server, const fh_connection *newcomer) {
    int taken = server->player_count;
    int by_address = 0;
    for (int i = 0; i < server->pawn_count; i++) {
        const fh_player *player = server->server_pawns[i]->player;
        by_address +=
            player && !player->leaving && strcmp(player->origin.host, newcomer->origin.host) == 0;
    }
    for (int i = 0; i < server->connection_capacity; i++) {
        const fh_connection *connection = &server->connections[i];
        if (connection->stage >= FH_CONNECTION_DOWNLOAD && !connection->player) {
            taken++;
            by_address += connection->address == newcomer->address;
        }
    }
    if (taken >= server->def.max_players) {
        return FH_REASON_FULL;
    }
    return by_address >= places_for(server, newcomer) ? FH_REASON_ADDRESS_FULL : FH_REASON_NONE;
}

/* The ticket may be of a player, or of a connection that fell silent before it had a pawn. */
static void dismiss_ticket_holder(fh_server *server, const fh_ticket *ticket) {
    for (int i = 0; i < server->connection_capacity; i++) {
        fh_connection *other = &server->connections[i];
        if (other->stage >= FH_CONNECTION_DOWNLOAD &&
            sodium_memcmp(&other->ticket, ticket, sizeof *ticket) == 0) {
            fh_connection_dismiss(server, other, FH_REASON_REPLACED);
        }
    }
}

static fh_reason admit_newcomer(fh_server *server, fh_connection *connection,
                                const fh_proof *proof) {
    fh_token_terms terms;
    fh_reason reason = authenticate(server, connection, proof, &terms);
    reason = reason ? reason : compare_builds(server, connection, proof);
    reason = reason ? reason : ask_the_game(server, connection, false);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    dismiss_ticket_holder(server, &proof->ticket);
    reason = find_room(server, connection);
    if (reason == FH_REASON_NONE) {
        fh_auth_spend(&server->auth, &terms, &proof->ticket);
    }
    return reason;
}

/* The ticket stands in for the password or token, which may have changed or been used up. */
static fh_reason readmit(fh_server *server, fh_connection *connection, const fh_player *player,
                         const fh_proof *proof) {
    memcpy(connection->origin.account, player->origin.account, sizeof connection->origin.account);
    memcpy(connection->name, player->server_pawn->name, sizeof connection->name);
    fh_reason reason = compare_builds(server, connection, proof);
    reason = reason ? reason : ask_the_game(server, connection, true);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    dismiss_ticket_holder(server, &proof->ticket);
    connection->player = fh_player_with_ticket(server, &proof->ticket);
    if (!connection->player) {
        return FH_REASON_KICKED; /* by one of the game's callbacks, just now */
    }
    connection->player->connection = connection;
    connection->player->origin = connection->origin;
    return FH_REASON_NONE;
}

static void read_proof(fh_server *server, fh_connection *connection, const fh_proof *proof) {
    const fh_player *player = fh_player_with_ticket(server, &proof->ticket);
    fh_reason reason = player ? readmit(server, connection, player, proof)
                              : admit_newcomer(server, connection, proof);
    if (reason != FH_REASON_NONE) {
        fh_connection_dismiss(server, connection, reason);
        return;
    }
    connection->handshake_rtt = fh_server_seconds(server) - connection->challenged_at;
    connection->ticket = proof->ticket;
    fh_session_confine(&connection->session, false);
    fh_connection_offer_level(server, connection, proof->level_held);
}

bool fh_stranger_read_control(fh_server *server, fh_connection *connection,
                              const fh_control *control) {
    if (control->kind == FH_CONTROL_HELLO && connection->stage == FH_CONNECTION_HELLO) {
        connection->offer_key = control->offer_key;
        connection->stage = FH_CONNECTION_QUEUED;
        if (control->protocol != FH_PROTOCOL_VERSION) {
            fh_connection_dismiss(server, connection, FH_REASON_PROTOCOL);
        }
    } else if (control->kind == FH_CONTROL_PROOF && connection->stage == FH_CONNECTION_PROOF) {
        read_proof(server, connection, &control->proof);
    } else if (control->kind == FH_CONTROL_QUERY && connection->stage == FH_CONNECTION_PROOF) {
        answer_query(server, connection);
    } else {
        return false;
    }
    return true;
}

fh_identity fh_server_identity(const fh_server *server) {
    return server->auth.signer.identity;
}

bool fh_server_set_access(fh_server *server, const fh_access *access, fh_error *error) {
    return fh_auth_set_access(&server->auth, access, error);
}
