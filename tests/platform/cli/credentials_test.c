#include "client/cli/connect_flags.h"
#include "proto/crypto/keys.h"
#include "proto/keyfile/credentials.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const fh_identity first = {{1}}, second = {{2}};
static fh_error error;
static char warning[512];

static void keep_warning(void *user, fh_log_level level, const char *message) {
    (void)user;
    if (level == FH_LOG_WARNING) {
        (void)snprintf(warning, sizeof warning, "%s", message);
    }
}

static const fh_logger logger = {keep_warning};

Test(credentials, a_password_is_the_same_whichever_editor_saved_it) {
    const char *forms[] = {"a b", "a b\n", "a b\r\n", "a b\r", "\357\273\277a b\r\n\r\n"};
    for (int i = 0; i < FH_COUNT(forms); i++) {
        char password[FH_MAX_PASSWORD_BYTES + 1];
        cr_assert(fh_read_password(fh_test_write("password", forms[i]), password, NULL));
        cr_assert_str_eq(password, "a b");
    }
}

Test(credentials, a_bad_password_file_is_refused_without_repeating_it) {
    const char *cases[][2] = {
        {fh_test_write("empty", "\n"), "empty"},
        {fh_test_write("two", "horse\nstaple\n"), "one line"},
        {fh_test_write("long", fh_test_format("horse%0251d", 0)), "255 bytes"},
        {fh_test_write("latin", "horse\xE9"), "UTF-8"},
        {fh_test_write_bytes("wide", "\xFF\xFEh\0o\0", 6), "UTF-8"},
        {fh_test_path("absent"), "cannot open"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        char password[FH_MAX_PASSWORD_BYTES + 1];
        cr_assert_not(fh_read_password(cases[i][0], password, &error));
        fh_assert_contains(error.message, cases[i][0]);
        fh_assert_contains(error.message + strlen(cases[i][0]), cases[i][1]);
        cr_assert_null(strstr(error.message, "horse"));
    }
}

Test(credentials, a_servers_key_is_made_once_and_for_its_owner_alone) {
    cr_assert_eq(setenv("XDG_STATE_HOME", fh_test_path("state"), true), 0);
    fh_secret_key key, again;
    cr_assert(fh_load_server_key(NULL, &key, logger, NULL) &&
              fh_load_server_key(NULL, &again, logger, NULL));
    cr_assert_arr_eq(&key, &again, sizeof key);
    const char *path = fh_test_path("state/foothold/server.key");
    struct stat info;
    cr_assert(stat(path, &info) == 0 && (info.st_mode & 0777) == 0600 && !*warning);

    cr_assert(chmod(path, 0644) == 0 && fh_load_server_key(path, &again, logger, NULL));
    fh_assert_contains(warning, "every user can read");
}

Test(credentials, a_damaged_key_file_is_never_replaced) {
    const char *path = fh_test_write("key", "fhsec1.short\n");
    fh_secret_key key;
    cr_assert_not(fh_load_server_key(path, &key, logger, &error));
    fh_assert_contains(error.message, "cut short");
    cr_assert_str_eq(fh_test_read(path, NULL), "fhsec1.short\n");
}

Test(credentials, with_nowhere_to_keep_a_key_the_server_warns_and_goes_on) {
    cr_assert_eq(setenv("XDG_STATE_HOME", fh_test_write("not-a-folder", ""), true), 0);
    fh_secret_key key;
    cr_assert(fh_load_server_key(NULL, &key, logger, NULL));
    fh_assert_contains(warning, "only for this run");
}

Test(credentials, a_secret_in_place_of_a_path_is_not_repeated) {
    fh_secret_key key = {{9}};
    fh_key_text text = fh_secret_key_text(&key);
    cr_assert_not(fh_load_server_key(text.text, &key, logger, &error));
    cr_assert_null(strstr(error.message, text.text));
}

static fh_identity known(const char *path, const char *address) {
    fh_identity identity;
    cr_assert(fh_known_server(path, address, &identity, &error), "%s", error.message);
    return identity;
}

Test(known_servers, version_1_is_still_read) {
    const char *path = FH_TEST_SAMPLE("known-servers-v1");
    fh_identity sample;
    cr_assert(fh_read_identity(FH_TEST_SAMPLE("identity-v1"), &sample, NULL));
    cr_assert(fh_identity_equal(known(path, "Play.Example.org"), sample));
    cr_assert_not(fh_identity_is_set(known(path, "play.example.org:7778")));
}

Test(known_servers, a_change_keeps_the_other_lines) {
    const char *path = fh_test_write("known", "\xEF\xBB\xBF"
                                              "foothold-known-servers 1\r\n# ours");
    cr_assert(fh_remember_server(path, "a", first, NULL) &&
              fh_remember_server(path, "b:1", first, NULL));
    cr_assert(fh_remember_server(path, "A:7777", second, NULL));
    cr_assert_str_eq(fh_test_read(path, NULL),
                     fh_test_format("foothold-known-servers 1\n# ours\nb:1 %s\nA:7777 %s\n",
                                    fh_identity_text(first).text, fh_identity_text(second).text));
}

Test(known_servers, a_file_that_is_not_understood_is_named_and_left_alone) {
    const char *cases[][2] = {
        {"foothold-known-servers 2\n", "line 1: this build reads only version 1"},
        {"my notes\n", "line 1: the file must start with"},
        {"foothold-known-servers 1\n\na:1\n", "line 3: this is not an identity"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *path = fh_test_write("known", cases[i][0]);
        cr_assert_not(fh_remember_server(path, "b", first, &error));
        fh_assert_contains(error.message, cases[i][1]);
        cr_assert_str_eq(fh_test_read(path, NULL), cases[i][0]);
    }
}

Test(known_servers, a_full_file_forgets_its_oldest) {
    const char *path = fh_test_write("known", "foothold-known-servers 1\n");
    FILE *file = fopen(path, "a");
    for (int port = 1; port <= FH_MAX_KNOWN_SERVERS; port++) {
        (void)fprintf(file, "a:%d %s\n", port, fh_identity_text(first).text);
    }
    cr_assert(fclose(file) == 0 && fh_remember_server(path, "b", second, NULL));
    cr_assert(!fh_identity_is_set(known(path, "a:1")) && fh_identity_is_set(known(path, "a:2")));
    cr_assert(fh_identity_equal(known(path, "b"), second));
}

static bool visit(fh_login login, fh_identity server) {
    login.known_servers = fh_test_path("known");
    fh_credentials credentials;
    cr_assert(fh_login_prepare(&login, "a:1", logger, &credentials, NULL));
    *warning = '\0';
    return credentials.trust(credentials.user, server);
}

Test(login, a_changed_identity_is_warned_of_and_gets_no_secret_until_it_is_trusted) {
    fh_login plain = {0}, secretive = {.password_file = fh_test_write("password", "horse")};
    cr_assert(visit(secretive, first) && !*warning);
    cr_assert(visit(secretive, first) && !*warning);

    cr_assert(visit(plain, second));
    fh_assert_contains(warning, "the identity of a:1 has changed");
    cr_assert_not(visit(secretive, second));
    fh_assert_contains(warning, "--trust-new-identity");

    cr_assert(visit((fh_login){.trust_new_identity = true}, second) && !*warning);
    cr_assert(visit(secretive, second) && !*warning);
    cr_assert_not(visit(secretive, first));
}
