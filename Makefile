PYTHON ?= python3
CUDA ?= 13
BIN = .venv/bin
PYTEST = $(BIN)/pytest -n auto --dist worksteal

.PHONY: audit test test-slow lint bench gpu

audit: .venv/installed
	$(BIN)/proofcheck check lemmas --report reports

test: .venv/installed-test
	$(BIN)/python -m compileall -q proofcheck
	$(PYTEST) -m 'not slow' --proofcheck --proofcheck-quick lemmas $(wildcard tests/test_*.py tests/*/test_*.py)

test-slow: .venv/installed-test
	$(PYTEST) -m slow

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.kernels
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.outcomes
	$(BIN)/python -m benchmarks.detection
	$(BIN)/python -m benchmarks.choices
	$(BIN)/python -m benchmarks.proving
	$(BIN)/python -m benchmarks.rates
	$(BIN)/python -m benchmarks.latex
	$(BIN)/python -m benchmarks.reruns
	$(BIN)/python -m benchmarks.release
	$(BIN)/python -m benchmarks.papers
	$(BIN)/python -m benchmarks.soundness
	$(BIN)/python -m benchmarks.calibration
	$(BIN)/python -m benchmarks.ties

# In an environment of its own, since CuPy's builds for different CUDA versions cannot be installed together.
gpu:
	$(PYTHON) -m venv .venv-cuda$(CUDA)
	.venv-cuda$(CUDA)/bin/pip install --quiet --editable '.[cuda$(CUDA)]' pytest
	.venv-cuda$(CUDA)/bin/pytest -m gpu tests/kernels/test_cuda.py
	.venv-cuda$(CUDA)/bin/python -m benchmarks.gpu

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
