#include "server/app/service.h"

#include "proto/platform/platform.h"

#include <string.h>

static const double watch_seconds = 0.2;

fh_tick fh_service_change_tick(fh_service *service) {
    fh_tick safe = fh_server_safe_tick(service->server, 0);
    service->last_change_tick = safe > service->last_change_tick ? safe : service->last_change_tick;
    return service->last_change_tick;
}

static bool is_in(const fh_setting_table *table, const fh_named_value *row) {
    const char *value = fh_settings_find(table, row->name);
    return value && strcmp(value, row->value) == 0;
}

/* Makes the changes that lead from one table to another, and leaves all other settings alone. */
static bool change_settings(fh_service *service, fh_tick tick, const fh_setting_table *from,
                            const fh_setting_table *to, fh_error *error) {
    fh_setting changes[2 * FH_MAX_SETTINGS];
    int count = 0;
    for (const fh_named_value *row = from->rows; row < from->rows + from->count; row++) {
        if (!fh_settings_find(to, row->name)) {
            changes[count++] = (fh_setting){row->name, NULL};
        }
    }
    for (const fh_named_value *row = to->rows; row < to->rows + to->count; row++) {
        if (!is_in(from, row)) {
            changes[count++] = (fh_setting){row->name, row->value};
        }
    }
    for (int i = 0; i < count; i++) {
        if (!fh_world_set(fh_server_world(service->server), tick, 0, changes[i], error) ||
            !fh_settings_put(&service->settings, changes[i], error)) {
            return false;
        }
    }
    return true;
}

bool fh_service_adopt_settings(fh_service *service, const fh_setting_table *settings,
                               fh_error *error) {
    fh_setting_table before = service->settings;
    return change_settings(service, fh_service_change_tick(service), &before, settings, error);
}

static void swap_files(fh_service *service, fh_chore *chore) {
    fh_level_files old = service->level_files;
    service->level_files = chore->files;
    chore->files = old;
}

/* Nobody has the new world yet, so its settings need no notice. */
static bool adopt_level(fh_service *service, fh_chore *chore) {
    if (!fh_server_change_level(service->server, chore->level, &chore->error)) {
        return false;
    }
    swap_files(service, chore);
    service->last_change_tick = 0;
    if (service->npcs) {
        fh_npcs_change_level(service->npcs);
    }
    fh_setting_table carried = service->settings;
    if (!change_settings(service, 0, &(fh_setting_table){.count = 0}, &carried, &chore->error)) {
        fh_log(service->logger, FH_LOG_ERROR, "a setting was lost: %s", chore->error.message);
    }
    const char *path = service->level_files.path;
    fh_service_confirm(service, chore->def.call, "level \"%s\" loaded%s%s",
                       fh_level_name(chore->level), path ? " from " : "", path ? path : "");
    return true;
}

static bool adopt_setup(fh_service *service, fh_chore *chore) {
    fh_setup *old = service->setup, *fresh = chore->setup;
    /* Setting a password costs a tick or two. */
    if (!fh_setups_share_access(old, fresh) &&
        !fh_server_set_access(service->server, &fresh->access, &chore->error)) {
        return false;
    }
    if (chore->level && !adopt_level(service, chore)) {
        (void)fh_server_set_access(service->server, &old->access, NULL);
        return false;
    }
    service->setup = fresh;
    chore->setup = old == service->first_setup ? NULL : old;
    const fh_config *config = &fresh->config;
    fh_logbook_configure(service->logbook, (fh_log_format)config->log_format,
                         (fh_log_level)config->log_level);
    if (!change_settings(service, fh_service_change_tick(service), &old->config.settings,
                         &config->settings, &chore->error)) {
        fh_log(service->logger, FH_LOG_ERROR, "a setting was lost: %s", chore->error.message);
    }
    (void)fh_service_expel_banned(service);
    fh_config_warn_of_restart(&service->first_setup->config, config, service->logger);
    fh_log(service->logger, FH_LOG_INFO, "reloaded the configuration");
    return true;
}

static void adopt_bans(fh_service *service, fh_chore *chore) {
    fh_bans old = service->setup->bans;
    service->setup->bans = chore->bans;
    chore->bans = old;
    int count = fh_service_expel_banned(service);
    if (chore->def.kind == FH_CHORE_UNBAN) {
        fh_service_confirm(service, chore->def.call, "unbanned %s", chore->def.ban.target);
    } else {
        fh_service_confirm(service, chore->def.call, "banned %s; %d player%s sent away",
                           chore->def.ban.target, count, count == 1 ? "" : "s");
    }
}

static void conclude(fh_service *service, const fh_chore_def *def, const fh_error *failure) {
    static const char *const outcomes[] = {[FH_CHORE_LEVEL] = "keeping the old level",
                                           [FH_CHORE_RELOAD] = "keeping the old configuration",
                                           [FH_CHORE_BAN] = "keeping the old bans",
                                           [FH_CHORE_UNBAN] = "keeping the old bans"};
    if (failure) {
        fh_log(service->logger, FH_LOG_ERROR, "%s: %s", outcomes[def->kind], failure->message);
        fh_admin_refuse(def->call, failure);
    }
    if (def->kind == FH_CHORE_LEVEL || def->kind == FH_CHORE_RELOAD) {
        *(failure ? &service->vitals.failed_reloads : &service->vitals.reloads) += 1;
    }
    if (def->kind == FH_CHORE_RELOAD && !service->vitals.is_draining) {
        fh_systemd_tell(&service->systemd, "READY=1");
    }
}

static void finish(fh_service *service, fh_chore *chore) {
    bool is_done = chore->succeeded;
    if (chore->def.kind == FH_CHORE_LEVEL) {
        is_done = is_done && adopt_level(service, chore);
        /* Otherwise a broken save would be tried over and over. */
        if (!is_done && fh_is_same_level(chore->def.path, service->level_files.path)) {
            swap_files(service, chore);
        }
    } else if (chore->def.kind == FH_CHORE_RELOAD) {
        is_done = is_done && adopt_setup(service, chore);
    } else if (is_done) {
        adopt_bans(service, chore);
    }
    conclude(service, &chore->def, is_done ? NULL : &chore->error);
}

void fh_service_begin_chore(fh_service *service, const fh_chore_def *def) {
    fh_error error;
    service->chore = fh_chore_start(def, service->logger, &error);
    if (!service->chore) {
        conclude(service, def, &error);
    }
}

void fh_service_reload(fh_service *service) {
    fh_systemd_tell(&service->systemd, "RELOADING=1\nMONOTONIC_USEC=%.0f", fh_clock_now() * 1e6);
    fh_service_begin_chore(
        service, &(fh_chore_def){FH_CHORE_RELOAD, service->setup->config.level, service->line});
}

void fh_service_tend_chores(fh_service *service, double now) {
    if (service->chore && fh_chore_has_ended(service->chore)) {
        finish(service, service->chore);
        fh_chore_destroy(service->chore);
        service->chore = NULL;
    }
    if (!service->chore && service->setup->config.watch && now >= service->watch_due) {
        service->watch_due = now + watch_seconds;
        if (fh_level_files_saved(&service->level_files)) {
            fh_service_begin_chore(service,
                                   &(fh_chore_def){FH_CHORE_LEVEL, service->level_files.path});
        }
    }
}
