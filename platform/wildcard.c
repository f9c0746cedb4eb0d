/* A socket that is bound to 0.0.0.0 answers from the address of the route back, unless it is told
 * which one was dialled. */
#include "platform/platform.h"

#ifdef __linux__
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

typedef struct message {
    struct msghdr header;
    struct sockaddr_in remote;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in_pktinfo))];
} message;

static void prepare(message *self) {
    *self = (message){.header = {.msg_name = &self->remote,
                                 .msg_namelen = sizeof self->remote,
                                 .msg_control = self->control,
                                 .msg_controllen = sizeof self->control}};
}

bool fh_socket_report_ends(fh_socket socket) {
    int on = 1;
    return setsockopt((int)socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof on) == 0;
}

fh_datagram_ends fh_socket_peek(fh_socket socket) {
    message next;
    prepare(&next);
    if (recvmsg((int)socket, &next.header, MSG_PEEK | MSG_DONTWAIT) < 0) {
        return (fh_datagram_ends){0};
    }
    struct in_pktinfo info = {0};
    const struct cmsghdr *control = CMSG_FIRSTHDR(&next.header);
    if (control && control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
        memcpy(&info, CMSG_DATA(control), sizeof info);
    }
    return (fh_datagram_ends){info.ipi_spec_dst.s_addr, next.remote.sin_addr.s_addr,
                              ntohs(next.remote.sin_port)};
}

void fh_socket_send_between(fh_socket socket, fh_datagram_ends ends, const void *bytes,
                            size_t size) {
    message out;
    prepare(&out);
    out.remote = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(ends.remote_port), .sin_addr = {ends.remote_host}};
    struct iovec data = {(void *)bytes, size};
    out.header.msg_iov = &data;
    out.header.msg_iovlen = 1;
    struct in_pktinfo info = {.ipi_spec_dst = {ends.local_host}};
    struct cmsghdr control = {
        .cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = IPPROTO_IP, .cmsg_type = IP_PKTINFO};
    memcpy(out.control, &control, sizeof control);
    memcpy(out.control + CMSG_LEN(0), &info, sizeof info);
    (void)sendmsg((int)socket, &out.header, 0);
}
#else
bool fh_socket_report_ends(fh_socket socket) {
    (void)socket;
    return false;
}

fh_datagram_ends fh_socket_peek(fh_socket socket) {
    (void)socket;
    return (fh_datagram_ends){0};
}

void fh_socket_send_between(fh_socket socket, fh_datagram_ends ends, const void *bytes,
                            size_t size) {
    (void)socket;
    (void)ends;
    (void)bytes;
    (void)size;
}
#endif
