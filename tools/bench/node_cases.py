"""Each node's settings, and the SQL that a person would write for the same rows in the same order."""

from typing import Any, NamedTuple

from lite.nodes import NODES
from tools.bench.stage import flow_of


class Case(NamedTuple):
    """`reason` says why the node can take more than 1.5 times as long as `query`."""

    kind: str
    work: str
    settings: dict[str, Any]
    query: str
    inputs: tuple[str, ...] = ("orders",)
    reason: str = ""
    is_random: bool = False


def tables(rows: int, seed: int) -> dict[str, str]:
    """The query that makes each input."""

    def draw(stream: int, below: int) -> str:
        return f"(hash(range + ({seed * 16 + stream}::BIGINT << 32)) % {below})::BIGINT"

    tags = f"['t' || {draw(6, 100)}, 't' || {draw(7, 100)}][:1 + {draw(8, 2)}]"
    return {
        "orders": f"""
            select range as id, date '2022-01-01' + {draw(1, 1500)}::INT as bought, 'region-' || {draw(2, 12)} as region,
                'C' || {draw(3, rows // 25)} as customer, {draw(4, 50)} + 1 as quantity, {draw(5, 500_000)} / 100 as amount
            from range({rows})""",
        "tagged": f"select range as id, {tags} as tags, array_to_string(tags, ',') as line from range({rows})",
        "untidy": f"select range as id, repeat(' ', {draw(10, 2)}) || 'name ' || {draw(11, 9999)} as name from range({rows})",
        "customers": f"select 'C' || range as customer, {draw(9, 5)} as tier from range({rows // 25})",
        "repeats": f"select {draw(12, 2)} + 2 as rate from range({rows})",
        "labels": f"select range as id, 'name ' || range as name from range({rows})",
        "relabelled": f"select range as id, 'name ' || range || if(range % 7 = 0, '!', '') as name from range({rows})",
        "rates": "select range + 1 as rate from range(2)",
        "spellings": "select 'Region ' || range as spelling from range(12)",
    }


_ALL = "id, bought, region, customer, quantity, amount"
_BIG = {"conditions": [{"column": "quantity", "operator": "greater_than", "value": "25"}]}
_BIG_QUERY = f"select {_ALL} from orders where quantity > 25"
_PLACES = "It numbers the pieces, so that later steps keep their order, and keeps a row that has none."
SUBFLOW_PATH, SUBFLOW = "big.json", flow_of(("flow_input", {}), ("filter", _BIG), ("flow_output", {}))


def _with_column_after(column: str, added: str) -> str:
    return f"select {_ALL.replace(column, f'{column}, {added}')} from orders"


