/* foothold-server, from its command line to its exit status. */
#include "platform/cli/console.h"
#include "platform/cli/game.h"
#include "platform/cli/report.h"
#include "server/host/service.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* If one of them is closed, the next file opened would take its number, and the log with it. */
static void fill_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", O_RDWR);
        }
    }
}

static int check(fh_service *service) {
    service->logger = fh_console_logger(FH_LOG_WARNING);
    fh_config_warn_of_environment(environ, service->logger);
    fh_error error;
    if (!fh_service_check(service, &error)) {
        return fh_console_fail(FH_SERVER_PROGRAM, &error);
    }
    cJSON *described = fh_config_describe(&service->setup->config);
    char *text = cJSON_Print(described);
    int status = text && puts(text) >= 0 ? FH_EXIT_OK : FH_EXIT_FAILED;
    cJSON_free(text);
    cJSON_Delete(described);
    return status;
}

static int serve(fh_service *service) {
    fh_error error;
    service->log = fh_host_log_open(STDERR_FILENO, &error);
    if (!service->log) {
        return fh_console_fail(FH_SERVER_PROGRAM, &error);
    }
    const fh_config *config = &service->first_setup->config;
    fh_host_log_configure(service->log, (fh_log_format)config->log_format,
                          (fh_log_level)config->log_level);
    service->logger = fh_host_log_logger(service->log);
    fh_config_warn_of_environment(environ, service->logger);
    fh_service_catch_signals();

    int status = FH_EXIT_OK;
    if (!fh_service_start(service, &error)) {
        status = fh_exit_status_of(&error);
    } else {
        fh_service_run(service);
        bool is_reported = fh_report_write(service->report, config->report, &error);
        status = is_reported ? FH_EXIT_OK : FH_EXIT_FAILED;
    }
    if (status != FH_EXIT_OK) {
        fh_log(service->logger, FH_LOG_ERROR, "%s", error.message);
    }
    fh_service_stop(service);
    fh_host_log_close(service->log);
    return status;
}

int fh_server_main(const fh_game *game, int argc, char **argv) {
    fill_standard_streams();
    fh_service_stay_stoppable();
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    fh_error error;
    if (!fh_program_link_game(game, argv[0], &error)) {
        return fh_console_fail(FH_SERVER_PROGRAM, &error);
    }
    static fh_service service = {.shared_metrics = FH_SHARED_METRICS_INIT};
    service.line = (fh_command_line){argc, argv};
    int status = FH_EXIT_OK;
    if (!fh_command_line_read(&service.line, &status)) {
        return fh_console_finish(FH_SERVER_PROGRAM, status);
    }
    service.setup = service.first_setup = fh_setup_load(&service.line, &error);
    if (!service.setup) {
        return fh_console_fail(FH_SERVER_PROGRAM, &error);
    }
    status = service.line.check ? check(&service) : serve(&service);
    if (service.setup != service.first_setup) {
        fh_setup_destroy(service.setup);
    }
    fh_setup_destroy(service.first_setup);
    return fh_console_finish(FH_SERVER_PROGRAM, status);
}
