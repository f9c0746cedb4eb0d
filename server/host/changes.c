#include "server/host/service.h"

#include "platform/platform.h"

#include <stdarg.h>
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

void fh_service_confirm(const fh_service *service, fh_admin_call *call, const char *format, ...) {
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fh_make_printable(message);
    fh_log(service->logger, FH_LOG_INFO, "%s%s", call ? "admin: " : "", message);
    cJSON *result = cJSON_CreateObject();
    (void)cJSON_AddStringToObject(result, "message", message);
    fh_admin_answer(call, result);
}

static void swap_files(fh_service *service, fh_background_job *job) {
    fh_level_files old = service->level_files;
    service->level_files = job->files;
    job->files = old;
}

/* Nobody has the new world yet, so its settings need no notice. */
static bool adopt_level(fh_service *service, fh_background_job *job) {
    if (!fh_server_change_level(service->server, job->level, &job->error)) {
        return false;
    }
    swap_files(service, job);
    service->last_change_tick = 0;
    if (service->npcs) {
        fh_npcs_change_level(service->npcs);
    }
    fh_setting_table carried = service->settings;
    if (!change_settings(service, 0, &(fh_setting_table){.count = 0}, &carried, &job->error)) {
        fh_log(service->logger, FH_LOG_ERROR, "a setting was lost: %s", job->error.message);
    }
    const char *path = service->level_files.path;
    fh_service_confirm(service, job->def.call, "level \"%s\" loaded%s%s", fh_level_name(job->level),
                       path ? " from " : "", path ? path : "");
    return true;
}

static bool adopt_setup(fh_service *service, fh_background_job *job) {
    fh_setup *old = service->setup, *fresh = job->setup;
    /* Setting a password costs a tick or two. */
    if (!fh_setups_share_access(old, fresh) &&
        !fh_server_set_access(service->server, &fresh->access, &job->error)) {
        return false;
    }
    if (job->level && !adopt_level(service, job)) {
        (void)fh_server_set_access(service->server, &old->access, NULL);
        return false;
    }
    service->setup = fresh;
    job->setup = old == service->first_setup ? NULL : old;
    const fh_config *config = &fresh->config;
    fh_host_log_configure(service->log, (fh_log_format)config->log_format,
                          (fh_log_level)config->log_level);
    if (!change_settings(service, fh_service_change_tick(service), &old->config.settings,
                         &config->settings, &job->error)) {
        fh_log(service->logger, FH_LOG_ERROR, "a setting was lost: %s", job->error.message);
    }
    (void)fh_service_kick_banned(service);
    fh_config_warn_of_restart(&service->first_setup->config, config, service->logger);
    fh_log(service->logger, FH_LOG_INFO, "reloaded the configuration");
    return true;
}

static void adopt_bans(fh_service *service, fh_background_job *job) {
    fh_bans old = service->setup->bans;
    service->setup->bans = job->bans;
    job->bans = old;
    int count = fh_service_kick_banned(service);
    if (job->def.kind == FH_JOB_UNBAN) {
        fh_service_confirm(service, job->def.call, "unbanned %s", job->def.ban.target);
    } else {
        fh_service_confirm(service, job->def.call, "banned %s; %d player%s sent away",
                           job->def.ban.target, count, count == 1 ? "" : "s");
    }
}

static void conclude(fh_service *service, const fh_job_def *def, const fh_error *failure) {
    static const char *const outcomes[] = {[FH_JOB_LEVEL] = "keeping the old level",
                                           [FH_JOB_RELOAD] = "keeping the old configuration",
                                           [FH_JOB_BAN] = "keeping the old bans",
                                           [FH_JOB_UNBAN] = "keeping the old bans"};
    if (failure) {
        fh_log(service->logger, FH_LOG_ERROR, "%s: %s", outcomes[def->kind], failure->message);
        fh_admin_refuse(def->call, failure);
    }
    if (def->kind == FH_JOB_LEVEL || def->kind == FH_JOB_RELOAD) {
        *(failure ? &service->metrics.failed_reloads : &service->metrics.reloads) += 1;
    }
    if (def->kind == FH_JOB_RELOAD && !service->metrics.is_draining) {
        fh_systemd_tell(&service->systemd, "READY=1");
    }
}

static void finish(fh_service *service, fh_background_job *job) {
    bool is_done = job->succeeded;
    if (job->def.kind == FH_JOB_LEVEL) {
        is_done = is_done && adopt_level(service, job);
        /* Otherwise a broken save would be tried over and over. */
        if (!is_done && fh_is_same_level(job->def.path, service->level_files.path)) {
            swap_files(service, job);
        }
    } else if (job->def.kind == FH_JOB_RELOAD) {
        is_done = is_done && adopt_setup(service, job);
    } else if (is_done) {
        adopt_bans(service, job);
    }
    conclude(service, &job->def, is_done ? NULL : &job->error);
}

void fh_service_begin_job(fh_service *service, const fh_job_def *def) {
    fh_error error;
    service->job = fh_job_start(def, service->logger, &error);
    if (!service->job) {
        conclude(service, def, &error);
    }
}

void fh_service_reload(fh_service *service) {
    fh_systemd_tell(&service->systemd, "RELOADING=1\nMONOTONIC_USEC=%.0f", fh_clock_now() * 1e6);
    fh_service_begin_job(service,
                         &(fh_job_def){FH_JOB_RELOAD, service->setup->config.level, service->line});
}

void fh_service_poll_jobs(fh_service *service, double now) {
    if (service->job && fh_thread_has_ended(service->job->thread)) {
        finish(service, service->job);
        fh_job_destroy(service->job);
        service->job = NULL;
    }
    if (!service->job && service->setup->config.watch && now >= service->watch_due) {
        service->watch_due = now + watch_seconds;
        if (fh_level_files_saved(&service->level_files)) {
            fh_service_begin_job(service, &(fh_job_def){FH_JOB_LEVEL, service->level_files.path});
        }
    }
}
