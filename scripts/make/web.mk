# make web          the client for browsers, in build/web. GAME="game.c level.json" adds a game's
#                   sources and level, and WEB names another folder for the result.
# make test-web     plays that page in Chromium
# make bench-web    compares it with a native client, over a bad link
# make install-web  the page, and what builds one for a game. `make install` includes it once
#                   `make web` has run.
WEB ?= $(BUILD)/web
WEB_TRIPLET := wasm32-unknown-emscripten

.PHONY: web web-kit test-web bench-web install-web lint-web
web:
	@scripts/web/build $(BUILD) $(WEB) $(GAME)

test-web: web all
	@scripts/web/test $(BUILD) tests/web/page_test.mjs

bench-web: web all
	@scripts/web/test $(BUILD) tests/web/loss.mjs

install-web: web
	@$(INSTALLER) install web
install: $(if $(wildcard $(BUILD)/web-kit),install-web)

lint: lint-web
lint-web:
	@scripts/web/lint

# The C of client/web includes nothing of emscripten's, so any machine can lint it.
$(BUILD)/obj/client/web/%: private PRIVATE_FLAGS += $(WINDOW_INCLUDES)
$(BUILD)/obj/client/web/%: private TIDY_FLAGS += $(WINDOW_INCLUDES)

ifeq ($(MACHINE),$(WEB_TRIPLET))
LIBS := $(filter-out -pthread,$(LIBS))
LIBRARY_FLAGS :=
# emcc is a Python script, which takes longer to start than most files take to compile. So make runs
# its clang directly, with its flags. Emscripten has SSE2's intrinsics as headers over WebAssembly's.
EMCC_COMMAND := $(shell $(CC) -v 2>&1 | sed -n 's/.*clang version \([0-9]*\).*/clang-\1/p') \
    $(shell $(CC) --cflags) $(if $(filter 0,$(SIMD)),,-msimd128 -D__SSE__ -D__SSE2__)
$(BUILD)/obj/%.o: override CC := $(EMCC_COMMAND)
WINDOW_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I sdl2 freetype2))

# It runs under Node.js, on the real files.
$(BUILD)/determinism/play: private override LDLIBS += -sNODERAWFS -sALLOW_MEMORY_GROWTH \
    -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sEXIT_RUNTIME

# client/web replaces the first three. The rest need threads, C++ or sockets.
NOT_IN_A_PAGE := client/window/window.c client/window/display.c proto/link/relay.c client/app/% \
    client/window/route.c client/window/settings_panel.c platform/cli/admin_socket.c
WEB_LIBRARY := $(BUILD)/lib/libfoothold-web.a
$(WEB_LIBRARY): $(call objects_of,$(filter-out $(NOT_IN_A_PAGE), \
    $(WEB_CLIENT_SOURCES) $(CLIENT_APP_SOURCES) $(CLI_SOURCES) $(LIBRARY_SOURCES)))
web-kit: $(WEB_LIBRARY)
endif
