/* From a new connection to a place in the match: the handshake, the proof and the limits. */
#include "server/internal.h"

#include "proto/platform/platform.h"
#include "proto/session/fingerprint.h"
#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fh_rate guess_rate = {FH_GUESSES_A_MINUTE / 60.0, FH_GUESSES_A_MINUTE};

static int places_for(const fh_server *server, const fh_guest *guest) {
    int limit = server->def.max_players_per_address;
    if (limit < 0) {
        limit = fh_host_is_public(guest->origin.host) ? FH_PLAYERS_A_PUBLIC_ADDRESS : 0;
    }
    return limit > 0 && limit < server->def.max_players ? limit : server->def.max_players;
}

/* All the players that an address may have can come at once, and come back once. */
static fh_rate connection_rate(const fh_server *server, const fh_guest *guest) {
    return (fh_rate){FH_CONNECTIONS_A_SECOND, FH_SPARE_CONNECTIONS + 2 * places_for(server, guest)};
}

static bool is_stranger(const fh_guest *guest) {
    return guest->stage != FH_CONNECTION_VACANT && guest->stage < FH_CONNECTION_DOWNLOAD;
}

/* With every connection taken, nobody could even knock. So the address with the most strangers
 * loses its oldest, and a flood from a few addresses displaces only itself. */
static void keep_a_connection_free(fh_server *server, const fh_guest *newcomer) {
    const fh_guest *end = server->guests + server->guest_capacity;
    int tallies[FH_MAX_REMEMBERED_ADDRESSES] = {0};
    for (const fh_guest *guest = server->guests; guest < end; guest++) {
        if (guest->stage == FH_CONNECTION_VACANT) {
            return;
        }
        tallies[guest->address % FH_MAX_REMEMBERED_ADDRESSES] += is_stranger(guest);
    }
    fh_guest *victim = NULL;
    int most = 0;
    for (fh_guest *guest = server->guests; guest < end; guest++) {
        int tally = tallies[guest->address % FH_MAX_REMEMBERED_ADDRESSES];
        if (is_stranger(guest) && guest != newcomer &&
            (!victim || tally > most ||
             (tally == most && guest->progressed_at < victim->progressed_at))) {
            victim = guest;
            most = tally;
        }
    }
    if (victim) {
        fh_guest_dismiss(server, victim, FH_REASON_BUSY);
    }
}

void fh_guest_arrive(fh_server *server, int peer) {
    double now = fh_server_seconds(server);
    fh_guest *guest = &server->guests[peer];
    *guest = (fh_guest){.stage = FH_CONNECTION_HELLO,
                        .connection = {&server->transport, server->host, peer},
                        .heard_at = now,
                        .progressed_at = now};
    fh_connection_confine(&guest->connection, true);
    fh_peer_info info = fh_connection_info(&guest->connection);
    memcpy(guest->origin.host, info.host, sizeof info.host);
    guest->origin.port = info.port;
    guest->address = fh_caller_address(info.host);
    fh_caller *caller = fh_caller_at(&server->callers, guest->address);
    if (fh_ration_take(&caller->connections, connection_rate(server, guest), now)) {
        keep_a_connection_free(server, guest);
    } else {
        fh_guest_dismiss(server, guest, FH_REASON_RATE_LIMITED);
    }
}

static void challenge(fh_server *server, fh_guest *guest) {
    fh_control control = {.kind = FH_CONTROL_CHALLENGE};
    fh_agreement agreement;
    if (!fh_handshake_answer(&server->gate.signer, server->gate.lock, guest->offer_key,
                             &control.challenge, &agreement)) {
        fh_guest_dismiss(server, guest, FH_REASON_BAD_MESSAGE);
    } else if (fh_guest_tell(server, guest, &control)) {
        fh_connection_key(&guest->connection, &agreement);
        guest->stage = FH_CONNECTION_PROOF;
        guest->challenged_at = fh_server_seconds(server);
    }
    sodium_memzero(&agreement, sizeof agreement);
}

