#include "client/window/ui.h"

#include <imgui.h>
#include <imgui_internal.h>

static_assert(sizeof(fh_ui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui was configured with other vertices");

namespace {

constexpr float text_size = 15, name_share = 0.55F;
constexpr ImGuiKey none = ImGuiKey_COUNT;

ImVec4 color_of(uint32_t color) {
    return ImGui::ColorConvertU32ToFloat4(SDL_Swap32(color));
}

void choose_style(float scale) {
    ImGuiStyle style;
    style.WindowPadding = ImVec2(10, 10);
    style.ItemSpacing = ImVec2(6, 4);
    style.WindowRounding = 8;
    style.FrameRounding = style.PopupRounding = 4;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
    /* The window's shader reads single texels. */
    style.AntiAliasedLinesUseTex = false;
    const struct {
        ImGuiCol part;
        uint32_t color;
    } colors[] = {{ImGuiCol_WindowBg, 0x141A24EE},      {ImGuiCol_PopupBg, 0x202836FF},
                  {ImGuiCol_Text, 0xF4F6FAFF},          {ImGuiCol_TextDisabled, 0x9AA5B5FF},
                  {ImGuiCol_FrameBg, 0x2A3342FF},       {ImGuiCol_FrameBgHovered, 0x3A4556FF},
                  {ImGuiCol_FrameBgActive, 0x4C6FA8FF}, {ImGuiCol_Button, 0x3A4556FF},
                  {ImGuiCol_CheckMark, 0xFF8A45FF},     {ImGuiCol_ScrollbarBg, 0}};
    for (const auto &entry : colors) {
        style.Colors[entry.part] = color_of(entry.color);
    }
    ImGui::GetStyle() = style;
}

/* Those that edit text. */
ImGuiKey key_of(SDL_Keycode code) {
    static const struct {
        SDL_Keycode code;
        ImGuiKey key;
    } keys[] = {{SDLK_LEFT, ImGuiKey_LeftArrow},
                {SDLK_RIGHT, ImGuiKey_RightArrow},
                {SDLK_HOME, ImGuiKey_Home},
                {SDLK_END, ImGuiKey_End},
                {SDLK_DELETE, ImGuiKey_Delete},
                {SDLK_BACKSPACE, ImGuiKey_Backspace},
                {SDLK_RETURN, ImGuiKey_Enter},
                {SDLK_KP_ENTER, ImGuiKey_Enter},
                {SDLK_ESCAPE, ImGuiKey_Escape},
                {SDLK_TAB, ImGuiKey_Tab},
                {SDLK_a, ImGuiKey_A}};
    for (const auto &entry : keys) {
        if (entry.code == code) {
            return entry.key;
        }
    }
    return none;
}

/* Debian 12 has 1.86, whose input is state. From 1.89 on it is events. */
#if IMGUI_VERSION_NUM < 18900
void prepare_input(ImGuiIO &io) {
    for (int key = 0; key < ImGuiKey_COUNT; key++) {
        io.KeyMap[key] = key;
    }
}

void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
    io.KeysDown[key] = is_down;
}

void set_modifiers(ImGuiIO &io, bool control, bool shift, bool alt) {
    io.KeyCtrl = control;
    io.KeyShift = shift;
    io.KeyAlt = alt;
}

void set_mouse(ImGuiIO &io, float x, float y) {
    io.MousePos = ImVec2(x, y);
}

void set_button(ImGuiIO &io, bool is_down) {
    io.MouseDown[0] = is_down;
}

void turn_wheel(ImGuiIO &io, float steps) {
    io.MouseWheel += steps;
}
#else
void prepare_input(ImGuiIO &io) {
    io.ConfigInputTrickleEventQueue = false;
}

void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
    io.AddKeyEvent(key, is_down);
}

void set_modifiers(ImGuiIO &io, bool control, bool shift, bool alt) {
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
}

void set_mouse(ImGuiIO &io, float x, float y) {
    io.AddMousePosEvent(x, y);
}

void set_button(ImGuiIO &io, bool is_down) {
    io.AddMouseButtonEvent(0, is_down);
}

void turn_wheel(ImGuiIO &io, float steps) {
    io.AddMouseWheelEvent(0, steps);
}
#endif

} // namespace

void fh_ui_open(void) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    prepare_input(io);
}

void fh_ui_close(void) {
    ImGui::DestroyContext();
}

fh_ui_atlas fh_ui_scale(const char *font_path, float scale) {
    choose_style(scale);
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.SizePixels = SDL_floorf(text_size * scale + 0.5F);
    fonts->Clear();
    if (fonts->AddFontFromFileTTF(font_path, config.SizePixels, &config) == nullptr ||
        !fonts->Build()) {
        fonts->Clear();
        fonts->AddFontDefault(&config);
    }
    unsigned char *texels = nullptr;
    fh_ui_atlas atlas = {};
    fonts->GetTexDataAsAlpha8(&texels, &atlas.width, &atlas.height);
    atlas.texels = texels;
    return atlas;
}

/* ---- Input ---- */

void fh_ui_move_mouse(float x, float y) {
    set_mouse(ImGui::GetIO(), x, y);
}

