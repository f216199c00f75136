# docs/install.md describes the targets and variables.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
# What reads gzip: libisal, or zlib, which is slower but is on every machine.
INFLATE ?= libisal
# Libraries that are used where they are found. Without one, the program says so when it needs it.
OPTIONAL ?= libzstd liblzma libsupc++ otf2

# Whoever names the build directory is scripting, and chooses -j too.
ifeq ($(MAKELEVEL) $(origin BUILD),0 file)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:

# Several goals run in turn, each in a make of its own: so the build sees what `deps` installed.
ifneq ($(word 2,$(MAKECMDGOALS)),)
.NOTPARALLEL:
.PHONY: $(MAKECMDGOALS)
$(MAKECMDGOALS):
	@$(MAKE) $@
else

# conda's pkg-config would take it for the place of the libraries.
unexport PREFIX

OLDEST_otf2 := 3
FOUND := $(foreach name,$(OPTIONAL), \
	$(shell $(PKG_CONFIG) --atleast-version=$(or $(OLDEST_$(name)),0) $(name) && echo $(name)))
# The compiler's demangler. It is linked in, so the program needs no C++ library to run.
DEMANGLER := $(if $(filter libsupc++,$(OPTIONAL)),$(wildcard $(shell $(CC) -print-file-name=libsupc++.a)))
PACKAGES := ncursesw libpcre2-8 $(INFLATE) $(FOUND)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla -Wundef -Wwrite-strings -Wno-missing-field-initializers
LANGUAGE := -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc -I. \
	$(if $(filter zlib,$(INFLATE)),-DINFLATE_WITH_ZLIB) $(FOUND:%=-DWITH_%) \
	$(if $(DEMANGLER),-DWITH_libsupcxx) \
	$(filter-out -D_XOPEN_SOURCE% -D_DEFAULT_SOURCE -D_GNU_SOURCE, \
		$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
LIBRARIES = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) $(DEMANGLER) -lm -pthread \
	-Wl,--wrap=free

