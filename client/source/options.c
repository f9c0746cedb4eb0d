#include "client/source/options.h"

#include "platform/cli/game.h"
#include "platform/platform.h"
#include "shared/base/suggest.h"

#include <foothold/session.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PIXELS = 160, MOST_PIXELS = 8192 };

static const char *const cameras[] = {"top", "orbit", "first", "free", NULL};
static const char *const overlays[FH_OVERLAY_COUNT] = {"net",     "ghost",    "mover",   "guides",
                                                       "mantle",  "nav",      "volumes", "bodies",
                                                       "players", "settings", "help"};

static bool parse_name(void *custom, const char *text, fh_error *error) {
    *(const char **)custom = text;
    return strlen(text) <= FH_MAX_PLAYER_NAME_BYTES ||
           fh_fail(error, FH_ERROR_LIMIT, "a name has %d bytes at most", FH_MAX_PLAYER_NAME_BYTES);
}

static bool parse_size(void *custom, const char *text, fh_error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < LEAST_PIXELS || height < LEAST_PIXELS || width > MOST_PIXELS ||
        height > MOST_PIXELS) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "\"%.40s\" is not a size such as 1280x720, each from %d to %d", text,
                       LEAST_PIXELS, MOST_PIXELS);
    }
    int *size = custom;
    size[0] = (int)width;
    size[1] = (int)height;
    return true;
}

static bool show_overlay(bool *shown, const char *name, fh_error *error) {
    fh_suggestion suggestion = fh_suggest_for(name);
    for (int i = 0; i < FH_OVERLAY_COUNT; i++) {
        if (strcmp(name, overlays[i]) == 0) {
            shown[i] = true;
            return true;
        }
        fh_suggest(&suggestion, overlays[i]);
    }
    return fh_fail(error, FH_ERROR_INVALID, "there is no overlay \"%s\"%s", name, suggestion.hint);
}

