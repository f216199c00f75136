# One libFuzzer target for each parser, one for index files, and one for the expression language.
# `make -j8 fuzz` runs them side by side, and `make fuzz-paje` runs one.
# A find is saved in $(BUILD)/fuzz/finds. Once it is fixed, move it to tests/fuzz/regressions/TARGET.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 1000
FUZZ_TARGETS := paraver paje chrome mpich gpu-qin nvbitfi sassifi frss index expression
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_BUILD = $(BUILD)/fuzz

# Only the first -max_len bytes of a seed are used.
fuzz_data_paraver := tests/data/*.prv
fuzz_data_paje := tests/data/*.paje
fuzz_data_mpich := tests/data/hang/*
fuzz_data_gpu-qin := tests/data/campaign.log
fuzz_data_nvbitfi := tests/data/nvbitfi/*/*
fuzz_data_sassifi := tests/data/sassifi/*/*
fuzz_data_frss := tests/data/memory.txt

# $1 is the target, and $2 the directory that collects new inputs.
fuzz_run = mkdir -p $2 $(FUZZ_BUILD)/finds && \
	$(foreach file,$(wildcard $(fuzz_data_$1)),cp $(file) $2 &&) \
	$(FUZZ_BUILD)/fuzz-$1 $2 $(wildcard tests/fuzz/seeds/$1 tests/fuzz/regressions/$1) \
	-max_len=8192 -timeout=30 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/finds/$1-

.PHONY: fuzz fuzz-short fuzzers $(FUZZ_TARGETS:%=fuzz-%) $(FUZZ_TARGETS:%=fuzz-short-%)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-short: $(FUZZ_TARGETS:%=fuzz-short-%)

fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' LDFLAGS= \
		$(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzers
	$(call fuzz_run,$*,$(FUZZ_BUILD)/corpus/$*) -max_total_time=$(FUZZ_SECONDS)

$(FUZZ_TARGETS:%=fuzz-short-%): fuzz-short-%: fuzzers
	rm -rf $(FUZZ_BUILD)/short/$*
	$(call fuzz_run,$*,$(FUZZ_BUILD)/short/$*) -seed=1 -runs=$(FUZZ_RUNS) -verbosity=0 -print_funcs=0

$(FUZZ_TARGETS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzzer
	ln -sf fuzzer $@

$(BUILD)/fuzzer: $(call objects,$(CORE) $(wildcard tests/fuzz/*.c) tests/unit/fixture.c tests/unit/samples.c)
	$(call brief,LINK)$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