UNBUILT := $(if $(filter otf2,$(FOUND)),,parsers/otf2/read/%)
CORE := $(filter-out $(UNBUILT),$(sort $(shell find src parsers -name '*.c')))
FRONT := $(sort $(shell find ui -name '*.c'))
SOURCES := $(CORE) $(FRONT) $(sort $(wildcard tests/*/*.c))
HEADERS := $(sort $(shell find src parsers ui tests -name '*.h'))
PRODUCT := $(CORE) $(FRONT) $(filter-out tests/%,$(HEADERS))
PROGRAM := $(BUILD)/ranklet
objects = $(patsubst %.c,$(BUILD)/%.o,$1)

# Goes before a command, which is then shown as a word and its target, or whole with V=1.
brief = $(if $(filter 1,$(V)),,@printf '  %-5s %s\n' $1 $(or $2,$@);)

export RANKLET = $(abspath $(PROGRAM))

.PHONY: all core static demo screenshots clean deps deps-dev install uninstall dist \
	test test-cli test-builds test-arm conformance sanitize bench lint circles tidy format

# Building

all: $(PROGRAM)
core: $(call objects,$(CORE))

$(PROGRAM): $(call objects,$(CORE) $(FRONT))
	$(call brief,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(call brief,CC,$<)$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP -c -o $@ $<

-include $(SOURCES:%.c=$(BUILD)/%.d)

# An index file serves only builds of the same source; see src/index/edition.h.
EDITION = -DSOURCE_CHECKSUM=0x$(shell (echo $(DEMANGLER:%=demangler); cat $(PRODUCT)) | md5sum | cut -c1-16)U
$(BUILD)/src/index/edition.o: $(PRODUCT)
$(BUILD)/src/index/edition.o $(BUILD)/src/index/edition.tidy: private LANGUAGE += $(EDITION)

# Debian has no static ISA-L.
static:
	$(MAKE) BUILD=$(BUILD)/static INFLATE=zlib PKG_CONFIG='$(PKG_CONFIG) --static' \
		LDFLAGS='$(LDFLAGS) -static -s' all

demo: $(PROGRAM)
	$(PROGRAM) tests/data/flame.prv

screenshots: $(PROGRAM)
	screenshots/make.sh

clean:
	rm -rf $(BUILD)

# Debian's packages

deps: DEBIAN := gcc g++ libc6-dev pkgconf libncurses-dev libpcre2-dev libisal-dev zlib1g-dev \
	libzstd-dev liblzma-dev libopen-trace-format2-dev otf2-tools \
	libcmocka-dev python3 tmux pajeng zstd libsimgrid-dev
deps-dev: DEBIAN := clang clang-format clang-tidy libclang-rt-dev man-db zsh \
	gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
INSTALLED = $(shell dpkg-query -Wf '$${db:Status-Status}:$${Package} ' $(DEBIAN) 2>/dev/null)
MISSING = $(filter-out $(INSTALLED:installed:%=%),$(DEBIAN))
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -q

deps-dev: deps
deps deps-dev:
	$(if $(MISSING),$(APT) update; $(APT) install -y --no-install-recommends $(MISSING),@:)

# Installing

INSTALLED_PROGRAM := $(DESTDIR)$(PREFIX)/bin/ranklet
INSTALLED_man := $(DESTDIR)$(PREFIX)/share/man/man1/ranklet.1
INSTALLED_bash := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/ranklet
INSTALLED_zsh := $(DESTDIR)$(PREFIX)/share/zsh/site-functions/_ranklet
GENERATED := man bash zsh
RELEASE = ranklet-$(shell sed -n 's/.*define VERSION "\(.*\)"/\1/p' ui/cli/options.h)

$(GENERATED:%=$(PROGRAM).%): $(PROGRAM).%: $(PROGRAM)
	$(RUN) $< --generate $* >$@

install: $(PROGRAM) $(GENERATED:%=$(PROGRAM).%)
	install -D -m 755 $(PROGRAM) "$(INSTALLED_PROGRAM)"
	install -D -m 644 $(PROGRAM).man "$(INSTALLED_man)"
	install -D -m 644 $(PROGRAM).bash "$(INSTALLED_bash)"
	install -D -m 644 $(PROGRAM).zsh "$(INSTALLED_zsh)"

uninstall:
	rm -f $(foreach file,PROGRAM $(GENERATED),"$(INSTALLED_$(file))")

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,S' --exclude __pycache__ \
		--sort name --owner 0 --group 0 \
		Makefile README.md docs parsers screenshots src tests ui .ci .clang-format .clang-tidy

# Testing

-include tests/unit/unit.mk tests/fuzz/fuzz.mk tests/bench/bench.mk

TESTS ?= test_*.py
sanitized = BUILD=$(BUILD)/$1 \
	CFLAGS='-O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$2'

test: $(PROGRAM) unit
	@$(MAKE) test-cli

test-cli: $(PROGRAM)
	$(PYTHON) tests/cli/run.py '$(TESTS)'

conformance: $(PROGRAM)
	$(PYTHON) tests/conformance.py $(or $(CORPUS),$(error name a directory of traces: CORPUS=...)) \
		$(RANKLET) $(PARAMEDIR)

sanitize:
	$(MAKE) $(call sanitized,asan,address -fsanitize=undefined) test
	$(MAKE) $(call sanitized,tsan,thread) test TESTS='test_screen*.py'
	$(MAKE) $(call sanitized,tsan,thread) test-cli TESTS='test_[imp]*.py'

# Every way to build and install that docs/install.md offers.
test-builds: static
	RANKLET=$(abspath $(BUILD))/static/ranklet $(PYTHON) tests/cli/run.py 'test_*.py'
	$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror' test
	$(MAKE) BUILD=$(BUILD)/zlib INFLATE=zlib test TESTS='test_*put.py'
	$(MAKE) BUILD=$(BUILD)/bare OPTIONAL= CFLAGS=-O0 all
	$(PYTHON) tests/builds.py $(BUILD)

ARM := $(abspath $(BUILD))/arm
ARM_LIBRARIES := $(ARM)/root/usr/lib/aarch64-linux-gnu

$(ARM)/root:
	.ci/arm-libraries $@

test-arm: | $(ARM)/root
	PKG_CONFIG_SYSROOT_DIR=$(ARM)/root PKG_CONFIG_LIBDIR=$(ARM_LIBRARIES)/pkgconfig \
	$(MAKE) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc LDFLAGS=-Wl,-rpath,$(ARM_LIBRARIES) \
		PACKAGES='ncursesw libpcre2-8 libisal' OPTIONAL= RUN='qemu-aarch64 -L /usr/aarch64-linux-gnu' unit

# TRACES, PARAMEDIR, ROWS, RUNS and SCALE reach the harness through the environment.
bench: $(PROGRAM)
	@WORK="$(or $(WORK),$(BUILD)/bench)" $(PYTHON) tests/bench/bench.py

# Lint

lint:
	@clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	@$(PYTHON) tests/lint/layers.py $(PRODUCT)
	@$(MAKE) BUILD=$(BUILD)/lint CFLAGS='-O2 -Werror' circles tidy

circles: $(call objects,$(CORE) $(FRONT))
	@$(PYTHON) tests/lint/circles.py $(BUILD) $(PRODUCT)

tidy: $(SOURCES:%.c=$(BUILD)/%.tidy)

# By way of the object, which knows the headers that the file includes.
$(SOURCES:%.c=$(BUILD)/%.tidy): $(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	$(call brief,TIDY,$<)clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -fno-caret-diagnostics
	@touch $@

format:
	@clang-format -i $(SOURCES) $(HEADERS)

endif
