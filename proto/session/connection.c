#include "proto/session/connection.h"

#include <sodium.h>
#include <stdlib.h>

void fh_connection_key(fh_connection *connection, const fh_agreement *agreement) {
    connection->agreement = *agreement;
    connection->is_keyed = true;
}

void fh_connection_confine(fh_connection *connection, bool confined) {
    if (connection->transport->confine) {
        connection->transport->confine(connection->host, connection->peer, confined);
    }
}

fh_stream *fh_datagram_begin(fh_datagram *datagram) {
    datagram->stream =
        fh_stream_writer(datagram->bytes + FH_SEAL_HEADER_BYTES, FH_MAX_PAYLOAD_BYTES);
    return &datagram->stream;
}

size_t fh_connection_seal(fh_connection *connection, fh_datagram *datagram) {
    size_t size = fh_stream_finish(&datagram->stream);
    if (size == 0 || !connection->is_keyed) {
        return 0;
    }
    return fh_seal(&connection->unsequenced, &connection->agreement.send, FH_UNSEQUENCED,
                   datagram->bytes, FH_SEAL_HEADER_BYTES + size);
}

bool fh_connection_post(fh_connection *connection, const fh_datagram *datagram, size_t size) {
    return size > 0 && connection->transport->send(connection->host, connection->peer,
                                                   FH_UNSEQUENCED, datagram->bytes, size);
}

size_t fh_connection_send(fh_connection *connection, fh_datagram *datagram) {
    size_t size = fh_connection_seal(connection, datagram);
    return fh_connection_post(connection, datagram, size) ? size : 0;
}

bool fh_connection_send_control(fh_connection *connection, const fh_control *control) {
    static const uint8_t room[FH_SEAL_TAG_BYTES];
    bool is_sealed = control->kind > FH_CONTROL_CHALLENGE;
    if (is_sealed != connection->is_keyed) {
        return false;
    }
    fh_byte_writer writer = {0};
    fh_put_bytes(&writer, room, is_sealed ? FH_SEAL_HEADER_BYTES : 0);
    fh_control_write(&writer, control);
    size_t size = (size_t)writer.bytes.count;
    fh_put_bytes(&writer, room, sizeof room);
    if (is_sealed && !writer.failed) {
        size = fh_seal(&connection->reliable, &connection->agreement.send, FH_RELIABLE,
                       writer.bytes.items, size);
    }
    bool sent =
        !writer.failed && connection->transport->send(connection->host, connection->peer,
                                                      FH_RELIABLE, writer.bytes.items, size);
    free(writer.bytes.items);
    return sent;
}

fh_opening fh_connection_open(fh_connection *connection, const fh_net_event *event, uint8_t *room,
                              fh_payload *payload) {
    bool is_reliable = event->delivery == FH_RELIABLE;
    if (event->size > (is_reliable ? FH_MAX_RELIABLE_BYTES : FH_MAX_UNSEQUENCED_BYTES)) {
        return FH_OPENED_FORGED;
    }
    if (!connection->is_keyed) {
        *payload = (fh_payload){event->bytes, event->size};
        return is_reliable ? FH_OPENED_NEWEST : FH_OPENED_FORGED;
    }
    return fh_open(is_reliable ? &connection->reliable : &connection->unsequenced,
                   &connection->agreement.receive, event, room, payload);
}

void fh_connection_hang_up(fh_connection *connection, fh_reason reason) {
    uint32_t word = connection->is_keyed
                        ? fh_seal_reason(&connection->agreement.send, (uint8_t)reason)
                        : (uint32_t)reason;
    connection->transport->disconnect(connection->host, connection->peer, word);
    fh_connection_wipe(connection);
}

uint32_t fh_connection_parting(const fh_connection *connection, const fh_net_event *event) {
    uint8_t reason = (uint8_t)event->reason;
    bool is_vouched = !connection->is_keyed ||
                      event->reason == fh_seal_reason(&connection->agreement.receive, reason);
    return is_vouched ? reason : 0;
}

void fh_connection_wipe(fh_connection *connection) {
    sodium_memzero(&connection->agreement, sizeof connection->agreement);
    connection->is_keyed = false;
}

fh_peer_info fh_connection_info(const fh_connection *connection) {
    fh_peer_info info = {0};
    connection->transport->peer_info(connection->host, connection->peer, &info);
    return info;
}

void fh_connection_meter(fh_connection *connection, uint64_t *sent, uint64_t *received) {
    fh_peer_info info = fh_connection_info(connection);
    if (info.bytes_sent < connection->metered_sent) {
        return; /* the transport has forgotten the peer */
    }
    if (connection->metered) {
        *sent += info.bytes_sent - connection->metered_sent;
        *received += info.bytes_received - connection->metered_received;
    }
    connection->metered = true;
    connection->metered_sent = info.bytes_sent;
    connection->metered_received = info.bytes_received;
}
