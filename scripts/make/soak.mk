# make soak           SEEDS=200 varied soaks with chaos, then long ones for memory, on every core.
#                     It also takes FIRST_SEED, DURATION, LEVELS, GAME and JOBS: see docs/soak.md
# make soak-planted   shows that those soaks fail on each bug of tests/planted
# make soak-desync    shows that one flipped bit is caught in each of DESYNC_SEEDS=1000 short soaks
SEEDS ?= 200
DESYNC_SEEDS ?= 1000
FIRST_SEED ?= 1
SOAK_GAME := $(or $(GAME),$(BUILD)/games/starter/game.so)

PLANTED_BUGS := forgotten_field late_guide blind_move leak
PLANTED_FLAGS := $(foreach name,fh_prediction_reconcile fh_state_copy fh_client_update \
                                fh_change_read fh_nearby_advance, \
                           -Xlinker --wrap=$(name))
PLANTED := $(BUILD)/planted/foothold

$(BUILD)/suites/planted/run: private override LDLIBS += $(PLANTED_FLAGS)
$(PLANTED): $(call objects_of,tools/main.c $(wildcard tests/planted/*_bugs.c)) $(COMMANDS) \
            $(TEST_LIBRARY) $(NAV_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(PLANTED_FLAGS) $(RECAST_LIBS) $(TOOL_LIBS) $(LDLIBS) -o $@

.PHONY: soak soak-desync soak-planted
soak: $(BUILD)/bin/foothold $(SOAK_GAME)
	@GAME=$(SOAK_GAME) scripts/make/soak $< $(FIRST_SEED) $(SEEDS) \
	    $(or $(LEVELS),shared/level/showcase.json)

soak-desync: $(BUILD)/bin/foothold
	@scripts/make/soak-desync $< $(FIRST_SEED) $(DESYNC_SEEDS)

# A leak shows only in the long runs, so a few seeds are enough to get there.
soak-planted: $(PLANTED)
	@for bug in $(PLANTED_BUGS); do \
	    found=$$(FH_PLANTED_BUG=$$bug STOP_AFTER=1 scripts/make/soak $< $(FIRST_SEED) 10 | \
	             grep -m 1 '^Failure') || { echo "The soak missed $$bug."; exit 1; }; \
	    echo "$$bug: $$found"; \
	done
