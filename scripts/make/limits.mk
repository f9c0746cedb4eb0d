.PHONY: lint-limits
lint: lint-limits
lint-limits:
	@CC='$(CC)' scripts/make/check-limits $(PUBLIC_INCLUDES)
