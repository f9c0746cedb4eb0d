# make test-enet: the virtual network under an ENet whose own calls cannot be replaced, as Ubuntu
# links it. Then, that a program which hides the virtual network from ENet refuses to soak.

SYMBOLIC_ENET := $(BUILD)/symbolic-enet

.PHONY: test-enet
test-enet: $(SYMBOLIC_ENET)/foothold-hidden
	@scripts/make/symbolic-copy "$$($(CC) -print-file-name=libenet.so.7)" $(SYMBOLIC_ENET)/libenet.so.7
	@LD_LIBRARY_PATH=$(abspath $(SYMBOLIC_ENET)) $(MAKE) run-suites \
	    ONLY='proto/transport tools/virtual tools/soak'
	@$< soak --duration 1 2>&1 | grep "does not get ENet's traffic" >/dev/null

$(SYMBOLIC_ENET)/foothold-hidden: $(call objects_of,tools/main.c) $(COMMANDS) \
                                  $(TEST_LIBRARY) $$(NAV_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ -Wl,--exclude-libs,ALL $(RECAST_LIBS) $(TOOL_LIBS) $(LDLIBS) -o $@
