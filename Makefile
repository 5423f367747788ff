PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/mmselfdoc demo --out work_dirs/demo --overwrite

test: .venv/installed
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml setup.py .python-version
	@$(PYTHON) --version || { echo "$(PYTHON) is needed: see docs/install.md."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev,text]"
	@# OpenCV's usual wheel needs libGL, which a server without a screen lacks.
	@$(BIN)/python -c "import cv2" 2>/dev/null || \
		$(BIN)/pip install --quiet --force-reinstall --no-deps opencv-python-headless
	@# mmengine imports yapf, whose first import writes a cache that a second process may read half.
	@$(BIN)/python -c "import yapf"
	touch $@
