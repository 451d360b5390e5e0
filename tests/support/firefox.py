"""Drives the page in Firefox, through Marionette."""

import sys

from marionette_driver import errors
from marionette_driver.keys import Keys

from tests.support.driven import DrivenDesigner

_ERRORS = """return Services.console.getMessageArray()
  .filter((each) => each instanceof Ci.nsIScriptError && each.logLevel === each.error)
  .map((each) => each.message)
  .filter((text) => text.includes(arguments[0]));"""


class FirefoxDesigner(DrivenDesigner):
    busy = (
        errors.NoSuchElementException,
        errors.StaleElementException,
        errors.ElementNotInteractableException,
        errors.ElementClickInterceptedException,
    )

    def __init__(self, browser, url, downloads):
        super().__init__(browser, url, downloads)
        browser.navigate(url)

    def script(self, source):
        return self.browser.execute_script(source, sandbox=None)

    def press_with_control(self, letter):
        key = Keys.META if sys.platform == "darwin" else Keys.CONTROL
        self.browser.actions.sequence("key", "keyboard").key_down(key).send_keys(letter).key_up(key).perform()

    def complaints(self):
        """The uncaught errors of the page and its worker."""
        return self.browser.execute_script(_ERRORS, [self.url.split("/")[2]], sandbox="system")
