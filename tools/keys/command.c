/* foothold key and foothold token. */
#include "platform/cli/flags.h"
#include "proto/keyfile/credentials.h"
#include "tools/commands.h"

#include <stdio.h>

int fh_key_main(int argc, char **argv) {
    const char *path = NULL;
    const fh_flag flags[] = {
        {"FILE", NULL, "The secret key. If there is no such file, a new key is made in it.",
         .required = true, .text = &path},
    };
    const fh_usage usage = {
        "foothold key",
        "Prints the public identity of a secret key, for a server or for an issuer of tokens.",
        flags, FH_COUNT(flags),
        "foothold key server.key\n"
        "foothold key matchmaker.key >matchmaker.pub"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_secret_key key;
    fh_error error;
    if (!fh_keep_secret_key(path, &key, fh_console_logger(FH_LOG_INFO), &error)) {
        return fh_console_fail(usage.program, &error);
    }
    (void)puts(fh_identity_text(fh_identity_of(&key)).text);
    return FH_EXIT_OK;
}

int fh_token_main(int argc, char **argv) {
    fh_token_def def = fh_token_defaults();
    const char *key_path = NULL, *server = NULL;
    const fh_flag flags[] = {
        {"--key-file", "FILE", "The issuer's secret key, from \"foothold key\".", .required = true,
         .text = &key_path},
        {"--server", "IDENTITY",
         "The one server that the token is for, which may be in a file (default: each server that "
         "trusts the issuer takes it once).",
         .text = &server},
        {"--account", "TEXT", "Who the player is, for the server's log and its bans.",
         .text = &def.account},
        {"--name", "NAME", "The player's name (default: the player chooses).", .text = &def.name},
        {"--lifetime", "S", "How long the token can be used for (default 300).",
         .integer = &def.lifetime_seconds, .min = 1, .max = FH_MAX_TOKEN_SECONDS},
    };
    const fh_usage usage = {
        "foothold token",
        "Prints a token that lets one player join once. The server needs the issuer's identity as "
        "--token-issuer, and must have started before the token is made.",
        flags, FH_COUNT(flags),
        "foothold token --key-file matchmaker.key --account 4711 --name ada >ada.token\n"
        "foothold token --key-file matchmaker.key --server server.pub --lifetime 60"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_secret_key key;
    fh_token token;
    fh_error error;
    if (!fh_read_secret_key(key_path, &key, fh_console_logger(FH_LOG_INFO), &error) ||
        (server && !fh_read_identity(server, &def.server, &error)) ||
        !fh_token_make(&def, &key, &token, &error)) {
        return fh_console_fail(usage.program, &error);
    }
    (void)puts(token.text);
    return FH_EXIT_OK;
}
