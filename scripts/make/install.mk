# make install            everything, under $(DESTDIR)$(PREFIX); `make uninstall` removes it again
# make install-server     foothold-server and foothold, with no need of graphics packages
# make install-client, install-tools, install-libraries
#
# The manual pages come from running each program with --help. In a cross build, RUNNER names the
# emulator for that, or MANUALS=0 leaves them out.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

# What a game's own modes need, in a form that gcc and clang both take, for C and for C++.
GAME_FLOAT_FLAGS := $(filter-out -std=% -fno-math-errno,$(FLOAT_FLAGS)) -fno-tree-vectorize \
                    $(if $(filter s390%,$(MACHINE)),-fexcess-precision=fast)

INSTALL_VARIABLES = BUILD='$(BUILD)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' BINDIR='$(BINDIR)' \
    LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' MANDIR='$(MANDIR)' \
    VERSION=$(VERSION) EXE=$(EXE) RUNNER='$(RUNNER)' MANUALS='$(MANUALS)' \
    SHARED_FILE=$(notdir $(SHARED_LIBRARY)) SHARED_SONAME=$(SHARED_SONAME) \
    SHARED_LINK=$(SHARED_LINK) FLOAT_FLAGS='$(strip $(GAME_FLOAT_FLAGS))' \
    LIBS='$(strip $(LIBS))' RECAST_LIBS='$(RECAST_LIBS)' \
    HTTP_LIBS='$(if $(ADD_ONS),$(strip $(HTTP_LIBS)))' \
    CLIENT_BASE=$(if $(CLIENT_HAS_NAV),nav,static) \
    CLIENT_LIBS='$(strip $(WINDOW_LIBS) $(if $(WINDOWS),,-ldl))'
INSTALLER = $(INSTALL_VARIABLES) scripts/package/install

# The other static libraries use this one's private names. As one object it is linked whole, so a
# game that also names the shared library cannot end up with half of each.
WHOLE_LIBRARY := $(BUILD)/whole/libfoothold.a
$(WHOLE_LIBRARY): $(BUILD)/whole/foothold.o
$(BUILD)/whole/foothold.o: $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/obj/sources
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(CC) $(CFLAGS) -r -nostdlib $(filter %.o,$^) -o $@

# The libraries of navigation, importing, tests, the server and the tools are for Linux.
ADD_ONS := $(if $(WINDOWS)$(MACOS),,add-ons)
INSTALLED_LIBRARIES = $(WHOLE_LIBRARY) $(SHARED_LIBRARY) $(CLIENT_APP) \
    $(if $(ADD_ONS),$(NAV_LIBRARY) $(IMPORT_LIBRARY) $(TEST_LIBRARY) $(SERVER_APP) $(COMMANDS))

.PHONY: install install-server install-client install-tools install-libraries uninstall
install: install-server install-client install-libraries
install-server: $(BUILD)/bin/foothold-server install-tools
	@$(INSTALLER) install server
install-tools: $(BUILD)/bin/foothold
	@$(INSTALLER) install tools
install-client: $(BUILD)/bin/foothold-client$(EXE)
	@$(INSTALLER) install client
install-libraries: $$(INSTALLED_LIBRARIES)
	@$(INSTALLER) install runtime development $(ADD_ONS)
uninstall:
	@$(INSTALLER) uninstall reference web server tools client runtime development add-ons
