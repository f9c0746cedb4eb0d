#include "tests/support/tamper.h"

#include "client/client.h"

#include <string.h>

static struct {
    const fh_transport *beneath;
    fh_transport table;
    fh_client *const *client;
    fh_tamperer *tamperer;
    void *user;
    uint8_t received[FH_MAX_UNSEQUENCED_BYTES];
} tap;

static fh_channel *channel_of(fh_session *session, fh_delivery delivery) {
    return delivery == FH_RELIABLE ? &session->reliable : &session->unsequenced;
}

/* Puts the changed message in `out`, and the event to it. */
static void rewrite(fh_way way, fh_net_event *message, uint8_t *out) {
    fh_session *session = &(*tap.client)->connection.session;
    if (message->size > FH_MAX_UNSEQUENCED_BYTES) {
        return;
    }
    if (!session->is_keyed) {
        memcpy(out, message->bytes, message->size);
        message->size = tap.tamperer(tap.user, way, message->delivery, out, message->size);
        message->bytes = out;
        return;
    }
    const fh_channel *channel = channel_of(session, message->delivery);
    const fh_session_key *key =
        way == FH_UP ? &session->agreement.send : &session->agreement.receive;
    fh_channel opener = {.newest = way == FH_UP ? channel->sent - 1 : channel->newest};
    uint64_t number =
        fh_widen((uint16_t)(message->bytes[0] | message->bytes[1] << 8), opener.newest);
    uint8_t *clear = out + FH_SEAL_HEADER_BYTES;
    fh_payload payload;
    if (fh_open(&opener, key, message, clear, &payload) <= FH_OPENED_OVERTAKEN) {
        size_t size = tap.tamperer(tap.user, way, message->delivery, clear, payload.size);
        fh_channel sealer = {.sent = number - 1};
        message->size = fh_seal(&sealer, key, message->delivery, out, FH_SEAL_HEADER_BYTES + size);
        message->bytes = out;
    }
}

static bool send_tampered(void *host, int peer, fh_delivery delivery, const uint8_t *bytes,
                          size_t size) {
    uint8_t copy[FH_MAX_UNSEQUENCED_BYTES];
    fh_net_event message = {FH_NET_MESSAGE, peer, delivery, bytes, size};
    rewrite(FH_UP, &message, copy);
    return tap.beneath->send(host, peer, delivery, message.bytes, message.size);
}

static bool poll_tampered(void *host, double now, fh_net_event *event) {
    if (!tap.beneath->poll(host, now, event)) {
        return false;
    }
    if (event->kind == FH_NET_MESSAGE) {
        rewrite(FH_DOWN, event, tap.received);
    }
    return true;
}

const fh_transport *fh_tamper_transport(const fh_transport *beneath, fh_client *const *client,
                                        fh_tamperer *tamperer, void *user) {
    tap.beneath = beneath;
    tap.table = *beneath;
    tap.table.send = send_tampered;
    tap.table.poll = poll_tampered;
    tap.client = client;
    tap.tamperer = tamperer;
    tap.user = user;
    return &tap.table;
}

bool fh_tamper_send(fh_client *client, fh_delivery delivery, const uint8_t *bytes, size_t size) {
    fh_session *session = &client->connection.session;
    if (!session->is_keyed || size > FH_MAX_PAYLOAD_BYTES) {
        return false;
    }
    uint8_t message[FH_MAX_UNSEQUENCED_BYTES];
    memcpy(message + FH_SEAL_HEADER_BYTES, bytes, size);
    size = fh_seal(channel_of(session, delivery), &session->agreement.send, delivery, message,
                   FH_SEAL_HEADER_BYTES + size);
    return session->transport->send(session->host, session->peer, delivery, message, size);
}
