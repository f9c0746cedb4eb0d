#include "platform/cli/game.h"
#include "tools/run/play.h"

#include <stdlib.h>

bool fh_play_needs_server(void) {
    const fh_game *game = fh_program_game();
    return game->server_level || game->server_player || game->server_event || game->server_tick;
}

bool fh_play_unobserved(const fh_scenario *scenario, fh_point *end, fh_error *error) {
    cJSON *report = fh_report_create();
    fh_scenario_run play = {.scenario = scenario,
                            .audit = {.report = report},
                            .unobserved = true,
                            .pawns = calloc((size_t)scenario->pawn_count, sizeof(fh_played_pawn)),
                            .steering = {scenario, report}};
    bool played =
        (play.pawns || fh_fail_memory(error)) &&
        (fh_play_needs_server() ? fh_play_linked(&play, &(fh_link_spec){0}, 1, false, 0, error)
                                : fh_play_offline(&play, false, error));
    if (played) {
        *end = play.pawns[0].position;
    }
    fh_audit_free(&play.audit);
    free(play.pawns);
    cJSON_Delete(report);
    return played;
}
