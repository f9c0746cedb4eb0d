#include "server/web/request.h"
#include "tests/server/web/served.h"

#include <zlib.h>

static const char *unpack(fh_reply reply) {
    char *text = fh_test_keep(calloc(4096, 1));
    gzFile file = gzopen(fh_test_write_bytes("reply.gz", reply.body, reply.size), "rb");
    cr_assert_gt(gzread(file, text, 4095), 0);
    cr_assert_not(gzdirect(file));
    cr_assert_eq(gzclose(file), Z_OK);
    return text;
}

Test(web_http, files_come_compressed_with_their_type_and_a_tag) {
    const char *module = fh_test_format("%2000d", 1);
    (void)fh_test_write("game.wasm", module);
    (void)fh_test_write("game.wasm.gz", "a twin from an earlier build");
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    fh_reply page = fh_served_fetch(server.web, "GET /?name=ada", "");
    cr_assert_str_eq(page.body, "<p>");
    fh_assert_contains(page.head, "Content-Type: text/html; charset=utf-8");
    fh_assert_contains(page.head, "Content-Security-Policy: default-src 'self'");
    fh_assert_contains(page.head, "X-Content-Type-Options: nosniff");

    fh_reply packed =
        fh_served_fetch(server.web, "GET /game.wasm", "Accept-Encoding: br, gzip\r\n");
    fh_assert_contains(packed.head, "Content-Type: application/wasm");
    fh_assert_contains(packed.head, "Content-Encoding: gzip");
    cr_assert_str_eq(unpack(packed), module);
    cr_assert_str_eq(
        fh_served_fetch(server.web, "GET /game.wasm", "Accept-Encoding: gzip;q=0\r\n").body,
        module);
    cr_assert_eq(fh_served_fetch(server.web, "HEAD /game.wasm", "").size, 0);

    const char *known = fh_test_format("If-None-Match: %.20s\r\n", strstr(packed.head, "W/\""));
    fh_reply cached = fh_served_fetch(server.web, "GET /game.wasm", known);
    cr_assert(cached.status == 304 && cached.size == 0);
    cr_assert_eq(fh_served_fetch(server.web, "GET /", known).status, 200);
    fh_served_stop(server);
}

Test(web_http, nothing_but_the_page_is_served) {
    (void)fh_test_write(".hidden.js", "secret");
    cr_assert_eq(symlink(fh_test_write("server.key", "secret"), fh_test_path("link.js")), 0);
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    (void)fh_test_write("later.js", "secret");
    const char *paths[] = {"/.hidden.js", "/server.key",     "/link.js",     "/later.js",
                           "/floor.json", "/%2e/index.html", "//index.html", "/join/"};
    for (int i = 0; i < FH_COUNT(paths); i++) {
        cr_expect_eq(fh_served_fetch(server.web, fh_test_format("GET %s", paths[i]), "").status,
                     404, "%s", paths[i]);
    }
    cr_assert_eq(fh_served_fetch(server.web, "POST /", "").status, 405);
    cr_assert_eq(fh_served_fetch(server.web, "GET /join/websocket", "").status, 400);
    fh_mock_browser_def foreign = {FH_WEBSOCKET, server.web,
                                   .headers = "Origin: https://game.test.example\r\n"};
    cr_assert_null(fh_mock_browser_open(&foreign));
    fh_hosted_await(server.hosted, "the page is of another site", 1);
    fh_served_stop(server);
}

Test(web_http, silent_connections_shut_out_only_their_own_address) {
    fh_served server = fh_served_start("--level", fh_hosted_floor());
    int sockets[FH_MAX_HTTP_CONNECTIONS_AN_ADDRESS + 1];
    for (int i = 0; i < FH_COUNT(sockets); i++) {
        sockets[i] = fh_mock_dial(SOCK_STREAM, "127.0.0.4", server.web);
    }
    char head[1024];
    const char *request = "GET / HTTP/1.0\r\n\r\n";
    cr_assert_eq(fh_mock_request(sockets[FH_COUNT(sockets) - 1], request, head, sizeof head), 0);
    cr_assert_eq(fh_served_fetch(server.web, "GET /", "").status, 200);
    cr_assert_eq(fh_mock_request(sockets[FH_COUNT(sockets) - 2], request, head, sizeof head), 200);
    fh_served_stop(server);
    for (int i = 0; i < FH_COUNT(sockets); i++) {
        (void)close(sockets[i]);
    }
}

Test(web_http, the_public_address_is_what_browsers_are_told) {
    fh_served server =
        fh_served_start("--web-public-udp", "203.0.113.5:30001", "--level", fh_hosted_floor());
    fh_assert_contains(fh_served_fetch(server.web, "GET /join/webrtc", "").body,
                       "\"hosts\":[\"203.0.113.5\"],\"port\":30001,\"exact\":true");
    fh_outcome second = fh_test_run("foothold-server", "--port", "0", "--web", server.web);
    fh_assert_status(second, 1);
    fh_assert_contains(second.err, "the port is in use");
    fh_served_stop(server);
}

Test(web_http, a_bad_setting_is_named) {
    const char *cases[][3] = {
        {"--web", "127.0.0.1", "web: expected ADDR:PORT"},
        {"--web-proxy", "10.0.0.0/33", "web_proxy: expected an address"},
        {"--web-public-udp", "0.0.0.0", "web_public_udp: no browser can"},
        {"--web-root", fh_test_path("."), "it has no index.html; \"make web\" builds the page"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome = fh_test_run("foothold-server", "--check", "--level", fh_hosted_floor(),
                                         cases[i][0], cases[i][1], i > 0 ? "--web" : NULL, "0");
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, cases[i][2]);
    }
}

static const char *forwarded(const char *header) {
    fh_proxies proxies;
    cr_assert(fh_proxies_parse("127.0.0.1, 10.0.0.0/8", &proxies, NULL));
    fh_forwarded found;
    return fh_forwarded_host(&proxies, header, &found)
               ? fh_test_format("%s", fh_address_describe((ENetAddress){found.host}).text)
               : "none";
}

Test(web_http, the_forwarded_address_is_the_last_that_is_no_proxy) {
    cr_assert_str_eq(forwarded("192.0.2.1, 203.0.113.5, 10.1.2.3"), "203.0.113.5:0");
    cr_assert_str_eq(forwarded("nonsense,203.0.113.5"), "203.0.113.5:0");
    cr_assert_str_eq(forwarded("10.0.0.7, 127.0.0.1"), "10.0.0.7:0");
    cr_assert_str_eq(forwarded("::ffff:203.0.113.5"), "203.0.113.5:0");
    cr_assert_str_eq(forwarded("192.0.2.1, unknown"), "none");
    cr_assert_str_eq(forwarded(""), "none");
}

/* Ban files hold these, so they must stay as they are. */
Test(web_http, a_network_of_ipv6_counts_as_one_reserved_address) {
    cr_assert_str_eq(forwarded("2001:db8:0:1::1"), "252.232.38.227:0");
    cr_assert_str_eq(forwarded("2001:db8:0:1:ffff::2"), "252.232.38.227:0");
    cr_assert_str_eq(forwarded("2001:db8:0:2::1"), "252.232.38.224:0");
    cr_assert_str_eq(forwarded("2001:db8:0:101::1"), "251.222.151.245:0");
}
