# Checks of the sources. Each can be run alone.

CODE_FOLDERS := shared platform proto server client nav tools tests docs/examples
CODE := $(call files_in,$(CODE_FOLDERS),*.[ch])
PUBLIC_HEADERS := $(wildcard */include/foothold/*.h)
SCRIPTS = $(shell grep -rlE '^.!.*\b(ba)?sh$$|shellcheck shell=bash$$' scripts .ci)
TIDY_SOURCES = $(if $(FILES),$(call sources_in,$(FILES)),$(filter %.c,$(CODE)))

# The code that runs inside a step. The files left out set things up beforehand.
STEP_FOLDERS := $(addprefix shared/,math collision mover) \
    $(addprefix shared/schema/,layout.c table.c command.c pack_order.c vocabulary.c) shared/sim/push.c
OUTSIDE_THE_STEP := shared/collision/tree_build.c shared/collision/faces.c \
    shared/mover/built_in/built_in.c
STEP_SOURCES := $(filter-out $(OUTSIDE_THE_STEP),$(call sources_in,$(STEP_FOLDERS)))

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

lint-step: $(call objects_of,$(STEP_SOURCES))
	@scripts/make/check-step $^

lint-tidy: $(TIDY_SOURCES:%.c=$(BUILD)/obj/%.tidy)

# How far the analyser explores each function. Clang's own 225000 takes ten times as long.
ANALYSER_NODES ?= 15000
TIDY_FLAGS := $(PUBLIC_INCLUDES) $(PRIVATE_FLAGS) $(DEFINES) $(TEST_DEFINES)
$(BUILD)/obj/%.tidy: %.c $(wildcard .clang-tidy tests/.clang-tidy)
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet $< -- $(TIDY_FLAGS) $(WARNINGS) $(FLOAT_FLAGS) \
	    -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES)
	@$(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $< && touch $@
