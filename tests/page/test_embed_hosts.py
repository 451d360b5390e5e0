"""The element, the npm package, and the example hosts."""

import gzip
import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.embedded import Framed, snippet
from tests.support.oracles import flow
from tools.example_hosts import HOSTS, serving_hosts
from tools.setup import DIST, WEB

CONSUMER = """
import { embed, type Flow, type Row } from "lite-flows";

const lite = await embed(document.body, { theme: "dark", palette: ["filter"] });
await lite.setInput("orders", [{ id: "007" }]);
export const rows: Row[] | undefined = (await lite.run()).outputs.result?.toRows();
lite.on("change", (flow) => flow satisfies Flow)();
document.createElement("lite-flows").addEventListener("change", ({ detail }) => detail satisfies Flow);
// @ts-expect-error
await embed(document.body, { theme: "pink" });
// @ts-expect-error
lite.on("chnage", () => {});
"""


@pytest.fixture(scope="module")
def hosts():
    with serving_hosts() as origin:
        yield origin


@pytest.fixture
def page(context, hosts):
    """No example may cause an error, which a breach of its policy is too, or ask another origin for anything."""
    opened, complaints = context.new_page(), []
    opened.on("pageerror", lambda error: complaints.append(str(error)))
    opened.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    context.on(
        "request", lambda request: request.url.removeprefix("blob:").startswith(hosts) or complaints.append(request.url)
    )
    yield opened
    assert complaints == []


def test_the_package_is_small_and_typed(tmp_path):
    def call(program, *arguments):
        done = subprocess.run([shutil.which(program), *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    assert len(gzip.compress((DIST / "embed.js").read_bytes())) < 15_000
    (tmp_path / "package.json").write_text('{"type": "module"}')
    call("npm", "install", "--offline", "--no-audit", call("npm", "pack", "--silent", DIST))
    assert call("node", "-e", "import('lite-flows').then(({ embed }) => console.log(typeof embed))") == "function"
    (tmp_path / "consumer.ts").write_text(CONSUMER)
    shutil.copytree(HOSTS / "react", tmp_path / "example")
    types = {name: [f"{WEB}/node_modules/@types/{name}.d.ts"] for name in ["react/jsx-runtime", "react-dom/client"]}
    types["react"] = [f"{WEB}/node_modules/@types/react/index.d.ts"]
    options = {"strict": True, "noEmit": True, "module": "nodenext", "jsx": "react-jsx", "paths": types}
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    call(WEB / "node_modules/.bin/tsc")


def test_the_custom_element_embeds_the_designer(context, site):
    page = context.new_page()
    page.goto(site.replace("/apps/lite/", "/host/"))
    page.evaluate(
        "html => document.body.append(document.createRange().createContextualFragment(html))",
        snippet("html", "The element").replace("/lite/", site),
    )
    frame = Framed(page)
    with page.expect_console_message(lambda message: message.type == "log") as logged:
        frame.click("Run")
    assert logged.value.args[0].json_value() == [{"id": "007"}]
    expect(frame.page.locator(".palette .side-item")).to_have_count(3)
    expect(frame.page.locator("html")).to_have_css("background-color", "rgb(26, 27, 32)")

    frame.page.get_by_label("Flow name").fill("Of the first tenant")
    switching = """async () => {
      const lite = document.querySelector("lite-flows");
      const { name } = await lite.getFlow();
      lite.storage = "another";
      return [name, (await lite.getFlow()).name ?? "", (await lite.run()).outputs.result.toRows()];
    }"""
    assert page.evaluate(switching) == ["Of the first tenant", "", [{"id": "007"}]]

    outcomes = page.evaluate(
        """async (flow) => {
          const failed = (call) => call.then(() => "no error", (error) => error.code);
          const old = document.querySelector("lite-flows");
          const wrong = new Promise((resolve) => old.addEventListener("error", ({ detail }) => resolve(detail.code)));
          old.setAttribute("theme", "pink");
          const outcomes = [await wrong, failed(old.run())];
          old.remove();
          outcomes.push(old.shadowRoot.children.length);

          const [fresh, heard] = [document.createElement("lite-flows"), new Set()];
          for (const name of ["ready", "change", "output", "error"]) fresh.addEventListener(name, () => heard.add(name));
          fresh.addEventListener("progress", ({ detail }) => detail.text.startsWith("Running") && heard.add("progress"));
          fresh.setInput("t", [{ n: 1 }]);
          const running = fresh.run();
          document.body.append(fresh);
          fresh.options = { headless: true, flow, backends: { database: () => [{ user: "first" }] } };
          outcomes.push((await running).outputs.result.toRows(), [...heard], fresh.offsetHeight);
          fresh.backends = { database: () => [{ user: "next" }] };
          await fresh.loadFlow({ ...flow, nodes: [{ id: "in", type: "database_reader", settings: { table: "t" } }, flow.nodes[1]] });
          outcomes.push((await fresh.run()).outputs.result.toRows());
          return Promise.all(outcomes);
        }""",
        flow(("in", "external_data", {"name": "t"}), ("out", "external_output", {}, "in")),
    )
    assert outcomes == ["request", "destroyed", 0, [{"n": 1}], ["ready", "progress", "output"], 0, [{"user": "next"}]]


def test_the_react_example_runs_a_flow(page, hosts):
    page.goto(f"{hosts}/react/")
    frame = Framed(page)
    page.get_by_role("button", name="Get the totals").click()
    expect(page.get_by_role("status")).to_have_text("North: 3\nSouth: 4")
    frame.node("2").click()
    frame.page.get_by_label("Flow name").press_sequentially("New ")
    expect(page.get_by_role("heading")).to_contain_text("New ")
    expect(frame.page.get_by_role("button", name="Undo")).to_be_enabled()  # the state did not come back as a new flow
    page.get_by_role("button", name="Add a sale").click()
    frame.shows_rows([["North", "13"], ["South", "4"]])
    page.get_by_label("Read-only").check()
    page.get_by_label("Dark").check()
    expect(frame.page.get_by_label("Flow name")).not_to_be_editable()
    expect(frame.page.locator("html")).to_have_css("background-color", "rgb(26, 27, 32)")
    assert len(page.frames) == 2


def test_the_pyscript_example_runs_a_flow(page, hosts):
    page.goto(f"{hosts}/pyscript/")
    expect(page.locator("#result")).to_have_text(
        "{'station': '000', 'warmest': 21}\n{'station': '001', 'warmest': 21.5}", timeout=90_000
    )
