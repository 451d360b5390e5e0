"""Runs the unit tests in web/test with Node's own test runner. They need a build, for web/src/generated."""

import subprocess

import pytest

from tools.setup import WEB

TESTS = WEB / "test"
BIN = WEB / "node_modules/.bin"


def assert_succeeds(*command):
    result = subprocess.run(command, cwd=WEB, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", sorted(path.name for path in TESTS.glob("*.test.ts")))
def test_typescript_unit_tests_pass(name, tmp_path):
    # Node 20 cannot run TypeScript, so each file is first bundled with the modules that it tests.
    assert_succeeds(
        BIN / "rolldown", TESTS / name, "--platform=node", "--dir", tmp_path, "--entryFileNames=test.mjs",
        "--chunkFileNames=[name].mjs",
    )  # fmt: skip
    assert_succeeds("node", "--test", "--test-reporter=spec", tmp_path / "test.mjs")


def test_the_unit_tests_type_check():
    """They have their own tsconfig.json, so that Node's globals stay out of the page's types."""
    assert_succeeds(BIN / "tsc", "--project", TESTS)
