#include "server/host/bans.h"

#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_host(const char *text, uint32_t *host) {
    struct in_addr address = {0};
    bool is_address = inet_pton(AF_INET, text, &address) == 1;
    *host = ntohl(address.s_addr);
    return is_address;
}

static bool set_network(fh_ban *ban, const char *target) {
    char host[INET_ADDRSTRLEN];
    size_t length = strcspn(target, "/");
    const char *digits = target[length] ? target + length + 1 : "32";
    long bits = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
    (void)snprintf(host, sizeof host, "%.*s", (int)length, target);
    if (length >= sizeof host || bits < 1 || bits > 32 || !parse_host(host, &ban->network)) {
        return false;
    }
    ban->mask = UINT32_MAX << (32 - bits);
    ban->network &= ban->mask;
    (void)inet_ntop(AF_INET, &(struct in_addr){htonl(ban->network)}, host, sizeof host);
    (void)snprintf(ban->target, sizeof ban->target, bits < 32 ? "%s/%ld" : "%s", host, bits);
    return true;
}

bool fh_ban_set_target(fh_ban *ban, const char *target, fh_error *error) {
    size_t prefix = strlen(FH_ACCOUNT_PREFIX);
    ban->is_account = strncmp(target, FH_ACCOUNT_PREFIX, prefix) == 0;
    if (!ban->is_account) {
        return set_network(ban, target) ||
               fh_fail(error, FH_ERROR_INVALID,
                       "expected an address such as 203.0.113.5, a range such as 203.0.113.0/24 or "
                       "account:NAME, not \"%.80s\"",
                       target);
    }
    if (!target[prefix] || strlen(target) >= sizeof ban->target || !fh_is_utf8(target)) {
        return fh_fail(error, FH_ERROR_INVALID, "an account is 1 to %d bytes of UTF-8",
                       FH_MAX_ACCOUNT_BYTES);
    }
    (void)snprintf(ban->target, sizeof ban->target, "%s", target);
    return true;
}

/* Rounded up, so that a player who waits as long gets in. */
static void spell_time_left(int64_t seconds, char *out, size_t capacity) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    int unit = 0;
    while (unit + 1 < FH_COUNT(units) &&
           seconds <= 2 * units[unit].seconds - units[unit + 1].seconds) {
        unit++;
    }
    long long count = (seconds + units[unit].seconds - 1) / units[unit].seconds;
    (void)snprintf(out, capacity, "for %lld more %s%s", count, units[unit].name,
                   count == 1 ? "" : "s");
}

void fh_ban_explain(const fh_ban *ban, int64_t now, char detail[FH_MAX_REASON_DETAIL_BYTES + 1]) {
    char time_left[48] = "permanently";
    if (ban->until != 0) {
        spell_time_left(ban->until - now, time_left, sizeof time_left);
    }
    (void)snprintf(detail, FH_MAX_REASON_DETAIL_BYTES + 1, "%s%s%s", time_left,
                   *ban->reason ? "; reason: " : "", ban->reason);
}

void fh_bans_free(fh_bans *bans) {
    free(bans->list.items);
    *bans = (fh_bans){0};
}

static bool is_in_force(const fh_ban *ban, int64_t now) {
    return ban->until == 0 || now < ban->until;
}

const fh_ban *fh_bans_match(const fh_bans *bans, const char *host, const char *account,
                            int64_t now) {
    uint32_t address = 0;
    bool has_address = parse_host(host, &address);
    const fh_ban *all = bans->list.items, *longest = NULL;
    for (int i = 0; i < bans->list.count && !(longest && longest->until == 0); i++) {
        const fh_ban *ban = &all[i];
        bool covers = ban->is_account
                          ? strcmp(ban->target + strlen(FH_ACCOUNT_PREFIX), account) == 0
                          : has_address && (address & ban->mask) == ban->network;
        if (covers && is_in_force(ban, longest ? longest->until : now)) {
            longest = ban;
        }
    }
    return longest;
}

int fh_bans_count(const fh_bans *bans, int64_t now) {
    const fh_ban *all = bans->list.items;
    int count = 0;
    for (int i = 0; i < bans->list.count; i++) {
        count += is_in_force(&all[i], now);
    }
    return count;
}

static cJSON *describe(const fh_ban *ban) {
    cJSON *item = cJSON_CreateObject();
    bool is_whole = cJSON_AddStringToObject(item, "target", ban->target) &&
                    cJSON_AddNumberToObject(item, "until", (double)ban->until) &&
                    cJSON_AddStringToObject(item, "name", ban->name) &&
                    cJSON_AddStringToObject(item, "reason", ban->reason);
    if (!is_whole) {
        cJSON_Delete(item);
    }
    return is_whole ? item : NULL;
}

cJSON *fh_bans_describe(const fh_bans *bans, int64_t now) {
    const fh_ban *all = bans->list.items;
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; list && i < bans->list.count; i++) {
        if (is_in_force(&all[i], now) && !cJSON_AddItemToArray(list, describe(&all[i]))) {
            cJSON_Delete(list);
            list = NULL;
        }
    }
    return list;
}
