#include "client/source/online.h"
#include "client/source/vehicles.h"
#include "client/window/app.h"

/* Offline play of a game has a client too. */
enum { ONLINE = 1, OFFLINE = 2, REPLAY = 4, CLIENT = 8 };
enum { PLAY = ONLINE | OFFLINE, ALWAYS = PLAY | REPLAY };
/* A row that has any of these is only for a player who is in that seat. */
enum { ON_FOOT = 16, IN_CAR = 32, IN_DRONE = 64, ANY_SEAT = ON_FOOT | IN_CAR | IN_DRONE };
enum { MOST_GAME_HINTS = 4, MOST_LINES_A_COLUMN = 33 };

/* A row with no keys is a heading. Keys are positions, and are shown as `fixed` if there is that.
 * If a game has taken them, a command is shown with Alt or by its `spare` key. */
typedef struct row {
    int sources;
    const char *text;
    int keys[4];
    const char *fixed;
    bool is_hint;
    bool is_input; /* of the pawn, or of the mouse: the game's own line replaces it */
    int spare;
    bool is_native; /* a browser's page lacks it */
} row;

#define KEY(name) SDL_SCANCODE_##name

static const row left_rows[] = {
    {PLAY, "Moving"},
    {PLAY | ON_FOOT | IN_DRONE,
     "move",
     {KEY(W), KEY(A), KEY(S), KEY(D)},
     .is_hint = true,
     .is_input = true},
    {PLAY | IN_CAR, "throttle and brake", {KEY(W), KEY(S)}, .is_hint = true, .is_input = true},
    {PLAY | IN_CAR, "steer", {KEY(A), KEY(D)}, .is_hint = true, .is_input = true},
    {PLAY | IN_CAR, "handbrake", {KEY(C)}, .is_hint = true, .is_input = true},
    {PLAY | IN_DRONE, "rise", {KEY(SPACE)}, .is_hint = true, .is_input = true},
    {PLAY | IN_DRONE, "sink", {KEY(C)}, .is_hint = true, .is_input = true},
    {PLAY | ON_FOOT, "jump or mantle", {KEY(SPACE)}, .is_hint = true, .is_input = true},
    {PLAY | ON_FOOT | IN_DRONE, "dash", {KEY(LSHIFT)}, "Shift", .is_hint = true, .is_input = true},
    {PLAY | ON_FOOT, "crouch, or dive", {KEY(C)}, .is_input = true},
    {PLAY, "use a door or a vehicle", {KEY(R), KEY(X)}, .is_input = true},
    {PLAY | ON_FOOT, "walk there", {FH_KEY_MOUSE}, "Click", .is_input = true, .is_native = true},
    {OFFLINE | ON_FOOT, "fly", {KEY(F)}, .is_hint = true},
    {OFFLINE, "next marker", {KEY(T)}, .is_hint = true},
    {REPLAY, "Replay"},
    {REPLAY, "pause", {KEY(SPACE)}, .is_hint = true},
    {REPLAY, "step", {KEY(COMMA), KEY(PERIOD)}, .is_hint = true},
    {REPLAY, "seek", .fixed = "← →", true},
    {REPLAY, "speed", .fixed = "↑ ↓", true},
    {REPLAY, "pawn", {KEY(LEFTBRACKET), KEY(RIGHTBRACKET)}, .is_hint = true},
    {REPLAY, "event", {KEY(B), KEY(N)}, .is_hint = true},
    {REPLAY, "free camera", {KEY(F)}, .is_hint = true},
    {REPLAY, "start or end", .fixed = "Home End"},
    {ALWAYS, "Looking"},
    {ALWAYS, "camera", {KEY(TAB)}, .is_hint = true, .spare = KEY(F2)},
    {ALWAYS, "turn the view", {KEY(Q), KEY(E)}},
    {ALWAYS, "look and zoom", .fixed = "Mouse"},
    {ALWAYS, "full screen", {KEY(F11)}},
    {ALWAYS, "screenshot", {KEY(F12)}, .is_native = true},
    {ALWAYS, "free the mouse, or leave", .fixed = "Esc"},
};

