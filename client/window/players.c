/* The list of players: everybody that the view holds, with humans first. */
#include "client/source/player_list.h"
#include "client/window/app.h"
#include "client/window/pawn_model.h"

static const float padding = 10, title_height = 22, row_height = 18;

static void draw_row(fh_app *app, const fh_pawn *pawn, float x, float y) {
    fh_canvas *canvas = &app->canvas;
    const fh_pawn *followed = fh_source_followed(app->source);
    float right = x + FH_PANEL_WIDTH - 2 * padding;
    if (pawn == followed) {
        fh_canvas_box(canvas, (fh_area){x - 4, y - row_height / 2, right - x + 8, row_height}, 4,
                      FH_WELL_COLOR);
    }
    uint32_t color = app->drawing.pawn_colors[pawn - app->source->pawns];
    fh_canvas_box(canvas, (fh_area){x, y - 4, 8, 8}, 4, color ? color | 0xFF : FH_GREY);
    char text[32];
    (void)snprintf(text, sizeof text, "pawn %u", pawn->id);
    (void)fh_canvas_text(canvas, x + 14, y, (fh_text_style){12, FH_WHITE, .most_width = 124},
                         *pawn->name ? pawn->name : text);
    (void)fh_canvas_text(canvas, x + 144, y, (fh_text_style){12, FH_GREY, .most_width = 80},
                         pawn->watching ? "spectating" : pawn->mode->name);
    (void)snprintf(text, sizeof text, "%.0f m",
                   (double)fh_length(fh_between(followed->position, pawn->position)));
    if (pawn->is_local || (pawn != followed && !pawn->watching)) {
        (void)fh_canvas_text(canvas, right, y, (fh_text_style){12, FH_GREY, FH_ALIGN_RIGHT},
                             pawn->is_local ? "you" : text);
    }
}

void fh_players_draw(fh_app *app, float x, float y) {
    const fh_session_source *source = app->source;
    fh_canvas *canvas = &app->canvas;
    const fh_pawn *listed[FH_MAX_PAWNS];
    int count = source->pawn_count;
    fh_list_players(source->pawns, count, listed);
    float room = canvas->height - FH_PANELS_TOP - y - 2 * padding - title_height;
    int rows = SDL_min(count, SDL_max((int)(room / row_height), 2));
    int shown = rows < count ? rows - 1 : rows;
    fh_canvas_box(
        canvas,
        (fh_area){x, y, FH_PANEL_WIDTH, 2 * padding + title_height - 4 + (float)rows * row_height},
        8, FH_PANEL_COLOR);
    char text[48];
    bool is_partial = !app->options.offline && !app->options.replay;
    (void)snprintf(text, sizeof text, "Players%s: %d", is_partial ? " in range" : "", count);
    (void)fh_canvas_text(canvas, x + padding, y + padding + 6, (fh_text_style){14, FH_WHITE}, text);
    y += padding + title_height + row_height / 2 - 3;
    for (int i = 0; i < shown; i++) {
        draw_row(app, listed[i], x + padding, y + (float)i * row_height);
    }
    if (shown < count) {
        (void)snprintf(text, sizeof text, "and %d more", count - shown);
        (void)fh_canvas_text(canvas, x + padding + 14, y + (float)shown * row_height,
                             (fh_text_style){12, FH_GREY}, text);
    }
}
