# make fuzz: each parser under libFuzzer, ASan and UBSan. It needs clang.
# TARGETS="map token" picks targets, and FUZZ_SECONDS is the time that each gets.

FUZZ_SECONDS ?= 600
FUZZER := $(BUILD)/fuzz/bin/fuzzer
FUZZ_SOURCES := $(filter-out %_test.c,$(call sources_in,tests/fuzz))

$(BUILD)/bin/fuzzer: $(call objects_of,$(FUZZ_SOURCES) tests/support/tamper.c) $$(SERVER_APP) \
                     $(COMMANDS) $(TEST_LIBRARY) $(LIBRARY)
$(BUILD)/bin/fuzzer: LIBS := -fsanitize=fuzzer -Wl,--wrap=fh_simulation_hash,--as-needed $(TOOL_LIBS)

# Tracing comparisons helps only in a parser, and would take most of the time in these.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
UNTRACED := $(addprefix shared/,collision guide index mantle math modes mover moves rules solo)
$(call objects_of,$(call sources_in,$(UNTRACED))): \
    private PRIVATE_FLAGS += -fno-sanitize-coverage=trace-cmp
endif

# It comes last on the link line, so what it needs is named again.
$(BUILD)/suites/fuzz/run: $$(SERVER_APP)
$(BUILD)/suites/fuzz/run: private override LDLIBS += $(SERVER_APP) $(TEST_LIBRARY) $(LIBRARY) $(LIBS)

.PHONY: fuzz fuzzer
fuzzer:
	@$(MAKE) $(FUZZER) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
	    SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link'

fuzz: fuzzer
	@scripts/make/fuzz $(FUZZER) $(BUILD)/fuzz $(FUZZ_SECONDS) $(TARGETS)
