#include "tests/support/program.h"
#include "tests/support/udp.h"

#include <criterion/criterion.h>
#include <signal.h>

Test(lag, forwards_any_udp_and_sums_up_on_a_signal) {
    fh_test_socket server = fh_test_socket_open(), client = fh_test_socket_open();
    fh_process lag = fh_test_start("foothold", "lag", "--listen", "0", "--to", server.name,
                                   "--link", "rtt=20", "--duration", "60");
    fh_test_send(client, fh_test_address(fh_test_await(lag, "listening on ")), "ping");
    fh_test_send(server, fh_test_receive(server).from, "pong!");
    fh_test_datagram answer = fh_test_receive(client);
    cr_assert_str_eq(answer.text, "pong!");
    fh_outcome outcome = fh_test_stop(lag, SIGINT);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "from the server: 1 datagrams, 5 bytes, 0 dropped");
}

Test(lag, names_a_busy_port_and_a_bad_link) {
    fh_test_socket server = fh_test_socket_open(), busy = fh_test_socket_open();
    fh_outcome outcome = fh_test_run("foothold", "lag", "--listen", strchr(busy.name, ':') + 1,
                                     "--to", server.name, "--link", "lan");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, fh_test_format("%s: the port is in use", busy.name));
    outcome =
        fh_test_run("foothold", "lag", "--listen", "0", "--to", server.name, "--link", "los=5");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "--link: unknown key \"los\"");
}

Test(foothold, finds_its_subcommands) {
    fh_outcome outcome = fh_test_run("foothold", "lga");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "did you mean \"lag\"?");
    outcome = fh_test_run("foothold");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "Usage: foothold COMMAND");
    outcome = fh_test_run("foothold", "help", "lag");
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "Examples:\n  foothold lag ");
    outcome = fh_test_run("foothold", "--version");
    cr_assert_str_eq(outcome.out, "foothold " FH_VERSION "\n");
}
