# foothold-server's HTTP library, and its parts as an archive for tests and fuzz targets.
HTTP_LIBS = $(shell $(PKG_CONFIG) --libs libmicrohttpd)
SERVER_APP := $(BUILD)/obj/server-app.a
$(SERVER_APP): $(call objects_of,$(filter-out %/main.c,$(SERVER_APP_SOURCES)))

$(BUILD)/bin/foothold-server: private override LDLIBS += $(HTTP_LIBS)

# It comes last on a link line, so what it needs is named again.
SERVER_APP_SUITES := $(filter $(BUILD)/suites/server/host/%,$(SUITE_PROGRAMS))
$(SERVER_APP_SUITES): $(SERVER_APP)
$(SERVER_APP_SUITES): private override LDLIBS += $(SERVER_APP) $(TEST_LIBRARY) $(LIBRARY) \
    $(HTTP_LIBS) $(LIBS)
