/* The server's configuration, as a file and as variables, and its list of bans. */
#include "tests/fuzz/targets.h"

#include "server/host/bans.h"
#include "server/host/config.h"

#include <stdlib.h>
#include <string.h>

static bool try_file(const uint8_t *bytes, size_t size) {
    fh_config config;
    fh_error error = {0};
    fh_config_init(&config);
    bool is_sound = fh_config_parse(&config, "etc/server.json", (const char *)bytes, size, &error);
    if (is_sound) {
        cJSON *described = fh_config_describe(&config);
        fh_fuzz_require(described && !cJSON_IsString(cJSON_GetObjectItem(described, "password")));
        cJSON_Delete(described);
    }
    fh_config_free(&config);
    return fh_fuzz_outcome(is_sound, &error);
}

/* One on each line. */
static bool try_variables(const uint8_t *bytes, size_t size) {
    char *text = fh_fuzz_text(bytes, size);
    char *variables[8] = {0};
    char *rest = text;
    for (int i = 0; rest && i < FH_COUNT(variables) - 1; i++) {
        variables[i] = strsep(&rest, "\n");
    }
    fh_config config;
    fh_error error = {0};
    fh_config_init(&config);
    fh_config_warn_of_environment(variables, (fh_logger){0});
    bool is_sound = fh_config_read_environment(&config, variables, &error);
    fh_config_free(&config);
    free(text);
    return fh_fuzz_outcome(is_sound, &error);
}

static bool try_bans(const uint8_t *bytes, size_t size) {
    fh_bans bans = {0};
    fh_error error = {0};
    bool is_sound = fh_bans_parse(&bans, "bans.json", (const char *)bytes, size, &error);
    if (is_sound) {
        (void)fh_bans_match(&bans, "203.0.113.5", "ada", 1);
        cJSON *described = fh_bans_describe(&bans, 1);
        fh_fuzz_require(cJSON_GetArraySize(described) == fh_bans_count(&bans, 1));
        cJSON_Delete(described);
    }
    fh_bans_free(&bans);
    return fh_fuzz_outcome(is_sound, &error);
}

static bool run(const uint8_t *bytes, size_t size) {
    if (size > 0 && *bytes == 'F') {
        return try_variables(bytes, size);
    }
    bool is_config = try_file(bytes, size);
    return try_bans(bytes, size) || is_config;
}

static void seed(fh_seed_sink *sink) {
    static const char *const texts[] = {
        "{\"version\": 1, \"name\": \"ours\", \"level\": \"../castle.json\", \"port\": 7777, // c\n"
        "\"password\": \"correct horse\", \"max_players\": 16, \"drain\": 2.5, \"watch\": true,\n"
        "\"log_format\": \"json\", \"token_issuer\": \"fhpub1.x\", \"metrics\": null,\n"
        "\"settings\": {\"max_speed\": 5, \"mantle\": false},}",
        "FOOTHOLD_PORT=7777\nFOOTHOLD_WATCH=true\nFOOTHOLD_SET=max_speed=5\nFOOTHOLD_LOG_FORMAT="
        "json",
        "{\"version\": 1, \"bans\": [{\"target\": \"203.0.113.0/24\", \"reason\": \"rude\"},\n"
        "{\"target\": \"account:ada\", \"name\": \"ada\", \"until\": 1900000000}]}",
    };
    for (int i = 0; i < FH_COUNT(texts); i++) {
        sink(texts[i], strlen(texts[i]));
    }
}

const fh_fuzz_target fh_fuzz_config = {"config", run, seed};
