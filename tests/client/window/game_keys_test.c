#include "client/window/controls.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

typedef struct weapons {
    bool fire, zoom, torch;
    int32_t slot;
    float lean;
    fh_vec3 target;
} weapons;

typedef struct horn {
    bool fire;
} horn;

static const fh_field weapon_fields[] = {
    {FH_FIELD(weapons, fire, FH_FIELD_PRESS)},
    {FH_FIELD(weapons, zoom, FH_FIELD_BOOL)},
    {FH_FIELD(weapons, torch, FH_FIELD_BOOL)},
    {FH_FIELD(weapons, slot, FH_FIELD_INT), .max = 5},
    {FH_FIELD(weapons, lean, FH_FIELD_FLOAT), .min = -1, .max = 1},
    {FH_FIELD(weapons, target, FH_FIELD_VEC3)}};
static const fh_field horn_fields[] = {{FH_FIELD(horn, fire, FH_FIELD_PRESS)}};
static const fh_block weapon_block = {"weapons", FH_TABLE(weapons, weapon_fields)};
static const fh_block horn_block = {"horn", FH_TABLE(horn, horn_fields)};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &weapon_block, error) &&
           fh_rules_add_input(rules, &horn_block, error);
}

static const fh_binding bindings[] = {
    {"mouseleft", "weapons.fire"},
    {"PadRT", "weapons.fire"},
    {"WheelUp", "weapons.fire"},
    {"Shift", "zoom"},
    {"PadA", "zoom"},
    {"T", "torch", .stays = true},
    {"1", "slot", .value = 1, .stays = true},
    {"2", "slot", .value = 2, .stays = true},
    {"G", "slot", .value = 5},
    {"Q", "lean", .value = -1},
    {"E", "lean", .value = 1},
    {"MouseRight", "jump"},
    {"X", "crouch", .stays = true},
};

static fh_controls controls;
static fh_input input;
static weapons handed;

static void hand_in(void *user, const fh_block *block, const void *data) {
    (void)user;
    cr_assert_eq(block, &weapon_block, "a block with no binding is left to the game");
    handed = *(const weapons *)data;
}

static void bind(void) {
    fh_game game = {FH_GAME("keys", "1"), .add_types = add_types, .bindings = bindings,
                    .binding_count = FH_COUNT(bindings)};
    fh_error error;
    fh_rules *rules = fh_game_rules(&game, &error);
    cr_assert_not_null(rules, "%s", error.message);
    fh_game_keys_bind(&controls.game, &game, rules);
    controls.game_inputs.block = hand_in;
    fh_rules_destroy(rules);
}

TestSuite(game_keys, .init = bind);

static void handle(SDL_Event event) {
    fh_controls_handle(&controls, &event);
}

#define DOWN(name) handle((SDL_Event){.key = {SDL_KEYDOWN, .keysym = {SDL_SCANCODE_##name}}})
#define UP(name) handle((SDL_Event){.key = {SDL_KEYUP, .keysym = {SDL_SCANCODE_##name}}})
#define TAP(name) (DOWN(name), UP(name))

static void mouse(uint32_t type, uint8_t button) {
    handle((SDL_Event){.button = {type, .button = button}});
}

static weapons take(void) {
    input = fh_controls_take(&controls, false);
    return handed;
}

static int count_shots(void) {
    int shots = 0;
    while (take().fire) {
        shots++;
    }
    return shots;
}

Test(game_keys, each_press_counts_once_however_slow_the_frames) {
    mouse(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT);
    mouse(SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT);
    mouse(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT);
    cr_assert_eq(count_shots(), 2);
    handle((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = 3}});
    handle((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = -1}});
    cr_assert_eq(count_shots(), 3);
}

Test(game_keys, an_unsteady_trigger_fires_once_for_each_pull) {
    static const int16_t pulls[] = {9000, 17000, 15000, 17000, 32767, 2000, 30000};
    for (int i = 0; i < FH_COUNT(pulls); i++) {
        handle((SDL_Event){.caxis = {SDL_CONTROLLERAXISMOTION,
                                     .axis = SDL_CONTROLLER_AXIS_TRIGGERRIGHT, .value = pulls[i]}});
    }
    cr_assert_eq(count_shots(), 2);
}

Test(game_keys, a_bool_is_held_or_toggled_and_its_key_loses_its_stock_use) {
    DOWN(LSHIFT);
    cr_assert(take().zoom && !input.dash && take().zoom);
    UP(LSHIFT);
    cr_assert_not(take().zoom);
    TAP(LSHIFT);
    cr_assert(take().zoom && !take().zoom, "a tap between two frames counts");
    handle((SDL_Event){.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = SDL_CONTROLLER_BUTTON_A,
                                   .state = SDL_PRESSED}});
    cr_assert(take().zoom && !input.jump);
    TAP(T);
    cr_assert(take().torch && take().torch);
    DOWN(T);
    cr_assert_not(take().torch);
}

