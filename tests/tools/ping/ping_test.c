/* foothold ping, key and token, with the real server and client on loopback. */
#include "tests/support/program.h"
#include "tests/support/udp.h"

#include <criterion/criterion.h>
#include <signal.h>

#define start_server(...) fh_test_start("foothold-server", "--port", "0", __VA_ARGS__)
#define join(address, ...)                                                                         \
    fh_test_run("foothold-client", address, "--headless", "--duration", "0.1", __VA_ARGS__)

static const char *const sample_identity = FH_TEST_SAMPLE("identity-v1");

static const char *line_of(fh_outcome outcome) {
    fh_assert_status(outcome, 0);
    return fh_test_format("%.*s", (int)strcspn(outcome.out, "\n"), outcome.out);
}

Test(ping, shows_a_server_without_joining_it) {
    const char *key = fh_test_path("server.key");
    const char *identity = line_of(fh_test_run("foothold", "key", key));
    fh_process server = start_server("--name", "Our \"match\"", "--key-file", key, "--max-players",
                                     "5", "--password-file", fh_test_write("password", "horse\n"));
    const char *address = fh_test_await(server, "listening on ");
    fh_outcome text = fh_test_run("foothold", "ping", address, "--server-identity", identity);
    fh_assert_status(text, 0);
    fh_assert_contains(text.out, "name:       Our \"match\"\nlevel:      showcase\nplayers:    0 "
                                 "of 5\naccess:     password\n");
    fh_assert_contains(text.out, identity);
    fh_assert_contains(text.out, " of 5 answered");
    fh_outcome json = fh_test_run("foothold", "ping", address, "--json", "--count", "1");
    fh_assert_contains(json.out,
                       "{\"name\":\"Our \\\"match\\\"\",\"level\":\"showcase\",\"players\":0,");

    fh_outcome other = fh_test_run("foothold", "ping", address, "--count", "1", "--server-identity",
                                   sample_identity);
    fh_assert_status(other, 1);
    fh_assert_contains(other.err, "not the one expected");
    cr_assert_null(strstr(fh_test_stop(server, SIGTERM).err, "refused"));
}

Test(ping, says_when_nobody_answers) {
    fh_outcome outcome =
        fh_test_run("foothold", "ping", fh_test_socket_open().name, "--timeout", "0.2");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "no server answered in 0.2 s");
    fh_outcome misspelt = fh_test_run("foothold", "ping", "127.0.0.1:port");
    fh_assert_status(misspelt, 2);
}

Test(token, lets_one_client_in_once) {
    const char *key = fh_test_path("matchmaker.key");
    const char *issuer = line_of(fh_test_run("foothold", "key", key));
    cr_assert_str_eq(line_of(fh_test_run("foothold", "key", key)), issuer);
    fh_process server = start_server("--token-issuer", issuer);
    const char *address = fh_test_await(server, "listening on ");
    const char *token =
        line_of(fh_test_run("foothold", "token", "--key-file", key, "--name", "ada"));
    const char *path = fh_test_write("token", token);
    fh_outcome first = join(address, "--token-file", path);
    fh_assert_status(first, 0);
    fh_outcome second = join(address, "--token-file", path);
    fh_assert_status(second, 1);
    fh_assert_contains(second.err, "has been used");
    const char *log = fh_test_stop(server, SIGTERM).err;
    fh_assert_contains(log, "name \"ada\"");
    cr_assert_null(strstr(log, token + 7));
}

Test(token, needs_a_secret_key_that_exists) {
    fh_outcome outcome = fh_test_run("foothold", "token", "--key-file", sample_identity);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "this is an identity, not a secret key");
    outcome = fh_test_run("foothold", "token", "--key-file", fh_test_path("absent"));
    fh_assert_status(outcome, 2);
}

Test(known_servers, the_client_warns_of_a_server_that_is_not_the_one_it_remembers) {
    fh_process server = start_server("--name", "impostor");
    const char *address = fh_test_await(server, "listening on ");
    const char *known =
        fh_test_write("known", fh_test_format("foothold-known-servers 1\n%s %s", address,
                                              fh_test_read(sample_identity, NULL)));
    fh_outcome warned = join(address, "--known-servers", known);
    fh_assert_status(warned, 0);
    fh_assert_contains(warned.err, "has changed");
    fh_outcome refused = join(address, "--known-servers", known, "--password-file",
                              fh_test_write("password", "horse"));
    fh_assert_status(refused, 1);
    fh_assert_contains(refused.err, "--trust-new-identity");
    fh_outcome stopped = fh_test_stop(server, SIGTERM);
    fh_assert_status(stopped, 0);
}
