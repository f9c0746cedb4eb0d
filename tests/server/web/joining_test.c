/* Mock browsers, with real clients behind them, against a real server. */
#include "shared/base/limits.h"
#include "tests/server/web/served.h"

static void play_beside_a_native_client(fh_web_transport transport, const char *bind) {
    fh_served server = fh_served_start("--bind", bind, "--level", fh_hosted_floor());
    server.hosted.address = fh_test_format("127.0.0.1:%s", server.hosted.port);
    fh_mock_browser_def def = {transport, .from = "127.0.0.9"};
    /* The mock's socket is connected, so it hears only the address that it dialled. */
    def.udp = *bind == '0' ? fh_test_format("127.0.0.5:%s", server.hosted.port) : NULL;
    fh_client *client = fh_served_join(server, def, (fh_credentials){0});
    cr_assert_eq(fh_client_state(client).phase, FH_CLIENT_PLAYING);
    /* The native one comes second, so that the wildcard socket gets the tunnel's first request. */
    (void)fh_hosted_player(server.hosted, "native");
    fh_pawn pawns[3];
    fh_client_game_until(fh_client_statistics(client).snapshots >= 10 &&
                         fh_client_view(client, pawns, FH_COUNT(pawns)) == 2);
    cr_assert_eq(fh_client_statistics(client).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
    fh_hosted_await(server.hosted, " at 127.0.0.9:", 1);
    fh_assert_contains(fh_hosted_admin(server.hosted, "players").out, "127.0.0.9:");
    cr_assert_eq(fh_served_metric(server, "connections", transport), 1);
    cr_assert_eq(fh_served_metric(server, "malformed_messages_total", transport), 0);
    fh_hosted_leave(client);
    fh_hosted_await(server.hosted, "(left)", 1);
    fh_served_close_browsers();
    fh_client_game_until(fh_served_metric(server, "connections", transport) == 0);
    fh_served_stop(server);
}

Test(web_joining, webrtc_plays_beside_a_native_client) {
    play_beside_a_native_client(FH_WEBRTC, "127.0.0.1");
}

Test(web_joining, a_websocket_plays_beside_a_native_client) {
    play_beside_a_native_client(FH_WEBSOCKET, "127.0.0.1");
}

Test(web_joining, webrtc_is_answered_from_the_address_that_it_dialled) {
    play_beside_a_native_client(FH_WEBRTC, "0.0.0.0");
}

static fh_reason reason_for(fh_served server, fh_mock_browser_def def) {
    return fh_client_state(fh_served_join(server, def, (fh_credentials){0})).reason;
}

Test(web_joining, bans_and_the_limit_for_an_address_hold_across_transports) {
    fh_served server =
        fh_served_start("--max-players-per-address", "1", "--level", fh_hosted_floor());
    fh_client *first = fh_served_join(server, (fh_mock_browser_def){FH_WEBRTC, .from = "127.0.0.7"},
                                      (fh_credentials){0});
    cr_assert_eq(reason_for(server, (fh_mock_browser_def){FH_WEBSOCKET, .from = "127.0.0.7"}),
                 FH_REASON_ADDRESS_FULL);
    (void)fh_hosted_player(server.hosted, "native");
    fh_outcome ban = fh_hosted_admin(server.hosted, "ban", "127.0.0.7");
    fh_assert_status(ban, 0);
    cr_assert_eq(fh_hosted_reason(first), FH_REASON_BANNED);
    cr_assert_eq(reason_for(server, (fh_mock_browser_def){FH_WEBSOCKET, .from = "127.0.0.7"}),
                 FH_REASON_BANNED);
    fh_served_stop(server);
}

Test(web_joining, tunnels_do_not_count_as_one_address) {
    fh_served server =
        fh_served_start("--max-players-per-address", "1", "--level", fh_hosted_floor());
    for (int i = 0; i < FH_SPARE_CONNECTIONS_AN_ADDRESS + 2; i++) {
        fh_mock_browser_def def = {FH_WEBSOCKET, .from = fh_test_format("127.0.1.%d", i + 1)};
        cr_assert_eq(reason_for(server, def), FH_REASON_NONE);
    }
    fh_served_stop(server);
}

Test(web_joining, only_a_named_proxy_is_believed) {
    fh_served server = fh_served_start("--web-proxy", "127.0.0.2", "--level", fh_hosted_floor());
    fh_mock_browser_def def = {FH_WEBSOCKET, .from = "127.0.0.3",
                               .headers = "X-Forwarded-For: 192.0.2.1\r\n"
                                          "X-Forwarded-For: 192.0.2.2, 203.0.113.5\r\n"};
    cr_assert_eq(reason_for(server, def), FH_REASON_NONE);
    fh_hosted_await(server.hosted, "player 1 at 127.0.0.3:", 1);
    fh_hosted_await(server.hosted, "name it with --web-proxy", 1);
    def.from = "127.0.0.2";
    cr_assert_eq(reason_for(server, def), FH_REASON_NONE);
    fh_hosted_await(server.hosted, "player 2 at 203.0.113.5:0", 1);
    cr_assert_null(
        fh_mock_browser_open(&(fh_mock_browser_def){FH_WEBSOCKET, server.web, def.from}));
    fh_hosted_await(server.hosted, "the proxy gave no address", 1);
    fh_served_stop(server);
}

Test(web_joining, one_ban_covers_a_subscriber_of_ipv6) {
    fh_served server = fh_served_start("--web-proxy", "127.0.0.1", "--level", fh_hosted_floor());
    fh_mock_browser_def def = {FH_WEBSOCKET, .headers = "X-Forwarded-For: 2001:db8:0:1::1\r\n"};
    fh_client *first = fh_served_join(server, def, (fh_credentials){0});
    fh_hosted_await(server.hosted, "from 2001:db8:0:1::1 counts as 252.232.38.227:0", 1);
    fh_assert_contains(fh_hosted_admin(server.hosted, "players").out, "252.232.38.227:0");
    fh_outcome ban = fh_hosted_admin(server.hosted, "ban", "252.232.38.0/24");
    fh_assert_status(ban, 0);
    cr_assert_eq(fh_hosted_reason(first), FH_REASON_BANNED);
    def.headers = "X-Forwarded-For: 2001:db8:0:ff::7\r\n";
    cr_assert_eq(reason_for(server, def), FH_REASON_BANNED);
    def.headers = "X-Forwarded-For: 2001:db8:0:101::1\r\n";
    cr_assert_eq(reason_for(server, def), FH_REASON_NONE);
    fh_served_stop(server);
}

Test(web_joining, a_password_is_asked_for) {
    fh_served server = fh_served_start("--password-file", fh_test_write("password", "sesame\n"),
                                       "--level", fh_hosted_floor());
    fh_mock_browser_def def = {FH_WEBRTC};
    cr_assert_eq(reason_for(server, def), FH_REASON_PASSWORD_NEEDED);
    fh_client *client = fh_served_join(server, def, (fh_credentials){.password = "sesame"});
    cr_assert_eq(fh_client_state(client).phase, FH_CLIENT_PLAYING);
    fh_served_stop(server);
}

Test(web_joining, a_token_is_asked_for) {
    const fh_secret_key issuer = {{1}};
    fh_served server =
        fh_served_start("--token-issuer", fh_identity_text(fh_identity_of(&issuer)).text, "--level",
                        fh_hosted_floor());
    fh_token token;
    cr_assert(
        fh_token_make(&(fh_token_def){"7", "ada", .lifetime_seconds = 600}, &issuer, &token, NULL));
    fh_mock_browser_def def = {FH_WEBSOCKET};
    cr_assert_eq(reason_for(server, def), FH_REASON_TOKEN_NEEDED);
    fh_client *client = fh_served_join(server, def, (fh_credentials){.token = token.text});
    cr_assert_eq(fh_client_state(client).phase, FH_CLIENT_PLAYING);
    fh_served_stop(server);
}

static size_t exchange(int socket, const uint8_t *bytes, size_t size, uint8_t answer[2048]) {
    cr_assert_eq(send(socket, bytes, size, 0), (ssize_t)size);
    ssize_t got = recv(socket, answer, 2048, 0);
    cr_assert_gt(got, 0);
    return (size_t)got;
}

Test(web_joining, an_unproved_address_gets_less_than_it_sends_and_no_connection) {
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    fh_ice_credentials credentials, wrong;
    int port = 0;
    cr_assert(fh_mock_fetch_terms(server.web, &credentials, &port));
    wrong = credentials;
    wrong.password[0] ^= 1;
    int socket = fh_mock_dial(SOCK_DGRAM, NULL, server.hosted.address);
    uint8_t check[128], hello[2048], answer[2048];
    size_t hello_size = fh_mock_hello(hello, sizeof hello);
    /* If either of these drew an answer, it would be read in place of the next one's. */
    (void)send(socket, check, fh_mock_check(&wrong, check), 0);
    (void)send(socket, hello, hello_size, 0);
    size_t check_size = fh_mock_check(&credentials, check);
    cr_assert_lt(exchange(socket, check, check_size, answer), check_size);
    cr_assert(fh_is_stun(answer, FH_STUN_ANSWER_BYTES));
    for (int i = 0; i < 3; i++) {
        cr_assert_lt(exchange(socket, hello, hello_size, answer), hello_size);
        cr_assert_eq(answer[13], 3, "it is no HelloVerifyRequest");
    }
    fh_client_game_until(fh_served_metric(server, "malformed_messages_total", FH_WEBRTC) == 2);
    cr_assert_eq(fh_served_metric(server, "opened_connections_total", FH_WEBRTC), 0);
    (void)close(socket);
    fh_served_stop(server);
}

Test(web_joining, forged_records_do_not_end_a_connection) {
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    fh_client *client =
        fh_served_join(server, (fh_mock_browser_def){FH_WEBRTC}, (fh_credentials){0});
    for (int i = 0; i < 4 * 2 * 32; i++) {
        uint8_t length = (uint8_t)(i / 8), type = (uint8_t)(20 + i % 4),
                epoch = (uint8_t)(i / 4 % 2);
        uint8_t record[64] = {type, 0xFE, 0xFD, 0, epoch, 0, 0, 1, 0, 0, (uint8_t)i, 0, length, 2};
        (void)send(fh_served_last_socket(), record, 13 + (size_t)length, 0);
        if (i % 32 == 31) {
            fh_hosted_play(fh_hosted_deadline(), "");
        }
    }
    /* More records than a browser may send at once are dropped unread. */
    double dropped = fh_served_metric(server, "dropped_datagrams_total", FH_WEBRTC);
    uint8_t records[FH_WEBRTC_RECORDS_AT_ONCE + 1][13] = {{23, 0xFE, 0xFD}};
    (void)send(fh_served_last_socket(), records, sizeof records, 0);
    fh_client_game_until(fh_served_metric(server, "dropped_datagrams_total", FH_WEBRTC) > dropped);
    uint64_t before = fh_client_statistics(client).snapshots;
    fh_client_game_until(fh_client_statistics(client).snapshots >= before + 10);
    cr_assert_eq(fh_served_metric(server, "connections", FH_WEBRTC), 1);
    fh_served_stop(server);
}

Test(web_joining, idle_connections_make_way_for_a_player_and_displace_none) {
    fh_served server = fh_served_start("--max-players", "2", "--level", fh_hosted_floor());
    fh_client *early =
        fh_served_join(server, (fh_mock_browser_def){FH_WEBRTC}, (fh_credentials){0});
    enum { CAPACITY = 2 + FH_SPARE_CONNECTIONS, IDLE = 60 };
    int sockets[IDLE];
    for (int i = 0; i < IDLE; i++) {
        char head[512];
        sockets[i] = fh_mock_dial(SOCK_STREAM, fh_test_format("127.0.0.%d", 1 + i % 5), server.web);
        cr_assert_eq(fh_mock_request(sockets[i], FH_MOCK_UPGRADE "\r\n", head, sizeof head), 101);
    }
    fh_client_game_until(fh_served_metric(server, "refused_connections_total", FH_WEBSOCKET) ==
                         IDLE + 1 - CAPACITY);
    cr_assert_eq(reason_for(server, (fh_mock_browser_def){FH_WEBSOCKET, .from = "127.0.0.9"}),
                 FH_REASON_NONE);
    cr_assert_eq(fh_client_state(early).phase, FH_CLIENT_PLAYING);
    cr_assert_eq(fh_served_metric(server, "connections", FH_WEBRTC), 1);
    fh_served_stop(server);
    for (int i = 0; i < IDLE; i++) {
        (void)close(sockets[i]);
    }
}

Test(web_joining, a_flood_of_datagrams_is_dropped_and_text_ends_the_stream) {
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    char head[512];
    int socket = fh_mock_dial(SOCK_STREAM, NULL, server.web);
    cr_assert_eq(fh_mock_request(socket, FH_MOCK_UPGRADE "\r\n", head, sizeof head), 101);
    fh_assert_contains(head, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="); /* RFC 6455's example */
    uint8_t frames[4096];
    size_t size = 0;
    for (int i = 0; i < 500; i++) {
        size += fh_mock_frame(i < 499 ? 0x82 : 0x81, "x", 1, frames + size);
    }
    cr_assert_eq(send(socket, frames, size, 0), (ssize_t)size);
    cr_assert_eq(recv(socket, frames, sizeof frames, MSG_WAITALL), 4);
    cr_assert_arr_eq(frames, "\x88\x02\x03\xEA", 4);
    fh_client_game_until(fh_served_metric(server, "malformed_messages_total", FH_WEBSOCKET) == 1);
    cr_assert_eq(fh_served_metric(server, "dropped_datagrams_total", FH_WEBSOCKET),
                 499 - FH_BROWSER_DATAGRAMS_AT_ONCE);
    (void)close(socket);
    fh_served_stop(server);
}

Test(web_joining, a_flood_of_frames_that_carry_nothing_ends_the_stream) {
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    (void)fh_hosted_player(server.hosted, "native");
    char head[512];
    int socket = fh_mock_dial(SOCK_STREAM, NULL, server.web);
    cr_assert_eq(fh_mock_request(socket, FH_MOCK_UPGRADE "\r\n", head, sizeof head), 101);
    uint8_t pongs[16 << 10];
    size_t size = 0;
    while (size < sizeof pongs - 16) {
        size += fh_mock_frame(0x8A, "", 0, pongs + size);
    }
    while (send(socket, pongs, size, MSG_NOSIGNAL) > 0) {
    }
    fh_client_game_until(fh_served_metric(server, "refused_connections_total", FH_WEBSOCKET) == 1);
    cr_assert_eq(fh_served_metric(server, "malformed_messages_total", FH_WEBSOCKET), 0);
    (void)close(socket);
    fh_served_stop(server);
}
