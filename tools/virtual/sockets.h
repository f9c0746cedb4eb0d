/* The virtual network as ENet sees it. interpose.c sends ENet's calls here. */
#ifndef FH_VIRTUAL_SOCKETS_H
#define FH_VIRTUAL_SOCKETS_H

#include "tools/virtual/network.h"

#include <enet/enet.h>

/* Above any descriptor that the system gives out. */
enum { FH_FIRST_VIRTUAL_SOCKET = 1 << 30 };

typedef struct fh_virtual_socket fh_virtual_socket;

/* This thread's network, or NULL. Calling it is also what links the interposing symbols in. */
fh_virtual **fh_virtual_of_this_thread(void);

ENetSocket fh_virtual_open(fh_virtual *network);
/* NULL if the handle is not one of the network's. */
fh_virtual_socket *fh_virtual_find(const fh_virtual *network, ENetSocket handle);

/* These return what ENet's functions of the same names do. */
int fh_virtual_bind(fh_virtual_socket *socket, const ENetAddress *address);
int fh_virtual_get_address(const fh_virtual_socket *socket, ENetAddress *address);
int fh_virtual_send(fh_virtual_socket *socket, const ENetAddress *to, const ENetBuffer *buffers,
                    size_t count);
int fh_virtual_receive(fh_virtual_socket *socket, ENetAddress *from, const ENetBuffer *buffer);
void fh_virtual_close(fh_virtual_socket *socket);

#endif