static const row right_rows[] = {
    {ALWAYS, "Overlays"},
    {CLIENT, "net graph", {KEY(1)}, "1", .is_hint = true},
    {CLIENT, "the server's ghost", {KEY(2)}, "2"},
    {ALWAYS, "mover, trail and trajectory", {KEY(3)}, "3"},
    {ALWAYS, "guides", {KEY(4)}, "4"},
    {ALWAYS, "mantle check", {KEY(5)}, "5"},
    {ALWAYS, "navigation mesh", {KEY(6)}, "6", .is_native = true},
    {ALWAYS, "volumes and hidden solids", {KEY(7)}, "7"},
    {ALWAYS, "rigid bodies", {KEY(8)}, "8"},
    {ALWAYS, "players", {KEY(9)}, "9"},
    {OFFLINE, "settings", {KEY(0)}, "0", .is_hint = true, .is_native = true},
    {ONLINE | REPLAY, "settings", {KEY(0)}, "0", .is_native = true},
    {PLAY, "Feel the difference"},
    {CLIENT, "worse link", {KEY(L)}, .is_hint = true},
    {CLIENT, "better link", {KEY(K)}},
    {CLIENT, "prediction", {KEY(P)}},
    {CLIENT, "smoothing of corrections", {KEY(M)}},
    {CLIENT, "prediction of other pawns", {KEY(O)}},
    {PLAY, "guides", {KEY(G)}},
    {ALWAYS, "Help"},
    {ALWAYS, "all keys", {KEY(H)}, .is_hint = true, .spare = KEY(F1)},
};

/* ---- The lines that apply now ---- */

typedef struct line {
    char keys[96]; /* empty for a heading */
    const char *text;
    bool is_hint;
} line;

/* A game's lines if it has any, and then the window's two columns. */
typedef struct page {
    line lines[1 + FH_MAX_GAME_LIST + FH_COUNT(left_rows) + FH_COUNT(right_rows)];
    int count;
    int column_ends[4], column_count;
} page;

static const char *name_of(int key) {
    const char *name = SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)key));
    return *name ? name : SDL_GetScancodeName((SDL_Scancode)key);
}

static void add_key(line *to, const char *separator, const char *name) {
    (void)SDL_strlcat(to->keys, *to->keys ? separator : "", sizeof to->keys);
    (void)SDL_strlcat(to->keys, name, sizeof to->keys);
}

/* A hint has only the first key of its line. */
static void add_game_lines(page *to, const fh_game_keys *game, const char *title, bool for_hints) {
    to->lines[to->count++] = (line){.text = title};
    for (const fh_game_key *key = game->keys; key < game->keys + game->count; key++) {
        const fh_binding *binding = key->binding;
        if (binding->help || key == game->keys) {
            if (to->count == MOST_LINES_A_COLUMN) {
                to->column_ends[to->column_count++] = to->count;
            }
            to->lines[to->count] = (line){.text = binding->help ? binding->help : binding->field,
                                          .is_hint = to->count <= MOST_GAME_HINTS};
            to->count++;
        } else if (for_hints) {
            continue;
        }
        add_key(&to->lines[to->count - 1], ", ",
                key->bound.key < FH_KEY_MOUSE ? name_of(key->bound.key) : binding->key);
    }
    to->column_ends[to->column_count++] = to->count;
}

/* False if a game has left the row no key. */
static bool name_keys(const row *entry, const fh_game_keys *game, line *to) {
    bool has_alt = !fh_game_keys_has(game, KEY(LALT)) || !fh_game_keys_has(game, KEY(RALT));
    if (entry->fixed && !entry->keys[0]) {
        add_key(to, "", entry->fixed);
    }
    for (int i = 0; i < FH_COUNT(entry->keys) && entry->keys[i]; i++) {
        int key = entry->keys[i];
        if (!fh_game_keys_has(game, key)) {
            add_key(to, " ", entry->fixed ? entry->fixed : name_of(key));
        } else if (entry->spare && !fh_game_keys_has(game, entry->spare)) {
            add_key(to, " ", name_of(entry->spare));
        } else if (!entry->spare && !entry->is_input && has_alt) {
            add_key(to, " ", "Alt");
            add_key(to, "+", entry->fixed ? entry->fixed : name_of(key));
        }
    }
    return *to->keys || !entry->keys[0];
}

