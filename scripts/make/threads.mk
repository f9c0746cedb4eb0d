# make test-threads: a soak of a server on three threads, under ThreadSanitizer. It is no Criterion
# suite, because Criterion cannot start under that sanitiser.

.PHONY: test-threads
test-threads:
	@$(MAKE) $(BUILD)/thread-sanitized/bin/foothold \
	    BUILD=$(BUILD)/thread-sanitized CFLAGS='-O1 -g' SANITIZE=-fsanitize=thread
	@TSAN_OPTIONS="halt_on_error=1:$${TSAN_OPTIONS:-}" $(BUILD)/thread-sanitized/bin/foothold soak \
	    --threads 3 --clients 36 --duration 3 --link broadband --predict-remotes --chaos parts
