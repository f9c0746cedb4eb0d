# What a build for Windows needs, with MinGW on either system.
ifneq ($(WINDOWS),)
WINDRES ?= $(if $(filter %-gcc,$(CC)),$(CC:%-gcc=%-windres),windres)

# MinGW's own isnan and isfinite set this off.
WARNINGS += -Wno-float-conversion

WINDOWS_MANIFEST := $(BUILD)/obj/manifest.o
$(WINDOWS_MANIFEST): scripts/package/windows.manifest
	@mkdir -p $(@D)
	$(call say,RES,$<) echo '1 24 "$<"' | $(WINDRES) -O coff -o $@

$(BUILD)/bin/foothold-client.exe: $(WINDOWS_MANIFEST)

# Players need none of the compiler's DLLs, and the stack is as large as on Linux.
LIBS += -lws2_32 -l:libwinpthread.a -static-libgcc -Wl,--stack,8388608
endif