static int seat_of_player(const fh_app *app) {
    fh_body_info vehicle;
    if (app->source->pawn_count == 0 || !fh_find_vehicle_of(app->source->pawns, &vehicle)) {
        return ON_FOOT;
    }
    return fh_is_drone(&vehicle) ? IN_DRONE : IN_CAR;
}

static void add_rows(page *to, fh_app *app, const row *rows, int count) {
    const fh_game_keys *game = &app->controls.game;
    int source = app->options.offline ? OFFLINE : ONLINE;
    source = app->options.replay ? REPLAY : source;
    source |= fh_source_online(app->source) ? CLIENT : 0;
    int seat = seat_of_player(app);
    for (const row *entry = rows; entry < rows + count; entry++) {
        if ((entry->sources & ANY_SEAT && !(entry->sources & seat)) ||
            (entry->is_native && app->is_in_page)) {
            continue;
        }
        /* With a game, the hints are of playing it. */
        bool is_hint = entry->is_hint && (game->count == 0 || entry->is_input || entry->spare);
        line *added = &to->lines[to->count];
        *added = (line){.text = entry->text, .is_hint = is_hint};
        to->count += entry->sources & source && name_keys(entry, game, added);
    }
    to->column_ends[to->column_count++] = to->count;
}

static void fill_page(page *to, fh_app *app, bool for_hints) {
    to->count = to->column_count = 0;
    if (app->controls.game.count > 0) {
        add_game_lines(to, &app->controls.game, app->source->game->name, for_hints);
    }
    add_rows(to, app, left_rows, FH_COUNT(left_rows));
    add_rows(to, app, right_rows, FH_COUNT(right_rows));
}

/* ---- Drawing them ---- */

/* A `pitch` of 1 is the usual distance between lines. Returns the height, and with no `width` only
 * measures. */
static float lay_out_column(fh_canvas *canvas, const page *all, int column, fh_area area,
                            float pitch) {
    const line *first = all->lines + (column > 0 ? all->column_ends[column - 1] : 0);
    const line *end = all->lines + all->column_ends[column];
    float y = area.y, indent = 72, size = 14 * fh_min(1.15F * pitch, 1);
    for (const line *at = first; at < end; at++) {
        indent = fh_max(indent, fh_canvas_text_width(canvas, size, at->keys));
    }
    indent = fh_min(indent, 0.55F * area.width);
    for (const line *at = first; at < end; at++) {
        y += pitch * (*at->keys || at == first ? 22.0F : 34.0F);
        if (area.width > 0 && *at->keys) {
            fh_text_style keys = {size, FH_ACCENT_COLOR, .most_width = indent};
            fh_text_style text = {size, 0xD5DBE5FF, .most_width = area.width - indent - 20};
            (void)fh_canvas_text(canvas, area.x, y, keys, at->keys);
            (void)fh_canvas_text(canvas, area.x + indent + 12, y, text, at->text);
        } else if (area.width > 0) {
            fh_text_style heading = {16, FH_WHITE, .most_width = area.width};
            (void)fh_canvas_text(canvas, area.x, y, heading, at->text);
        }
    }
    return y - area.y;
}

static bool game_takes_the_gamepad(const fh_game_keys *game) {
    bool takes = false;
    for (int button = SDL_CONTROLLER_BUTTON_A; button <= SDL_CONTROLLER_BUTTON_Y; button++) {
        takes |= fh_game_keys_has(game, FH_KEY_PAD + button);
    }
    return takes;
}

