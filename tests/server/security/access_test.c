/* Who gets in, and what the others are told. */
#include "tests/support/rig.h"

#include "platform/platform.h"
#include "server/connection/addresses.h"
#include "server/connection/auth.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>

static const fh_secret_key issuer = {{1}}, server_key = {{2}};

static fh_rig *host(fh_access access) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.access = access;
    rig->def.secret_key = server_key;
    fh_rig_start(rig, FH_FLOOR);
    return rig;
}

static fh_rig *host_for_tokens(void) {
    return host((fh_access){.token_issuer = fh_identity_of(&issuer)});
}

/* FH_REASON_NONE if it gets to play. */
static fh_reason attempt(fh_seat *seat, fh_credentials credentials) {
    seat->def.credentials = credentials;
    fh_rig_connect(seat);
    fh_client_status status = fh_client_state(seat->client);
    while (status.phase != FH_CLIENT_PLAYING && status.phase != FH_CLIENT_CLOSED) {
        cr_assert_lt(fh_rig_now(seat->rig), 300);
        fh_rig_run(seat->rig, 0.02);
        status = fh_client_state(seat->client);
    }
    return status.reason;
}

#define assert_outcome(seat, reason, ...)                                                          \
    cr_assert_str_eq(fh_reason_name(attempt(seat, (fh_credentials){__VA_ARGS__})), reason)

static const char *token_from(const fh_secret_key *key, fh_token_def def) {
    def.lifetime_seconds = def.lifetime_seconds ? def.lifetime_seconds : 3600;
    fh_token token;
    cr_assert(fh_token_make(&def, key, &token, NULL));
    return fh_test_format("%s", token.text);
}

static uint64_t refusals(const fh_rig *rig, fh_reason reason) {
    return fh_server_statistics(rig->server).refusals_by_reason[reason];
}

static void lose_the_connection(fh_seat *seat) {
    uint64_t resumes = fh_server_statistics(seat->rig->server).resumes;
    fh_machine_change_port(seat->machine);
    fh_rig_run(seat->rig, 8);
    cr_assert_eq(fh_server_statistics(seat->rig->server).resumes, resumes + 1);
    cr_assert_eq(fh_client_state(seat->client).phase, FH_CLIENT_PLAYING);
}

Test(access, only_the_password_lets_a_player_in) {
    fh_rig *rig = host((fh_access){"correct horse"});
    fh_seat *seat = fh_rig_seat(rig, FH_LOSSY);
    assert_outcome(seat, "password_needed", NULL);
    assert_outcome(seat, "wrong_password", "correct horse ");
    assert_outcome(seat, "none", "correct horse");
    cr_assert(refusals(rig, FH_REASON_PASSWORD_NEEDED) == 1 &&
              refusals(rig, FH_REASON_WRONG_PASSWORD) == 1);
    fh_rig_destroy(rig);
}

Test(access, a_new_password_keeps_out_newcomers_but_not_a_player_that_resumes) {
    fh_rig *rig = host((fh_access){"old"});
    fh_seat *player = fh_rig_seat(rig, "lan"), *newcomer = fh_rig_seat(rig, "lan");
    assert_outcome(player, "none", "old");
    cr_assert(fh_server_set_access(rig->server, &(fh_access){"new"}, NULL));
    assert_outcome(newcomer, "wrong_password", "old");
    lose_the_connection(player);
    cr_assert(fh_server_set_access(rig->server, &(fh_access){0}, NULL));
    assert_outcome(newcomer, "none", NULL);
    fh_rig_destroy(rig);
}

Test(access, guesses_are_rationed_by_address) {
    fh_rig *rig = host((fh_access){"right"});
    fh_seat *guesser = fh_rig_seat(rig, "lan");
    for (int i = 0; i < FH_GUESSES_A_MINUTE; i++) {
        assert_outcome(guesser, "wrong_password", "wrong");
    }
    assert_outcome(guesser, "rate_limited", "right");
    assert_outcome(fh_rig_seat(rig, "lan"), "none", "right");
    fh_rig_run(rig, 60.0 / FH_GUESSES_A_MINUTE);
    assert_outcome(guesser, "none", "right");
    fh_rig_destroy(rig);
}

