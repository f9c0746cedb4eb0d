/* A game in the window of foothold-client: its keys, its camera and what it draws.
 *
 *     static const fh_binding bindings[] = {{"MouseLeft", "fire", "shoot"}, {"PadRT", "fire"}};
 *
 *     static void draw(void *state, const fh_frame *frame) {
 *         for (int i = 0; i < frame->object_count; i++) {
 *             const fh_object *object = &frame->objects[i];
 *             if (object->type == &coin_type) {
 *                 fh_draw_instead_of(frame, object);
 *                 fh_draw_sphere(frame, ((const coin *)object->data)->at, 0.3F, 0xFFD84AFF);
 *             }
 *         }
 *         fh_draw_text(frame, frame->width / 2, 40, 24, FH_ALIGN_CENTRE, "Go!", 0xFFFFFFFF);
 *     }
 *
 * Both go into the game's fh_game: see program.h. All of this is in libfoothold, so a game needs no
 * graphics library, and a server can load the same file. */
#ifndef FOOTHOLD_WINDOW_H
#define FOOTHOLD_WINDOW_H

#include <foothold/debug.h>
#include <foothold/game.h>

FH_BEGIN_C

struct fh_client;

/* ---- Keys ---- */

/* A key that a game binds no longer does what it does in the stock game. */
typedef struct fh_binding {
    /* Keys go by their place on a US keyboard, and case does not matter:
     *   A to Z, 0 to 9, F2 to F10, Space, Enter, Tab, Backspace, Up, Down, Left, Right,
     *   Shift, Ctrl, Alt, RightShift, RightCtrl, RightAlt, and the signs - = [ ] \ ; ' ` , . /
     *   MouseLeft, MouseMiddle, MouseRight, Mouse4, Mouse5, WheelUp, WheelDown
     *   PadA, PadB, PadX, PadY, PadLB, PadRB, PadLT, PadRT, PadLeftStick, PadRightStick,
     *   PadUp, PadDown, PadLeft, PadRight, PadBack, PadStart */
    const char *key;
    /* A field of a registered input, as "fire" or with its block as "weapons.fire"; or else "jump",
     * "dash", "crouch" or "use". A press happens as the key goes down, and a bool holds for as long
     * as it is down. */
    const char *field;
    /* Its line on the help screen. With NULL, the key joins the line of the binding before it. */
    const char *help;
    /* What a number or a choice is while the key is down. Of several keys, the latest counts. */
    float value;
    /* The field keeps that value once the key is up, as a choice of weapon does. A bool toggles. */
    bool stays;
} fh_binding;

/* ---- Cameras ---- */

typedef enum fh_camera_kind {
    FH_CAMERA_TOP,   /* from above, with a free mouse */
    FH_CAMERA_ORBIT, /* from behind, turned by the mouse */
    FH_CAMERA_FIRST  /* first person: the input's view_yaw and view_pitch are exactly the view's */
} fh_camera_kind;

/* ---- Drawing ---- */

/* What one frame shows. It lasts for the call of `draw`, and so does all that it points to. */
typedef struct fh_frame {
    size_t size;              /* of this struct, which may grow */
    struct fh_client *client; /* NULL in a replay */
    const fh_world *world;
    const fh_pawn *pawns; /* as they are drawn */
    int pawn_count;
    /* Never NULL: the player's own, the one that it spectates, or the one that a replay follows. */
    const fh_pawn *followed;
    const fh_object *objects;
    int object_count;

    /* For animation, and since the last frame. Both follow a replay as it slows or pauses. */
    double seconds;
    float elapsed;

    /* In the units of the screen, which grow with the window: about 1280 by 720. */
    float width, height;
    fh_camera_kind camera;
    fh_point eye;
    fh_vec3 forward; /* through the middle of the screen, at unit length */

    /* Where the calls below go. The overlays of debug.h take it too. */
    const fh_debug_draw *draw;
} fh_frame;

/* Each call draws for this frame only. Colours are 0xRRGGBBAA. Text is UTF-8, and is shown as it
 * is: it is no format and has no markup, so a player's name can go straight in. */

/* In the world. Shapes are lit, and cast shadows if they are opaque. */
FH_API void fh_draw_box(const fh_frame *frame, fh_point centre, fh_vec3 size, float yaw,
                        uint32_t color);
FH_API void fh_draw_sphere(const fh_frame *frame, fh_point centre, float radius, uint32_t color);
/* Everything within `radius` of a line. */
FH_API void fh_draw_capsule(const fh_frame *frame, fh_point from, fh_point to, float radius,
                            uint32_t color);
FH_API void fh_draw_line(const fh_frame *frame, fh_point from, fh_point to, uint32_t color);
/* It keeps its size at any distance, and does not show through walls. */
FH_API void fh_draw_label(const fh_frame *frame, fh_point at, const char *text, uint32_t color);

/* On the screen, from its top left, and each over what was drawn before. */
FH_API void fh_draw_rectangle(const fh_frame *frame, float x, float y, float width, float height,
                              uint32_t color);
/* One line, whose middle is at `y`. The window's own text has a `size` of 14. */
FH_API void fh_draw_text(const fh_frame *frame, float x, float y, float size, fh_align align,
                         const char *text, uint32_t color);

/* The colour of a pawn's body. With 0 the window leaves the pawn out, for the game to draw. */
FH_API void fh_draw_pawn_color(const fh_frame *frame, fh_pawn_id pawn, uint32_t color);
/* Says that the game draws this object itself, or wants it unseen. Every other object that has a
 * position is shown as a shape with the name of its type. */
FH_API void fh_draw_instead_of(const fh_frame *frame, const fh_object *object);

FH_END_C
#endif
