/* What `foothold admin` can ask for. */
#include "server/host/game.h"
#include "server/host/service.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct request {
    fh_service *service;
    fh_admin_call *call;
    fh_json body;
    fh_error error;
} request;

static const char *text_of(const request *self, const char *key) {
    return fh_json_text(fh_json_need(self->body, key), FH_MAX_PATH_BYTES, "");
}

static bool is_sound(request *self) {
    return fh_json_ok(self->body.file, &self->error);
}

/* Digits are always an id, so that nobody can stand in for another by taking a number as a name. */
static bool find_player(request *self, const char *text, fh_listed_player *found) {
    bool is_id = *text && !text[strspn(text, "0123456789")];
    fh_list list = fh_service_players(self->service);
    const fh_listed_player *players = list.items;
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        if (is_id ? strtoull(text, NULL, 10) == players[i].id
                  : strcmp(text, players[i].name) == 0) {
            *found = players[i];
            count++;
        }
    }
    free(list.items);
    if (count == 0) {
        return fh_fail(&self->error, FH_ERROR_NOT_FOUND, "no player has the %s \"%.80s\"",
                       is_id ? "id" : "name", text);
    }
    return count == 1 || fh_fail(&self->error, FH_ERROR_INVALID,
                                 "%d players are called \"%s\"; give an id", count, text);
}

static bool status(request *self) {
    fh_admin_answer(self->call, fh_service_status(self->service));
    return true;
}

static bool players(request *self) {
    fh_admin_answer(self->call, fh_service_describe_players(self->service));
    return true;
}

static bool bans(request *self) {
    fh_admin_answer(self->call, fh_bans_describe(&self->service->setup->bans, time(NULL)));
    return true;
}

static bool kick(request *self) {
    const char *text = text_of(self, "player");
    fh_listed_player player;
    if (!is_sound(self) || !find_player(self, text, &player) ||
        !fh_server_kick(self->service->server, player.id, FH_REASON_KICKED, &self->error)) {
        return false;
    }
    fh_service_confirm(self->service, self->call, "kicked player %" PRIu32 " \"%s\"", player.id,
                       player.name);
    return true;
}

/* What looks like an address or an account is one, whatever players call themselves. A player is
 * banned by account if it has one, since others may share its address. */
static bool choose_target(request *self, const char *text, fh_ban *ban) {
    bool is_target = strncmp(text, FH_ACCOUNT_PREFIX, strlen(FH_ACCOUNT_PREFIX)) == 0 ||
                     (strchr(text, '.') && !text[strspn(text, "0123456789./:")]);
    if (is_target) {
        return fh_ban_set_target(ban, text, &self->error);
    }
    fh_listed_player player;
    if (!find_player(self, text, &player)) {
        return false;
    }
    memcpy(ban->name, player.name, sizeof ban->name);
    char account[sizeof ban->target];
    (void)snprintf(account, sizeof account, FH_ACCOUNT_PREFIX "%s", player.stats.origin.account);
    return fh_ban_set_target(ban, *player.stats.origin.account ? account : player.stats.origin.host,
                             &self->error);
}

static bool edit_bans(request *self, fh_job_kind kind, const fh_ban *ban) {
    const char *path = self->service->setup->ban_file;
    if (!path) {
        return fh_fail(&self->error, FH_ERROR_IO,
                       "there is nowhere to keep bans; give the server a --ban-file");
    }
    fh_service_begin_job(self->service, &(fh_job_def){kind, path, .ban = *ban, .call = self->call});
    return true;
}

static bool ban(request *self) {
    const char *target = text_of(self, "target");
    double seconds = fh_json_number(fh_json_get(self->body, "seconds"), 1, FH_MAX_BAN_SECONDS, 0);
    fh_ban made = {.until = seconds > 0 ? time(NULL) + (int64_t)ceil(seconds) : 0};
    (void)snprintf(made.reason, sizeof made.reason, "%s",
                   fh_json_text(fh_json_get(self->body, "reason"), FH_MAX_BAN_REASON_BYTES, ""));
    fh_make_printable(made.reason);
    return is_sound(self) && choose_target(self, target, &made) &&
           edit_bans(self, FH_JOB_BAN, &made);
}

