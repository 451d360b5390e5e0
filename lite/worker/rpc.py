"""The worker's entry point. It takes and returns JSON, and is the only place where errors become replies."""

import traceback
from functools import cache
from typing import Any, get_type_hints

import msgspec

from lite.api.session import Session, set_default_session
from lite.errors import LiteError
from lite.flow.step import StepCache
from lite.flow.subflow import FLOW_LOADER
from lite.formats.common import File
from lite.formats.reading.parsed_file import DamagedEntry
from lite.outside.gate import Gate
from lite.runtime.bridge import JsHost
from lite.runtime.browser import browser_runtime
from lite.runtime.browser_files import BrowserBlob, handle_of
from lite.runtime.browser_outside import BrowserOutside
from lite.runtime.browser_parsed_files import BrowserParsedFiles
from lite.runtime.wheels import WheelsNeeded, fetch_on_import
from lite.views.measures import Measures
from lite.worker.calls import CALLS, Calls
from lite.worker.messages import CallContext, Failure, failure_of

# Freeing takes a garbage collection, and the steps must be bound again, so small replacements wait.
_MAX_REPLACED_BYTES = 16 << 20


@cache
def _request_type(call: str) -> Any:
    return get_type_hints(CALLS[call])["request"]


class RpcHandler:
    def __init__(self, host: JsHost) -> None:
        self._host = host
        self._cache = StepCache()
        self.gate = Gate(BrowserOutside(host))
        fetch_on_import(host)
        self._session = Session(browser_runtime(host), FLOW_LOADER, BrowserParsedFiles(host))
        self._measures = Measures(self._session.engine)
        set_default_session(self._session)

    def _free_replaced(self) -> None:
        if self._host.replacedBytes > _MAX_REPLACED_BYTES:
            self._host.replacedBytes = 0
            self._cache = StepCache()
            self._session.engine.forget_unused()

    def work_while_idle(self) -> bool:
        """Does a moment's work, and returns whether there may be more."""
        try:
            return bool(self._session.parse_cache and self._session.parse_cache.write_some())
        except BaseException:  # No call waits for this work, so its failure must not end the worker.
            traceback.print_exc()
            return False

    def answer(self, name: str, request: str) -> str:
        host, call = self._host, CALLS[name]
        self._free_replaced()
        datasets = {each.name: File(each.fileName, BrowserBlob(host, each.blob, each.id)) for each in host.datasets()}
        context = CallContext(
            self._session,
            datasets,
            host.trusts,
            host.generation,
            lambda name, blob: host.output(name, handle_of(blob)),
            self.gate,
        )
        self.gate.fetches = "nothing"
        calls = Calls(context, self._cache, self._measures)
        try:
            reply = {"value": call(calls, msgspec.json.decode(request, type=_request_type(name)))}
        except LiteError as error:
            reply = {"failure": failure_of(error)}
        except DamagedEntry:
            host.takeOutputs()
            return self.answer(name, request)
        except WheelsNeeded:
            reply = {"failure": Failure("wheels", "The deployer's wheels must be installed first.", None, ())}
        except msgspec.DecodeError as error:
            reply = {"failure": Failure("request", f"The request is not valid: {error}.", None, ())}
        except BaseException as error:  # A Rust panic is not an Exception.
            traceback.print_exc()
            reply = {"failure": Failure("internal", f"Lite Flows failed unexpectedly: {error!r}", None, ())}
        return msgspec.json.encode(reply).decode()
