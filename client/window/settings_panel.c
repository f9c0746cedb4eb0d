/* The panel is built again for each click and key, and not only for each frame that is drawn. So
 * none is lost, and none reaches the pawn by mistake, however slow the frames are. */
#include "client/window/settings_panel.h"

#include "client/source/reload.h"
#include "client/source/settings_file.h"
#include "client/source/tuning.h"
#include "client/window/panel.h"
#include "client/window/ui.h"
#include "platform/platform.h"

#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

/* Dragging this far doubles a number. Ranges are too wide to go by: acceleration's is 100,000. */
static const float doubling_units = 150;

FH_PRINTF(3, 4)
static void say(fh_settings_panel *panel, bool has_failed, const char *format, ...) {
    FH_PRINT_ARGUMENTS(panel->status, format);
    panel->has_failed = has_failed;
    fh_log(panel->source->report->logger, has_failed ? FH_LOG_ERROR : FH_LOG_INFO, "%s",
           panel->status);
}

/* ---- Rows ---- */

static void set(fh_settings_panel *panel, int index, const char *value) {
    fh_error error;
    *panel->status = '\0';
    if (!fh_tuning_set(panel->source, index, value, &error)) {
        say(panel, true, "%s", error.message);
    }
}

static float drag_speed(const fh_settings_panel *panel, const fh_field *field, const char *usual) {
    float size = fabsf(strtof(usual, NULL)), range = field->max - field->min;
    size = size > 0 ? size : fh_min(range > 0 ? range : 10, 10);
    size = field->type == FH_FIELD_ANGLE ? 180 : size;
    return fh_max(size / doubling_units, field->step / 10) / panel->scale;
}

static void edit_number(fh_settings_panel *panel, int index, const fh_setting_info *setting,
                        const char *usual) {
    const fh_field *field = setting->field;
    float number = strtof(setting->value, NULL), speed = drag_speed(panel, field, usual);
    int whole = SDL_atoi(setting->value);
    char text[32] = "";
    if (field->type == FH_FIELD_INT) {
        /* The largest float that an int holds. */
        float most = 2147483520.0F;
        if (fh_ui_integer(&whole, fh_max(speed, 0.05F), (int)fh_clamp(field->min, -most, most),
                          (int)fh_clamp(field->max, -most, most))) {
            (void)snprintf(text, sizeof text, "%d", whole);
        }
    } else if (fh_ui_number(&number, speed, field->min, field->max) && isfinite(number)) {
        (void)snprintf(text, sizeof text, "%g", (double)number);
    }
    if (*text && strcmp(text, setting->value) != 0) {
        set(panel, index, text);
    }
}

static void edit_choice(fh_settings_panel *panel, int index, const fh_setting_info *setting) {
    bool is_on = strcmp(setting->value, "true") == 0;
    if (setting->field->type == FH_FIELD_BOOL) {
        if (fh_ui_checkbox(&is_on)) {
            set(panel, index, is_on ? "true" : "false");
        }
    } else if (fh_ui_begin_choice(setting->value)) {
        const char *option = NULL;
        for (int i = 0; (option = fh_debug_setting_option(panel->source->world, index, i)); i++) {
            if (fh_ui_option(option, strcmp(option, setting->value) == 0)) {
                set(panel, index, option);
            }
        }
        fh_ui_end_choice();
    }
}

/* `setting` is as the world has it, which in a game is a few ticks behind the panel. */
static void build_row(fh_settings_panel *panel, int index, fh_setting_info setting) {
    const fh_tuning *tuning = panel->source->tuning;
    const fh_field *field = setting.field;
    bool is_changed = tuning && fh_tuning_is_changed(tuning, index);
    bool is_number = !fh_debug_setting_option(panel->source->world, index, 0);
    setting = is_changed ? tuning->wanted[index] : setting;
    const char *usual = tuning ? tuning->of_level[index].value : setting.value;
    char range[64] = "", tooltip[3 * FH_SETTING_TEXT_BYTES];
    if (is_number && field->min != field->max) {
        (void)snprintf(range, sizeof range, ", from %g to %g", (double)field->min,
                       (double)field->max);
    }
    (void)snprintf(tooltip, sizeof tooltip, "%s%s%s%s", setting.name, range,
                   tuning ? "\nThe level has " : "", tuning ? usual : "");
    fh_ui_begin_row(setting.name, is_changed ? FH_ACCENT_COLOR : 0xD5DBE5FF, tooltip, tuning);
    if (is_number) {
        edit_number(panel, index, &setting, usual);
    } else {
        edit_choice(panel, index, &setting);
    }
    if (fh_ui_end_row(is_changed)) {
        set(panel, index, usual);
    }
}

