"""Each way to install, into a new environment, and used from outside the checkout."""

import json
import os
import re
import subprocess
import sys
import venv
import zipfile
from urllib.request import urlopen

import pytest

from lite.hosting.built import IN_PACKAGE
from lite.hosting.folder import RECORD
from lite.hosting.server import serving
from tests.support.designer import Designer
from tests.support.oracles import flow
from tools import wheel
from tools.setup import DIST, PYTHON, ROOT

ORDERS = "region,total\nN,2\nS,4\nN,1\n"
TOTALS = flow(
    ("read", "read", {"path": "orders.csv"}),
    ("sum", "sql", {"query": "select region, sum(total)::int as total from input_1 group by 1 order by 1"}, "read"),
    ("out", "write", {"path": "totals.csv"}, "sum"),
)
EXPECTED = b"region,total\nN,3\nS,4\n"


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Environment:
    """An empty virtual environment, and a folder to work in. PATH holds nothing else, so no Node."""

    def __init__(self, folder):
        venv.create(folder / "venv", symlinks=os.name != "nt")
        self.folder, self.programs = folder, folder / "venv" / PYTHON.parent.name
        self.python = self.programs / PYTHON.name
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.variables = inherited | {"PATH": str(self.programs)}
        # The locked versions, so that another project's release cannot fail this test.
        self.pins = folder / "pins.txt"
        self.pins.write_text("\n".join(re.findall(r"(?m)^(\S+==.*) \\$", (ROOT / "requirements.lock").read_text())))

    def call(self, *command, **variables):
        done = subprocess.run(command, cwd=self.folder, env=self.variables | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(self, what, **variables):
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        self.call(*pip, "install", "--constraint", self.pins, what, PIP_COMPILE="false", **variables)

    def check_run(self):
        (self.folder / "orders.csv").write_text(ORDERS)
        (self.folder / "flow.json").write_text(json.dumps(TOTALS))
        self.call(self.programs / "lite", "run", "flow.json", "--out", "results")
        assert (self.folder / "results/totals.csv").read_bytes() == EXPECTED

    def written_site(self):
        self.call(self.programs / "lite", "site", "public")
        site = files_of(self.folder / "public")
        del site[RECORD]
        return site

    def check_serve(self, site):
        command = [self.programs / "lite", "serve", "--port", "0"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.variables, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                (url,) = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
                assert [name for name, content in site.items() if urlopen(url + name).read() != content] == []
            finally:
                server.terminate()


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path)


def commit_working_tree(repository):
    """What is being tested may not be committed yet."""
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=Test", "-c", "user.email=t@test"]
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Test"], cwd=ROOT, check=True)


@pytest.mark.timeout(300)
def test_a_wheel_holds_the_site_and_needs_no_node(environment, tmp_path):
    built, site = wheel.pack(ROOT, tmp_path), files_of(DIST)
    with zipfile.ZipFile(built) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    modules = {path.relative_to(ROOT).as_posix() for path in (ROOT / "lite").rglob("*.py")}
    assert packed == modules | {f"{IN_PACKAGE}/{name}" for name in site}

    environment.install(built)
    environment.check_run()
    assert environment.written_site() == site
    environment.check_serve(site)


@pytest.mark.timeout(600)
def test_a_git_url_builds_a_site_that_runs_under_a_sub_path(environment, browser, tmp_path):
    commit_working_tree(repository := tmp_path / "lite-flows.git")
    environment.install(f"git+{repository.as_uri()}", PATH=os.environ["PATH"])
    environment.check_run()
    environment.check_serve(site := environment.written_site())
    assert {name for name in site if "/" not in name} == {path.name for path in DIST.iterdir() if path.is_file()}

    with serving({"/tools/flows/": tmp_path / "public"}) as origin, browser.new_context() as context:
        app = Designer(context.new_page(), f"{origin}/tools/flows/")
        app.load(TOTALS)
        app.drop(tmp_path / "orders.csv")
        app.shows(3)
        assert app.download("Run") == ("totals.csv", EXPECTED)
        assert app.complaints == []


def build_without_node(step, folder):
    code = f"import hatchling.build; print(hatchling.build.{step}({str(folder)!r}))"
    variables = os.environ | {"PATH": str(folder)}
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=variables, capture_output=True, text=True)


def test_a_build_from_source_says_that_it_needs_node(tmp_path):
    done = build_without_node("build_wheel", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Building Lite Flows from source needs Node 20.19+ or 22.12+ (not 21) and npm, but")
    assert "node is not on PATH." in done.stderr


def test_an_editable_install_builds_no_site(tmp_path):
    done = build_without_node("build_editable", tmp_path)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / done.stdout.strip()) as archive:
        assert [name for name in archive.namelist() if name.startswith("lite/")] == []
