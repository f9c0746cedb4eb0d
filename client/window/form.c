#include "client/window/form.h"

#include "platform/cli/game.h"

#include "shared/base/utf8.h"

#include <foothold/session.h>
#include <string.h>

static const float form_width = 420, padding = 28, field_height = 36, row_height = 66;

void fh_form_focus(fh_form *form, int part) {
    form->focus = (part + FH_FORM_PARTS) % FH_FORM_PARTS;
    form->is_selected = true;
}

static char *field_for_editing(fh_form *form) {
    char *field = form->focus < FH_FORM_FIELDS ? form->fields[form->focus] : NULL;
    if (field && form->is_selected) {
        *field = '\0';
    }
    form->is_selected = false;
    return field;
}

/* Whole characters only, as far as they fit. A pasted line loses its ending. */
static void type(fh_form *form, const char *text) {
    char *field = field_for_editing(form);
    size_t room = form->focus == FH_FORM_NAME ? FH_MAX_PLAYER_NAME_BYTES : FH_MAX_PASSWORD_BYTES;
    for (size_t length = 0; field && *text; text += length) {
        length = (size_t)fh_utf8_length(text);
        if (length == 0 || strlen(field) + length > room) {
            return;
        }
        bool is_stray_space = *text == ' ' && form->focus == FH_FORM_ADDRESS;
        if ((uint8_t)*text >= ' ' && !is_stray_space) {
            strncat(field, text, length);
        }
    }
}

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static void erase(fh_form *form) {
    char *field = field_for_editing(form);
    size_t length = field ? strlen(field) : 0;
    while (length > 0 && is_continuation(field[--length])) {
    }
    if (field) {
        field[length] = '\0';
    }
}

static fh_form_choice handle_key(fh_form *form, SDL_Keysym key) {
    bool has_control = key.mod & (KMOD_CTRL | KMOD_GUI);
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) {
        return form->focus == FH_FORM_OFFLINE ? FH_CHOSE_OFFLINE : FH_CHOSE_CONNECT;
    }
    if (key.sym == SDLK_TAB || key.sym == SDLK_DOWN || key.sym == SDLK_UP) {
        fh_form_focus(form, form->focus + (key.sym == SDLK_UP || key.mod & KMOD_SHIFT ? -1 : 1));
    } else if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        erase(form);
    } else if (key.sym == SDLK_RIGHT || key.sym == SDLK_END || (has_control && key.sym == SDLK_a)) {
        form->is_selected = key.sym == SDLK_a;
    } else if (has_control && key.sym == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        type(form, pasted ? pasted : "");
        SDL_free(pasted);
    }
    return FH_CHOSE_NOTHING;
}

fh_form_choice fh_form_handle(fh_form *form, const fh_canvas *canvas, const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN) {
        return handle_key(form, event->key.keysym);
    }
    if (event->type == SDL_TEXTINPUT) {
        type(form, event->text.text);
    }
    for (int part = 0; event->type == SDL_MOUSEBUTTONDOWN && part < FH_FORM_PARTS; part++) {
        if (fh_canvas_hits(canvas, form->areas[part], event->button.x, event->button.y)) {
            fh_form_focus(form, part);
            form->is_selected = event->button.clicks > 1;
            if (part >= FH_FORM_FIELDS) {
                return part == FH_FORM_OFFLINE ? FH_CHOSE_OFFLINE : FH_CHOSE_CONNECT;
            }
        }
    }
    return FH_CHOSE_NOTHING;
}

static void draw_well(const fh_form *form, fh_canvas *canvas, int part, uint32_t color) {
    fh_area area = form->areas[part];
    if (form->focus == part) {
        fh_canvas_box(canvas, (fh_area){area.x - 2, area.y - 2, area.width + 4, area.height + 4}, 8,
                      part < FH_FORM_FIELDS ? FH_ACCENT_COLOR : FH_WHITE);
    }
    fh_canvas_box(canvas, area, 6, color);
}

static void draw_field(const fh_form *form, fh_canvas *canvas, int part) {
    static const char *const titles[] = {"Server", "Your name", "Password, if the server has one"};
    fh_area area = form->areas[part];
    (void)fh_canvas_text(canvas, area.x, area.y - 13, (fh_text_style){13, FH_GREY}, titles[part]);
    draw_well(form, canvas, part, 0x2A3342FF);

    char dots[sizeof *form->fields] = "";
    const char *text = form->fields[part];
    for (size_t i = 0; part == FH_FORM_PASSWORD && text[i] && strlen(dots) < 200; i++) {
        (void)SDL_strlcat(dots, is_continuation(text[i]) ? "" : "•", sizeof dots);
    }
    text = part == FH_FORM_PASSWORD ? dots : text;
    /* Typing happens at the end, so that is the part to show. */
    while (is_continuation(*text) || fh_canvas_text_width(canvas, 16, text) > area.width - 24) {
        text++;
    }
    float x = area.x + 10, width = fh_canvas_text_width(canvas, 16, text);
    if (form->focus == part && form->is_selected && *text) {
        fh_canvas_box(canvas, (fh_area){x, area.y + 7, width, area.height - 14}, 0, 0x4C6FA8FF);
    } else if (form->focus == part) {
        fh_canvas_box(canvas, (fh_area){x + width + 1, area.y + 8, 2, area.height - 16}, 0,
                      FH_WHITE);
    }
    (void)fh_canvas_text(canvas, x, area.y + area.height / 2, (fh_text_style){16, FH_WHITE}, text);
}

void fh_form_draw(fh_form *form, fh_canvas *canvas) {
    float inner = form_width - 2 * padding;
    fh_text_style message = {14, .most_width = inner};
    float message_height =
        *form->message ? fh_canvas_paragraph(canvas, 0, 0, message, form->message) + 14 : 0;
    float height = 2 * padding + 74 + FH_FORM_FIELDS * row_height + 44 + message_height;
    fh_area panel = {(canvas->width - form_width) / 2, (canvas->height - height) / 2, form_width,
                     height};
    fh_canvas_box(canvas, panel, 14, 0x141A24F2);
    float x = panel.x + padding, y = panel.y + padding;
    const char *game = fh_program_game()->name;
    (void)fh_canvas_text(canvas, x, y + 14, (fh_text_style){32, FH_WHITE, .most_width = inner},
                         game ? game : "Foothold");
    (void)fh_canvas_text(canvas, x, y + 46, (fh_text_style){14, FH_GREY},
                         game ? "Join a server, or play alone."
                              : "Join a server, or try the showcase alone.");
    y += 74;
    for (int part = 0; part < FH_FORM_FIELDS; part++) {
        form->areas[part] = (fh_area){x, y + 22, inner, field_height};
        draw_field(form, canvas, part);
        y += row_height;
    }
    message.color = 0xFF8F88FF;
    (void)fh_canvas_paragraph(canvas, x, y + 4, message, form->message);
    y += message_height + 8;
    for (int part = FH_FORM_CONNECT; part < FH_FORM_PARTS; part++) {
        bool is_main = part == FH_FORM_CONNECT;
        fh_area area = {is_main ? x : x + inner / 2 + 6, y, inner / 2 - 6, field_height};
        form->areas[part] = area;
        draw_well(form, canvas, part, is_main ? FH_ACCENT_COLOR : 0x3A4556FF);
        (void)fh_canvas_text(canvas, area.x + area.width / 2, y + field_height / 2,
                             (fh_text_style){16, is_main ? 0x141A24FF : FH_WHITE, FH_ALIGN_CENTRE},
                             is_main ? "Connect" : "Play offline");
    }
}
