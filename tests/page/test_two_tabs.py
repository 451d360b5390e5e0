"""Two tabs, or two embeds, that edit one flow lose neither's edits."""

from playwright.sync_api import expect

from tests.support.embedded import Framed
from tests.support.oracles import flow
from tests.support.stored import fill_storage, sample, stored, without_engine

# While `deaf`, a tab receives no messages from the other, as if it were frozen or both typed at one moment.
DEAFEN = """{
  const listen = BroadcastChannel.prototype.addEventListener;
  BroadcastChannel.prototype.addEventListener = function (type, listener) {
    listen.call(this, type, (event) => window.deaf || listener(event));
  };
}"""
ADD_MANY = """async (title) => {
  const button = [...document.querySelectorAll("nav button")].find((each) => each.textContent.trim() === title);
  for (let added = 0; added < 10; added++) {
    button.click();
    await new Promise((resolve) => setTimeout(resolve, added));
  }
}"""


def kinds(flow):
    return sorted(node["type"] for node in flow["nodes"])


def test_edits_of_two_tabs_are_merged_and_a_conflict_keeps_a_copy(context, site):
    context.add_init_script(DEAFEN)
    fill_storage(page := context.new_page(), site, sample("storage-2"))
    one, two = without_engine(page, site), without_engine(context.new_page(), site)
    names = [app.page.get_by_label("Flow name") for app in (one, two)]
    expect(names[1]).to_have_value("Seven")

    # Both give their new node the id 4. Sources change no wire, so they do not conflict.
    two.page.evaluate("deaf = true")
    names[0].fill("Shared")
    one.add("List files")
    one.saved()
    two.add("Flow Input")
    for app in (one, two):
        expect(app.nodes).to_have_count(4)
    expect(names[1]).to_have_value("Shared")
    expect(two.drawer).to_contain_text("Flow Input")
    assert one.flow_file() == two.flow_file() == stored(page)["flows"]["a1"]
    two.click("Undo")
    expect(one.nodes).to_have_count(3)
    assert (kinds(two.flow_file()), names[1].input_value()) == (["code", "external_output", "list_files"], "Shared")

    names[0].fill("First")
    one.saved()
    names[1].fill("Second")
    for app in (one, two):
        expect(app.page.locator(".toasts")).to_contain_text('the earlier one is kept in the flow "First (other tab)"')
    expect(names[0]).to_have_value("Second")
    flows = {each["name"]: kinds(each) for each in stored(page)["flows"].values()}
    assert flows.keys() == {"Second", "First (other tab)", "Later"} and flows["First (other tab)"] == flows["Second"]

    two.page.evaluate("deaf = false")
    notes = [app.node("3").get_by_role("textbox") for app in (one, two)]
    for at, text in [(0, "One"), (1, "One, two"), (0, "One, two, three")]:
        notes[at].fill(text)
        expect(notes[1 - at]).to_have_value(text)
    one.page.evaluate(f"void ({ADD_MANY})('Sample')")
    two.page.evaluate(ADD_MANY, "Pivot")
    for app in (one, two):
        expect(app.nodes).to_have_count(23)
        app.saved()
    flows = stored(page)["flows"]
    assert (len(flows), kinds(flows["a1"]).count("sample"), kinds(flows["a1"]).count("pivot")) == (3, 10, 10)
    assert one.complaints == two.complaints == []


def test_an_undo_back_to_the_other_tabs_version_is_saved(context, site):
    fill_storage(page := context.new_page(), site, sample("storage-2"))
    one, two = without_engine(page, site), without_engine(context.new_page(), site)
    names = [app.page.get_by_label("Flow name") for app in (one, two)]
    expect(names[1]).to_have_value("Seven")
    names[0].fill("Theirs")
    expect(names[1]).to_have_value("Theirs")
    names[1].fill("Mine")
    expect(names[0]).to_have_value("Mine")
    two.click("Undo")
    expect(names[0]).to_have_value("Theirs")
    assert stored(page)["flows"]["a1"]["name"] == "Theirs"


def test_two_embeds_with_one_storage_name_share_a_flow_until_a_host_gives_one(host):
    host.evaluate(
        "async () => { window.embeds = await Promise.all([1, 2].map(() => embed(place, { storage: 'one' }))) }"
    )
    one, two = (Framed(host, f"iframe >> nth={at}") for at in (0, 1))
    one.add("Sort")
    two.add("Pivot")
    for each in (one, two):
        expect(each.nodes).to_have_count(2)
    host.evaluate("flow => embeds[1].loadFlow(flow)", flow(("n", "sql", {"query": "select 2 as n"})))
    one.add("Sample")
    two.add("Unique")
    one.saved()
    assert kinds(host.evaluate("embeds[1].getFlow()")) == ["sql", "unique"]
    assert [sorted(kinds(each)) for each in stored(host)["flows"].values()] == [["pivot", "sample", "sort"]]
