"""Narrowing the candidates must give exactly the matches of comparing all pairs."""

import json
import random
import re
from unittest.mock import patch

import pytest

import lite
from lite import cli, errors
from lite.api import session
from lite.sql import similar_texts
from tests.support.oracles import columns, flow

METHODS = ["levenshtein", "damerau_levenshtein", "same_places", "fuzzy", "jaro", "jaro_winkler", "jaccard"]
ALPHABETS = ["ab", "abcdefghijklmnopqrstuvwxyz ", "aeéøßİ日本語😀\u0301 '\\%"]


def edited(rng, text, letters):
    """Inserts, deletes, changes and swaps characters."""
    for _ in range(rng.randrange(5)):
        at = rng.randint(0, len(text))
        new, used = rng.choice(
            [(rng.choice(letters), 0), ("", 1), (rng.choice(letters), 1), (text[at : at + 2][::-1], 2)]
        )
        text = text[:at] + new + text[at + used :]
    return text


def random_texts(rng, count, longest):
    roots = [("".join(rng.choices(letters, k=rng.randint(1, longest))), letters) for letters in ALPHABETS * 2]
    return [[*(edited(rng, *rng.choice(roots)) for _ in range(count)), "", None] for _ in range(2)]


def assert_like_all_pairs(api, rng, method, texts):
    left, right = (api.from_dict({name: values}) for name, values in zip("ab", texts, strict=True))
    scored = columns(left.join(right, how="cross").with_columns(score=api.col("a").str.similarity("b", method)))
    all_pairs = [row for row in zip(*scored.values(), strict=True) if row[2] is not None]
    # A threshold that some pair reaches exactly is the hardest case for a bound.
    reached = sorted({score for *_, score in all_pairs if score > 0.5})
    for threshold in [*rng.choices(reached, k=2), rng.choice([0, 1, rng.random()])]:
        found = columns(left.join_similar(right, "a", "b", threshold=threshold, method=method, score="score"))
        assert list(zip(*found.values(), strict=True)) == [row for row in all_pairs if row[2] >= threshold - 1e-9]


@pytest.mark.parametrize("method", METHODS)
def test_the_matches_are_those_of_all_pairs(method, monkeypatch):
    monkeypatch.setattr(similar_texts, "_MASKS_PER_LOOKUP", 0)  # Otherwise so few texts would not be cut into segments.
    rng = random.Random(method)
    assert_like_all_pairs(lite, rng, method, random_texts(rng, 25 if method == "fuzzy" else 70, 20))


def test_many_texts_of_one_length(api):
    rng = random.Random(1)
    texts = [[edited(rng, "zoë müller-日本", "aeé😀") for _ in range(count)] for count in (15, 300)]
    assert_like_all_pairs(api, rng, "levenshtein", texts)


@pytest.mark.parametrize("method", ["levenshtein", "damerau_levenshtein", "same_places"])
def test_a_segment_of_each_match_is_looked_up(method):
    """Each pair is tried at its own score, the highest threshold that it passes."""
    rng = random.Random(method)
    roots = ["".join(rng.choices(ALPHABETS[1], k=rng.randint(3, 30))) for _ in range(3000)]
    pairs = lite.from_dict({"a": [edited(rng, root, ALPHABETS[1]) for root in roots], "b": roots})
    for a, b, score in pairs.with_columns(score=lite.col("a").str.similarity("b", method)).rows():
        wanted = similar_texts.lookups(method, score, len(a), {len(b): 10**6})
        assert any(a[at:][: part.size] == b[part.start :][: part.size] for _, at, _, part in wanted), (a, b)


def test_a_side_with_no_texts_and_wrong_arguments():
    some, none = lite.from_dict({"a": ["x"]}), lite.from_dict({"a": [None]})
    assert some.join_similar(none, "a", "a").rows() == none.join_similar(some, "a", "a").rows() == []
    for wrong in [{"threshold": 80}, {"method": "hamming"}, {"method": "levenstein"}]:
        with pytest.raises(errors.SettingsError):
            some.join_similar(some, "a", "a", **wrong)


def test_the_command_line_prints_how_far_it_is(file, tmp_path, capsys):
    texts = [(name, "sql", {"query": f"select md5('{name}' || range) as {name} from range(1500)"}) for name in "ab"]
    steps = flow(*texts, ("f", "fuzzy_match", {"on": [{"left": "a", "right": "b"}]}, "a", "b"))
    engine = session.current_session().engine
    with patch.object(engine, "runtime", engine.runtime):  # The command replaces it.
        assert cli.main(["run", str(file(json.dumps(steps), "flow.json")), "--out", str(tmp_path), "--progress"]) == 0
    percents = [int(each) for each in re.findall(r"Comparing texts, (\d+)%", capsys.readouterr().err)]
    assert percents == sorted(set(percents))
    assert (percents[0], percents[-1]) == (0, 100)
    assert len(percents) > 2
