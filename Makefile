# make            the library and the programs, in build/
# make test       the test suites, under ASan and UBSan
BUILD ?= build
CFLAGS ?= -O2 -g

# The simulation gives the same bits everywhere only with these.
FLOAT_FLAGS := -std=c11 -ffp-contract=off -fno-fast-math -fno-math-errno
ifeq ($(findstring clang,$(shell $(CC) --version)),)
FLOAT_FLAGS += -fno-tree-vectorize -fexcess-precision=fast
endif
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wno-missing-field-initializers
INCLUDES := -I. $(addprefix -I,$(wildcard */include))
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(FLOAT_FLAGS) -MMD -MP

LIBRARY_SOURCES := $(shell find shared -name '*.c')

all: $(BUILD)/lib/libfoothold.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/lib/libfoothold.a: $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcs $@ $^

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
