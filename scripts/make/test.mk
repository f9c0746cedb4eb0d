# Tests and examples.

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
              -fno-omit-frame-pointer
TEST_DEFINES := -DFH_TEST_CHECKOUT='"$(CURDIR)"' -DFH_TEST_PROGRAMS='"$(abspath $(BUILD)/bin)"'
$(BUILD)/obj/tests/%.o: private PRIVATE_FLAGS += $(TEST_DEFINES)

# Each folder that holds a *_test.c becomes one program: tests/proto/link is suites/proto/link/run.
SUITES := $(sort $(patsubst tests/%/,%,$(dir $(call files_in,tests,*_test.c))))
chosen = $(if $(ONLY),$(filter $(foreach name,$(ONLY:%/=%),$(name:tests/%=%) $(name:tests/%=%)/%),$1),$1)
SUITE_PROGRAMS := $(patsubst %,$(BUILD)/suites/%/run,$(call chosen,$(SUITES)))
EXAMPLES := $(patsubst docs/%.c,$(BUILD)/%,$(wildcard docs/examples/*.c))
CHOSEN_EXAMPLES := $(if $(FILTER),,$(if $(call chosen,examples),$(EXAMPLES)))

SUPPORT := $(BUILD)/obj/support.a
$(SUPPORT): $(call objects_of,$(call sources_in,tests/support))

# Games for --game, from the public headers alone: tests/games/probe.c is games/probe.so.
TEST_GAMES := $(patsubst tests/%.c,$(BUILD)/%.so,$(wildcard tests/games/*.c))
$(BUILD)/games/%.so: tests/games/%.c $(wildcard */include/foothold/*.h) $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) $(LDFLAGS) -shared -fPIC $< -lm -o $@
	@for level in $(wildcard tests/games/$*.json); do cp $$level $(@D); done

# A suite that runs the programs has them built first.
programs_for = $(if $(shell grep -l 'tests/support/program.h' tests/$1/*.[ch]),$(PROGRAMS) $(TEST_GAMES))

$(BUILD)/suites/%/run: $$(call objects_of,$$(wildcard tests/$$*/*.c)) $(SUPPORT) $(COMMANDS) \
                       $(TEST_LIBRARY) $(LIBRARY) | $$(call programs_for,$$*)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ -lcriterion -Wl,--as-needed $(TOOL_LIBS) $(LDLIBS) -o $@

# Examples see the public headers and nothing else.
$(BUILD)/examples/%: docs/examples/%.c $(wildcard docs/examples/*.h) $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) $(LDFLAGS) $(filter-out %.h,$^) $(TEST_LIBS) $(LDLIBS) -o $@

.PHONY: test suites run-suites examples
test:
	@$(MAKE) run-suites BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g' SANITIZE='$(SANITIZERS)'

suites: $(SUITE_PROGRAMS) $(CHOSEN_EXAMPLES)
run-suites: suites
	@FILTER='$(FILTER)' scripts/make/run-suites $(SUITE_PROGRAMS) $(CHOSEN_EXAMPLES)

examples: $(EXAMPLES)
