# libfoothold-nav: C, over a C++ shim of Recast and Detour, which have no pkg-config file on Debian.
CXXFLAGS ?= $(CFLAGS)
RECAST_INCLUDES ?= -isystem /usr/include/recastnavigation
RECAST_LIBS ?= -lRecast -lDetourCrowd -lDetour -lstdc++

NAV_SHIM := $(call files_in,nav,*.cpp)
NAV_OBJECTS := $(call objects_of,$(call sources_in,nav)) $(NAV_SHIM:%.cpp=$(BUILD)/obj/%.o)
NAV_LIBRARY := $(BUILD)/lib/libfoothold-nav.a
NAV_CXXFLAGS = -std=c++14 -ffp-contract=off -I. $(PUBLIC_INCLUDES) $(RECAST_INCLUDES) \
               $(filter-out %-prototypes,$(WARNINGS))

server: $(NAV_LIBRARY)
$(NAV_LIBRARY): $(NAV_OBJECTS)

$(BUILD)/obj/nav/%.o: nav/%.cpp $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CXX,$<) $(CXX) $(NAV_CXXFLAGS) $(CPPFLAGS) $(if $(WERROR),-Werror) $(CXXFLAGS) \
	    $(SANITIZE) -fno-rtti -MMD -MP -c $< -o $@

$(filter-out %-client,$(PROGRAMS)): $(NAV_OBJECTS)
$(filter-out %-client,$(PROGRAMS)): private override LDLIBS += $(RECAST_LIBS) $(LIBS)

# It comes last on a link line, so what it needs is named again.
NAV_USERS := $(SUITE_PROGRAMS) $(EXAMPLES) $(BENCHMARKS)
$(NAV_USERS): $(NAV_LIBRARY)
$(NAV_USERS): private override LDLIBS += $(NAV_LIBRARY) $(LIBRARY) \
    -Wl,--as-needed $(RECAST_LIBS) $(LIBS)

.PHONY: lint-nav-format format-nav
NAV_SHIM_CODE := $(NAV_SHIM) $(call files_in,nav,*.hpp)
lint-format: lint-nav-format
lint-nav-format:
	@clang-format --dry-run --Werror $(NAV_SHIM_CODE)
format: format-nav
format-nav:
	@clang-format -i $(NAV_SHIM_CODE)

lint-tidy: $(patsubst %.cpp,$(BUILD)/obj/%.tidy,$(if $(FILES),$(call files_in,$(filter nav%,$(FILES)),*.cpp),$(NAV_SHIM)))
$(BUILD)/obj/nav/%.tidy: nav/%.cpp .clang-tidy $(wildcard nav/shim/*.h*)
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet --header-filter='nav/.*' $< -- $(NAV_CXXFLAGS) \
	    -fno-caret-diagnostics && touch $@

$(BUILD)/bench/paths $(BUILD)/bench/crowd: $(call objects_of,tests/support/trip.c)
