# make          the libraries and the programs, in build/
# make server   the same, for a host with no graphics packages
# make client   foothold-client alone
# make test     the tests, under ASan and UBSan. ONLY=shared/mover picks folders of tests/, and
#               FILTER='suite/name*' picks tests
# make bench    the benchmarks; LEVELS="a.json b.json" names the levels
# make lint     formatting, static analysis and the layering rules; FILES=... narrows clang-tidy
# make format   rewrites the sources in the project's style
# make install  see scripts/make/install.mk; dist.mk there has the packages
#
# SIMD=0 builds without vector instructions, WERROR=1 makes warnings errors, and ASSERT=1 checks
# the invariants, as test builds always do.
# Sources are found by folder, so a new file needs no entry here.
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

# ---- Flags ----

MACHINE := $(shell $(CC) -dumpmachine)
WINDOWS := $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE))
MACOS := $(findstring apple,$(MACHINE))
EXE := $(if $(WINDOWS),.exe)

# The simulation gives the same bits everywhere only with these.
FLOAT_FLAGS := -std=c11 -ffp-contract=off -fno-fast-math -fno-math-errno
ifeq ($(findstring clang,$(shell $(CC) --version)),)
GCC_FLOAT_FLAGS := -fno-tree-vectorize -fexcess-precision=fast
endif
ifneq ($(filter i%86,$(firstword $(subst -, ,$(MACHINE)))),)
FLOAT_FLAGS += -msse2 -mfpmath=sse
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wno-missing-field-initializers
PUBLIC_INCLUDES := $(addprefix -I,$(wildcard */include))
PACKAGES := libsodium libenet libcjson zlib
PACKAGE_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(PACKAGES)))
PRIVATE_FLAGS := -I. -I$(BUILD)/obj -D_GNU_SOURCE $(PACKAGE_INCLUDES) \
                 $(shell $(PKG_CONFIG) --cflags-only-other $(PACKAGES))
DEFINES := $(if $(filter 0,$(SIMD)),-DFH_SCALAR) $(if $(ASSERT)$(SANITIZE),-DFH_ASSERTIONS)

LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm -pthread
TEST_LIBS := -ldl $(LIBS)
TOOL_LIBS = -lassimp $(TEST_LIBS)

COMPILE = $(CC) $(PUBLIC_INCLUDES) $(DEFINES) $(CPPFLAGS) $(WARNINGS) $(if $(WERROR),-Werror) \
          $(CFLAGS) $(SANITIZE) $(FLOAT_FLAGS) $(GCC_FLOAT_FLAGS)
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS)

# Commands are shown in full with V=1.
say = $(if $(V),,@printf '  %-4s %s\n' '$1' '$2';)

# ---- Sources ----

files_in = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -name '$2')))
sources_in = $(call files_in,$1,*.c)
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

SHARED_SOURCES := $(call sources_in,shared)
CLI_SOURCES := $(call sources_in,platform/cli proto/keyfile client/cli)
SERVER_APP_SOURCES := $(call sources_in,server/web server/host server/app)
CLIENT_APP_SOURCES := $(call sources_in,client/source client/window client/app)
WEB_CLIENT_SOURCES := $(call sources_in,client/web)
LIBRARY_SOURCES := $(SHARED_SOURCES) \
    $(filter-out $(CLI_SOURCES) $(SERVER_APP_SOURCES) $(CLIENT_APP_SOURCES) $(WEB_CLIENT_SOURCES), \
                 $(call sources_in,platform proto server client))
# The rest of tools/ is libfoothold-test.
COMMAND_FOLDERS := tools/admin tools/lag tools/level tools/new tools/replay tools/run
COMMAND_SOURCES := $(sort $(call sources_in,$(COMMAND_FOLDERS)) \
                          $(wildcard tools/*.c tools/*/command*.c))
TEST_LIBRARY_SOURCES := $(filter-out $(COMMAND_SOURCES),$(call sources_in,tools)) $(CLI_SOURCES)

LIBRARY := $(BUILD)/lib/libfoothold.a
TEST_LIBRARY := $(BUILD)/lib/libfoothold-test.a
CLI_OBJECTS := $(call objects_of,$(filter-out $(if $(WINDOWS),%/admin_socket.c),$(CLI_SOURCES)))
COMMANDS := $(BUILD)/lib/libfoothold-tools.a
CLIENT_APP := $(BUILD)/lib/libfoothold-client.a
SERVER_APP := $(BUILD)/lib/libfoothold-server.a
PROGRAMS := $(if $(SERVER_APP_SOURCES),$(BUILD)/bin/foothold-server) \
            $(if $(CLIENT_APP_SOURCES),$(BUILD)/bin/foothold-client) \
            $(if $(wildcard tools/main.c),$(BUILD)/bin/foothold)

# ---- Products ----

.PHONY: all server client clean always
all: server
server: $(LIBRARY) $(TEST_LIBRARY) $(PROGRAMS)
client: $(LIBRARY) $(BUILD)/bin/foothold-client$(EXE)

clean:
	$(RM) -r $(BUILD)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES))
$(TEST_LIBRARY): $(call objects_of,$(TEST_LIBRARY_SOURCES))
$(COMMANDS): $(call objects_of,$(filter-out tools/main.c,$(COMMAND_SOURCES)))
$(SERVER_APP): $(call objects_of,$(filter-out server/app/main.c,$(SERVER_APP_SOURCES))) $(CLI_OBJECTS)

# A game that --game loads calls the program's own copy of the library, so a program holds all of
# it, and exports it.
WHOLE_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
$(PROGRAMS): private override LDLIBS += -rdynamic -ldl
$(BUILD)/bin/foothold-server: $(call objects_of,server/app/main.c) $(SERVER_APP) $(WHOLE_OBJECTS)
$(BUILD)/bin/foothold-client$(EXE): $(call objects_of,client/app/main.c) $(CLIENT_APP) $(WHOLE_OBJECTS)
$(BUILD)/bin/foothold: $(call objects_of,tools/main.c) $(COMMANDS) $(TEST_LIBRARY) $(WHOLE_OBJECTS)
$(BUILD)/bin/foothold: LIBS := $(TOOL_LIBS)

# ---- Rules ----

# Each of these files is rewritten only when its text changes, which rebuilds what depends on it.
remember = @mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' >$@
$(BUILD)/obj/flags: always
	$(call remember,$(subst ',,$(COMPILE) $(LIBRARY_FLAGS) $(LDFLAGS)))
$(BUILD)/obj/sources: always
	$(call remember,$(LIBRARY_SOURCES) $(TEST_LIBRARY_SOURCES) $(COMMAND_SOURCES))

$(BUILD)/obj/%.o: %.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) $(PRIVATE_FLAGS) -MMD -MP -c $< -o $@

# A file as the bytes of a C array.
AS_C_ARRAY := od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
$(BUILD)/obj/%.inc: %
	@mkdir -p $(@D)
	$(call say,GEN,$<) cat $< | $(AS_C_ARRAY) >$@
$(addprefix $(BUILD)/obj/shared/level/parse,.o .tidy) $(BUILD)/obj/step/shared/level/parse.o: \
    $(BUILD)/obj/shared/level/showcase.json.inc

$(BUILD)/%.a: $(BUILD)/obj/sources
	@mkdir -p $(@D)
	$(call say,AR,$@) $(RM) $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/bin/%:
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) $(LDLIBS) -o $@

include scripts/make/test.mk
include $(filter-out %/test.mk %/lint.mk,$(sort $(wildcard scripts/make/*.mk)))
include scripts/make/lint.mk
-include $(call files_in,$(BUILD)/obj,*.d)
