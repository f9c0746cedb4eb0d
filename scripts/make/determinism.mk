# make determinism        plays tests/determinism on every compiler, vector width and platform;
#                         PLATFORMS picks from native, aarch64, i686, s390x, windows and web
# make determinism-quick  the same, for this machine's compilers alone
# make crossplay          clients built for other platforms play on this machine's server

# FLOAT_FLAGS would overrule these, but whoever asks for them should hear why.
ifneq ($(filter -ffast-math -Ofast -funsafe-math-optimizations,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)),)
$(error -ffast-math and -Ofast break the promise that every machine computes the same bits)
endif

.PHONY: determinism determinism-quick crossplay corpus-player
determinism:
	@scripts/cross/determinism $(BUILD) $(PLATFORMS)
determinism-quick:
	@scripts/cross/determinism $(BUILD) quick
crossplay: $(BUILD)/bin/foothold-server
	@scripts/cross/crossplay $(BUILD)

corpus-player: $(BUILD)/determinism/play$(EXE)
$(BUILD)/determinism/play$(EXE): $(call objects_of,$(call sources_in,tests/determinism) $(SHARED_SOURCES))
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) $(LDLIBS) -o $@
