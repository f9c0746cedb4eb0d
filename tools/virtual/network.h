/* A virtual clock and network under the real ENet. While one exists, the hosts that its thread
 * creates use it instead of real sockets, and the same seed gives the same datagrams.
 *
 * A server needs nothing special: it listens on 127.0.0.1 through the default transport. Each
 * client runs on a machine, which has an address of its own and a link to the rest. */
#ifndef FH_VIRTUAL_NETWORK_H
#define FH_VIRTUAL_NETWORK_H

#include "proto/link/link.h"

#include <foothold/transport.h>

typedef struct fh_virtual fh_virtual;
typedef struct fh_machine fh_machine;

/* One at a time on each thread. Destroy its servers and clients before it. */
fh_virtual *fh_virtual_create(uint64_t seed, fh_error *error);
void fh_virtual_destroy(fh_virtual *network);

/* Seconds, from 0. Time moves only when it is told to, and never back. */
double fh_virtual_now(const fh_virtual *network);
void fh_virtual_advance_to(fh_virtual *network, double now);

/* It lasts as long as the network. Its outages count from now. */
fh_machine *fh_machine_create(fh_virtual *network, const fh_link_spec *spec, fh_error *error);
/* ENet, with its sockets on this machine: give it to the client. */
const fh_transport *fh_machine_transport(fh_machine *machine);
/* For its counters, and to change its spec. */
fh_link *fh_machine_link(fh_machine *machine);

/* Drops whatever is sent one way for this long. INFINITY lasts until a call with 0. */
void fh_machine_block(fh_machine *machine, fh_way way, double seconds);
/* Holds whatever is sent one way for this long, and then releases it all together. */
void fh_machine_hold(fh_machine *machine, fh_way way, double seconds);
/* As a router does when it forgets a mapping: the machine's datagrams come from a new port, and
 * those sent to the old one are lost. */
void fh_machine_change_port(fh_machine *machine);

/* Sees each datagram before the link does. It may change the bytes, shorten `size`, or return false
 * to drop the datagram. */
typedef bool fh_watcher(void *user, fh_way way, uint8_t *bytes, size_t *size);
void fh_machine_watch(fh_machine *machine, fh_watcher *watcher, void *user);
/* Delivers a datagram at once, as if the machine or the server that it last wrote to had sent it.
 */
void fh_machine_inject(fh_machine *machine, fh_way way, const void *bytes, size_t size);

#endif