static void build_rows(fh_settings_panel *panel, bool built_in) {
    const fh_block *block = NULL;
    fh_setting_info setting;
    for (int i = 0; fh_debug_setting(panel->source->world, i, &setting); i++) {
        if ((setting.block == &fh_settings_block) == built_in &&
            strstr(setting.name, panel->filter)) {
            if (setting.block != block) {
                block = setting.block;
                fh_ui_text(built_in ? "Built in" : block->name, FH_GREY);
            }
            build_row(panel, i, setting);
        }
    }
}

/* ---- Buttons ---- */

static void save(fh_settings_panel *panel, int count) {
    fh_error error;
    if (!fh_offline_save_settings(panel->source, &error)) {
        say(panel, true, "%s", error.message);
        return;
    }
    const char *level = panel->source->reloader->files.path;
    fh_settings_path path = fh_settings_path_of(level);
    say(panel, false, "Saved %d setting%s to %s%s", count, count == 1 ? "" : "s", path.text,
        fh_is_same_level(level, path.text) ? "" : ". Give that as --level from now on.");
}

static void copy_flags(fh_settings_panel *panel, const fh_tuning *tuning) {
    char flags[FH_MAX_SETTINGS * (2 * FH_SETTING_TEXT_BYTES + 8)] = "";
    for (int i = 0; i < tuning->count; i++) {
        size_t used = strlen(flags);
        if (fh_tuning_is_changed(tuning, i)) {
            (void)snprintf(flags + used, sizeof flags - used, "%s--set %s=%s", used ? " " : "",
                           tuning->wanted[i].name, tuning->wanted[i].value);
        }
    }
    bool is_copied = SDL_SetClipboardText(flags) == 0;
    say(panel, !is_copied, "%s %s", is_copied ? "Copied" : "There is no clipboard for", flags);
}

static void build_buttons(fh_settings_panel *panel, const fh_tuning *tuning) {
    int count = 0;
    for (int i = 0; i < tuning->count; i++) {
        count += fh_tuning_is_changed(tuning, i);
    }
    if (fh_ui_button("Save for the level", true, count > 0)) {
        save(panel, count);
    }
    if (fh_ui_button("Copy as flags", false, count > 0)) {
        copy_flags(panel, tuning);
    }
    if (fh_ui_button("Revert all", false, count > 0)) {
        for (int i = 0; i < tuning->count; i++) {
            if (fh_tuning_is_changed(tuning, i)) {
                set(panel, i, tuning->of_level[i].value);
            }
        }
    }
}

static void build(fh_settings_panel *panel) {
    const fh_tuning *tuning = panel->source->tuning;
    double now = fh_clock_now();
    fh_ui_begin((SDL_Point){panel->display->width, panel->display->height}, panel->area,
                (float)fmin(now - panel->built_at, 1));
    panel->built_at = now;
    fh_ui_text(tuning ? "Settings: drag a number, or click it to type"
                      : "Settings: only offline play can change them",
               FH_WHITE);
    if (tuning) {
        build_buttons(panel, tuning);
    }
    (void)fh_ui_text_field("Find", panel->filter, sizeof panel->filter);
    fh_ui_begin_list(panel->status);
    build_rows(panel, false);
    build_rows(panel, true);
    fh_ui_end_list();
    fh_ui_text(panel->status, panel->has_failed ? FH_RED : FH_GREEN);
    fh_ui_end();
    if (fh_ui_wants_keys() != (bool)SDL_IsTextInputActive()) {
        (fh_ui_wants_keys() ? SDL_StartTextInput : SDL_StopTextInput)();
    }
}

/* ---- Events ---- */

