"""What the tests ask of every screen."""

from playwright.sync_api import expect

# If it were taken for markup, it would be missing from the text and would log an error.
MARKUP = "<img src=x onerror=console.error(1)>"
_KEY_TOWARDS = """(target) => {
  const place = document.activeElement.compareDocumentPosition(target);
  return place && (place & Node.DOCUMENT_POSITION_PRECEDING ? "Shift+Tab" : "Tab");
}"""


def assert_accessible(designer):
    for scheme in ("dark", "light"):
        designer.page.emulate_media(color_scheme=scheme)
        assert (found := designer.barriers()) == [], f"{scheme}: {found}"


def tab_to(target):
    """Moves by the Tab key alone, until the target has the focus."""
    expect(target).to_be_visible()
    element = target.element_handle()
    for _ in range(150):
        if not (key := element.evaluate(_KEY_TOWARDS)):
            return
        target.page.keyboard.press(key)
    raise AssertionError(f"Tab never reaches {target}")


def press(within, name):
    """Works a button from the keyboard."""
    button = within.get_by_role("button", name=name, exact=True)
    tab_to(button)
    button.page.keyboard.press("Enter")


def listed(within):
    rows = within.locator("tbody tr")
    expect(rows.first).to_be_visible()
    return rows.evaluate_all("rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))")


def confirm(designer, loss, button):
    """The question says what will be lost. Until it has closed, the page behind it takes no keys."""
    expect(designer.dialog).to_contain_text(loss)
    press(designer.dialog, button)
    expect(designer.dialog).to_be_hidden()
