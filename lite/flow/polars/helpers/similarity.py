"""A script's helpers that compare texts. Each measure has the name of its method in `lite.sql.functions.similarity`."""

SOURCE = r'''
def compare_texts(left, right, measure, dtype=pl.Float64):
    """Polars has no such measures, so Python computes this for each row."""

    def compare(pair):
        a, b = pair["a"], pair["b"]
        return None if a is None or b is None else measure(a, b) if a != b else float(dtype == pl.Float64)

    return pl.struct(a=left, b=right).map_elements(compare, pl.Float64).cast(dtype)


def edits(a, b, change_cost=1, swaps=False):
    before, last = [], list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            row.append(min(last[j] + 1, row[-1] + 1, last[j - 1] + change_cost * (x != y)))
            if swaps and i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]:
                row[-1] = min(row[-1], before[j - 2] + 1)
        before, last = last, row
    return float(last[-1])


def levenshtein(a, b):
    return 1 - edits(a, b) / max(len(a), len(b))


def fuzzy(a, b):
    return 1 - edits(a, b, change_cost=2) / (len(a) + len(b))


def optimal_string_alignment(a, b):
    return edits(a, b, swaps=True)


def damerau_levenshtein(a, b):
    """Letters that are swapped may have others inserted between them."""
    cost = {(i, 0): i for i in range(len(a) + 1)} | {(0, j): j for j in range(len(b) + 1)}
    for i, x in enumerate(a, 1):
        for j, y in enumerate(b, 1):
            cost[i, j] = min(cost[i - 1, j] + 1, cost[i, j - 1] + 1, cost[i - 1, j - 1] + (x != y))
            k, m = a.rfind(y, 0, i - 1), b.rfind(x, 0, j - 1)
            if k >= 0 and m >= 0:
                cost[i, j] = min(cost[i, j], cost[k, m] + (i - k) + (j - m) - 3)
    return 1 - cost[len(a), len(b)] / max(len(a), len(b))


def same_places(a, b):
    longest = max(len(a), len(b))
    return 1 - (longest - sum(x == y for x, y in zip(a, b))) / longest


def hamming(a, b):
    return float(sum(x != y for x, y in zip(a, b))) if len(a) == len(b) else None


def jaro(a, b):
    reach, taken, in_a = max(max(len(a), len(b)) // 2 - 1, 0), set(), []
    for i, letter in enumerate(a):
        for j in range(max(i - reach, 0), min(i + reach + 1, len(b))):
            if b[j] == letter and j not in taken:
                taken.add(j)
                in_a.append(letter)
                break
    count, swaps = len(in_a), sum(x != b[j] for x, j in zip(in_a, sorted(taken))) // 2
    return (count / len(a) + count / len(b) + (count - swaps) / count) / 3 if count else 0.0


def jaro_winkler(a, b):
    score, prefix = jaro(a, b), len(os.path.commonprefix([a[:4], b[:4]]))
    return score + prefix * 0.1 * (1 - score) if score > 0.7 else score


def letter_pairs(text):
    return {text[at : at + 2] for at in range(max(len(text) - 1, 1))}


def sorensen_dice(a, b):
    a, b = letter_pairs(a), letter_pairs(b)
    return 2 * len(a & b) / (len(a) + len(b))


def jaccard(a, b):
    a, b = letter_pairs(a), letter_pairs(b)
    return len(a & b) / len(a | b)
'''
