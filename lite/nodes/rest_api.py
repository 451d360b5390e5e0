from msgspec.structs import replace

from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.connections import fetch_api
from lite.nodes.base import Declaration, parameters_in
from lite.nodes.outside import SAMPLE, RowsNode
from lite.outside.credentials import conceal_credentials
from lite.outside.gate import Gate
from lite.outside.http import require_origin
from lite.outside.rest_options import RestOptions, fill_json, fill_url


class RestApi(RestOptions, RowsNode, kw_only=True):
    """Fetches JSON from a web address that the deployer allows, page after page. Nested fields become columns."""

    declared = Declaration(
        "rest_api_reader",
        "REST API",
        "Input",
        "globe",
        inputs=(),
        search_terms="http url web json",
        capability="network",
        actions=(SAMPLE,),
    )

    def apply(self) -> LazyFrame:
        values = parameters_in(self.url + self.body)
        settings = settings_of(
            replace(self, url=fill_url(self.url, values), body=fill_json(self.body, values)), RestOptions
        )
        return fetch_api(settings.pop("url", ""), **settings)

    def require(self, gate: Gate) -> None:
        if url := fill_url(self.url, parameters_in(self.url)):
            require_origin(gate, url)

    def caption(self) -> str:
        return str(conceal_credentials(self.url)).partition("://")[2]
