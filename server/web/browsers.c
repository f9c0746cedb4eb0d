#include "server/web/browsers.h"

#include "shared/base/arena.h"
#include "shared/base/hash.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

static const fh_rate datagram_rate = {FH_MESSAGES_A_SECOND, FH_BROWSER_DATAGRAMS_AT_ONCE};

bool fh_browsers_init(fh_browsers *browsers, fh_error *error) {
    browsers->capacity = browsers->max_players + FH_SPARE_CONNECTIONS;
    browsers->items = fh_allocate((size_t)browsers->capacity * sizeof(fh_browser *), error);
    return browsers->items != NULL;
}

static void remove_at(fh_browsers *browsers, int index) {
    fh_browser *browser = browsers->items[index];
    browsers->count--;
    memmove(browsers->items + index, browsers->items + index + 1,
            (size_t)(browsers->count - index) * sizeof(fh_browser *));
    browsers->stats.connections[browser->carrier->transport]--;
    fh_tunnel_close(browser->tunnel);
    browser->carrier->destroy(browser);
}

void fh_browsers_free(fh_browsers *browsers) {
    while (browsers->count > 0) {
        remove_at(browsers, browsers->count - 1);
    }
    free(browsers->items);
    browsers->items = NULL;
}

static size_t tally_of(const fh_browser *browser) {
    return fh_scramble(browser->origin.host) % FH_MAX_REMEMBERED_ADDRESSES;
}

/* Of the browsers that the server has not admitted, the oldest of the address that has the most.
 * So a flood from a few addresses displaces only itself. -1 if there is none. */
static int choose_victim(const fh_browsers *browsers, const uint32_t *only_from) {
    int tallies[FH_MAX_REMEMBERED_ADDRESSES] = {0};
    for (int i = 0; i < browsers->count; i++) {
        tallies[tally_of(browsers->items[i])] += !fh_tunnel_is_trusted(browsers->items[i]->tunnel);
    }
    int victim = -1, most = 0;
    for (int i = 0; i < browsers->count; i++) {
        const fh_browser *browser = browsers->items[i];
        if (tallies[tally_of(browser)] > most && !fh_tunnel_is_trusted(browser->tunnel) &&
            (!only_from || browser->origin.host == *only_from)) {
            victim = i;
            most = tallies[tally_of(browser)];
        }
    }
    return victim;
}

/* The limits are those of the server's own connections, so that it is the server that tells a
 * player why there is no place. */
static bool make_room(fh_browsers *browsers, ENetAddress origin) {
    int places = fh_places_for_address(fh_address_describe(origin).text, browsers->max_players,
                                       browsers->max_players_per_address);
    fh_address_limits *limits = fh_address_limits_of(&browsers->addresses, origin.host);
    if (!fh_bucket_take(&limits->connections, fh_connection_rate(places), browsers->now)) {
        return false;
    }
    int from_address = 0;
    for (int i = 0; i < browsers->count; i++) {
        from_address += browsers->items[i]->origin.host == origin.host;
    }
    bool is_capped = from_address >= places + FH_SPARE_CONNECTIONS_AN_ADDRESS;
    if (!is_capped && browsers->count < browsers->capacity) {
        return true;
    }
    int victim = choose_victim(browsers, is_capped ? &origin.host : NULL);
    if (victim >= 0) {
        browsers->stats.refused[browsers->items[victim]->carrier->transport]++;
        remove_at(browsers, victim);
    }
    return victim >= 0;
}

static void send_to_browser(void *user, const uint8_t *bytes, size_t size) {
    fh_browser *browser = user;
    browser->served_at = browser->all->now;
    browser->carrier->send(browser, bytes, size);
}

static bool open_tunnel(fh_browsers *browsers, fh_browser *browser) {
    fh_error error;
    browser->tunnel = fh_tunnel_open(browsers->host, browser->origin,
                                     (fh_datagram_sink){send_to_browser, browser}, &error);
    if (!browser->tunnel) {
        fh_log(browsers->logger, FH_LOG_WARNING, "browser at %s is turned away: %s",
               fh_address_describe(browser->origin).text, error.message);
    }
    return browser->tunnel != NULL;
}

bool fh_browsers_add(fh_browsers *browsers, fh_browser *browser) {
    fh_web_transport transport = browser->carrier->transport;
    browser->all = browsers;
    if (!make_room(browsers, browser->origin) || !open_tunnel(browsers, browser)) {
        browsers->stats.refused[transport]++;
        browser->carrier->destroy(browser);
        return false;
    }
    browser->served_at = browsers->now;
    browsers->items[browsers->count++] = browser;
    browsers->stats.opened[transport]++;
    browsers->stats.connections[transport]++;
    return true;
}

/* ENet sends each of its peers something every half second, so a quiet tunnel has none. */
void fh_browsers_tend(fh_browsers *browsers) {
    for (int i = browsers->count - 1; i >= 0; i--) {
        fh_browser *browser = browsers->items[i];
        browser->carrier->tend(browser);
        if (browser->has_ended || browsers->now - browser->served_at > FH_HANDSHAKE_SECONDS) {
            remove_at(browsers, i);
        }
    }
}

static void send_to_server(void *user, const uint8_t *bytes, size_t size) {
    fh_browser *browser = user;
    if (fh_bucket_take(&browser->datagrams, datagram_rate, browser->all->now)) {
        fh_tunnel_send(browser->tunnel, bytes, size);
    } else {
        browser->all->stats.dropped[browser->carrier->transport]++;
    }
}

fh_datagram_sink fh_browser_inlet(fh_browser *browser) {
    return (fh_datagram_sink){send_to_server, browser};
}
