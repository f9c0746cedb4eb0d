/* A killcam, which here is the terminal. It shows the half second before the first jump in the
 * replay that it is given, at half speed. Given none, it records a short match first. */
#include <foothold/parts.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <stdio.h>
#include <time.h>

static bool record(const char *path, fh_error *error) {
    fh_transport *transport = fh_local_transport_create(error);
    fh_server_def def = fh_server_defaults();
    def.transport = transport;
    fh_server *server = transport ? fh_server_create(&def, error) : NULL;
    fh_recording *recording = server ? fh_recording_create(server, path, def.logger, error) : NULL;
    fh_pawn_id pawn =
        recording ? fh_server_spawn(server, "Ann", fh_point_at(0, 0, 0), 0, error) : 0;
    for (int tick = 0; pawn && tick < 120; tick++) {
        fh_input input = {.move = fh_vec(0.5F, 0, 0), .jump = tick == 70};
        (void)fh_server_input(server, pawn, &input, NULL);
        fh_server_update(server, tick / 60.0);
    }
    fh_server_destroy(server);
    fh_recording_destroy(recording);
    fh_local_transport_destroy(transport);
    return pawn != 0;
}

static bool find_jump(fh_replay_player *player, fh_event *found, fh_error *error) {
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, error));) {
        for (int i = 0; i < frame->event_count; i++) {
            if (frame->events[i].type == &fh_event_jump) {
                *found = frame->events[i];
                return true;
            }
        }
    }
    return false;
}

static void draw(const fh_replay_frame *frame, fh_pawn_id followed) {
    for (int i = 0; i < frame->pawn_count; i++) {
        const fh_pawn *pawn = &frame->pawns[i];
        if (pawn->id == followed) {
            (void)printf("%s is %s at x = %.3f, looking toward %.0f\n", pawn->name,
                         pawn->mode->name, fh_metres(pawn->position.x), frame->inputs[i].view_yaw);
        }
    }
}

static bool show(fh_replay_player *player, const fh_event *event, fh_error *error) {
    fh_tick lead = (fh_tick)fh_replay_player_summary(player).tick_rate / 2;
    fh_replay_player_seek(player, event->tick > lead ? event->tick - lead : 0);
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, error));) {
        draw(fh_replay_player_blend(player, 0.5F), event->pawn);
        draw(fh_replay_player_blend(player, 1), event->pawn);
        if (frame->tick > event->tick) {
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv) {
    char own_path[64];
    (void)snprintf(own_path, sizeof own_path, "killcam-%lld.replay", (long long)time(NULL));
    const char *path = argc > 1 ? argv[1] : own_path;
    const fh_rules *rules = NULL;
    fh_error error;
    if (argc == 1 && !record(path, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    fh_replay_player *player = fh_replay_player_create(path, rules, &error);
    fh_event jump;
    bool is_shown = player && find_jump(player, &jump, &error) && show(player, &jump, &error);
    if (!is_shown) {
        (void)fprintf(stderr, "%s\n", error.status == FH_OK ? "nobody jumped" : error.message);
    }
    fh_replay_player_destroy(player);
    if (argc == 1) {
        (void)remove(path);
    }
    return is_shown ? 0 : 1;
}
