"""What looks like a credential is found, by the engine and by the page alike, and is sent but never saved."""

import base64
import json

import pytest

from lite.outside.credentials import SECRET_REFERENCE, conceal_flow_credentials
from tests.support.oracles import flow

S = "s3cr3t0123456789"
JWT = f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{S}"


def pairs(key, **values):
    return {key: [{"name": name.replace("_", "-"), "value": value} for name, value in values.items()]}


HEADERS = ["X-Auth-Token", "PRIVATE-TOKEN", "X-API-Key", "apikey", "Ocp-Apim-Subscription-Key", "X-RapidAPI-Key"]
QUERIES = ["access_token", "api_key", "key", "appid", "client_secret", "password", "sig", "X-Amz-Signature"]
CREDENTIALS = [
    *({"headers": [{"name": name, "value": S}]} for name in HEADERS),
    *({"url": f"https://h/a?x=1&{name}={S}&y=2"} for name in QUERIES),
    *({"params": [{"name": name, "value": S}]} for name in QUERIES),
    pairs("headers", Authorization=f"Bearer {S}"),
    pairs("headers", X_User=JWT),
    {"url": f"https://ada:p@{S}@h/a"},
    {"url": f"https://{S}@h/a"},
    {"url": f"https://h/bot123:{S}{S}/getUpdates"},
    {"body": json.dumps({"login": {"password": f'a"{S}', "user": "ada"}})},
    {"body": json.dumps({"query": f'{{ login(apiKey: "{S}") {{ id }} }}'})},
]
HARMLESS = [
    {"url": f"https://h:8080/token/a@b?pageToken={S}&next_page_token={S}&key=color&sort_key={S}&author={S}"},
    {"url": "https://h/?access_token=${given}&max_tokens=5&bypass=1&code=00420"},
    pairs("headers", Idempotency_Key=S, X_Tenant=S, Accept="application/json"),
    {"body": '{"site":"https://a.example","mail":"x@y.example","key":"creation_date_desc","token_type":"a"}'},
]


def steps(cases):
    return [(str(at), "rest_api_reader", settings) for at, settings in enumerate(cases)]


@pytest.mark.parametrize("settings", CREDENTIALS, ids=range(len(CREDENTIALS)))
def test_a_credential_becomes_a_reference(settings):
    text = json.dumps(conceal_flow_credentials(flow(*steps([settings]))))
    assert S not in text
    assert len(SECRET_REFERENCE.findall(text)) == 1
    assert conceal_flow_credentials(json.loads(text)) == json.loads(text)


def test_other_settings_stay_as_they_are():
    document = flow(*steps(HARMLESS), ("file", "read", {"path": f"a&token={S}.csv"}))
    assert conceal_flow_credentials(document) == document


def with_parameters():
    request = {"url": "https://h/?token=${symbol}", **pairs("headers", X_Auth_Token="${mine}")}
    document = flow(
        ("it", "rest_api_reader", request),
        ("file", "read", {"path": "${address}"}),
        ("q", "sql", {"query": "select ${symbol}"}),
    )
    values = {"symbol": "ETH", "mine": S, "address": f"https://h/a.csv?sig={S}", "password": "unused"}
    return document | {"parameters": [{"name": name, "default": value} for name, value in values.items()]}


def test_a_parameter_that_stands_for_a_credential_is_one():
    defaults = [
        SECRET_REFERENCE.sub("…", each["default"]) for each in conceal_flow_credentials(with_parameters())["parameters"]
    ]
    assert defaults == ["ETH", "…", "https://h/a.csv?sig=…", "unused"]


def test_the_page_finds_what_the_engine_finds(granted):
    def shape(document):
        found = [[node["settings"] for node in document["nodes"]], document.get("parameters")]
        return SECRET_REFERENCE.sub("…", json.dumps(found, sort_keys=True))

    for document in (flow(*steps(CREDENTIALS + HARMLESS)), with_parameters()):
        granted.js("flow => lite.loadFlow(flow)", document)
        assert shape(granted.js("lite.getFlow()")) == shape(conceal_flow_credentials(document))


def test_credentials_are_sent_and_left_out_of_messages(granted, api_server):
    api_server.answers(lambda request: (401, f"{request.target} {request.headers} {request.body}"[-190:], {}))
    url = api_server.origin.replace("://", f"://ada:pw%2F{S}@") + f"/a?access_token=a%2B{S}"
    settings = {"url": url, "method": "POST", "body": json.dumps({"password": f'"{S}'})}
    result = granted.read("rest_api_reader", settings | pairs("headers", PRIVATE_TOKEN=f"h{S}"))
    (request,) = api_server.requests
    assert (request.query, json.loads(request.body)) == ({"access_token": f"a+{S}"}, {"password": f'"{S}'})
    assert request.headers["private-token"] == f"h{S}"
    assert base64.b64decode(request.headers["authorization"].removeprefix("Basic ")).decode() == f"ada:pw/{S}"
    assert ("status 401" in result["message"], S in result["message"]) == (True, False)

    api_server.answers(lambda request: "n\n1\n" if request.query == {"sig": S} else (403, "", {}))
    read = granted.read("read", {"path": f"{api_server.origin}/a.csv?sig={S}", "source_columns": ["_source_file"]})
    assert (read["rows"][0]["n"], S in json.dumps(read)) == (1, False)


def test_a_redirect_takes_no_credential_along(granted, api_server):
    api_server.answers(lambda request: [{"n": 1}] if request.path == "/b" else (307, "", {"Location": "/b"}))
    url = {"url": f"{api_server.origin}/a"}
    assert "with a redirect" in granted.read("rest_api_reader", url | pairs("headers", X_Auth_Token=S))["message"]
    assert [request.path for request in api_server.requests] == ["/a"]
    assert granted.read("rest_api_reader", url | pairs("headers", X_Tenant=S))["rows"] == [{"n": 1}]


def test_code_may_not_hold_a_credential(granted, api_server):
    api_server.answers(lambda _: [{"n": 1}])
    code = f"pl.read_api('{api_server.origin}', headers={{'X-Auth-Token': 'a' + 'b'}})"
    assert "would be saved with the flow" in granted.read("code", {"code": code})["message"]
    assert api_server.requests == []
