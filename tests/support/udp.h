/* Plain UDP sockets on 127.0.0.1. */
#ifndef FH_TESTS_UDP_H
#define FH_TESTS_UDP_H

#include "proto/transport/address.h"

typedef struct fh_test_socket {
    ENetSocket handle;
    ENetAddress address;
    const char *name; /* "127.0.0.1:PORT" */
} fh_test_socket;

typedef struct fh_test_datagram {
    char text[256];
    ENetAddress from;
} fh_test_datagram;

fh_test_socket fh_test_socket_open(void);
ENetAddress fh_test_address(const char *name);
void fh_test_send(fh_test_socket from, ENetAddress to, const char *text);
/* Fails the test if nothing comes in 20 s. */
fh_test_datagram fh_test_receive(fh_test_socket socket);

#endif
