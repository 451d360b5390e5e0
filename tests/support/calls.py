"""Makes one of the page's calls on CPython."""

from lite.api.session import current_session
from lite.flow.step import StepCache
from lite.outside.gate import Gate
from lite.views.measures import Measures
from lite.worker.calls import Calls
from lite.worker.messages import CallContext


def answer(name, request):
    session = current_session()
    context = CallContext(session, {}, lambda _: True, 0, lambda *_: None, Gate())
    return getattr(Calls(context, StepCache(), Measures(session.engine)), name)(request)
