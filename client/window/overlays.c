#include "client/source/online.h"
#include "client/source/playback.h"
#include "client/window/app.h"
#include "client/window/panel.h"

typedef struct context {
    fh_app *app;
    fh_debug_draw world;
    fh_panel *panel;
} context;

/* From inside, the outline of the pawn's own capsule would only cross out the view. */
static bool is_around_the_eye(const fh_app *app, fh_point point) {
    return app->camera.kind == FH_CAMERA_FIRST &&
           fh_length(fh_between(app->camera.eye, point)) < 2 * app->source->pawns->radius;
}

static void line(void *user, fh_point from, fh_point to, uint32_t color) {
    const context *self = user;
    if (!is_around_the_eye(self->app, from) && !is_around_the_eye(self->app, to)) {
        self->world.line(self->world.user, from, to, color);
    }
}

static void triangle(void *user, const fh_point corners[3], uint32_t color) {
    const fh_debug_draw *world = &((context *)user)->world;
    world->triangle(world->user, corners, color);
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    fh_label_draw(((context *)user)->app, at, (fh_text_style){12, color}, text);
}

static void fact(void *user, const char *name, const char *value, uint32_t color) {
    fh_panel_add_fact(((context *)user)->panel, name, value, color);
}

static void plot(void *user, const fh_debug_plot *plotted) {
    fh_panel_add_plot(((context *)user)->panel, plotted);
}

static void draw_navigation(fh_app *app, const fh_debug_draw *draw) {
    if (!fh_route_prepare(&app->route, app->source)) {
        fh_debug_fact(draw, "no mesh", FH_GREY, "%s",
                      app->route.bake ? "baking it" : app->route.failure.message);
        return;
    }
    fh_route_draw_mesh(&app->route, &app->camera, &app->sketch);
    fh_debug_fact(draw, "blue", FH_BLUE, "where a pawn can stand");
    fh_debug_fact(draw, "green", FH_GREEN, "a ledge to mantle");
    fh_debug_fact(draw, "orange", FH_ORANGE, "a ledge to drop from");
}

/* What the overlays of the world look around. */
static fh_point centre_of(const fh_app *app) {
    const fh_pawn *followed = fh_source_followed(app->source);
    return followed && !app->camera.is_free ? followed->position : app->camera.focus;
}

static void draw_overlay(fh_app *app, fh_overlay overlay, const fh_debug_draw *draw) {
    const fh_session_source *source = app->source;
    const fh_online *online = fh_source_online(app->source);
    const fh_playback *playback = fh_source_playback(app->source);
    if (overlay <= FH_OVERLAY_GHOST && !online) {
        fh_debug_fact(draw, "nothing", FH_GREY, "there is no server");
    } else if (overlay == FH_OVERLAY_VOLUMES) {
        fh_debug_volumes(source->world, centre_of(app), draw);
    } else if (overlay == FH_OVERLAY_BODIES) {
        fh_debug_bodies(source->world, centre_of(app), draw);
    } else if (source->pawn_count == 0) {
        fh_debug_fact(draw, "nothing", FH_GREY, "there is no pawn");
    } else if (playback && playback->is_foreign) {
        fh_debug_fact(draw, "nothing", FH_GREY, "another game or release");
    } else if (overlay == FH_OVERLAY_NET) {
        fh_debug_network(online->graph, draw);
    } else if (overlay == FH_OVERLAY_GHOST) {
        fh_debug_ghost(online->client, draw);
    } else if (overlay == FH_OVERLAY_MOVER) {
        fh_debug_mover(source->debugger, source->pawns, draw);
    } else if (overlay == FH_OVERLAY_GUIDES) {
        fh_debug_guides(source->pawns, &source->input, draw);
    } else if (overlay == FH_OVERLAY_MANTLE) {
        fh_debug_mantle(source->debugger, draw);
    } else {
        draw_navigation(app, draw);
    }
}

void fh_overlays_draw(fh_app *app) {
    static const char *const titles[FH_OVERLAY_PLAYERS] = {"Network",
                                                           "Server's ghost",
                                                           "Mover",
                                                           "Guides",
                                                           "Mantle check",
                                                           "Navigation",
                                                           "Volumes and hidden solids",
                                                           "Rigid bodies"};
    const bool *shown = app->options.window.shown;
    fh_panel panels[FH_OVERLAY_PLAYERS];
    /* The world first, so that its labels lie under the panels. */
    for (int overlay = 0; overlay < FH_OVERLAY_PLAYERS; overlay++) {
        if (shown[overlay]) {
            panels[overlay] = (fh_panel){titles[overlay]};
            context self = {app, fh_sketch_debug_draw(&app->sketch), &panels[overlay]};
            draw_overlay(app, (fh_overlay)overlay,
                         &(fh_debug_draw){line, triangle, label, fact, plot, &self});
        }
    }
    float left_y = FH_PANELS_TOP, right_y = FH_PANELS_TOP;
    float right_x = app->canvas.width - FH_MARGIN - FH_PANEL_WIDTH -
                    (shown[FH_OVERLAY_SETTINGS] ? FH_SETTINGS_PANEL_WIDTH + 8 : 0);
    for (int overlay = 0; overlay < FH_OVERLAY_PLAYERS; overlay++) {
        bool is_right = overlay <= FH_OVERLAY_GHOST;
        float x = is_right ? right_x : FH_MARGIN;
        float *y = is_right ? &right_y : &left_y;
        *y += shown[overlay] ? fh_panel_draw(&panels[overlay], &app->canvas, x, *y) + 8 : 0;
    }
    if (shown[FH_OVERLAY_PLAYERS]) {
        fh_players_draw(app, right_x, right_y);
    }
    if (app->game_panel.row_count > 0) {
        (void)fh_panel_draw(&app->game_panel, &app->canvas, FH_MARGIN, left_y);
    }
}
