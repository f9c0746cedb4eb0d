# The shared libraries. They are made of the same objects as the static ones, and export only what
# the public headers mark with FH_API.

VERSION := $(shell sed -n 's/.*define FH_VERSION "\(.*\)"/\1/p' shared/include/foothold/base.h)
# Raise this when a public struct changes its layout.
SOVERSION := 0

ifneq ($(MACOS),)
shared_link = $1.dylib
shared_soname = $1.$(SOVERSION).dylib
shared_file = $1.$(VERSION).dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(call shared_soname,$1) -current_version $(VERSION)
else
shared_link = $1.so
shared_soname = $1.so.$(SOVERSION)
shared_file = $1.so.$(VERSION)
SHARED_FLAGS = -shared -Wl,-soname,$(call shared_soname,$1) -Wl,--no-undefined,--as-needed \
               -Wl,-Bsymbolic-functions,--exclude-libs,ALL
endif

SHARED_NAMES := libfoothold
shared_path = $(BUILD)/lib/$(call shared_file,$1)

ifeq ($(WINDOWS)$(SANITIZE),)
LIBRARY_FLAGS := -fPIC -fvisibility=hidden $(if $(MACOS),,-fno-semantic-interposition)
SHARED_LIBRARIES := $(foreach name,$(SHARED_NAMES),$(call shared_path,$(name)))
endif
$(call objects_of,$(LIBRARY_SOURCES)): private PRIVATE_FLAGS += $(LIBRARY_FLAGS)

server: $(SHARED_LIBRARIES)

$(call shared_path,libfoothold): $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/obj/sources
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $(call SHARED_FLAGS,libfoothold) $(filter %.o,$^) $(LIBS) $(LDLIBS) -o $@
