# foothold-client has a window if the graphics packages are there, except under `make server`.
# WINDOW=1 insists on it, and WINDOW=0 leaves it out. CLICK_TO_MOVE=0 builds it without Recast.
# It has a settings panel if Dear ImGui is there; SETTINGS_PANEL=1 insists, and 0 leaves it out.

WINDOW_PACKAGES := sdl2 cglm $(if $(WINDOWS)$(MACOS),,fontconfig) freetype2 libpng
ifneq ($(filter server,$(MAKECMDGOALS)),)
WINDOW ?= 0
endif
ifndef WINDOW
WINDOW := $(if $(shell $(PKG_CONFIG) --exists $(WINDOW_PACKAGES) && echo found),1,0)
WINDOW_NOTE := foothold-client has no window, for want of one of: $(WINDOW_PACKAGES)
endif

WINDOW_SOURCES := $(filter-out %/camera.c,$(call sources_in,client/window))
LEFT_OUT_OF_CLIENT := client/app/main.c $(WINDOW_SOURCES)

ifeq ($(WINDOW),1)
LEFT_OUT_OF_CLIENT := client/app/main.c client/app/no_window.c
WINDOW_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(WINDOW_PACKAGES)))
# OpenGL is loaded when the window opens, and cglm is used through its headers.
WINDOW_LIBS := $(shell $(PKG_CONFIG) --libs $(filter-out cglm,$(WINDOW_PACKAGES)))
# On Windows too it is a console program with a main of its own.
WINDOW_LIBS := $(filter-out -mwindows -lSDL2main,$(WINDOW_LIBS))
CLICK_TO_MOVE ?= $(if $(WINDOWS)$(MACOS),0,1)
ifeq ($(CLICK_TO_MOVE),0)
LEFT_OUT_OF_CLIENT += client/window/route.c
else
LEFT_OUT_OF_CLIENT += client/window/no_route.c
endif
SETTINGS_PANEL ?= $(if $(shell $(PKG_CONFIG) --exists imgui && echo found),1,0)
ifeq ($(SETTINGS_PANEL),0)
LEFT_OUT_OF_CLIENT += client/window/settings_panel.c
else
LEFT_OUT_OF_CLIENT += client/window/no_settings_panel.c
UI_SHIM := client/window/ui.cpp
WINDOW_LIBS += $(shell $(PKG_CONFIG) --libs imgui) $(if $(WINDOWS),-l:libstdc++.a,-lstdc++)
endif
endif

# Even with no window, a game's bot may need navigation. `make server` has Recast in any case.
ifneq ($(filter 1,$(CLICK_TO_MOVE))$(filter server,$(MAKECMDGOALS)),)
CLIENT_HAS_NAV := 1
$(BUILD)/bin/foothold-client$(EXE): $(NAV_OBJECTS)
$(BUILD)/bin/foothold-client$(EXE): private override LDLIBS += $(RECAST_LIBS) $(LIBS)
endif

CLIENT_APP_OBJECTS := $(call objects_of,$(filter-out $(LEFT_OUT_OF_CLIENT),$(CLIENT_APP_SOURCES))) \
    $(UI_SHIM:%.cpp=$(BUILD)/obj/%.o)
$(CLIENT_APP): $(CLIENT_APP_OBJECTS) $(CLI_OBJECTS) $(BUILD)/obj/window
$(BUILD)/obj/window: always
	$(call remember,$(CLIENT_APP_OBJECTS))
	$(if $(filter 0,$(WINDOW)),$(if $(WINDOW_NOTE),@echo '$(WINDOW_NOTE)' >&2))

$(BUILD)/bin/foothold-client$(EXE) $(BUILD)/suites/client/window/run: private override LDLIBS += \
    $(WINDOW_LIBS)

# These suites call the program's own code. It comes last, so what it needs is named again.
CLIENT_APP_SUITES := $(BUILD)/suites/client/app/run $(BUILD)/suites/client/window/run
$(CLIENT_APP_SUITES): $(CLIENT_APP)
$(CLIENT_APP_SUITES): private override LDLIBS += $(TEST_LIBRARY) $(NAV_LIBRARY) $(LIBRARY) \
    $(RECAST_LIBS) $(LIBS)

WINDOW_OUTPUTS := $(BUILD)/obj/client/window/% $(BUILD)/obj/tests/client/window/%
$(WINDOW_OUTPUTS): private PRIVATE_FLAGS += $(WINDOW_INCLUDES)
$(WINDOW_OUTPUTS): private TIDY_FLAGS += $(WINDOW_INCLUDES)
$(addprefix $(BUILD)/obj/client/window/shaders,.o .tidy): \
    $(patsubst %,$(BUILD)/obj/%.inc,$(wildcard client/window/glsl/*.glsl))

UI_CXXFLAGS = -std=c++14 -fno-exceptions -fno-rtti -I. $(PUBLIC_INCLUDES) $(WINDOW_INCLUDES) \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags imgui)) \
    $(filter-out %-prototypes,$(WARNINGS))
$(BUILD)/obj/client/window/%.o: client/window/%.cpp $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CXX,$<) $(CXX) $(UI_CXXFLAGS) $(CPPFLAGS) $(if $(WERROR),-Werror) $(CXXFLAGS) \
	    $(SANITIZE) -MMD -MP -c $< -o $@

.PHONY: lint-ui-format format-ui
lint-format: lint-ui-format
lint-ui-format:
	@clang-format --dry-run --Werror client/window/ui.cpp
format: format-ui
format-ui:
	@clang-format -i client/window/ui.cpp

lint-tidy: $(patsubst %.cpp,$(BUILD)/obj/%.tidy,$(if $(FILES),$(filter $(addsuffix %,$(FILES)),$(UI_SHIM)),$(UI_SHIM)))
$(BUILD)/obj/client/window/%.tidy: client/window/%.cpp client/window/%.h .clang-tidy
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet --header-filter='client/.*' $< -- $(UI_CXXFLAGS) \
	    -fno-caret-diagnostics && touch $@
