# The program that times the loader's ordered stages, by standing between it and these functions.
ORDERED := $(BUILD)/tests/bench/ordered
ORDERED_WRAPS := gate_enter gate_await gate_leave pthread_mutex_lock pthread_mutex_unlock \
	pipeline_begin work_all work_each

bench: $(ORDERED)
bench: export ORDERED := $(abspath $(ORDERED))

$(ORDERED): $(call objects,$(CORE) tests/bench/ordered.c)
	$(call brief,LINK)$(CC) $(CFLAGS) $(LDFLAGS) $(ORDERED_WRAPS:%=-Wl,--wrap=%) -o $@ $^ $(LIBRARIES)

# The program that writes large OTF2 archives.
RING := $(BUILD)/tests/bench/ring

bench: $(RING)
bench: export RING := $(abspath $(RING))

$(RING): $(RING).o
	$(call brief,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs otf2)

# So that a change which breaks them is seen without running the benchmark.
test-builds: $(ORDERED) $(RING)
