# make soak           SEEDS=200 varied soaks with mishaps, then long ones for memory. FIRST_SEED=N
#                     starts elsewhere, and LEVELS="a.json b.json" takes turns over those levels
# make soak-planted   shows that the soak fails on each bug of tests/planted
SEEDS ?= 200
FIRST_SEED ?= 1

.PHONY: soak soak-planted
soak: $(BUILD)/bin/foothold
	@scripts/make/soak $< $(FIRST_SEED) $(SEEDS) $(LEVELS)

soak-planted:
	@scripts/make/soak-planted
