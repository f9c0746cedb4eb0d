#include "client/connection/join.h"

#include "proto/session/fingerprint.h"
#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

bool fh_join_init(fh_join *join, fh_client_connection *connection, fh_client_common *common,
                  fh_error *error) {
    const fh_client_def *def = connection->def;
    *join = (fh_join){connection, common, def->ticket};
    if (!fh_fingerprint_take(&join->fingerprint, def->rules, def->game_version, error) ||
        !fh_credentials_init(&join->secrets, &def->credentials, error)) {
        return false;
    }
    if (sodium_is_zero(join->ticket.secret, sizeof join->ticket)) {
        randombytes_buf(&join->ticket, sizeof join->ticket);
    }
    return true;
}

void fh_join_free(fh_join *join) {
    fh_join_abandon_download(join);
    fh_world_basis_release(join->level);
    fh_credentials_wipe(&join->secrets);
}

static void send_proof(fh_join *join, const fh_challenge *challenge) {
    fh_client_connection *connection = join->connection;
    fh_control control = {.kind = FH_CONTROL_PROOF,
                          .proof = {.ticket = fh_ticket_for(&join->ticket, challenge->identity),
                                    .fingerprint = join->fingerprint,
                                    .level_held = join->level_hash}};
    (void)snprintf(control.proof.name, sizeof control.proof.name, "%s", connection->def->name);
    if (!fh_credentials_prove(&join->secrets, challenge, &connection->session.agreement.transcript,
                              &control.proof, &connection->detail)) {
        fh_client_connection_close(connection, FH_REASON_FAILURE);
        return;
    }
    connection->stage = FH_STAGE_OFFER;
    fh_client_connection_send_control(connection, control);
}

static bool answer_challenge(fh_join *join, const fh_challenge *challenge) {
    fh_client_connection *connection = join->connection;
    fh_agreement agreement;
    bool is_genuine = fh_handshake_finish(&connection->greeting, challenge, &agreement);
    if (is_genuine) {
        fh_session_set_keys(&connection->session, &agreement);
        if (fh_credentials_trusts(&join->secrets, challenge->identity, connection->def->logger,
                                  &connection->detail)) {
            send_proof(join, challenge);
        } else {
            fh_client_connection_close(connection, FH_REASON_IDENTITY);
        }
    }
    sodium_memzero(&agreement, sizeof agreement);
    return is_genuine;
}

void fh_join_abandon_download(fh_join *join) {
    free(join->bytes.items);
    join->bytes = (fh_list){0};
    fh_world_destroy(join->world);
    join->world = NULL;
}

static void build_world(fh_join *join) {
    fh_client_connection *connection = join->connection;
    fh_world_def def = {.basis = join->level,
                        .rules = join->common->rules,
                        .borrows_rules = true,
                        .tick_rate = join->offer.tick_rate,
                        .replica = true};
    join->world = def.basis ? fh_world_create(&def, &connection->detail) : NULL;
    connection->stage = FH_STAGE_CHANGES;
    if (!join->world) {
        fh_client_connection_close(connection, FH_REASON_BAD_LEVEL);
    }
}

static bool take_offer(fh_join *join, const fh_level_offer *offer) {
    if (offer->size == 0 && (!join->level || offer->hash != join->level_hash)) {
        return false;
    }
    fh_join_abandon_download(join);
    join->offer = *offer;
    join->connection->retry_reason = FH_REASON_NONE;
    join->connection->stage = FH_STAGE_LEVEL;
    if (offer->size == 0) {
        build_world(join);
    }
    return true;
}

/* Memory is taken as the bytes come, not on the server's word. */
static bool take_chunk(fh_join *join, const fh_control *chunk) {
    fh_list *bytes = &join->bytes;
    if (chunk->size > join->offer.size - (size_t)bytes->count) {
        return false;
    }
    if (!fh_list_add(bytes, chunk->bytes, (int)chunk->size, 1, NULL)) {
        fh_client_connection_close(join->connection, FH_REASON_FAILURE);
        return true;
    }
    if ((size_t)bytes->count < join->offer.size) {
        return true;
    }
    if (fh_level_hash(bytes->items, join->offer.size) != join->offer.hash) {
        return false;
    }
    fh_world_basis_release(join->level);
    join->level = fh_client_common_level(join->common, bytes->items, join->offer.size,
                                         join->offer.hash, &join->connection->detail);
    join->level_hash = join->offer.hash;
    fh_join_abandon_download(join);
    build_world(join);
    return true;
}

bool fh_join_read(fh_join *join, const fh_control *control) {
    fh_client_connection *connection = join->connection;
    fh_client_connection_stage stage = connection->stage;
    switch (control->kind) {
    case FH_CONTROL_CHALLENGE:
        return stage == FH_STAGE_CHALLENGE && answer_challenge(join, &control->challenge);
    case FH_CONTROL_MANIFEST:
        if (stage == FH_STAGE_OFFER) {
            fh_manifest_explain(control->bytes, control->size, &join->fingerprint,
                                connection->def->rules, &connection->detail);
        }
        return stage == FH_STAGE_OFFER;
    case FH_CONTROL_LEVEL:
        return stage >= FH_STAGE_OFFER && take_offer(join, &control->level);
    case FH_CONTROL_CHUNK:
        return stage == FH_STAGE_LEVEL && take_chunk(join, control);
    case FH_CONTROL_CHANGE:
        return stage == FH_STAGE_CHANGES &&
               fh_world_receive_change(join->world, control->bytes, control->size,
                                       &connection->detail);
    case FH_CONTROL_KICK:
        if (stage >= FH_STAGE_OFFER) {
            fh_error_set(&connection->detail, FH_ERROR_REFUSED, "%s", control->kick.detail);
            fh_client_connection_close(connection,
                                       fh_reason_from_wire(control->kick.reason, FH_REASON_KICKED));
        }
        return stage >= FH_STAGE_OFFER;
    default:
        return false;
    }
}
