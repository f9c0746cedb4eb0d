# foothold-server's HTTP library.
HTTP_LIBS = $(shell $(PKG_CONFIG) --libs libmicrohttpd)

$(BUILD)/bin/foothold-server: private override LDLIBS += $(HTTP_LIBS)

# It comes last on a link line, so what it needs is named again.
SERVER_APP_SUITES := $(filter $(BUILD)/suites/server/host/%,$(SUITE_PROGRAMS))
$(SERVER_APP_SUITES): $(SERVER_APP)
$(SERVER_APP_SUITES): private override LDLIBS += $(SERVER_APP) $(TEST_LIBRARY) $(LIBRARY) \
    $(HTTP_LIBS) $(LIBS)
