#include "proto/session/session.h"

#include "proto/message/protocol.h"

#include <sodium.h>
#include <stdlib.h>

void fh_session_set_keys(fh_session *session, const fh_agreement *agreement) {
    session->agreement = *agreement;
    session->is_keyed = true;
}

void fh_session_confine(fh_session *session, bool confined) {
    if (session->transport->confine) {
        session->transport->confine(session->host, session->peer, confined);
    }
}

fh_stream *fh_datagram_begin(fh_datagram *datagram) {
    datagram->stream =
        fh_stream_writer(datagram->bytes + FH_SEAL_HEADER_BYTES, FH_MAX_PAYLOAD_BYTES);
    return &datagram->stream;
}

size_t fh_session_seal(fh_session *session, fh_datagram *datagram) {
    size_t size = fh_stream_finish(&datagram->stream);
    if (size == 0 || !session->is_keyed) {
        return 0;
    }
    return fh_seal(&session->unsequenced, &session->agreement.send, FH_UNSEQUENCED, datagram->bytes,
                   FH_SEAL_HEADER_BYTES + size);
}

bool fh_session_post(fh_session *session, const fh_datagram *datagram, size_t size) {
    return size > 0 && session->transport->send(session->host, session->peer, FH_UNSEQUENCED,
                                                datagram->bytes, size);
}

size_t fh_session_send(fh_session *session, fh_datagram *datagram) {
    size_t size = fh_session_seal(session, datagram);
    return fh_session_post(session, datagram, size) ? size : 0;
}

void fh_session_send_probe(fh_session *session, bool is_large) {
    fh_datagram probe;
    fh_stream *stream = fh_datagram_begin(&probe);
    fh_code_kind(stream, FH_DATAGRAM_PROBE);
    fh_code_probe(stream, is_large, FH_MAX_PAYLOAD_BYTES);
    fh_session_send(session, &probe);
}

bool fh_session_send_control(fh_session *session, const fh_control *control) {
    static const uint8_t room[FH_SEAL_TAG_BYTES];
    bool is_sealed = control->kind > FH_CONTROL_CHALLENGE;
    if (is_sealed != session->is_keyed) {
        return false;
    }
    fh_byte_writer writer = {0};
    fh_put_bytes(&writer, room, is_sealed ? FH_SEAL_HEADER_BYTES : 0);
    fh_control_write(&writer, control);
    size_t size = (size_t)writer.bytes.count;
    fh_put_bytes(&writer, room, sizeof room);
    if (is_sealed && !writer.failed) {
        size = fh_seal(&session->reliable, &session->agreement.send, FH_RELIABLE,
                       writer.bytes.items, size);
    }
    bool sent = !writer.failed && session->transport->send(session->host, session->peer,
                                                           FH_RELIABLE, writer.bytes.items, size);
    free(writer.bytes.items);
    return sent;
}

fh_opening fh_session_open(fh_session *session, const fh_net_event *event, uint8_t *room,
                           fh_payload *payload) {
    bool is_reliable = event->delivery == FH_RELIABLE;
    if (event->size > (is_reliable ? FH_MAX_RELIABLE_BYTES : FH_MAX_UNSEQUENCED_BYTES)) {
        return FH_OPENED_FORGED;
    }
    if (!session->is_keyed) {
        *payload = (fh_payload){event->bytes, event->size};
        return is_reliable ? FH_OPENED_NEWEST : FH_OPENED_FORGED;
    }
    return fh_open(is_reliable ? &session->reliable : &session->unsequenced,
                   &session->agreement.receive, event, room, payload);
}

void fh_session_hang_up(fh_session *session, fh_reason reason) {
    uint32_t word = session->is_keyed ? fh_seal_reason(&session->agreement.send, (uint8_t)reason)
                                      : (uint32_t)reason;
    session->transport->disconnect(session->host, session->peer, word);
    fh_session_wipe(session);
}

uint32_t fh_session_parting(const fh_session *session, const fh_net_event *event) {
    uint8_t reason = (uint8_t)event->reason;
    bool is_vouched =
        !session->is_keyed || event->reason == fh_seal_reason(&session->agreement.receive, reason);
    return is_vouched ? reason : 0;
}

void fh_session_wipe(fh_session *session) {
    sodium_memzero(&session->agreement, sizeof session->agreement);
    session->is_keyed = false;
}

fh_peer_info fh_session_info(const fh_session *session) {
    fh_peer_info info = {0};
    session->transport->peer_info(session->host, session->peer, &info);
    return info;
}

void fh_session_meter(fh_session *session, uint64_t *sent, uint64_t *received) {
    fh_peer_info info = fh_session_info(session);
    if (info.bytes_sent < session->metered_sent) {
        return; /* the transport has forgotten the peer */
    }
    if (session->metered) {
        *sent += info.bytes_sent - session->metered_sent;
        *received += info.bytes_received - session->metered_received;
    }
    session->metered = true;
    session->metered_sent = info.bytes_sent;
    session->metered_received = info.bytes_received;
}
