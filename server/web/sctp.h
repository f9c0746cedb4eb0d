/* As much of SCTP (RFC 9260 and 3758) as one unordered, unreliable data channel needs.
 *
 * It has no congestion control, and hides losses from the browser's. ENet and the server's throttle
 * already pace what is sent, and a second controller beneath them holds snapshots back for seconds
 * on a lossy link. So nothing is queued, and nothing is sent twice. */
#ifndef FH_WEB_SCTP_H
#define FH_WEB_SCTP_H

#include "proto/transport/tunnel.h"
#include "shared/base/limits.h"
#include "shared/base/token_bucket.h"

/* A datagram with the common header, an acknowledgement, a forward TSN and its own header. */
enum { FH_MAX_SCTP_PACKET_BYTES = 12 + 16 + 8 + 16 + FH_MAX_DATAGRAM_BYTES };

typedef enum fh_sctp_state { FH_SCTP_WAITING, FH_SCTP_OPEN, FH_SCTP_CLOSED } fh_sctp_state;

typedef struct fh_sctp {
    fh_datagram_sink packets, messages; /* to the browser, and from it */
    fh_sctp_state state;
    uint32_t own_tag, peer_tag;
    fh_token_bucket answers;

    uint32_t highest_heard; /* a TSN, as are the rest */
    double ack_due;         /* infinite if none is owed */
    uint32_t last_sent, acked;
    uint32_t sent_by_mark; /* what is still missing of these at the next mark is given up */
    double mark_due;

    uint32_t last_fragment;
    size_t partial_size;
    uint8_t partial[FH_MAX_DATAGRAM_BYTES];
} fh_sctp;

/* `tag` is random, and not 0. */
void fh_sctp_init(fh_sctp *sctp, uint32_t tag, fh_datagram_sink packets, fh_datagram_sink messages);
/* False if it is malformed. It draws one packet at most, and only a few do in a second. */
bool fh_sctp_receive(fh_sctp *sctp, const uint8_t *packet, size_t size, double now);
/* A message of up to FH_MAX_DATAGRAM_BYTES. It is dropped unless the association is open. */
void fh_sctp_send(fh_sctp *sctp, const uint8_t *bytes, size_t size, double now);
/* Sends an acknowledgement that has waited too long for a message to carry it. */
void fh_sctp_tend(fh_sctp *sctp, double now);

#endif
