/* The virtual network's sockets. interpose.c sends the calls of the transport and of ENet here. */
#ifndef FH_VIRTUAL_SOCKETS_H
#define FH_VIRTUAL_SOCKETS_H

#include "tools/virtual/network.h"

#include <enet/enet.h>
#include <sys/socket.h>

/* Above any descriptor that the system gives out. */
enum { FH_FIRST_VIRTUAL_SOCKET = 1 << 30 };

typedef struct fh_virtual_socket fh_virtual_socket;

/* This thread's network, or NULL. Calling it is also what links the interposing symbols in. */
fh_virtual **fh_virtual_of_this_thread(void);
/* Whether ENet's datagrams and clock are really those of this thread's new network. */
bool fh_virtual_is_under_enet(void);

/* Fills in a port of 0. ENET_SOCKET_NULL, with errno set, on failure. */
ENetSocket fh_virtual_open(fh_virtual *network, ENetAddress *address);
/* NULL if the handle is not one of the network's. */
fh_virtual_socket *fh_virtual_find(const fh_virtual *network, ENetSocket handle);
/* Like sendmsg, and like recvmsg into one buffer on a socket that does not block. */
ssize_t fh_virtual_send(fh_virtual_socket *socket, const struct msghdr *message);
ssize_t fh_virtual_receive(fh_virtual_socket *socket, struct msghdr *message);
void fh_virtual_close(fh_virtual_socket *socket);

#endif
