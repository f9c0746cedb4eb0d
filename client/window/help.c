#include "client/window/app.h"

enum { ONLINE = 1, OFFLINE = 2, REPLAY = 4, PLAY = ONLINE | OFFLINE, ALWAYS = PLAY | REPLAY };

/* A row with no keys is a heading. A row's keys are positions, or else `fixed` words. */
typedef struct row {
    int sources;
    const char *text;
    SDL_Scancode keys[4];
    const char *fixed;
    bool is_hint;
} row;

#define KEY(name) SDL_SCANCODE_##name

static const row left_rows[] = {
    {PLAY, "Moving"},
    {PLAY, "move", {KEY(W), KEY(A), KEY(S), KEY(D)}, .is_hint = true},
    {PLAY, "jump or mantle", {KEY(SPACE)}, .is_hint = true},
    {PLAY, "dash", .fixed = "Shift", true},
    {PLAY, "crouch, or dive", {KEY(C)}},
    {PLAY, "walk there", .fixed = "Click"},
    {OFFLINE, "fly", {KEY(F)}, .is_hint = true},
    {OFFLINE, "next marker", {KEY(T)}, .is_hint = true},
    {REPLAY, "Replay"},
    {REPLAY, "pause", {KEY(SPACE)}, .is_hint = true},
    {REPLAY, "step", {KEY(COMMA), KEY(PERIOD)}, .is_hint = true},
    {REPLAY, "seek", .fixed = "← →", true},
    {REPLAY, "speed", .fixed = "↑ ↓", true},
    {REPLAY, "pawn", {KEY(LEFTBRACKET), KEY(RIGHTBRACKET)}, .is_hint = true},
    {REPLAY, "start or end", .fixed = "Home End"},
    {ALWAYS, "Looking"},
    {ALWAYS, "camera", {KEY(TAB)}, .is_hint = true},
    {ALWAYS, "turn the view", {KEY(Q), KEY(E)}},
    {ALWAYS, "orbit and zoom", .fixed = "Mouse"},
    {ALWAYS, "full screen", {KEY(F11)}},
    {ALWAYS, "screenshot", {KEY(F12)}},
    {ALWAYS, "free the mouse, or leave", .fixed = "Esc"},
};

static const row right_rows[] = {
    {ALWAYS, "Overlays"},
    {ONLINE, "net graph", .fixed = "1", true},
    {ONLINE, "the server's ghost", .fixed = "2"},
    {ALWAYS, "mover, trail and trajectory", .fixed = "3"},
    {ALWAYS, "guides", .fixed = "4"},
    {ALWAYS, "mantle check", .fixed = "5"},
    {ALWAYS, "navigation mesh", .fixed = "6"},
    {PLAY, "Feel the difference"},
    {ONLINE, "worse link", {KEY(L)}, .is_hint = true},
    {ONLINE, "better link", {KEY(K)}},
    {ONLINE, "prediction", {KEY(P)}},
    {ONLINE, "smoothing of corrections", {KEY(M)}},
    {ONLINE, "prediction of other pawns", {KEY(O)}},
    {PLAY, "guides", {KEY(G)}},
    {ALWAYS, "Help"},
    {ALWAYS, "all keys", {KEY(H)}, .is_hint = true},
};

static const struct {
    const row *rows;
    int count;
} columns[] = {{left_rows, FH_COUNT(left_rows)}, {right_rows, FH_COUNT(right_rows)}};

typedef struct key_text {
    char text[64];
} key_text;

static key_text keys_of(const row *entry) {
    key_text keys = {""};
    (void)SDL_strlcat(keys.text, entry->fixed ? entry->fixed : "", sizeof keys.text);
    for (int i = 0; i < FH_COUNT(entry->keys) && entry->keys[i]; i++) {
        const char *name = SDL_GetKeyName(SDL_GetKeyFromScancode(entry->keys[i]));
        (void)SDL_strlcat(keys.text, i > 0 ? " " : "", sizeof keys.text);
        (void)SDL_strlcat(keys.text, *name ? name : SDL_GetScancodeName(entry->keys[i]),
                          sizeof keys.text);
    }
    return keys;
}

static bool applies(const fh_app *app, const row *entry) {
    int source = app->options.offline ? OFFLINE : ONLINE;
    return entry->sources & (app->options.replay ? REPLAY : source);
}

/* Returns the height. */
static float lay_out_column(fh_app *app, int column, float x, float top, bool draws) {
    float y = top;
    for (int i = 0; i < columns[column].count; i++) {
        const row *entry = &columns[column].rows[i];
        if (!applies(app, entry)) {
            continue;
        }
        key_text keys = keys_of(entry);
        y += *keys.text || y == top ? 22 : 34;
        if (draws && *keys.text) {
            (void)fh_canvas_text(&app->canvas, x, y, (fh_text_style){14, FH_ACCENT_COLOR},
                                 keys.text);
            (void)fh_canvas_text(&app->canvas, x + 84, y, (fh_text_style){14, 0xD5DBE5FF},
                                 entry->text);
        } else if (draws) {
            (void)fh_canvas_text(&app->canvas, x, y, (fh_text_style){16, FH_WHITE}, entry->text);
        }
    }
    return y - top;
}

void fh_help_draw(fh_app *app) {
    static const float width = 640;
    fh_canvas *canvas = &app->canvas;
    float height =
        fh_max(lay_out_column(app, 0, 0, 0, false), lay_out_column(app, 1, 0, 0, false)) + 72;
    fh_area panel = {(canvas->width - width) / 2, (canvas->height - height) / 2, width, height};
    fh_canvas_box(canvas, panel, 14, 0x141A24F2);
    for (int column = 0; column < FH_COUNT(columns); column++) {
        (void)lay_out_column(app, column, panel.x + 26 + 300 * (float)column, panel.y + 8, true);
    }
    (void)fh_canvas_text(
        canvas, panel.x + 26, panel.y + height - 26, (fh_text_style){13, FH_GREY},
        "Gamepad: the sticks move and look, A jumps, X dashes, B crouches, Y changes camera.");
}

/* Returns the width. */
static float lay_out_hints(fh_app *app, float left, float y, bool draws) {
    float x = left;
    for (int column = 0; column < FH_COUNT(columns); column++) {
        for (int i = 0; i < columns[column].count; i++) {
            const row *entry = &columns[column].rows[i];
            if (entry->is_hint && applies(app, entry)) {
                x += 6 + fh_canvas_text(&app->canvas, x, y,
                                        (fh_text_style){13, draws ? FH_ACCENT_COLOR : 0},
                                        keys_of(entry).text);
                x += 18 + fh_canvas_text(&app->canvas, x, y,
                                         (fh_text_style){13, draws ? 0xD5DBE5FF : 0}, entry->text);
            }
        }
    }
    return x - left - 18;
}

void fh_hints_draw(fh_app *app) {
    fh_canvas *canvas = &app->canvas;
    float width = lay_out_hints(app, 0, 0, false), y = canvas->height - 22;
    /* In a narrow window the end is kept, since it leads to the rest. */
    float x = fh_min((canvas->width - width) / 2, canvas->width - width - FH_MARGIN);
    fh_canvas_box(canvas, (fh_area){x - 12, y - 13, width + 24, 26}, 8, FH_PANEL_COLOR);
    (void)lay_out_hints(app, x, y, true);
}
