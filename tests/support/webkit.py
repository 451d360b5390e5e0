"""Drives the page in WebKit, through Selenium."""

from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys

from tests.support.driven import DrivenDesigner

# The driver gives no console, and MiniBrowser would ask where to save each download.
_WATCH = """window.complaints = [];
// A ResizeObserver that needs a second frame is no fault, but is announced as one.
addEventListener("error", ({ message }) => message.startsWith("ResizeObserver loop") || complaints.push(message));
addEventListener("unhandledrejection", ({ reason }) => complaints.push(String(reason)));
const blobs = new Map(), { createObjectURL } = URL;
URL.createObjectURL = (blob) => { const url = createObjectURL(blob); blobs.set(url, blob); return url; };
window.downloads = {};
HTMLAnchorElement.prototype.click = async function () {
  downloads[this.download] = [...new Uint8Array(await blobs.get(this.href).arrayBuffer())];
};"""


class WebKitDesigner(DrivenDesigner):
    busy = (
        exceptions.NoSuchElementException,
        exceptions.StaleElementReferenceException,
        exceptions.ElementNotInteractableException,
        exceptions.ElementClickInterceptedException,
    )

    def __init__(self, browser, url):
        super().__init__(browser, url, None)
        browser.get(url)
        self.script(_WATCH)

    def script(self, source):
        return self.browser.execute_script(source)

    def reload(self):
        assert self.complaints() == []
        super().reload()
        self.script(_WATCH)

    def press_with_control(self, letter):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(letter).key_up(Keys.CONTROL).perform()

    def downloaded(self, name):
        return bytes(self.until(lambda: self.script("return downloads").get(name), name))

    def complaints(self):
        return self.script("return complaints")
