"""What a start downloads, and what Python must not inherit from the build that took its snapshot."""

import pytest
from playwright.sync_api import Error

from tools.bench.start import downloads_before_a_result


def test_at_most_25_mb_come_before_the_first_csv_result(browser, site):
    sizes = downloads_before_a_result(browser, site)
    assert {"js", "css", "wasm", "snapshot"} <= {url.rpartition(".")[2] for url in sizes}
    assert sum(sizes.values()) <= 25_000_000, sizes


def python_of(page, site):
    page.goto(site)
    page.wait_for_selector("html[data-engine=ready]", state="attached")
    return lambda code: page.workers[0].evaluate("code => pyodide.runPython(code)", code)


def test_each_start_has_its_own_zone_and_random_numbers(browser, site):
    draws = set()
    for zone, january in [("Pacific/Auckland", "-43200 +1300 UTC+1300"), ("America/Lima", "18000 -0500 UTC-0500")]:
        with browser.new_context(timezone_id=zone, service_workers="block") as context:
            python = python_of(context.new_page(), site)
            draws.add(python("import datetime, random, time; random.random()"))
            assert python("f'{time.timezone} {datetime.datetime(2026, 1, 15).astimezone():%z %Z}'") == january
    assert len(draws) == 2


def test_the_standard_library_is_fetched_by_its_first_import_and_again_after_a_failure(browser, site):
    with browser.new_context(service_workers="block") as context:
        context.route("**/python_stdlib.zip", lambda route: route.fulfill(status=503), times=1)
        python = python_of(context.new_page(), site)
        with pytest.raises(Error, match=r"The statistics package could not be loaded\. The server answered 503"):
            python("import statistics")
        assert python("import statistics; statistics.median([1, 2, 9])") == 2
        assert python("b'\\xe1'.decode('koi8_r')") == "\N{CYRILLIC CAPITAL LETTER A}"
