# Each target installs the Debian packages that it lacks. CMake does the building.
BUILD ?= build
PREFIX ?= /usr/local

all:
	@scripts/install-packages.sh build
	@test -f "$(BUILD)/build.ninja" || cmake -S . -B "$(BUILD)" -G Ninja
	@cmake --build "$(BUILD)"

demo: all
	@testsuite/bench/demo.sh "$(BUILD)"

test: all
	@scripts/install-packages.sh test
	@testsuite/bench/unpack.sh "$(BUILD)/libomp" libomp-19-dev libomp5-19 || true
	@ctest --test-dir "$(BUILD)" --parallel "$$(nproc)" --output-on-failure --no-tests=error

libgomp: all
	@scripts/install-packages.sh test
	@testsuite/libgomp/run.py "$(BUILD)"

bench: all
	@testsuite/bench/bench.py "$(BUILD)"

gpu-bundle: all
	@testsuite/gpu/bundle.sh "$(BUILD)"

lint: all
	@scripts/install-packages.sh lint
	@scripts/lint.sh "$(BUILD)"

install: all
	@cmake --install "$(BUILD)" --prefix "$(PREFIX)"

.PHONY: all demo test libgomp bench gpu-bundle lint install
.NOTPARALLEL:
