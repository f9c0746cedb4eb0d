#include "tests/bench/server/bare.h"

#include "shared/base/limits.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"

#include <enet/enet.h>

enum { JOINING_ROUNDS = 4 };

struct bare {
    ENetHost *server;
    int count, tick;
    size_t input_bytes, snapshot_bytes;
    ENetHost *clients[];
};

/* Returns how many messages there were. */
static int drain(ENetHost *host) {
    int messages = 0;
    for (ENetEvent event;;) {
        uint32_t before = host->totalReceivedPackets;
        if (enet_host_service(host, &event, 0) <= 0 && host->totalReceivedPackets == before) {
            return messages;
        }
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
            messages++;
        }
    }
}

static void send_bytes(ENetPeer *peer, size_t size) {
    static const uint8_t bytes[FH_MAX_DATAGRAM_BYTES];
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);
    fh_must(packet && enet_peer_send(peer, 1, packet) == 0, "bare ENet could not send");
}

bare *bare_create(int clients, size_t input_bytes, size_t snapshot_bytes) {
    bare *running = fh_must_allocate(1, sizeof *running + (size_t)clients * sizeof(ENetHost *));
    ENetAddress loopback = {.host = ENET_HOST_TO_NET_32(0x7F000001)};
    fh_must(enet_initialize() == 0, "ENet did not start");
    *running = (bare){enet_host_create(&loopback, (size_t)clients, 2, 0, 0), clients, 0,
                      input_bytes, snapshot_bytes};
    fh_must(running->server != NULL, "bare ENet could not open its server's socket");
    enet_socket_set_option(running->server->socket, ENET_SOCKOPT_RCVBUF, FH_SOCKET_BUFFER_BYTES);
    for (int i = 0; i < clients; i++) {
        ENetHost *client = running->clients[i] = enet_host_create(&loopback, 1, 2, 0, 0);
        fh_must(client && enet_host_connect(client, &running->server->address, 2, 0),
                "bare ENet could not open a client's socket");
        for (int round = 0; round < JOINING_ROUNDS; round++) {
            drain(client);
            drain(running->server);
        }
    }
    return running;
}

double bare_run(bare *running, int ticks) {
    double seconds = 0;
    for (int end = running->tick + ticks; running->tick < end; running->tick++) {
        for (int i = 0; i < running->count; i++) {
            drain(running->clients[i]);
            send_bytes(running->clients[i]->peers, running->input_bytes);
            enet_host_flush(running->clients[i]);
        }
        double began = fh_cpu_seconds();
        int messages = drain(running->server);
        for (int i = 0; running->tick % 2 == 0 && i < running->count; i++) {
            send_bytes(&running->server->peers[i], running->snapshot_bytes);
        }
        enet_host_flush(running->server);
        seconds += fh_cpu_seconds() - began;
        fh_must(messages >= running->count * 9 / 10, "bare ENet lost its inputs");
    }
    return seconds;
}

void bare_destroy(bare *running) {
    for (int i = 0; i < running->count; i++) {
        enet_host_destroy(running->clients[i]);
    }
    enet_host_destroy(running->server);
    enet_deinitialize();
    free(running);
}
