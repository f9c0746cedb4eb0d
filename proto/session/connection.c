#include "proto/session/connection.h"

#include <stdlib.h>

fh_stream *fh_datagram_begin(fh_datagram *datagram) {
    datagram->stream =
        fh_stream_writer(datagram->bytes + FH_SEAL_HEADER_BYTES, FH_MAX_PAYLOAD_BYTES);
    return &datagram->stream;
}

static fh_channel *channel_of(fh_connection *connection, fh_delivery delivery) {
    return delivery == FH_RELIABLE ? &connection->reliable : &connection->unsequenced;
}

static size_t send_sealed(fh_connection *connection, fh_delivery delivery, uint8_t *message,
                          size_t size) {
    size = fh_seal(channel_of(connection, delivery), message, size);
    bool sent =
        connection->transport->send(connection->host, connection->peer, delivery, message, size);
    return sent ? size : 0;
}

size_t fh_connection_send(fh_connection *connection, fh_datagram *datagram) {
    size_t size = fh_stream_finish(&datagram->stream);
    if (size == 0) {
        return 0;
    }
    return send_sealed(connection, FH_UNSEQUENCED, datagram->bytes, FH_SEAL_HEADER_BYTES + size);
}

bool fh_connection_send_control(fh_connection *connection, const fh_control *control) {
    static const uint8_t header[FH_SEAL_HEADER_BYTES];
    fh_byte_writer writer = {0};
    fh_put_bytes(&writer, header, sizeof header);
    fh_control_write(&writer, control);
    bool sent = !writer.failed && send_sealed(connection, FH_RELIABLE, writer.bytes.items,
                                              (size_t)writer.bytes.count) > 0;
    free(writer.bytes.items);
    return sent;
}

fh_opening fh_connection_open(fh_connection *connection, const fh_net_event *event,
                              fh_payload *payload) {
    return fh_open(channel_of(connection, event->delivery), event->bytes, event->size, payload);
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
