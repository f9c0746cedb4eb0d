# make reference           the public headers as web pages, in build/reference; it needs Doxygen
# make install-reference   puts them beside the manual
# make check-manual        installs under build/, checks the links there, follows the tutorial, and
#                          builds and runs the examples of release 0.1
.PHONY: reference install-reference check-manual
reference:
	@$(RM) -r $(BUILD)/reference && mkdir -p $(BUILD)
	$(call say,DOC,$(BUILD)/reference/index.html) VERSION=$(VERSION) BUILD='$(BUILD)' \
	    doxygen scripts/package/Doxyfile

install-reference: reference
	@$(INSTALLER) install reference

TRIAL_PREFIX := $(abspath $(BUILD)/prefix)
check-manual:
	@$(RM) -r $(TRIAL_PREFIX)
	@$(MAKE) install install-reference PREFIX=$(TRIAL_PREFIX) >/dev/null
	@cd $(TRIAL_PREFIX)/share/doc/foothold && $(CURDIR)/scripts/make/check-docs
	@scripts/package/follow-tutorial $(TRIAL_PREFIX)
	@scripts/package/use-old-examples $(TRIAL_PREFIX)
