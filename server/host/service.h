/* The running program: a server, and everything that an operator has around it. */
#ifndef FH_HOST_SERVICE_H
#define FH_HOST_SERVICE_H

#include "server/host/agones.h"
#include "server/host/job.h"
#include "server/host/log.h"
#include "server/host/metrics_endpoint.h"
#include "server/host/npcs.h"
#include "server/host/systemd.h"
#include "server/web/gateway.h"

#include <foothold/recording.h>

typedef struct fh_service {
    fh_command_line line;
    fh_host_log *log;
    fh_logger logger;
    fh_setup *first_setup; /* for what takes a restart */
    fh_setup *setup;       /* the latest; it may be the first */

    fh_gateway *gateway;
    fh_server *server;
    fh_level_files level_files;
    fh_setting_table settings; /* in force: the configuration's, and then the admin's */
    fh_tick last_change_tick;

    fh_npcs *npcs;
    fh_recording *recording;
    char record_path[FH_MAX_PATH_BYTES + 64];
    fh_admin *admin;
    fh_metrics_endpoint *endpoint;
    fh_agones *agones;
    fh_systemd systemd;
    fh_background_job *job; /* one at a time */

    double started_at, watch_due;
    bool is_closing; /* the players have been sent away */
    cJSON *report;   /* made as the match ends */
    fh_metrics metrics;
    fh_shared_metrics shared_metrics;
} fh_service;

/* service.c. It needs the first five members. Stop the service even if starting fails. */
bool fh_service_start(fh_service *service, fh_error *error);
void fh_service_stop(fh_service *service);
/* Whether starting is likely to work. It writes no file and binds no port. */
bool fh_service_check(fh_service *service, fh_error *error);

/* loop.c. Lets SIGINT and SIGTERM end PID 1 as they end any other process. */
void fh_service_stay_stoppable(void);
/* From here on SIGHUP asks for a reload, and SIGINT and SIGTERM for a stop. */
void fh_service_catch_signals(void);
/* Plays until it is time to stop, and then sends the players away. */
void fh_service_run(fh_service *service);

/* changes.c: what is changed while the match goes on. */
/* Far enough ahead to correct nobody, and never before an earlier change. */
fh_tick fh_service_change_tick(fh_service *service);
bool fh_service_adopt_settings(fh_service *service, const fh_setting_table *settings,
                               fh_error *error);
/* There must be no other job. */
void fh_service_begin_job(fh_service *service, const fh_job_def *def);
void fh_service_reload(fh_service *service);
/* Takes over the results of a job that has ended, and starts one if a watched level was saved. */
void fh_service_poll_jobs(fh_service *service, double now);
/* Logs what was done, and tells `call` too unless that is NULL. */
FH_PRINTF(3, 4)
void fh_service_confirm(const fh_service *service, fh_admin_call *call, const char *format, ...);

/* players.c */
typedef struct fh_listed_player {
    fh_pawn_id id;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_player_stats stats;
} fh_listed_player;

/* Of fh_listed_player; give `items` to free(). */
fh_list fh_service_players(const fh_service *service);
/* For the server's def. */
fh_reason fh_service_admit(void *user, const fh_applicant *applicant);
void fh_service_on_player(void *user, const fh_player_notice *notice);
/* Both return how many went. */
int fh_service_kick_banned(fh_service *service);
int fh_service_kick_all(fh_service *service, fh_reason reason);

/* requests.c: an fh_admin_handler. */
bool fh_service_take_request(void *user, fh_admin_call *call, fh_json body);

/* status.c. Each is NULL if memory runs out. */
cJSON *fh_service_status(const fh_service *service);
cJSON *fh_service_describe_players(const fh_service *service);
cJSON *fh_service_report(const fh_service *service);

#endif
