# libfoothold-import: the importers of `foothold level`, for a game's own program.
IMPORT_LIBRARY := $(BUILD)/lib/libfoothold-import.a
IMPORT_SOURCES := $(call sources_in,tools/level/import) platform/cli/files.c platform/cli/system_posix.c

server: $(IMPORT_LIBRARY)
$(IMPORT_LIBRARY): $(call objects_of,$(IMPORT_SOURCES))

# It comes last on a link line, so what it needs is named again.
IMPORT_USERS := $(patsubst docs/%.c,$(BUILD)/%,$(shell grep -l foothold/import.h docs/examples/*.c))
$(IMPORT_USERS): $(IMPORT_LIBRARY)
$(IMPORT_USERS): private override LDLIBS += $(IMPORT_LIBRARY) $(LIBRARY) $(TOOL_LIBS)