/* The dearest thing that a stranger can ask for, so they take turns and never delay a tick. */
void fh_guests_challenge(fh_server *server) {
    double now = fh_server_seconds(server);
    /* A server that is updated seldom does as many in a second as any other. */
    fh_rate rate = {
        FH_HANDSHAKES_A_SECOND,
        fmax(FH_HANDSHAKES_AT_ONCE, (now - server->challenged_at) * FH_HANDSHAKES_A_SECOND)};
    server->challenged_at = now;
    for (int i = 0; i < server->guest_capacity; i++) {
        fh_guest *guest = &server->guests[server->next_challenged];
        if (guest->stage == FH_CONNECTION_QUEUED) {
            if (!fh_ration_take(&server->handshakes, rate, now)) {
                return;
            }
            challenge(server, guest);
        }
        server->next_challenged = (server->next_challenged + 1) % server->guest_capacity;
    }
}

static void answer_query(fh_server *server, fh_guest *guest) {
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
    guest->stage = FH_CONNECTION_QUERIED;
    (void)fh_guest_tell(server, guest, &control);
}

static fh_reason authenticate(fh_server *server, fh_guest *guest, const fh_proof *proof,
                              fh_token_terms *terms) {
    double now = fh_server_seconds(server);
    fh_ration *guesses = &fh_caller_at(&server->callers, guest->address)->guesses;
    if (server->gate.lock == FH_LOCK_PASSWORD && !fh_ration_has(guesses, guess_rate, now)) {
        return FH_REASON_RATE_LIMITED;
    }
    fh_reason reason = fh_gate_check(&server->gate, proof, &guest->connection.agreement.transcript,
                                     fh_calendar_now(), terms);
    if (reason == FH_REASON_WRONG_PASSWORD) {
        (void)fh_ration_take(guesses, guess_rate, now);
    }
    if (reason == FH_REASON_NONE) {
        memcpy(guest->origin.account, terms->account, sizeof terms->account);
        memcpy(guest->name, *terms->name ? terms->name : proof->name, sizeof guest->name);
        fh_make_printable(guest->name);
    }
    return reason;
}

static fh_reason compare_builds(fh_server *server, fh_guest *guest, const fh_proof *proof) {
    fh_reason reason = fh_fingerprint_compare(&server->fingerprint, &proof->fingerprint);
    if (reason != FH_REASON_NONE) {
        fh_byte_writer manifest = {0};
        fh_manifest_write(&manifest, &server->fingerprint, server->rules);
        fh_control control = {.kind = FH_CONTROL_MANIFEST,
                              .bytes = manifest.bytes.items,
                              .size = (size_t)manifest.bytes.count};
        if (!manifest.failed) {
            (void)fh_connection_send_control(&guest->connection, &control);
        }
        free(manifest.bytes.items);
    }
    return reason;
}

static fh_reason ask_the_game(const fh_server *server, const fh_guest *guest, bool resumes) {
    fh_applicant applicant = {guest->origin, guest->name, resumes};
    fh_reason reason =
        server->def.admit ? server->def.admit(server->def.user, &applicant) : FH_REASON_NONE;
    return reason ? fh_reason_from_wire((uint32_t)reason, FH_REASON_KICKED) : FH_REASON_NONE;
}

/* Pawns that wait for their players count, or an address could fill the server with them. */
static fh_reason find_room(const fh_server *server, const fh_guest *newcomer) {
    int taken = server->player_count;
    int by_address = 0;
    for (int i = 0; i < server->actor_count; i++) {
        const fh_player *player = server->actors[i]->player;
        by_address +=
            player && !player->leaving && strcmp(player->origin.host, newcomer->origin.host) == 0;
    }
    for (int i = 0; i < server->guest_capacity; i++) {
        const fh_guest *guest = &server->guests[i];
        if (guest->stage >= FH_CONNECTION_DOWNLOAD && !guest->player) {
            taken++;
            by_address += guest->address == newcomer->address;
        }
    }
    if (taken >= server->def.max_players) {
        return FH_REASON_FULL;
    }
    return by_address >= places_for(server, newcomer) ? FH_REASON_ADDRESS_FULL : FH_REASON_NONE;
}