Test(access, a_bad_access_is_refused_and_changes_nothing) {
    fh_rig *rig = host((fh_access){"right"});
    fh_error error;
    cr_assert_not(fh_server_set_access(rig->server, &(fh_access){""}, &error));
    fh_assert_contains(error.message, "from 1 to 255");
    cr_assert_not(fh_server_set_access(rig->server, &(fh_access){"a", {{1}}}, &error));
    fh_assert_contains(error.message, "not both");
    assert_outcome(fh_rig_seat(rig, "lan"), "password_needed", NULL);
    fh_rig_destroy(rig);
}

Test(access, a_token_names_its_player_and_works_once) {
    fh_rig *rig = host_for_tokens();
    const char *token = token_from(&issuer, (fh_token_def){"4711", "ada"});
    fh_seat *owner = fh_rig_seat(rig, "lan"), *thief = fh_rig_seat(rig, "lan");
    assert_outcome(owner, "none", .token = token);
    assert_outcome(thief, "token_used", .token = token);
    lose_the_connection(owner);
    fh_pawn pawn;
    cr_assert(fh_server_pawn(rig->server, fh_seat_pawn(owner), &pawn));
    cr_assert_str_eq(pawn.name, "ada");
    fh_player_stats stats = fh_seat_on_server(owner);
    cr_assert_str_eq(stats.origin.account, "4711");

    owner->def.ticket = fh_client_ticket(owner->client);
    cr_assert(fh_server_kick(rig->server, pawn.id, FH_REASON_BANNED, NULL));
    fh_rig_await(owner, FH_CLIENT_CLOSED, 1);
    cr_assert_eq(fh_client_state(owner->client).reason, FH_REASON_BANNED);
    assert_outcome(owner, "token_used", .token = token);
    fh_rig_destroy(rig);
}

Test(access, each_kind_of_bad_token_has_its_reason) {
    fh_rig *rig = host_for_tokens();
    fh_seat *seat = fh_rig_seat(rig, "lan");
    int64_t now = fh_calendar_now();
    const char *earlier = token_from(&issuer, (fh_token_def){.issued_at = now - 1000});
    assert_outcome(seat, "token_needed", "a password");
    assert_outcome(seat, "bad_token", .token = token_from(&server_key, (fh_token_def){0}));
    assert_outcome(seat, "token_expired",
                   .token = token_from(&issuer, (fh_token_def){.issued_at = now - 3600}));
    assert_outcome(seat, "token_expired",
                   .token = token_from(&issuer, (fh_token_def){.issued_at = now + 3600}));
    assert_outcome(seat, "token_too_old", .token = earlier);
    fh_access lenient = {.token_issuer = fh_identity_of(&issuer), .accept_earlier_tokens = true};
    cr_assert(fh_server_set_access(rig->server, &lenient, NULL));
    assert_outcome(seat, "none", .token = earlier);
    fh_rig_destroy(rig);
}

Test(access, a_token_is_not_used_up_by_a_full_server_or_a_join_that_breaks_off) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.access.token_issuer = fh_identity_of(&issuer);
    rig->def.max_players = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *first = fh_rig_seat(rig, "lan"), *second = fh_rig_seat(rig, "rtt=200");
    const char *token = token_from(&issuer, (fh_token_def){0});
    assert_outcome(first, "none", .token = token_from(&issuer, (fh_token_def){0}));
    assert_outcome(second, "server_full", .token = token);
    fh_rig_leave(first);

    second->def.connect_seconds = 20;
    fh_rig_connect(second);
    while (!fh_identity_is_set(fh_client_server_identity(second->client))) {
        fh_rig_run(rig, 0.01);
    }
    fh_machine_block(second->machine, FH_DOWN, 5);
    fh_rig_await(second, FH_CLIENT_PLAYING, 15);
    cr_assert_eq(fh_server_statistics(rig->server).joins, 2);
    fh_rig_destroy(rig);
}

