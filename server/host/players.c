/* Who is let in, and who is sent away. */
#include "server/host/service.h"

#include <stdlib.h>
#include <time.h>

fh_list fh_service_players(const fh_service *service) {
    fh_list list = {0};
    fh_pawn *pawns = malloc(FH_MAX_PAWNS * sizeof *pawns);
    int count = pawns ? fh_server_view(service->server, pawns, FH_MAX_PAWNS) : 0;
    for (int i = 0; i < count; i++) {
        fh_listed_player player = {pawns[i].id};
        (void)snprintf(player.name, sizeof player.name, "%s", pawns[i].name);
        if (fh_server_player(service->server, player.id, &player.stats)) {
            (void)fh_list_push(&list, &player, NULL);
        }
    }
    free(pawns);
    return list;
}

/* If so, `detail` gets what the player is to be told. */
static bool is_banned(const fh_service *service, const fh_origin *origin, char *detail) {
    int64_t now = time(NULL);
    const fh_ban *ban = fh_bans_match(&service->setup->bans, origin->host, origin->account, now);
    if (ban) {
        fh_ban_explain(ban, now, detail);
    }
    return ban != NULL;
}

fh_reason fh_service_admit(void *user, const fh_applicant *applicant) {
    const fh_service *service = user;
    if (is_banned(service, &applicant->origin, applicant->detail)) {
        return FH_REASON_BANNED;
    }
    if (service->is_closing) {
        return FH_REASON_SHUTDOWN;
    }
    return service->metrics.is_draining && !applicant->resumes ? FH_REASON_DRAINING
                                                               : FH_REASON_NONE;
}

void fh_service_on_player(void *user, const fh_player_notice *notice) {
    fh_service *service = user;
    if (notice->presence == FH_PLAYER_LEFT) {
        service->metrics.departures[notice->reason]++;
    }
    /* A ban may have come while the player was fetching the level. */
    bool arrives = notice->presence == FH_PLAYER_JOINED || notice->presence == FH_PLAYER_RESUMED;
    fh_player_stats stats;
    char detail[FH_MAX_REASON_DETAIL_BYTES + 1];
    if (arrives && fh_server_player(service->server, notice->pawn, &stats) &&
        is_banned(service, &stats.origin, detail)) {
        (void)fh_server_kick_with_detail(service->server, notice->pawn, FH_REASON_BANNED, detail,
                                         NULL);
    }
}

static int kick(fh_service *service, fh_reason reason, bool only_banned) {
    fh_list list = fh_service_players(service);
    const fh_listed_player *players = list.items;
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        char detail[FH_MAX_REASON_DETAIL_BYTES + 1] = "";
        if (!only_banned || is_banned(service, &players[i].stats.origin, detail)) {
            count +=
                fh_server_kick_with_detail(service->server, players[i].id, reason, detail, NULL);
        }
    }
    free(list.items);
    return count;
}

int fh_service_kick_banned(fh_service *service) {
    return kick(service, FH_REASON_BANNED, true);
}

int fh_service_kick_all(fh_service *service, fh_reason reason) {
    return kick(service, reason, false);
}
