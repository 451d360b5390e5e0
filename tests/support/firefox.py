"""Drives the page in Firefox, by clicking and typing."""

import sys

from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys

# The page is still drawing, or the canvas is still gliding.
_BUSY = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementNotInteractableException,
    errors.ElementClickInterceptedException,
)
DRAWER = '//aside[@aria-label="Settings"]'
# Marionette cannot work the system's file dialog, but it can fill an input that is in the document.
_HOLD_THE_NEXT_PICKER = """HTMLInputElement.prototype.click = function () {
  delete HTMLInputElement.prototype.click;
  document.body.append(Object.assign(this, { id: "picker" }));
  this.addEventListener("change", () => this.remove());
};"""
_PREVIEW = """const view = document.querySelector('[aria-label="Preview"][aria-busy="false"]');
const cells = (row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent);
return view && [view.querySelector("header output")?.textContent, [...view.querySelectorAll("tbody tr")].map(cells)];"""
_ERRORS = """return Services.console.getMessageArray()
  .filter((each) => each instanceof Ci.nsIScriptError && each.logLevel === each.error)
  .map((each) => each.message)
  .filter((text) => text.includes(arguments[0]));"""


class FirefoxDesigner:
    def __init__(self, browser, url, downloads):
        self.browser, self.url, self.downloads = browser, url, downloads
        browser.set_window_rect(width=1440, height=1000)
        browser.navigate(url)

    def until(self, condition, what):
        wait = Wait(self.browser, timeout=60, interval=0.1, ignored_exceptions=_BUSY)
        try:
            return wait.until(lambda _: condition())
        except errors.TimeoutException as error:
            shown = self.browser.find_element(By.TAG_NAME, "body").text
            raise AssertionError(f"Waited for {what}. The page shows:\n{shown}\n{self.complaints()}") from error

    def find(self, path):
        return self.until(lambda: self.browser.find_element(By.XPATH, path), path)

    def press(self, path):
        self.until(lambda: self.browser.find_element(By.XPATH, path).click() or True, path)

    def click(self, name, within=""):
        self.press(f'{within}//button[not(@disabled)][normalize-space()="{name}" or @aria-label="{name}"]')

    def choose(self, menu, item):
        self.click(menu)
        self.press(f'//*[@role="menuitem"][normalize-space()="{item}"]')

    def press_with_control(self, letter):
        key = Keys.META if sys.platform == "darwin" else Keys.CONTROL
        self.browser.actions.sequence("key", "keyboard").key_down(key).send_keys(letter).key_up(key).perform()

    def add(self, title):
        self.click(title, '//nav[@aria-label="Palette"]')
        self.says(title, DRAWER)

    def open_node(self, id):
        self.press(f'//*[contains(@class, "react-flow__node")][@data-id="{id}"]')

    def _field(self, label, item):
        within = f'{DRAWER}//*[@aria-label="{item}"]' if item else DRAWER
        return f'{within}//*[@aria-label="{label}" or @id={within}//label[.="{label}"]/@for]'

    def select(self, label, option, item=None):
        self.press(f'{self._field(label, item)}//option[@value="{option}" or .="{option}"]')

    def fill(self, label, text, item=None):
        field = self.find(self._field(label, item))
        field.clear()
        field.send_keys(text)

    def pick(self, button, path):
        self.browser.execute_script(_HOLD_THE_NEXT_PICKER, sandbox=None)
        self.click(button)
        self.find('//input[@id="picker"]').send_keys(str(path))

    def says(self, text, within="//body"):
        self.find(f'{within}[contains(., "{text}")]')

    def shows(self, frame):
        """Waits for the preview to count the frame's rows, and to start with them."""
        rows = [list(map(str, row)) for row in frame.head(3).rows()]

        def is_shown():
            size, cells = self.browser.execute_script(_PREVIEW) or ("", [])
            return cells[:3] == rows and size.startswith(f"{frame.height:,} row")

        self.until(is_shown, f"{frame.height} rows that start with {rows}")

    def saved(self):
        self.find('//*[contains(@class, "save-state")][normalize-space()="Saved"]')

    def downloaded(self, name):
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size and not any(self.downloads.glob("*.part")), name)
        return path.read_bytes()

    def complaints(self):
        """The uncaught errors of the page and its worker."""
        return self.browser.execute_script(_ERRORS, [self.url.split("/")[2]], sandbox="system")