CASES = [
    Case(
        "replace_values",
        "two of twelve values",
        {
            "column": "region",
            "replacements": [{"old": "region-1", "new": "North"}, {"old": "region-2", "new": "South"}],
        },
        f"""select * replace (case region when 'region-1' then 'North' when 'region-2' then 'South' else region end as region)
        from (select {_ALL} from orders)""",
    ),
    Case(
        "check",
        "not null, and a range",
        {"rules": [{"column": "customer"}, {"kind": "range", "column": "quantity", "least": "1", "most": "50"}]},
        f"""select {_ALL} from orders
        where case when customer is null or quantity not between 1 and 50 then error('broken') else true end""",
        reason="Each rule is a query of its own, so that it holds for rows that a later step drops.",
    ),
    Case(
        "clean",
        "trim, upper case",
        {"case": "upper"},
        "select id, upper(trim(name)) from untidy",
        ("untidy",),
        reason="It also trims tabs and line breaks, and makes ß SS, so it first tests each text for those.",
    ),
    Case("filter", "half of the rows", _BIG, _BIG_QUERY),
    Case(
        "formula_columns",
        "two columns doubled",
        {"which": "list", "columns": ["amount", "quantity"], "formula": "value * 2"},
        f"select * replace (amount * 2 as amount, quantity * 2 as quantity) from (select {_ALL} from orders)",
    ),
    Case(
        "formula",
        "a product, and a condition",
        {
            "formulas": [
                {"name": "total", "formula": "[amount] * [quantity]"},
                {"name": "size", "formula": "if [total] > 50000 then 'large' else 'small' endif"},
            ]
        },
        f"select {_ALL}, amount * quantity as total, if(total > 50000, 'large', 'small') from orders",
    ),
    Case(
        "replace_text",
        "a word",
        {"replacements": [{"find": "name", "replace": "item"}]},
        "select id, replace(name, 'name', 'item') from untidy",
        ("untidy",),
    ),
    Case(
        "extract",
        "after a delimiter",
        {"column": "region", "part": "after", "delimiter": "-", "name": "code"},
        _with_column_after("region", "regexp_extract(region, '-(.*)', 1)"),
        reason="It gives null, and not empty text, where nothing matches.",
    ),
    Case(
        "merge_columns",
        "two texts",
        {"columns": ["region", "customer"], "keep": True},
        _with_column_after("customer", "concat_ws(' ', region, customer)"),
    ),
    Case(
        "date_parts",
        "year and month",
        {"column": "bought", "parts": [{"part": "year"}, {"part": "month"}]},
        _with_column_after("bought", "year(bought), month(bought)"),
    ),
    Case(
        "bins",
        "three ranges",
        {"column": "quantity", "edges": "10, 30", "labels": ["few", "some", "many"]},
        _with_column_after(
            "quantity", "case when quantity < 10 then 'few' when quantity < 30 then 'some' else 'many' end"
        ),
    ),
    Case(
        "detect_types",
        "dates",
        {"which": "list", "columns": ["bought"], "types": {"bought": {"type": "Date"}}},
        "select id, bought::varchar::date, region, customer, quantity, amount from orders",
        reason="It first checks every value, since the type must hold for all rows.",
    ),
    Case("record_id", "", {}, f"select row_number() over (), {_ALL} from orders"),
    Case("rename", "a prefix", {"prefix": "order_"}, f"select {_ALL} from orders"),
    Case(
        "sample",
        "10,000 at random",
        {"method": "random", "rows": 10_000, "seed": 1},
        f"select {_ALL} from (from orders using sample reservoir(10000 rows) repeatable (1)) order by n",
        is_random=True,
        reason="It ranks all rows by a hash, so that a seed draws the same rows on any number of cores.",
    ),
    Case(
        "select",
        "drop, rename, retype",
        {
            "columns": [
                {"name": "id", "rename": "key"},
                {"name": "quantity", "type": "Int32"},
                {"name": "region", "keep": False},
            ]
        },
        "select id, quantity::int, bought, customer, amount from orders",
    ),
    Case("sort", "by a number", {"by": [{"column": "amount"}]}, f"select {_ALL} from orders order by amount, n"),
    Case(
        "unique",
        "first of each customer",
        {"columns": ["customer"]},
        f"select {_ALL} from orders where n in (select min(n) from orders group by customer) order by n",
    ),
    Case(
        "window",
        "running sum by customer",
        {"functions": [{"function": "cum_sum", "column": "quantity"}], "partition_by": ["customer"]},
        f"""select {_ALL}, sum(quantity) over (partition by customer order by n rows unbounded preceding)::bigint
        from orders order by n""",
    ),
    Case(
        "top_rows",
        "latest of each customer",
        {"by": [{"column": "bought", "order": "desc"}], "groups": ["customer"]},
        f"""select {_ALL} from orders
        qualify row_number() over (partition by customer order by bought desc, n) = 1 order by customer""",
    ),
    Case(
        "group_by",
        "count, sum and mean by customer",
        {
            "keys": ["customer"],
            "aggregations": [{"function": "len"}, {"column": "amount"}, {"function": "mean", "column": "quantity"}],
        },
        "select customer, count(*), sum(amount), avg(quantity) from orders group by customer order by customer",
        reason="Its float sum is exact, so that it does not depend on the order of the rows.",
    ),
    Case(
        "pivot",
        "days by 12 regions",
        {"index": ["bought"], "on": "region", "values": "quantity"},
        "pivot orders on region using sum(quantity) group by bought order by bought",
        reason="It takes three queries: to group, to find the new columns, and to fill them.",
    ),
    Case("record_count", "", {}, "select count(*) from orders"),
    Case(
        "split_column",
        "one or two parts",
        {"column": "line"},
        "select id, tags, split_part(line, ',', 1), nullif(split_part(line, ',', 2), '') from tagged",
        ("tagged",),
        reason="It reads the column first to count the parts, and again for its notice. It also trims them.",
    ),
    Case(
        "use_row_as_headers",
        "the first row",
        {},
        "select id, name from untidy offset 1",
        ("untidy",),
        reason="It reads the header row and a sample of the text first.",
    ),
    Case(
        "transpose",
        "12 rows",
        {"use_header": False},
        f"""select 'spelling', {", ".join(f"any_value(spelling) filter (spelling = 'Region {n}')" for n in range(12))}
        from spellings""",
        ("spellings",),
        reason="It takes several small queries: to count the rows, to turn them, and to detect the types.",
    ),
    Case(
        "generate_rows",
        "two or three for each row",
        {"start": "1", "end_column": "rate", "name": "copy"},
        "select rate, unnest(range(1, rate + 1)) from repeats",
        ("repeats",),
        reason="It counts the rows first, to refuse a runaway size, and numbers the new ones to keep their order.",
    ),
    Case(
        "fill_gaps",
        "days in 12 regions",
        {"column": "bought", "groups": ["region"]},
        f"""with days as (
            select region, unnest(generate_series(min(bought), max(bought), interval 1 day))::date as bought
            from orders group by region)
        select {_ALL} from orders full join days using (region, bought) order by region, bought, n""",
        reason="It counts the new rows first, to refuse a runaway size, and again for its notice.",
    ),
    Case(
        "text_to_rows",
        "one or two pieces",
        {"column": "line"},
        "select id, tags, unnest(string_split(line, ',')) from tagged",
        ("tagged",),
        reason=_PLACES,
    ),
    Case(
        "unnest",
        "one or two items",
        {"columns": ["tags"]},
        "select id, unnest(tags), line from tagged",
        ("tagged",),
        reason=_PLACES,
    ),
    Case(
        "unpivot",
        "two columns",
        {"index": ["id"], "which": "list", "columns": ["quantity", "amount"]},
        "select id, 'quantity', quantity::double from orders union all select id, 'amount', amount from orders",
        reason="It plans a step for each column, and asks for their types again for its notice.",
    ),
    Case("code", "a filter", {"code": "input_df.filter(pl.col('quantity') > 25)"}, _BIG_QUERY),
    Case(
        "compare",
        "by key, with a 7th of the rows changed",
        {"keys": ["id"]},
        """select 'changed', id, 'name', a.name, b.name from labels a join relabelled b using (id)
        where a.name is distinct from b.name order by b.n""",
        ("labels", "relabelled"),
        reason="It allows for repeated keys, finds added and removed rows, and counts them all for its notices.",
    ),
    Case(
        "cross_join",
        "with 2 rows",
        {},
        "select id, tags, line, rate from tagged t, rates r order by t.n, r.n",
        ("tagged", "rates"),
    ),
    Case(
        "fuzzy_match",
        "regions to 12 spellings",
        {"on": [{"left": "region", "right": "spelling", "threshold": 85}]},
        f"""with scored as (
            select region, spelling, s.n as place,
                1 - levenshtein(lower(region), lower(spelling)) / greatest(length(region), length(spelling)) as score
            from (select distinct region from orders), spellings s where score >= 0.85)
        select {_ALL}, spelling, score from orders join scored using (region) order by n, place""",
        ("orders", "spellings"),
    ),
    Case(
        "join",
        "left, to a 25th as many rows",
        {"how": "left", "on": [{"left": "customer", "right": "customer"}]},
        f"select {_ALL}, tier from orders o left join customers c using (customer) order by o.n, c.n",
        ("orders", "customers"),
        reason="A second pass counts the unmatched and multiplied rows for its notices.",
    ),
    Case("run_flow", "a filter", {"path": SUBFLOW_PATH}, _BIG_QUERY, ("rates", "orders")),
    Case("sql", "a filter", {"query": "select * from input_1 where quantity > 25"}, _BIG_QUERY),
    Case(
        "union",
        "a table with itself",
        {},
        "select id, tags, line from tagged union all select id, tags, line from tagged",
        ("tagged", "tagged"),
    ),
    Case("explore", "hands its input on", {}, f"select {_ALL} from orders"),
]

UNTIMED = {
    "read": "Timed under Formats.",
    "write": "Timed under Formats.",
    "read_catalog": "Timed under The catalog.",
    "write_catalog": "Timed under The catalog.",
    "manage_table": "Works on a table's log and files, which SQL cannot do.",
    "list_files": "Lists the workspace, and reads no rows.",
    "manual_input": "Holds rows that are typed or pasted.",
    "external_data": "Feeds each timing above. A host's file is parsed as by Read data.",
    "external_output": "Writes Arrow, which is timed under Formats.",
    "flow_input": "Part of the timing of Run Flow.",
    "flow_output": "Part of the timing of Run Flow.",
    **{
        kind: "Waits on a server. Its parsing or writing is timed under Formats."
        for kind, node in NODES.items()
        if node.declared.capability
    },
}