static bool parse_overlays(void *custom, const char *text, fh_error *error) {
    while (*(text += strspn(text, ", "))) {
        char name[40];
        size_t length = strcspn(text, ", ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
        if (!show_overlay(custom, name, error)) {
            return false;
        }
        text += length;
    }
    return true;
}

static const char one_source[] =
    "choose one of a server's address, --offline, --replay and --scenario";

static const char *find_window_clash(const fh_client_options *options) {
    if (options->window.has_free_camera && !options->replay) {
        return "--camera free needs --replay or --scenario; offline, F flies";
    }
    if (options->headless && options->replay) {
        return options->is_scenario
                   ? "--scenario needs a window; without one, use \"foothold run\""
                   : "--replay needs a window; without one, use \"foothold replay trace\"";
    }
    return options->headless && options->window.screenshot
               ? "--screenshot needs a window; without a display, run under xvfb-run"
               : NULL;
}

static const char *find_clash(const fh_client_options *options) {
    if ((options->address != NULL) + options->offline + (options->replay != NULL) > 1) {
        return one_source;
    }
    if (options->watch && !(options->offline && (options->level || fh_program_game()->level))) {
        return "--watch needs --offline and a --level; foothold-server has a --watch of its own";
    }
    if (!options->offline && (options->level || options->start_at || options->settings.count)) {
        return "--level, --at and --set need --offline; a server sends its own level";
    }
    if (!options->offline && options->bots > 0) {
        return "--bots needs --offline; to send bots to a server, use \"foothold soak --connect\"";
    }
    if (options->replay && (options->link.text || options->predict_remotes ||
                            options->input_delay_ticks || options->dumps)) {
        return "--link, --predict-remotes, --input-delay and --dumps need a server or --offline";
    }
    if (options->predict_remotes && options->no_predict_remotes) {
        return "choose one of --predict-remotes and --no-predict-remotes";
    }
    if (options->replay ? options->bot : options->has_seek) {
        return options->replay ? "a bot cannot play in a replay"
                               : "--seek needs --replay or --scenario";
    }
    return find_window_clash(options);
}

/* What follows from the flags that were given, or from their absence. */
static void fill_in(fh_client_options *options, const char *scenario) {
    fh_window_options *window = &options->window;
    if (isnan(options->reconnect_seconds)) {
        options->reconnect_seconds = options->headless ? 10 : 30;
    }
    window->has_free_camera = window->camera > FH_CAMERA_FIRST;
    if (window->camera < 0 || window->has_free_camera) {
        window->camera = (int)fh_program_game()->camera;
    }
    options->is_scenario = scenario;
    options->replay = scenario ? scenario : options->replay;
}

static const char examples[] =
    "foothold-client --offline\n"
    "foothold-client --offline --level castle.map --watch --show settings\n"
    "foothold-client --game tag.so --offline --bots 5\n"
    "foothold-client 127.0.0.1:7777 --name ada --link wifi --show net,ghost\n"
    "foothold-client --replay match.replay --seek 30\n"
    "foothold-client 127.0.0.1:7777 --headless --bot --duration 10 --report report.json";

bool fh_client_options_parse(fh_client_options *options, int argc, char **argv, int *status) {
    *options = (fh_client_options){.name = "player",
                                   .reconnect_seconds = NAN,
                                   .seed = (uint64_t)(fmod(fh_clock_now(), 1000) * 1e6),
                                   .duration = INFINITY,
                                   .window = {{1280, 720}, .camera = -1}};
    fh_window_options *window = &options->window;
    const char *scenario = NULL;
    const fh_flag flags[] = {
        {"HOST[:PORT]", NULL,
         "The server. Without one, the window asks, and --headless joins 127.0.0.1.",
         .text = &options->address},
        fh_game_flag(),
        {"--name", "NAME", "What other players call you.", .custom = &options->name,
         .parse = parse_name},
        FH_LOGIN_FLAGS(&options->login),
        fh_link_flag(&options->link),
        fh_predict_remotes_flag(&options->predict_remotes),
        {"--no-predict-remotes", NULL,
         "Interpolate every other pawn. A window otherwise predicts the nearest.",
         .given = &options->no_predict_remotes},
        fh_input_delay_flag(&options->input_delay_ticks),
        {"--reconnect", "S",
         "How long to wait for a server that falls silent (default 30, or 10 when headless).",
         .number = &options->reconnect_seconds, .min = 1, .max = 3600},
        fh_dumps_flag(&options->dumps),
        {"--offline", NULL, "Play with no network. A game brings its server along.",
         .given = &options->offline},
        {"--bots", "N", "Offline, add this many bots.", .integer = &options->bots,
         .max = FH_MAX_OFFLINE_BOTS},
        fh_level_flag(&options->level),
        {"--watch", NULL, "Offline, load the level again whenever it is saved.",
         .given = &options->watch},
        fh_set_flag(&options->settings),
        {"--at", "PLACE", "Offline, start at a marker or at X,Y,Z[,YAW].",
         .text = &options->start_at},
        {"--replay", "FILE", "Watch a recording.", .text = &options->replay},
        {"--scenario", "FILE", "Watch a scenario, as \"foothold run\" plays it.",
         .text = &scenario},
        {"--seek", "S", "Start this far into the recording (default: when a human is there).",
         .given = &options->has_seek, .number = &options->seek_seconds, .max = 1e8},
        {"--camera", "top|orbit|first|free",
         "The camera to start with (default: the game's, or top).", .choice = &window->camera,
         .choices = cameras},
        {"--show", "LIST",
         "Overlays to start with: net, ghost, mover, guides, mantle, nav, volumes, "
         "bodies, players, settings, help.",
         .custom = window->shown, .parse = parse_overlays, .repeats = true},
        {"--size", "WxH", "The window's size (default 1280x720).", .custom = window->size,
         .parse = parse_size},
        {"--fullscreen", NULL, "Start in full screen.", .given = &window->fullscreen},
        {"--fps", "N", "Draw at most this many frames a second (default: the display's rate).",
         .number = &window->fps, .min = 0.1, .max = 1000},
        fh_output_flag("--screenshot", &window->screenshot, "Save the last frame as a PNG."),
        {"--headless", NULL, "Play with no window.", .given = &options->headless},
        {"--bot", NULL, "Let a bot play.", .given = &options->bot},
        {"--seed", "N", "Decides what the bot and the link do (default: another each time).",
         .large = &options->seed},
        fh_duration_flag(&options->duration, "Leave after this many seconds of play."),
        fh_report_flag(&options->report),
        {"--verbose", NULL, "Log your pawn's events and corrections.", .given = &options->verbose},
    };
    const fh_usage usage = {FH_CLIENT_PROGRAM,
                            "Plays on a Foothold server or alone, and shows recordings. In the "
                            "window, H lists the keys.",
                            flags, FH_COUNT(flags), examples};
    if (!fh_parse_flags(&usage, argc, argv, status)) {
        return false;
    }
    const char *clash = scenario && options->replay ? one_source : NULL;
    fill_in(options, scenario);
    clash = clash ? clash : find_clash(options);
    if (clash) {
        *status = fh_usage_error(FH_CLIENT_PROGRAM, "%s", clash);
    }
    return !clash;
}
