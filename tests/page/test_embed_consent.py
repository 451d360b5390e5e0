"""Code that a host gives runs only if the host says so."""

import json

from playwright.sync_api import expect

from tests.support.embedded import Framed
from tests.support.oracles import flow


def giving(number):
    code = ("code", "code", {"code": f"pl.DataFrame({{'n': [{number}]}})"})
    return flow(code, ("out", "external_output", {}, "code"))


def running(path):
    return flow(("sub", "run_flow", {"path": path}), ("out", "external_output", {}, "sub"))


OUTCOME = """() => {
  window.outcome = (lite) => lite.run().then(({ outputs }) => outputs.result.toRows()[0].n, (error) => error.code);
}"""


def test_each_way_to_give_a_flow_needs_consent(host):
    host.evaluate(OUTCOME)
    steps = """async ([first, second, third, subflow, caller, bundle]) => {
      const lite = await embed(place, { flow: first, headless: true });
      const found = [await outcome(lite)];
      const after = async (call) => found.push(await call.then(() => outcome(lite), (error) => error.code));
      await after(lite.loadFlow(second));
      await after(lite.loadFlow(second, { trusted: "yes" }));
      await after(lite.loadFlow(JSON.stringify(second), { trusted: true }));
      await after(lite.loadFlow(third));
      await lite.addFile("sub.json", subflow);
      await after(lite.loadFlow(caller));
      await after(lite.addFile("sub.json", subflow, { trusted: true }));
      await after(lite.loadFlow(bundle));
      await after(lite.loadFlow(bundle, { trusted: true }));
      return found;
    }"""
    bundle = running(".flows/a") | {"subflows": {".flows/a": giving(5)}}
    flows = [giving(1), giving(2), giving(3), json.dumps(giving(4)), running("sub.json"), bundle]
    refused = "untrusted"
    assert host.evaluate(steps, flows) == [refused, refused, "request", 2, refused, refused, 4, refused, 5]


def test_the_option_is_the_default_and_never_covers_what_the_user_imports(host):
    host.evaluate(OUTCOME)
    steps = """async ([first, second, third]) => {
      window.lite = Object.assign(document.createElement("lite-flows"), { flow: first, trusted: true });
      lite.addEventListener("change", ({ detail }) => { lite.flow = window.edited = detail; });
      place.append(lite);
      const found = [await outcome(lite)];
      await lite.loadFlow(second, { trusted: false });
      found.push(await outcome(lite));
      await lite.loadFlow(third);
      return [...found, await outcome(lite)];
    }"""
    assert host.evaluate(steps, [giving(1), giving(2), giving(3)]) == [1, "untrusted", 3]

    framed = Framed(host)
    framed.drop_text("theirs.json", json.dumps(giving(9)))
    expect(framed.node("code")).to_contain_text("until you trust it")
    host.wait_for_function("() => JSON.stringify(window.edited ?? '').includes('[9]')")
    # Moving the element starts a new frame, from the edited flow.
    moved = "async () => { place.append(lite); return [await outcome(lite), JSON.stringify(await lite.getFlow())]; }"
    outcome, opened = host.evaluate(moved)
    assert outcome == "untrusted" and "[9]" in opened
