# The shared library. It is made of the same objects as the static one, and exports only what the
# public headers mark with FH_API.

VERSION := $(shell sed -n 's/.*define FH_VERSION "\(.*\)"/\1/p' shared/include/foothold/base.h)
SOVERSION := $(shell sed -n 's/.*define FH_SOVERSION //p' shared/include/foothold/base.h)

ifneq ($(MACOS),)
SHARED_LINK := libfoothold.dylib
SHARED_SONAME := libfoothold.$(SOVERSION).dylib
SHARED_FILE := libfoothold.$(VERSION).dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(SHARED_SONAME) -current_version $(VERSION)
else
SHARED_LINK := libfoothold.so
SHARED_SONAME := $(SHARED_LINK).$(SOVERSION)
SHARED_FILE := $(SHARED_LINK).$(VERSION)
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED_SONAME),--no-undefined,--as-needed \
               -Wl,-Bsymbolic-functions,--exclude-libs,ALL
endif

ifeq ($(WINDOWS)$(SANITIZE),)
LIBRARY_FLAGS := -fPIC -fvisibility=hidden $(if $(MACOS),,-fno-semantic-interposition)
SHARED_LIBRARY := $(BUILD)/lib/$(SHARED_FILE)
endif
$(call objects_of,$(LIBRARY_SOURCES)): private PRIVATE_FLAGS += $(LIBRARY_FLAGS)

server: $(SHARED_LIBRARY)

$(BUILD)/lib/$(SHARED_FILE): $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/obj/sources
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $(SHARED_FLAGS) $(filter %.o,$^) $(LIBS) $(LDLIBS) -o $@

# make exports adds new public names to tests/exports.txt, and make lint-exports checks that list.
EXPORTERS = $(SHARED_LIBRARY) $(NAV_LIBRARY) $(IMPORT_LIBRARY) $(TEST_LIBRARY) $(SERVER_APP) \
            $(CLIENT_APP) $(COMMANDS)
.PHONY: exports lint-exports
exports: $$(EXPORTERS)
	@scripts/make/check-exports --add $(EXPORTERS)
lint: lint-exports
lint-exports: $$(EXPORTERS)
	@scripts/make/check-exports $(EXPORTERS)
