/* One peer of a transport's host, with the channels that seal what passes to and from it. */
#ifndef FH_SESSION_SESSION_H
#define FH_SESSION_SESSION_H

#include "proto/codec/stream.h"
#include "proto/crypto/seal.h"
#include "proto/message/control.h"

typedef struct fh_session {
    const fh_transport *transport;
    void *host;
    int peer;
    bool is_keyed; /* until then, only the handshake passes, in the clear */
    fh_agreement agreement;
    fh_channel reliable, unsequenced;
    bool carries_messages; /* the server's reliable channel has greeted the client's */
    bool metered;
    uint64_t metered_sent, metered_received;
} fh_session;

/* Room for one unsequenced message. */
typedef struct fh_datagram {
    uint8_t bytes[FH_MAX_UNSEQUENCED_BYTES];
    fh_stream stream;
} fh_datagram;

void fh_session_set_keys(fh_session *session, const fh_agreement *agreement);
void fh_session_confine(fh_session *session, bool confined);

/* Empties it, and gives the stream to write its payload to. */
fh_stream *fh_datagram_begin(fh_datagram *datagram);
/* Returns the size sent, or 0. */
size_t fh_session_send(fh_session *session, fh_datagram *datagram);
/* The same in two halves. Sealing touches only its arguments, so any thread may do it. */
size_t fh_session_seal(fh_session *session, fh_datagram *datagram);
bool fh_session_post(fh_session *session, const fh_datagram *datagram, size_t size);
void fh_session_send_probe(fh_session *session, bool is_large);
bool fh_session_send_control(fh_session *session, const fh_control *control);
/* `payload` points into the event or into `room`, which has FH_MAX_RELIABLE_BYTES. */
fh_opening fh_session_open(fh_session *session, const fh_net_event *event, uint8_t *room,
                           fh_payload *payload);

/* Tells the peer why, and wipes the keys. */
void fh_session_hang_up(fh_session *session, fh_reason reason);
/* The number of the reason in a FH_NET_DISCONNECTED, or 0 if the peer's key does not vouch for it.
 */
uint32_t fh_session_parting(const fh_session *session, const fh_net_event *event);
void fh_session_wipe(fh_session *session);

fh_peer_info fh_session_info(const fh_session *session);
/* Adds the bytes since the last call to two totals. The first call adds none. */
void fh_session_meter(fh_session *session, uint64_t *sent, uint64_t *received);

/* The reason that a peer gave, or `otherwise` if it gave none that is known. */
fh_reason fh_reason_from_wire(uint32_t number, fh_reason otherwise);

#endif
