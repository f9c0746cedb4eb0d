#include "tests/server/web/served.h"

#include "platform/platform.h"

static struct {
    fh_mock_browser *browser;
    fh_thread *thread;
} browsers[16];
static int browser_count;

static const char *address_after(fh_hosted server, const char *text) {
    const char *word = fh_test_await(server.process, text);
    return fh_test_format("%.*s", (int)strcspn(word, "/"), word);
}

fh_served fh_served_start_list(const char *const *flags) {
    (void)fh_test_write("index.html", "<p>");
    const char *all[24] = {"--web", "0", "--metrics", "0", "--web-root", fh_test_path(".")};
    for (int i = 0; flags[i]; i++) {
        all[6 + i] = flags[i];
    }
    fh_hosted hosted = fh_hosted_start_list(all);
    return (fh_served){hosted, address_after(hosted, "browsers can play at http://"),
                       address_after(hosted, "metrics at http://")};
}

void fh_served_close_browsers(void) {
    for (; browser_count > 0; browser_count--) {
        fh_thread_join(browsers[browser_count - 1].thread);
        fh_mock_browser_close(browsers[browser_count - 1].browser);
    }
}

void fh_served_stop(fh_served server) {
    (void)fh_hosted_stop(server.hosted);
    fh_served_close_browsers();
}

static void pump(fh_thread *thread, void *browser) {
    while (!fh_thread_is_stopping(thread)) {
        fh_mock_browser_pump(browser);
        fh_sleep(0.005);
    }
}

fh_client *fh_served_join(fh_served server, fh_mock_browser_def def, fh_credentials credentials) {
    def.web = server.web;
    fh_mock_browser *browser = fh_mock_browser_open(&def);
    cr_assert_not_null(browser);
    browsers[browser_count].browser = browser;
    browsers[browser_count++].thread = fh_thread_start(pump, browser, NULL);
    return fh_hosted_join((fh_hosted){.address = fh_mock_browser_address(browser)}, "browser",
                          credentials);
}

int fh_served_last_socket(void) {
    return fh_mock_browser_socket(browsers[browser_count - 1].browser);
}

fh_reply fh_served_fetch(const char *address, const char *method_and_path, const char *headers) {
    enum { MOST_BYTES = 1 << 16 };
    int socket = fh_mock_dial(SOCK_STREAM, NULL, address);
    char *body = fh_test_keep(calloc(MOST_BYTES, 1));
    fh_reply reply = {.body = body};
    reply.status =
        fh_mock_request(socket, fh_test_format("%s HTTP/1.0\r\n%s\r\n", method_and_path, headers),
                        reply.head, sizeof reply.head);
    ssize_t size = recv(socket, body, MOST_BYTES - 1, MSG_WAITALL);
    reply.size = size > 0 ? (size_t)size : 0;
    (void)close(socket);
    return reply;
}

double fh_served_metric(fh_served server, const char *name, fh_web_transport transport) {
    const char *series = fh_test_format("\nfoothold_web_%s{transport=\"%s\"} ", name,
                                        transport == FH_WEBRTC ? "webrtc" : "websocket");
    const char *line = strstr(fh_served_fetch(server.metrics, "GET /metrics", "").body, series);
    return line ? strtod(line + strlen(series), NULL) : -1;
}