Test(access, no_token_is_good_twice_however_many_have_been_used) {
    fh_auth auth;
    cr_assert(fh_auth_init(&auth, &server_key, 100, NULL));
    cr_assert(
        fh_auth_set_access(&auth, &(fh_access){.token_issuer = fh_identity_of(&issuer)}, NULL));
    fh_proof old = {0}, fresh = {0}, foreign = {0};
    fh_token_def def = {.lifetime_seconds = 1000, .issued_at = 100};
    cr_assert(fh_token_make(&def, &issuer, &old.token, NULL));
    def.issued_at = 101;
    cr_assert(fh_token_make(&def, &issuer, &fresh.token, NULL));
    def.server = fh_identity_of(&issuer);
    cr_assert(fh_token_make(&def, &issuer, &foreign.token, NULL));
    const fh_digest transcript = {{0}};
    fh_token_terms terms;
    cr_assert_eq(fh_auth_check(&auth, &foreign, &transcript, 200, &terms), FH_REASON_BAD_TOKEN);
    cr_assert_eq(fh_auth_check(&auth, &old, &transcript, 200, &terms), FH_REASON_NONE);
    fh_auth_claim(&auth, &terms, &(fh_ticket){{1}});
    auth.used_count = FH_MAX_USED_TOKENS;
    cr_assert_eq(fh_auth_check(&auth, &old, &transcript, 200, &terms), FH_REASON_TOKEN_USED);
    terms.id[0]++;
    fh_auth_claim(&auth, &terms, &(fh_ticket){{2}});
    cr_assert_eq(fh_auth_check(&auth, &old, &transcript, 200, &terms), FH_REASON_TOKEN_TOO_OLD);
    cr_assert_eq(fh_auth_check(&auth, &fresh, &transcript, 200, &terms), FH_REASON_NONE);
    fh_auth_free(&auth);
}

static bool distrust(void *user, fh_identity server) {
    *(fh_identity *)user = server;
    return false;
}

Test(identity, a_client_tells_nothing_to_a_server_that_it_does_not_expect) {
    fh_rig *rig = host((fh_access){0});
    fh_identity right = fh_identity_of(&server_key), wrong = fh_identity_of(&issuer), seen = {{0}};
    fh_seat *seat = fh_rig_seat(rig, "lan");
    assert_outcome(seat, "other_identity", .server = wrong);
    fh_assert_contains(fh_client_state(seat->client).message, fh_identity_text(right).text);
    assert_outcome(seat, "other_identity",
                   .token = token_from(&issuer, (fh_token_def){.server = wrong}));
    assert_outcome(seat, "other_identity", .trust = distrust, .user = &seen);
    fh_rig_run(rig, 1);
    cr_assert(fh_identity_equal(seen, right) && fh_server_statistics(rig->server).joins == 0);
    assert_outcome(seat, "none", .server = right, .trust = distrust, .user = &seen);
    cr_assert(fh_identity_equal(fh_client_server_identity(seat->client),
                                fh_server_identity(rig->server)));
    fh_rig_destroy(rig);
}

Test(identity, a_server_that_comes_back_as_another_gets_no_password) {
    fh_rig *rig = host((fh_access){0});
    fh_seat *plain = fh_rig_seat(rig, "lan"), *secretive = fh_rig_seat(rig, "lan");
    assert_outcome(plain, "none", NULL);
    assert_outcome(secretive, "none", "horse");
    fh_machine_block(plain->machine, FH_DOWN, 1);
    fh_machine_block(secretive->machine, FH_DOWN, 1);
    fh_rig_stop(rig);
    rig->def.secret_key = issuer;
    fh_rig_start(rig, FH_FLOOR);
    fh_rig_await(secretive, FH_CLIENT_CLOSED, 10);
    cr_assert_eq(fh_client_state(secretive->client).reason, FH_REASON_IDENTITY);
    fh_rig_await(plain, FH_CLIENT_PLAYING, 5);
    fh_rig_destroy(rig);
}

