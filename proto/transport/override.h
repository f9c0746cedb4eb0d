/* Where the test library puts its virtual network under the transport. */
#ifndef FH_TRANSPORT_OVERRIDE_H
#define FH_TRANSPORT_OVERRIDE_H

#include <enet/enet.h>
#include <stdbool.h>

typedef struct fh_network_override {
    /* Fills in a port of 0. ENET_SOCKET_NULL, with errno set, on failure. */
    ENetSocket (*open)(ENetAddress *address);
    void (*close)(ENetSocket socket);
    /* While this is on, only ENet reads the clock. */
    void (*set_in_enet)(bool is_in_enet);
} fh_network_override;

/* NULL, unless the test library is linked and this thread has a virtual network. */
const fh_network_override *fh_network_override_of_thread(void);

/* These go around each call in which ENet may read its clock, which includes any that may send. */
void fh_enet_enter(void);
void fh_enet_leave(void);

#endif
