/* Dear ImGui, as far as the settings panel needs it, for C. It calls no OpenGL: its triangles go
 * through the window's own shader. Lengths are pixels, and colours 0xRRGGBBAA. */
#ifndef FH_WINDOW_UI_H
#define FH_WINDOW_UI_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <foothold/base.h>

FH_BEGIN_C

/* There is one for each process, as there is one window. */
void fh_ui_open(void);
void fh_ui_close(void);

/* One byte a texel. It lasts until the next call. */
typedef struct fh_ui_atlas {
    const unsigned char *texels;
    int width, height;
} fh_ui_atlas;

/* Between frames, and before the first. A font that cannot be read gives ImGui's own. */
fh_ui_atlas fh_ui_scale(const char *font_path, float scale);

/* ---- Input. A frame must follow each button and key, or a quick click would be missed. ---- */

void fh_ui_move_mouse(float x, float y);
void fh_ui_feed(const SDL_Event *event);
/* Lets go of the mouse, the keys and whatever is being edited. */
void fh_ui_release(void);
bool fh_ui_wants_mouse(void);
bool fh_ui_wants_keys(void);

/* ---- A frame, which holds one panel ---- */

void fh_ui_begin(SDL_Point screen, SDL_Rect panel, float seconds);
void fh_ui_end(void);

typedef struct fh_ui_vertex {
    float x, y, u, v; /* u and v run from 0 to 1 over the atlas */
    uint8_t color[4];
} fh_ui_vertex;

typedef struct fh_ui_batch {
    SDL_Rect clip;
    const fh_ui_vertex *vertices;
    const uint16_t *indices; /* three for each triangle */
    int index_count;
} fh_ui_batch;

/* Those of the last frame, from 0. False past the last. */
bool fh_ui_batch_at(int index, fh_ui_batch *batch);

/* ---- Widgets. Each returns whether it was used. ---- */

/* Broken into lines. */
void fh_ui_text(const char *text, uint32_t color);
/* Buttons that follow each other share a line. */
bool fh_ui_button(const char *label, bool is_first, bool is_enabled);
bool fh_ui_text_field(const char *hint, char *text, size_t capacity);
/* It scrolls, and fills the panel but for room for a text that is to follow it. */
void fh_ui_begin_list(const char *footer);
void fh_ui_end_list(void);

/* A row is a name and then one of the four below. */
void fh_ui_begin_row(const char *name, uint32_t color, const char *tooltip, bool is_enabled);
/* With `can_revert` it has a button for that. */
bool fh_ui_end_row(bool can_revert);
/* `speed` is the change for each pixel of dragging. Equal bounds mean none. */
bool fh_ui_number(float *value, float speed, float min, float max);
bool fh_ui_integer(int *value, float speed, int min, int max);
bool fh_ui_checkbox(bool *value);
/* While it is open, give it its options and then end it. */
bool fh_ui_begin_choice(const char *chosen);
bool fh_ui_option(const char *text, bool is_chosen);
void fh_ui_end_choice(void);

FH_END_C
#endif