static bool unban(request *self) {
    const char *target = text_of(self, "target");
    fh_ban lifted = {.until = 0};
    return is_sound(self) && fh_ban_set_target(&lifted, target, &self->error) &&
           edit_bans(self, FH_JOB_UNBAN, &lifted);
}

static bool set(request *self) {
    fh_setting_table wanted = self->service->settings;
    fh_json list = fh_json_list(fh_json_need(self->body, "settings"), 1, FH_MAX_REPEATED_FLAGS);
    char all[512] = "";
    fh_json_each (item, list) {
        const char *text = fh_json_text(item, FH_MAX_PATH_BYTES, "");
        if (!is_sound(self) || !fh_settings_put_text(&wanted, text, &self->error)) {
            return false;
        }
        size_t used = strlen(all);
        (void)snprintf(all + used, sizeof all - used, " %s", text);
    }
    if (!is_sound(self) || !fh_service_adopt_settings(self->service, &wanted, &self->error)) {
        return false;
    }
    fh_service_confirm(self->service, self->call, "set%s from tick %" PRIu64, all,
                       self->service->last_change_tick);
    return true;
}

static bool level(request *self) {
    const char *path = fh_json_text(fh_json_get(self->body, "path"), FH_MAX_PATH_BYTES,
                                    self->service->level_files.path);
    bool is_showcase = fh_json_bool(fh_json_get(self->body, "showcase"), false);
    if (!is_sound(self)) {
        return false;
    }
    fh_service_begin_job(
        self->service, &(fh_job_def){FH_JOB_LEVEL, is_showcase ? NULL : path, .call = self->call});
    return true;
}

static bool guide(request *self) {
    const char *name = text_of(self, "name");
    bool enabled = fh_json_bool(fh_json_need(self->body, "enabled"), false);
    fh_tick tick = fh_service_change_tick(self->service);
    fh_world *world = fh_server_world(self->service->server);
    if (!is_sound(self) || !fh_world_switch_guide(world, tick, name, enabled, &self->error)) {
        return false;
    }
    fh_service_confirm(self->service, self->call, "guide \"%s\" is %s from tick %" PRIu64, name,
                       enabled ? "on" : "off", tick);
    return true;
}

static bool game(request *self) {
    const char *words[FH_MAX_REPEATED_FLAGS];
    int count = 0;
    fh_json_each (word, fh_json_list(fh_json_need(self->body, "words"), 0, FH_COUNT(words))) {
        words[count++] = fh_json_text(word, FH_MAX_PATH_BYTES, "");
    }
    if (!is_sound(self)) {
        return false;
    }
    if (count == 0) {
        fh_admin_answer(self->call, fh_game_describe_commands());
        return true;
    }
    char reply[FH_MAX_GAME_REPLY_BYTES + 1];
    fh_server *server = self->service->server;
    if (!fh_game_run_command(server, words, count, reply, sizeof reply, &self->error)) {
        return false;
    }
    fh_service_confirm(self->service, self->call, "%s: %s", words[0], *reply ? reply : "done");
    return true;
}

/* Each answers the call, or has a job do so, or else returns false with an error. */
static const struct {
    const char *name;
    bool (*run)(request *self);
    bool needs_a_job;
    const char *keys[5];
} commands[] = {
    {"status", status, false, {"command"}},
    {"players", players, false, {"command"}},
    {"bans", bans, false, {"command"}},
    {"kick", kick, false, {"command", "player"}},
    {"ban", ban, true, {"command", "target", "seconds", "reason"}},
    {"unban", unban, true, {"command", "target"}},
    {"set", set, false, {"command", "settings"}},
    {"level", level, true, {"command", "path", "showcase"}},
    {"guide", guide, false, {"command", "name", "enabled"}},
    {"game", game, false, {"command", "words"}},
};

bool fh_service_take_request(void *user, fh_admin_call *call, fh_json body) {
    const char *names[FH_COUNT(commands) + 1] = {NULL};
    for (int i = 0; i < FH_COUNT(commands); i++) {
        names[i] = commands[i].name;
    }
    request self = {user, call, body};
    int index = fh_json_choice(fh_json_need(fh_json_object(body), "command"), names, 0);
    if (commands[index].needs_a_job && self.service->job) {
        return false;
    }
    fh_json_keys(body, commands[index].keys);
    if (!is_sound(&self) || !commands[index].run(&self)) {
        fh_admin_refuse(call, &self.error);
    }
    return true;
}
