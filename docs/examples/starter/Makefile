# make         builds the game, a shared object that Foothold's programs load with --game
# make play    plays it offline, against bots
# make test    runs its scenario, and a soak test over a bad link
# make web     builds the page that plays it in a browser, in web/
GAME := my-game.so
CFLAGS ?= -O2 -g -Wall -Wextra -Wno-missing-field-initializers

# These flags make every machine compute the same bits. The game links no library of Foothold's,
# since the program that loads it has one.
FOOTHOLD_FLAGS = $(or $(shell pkg-config --cflags foothold), \
    $(error Install Foothold, or add its lib/pkgconfig folder to PKG_CONFIG_PATH))

$(GAME): $(wildcard *.c *.h)
	$(CC) -std=c11 $(CPPFLAGS) $(CFLAGS) $(FOOTHOLD_FLAGS) -fPIC -shared $(LDFLAGS) \
	    $(filter %.c,$^) -lm -o $@

.PHONY: play test web clean
play: $(GAME)
	foothold-client --game $(GAME) --offline --bots 3

test: $(GAME)
	foothold run test.json --game $(GAME) --synctest >/dev/null
	foothold soak --game $(GAME) --clients 8 --duration 60 --link wifi --chaos all

WEB_KIT ?= $(shell pkg-config --variable=libdir foothold)/foothold/web-kit
web:
	$(if $(wildcard $(WEB_KIT)/link),,$(error Run "make install-web" in Foothold's source first))
	$(WEB_KIT)/link web $(wildcard *.c) $(filter-out test.json,$(wildcard *.json))

clean:
	$(RM) -r $(GAME) web
