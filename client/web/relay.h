/* Datagrams to and from the page, through the link model. Both need a relay to exist. */
#ifndef FH_WEB_RELAY_H
#define FH_WEB_RELAY_H

#include "proto/link/relay.h"

void fh_web_relay_send(const void *bytes, size_t size);
/* The size of the next datagram, or 0 if none has arrived. */
size_t fh_web_relay_receive(void *bytes, size_t capacity);
/* Sends what is still on its way at once, so that a goodbye arrives, and forgets the rest. */
void fh_web_relay_drain(void);

#endif