/* The ticket may be of a player, or of a guest that fell silent before it had a pawn. */
static void dismiss_ticket_holder(fh_server *server, const fh_ticket *ticket) {
    for (int i = 0; i < server->guest_capacity; i++) {
        fh_guest *other = &server->guests[i];
        if (other->stage >= FH_CONNECTION_DOWNLOAD &&
            sodium_memcmp(&other->ticket, ticket, sizeof *ticket) == 0) {
            fh_guest_dismiss(server, other, FH_REASON_REPLACED);
        }
    }
}

static fh_reason admit_newcomer(fh_server *server, fh_guest *guest, const fh_proof *proof) {
    fh_token_terms terms;
    fh_reason reason = authenticate(server, guest, proof, &terms);
    reason = reason ? reason : compare_builds(server, guest, proof);
    reason = reason ? reason : ask_the_game(server, guest, false);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    dismiss_ticket_holder(server, &proof->ticket);
    reason = find_room(server, guest);
    if (reason == FH_REASON_NONE) {
        fh_gate_spend(&server->gate, &terms, &proof->ticket);
    }
    return reason;
}

/* The ticket stands in for the password or token, which may have changed or been used up. */
static fh_reason readmit(fh_server *server, fh_guest *guest, const fh_player *player,
                         const fh_proof *proof) {
    memcpy(guest->origin.account, player->origin.account, sizeof guest->origin.account);
    memcpy(guest->name, player->actor->name, sizeof guest->name);
    fh_reason reason = compare_builds(server, guest, proof);
    reason = reason ? reason : ask_the_game(server, guest, true);
    if (reason != FH_REASON_NONE) {
        return reason;
    }
    dismiss_ticket_holder(server, &proof->ticket);
    guest->player = fh_player_with_ticket(server, &proof->ticket);
    if (!guest->player) {
        return FH_REASON_KICKED; /* by one of the game's callbacks, just now */
    }
    guest->player->guest = guest;
    guest->player->origin = guest->origin;
    return FH_REASON_NONE;
}

static void read_proof(fh_server *server, fh_guest *guest, const fh_proof *proof) {
    const fh_player *player = fh_player_with_ticket(server, &proof->ticket);
    fh_reason reason =
        player ? readmit(server, guest, player, proof) : admit_newcomer(server, guest, proof);
    if (reason != FH_REASON_NONE) {
        fh_guest_dismiss(server, guest, reason);
        return;
    }
    guest->handshake_rtt = fh_server_seconds(server) - guest->challenged_at;
    guest->ticket = proof->ticket;
    fh_connection_confine(&guest->connection, false);
    fh_guest_offer_level(server, guest, proof->level_held);
}

bool fh_stranger_read_control(fh_server *server, fh_guest *guest, const fh_control *control) {
    if (control->kind == FH_CONTROL_HELLO && guest->stage == FH_CONNECTION_HELLO) {
        guest->offer_key = control->offer_key;
        guest->stage = FH_CONNECTION_QUEUED;
        if (control->protocol != FH_PROTOCOL_VERSION) {
            fh_guest_dismiss(server, guest, FH_REASON_PROTOCOL);
        }
    } else if (control->kind == FH_CONTROL_PROOF && guest->stage == FH_CONNECTION_PROOF) {
        read_proof(server, guest, &control->proof);
    } else if (control->kind == FH_CONTROL_QUERY && guest->stage == FH_CONNECTION_PROOF) {
        answer_query(server, guest);
    } else {
        return false;
    }
    return true;
}

fh_identity fh_server_identity(const fh_server *server) {
    return server->gate.signer.identity;
}

bool fh_server_set_access(fh_server *server, const fh_access *access, fh_error *error) {
    return fh_gate_set_access(&server->gate, access, error);
}