void fh_help_draw(fh_app *app) {
    static const float margins = 72;
    fh_canvas *canvas = &app->canvas;
    page all;
    fill_page(&all, app, false);
    float tallest = 0, columns = (float)all.column_count;
    for (int column = 0; column < all.column_count; column++) {
        tallest = fh_max(tallest, lay_out_column(canvas, &all, column, (fh_area){0}, 1));
    }
    float pitch = fh_clamp((canvas->height - margins) / tallest, 0.6F, 1);
    float column_width = fh_clamp((canvas->width - 40) / columns, 150, columns > 2 ? 340 : 300);
    float width = columns * column_width + 40, height = tallest * pitch + margins;
    fh_area panel = {(canvas->width - width) / 2, (canvas->height - height) / 2, width, height};
    fh_canvas_box(canvas, panel, 14, 0x141A24F2);
    for (int column = 0; column < all.column_count; column++) {
        fh_area area = {panel.x + 26 + column_width * (float)column, panel.y + 8, column_width};
        (void)lay_out_column(canvas, &all, column, area, pitch);
    }
    (void)fh_canvas_text(
        canvas, panel.x + 26, panel.y + height - 26,
        (fh_text_style){13, FH_GREY, .most_width = width - 40},
        game_takes_the_gamepad(&app->controls.game)
            ? "Gamepad, unless the game has the button: A jumps, X dashes, B crouches, RT uses, Y "
              "changes camera."
            : "Gamepad: A jumps, X dashes, B crouches, RT uses, Y changes camera.");
}

/* Returns the width. */
static float lay_out_hints(fh_canvas *canvas, const page *all, float left, float y, bool draws) {
    fh_text_style keys = {13, draws ? FH_ACCENT_COLOR : 0};
    fh_text_style text = {13, draws ? 0xD5DBE5FF : 0, .most_width = 140};
    float x = left;
    for (const line *at = all->lines; at < all->lines + all->count; at++) {
        if (at->is_hint) {
            x += 6 + fh_canvas_text(canvas, x, y, keys, at->keys);
            x += 18 + fh_canvas_text(canvas, x, y, text, at->text);
        }
    }
    return x - left - 18;
}

void fh_hints_draw(fh_app *app) {
    if (app->uses_touch) {
        return;
    }
    fh_canvas *canvas = &app->canvas;
    page all;
    fill_page(&all, app, true);
    float width = lay_out_hints(canvas, &all, 0, 0, false), y = canvas->height - 22;
    /* In a narrow window the end is kept, since it leads to the rest. */
    float x = fh_min((canvas->width - width) / 2, canvas->width - width - FH_MARGIN);
    fh_canvas_box(canvas, (fh_area){x - 12, y - 13, width + 24, 26}, 8, FH_PANEL_COLOR);
    (void)lay_out_hints(canvas, &all, x, y, true);
}

/* ---- The prompt ---- */

/* The game's own key for it if there is one, or else the first that the game has left. */
static const char *name_use_key(const fh_controls *controls) {
    const fh_game_keys *game = &controls->game;
    for (const fh_game_key *key = game->keys; key < game->keys + game->count; key++) {
        if (strcmp(key->binding->field, "use") == 0 &&
            (key->bound.key >= FH_KEY_TRIGGERS) == controls->uses_gamepad) {
            return key->bound.key < FH_KEY_MOUSE ? name_of(key->bound.key) : key->binding->key;
        }
    }
    if (controls->uses_gamepad) {
        return fh_game_keys_has(game, FH_KEY_TRIGGERS + 1) ? "Right stick" : "RT";
    }
    int key = fh_game_keys_has(game, KEY(R)) ? KEY(X) : KEY(R);
    return fh_game_keys_has(game, key) ? NULL : name_of(key);
}

void fh_prompt_draw(fh_app *app) {
    const fh_session_source *source = app->source;
    const char *key = app->uses_touch ? "Use" : name_use_key(&app->controls);
    char text[96];
    if (app->options.replay || app->options.bot || !key ||
        !fh_describe_use(source->pawns, source->pawn_count, text, sizeof text)) {
        return;
    }
    fh_canvas *canvas = &app->canvas;
    const float size = 17, y = app->uses_touch ? 0.6F * canvas->height : canvas->height - 64;
    float width =
        fh_canvas_text_width(canvas, size, key) + 10 + fh_canvas_text_width(canvas, size, text);
    float x = (canvas->width - width) / 2;
    fh_canvas_box(canvas, (fh_area){x - 14, y - 17, width + 28, 34}, 10, FH_PANEL_COLOR);
    x += 10 + fh_canvas_text(canvas, x, y, (fh_text_style){size, FH_ACCENT_COLOR}, key);
    (void)fh_canvas_text(canvas, x, y, (fh_text_style){size, FH_WHITE}, text);
}
