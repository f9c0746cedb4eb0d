/* A replay's timeline: where it is, and marks for what happens to the pawn followed. */
#include "client/source/playback.h"
#include "client/window/app.h"

enum { COLUMNS = 320 };

/* A mark is named while the mouse is this near it, or for this long once it is reached. */
static const float pointing_units = 5;
static const double naming_seconds = 1;

static const uint32_t mark_colors[] = {FH_CYAN, FH_YELLOW, FH_RED, FH_GREEN};

fh_area fh_timeline_area(const fh_canvas *canvas) {
    return (fh_area){canvas->width / 4, canvas->height - 72, canvas->width / 2, 26};
}

static float share_of(const fh_playback *playback, fh_tick tick) {
    return (float)fmin((double)(tick - playback->first_tick) / fmax(playback->length, 1), 1);
}

/* However many there are, each column of the timeline has one. Returns the one to name, or NULL. */
static const fh_replay_mark *draw_marks(fh_app *app, const fh_playback *playback, fh_area area) {
    const fh_replay_mark *marks = playback->marks.list.items, *columns[COLUMNS + 1] = {0};
    const fh_replay_mark *reached = NULL, *pointed = NULL;
    for (int i = 0; i < playback->marks.list.count; i++) {
        const fh_replay_mark *mark = &marks[i];
        if (fh_mark_concerns(mark, playback->followed)) {
            const fh_replay_mark **column =
                &columns[(int)(share_of(playback, mark->tick) * COLUMNS)];
            *column = *column && (*column)->kind >= mark->kind ? *column : mark;
            double age = playback->position - (double)(mark->tick - playback->first_tick);
            reached = age >= 0 && age < naming_seconds * playback->tick_rate ? mark : reached;
        }
    }
    fh_canvas *canvas = &app->canvas;
    bool is_pointing = fh_canvas_hits(canvas, area, app->mouse.x, app->mouse.y);
    float nearest = pointing_units;
    for (int i = 0; i <= COLUMNS; i++) {
        if (columns[i]) {
            float x = area.x + area.width * share_of(playback, columns[i]->tick);
            float height = columns[i]->kind == FH_MARK_MOVE ? 6 : 11;
            fh_canvas_box(canvas, (fh_area){x - 1, area.y + 12 - height, 2, height}, 0,
                          mark_colors[columns[i]->kind]);
            float gap = fabsf((float)app->mouse.x / canvas->points_a_unit - x);
            pointed = is_pointing && gap < nearest ? columns[i] : pointed;
            nearest = fh_min(nearest, gap);
        }
    }
    return pointed ? pointed : reached;
}

static void draw_captions(fh_app *app, const fh_playback *playback, fh_area area) {
    fh_canvas *canvas = &app->canvas;
    char text[120];
    /* A script counts its ticks from its own start. */
    double first_tick = app->options.is_scenario ? 0 : (double)playback->first_tick;
    (void)snprintf(text, sizeof text, "%.2f of %.1f s, tick %.0f",
                   playback->position / playback->tick_rate, playback->length / playback->tick_rate,
                   first_tick + floor(playback->position));
    (void)fh_canvas_text(canvas, area.x, area.y - 12, (fh_text_style){13, FH_WHITE}, text);
    (void)snprintf(text, sizeof text, "%s, %g×", playback->is_paused ? "paused" : "playing",
                   playback->speed);
    (void)fh_canvas_text(canvas, area.x + area.width, area.y - 12,
                         (fh_text_style){13, FH_WHITE, FH_ALIGN_RIGHT}, text);
}

static const char *remark_on(const fh_playback *playback) {
    if (playback->damage.status != FH_OK) {
        return playback->damage.message;
    }
    if (playback->source.pawn_count == 0) {
        return "Nobody is playing at this time";
    }
    if (!playback->is_foreign) {
        return NULL;
    }
    if (playback->source.options->is_scenario) {
        return "The overlays cannot follow a scenario that has curves or presets";
    }
    return playback->source.game
               ? "Another game or release recorded this"
               : "Another game or release recorded this. If it is a game, give --game FILE";
}

void fh_timeline_draw(fh_app *app) {
    const fh_playback *playback = fh_source_playback(app->source);
    fh_canvas *canvas = &app->canvas;
    fh_area area = fh_timeline_area(canvas), bar = {area.x, area.y + 14, area.width, 8};
    fh_canvas_box(canvas, (fh_area){area.x - 14, area.y - 28, area.width + 28, area.height + 32}, 8,
                  FH_PANEL_COLOR);
    fh_canvas_bar(canvas, bar, (float)(playback->position / fmax(playback->length, 1)),
                  FH_ACCENT_COLOR);
    /* A line stands in for the marks that have yet to be read. */
    fh_tick read_to = playback->marks.read_to;
    float read = read_to ? share_of(playback, read_to) : 0;
    fh_canvas_box(canvas,
                  (fh_area){area.x + area.width * read, area.y + 10, area.width * (1 - read), 1}, 0,
                  FH_GREY);
    draw_captions(app, playback, area);
    const fh_replay_mark *named = draw_marks(app, playback, area);
    if (named) {
        (void)fh_canvas_tag(
            canvas, area.x + area.width * share_of(playback, named->tick), area.y - 42,
            (fh_text_style){13, mark_colors[named->kind], FH_ALIGN_CENTRE, 260}, named->text);
    }
    const char *remark = remark_on(playback);
    if (remark) {
        (void)fh_canvas_tag(canvas, canvas->width / 2, area.y - 68,
                            (fh_text_style){13, FH_YELLOW, FH_ALIGN_CENTRE, canvas->width - 40},
                            remark);
    }
}
