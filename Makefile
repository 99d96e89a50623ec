# Each target sets up what it needs: the Python of .python-version, and the pinned wheels.
BIN := .venv/bin
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
# Faust has no wheel for Linux on Arm.
WHEELS := $(if $(filter x86_64,$(shell uname -m)),--only-binary :all:,--prefer-binary)
PIP_INSTALL := -m pip install $(WHEELS) --constraint constraints.txt

.PHONY: demo install test test-cluster lint pins FORCE

demo: .venv/.product
	$(BIN)/framelex demo

# The installed command does not depend on this checkout.
install:
	deploy/create-venv "$(PREFIX)/lib/framelex"
	"$(PREFIX)/lib/framelex/bin/python" $(PIP_INSTALL) .
	mkdir -p "$(PREFIX)/bin"
	ln -sf ../lib/framelex/bin/framelex "$(PREFIX)/bin/framelex"
	@[ "$$(command -v framelex)" -ef "$(PREFIX)/bin/framelex" ] || echo "Put $(PREFIX)/bin first on your PATH."

test: .venv/.tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

test-cluster: .venv/.tools
	$(BIN)/pytest tests/cluster tests/deploy $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the pinned versions. Needs uv.
pins:
	uv pip compile --quiet --upgrade --universal --python-version $$(cat .python-version) \
		--no-header --no-annotate --extra dev --output-file constraints.txt pyproject.toml

.venv/pyvenv.cfg: FORCE
	@deploy/create-venv .venv

.venv/.product: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(BIN)/python $(PIP_INSTALL) --editable .
	touch $@

.venv/.tools: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(BIN)/python $(PIP_INSTALL) --editable '.[dev]'
	touch $@ .venv/.product
