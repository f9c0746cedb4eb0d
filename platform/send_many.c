#include "platform/platform.h"

#ifdef __linux__
#include <netinet/in.h>
#include <sys/socket.h>

int fh_socket_send_many(fh_socket socket, const fh_outgoing_datagram *datagrams, int count) {
    struct mmsghdr messages[FH_DATAGRAMS_A_CALL];
    struct sockaddr_in addresses[FH_DATAGRAMS_A_CALL];
    struct iovec data[FH_DATAGRAMS_A_CALL];
    count = count < FH_DATAGRAMS_A_CALL ? count : FH_DATAGRAMS_A_CALL;
    for (int i = 0; i < count; i++) {
        const fh_outgoing_datagram *datagram = &datagrams[i];
        addresses[i] = (struct sockaddr_in){
            .sin_family = AF_INET, .sin_port = htons(datagram->port), .sin_addr = {datagram->host}};
        data[i] = (struct iovec){(void *)datagram->bytes, datagram->size};
        messages[i] = (struct mmsghdr){.msg_hdr = {.msg_name = &addresses[i],
                                                   .msg_namelen = sizeof addresses[i],
                                                   .msg_iov = &data[i],
                                                   .msg_iovlen = 1}};
    }
    int sent = sendmmsg((int)socket, messages, (unsigned)count, 0);
    return sent > 0 ? sent : 0;
}
#else
int fh_socket_send_many(fh_socket socket, const fh_outgoing_datagram *datagrams, int count) {
    (void)socket;
    (void)datagrams;
    (void)count;
    return 0;
}
#endif
