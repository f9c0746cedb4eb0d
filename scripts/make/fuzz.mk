# make fuzz: each parser under libFuzzer, ASan and UBSan. It needs clang.
# TARGETS="map token" picks targets, and FUZZ_SECONDS is the CPU time that each gets.

FUZZ_SECONDS ?= 600
FUZZER := $(BUILD)/fuzz/bin/fuzzer
FUZZ_SOURCES := $(filter-out %_test.c,$(call sources_in,tests/fuzz))
FUZZ_SUPPORT := tests/support/tamper.c tests/support/mock_browser.c

$(BUILD)/bin/fuzzer: $(call objects_of,$(FUZZ_SOURCES) $(FUZZ_SUPPORT)) $$(SERVER_APP) \
                     $(COMMANDS) $(TEST_LIBRARY) $(LIBRARY)
$(BUILD)/bin/fuzzer: LIBS = -fsanitize=fuzzer \
    -Wl,--wrap=fh_simulation_hash,--wrap=calloc,--wrap=free,--as-needed $(TOOL_LIBS) $(HTTP_LIBS)

# Tracing comparisons helps only where input is compared as it stands. Elsewhere, the range coder
# included, it would take most of the time.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
TRACED := shared/base shared/level shared/world platform proto/crypto proto/keyfile proto/replay \
          proto/message/control.c proto/session proto/transport/datagram.c server/host server/web \
          tools/level
$(foreach path,$(TRACED),$(if $(wildcard $(path)),,$(error TRACED names $(path), which is gone)))
UNTRACED := $(filter-out $(call sources_in,$(TRACED)), \
                         $(call sources_in,shared proto server client tools tests))
$(call objects_of,$(UNTRACED)): private PRIVATE_FLAGS += -fno-sanitize-coverage=trace-cmp
endif

# It comes last on the link line, so what it needs is named again.
$(BUILD)/suites/fuzz/run: $$(SERVER_APP)
$(BUILD)/suites/fuzz/run: private override LDLIBS += $(SERVER_APP) $(TEST_LIBRARY) $(LIBRARY) \
    $(HTTP_LIBS) $(LIBS)

.PHONY: fuzz fuzzer
fuzzer:
	@$(MAKE) $(FUZZER) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O2 -g' \
	    SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link'

fuzz: fuzzer
	@scripts/make/fuzz $(FUZZER) $(BUILD)/fuzz $(FUZZ_SECONDS) $(TARGETS)
