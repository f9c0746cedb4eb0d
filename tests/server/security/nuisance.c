#include "tests/server/security/nuisance.h"

#include <criterion/criterion.h>
#include <enet/enet.h>
#include <malloc.h>
#include <string.h>

bool fh_capture_datagram(void *user, fh_way way, uint8_t *bytes,
                         size_t *size) { /* NOLINT(readability-non-const-parameter) */
    fh_capture *capture = user;
    capture->bytes[way] += *size;
    for (const char *const *secret = capture->secrets; secret && *secret; secret++) {
        capture->secrets_seen += memmem(bytes, *size, *secret, strlen(*secret)) != NULL;
    }
    if (capture->count < FH_COUNT(capture->datagrams)) {
        fh_captured *kept = &capture->datagrams[capture->count++];
        *kept = (fh_captured){way, *size};
        memcpy(kept->bytes, bytes, *size);
    }
    return true;
}

fh_machine *fh_nearby_machine(fh_rig *rig) {
    fh_link_spec spec;
    cr_assert(fh_link_parse("lan", &spec, NULL));
    return fh_machine_create(rig->network, &spec, NULL);
}

fh_knocker fh_knocker_create(fh_rig *rig) {
    static fh_capture capture;
    capture.count = 0;
    fh_loiterer caller = {fh_nearby_machine(rig)};
    fh_machine_watch(caller.machine, fh_capture_datagram, &capture);
    fh_machine_block(caller.machine, FH_UP, INFINITY);
    fh_loiterer_dial(&caller);
    fh_loiterer_poll(&caller);
    fh_loiterer_close(&caller);
    fh_machine_watch(caller.machine, NULL, NULL);
    cr_assert_gt(capture.count, 0);
    return (fh_knocker){caller.machine, capture.datagrams[0]};
}

void fh_knock(fh_knocker *knocker) {
    uint8_t *place = knocker->request.bytes + sizeof(ENetProtocolHeader) +
                     offsetof(ENetProtocolConnect, connectID);
    uint32_t id;
    memcpy(&id, place, sizeof id);
    id++;
    memcpy(place, &id, sizeof id);
    fh_machine_inject(knocker->machine, FH_UP, knocker->request.bytes, knocker->request.size);
}

void fh_loiterer_dial(fh_loiterer *loiterer) {
    fh_loiterer_close(loiterer);
    const fh_transport *transport = fh_machine_transport(loiterer->machine);
    loiterer->host = transport->connect(transport->user, &(fh_host_def){"127.0.0.1"}, NULL);
    cr_assert_not_null(loiterer->host);
}

void fh_loiterer_poll(fh_loiterer *loiterer) {
    for (fh_net_event event;
         loiterer->host && fh_enet_transport()->poll(loiterer->host, 0, &event);) {
        loiterer->is_connected = event.kind != FH_NET_DISCONNECTED;
        loiterer->reason = event.kind == FH_NET_DISCONNECTED ? event.reason : loiterer->reason;
    }
}

void fh_loiterer_close(fh_loiterer *loiterer) {
    fh_enet_transport()->close(loiterer->host);
    loiterer->host = NULL;
    loiterer->is_connected = false;
}

/* ASan has an allocator of its own.
 * NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

size_t fh_allocated_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) {
        return __sanitizer_get_current_allocated_bytes();
    }
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
