# foothold-server's libraries for HTTP, WebSockets and DTLS. Debian's wslay has no .pc file.
HTTP_LIBS = $(shell $(PKG_CONFIG) --libs libmicrohttpd openssl) -lwslay

$(BUILD)/bin/foothold-server: private override LDLIBS += $(HTTP_LIBS)

# It comes last on a link line, so what it needs is named again.
WEB_SUITE := $(BUILD)/suites/server/web/run
SERVER_APP_USERS := $(filter $(BUILD)/suites/server/host/%,$(SUITE_PROGRAMS)) $(WEB_SUITE) \
                    $(BUILD)/bench/web
$(SERVER_APP_USERS): $(SERVER_APP)
$(SERVER_APP_USERS): private override LDLIBS += $(SERVER_APP) $(TEST_LIBRARY) $(LIBRARY) \
    $(HTTP_LIBS) $(LIBS)

$(WEB_SUITE): $(call objects_of,tests/server/host/hosted.c)
$(BUILD)/bench/web: $(call objects_of,tests/support/mock_browser.c)