static fh_reason admit_only_old_friends(void *user, const fh_applicant *applicant) {
    const fh_rig *rig = user;
    cr_assert_str_eq(applicant->name, "a?[0m");
    cr_assert(*applicant->origin.host && applicant->origin.port > 0);
    return applicant->resumes || rig->notices.count == 0 ? FH_REASON_NONE : FH_REASON_DRAINING;
}

Test(access, the_game_has_the_last_word) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.admit = admit_only_old_friends;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *first = fh_rig_seat(rig, "lan"), *second = fh_rig_seat(rig, "lan");
    first->def.name = second->def.name = "a\033[0m";
    assert_outcome(first, "none", NULL);
    assert_outcome(second, "draining", NULL);
    lose_the_connection(first);
    fh_rig_destroy(rig);
}

Test(access, an_address_has_only_its_share_of_the_players) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_players_per_address = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *first = fh_rig_join(rig, "lan"), *housemate = fh_rig_seat(rig, "lan");
    housemate->def.transport = first->def.transport;
    assert_outcome(housemate, "address_full", NULL);
    cr_assert_eq(refusals(rig, FH_REASON_ADDRESS_FULL), 1);
    assert_outcome(fh_rig_seat(rig, "lan"), "none", NULL);
    lose_the_connection(first);
    fh_rig_destroy(rig);
}

static void describe_as_public(void *host, int peer, fh_peer_info *info) {
    fh_enet_transport()->peer_info(host, peer, info);
    (void)snprintf(info->host, sizeof info->host, "203.0.113.5");
}

Test(access, by_default_only_an_address_on_the_internet_has_a_limit) {
    const char *inside[] = {"127.0.0.1",  "10.1.2.3",    "172.16.0.1",
                            "172.31.0.1", "192.168.1.1", "relay"};
    for (int i = 0; i < FH_COUNT(inside); i++) {
        cr_assert_not(fh_host_is_public(inside[i]), "%s", inside[i]);
    }
    cr_assert(fh_host_is_public("172.32.0.1") && fh_host_is_public("192.0.2.1"));

    fh_rig *rig = fh_rig_create(1);
    fh_transport transport = *fh_enet_transport();
    transport.peer_info = describe_as_public;
    rig->def.transport = &transport;
    fh_rig_start(rig, FH_FLOOR);
    for (int i = 0; i < FH_PLAYERS_A_PUBLIC_ADDRESS; i++) {
        assert_outcome(fh_rig_seat(rig, "lan"), "none", NULL);
    }
    assert_outcome(fh_rig_seat(rig, "lan"), "address_full", NULL);
    fh_rig_destroy(rig);
}

Test(access, the_detail_of_a_kick_arrives_over_a_lossy_link_and_stays_text) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=100,loss=20");
    const char *detail = fh_test_format("%%s\n\033[2J\xFF%0300d", 0);
    cr_assert(fh_server_kick_with_detail(rig->server, fh_seat_pawn(seat), FH_REASON_KICKED, detail,
                                         NULL));
    fh_rig_await(seat, FH_CLIENT_CLOSED, 3);
    fh_client_status status = fh_client_state(seat->client);
    cr_assert_eq(status.reason, FH_REASON_KICKED);
    fh_assert_contains(status.message, "removed the player: %s??[2J?000");
    cr_assert_eq(strlen(strchr(status.message, '%')), FH_MAX_REASON_DETAIL_BYTES);
    fh_rig_destroy(rig);
}
