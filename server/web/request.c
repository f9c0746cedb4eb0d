#include "server/web/request.h"

#include "server/web/big_endian.h"
#include "shared/base/report.h"

#include <arpa/inet.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t"
#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

typedef struct list_item {
    char text[64]; /* empty if it does not fit */
} list_item;

static bool next_item(const char **list, list_item *item) {
    *list += strspn(*list, SEPARATORS);
    size_t length = strcspn(*list, SEPARATORS);
    *item = (list_item){""};
    memcpy(item->text, *list, length < sizeof item->text ? length : 0);
    *list += length;
    return length > 0;
}

static bool add_range(fh_proxies *proxies, list_item item) {
    char *slash = strchr(item.text, '/');
    long bits = 32;
    if (slash) {
        *slash++ = '\0';
        bits = slash[strspn(slash, "0123456789")] ? 0 : strtol(slash, NULL, 10);
    }
    struct in_addr address;
    if (bits < 1 || bits > 32 || inet_pton(AF_INET, item.text, &address) != 1) {
        return false;
    }
    uint32_t mask = UINT32_MAX << (32 - bits);
    proxies->ranges[proxies->count].mask = mask;
    proxies->ranges[proxies->count++].network = ntohl(address.s_addr) & mask;
    return true;
}

bool fh_proxies_parse(const char *text, fh_proxies *proxies, fh_error *error) {
    proxies->count = 0;
    for (list_item item; text && next_item(&text, &item);) {
        if (proxies->count == FH_MAX_WEB_PROXIES) {
            return fh_fail(error, FH_ERROR_LIMIT, "there may be %d addresses or ranges at most",
                           FH_MAX_WEB_PROXIES);
        }
        if (!add_range(proxies, item)) {
            return fh_fail(error, FH_ERROR_INVALID,
                           "expected an address such as 127.0.0.1 or a range such as 10.0.0.0/8, "
                           "not \"%s\"",
                           item.text);
        }
    }
    return true;
}

bool fh_is_proxy(const fh_proxies *proxies, uint32_t host) {
    for (int i = 0; i < proxies->count; i++) {
        if ((ntohl(host) & proxies->ranges[i].mask) == proxies->ranges[i].network) {
            return true;
        }
    }
    return false;
}

/* Ban files hold the result, so it has no key and must never change. A subscriber often has a whole
 * /56, which therefore fills one /24, for one ban to cover. */
static uint32_t stand_in_for(const struct in6_addr *wide) {
    uint8_t digest[crypto_hash_sha256_BYTES];
    (void)crypto_hash_sha256(digest, wide->s6_addr, 7);
    return (0xF0000000 | fh_load32(digest)) ^ wide->s6_addr[7];
}

static bool parse_host(const char *text, fh_forwarded *listed) {
    struct in6_addr wide;
    if (inet_pton(AF_INET6, text, &wide) != 1) {
        return inet_pton(AF_INET, text, &listed->host) == 1;
    }
    if (IN6_IS_ADDR_V4MAPPED(&wide)) {
        listed->host = htonl(fh_load32(wide.s6_addr + 12));
        return true;
    }
    listed->host = htonl(stand_in_for(&wide));
    return inet_ntop(AF_INET6, &wide, listed->ipv6, sizeof listed->ipv6) != NULL;
}

bool fh_forwarded_host(const fh_proxies *proxies, const char *header, fh_forwarded *found) {
    bool is_first = true, is_found = false;
    for (list_item item; header && next_item(&header, &item); is_first = false) {
        fh_forwarded listed = {0};
        bool is_address = parse_host(item.text, &listed);
        if (is_first || !is_address || !fh_is_proxy(proxies, listed.host)) {
            is_found = is_address;
            *found = listed;
        }
    }
    return is_found;
}

bool fh_header_lists(const char *header, const char *word) {
    while (header && *(header += strspn(header, SEPARATORS))) {
        size_t length = strcspn(header, SEPARATORS ";"), whole = strcspn(header, ",");
        if (length == strlen(word) && strncasecmp(header, word, length) == 0) {
            const char *quality = memmem(header, whole, "q=", 2);
            return !quality || strtod(quality + 2, NULL) > 0;
        }
        header += whole;
    }
    return false;
}

static size_t length_without_port(const char *authority) {
    return strcspn(authority, *authority == '[' ? "]" : ":");
}

bool fh_is_same_host(const char *origin, const char *host) {
    const char *authority = strstr(origin, "://");
    size_t length = host ? length_without_port(host) : 0;
    return authority && length > 0 && length_without_port(authority + 3) == length &&
           strncasecmp(authority + 3, host, length) == 0;
}

bool fh_websocket_accept(const char *key, char accept[FH_WEBSOCKET_ACCEPT_BYTES]) {
    enum { KEY_DIGITS = 22 };
    if (!key || strspn(key, BASE64) != KEY_DIGITS || strcmp(key + KEY_DIGITS, "==") != 0) {
        return false;
    }
    char text[64];
    int length = snprintf(text, sizeof text, "%.24s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    uint8_t digest[SHA_DIGEST_LENGTH];
    return SHA1((const uint8_t *)text, (size_t)length, digest) &&
           EVP_EncodeBlock((uint8_t *)accept, digest, sizeof digest) > 0;
}
