#include "platform/platform.h"
#include "tests/support/udp.h"
#include "tools/virtual/sockets.h"

#include <criterion/criterion.h>
#include <math.h>
#include <sys/time.h>
#include <unistd.h>

typedef struct scene {
    fh_virtual *network;
    fh_machine *machine;
    void *server, *client;
    int received;
    uint64_t wire_hash;
} scene;

static bool hash_datagram(void *user, fh_way way, uint8_t *bytes,
                          size_t *size) { /* NOLINT(readability-non-const-parameter) */
    scene *self = user;
    self->wire_hash = fh_hash_bytes(fh_hash_add(self->wire_hash, way), bytes, *size);
    return true;
}

/* The client sends one message in each frame of 10 ms. Returns how many the server got. */
static int play(scene *self, int frames) {
    const fh_transport *enet = fh_enet_transport();
    self->received = 0;
    for (int frame = 0; frame < frames; frame++) {
        fh_virtual_advance_to(self->network, fh_virtual_now(self->network) + 0.01);
        (void)enet->send(self->client, 0, FH_UNSEQUENCED, (const uint8_t *)"input", 5);
        fh_net_event event;
        while (enet->poll(self->client, 0, &event)) {
        }
        while (enet->poll(self->server, 0, &event)) {
            self->received += event.kind == FH_NET_MESSAGE;
        }
    }
    return self->received;
}

static void open_scene(scene *self, uint64_t seed, const char *link) {
    fh_link_spec spec;
    cr_assert(fh_link_parse(link, &spec, NULL));
    *self = (scene){.network = fh_virtual_create(seed, NULL)};
    self->machine = fh_machine_create(self->network, &spec, NULL);
    fh_machine_watch(self->machine, hash_datagram, self);
    const fh_transport *transport = fh_machine_transport(self->machine);
    fh_host_def def = {"127.0.0.1", FH_DEFAULT_PORT, 4};
    self->server = fh_enet_transport()->listen(NULL, &def, NULL);
    self->client = transport->connect(transport->user, &def, NULL);
    cr_assert_gt(play(self, 1000), 0);
}

static void close_scene(scene *self) {
    fh_enet_transport()->close(self->client);
    fh_enet_transport()->close(self->server);
    fh_virtual_destroy(self->network);
}

Test(virtual, the_wire_repeats_from_the_seed) {
    scene runs[3];
    for (int i = 0; i < 3; i++) {
        open_scene(&runs[i], i < 2 ? 7 : 8, "awful");
        close_scene(&runs[i]);
    }
    cr_assert_eq(runs[0].wire_hash, runs[1].wire_hash);
    cr_assert_neq(runs[0].wire_hash, runs[2].wire_hash);
}

Test(virtual, blocks_one_way_and_holds_and_releases) {
    scene self;
    open_scene(&self, 1, "rtt=0");
    fh_machine_block(self.machine, FH_DOWN, INFINITY);
    cr_assert_eq(play(&self, 50), 50);
    fh_machine_block(self.machine, FH_DOWN, 0);
    fh_machine_block(self.machine, FH_UP, 0.105);
    cr_assert_eq(play(&self, 50), 40);
    fh_machine_hold(self.machine, FH_UP, 0.505);
    cr_assert_eq(play(&self, 50), 0);
    cr_assert_eq(play(&self, 1), 51);
    close_scene(&self);
}

Test(virtual, real_sockets_work_before_during_and_after) {
    fh_test_socket before = fh_test_socket_open();
    fh_virtual *network = fh_virtual_create(1, NULL);
    cr_assert_null(fh_virtual_create(1, NULL));
    cr_assert_geq(fh_test_socket_open().handle, FH_FIRST_VIRTUAL_SOCKET);
    fh_test_send(before, before.address, "during");
    fh_virtual_destroy(network);
    fh_test_send(fh_test_socket_open(), before.address, "after");
    fh_test_datagram first = fh_test_receive(before), second = fh_test_receive(before);
    cr_assert_str_eq(first.text, "during");
    cr_assert_str_eq(second.text, "after");
}

Test(virtual, the_wire_does_not_depend_on_the_clock_of_real_hosts) {
    scene runs[2];
    for (int i = 0; i < 2; i++) {
        enet_time_set(i ? 12345 : UINT32_MAX - 99);
        open_scene(&runs[i], 7, "wifi");
        close_scene(&runs[i]);
    }
    cr_assert_eq(runs[0].wire_hash, runs[1].wire_hash);
}

Test(virtual, a_game_keeps_its_own_clock_and_sockets) {
    scene self;
    open_scene(&self, 1, "lan");
    int64_t before = fh_calendar_now();
    struct timeval now;
    cr_assert_eq(gettimeofday(&now, NULL), 0);
    cr_assert(before <= now.tv_sec && now.tv_sec <= fh_calendar_now());
    int own = socket(AF_INET, SOCK_DGRAM, 0);
    cr_assert(own >= 0 && own < FH_FIRST_VIRTUAL_SOCKET && close(own) == 0);
    close_scene(&self);
}
