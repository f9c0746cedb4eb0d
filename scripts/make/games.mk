# The games in docs/examples, as shared objects in build/games, and the one that `foothold new` writes.

EXAMPLE_GAMES := $(patsubst docs/examples/%/game.c,$(BUILD)/games/%/game.so, \
                            $(wildcard docs/examples/*/game.c))
$(BUILD)/games/%/game.so: $$(wildcard docs/examples/$$*/*.[ch] docs/examples/$$*/*.json) \
                          $(wildcard */include/foothold/*.h) $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CC,docs/examples/$*) $(COMPILE) $(LDFLAGS) -shared -fPIC $(filter %.c,$^) -lm -o $@
	@cp $(filter %.json,$^) $(@D)

examples: $(EXAMPLE_GAMES)
$(filter $(BUILD)/suites/programs/%,$(SUITE_PROGRAMS)): | $(EXAMPLE_GAMES)

STARTER_FILES := $(addprefix docs/examples/starter/,README.md Makefile CMakeLists.txt) \
                 $(wildcard $(addprefix docs/examples/starter/,*.c *.h *.json))
$(BUILD)/obj/docs/examples/starter.inc: $(STARTER_FILES)
	@mkdir -p $(@D)
	$(call say,GEN,docs/examples/starter) for file in $^; do \
	    printf '%s\0' "$${file##*/}"; cat "$$file"; printf '\0'; done | $(AS_C_ARRAY) >$@
$(addprefix $(BUILD)/obj/tools/new/command,.o .tidy): $(BUILD)/obj/docs/examples/starter.inc
