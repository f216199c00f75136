# Each tests/unit/test_*.c is a program. `make unit` runs all, and `make unit-index` runs one.
UNITS := $(patsubst tests/unit/test_%.c,%,$(sort $(wildcard tests/unit/test_*.c)))
UNIT_PREFIX := $(BUILD)/tests/unit/test_
UNIT_SUPPORT := $(addprefix tests/unit/,check.c fixture.c samples.c)

.PHONY: unit $(UNITS:%=unit-%)

unit: $(UNITS:%=unit-%)

$(UNITS:%=unit-%): unit-%: $(UNIT_PREFIX)%
	$(RUN) $<

$(UNITS:%=$(UNIT_PREFIX)%): %: %.o $(call objects,$(CORE) $(UNIT_SUPPORT))
	$(CC) $(CFLAGS) $(LDFLAGS) $(UNIT_LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs cmocka) $(LIBRARIES)

$(addprefix $(UNIT_PREFIX),$(filter-out allocation,$(UNITS))): $(call objects,tests/unit/exhausted.c)
$(UNIT_PREFIX)regressions: $(call objects,tests/fuzz/exercise.c)

# This one ends as the program does, so it takes the real command line.
$(UNIT_PREFIX)allocation: \
	$(call objects,ui/shutdown.c $(addprefix ui/cli/,commands.c companions.c medium.c options.c save.c session.c sort.c))
$(UNIT_PREFIX)allocation: \
	UNIT_LDFLAGS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
