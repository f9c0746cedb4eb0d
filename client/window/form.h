/* The screen that asks for an address, a name and a password. */
#ifndef FH_WINDOW_FORM_H
#define FH_WINDOW_FORM_H

#include "client/window/canvas.h"

enum {
    FH_FORM_ADDRESS,
    FH_FORM_NAME,
    FH_FORM_PASSWORD,
    FH_FORM_CONNECT,
    FH_FORM_OFFLINE,
    FH_FORM_PARTS
};
enum { FH_FORM_FIELDS = FH_FORM_CONNECT };

typedef enum fh_form_choice { FH_CHOSE_NOTHING, FH_CHOSE_CONNECT, FH_CHOSE_OFFLINE } fh_form_choice;

/* Start from zero. */
typedef struct fh_form {
    char fields[FH_FORM_FIELDS][FH_MAX_PASSWORD_BYTES + 1];
    int focus;
    bool is_selected;             /* the next edit replaces the field's text */
    char message[1040];           /* why the last attempt failed */
    fh_area areas[FH_FORM_PARTS]; /* as last drawn */
} fh_form;

void fh_form_focus(fh_form *form, int part);
fh_form_choice fh_form_handle(fh_form *form, const fh_canvas *canvas, const SDL_Event *event);
void fh_form_draw(fh_form *form, fh_canvas *canvas);

#endif