bool fh_settings_panel_handle(fh_settings_panel *panel, const SDL_Event *event) {
    if (!panel->source || !panel->source->world) {
        return false;
    }
    bool loses_focus =
        event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
    if (loses_focus || SDL_GetRelativeMouseMode()) {
        fh_ui_release();
        return false;
    }
    float pixels = panel->display->pixels_a_point;
    bool is_taken = false;
    switch (event->type) {
    case SDL_MOUSEMOTION:
        fh_ui_move_mouse((float)event->motion.x * pixels, (float)event->motion.y * pixels);
        return fh_ui_wants_mouse() && event->motion.state & SDL_BUTTON_LMASK;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        fh_ui_move_mouse((float)event->button.x * pixels, (float)event->button.y * pixels);
        build(panel);
        is_taken = event->type == SDL_MOUSEBUTTONDOWN && fh_ui_wants_mouse();
        break;
    case SDL_MOUSEWHEEL:
        build(panel);
        is_taken = fh_ui_wants_mouse();
        break;
    case SDL_KEYDOWN:
    case SDL_TEXTINPUT:
        is_taken = fh_ui_wants_keys();
        break;
    case SDL_KEYUP:
        break;
    default:
        return false;
    }
    fh_ui_feed(event);
    build(panel);
    return is_taken;
}

/* ---- Drawing ---- */

static void load_font(fh_settings_panel *panel, const fh_canvas *canvas) {
    if (panel->scale == 0) {
        fh_ui_open();
        gl.GenTextures(1, &panel->atlas);
    }
    panel->scale = canvas->pixels_a_unit;
    fh_ui_atlas atlas = fh_ui_scale(fh_font_file(canvas->font), panel->scale);
    panel->atlas_width = atlas.width;
    panel->atlas_height = atlas.height;
    gl.BindTexture(GL_TEXTURE_2D, panel->atlas);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas.width, atlas.height, 0, GL_RED, GL_UNSIGNED_BYTE,
                  atlas.texels);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

static void draw_batch(fh_settings_panel *panel, const fh_ui_batch *batch) {
    float width = (float)panel->display->width, height = (float)panel->display->height;
    for (int i = 0; i < batch->index_count; i++) {
        const fh_ui_vertex *from = &batch->vertices[batch->indices[i]];
        fh_vertex to = {
            {2 * from->x / width - 1, 1 - 2 * from->y / height, 0},
            {from->u * (float)panel->atlas_width, from->v * (float)panel->atlas_height, 0}};
        memcpy(to.color, from->color, sizeof to.color);
        fh_gpu_mesh_add(&panel->mesh, &to, 1);
    }
    SDL_Rect clip = batch->clip;
    gl.Scissor(clip.x, panel->display->height - clip.y - clip.h, SDL_max(clip.w, 0),
               SDL_max(clip.h, 0));
    fh_gpu_mesh_upload(&panel->mesh, GL_STREAM_DRAW);
    fh_gpu_mesh_draw(&panel->mesh, GL_TRIANGLES, 0, panel->mesh.uploaded);
}

void fh_settings_panel_draw(fh_settings_panel *panel, fh_session_source *source, fh_canvas *canvas,
                            const fh_display *display, const fh_shader *shader) {
    if (panel->scale != canvas->pixels_a_unit) {
        load_font(panel, canvas);
    }
    bool opens = !panel->source;
    panel->source = source;
    panel->display = display;
    fh_error error;
    if (opens && source->kind->set && !fh_source_tuning(source, &error)) {
        say(panel, true, "%s", error.message);
    }
    float width = fh_min(FH_SETTINGS_PANEL_WIDTH, canvas->width - 2 * FH_MARGIN);
    float scale = panel->scale;
    panel->area =
        (SDL_Rect){(int)((canvas->width - FH_MARGIN - width) * scale), (int)(FH_PANELS_TOP * scale),
                   (int)(width * scale), (int)((canvas->height - 2 * FH_PANELS_TOP) * scale)};
    /* ImGui lays some things out by what the frame before measured. */
    for (int pass = 0; pass <= opens; pass++) {
        build(panel);
    }
    gl.UseProgram(shader->program);
    gl.BindTexture(GL_TEXTURE_2D, panel->atlas);
    gl.Enable(GL_SCISSOR_TEST);
    fh_ui_batch batch;
    for (int i = 0; fh_ui_batch_at(i, &batch); i++) {
        draw_batch(panel, &batch);
    }
    gl.Disable(GL_SCISSOR_TEST);
}

void fh_settings_panel_hide(fh_settings_panel *panel) {
    if (panel->source) {
        fh_ui_release();
        SDL_StopTextInput();
        panel->source = NULL;
        *panel->status = '\0';
    }
}

void fh_settings_panel_free(fh_settings_panel *panel) {
    if (panel->scale > 0) {
        fh_ui_close();
    }
    fh_gpu_mesh_free(&panel->mesh);
}
