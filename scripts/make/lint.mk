# Checks of the sources. Each can be run alone.

CODE_FOLDERS := shared platform proto server client nav tools tests docs/examples
# Samples never change, whatever a later style or check would say of them.
CODE := $(filter-out tests/samples/%,$(call files_in,$(CODE_FOLDERS),*.[ch]))
PUBLIC_HEADERS := $(wildcard */include/foothold/*.h)
SCRIPTS = $(shell grep -rlE '^.!.*\b(ba)?sh$$|shellcheck shell=bash$$' scripts .ci)
TIDY_SOURCES = $(if $(FILES),$(call sources_in,$(FILES)),$(filter %.c,$(CODE)))

# Where a step is entered, and what a game's parts may call from one. lint-step checks these and
# every function that they reach, so it has objects of its own, with a section for each function.
STEP_ENTRIES := $(filter-out shared/mover/built_in/% shared/mover/trajectory.c shared/mover/state.c, \
    $(call sources_in,shared/mover shared/math shared/physics shared/world/queries.c \
                      shared/level/properties.c shared/level/listing.c shared/sim/push.c))
step_objects_of = $(patsubst %.c,$(BUILD)/obj/step/%.o,$1)

LINTS := lint-format lint-scripts lint-docs lint-layers lint-headers lint-step lint-tidy
.PHONY: lint format $(LINTS)
lint: $(LINTS)

format:
	@clang-format -i $(CODE)

lint-format:
	@clang-format --dry-run --Werror $(CODE)

lint-scripts:
	@shellcheck -x $(SCRIPTS)

lint-docs:
	@scripts/make/check-docs

lint-layers:
	@scripts/make/check-layers

lint-headers:
	@set -e; for header in $(PUBLIC_HEADERS); do \
	    $(CC) $(PUBLIC_INCLUDES) $(WARNINGS) -Werror -std=c11 -fsyntax-only -x c $$header; \
	    $(CXX) $(PUBLIC_INCLUDES) -Wall -Wextra -Wpedantic -Werror -std=c++11 -fsyntax-only \
	        -x c++ $$header; \
	done
	@$(CXX) $(PUBLIC_INCLUDES) -Wall -Wextra -Wpedantic -Werror -std=c++11 -fsyntax-only \
	    -x c++ tests/shared/schema/members.h

lint-step: $(call step_objects_of,$(SHARED_SOURCES))
	@scripts/make/check-step $(call step_objects_of,$(STEP_ENTRIES)) fh_step_bodies -- $^

$(BUILD)/obj/step/%.o: %.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) $(PRIVATE_FLAGS) -O0 -g0 -ffunction-sections -fdata-sections \
	    -U_FORTIFY_SOURCE -MMD -MP -c $< -o $@

lint-tidy: $(TIDY_SOURCES:%.c=$(BUILD)/obj/%.tidy)

# How far the analyser explores each function. Clang's own 225000 takes ten times as long.
ANALYSER_NODES ?= 15000
TIDY_FLAGS := $(PUBLIC_INCLUDES) $(PRIVATE_FLAGS) $(DEFINES) $(TEST_DEFINES)
$(BUILD)/obj/%.tidy: %.c $(wildcard .clang-tidy tests/.clang-tidy)
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet $< -- $(TIDY_FLAGS) $(WARNINGS) $(FLOAT_FLAGS) \
	    -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES)
	@$(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $< && touch $@
