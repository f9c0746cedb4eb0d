#include "tests/support/udp.h"

#include "platform/platform.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

ENetAddress fh_test_address(const char *name) {
    ENetAddress address;
    cr_assert(fh_address_parse(name, 0, &address, NULL), "%s", name);
    return address;
}

fh_test_socket fh_test_socket_open(void) {
    fh_test_socket socket = {.address = fh_test_address("127.0.0.1")};
    socket.handle = fh_socket_open(&socket.address, NULL);
    cr_assert_neq(socket.handle, ENET_SOCKET_NULL);
    socket.name = fh_test_format("%s", fh_address_describe(socket.address).text);
    return socket;
}

void fh_test_send(fh_test_socket from, ENetAddress to, const char *text) {
    ENetBuffer buffer = {.data = (char *)text, .dataLength = strlen(text)};
    cr_assert_gt(enet_socket_send(from.handle, &to, &buffer, 1), 0);
}

fh_test_datagram fh_test_receive(fh_test_socket socket) {
    fh_test_datagram datagram = {""};
    bool is_readable = false;
    fh_sockets_wait(&(fh_socket){socket.handle}, 1, 20, &is_readable);
    ENetBuffer buffer = {.data = datagram.text, .dataLength = sizeof datagram.text - 1};
    cr_assert_gt(enet_socket_receive(socket.handle, &datagram.from, &buffer, 1), 0, "nothing came");
    return datagram;
}
