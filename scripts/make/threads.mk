# make test-threads: the server on several threads, under ThreadSanitizer.

.PHONY: test-threads
test-threads:
	@TSAN_OPTIONS="halt_on_error=1:abort_on_error=1:$${TSAN_OPTIONS:-}" $(MAKE) run-suites \
	    BUILD=$(BUILD)/thread-sanitized CFLAGS='-O1 -g' SANITIZE=-fsanitize=thread ONLY=server/threads
