#include "client/inspect.h"
#include "shared/world/timeline.h"

#include <criterion/criterion.h>
#include <foothold/test.h>

static bool note_buffers(void *user, fh_server *server, fh_client *const *clients, int count,
                         fh_error *error) {
    (void)server;
    (void)error;
    cr_assert_eq(count, 2);
    cr_assert_eq(fh_world_level(fh_client_world(clients[0])),
                 fh_world_level(fh_client_world(clients[1])));
    *(size_t *)user = fh_client_buffer_bytes(clients[1]);
    return true;
}

static size_t buffer_bytes_on(const char *link) {
    size_t bytes = 0;
    fh_test_def def = fh_test_defaults();
    def.players = 2;
    def.duration = 4;
    def.link = link;
    def.judge = note_buffers;
    def.user = &bytes;
    fh_error error;
    cr_assert(fh_soak(&def, &error), "%s", error.message);
    return bytes;
}

Test(memory, clients_share_their_level_and_take_buffers_as_their_link_needs) {
    const size_t small = buffer_bytes_on("broadband"), large = buffer_bytes_on("wifi,outage=1.5@1");
    cr_expect_lt(small, 200000, "%zu", small);
    cr_expect(large > 3 * small && large < 1000000, "%zu", large);
}