void fh_ui_feed(const SDL_Event *event) {
    ImGuiIO &io = ImGui::GetIO();
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        if (event->button.button == SDL_BUTTON_LEFT) {
            set_button(io, event->type == SDL_MOUSEBUTTONDOWN);
        }
    } else if (event->type == SDL_MOUSEWHEEL) {
        turn_wheel(io, static_cast<float>(event->wheel.y));
    } else if (event->type == SDL_TEXTINPUT) {
        io.AddInputCharactersUTF8(event->text.text);
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        SDL_Keysym key = event->key.keysym;
        set_modifiers(io, (key.mod & KMOD_CTRL) != 0, (key.mod & KMOD_SHIFT) != 0,
                      (key.mod & KMOD_ALT) != 0);
        /* Unless text is being edited, Tab and Enter are the game's. */
        if (key_of(key.sym) != none) {
            set_key(io, key_of(key.sym), event->type == SDL_KEYDOWN && fh_ui_wants_keys());
        }
    }
}

void fh_ui_release(void) {
    ImGuiIO &io = ImGui::GetIO();
    set_mouse(io, -FLT_MAX, -FLT_MAX);
    set_button(io, false);
    set_modifiers(io, false, false, false);
    io.ClearInputKeys();
    ImGui::ClearActiveID();
}

bool fh_ui_wants_mouse(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

/* ImGui's own flag is a frame late. */
bool fh_ui_wants_keys(void) {
    const ImGuiContext *context = ImGui::GetCurrentContext();
    return context->ActiveId != 0 && context->ActiveId == context->InputTextState.ID &&
           context->WantTextInputNextFrame == 1;
}

/* ---- Frames ---- */

void fh_ui_begin(SDL_Point screen, SDL_Rect panel, float seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = ImVec2(static_cast<float>(screen.x), static_cast<float>(screen.y));
    io.DeltaTime = SDL_max(seconds, 1e-4F);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos(ImVec2(static_cast<float>(panel.x), static_cast<float>(panel.y)));
    ImGui::SetNextWindowSize(ImVec2(static_cast<float>(panel.w), static_cast<float>(panel.h)));
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
}

void fh_ui_end(void) {
    ImGui::End();
    ImGui::Render();
}

bool fh_ui_batch_at(int index, fh_ui_batch *batch) {
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; data != nullptr && i < data->CmdListsCount; i++) {
        const ImDrawList *list = data->CmdLists[i];
        if (index < list->CmdBuffer.Size) {
            const ImDrawCmd &command = list->CmdBuffer[index];
            const ImVec4 &clip = command.ClipRect;
            batch->clip = {static_cast<int>(clip.x), static_cast<int>(clip.y),
                           static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y)};
            batch->vertices = reinterpret_cast<const fh_ui_vertex *>(list->VtxBuffer.Data);
            batch->indices = list->IdxBuffer.Data + command.IdxOffset;
            batch->index_count = static_cast<int>(command.ElemCount);
            return true;
        }
        index -= list->CmdBuffer.Size;
    }
    return false;
}

/* ---- Widgets ---- */

void fh_ui_text(const char *text, uint32_t color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(color));
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

bool fh_ui_button(const char *label, bool is_first, bool is_enabled) {
    if (!is_first) {
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(!is_enabled);
    bool is_pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    return is_pressed;
}

bool fh_ui_text_field(const char *hint, char *text, size_t capacity) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    return ImGui::InputTextWithHint("##text", hint, text, capacity,
                                    ImGuiInputTextFlags_AutoSelectAll);
}

void fh_ui_begin_list(const char *footer) {
    float width = ImGui::GetContentRegionAvail().x;
    float height = ImGui::CalcTextSize(footer, nullptr, false, width).y;
    ImGui::BeginChild("list", ImVec2(0, -height - ImGui::GetStyle().ItemSpacing.y));
}

void fh_ui_end_list(void) {
    ImGui::EndChild();
}

void fh_ui_begin_row(const char *name, uint32_t color, const char *tooltip, bool is_enabled) {
    float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushID(name);
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(color_of(color), "%s", name);
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s", tooltip);
    }
    ImGui::SameLine(name_share * width);
    ImGui::BeginDisabled(!is_enabled);
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
}

bool fh_ui_end_row(bool can_revert) {
    bool reverts = false;
    if (can_revert) {
        float side = ImGui::GetFrameHeight();
        ImGui::SameLine(ImGui::GetContentRegionAvail().x - side);
        reverts = ImGui::Button("\xC3\x97", ImVec2(side, side));
    }
    ImGui::EndDisabled();
    ImGui::PopID();
    return reverts;
}

/* ImGui rounds to the format. A drag gets as many decimals as a pixel can mean, and typing all. */
bool fh_ui_number(float *value, float speed, float min, float max) {
    static const char *const formats[] = {"%.0f", "%.1f", "%.2f", "%.3f", "%.4f", "%.5f"};
    bool is_dragged = ImGui::GetActiveID() == ImGui::GetID("##value") &&
                      ImGui::IsMouseDown(ImGuiMouseButton_Left) && !fh_ui_wants_keys();
    int decimals = ImMax(static_cast<int>(ceilf(-log10f(speed))), 0);
    const char *format = is_dragged && decimals < IM_ARRAYSIZE(formats) ? formats[decimals] : "%g";
    return ImGui::DragFloat("##value", value, speed, min, max, format,
                            ImGuiSliderFlags_AlwaysClamp);
}

bool fh_ui_integer(int *value, float speed, int min, int max) {
    return ImGui::DragInt("##value", value, speed, min, max, "%d", ImGuiSliderFlags_AlwaysClamp);
}

bool fh_ui_checkbox(bool *value) {
    return ImGui::Checkbox("##value", value);
}

bool fh_ui_begin_choice(const char *chosen) {
    return ImGui::BeginCombo("##value", chosen);
}

bool fh_ui_option(const char *text, bool is_chosen) {
    return ImGui::Selectable(text, is_chosen);
}

void fh_ui_end_choice(void) {
    ImGui::EndCombo();
}
