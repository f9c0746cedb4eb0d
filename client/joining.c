#include "client/internal.h"

#include "client/game/hooks.h"
#include "proto/session/fingerprint.h"
#include "shared/base/report.h"
#include "shared/level/cooked.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

static void tell(fh_client *client, fh_control control) {
    if (client->session.host && !fh_session_send_control(&client->session, &control)) {
        fh_client_connection_hang_up(client, FH_REASON_TIMED_OUT);
    }
}

/* The server may be a new one, on another clock and over another route. */
void fh_joining_greet(fh_client *client) {
    client->clock.uplink = client->clock.downlink = client->clock.rtt = (fh_estimate){0};
    client->stage = FH_CLIENT_STAGE_CHALLENGE;
    client->greeting = fh_handshake_greet();
    tell(client, (fh_control){.kind = FH_CONTROL_HELLO,
                              .protocol = FH_PROTOCOL_VERSION,
                              .offer_key = client->greeting.key});
}

static void send_proof(fh_client *client, const fh_challenge *challenge) {
    fh_control control = {.kind = FH_CONTROL_PROOF,
                          .proof = {.ticket = fh_ticket_for(&client->ticket, challenge->identity),
                                    .fingerprint = client->fingerprint,
                                    .level_held = client->download.level_hash}};
    (void)snprintf(control.proof.name, sizeof control.proof.name, "%s", client->def.name);
    if (!fh_credentials_prove(&client->secrets, challenge, &client->session.agreement.transcript,
                              &control.proof, &client->detail)) {
        fh_client_connection_close(client, FH_REASON_FAILURE);
        return;
    }
    client->stage = FH_CLIENT_STAGE_OFFER;
    tell(client, control);
}

static bool answer_challenge(fh_client *client, const fh_challenge *challenge) {
    fh_agreement agreement;
    bool is_genuine = fh_handshake_finish(&client->greeting, challenge, &agreement);
    if (is_genuine) {
        fh_session_set_keys(&client->session, &agreement);
        if (fh_credentials_trusts(&client->secrets, challenge->identity, client->def.logger,
                                  &client->detail)) {
            send_proof(client, challenge);
        } else {
            fh_client_connection_close(client, FH_REASON_IDENTITY);
        }
    }
    sodium_memzero(&agreement, sizeof agreement);
    return is_genuine;
}

void fh_download_abandon(fh_download *download) {
    free(download->bytes.items);
    download->bytes = (fh_list){0};
    fh_world_destroy(download->world);
    download->world = NULL;
}

static void build_world(fh_client *client) {
    fh_download *download = &client->download;
    fh_world_def def = {.level = download->level,
                        .rules = client->rules,
                        .tick_rate = download->offer.tick_rate,
                        .replica = true};
    download->world = def.level ? fh_world_create(&def, &client->detail) : NULL;
    client->stage = FH_CLIENT_STAGE_CHANGES;
    if (!download->world) {
        fh_client_connection_close(client, FH_REASON_BAD_LEVEL);
    }
}

static bool take_offer(fh_client *client, const fh_level_offer *offer) {
    fh_download *download = &client->download;
    if (offer->size == 0 && (!download->level || offer->hash != download->level_hash)) {
        return false;
    }
    fh_download_abandon(download);
    download->offer = *offer;
    client->setback = FH_REASON_NONE;
    client->stage = FH_CLIENT_STAGE_LEVEL;
    if (offer->size == 0) {
        build_world(client);
    }
    return true;
}

/* Memory is taken as the bytes come, not on the server's word. */
static bool take_chunk(fh_client *client, const fh_control *chunk) {
    fh_download *download = &client->download;
    fh_list *bytes = &download->bytes;
    if (chunk->size > download->offer.size - (size_t)bytes->count) {
        return false;
    }
    if (!fh_list_add(bytes, chunk->bytes, (int)chunk->size, 1, NULL)) {
        fh_client_connection_close(client, FH_REASON_FAILURE);
        return true;
    }
    if ((size_t)bytes->count < download->offer.size) {
        return true;
    }
    if (fh_level_hash(bytes->items, download->offer.size) != download->offer.hash) {
        return false;
    }
    fh_level_destroy(download->level);
    download->level = fh_level_decode(bytes->items, download->offer.size, &client->detail);
    download->level_hash = download->offer.hash;
    fh_download_abandon(download);
    build_world(client);
    return true;
}

static void enter_world(fh_client *client) {
    fh_download *download = &client->download;
    fh_client_match *match = fh_match_create(client, download->world, &download->offer);
    download->world = NULL;
    if (!match) {
        fh_client_connection_close(client, FH_REASON_FAILURE);
        return;
    }
    fh_events_cancel_all(client);
    fh_client_game_end_match(client);
    fh_event_queue_forget_details(&client->event_queue);
    fh_match_destroy(client->match);
    client->match = match;
    client->clock.tick_rate = match->offer.tick_rate;
    client->levels_loaded++;
    client->stage = FH_CLIENT_STAGE_PLAY;
    tell(client, (fh_control){.kind = FH_CONTROL_READY, .epoch = match->offer.epoch});
}

static bool take_change(fh_client *client, const fh_control *change) {
    fh_world *world =
        client->stage == FH_CLIENT_STAGE_PLAY ? client->match->world : client->download.world;
    return fh_world_receive_change(world, change->bytes, change->size, &client->detail);
}

bool fh_joining_read(fh_client *client, const fh_control *control) {
    fh_client_stage stage = client->stage;
    if (control->kind == FH_CONTROL_CHALLENGE && stage == FH_CLIENT_STAGE_CHALLENGE) {
        return answer_challenge(client, &control->challenge);
    }
    if (control->kind == FH_CONTROL_MANIFEST && stage == FH_CLIENT_STAGE_OFFER) {
        fh_manifest_explain(control->bytes, control->size, &client->fingerprint, client->rules,
                            &client->detail);
    } else if (control->kind == FH_CONTROL_COMPLETE && stage == FH_CLIENT_STAGE_CHANGES) {
        enter_world(client);
    } else if (control->kind == FH_CONTROL_LEVEL && stage >= FH_CLIENT_STAGE_OFFER) {
        return take_offer(client, &control->level);
    } else if (control->kind == FH_CONTROL_CHUNK && stage == FH_CLIENT_STAGE_LEVEL) {
        return take_chunk(client, control);
    } else if (control->kind == FH_CONTROL_GAME && stage >= FH_CLIENT_STAGE_LEVEL) {
        return fh_client_game_read_control(client, control);
    } else {
        return control->kind == FH_CONTROL_CHANGE && stage >= FH_CLIENT_STAGE_CHANGES &&
               take_change(client, control);
    }
    return true;
}
