# These leave their results in $(BUILD)/dist.
# make dist           the sources of the last commit, as a tarball
# make deb            Debian packages; with WINDOW=0 the client in them is headless
# make dist-windows   a zip of the client for Windows, built on Debian
# make check-install  installs from the tarball, the packages and a clone, and uses each
DIST := $(BUILD)/dist

.PHONY: dist deb dist-windows check-install
dist:
	@git ls-files --error-unmatch Makefile >/dev/null 2>&1 || \
	    { echo 'make dist needs a git checkout.' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'The tarball leaves out changes that are not committed.' >&2
	@mkdir -p $(DIST)
	git archive --prefix=foothold-$(VERSION)/ -o $(DIST)/foothold-$(VERSION).tar.gz HEAD

deb: override PREFIX := /usr
deb: override LIBDIR = /usr/lib/$(shell dpkg-architecture --query DEB_HOST_MULTIARCH)
deb: override DESTDIR := $(abspath $(BUILD)/deb/root)
deb: $(PROGRAMS) $$(INSTALLED_LIBRARIES)
	@$(INSTALL_VARIABLES) SOVERSION=$(SOVERSION) WINDOW=$(WINDOW) scripts/package/deb $(DIST)

dist-windows:
	@scripts/package/windows $(DIST) foothold-$(VERSION)-windows-x86_64

check-install:
	@scripts/package/check-install
