"""Settings that exist only for imported Flowfile flows stay out of our own users' way."""

from tools.site.declarations import node_specs


def test_the_switches_keep_their_stored_keys_and_start_off():
    switches = {
        (spec.kind, field.key): field.initial for spec in node_specs() for field in spec.fields if field.flowfile
    }
    assert switches == {
        ("filter", "undecided"): "others",
        ("filter", "lenient"): False,
        ("formula", "cut_to_type"): False,
        ("select", "guess_dates"): False,
        ("unpivot", "include_kept"): False,
        ("join", "keep_keys"): False,
        ("join", "lenient"): False,
        ("cross_join", "lenient"): False,
        ("fuzzy_match", "table_order"): False,
        ("fuzzy_match", "lenient"): False,
    }