Test(game_keys, of_several_keys_the_latest_counts_and_then_what_stays) {
    DOWN(Q);
    DOWN(E);
    cr_assert_eq(take().lean, 1);
    UP(E);
    cr_assert_eq(take().lean, -1);
    UP(Q);
    cr_assert_eq(take().lean, 0);
    TAP(1);
    TAP(2);
    cr_assert(take().slot == 2 && take().slot == 2);
    DOWN(G);
    cr_assert_eq(take().slot, 5);
    UP(G);
    cr_assert_eq(take().slot, 2);
}

Test(game_keys, losing_the_focus_lets_go_of_all_but_what_stays) {
    TAP(2);
    DOWN(Q);
    mouse(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT);
    handle((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    weapons left = take();
    cr_assert(left.slot == 2 && left.lean == 0 && !left.fire);
}

Test(game_keys, the_built_in_buttons_can_be_bound) {
    mouse(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT);
    TAP(X);
    (void)take();
    cr_assert(input.jump && input.crouch);
    (void)take();
    cr_assert(!input.jump && input.crouch);
    TAP(X);
    cr_assert_eq(fh_controls_take(&controls, true).move.y, 1, "a held jump lifts a flying pawn");
}

Test(game_keys, with_alt_a_key_is_the_windows_again) {
    SDL_Event event = {.key = {SDL_KEYDOWN, .keysym = {SDL_SCANCODE_1}}};
    cr_assert(fh_controls_game_takes(&controls, &event));
    event.key.keysym.mod = KMOD_LALT;
    cr_assert_not(fh_controls_game_takes(&controls, &event));
    handle(event);
    cr_assert_eq(take().slot, 0);
}

/* The library has the numbers without SDL. */
Test(game_keys, names_have_the_numbers_that_sdl_gives) {
    static const struct {
        const char *name;
        int key;
    } keys[] = {{"A", SDL_SCANCODE_A},
                {"0", SDL_SCANCODE_0},
                {"Enter", SDL_SCANCODE_RETURN},
                {"\\", SDL_SCANCODE_BACKSLASH},
                {"/", SDL_SCANCODE_SLASH},
                {"F10", SDL_SCANCODE_F10},
                {"Up", SDL_SCANCODE_UP},
                {"Alt", SDL_SCANCODE_LALT},
                {"RightAlt", SDL_SCANCODE_RALT},
                {"Mouse5", FH_KEY_MOUSE + SDL_BUTTON_X2 - SDL_BUTTON_LEFT},
                {"PadBack", FH_KEY_PAD + SDL_CONTROLLER_BUTTON_BACK},
                {"PadRight", FH_KEY_PAD + SDL_CONTROLLER_BUTTON_DPAD_RIGHT}};
    fh_rules *rules = fh_rules_create(NULL);
    for (int i = 0; i < FH_COUNT(keys); i++) {
        fh_bound_key bound;
        cr_assert(fh_resolve_binding(rules, &(fh_binding){keys[i].name, "jump"}, &bound, NULL));
        cr_assert_eq(bound.key, keys[i].key, "%s", keys[i].name);
    }
    fh_rules_destroy(rules);
}

Test(game_keys, a_wrong_binding_is_refused_with_its_cause) {
    static const struct {
        fh_binding binding;
        const char *cause;
    } mistakes[] = {
        {{"MouseLef", "zoom"}, "did you mean \"MouseLeft\""},
        {{"F1", "zoom"}, "no such key"},
        {{NULL, "zoom"}, "needs a key"},
        {{"Z", "zom"}, "did you mean \"zoom\""},
        {{"Z", "view_yaw"}, "no registered input"},
        {{"Z", "fire"}, "\"weapons.fire\" or \"horn.fire\""},
        {{"Z", "horn.fire", .stays = true}, "cannot stay"},
        {{"Z", "slot", .value = 6}, "from 0 to 5"},
        {{"Z", "slot", .value = 1.5F}, "must be whole"},
        {{"Z", "lean", .value = NAN}, "from -1 to 1"},
        {{"Z", "target"}, "can only set"},
    };
    for (int i = 0; i < FH_COUNT(mistakes); i++) {
        fh_game game = {FH_GAME("keys", "1"), .add_types = add_types,
                        .bindings = &mistakes[i].binding, .binding_count = 1};
        fh_error error;
        cr_assert_null(fh_game_rules(&game, &error));
        fh_assert_contains(error.message, mistakes[i].cause);
    }
}

Test(game_keys, use_keeps_only_the_keys_that_the_game_leaves) {
    TAP(X);
    handle((SDL_Event){.caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
                                 .value = 30000}});
    cr_assert(take().fire && input.crouch && !input.use);
    TAP(R);
    (void)take();
    cr_assert(input.use);
}
