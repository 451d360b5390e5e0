"""Join, Compare tables and Fuzzy match, by clicking."""

from playwright.sync_api import expect

from tests.support.oracles import flow


def sql(id, query):
    return id, "sql", {"query": query}


def test_a_join_is_mended_by_clicks_and_given_a_range(designer, file):
    # The first rows make the code look like a number, so the types turn out to differ only once the file is read.
    rows = ["7,oslo ,15", *(f"{code},Lima,1" for code in range(1000, 1300)), "007,Oslo,15"]
    designer.drop(file("\n".join(["code,city,weight", *rows]), "parcels.csv"))
    designer.shows(302)
    rates = "from (values (7, 'Oslo', 0, 10, 'small'), (7, 'Oslo', 10, null, 'large')) t(code, city, low, high, size)"
    join = {"on": [{"left": "code", "right": "code"}, {"left": "city", "right": "city"}]}
    designer.load(
        flow(("parcels", "read", {"path": "parcels.csv"}), sql("rates", rates), ("j", "join", join, "parcels", "rates"))
    )
    designer.node("j").click()
    designer.click("Compare as text (007 is not 7)", designer.drawer)
    designer.click("Ignore letter case and spaces", designer.drawer)
    designer.shows(2)
    expect(designer.drawer).to_contain_text('only by leading zeros, such as "007, Oslo" and "7, oslo "')

    designer.click("Add key")
    designer.field("Left column", "key 3").select_option("weight")
    designer.field("Condition", "key 3").select_option("between")
    designer.field("Right column", "key 3").select_option("low")
    designer.field("Right range ends at", "key 3").select_option("high")
    designer.click("Take empty as no limit", designer.drawer)
    assert designer.shows(1) == [["7", "oslo ", "15", "10", "null", "large"]]
    assert designer.barriers() == []


def test_fuzzy_match_shows_its_progress_and_can_be_stopped(designer):
    texts = [sql(name, f"select md5('{name}' || range) as {name} from range(30000)") for name in "ab"]
    settings = {"on": [{"left": "a", "right": "b", "threshold": 60}]}
    designer.load(flow(*texts, ("f", "fuzzy_match", settings, "a", "b")))
    designer.node("f").click()
    activity = designer.page.locator(".activity")
    expect(activity).to_contain_text("Comparing texts")
    designer.page.wait_for_function("() => document.querySelector('.activity progress')?.value > 0")
    designer.click("Stop")
    expect(activity).not_to_contain_text("Comparing texts")
    designer.node("a").click()
    designer.shows(30_000)
