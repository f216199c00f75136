# Each tests/unit/test_*.c is a program. `make unit` runs all, and `make unit-index` runs one.
UNITS := $(patsubst tests/unit/test_%.c,%,$(sort $(wildcard tests/unit/test_*.c)))
UNIT_PREFIX := $(BUILD)/tests/unit/test_
UNIT_SUPPORT := $(addprefix tests/unit/,check.c fixture.c samples.c)

.PHONY: unit $(UNITS:%=unit-%)

unit: $(UNITS:%=unit-%)

$(UNITS:%=unit-%): unit-%: $(UNIT_PREFIX)%
	$(RUN) $<

$(UNITS:%=$(UNIT_PREFIX)%): %: %.o $(call objects,$(CORE) $(UNIT_SUPPORT))
	$(call brief,LINK)$(CC) $(CFLAGS) $(LDFLAGS) $(UNIT_LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs cmocka) $(LIBRARIES)

$(UNIT_PREFIX)readers: $(call objects,tests/unit/example_reader.c)
$(UNIT_PREFIX)regressions: $(call objects,tests/fuzz/exercise.c tests/fuzz/index.c)

# These take the program's front end, and allocators that can be made to fail.
FAILING_UNITS := $(addprefix $(UNIT_PREFIX),allocation recovery stopping)
$(FAILING_UNITS): $(call objects,tests/unit/failing.c $(filter-out ui/main.c,$(FRONT)))
$(FAILING_UNITS): \
	UNIT_LDFLAGS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
