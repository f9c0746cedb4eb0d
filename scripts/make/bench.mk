# Benchmarks. tests/bench/NAME.c is a program, and tests/bench/NAME/ holds the rest of it.

BENCHMARKS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
CHOSEN_BENCHMARKS := $(if $(ONLY),$(addprefix $(BUILD)/bench/,$(ONLY)),$(BENCHMARKS))

$(BENCHMARKS): $(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o \
        $$(call objects_of,$$(call sources_in,tests/bench/$$* tests/bench/support)) \
        $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(TEST_LIBS) $(LDLIBS) -o $@

ifeq ($(shell $(PKG_CONFIG) --exists bullet && echo found),found)
BULLET_RIVALS := wander bodies
$(BULLET_RIVALS:%=$(BUILD)/bench/%): $(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%/bullet.o
$(BULLET_RIVALS:%=$(BUILD)/bench/%): private TEST_LIBS += \
    $(shell $(PKG_CONFIG) --libs bullet) -lstdc++
$(BULLET_RIVALS:%=$(BUILD)/obj/tests/bench/%.o): private DEFINES += -DFH_BENCH_BULLET
$(BUILD)/obj/tests/bench/%/bullet.o: tests/bench/%/bullet.cpp $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CXX,$<) $(CXX) -std=c++14 -O2 -Wall -Wextra $(if $(WERROR),-Werror) -I. \
	    $(PUBLIC_INCLUDES) $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags bullet)) \
	    -MMD -MP -c $< -o $@
endif

.PHONY: benchmarks bench
benchmarks: $(BENCHMARKS)
bench: $(CHOSEN_BENCHMARKS) $(PROGRAMS)
	@set -e; PATH="$(abspath $(BUILD)/bin):$$PATH"; \
	    for benchmark in $(CHOSEN_BENCHMARKS); do $$benchmark $(LEVELS); done
