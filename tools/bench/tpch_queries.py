"""TPC-H's 22 questions, with the specification's validation parameters, in calls that both `lite` and Polars have.

Each takes the library, and a function that scans a table by name. This file also runs in the page's worker, so it
imports nothing of the benchmark.
"""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, TypeAlias

Scan: TypeAlias = Callable[[str], Any]
Query: TypeAlias = Callable[[Any, Scan], Any]
QUERIES: dict[int, Query] = {}


def _query(function: Query) -> Query:
    QUERIES[len(QUERIES) + 1] = function
    return function


def _revenue(pl: Any) -> Any:
    return pl.col("l_extendedprice") * (1 - pl.col("l_discount"))


def _from(pl: Any, column: str, start: date, end: date) -> Any:
    return pl.col(column).is_between(start, end, closed="left")


def _join(left: Any, right: Any, left_on: Any, right_on: Any, how: str = "inner") -> Any:
    return left.join(right, left_on=left_on, right_on=right_on, how=how)


def _nations_of(pl: Any, scan: Scan, region: str) -> Any:
    return _join(scan("nation"), scan("region").filter(pl.col("r_name") == region), "n_regionkey", "r_regionkey")


def _suppliers_of(pl: Any, scan: Scan, nation: str) -> Any:
    return _join(scan("supplier"), scan("nation").filter(pl.col("n_name") == nation), "s_nationkey", "n_nationkey")


@_query
def pricing_summary(pl: Any, scan: Scan) -> Any:
    return (
        scan("lineitem")
        .filter(pl.col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            sum_qty=pl.col("l_quantity").sum(),
            sum_base_price=pl.col("l_extendedprice").sum(),
            sum_disc_price=_revenue(pl).sum(),
            sum_charge=(_revenue(pl) * (1 + pl.col("l_tax"))).sum(),
            avg_qty=pl.col("l_quantity").mean(),
            avg_price=pl.col("l_extendedprice").mean(),
            avg_disc=pl.col("l_discount").mean(),
            count_order=pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


@_query
def minimum_cost_supplier(pl: Any, scan: Scan) -> Any:
    parts = scan("part").filter(pl.col("p_size") == 15, pl.col("p_type").str.ends_with("BRASS"))
    suppliers = _join(scan("supplier"), _nations_of(pl, scan, "EUROPE"), "s_nationkey", "n_nationkey")
    offers = _join(_join(parts, scan("partsupp"), "p_partkey", "ps_partkey"), suppliers, "ps_suppkey", "s_suppkey")
    return (
        offers.filter(pl.col("ps_supplycost") == pl.col("ps_supplycost").min().over("p_partkey"))
        .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
        .sort("s_acctbal", "n_name", "s_name", "p_partkey", descending=[True, False, False, False])
        .head(100)
    )


@_query
def shipping_priority(pl: Any, scan: Scan) -> Any:
    customers = scan("customer").filter(pl.col("c_mktsegment") == "BUILDING")
    orders = _join(
        scan("orders").filter(pl.col("o_orderdate") < date(1995, 3, 15)), customers, "o_custkey", "c_custkey"
    )
    return (
        _join(scan("lineitem").filter(pl.col("l_shipdate") > date(1995, 3, 15)), orders, "l_orderkey", "o_orderkey")
        .group_by("l_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=_revenue(pl).sum())
        .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


@_query
def order_priority(pl: Any, scan: Scan) -> Any:
    orders = scan("orders").filter(_from(pl, "o_orderdate", date(1993, 7, 1), date(1993, 10, 1)))
    late = scan("lineitem").filter(pl.col("l_commitdate") < pl.col("l_receiptdate"))
    return (
        _join(orders, late, "o_orderkey", "l_orderkey", "semi")
        .group_by("o_orderpriority")
        .agg(order_count=pl.len())
        .sort("o_orderpriority")
    )


@_query
def local_supplier_volume(pl: Any, scan: Scan) -> Any:
    customers = _join(scan("customer"), _nations_of(pl, scan, "ASIA"), "c_nationkey", "n_nationkey")
    orders = scan("orders").filter(_from(pl, "o_orderdate", date(1994, 1, 1), date(1995, 1, 1)))
    lines = _join(scan("lineitem"), _join(orders, customers, "o_custkey", "c_custkey"), "l_orderkey", "o_orderkey")
    return (
        _join(lines, scan("supplier"), ["l_suppkey", "c_nationkey"], ["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=_revenue(pl).sum())
        .sort("revenue", descending=True)
    )


@_query
def revenue_change(pl: Any, scan: Scan) -> Any:
    return (
        scan("lineitem")
        .filter(
            _from(pl, "l_shipdate", date(1994, 1, 1), date(1995, 1, 1)),
            pl.col("l_discount").is_between(Decimal("0.05"), Decimal("0.07")),
            pl.col("l_quantity") < 24,
        )
        .select(revenue=(pl.col("l_extendedprice") * pl.col("l_discount")).sum())
    )


@_query
def volume_shipping(pl: Any, scan: Scan) -> Any:
    def in_either(table: str, key: str, name: str) -> Any:
        nations = scan("nation").filter(pl.col("n_name").is_in(["FRANCE", "GERMANY"]))
        return _join(scan(table), nations.select("n_nationkey", pl.col("n_name").alias(name)), key, "n_nationkey")

    lines = scan("lineitem").filter(_from(pl, "l_shipdate", date(1995, 1, 1), date(1997, 1, 1)))
    lines = _join(lines, in_either("supplier", "s_nationkey", "supp_nation"), "l_suppkey", "s_suppkey")
    orders = _join(scan("orders"), in_either("customer", "c_nationkey", "cust_nation"), "o_custkey", "c_custkey")
    return (
        _join(lines, orders, "l_orderkey", "o_orderkey")
        .filter(pl.col("supp_nation") != pl.col("cust_nation"))
        .group_by("supp_nation", "cust_nation", l_year=pl.col("l_shipdate").dt.year())
        .agg(revenue=_revenue(pl).sum())
        .sort("supp_nation", "cust_nation", "l_year")
    )


@_query
def market_share(pl: Any, scan: Scan) -> Any:
    customers = _join(scan("customer"), _nations_of(pl, scan, "AMERICA"), "c_nationkey", "n_nationkey")
    orders = scan("orders").filter(_from(pl, "o_orderdate", date(1995, 1, 1), date(1997, 1, 1)))
    orders = _join(orders, customers.select("c_custkey"), "o_custkey", "c_custkey")
    parts = scan("part").filter(pl.col("p_type") == "ECONOMY ANODIZED STEEL")
    lines = _join(_join(scan("lineitem"), parts, "l_partkey", "p_partkey"), orders, "l_orderkey", "o_orderkey")
    suppliers = _join(scan("supplier"), scan("nation"), "s_nationkey", "n_nationkey")
    from_brazil = _revenue(pl).filter(pl.col("n_name") == "BRAZIL")
    return (
        _join(lines, suppliers, "l_suppkey", "s_suppkey")
        .group_by(o_year=pl.col("o_orderdate").dt.year())
        .agg(mkt_share=from_brazil.sum().cast(pl.Float64) / _revenue(pl).sum().cast(pl.Float64))
        .sort("o_year")
    )


@_query
def product_profit(pl: Any, scan: Scan) -> Any:
    lines = _join(
        scan("lineitem"), scan("part").filter(pl.col("p_name").str.contains("green")), "l_partkey", "p_partkey"
    )
    lines = _join(lines, scan("partsupp"), ["l_partkey", "l_suppkey"], ["ps_partkey", "ps_suppkey"])
    suppliers = _join(scan("supplier"), scan("nation"), "s_nationkey", "n_nationkey")
    return (
        _join(_join(lines, suppliers, "l_suppkey", "s_suppkey"), scan("orders"), "l_orderkey", "o_orderkey")
        .group_by(nation="n_name", o_year=pl.col("o_orderdate").dt.year())
        .agg(sum_profit=(_revenue(pl) - pl.col("ps_supplycost") * pl.col("l_quantity")).sum())
        .sort("nation", "o_year", descending=[False, True])
    )


@_query
def returned_items(pl: Any, scan: Scan) -> Any:
    orders = scan("orders").filter(_from(pl, "o_orderdate", date(1993, 10, 1), date(1994, 1, 1)))
    orders = _join(
        _join(scan("customer"), scan("nation"), "c_nationkey", "n_nationkey"), orders, "c_custkey", "o_custkey"
    )
    details = ["c_acctbal", "n_name", "c_address", "c_phone", "c_comment"]
    return (
        _join(scan("lineitem").filter(pl.col("l_returnflag") == "R"), orders, "l_orderkey", "o_orderkey")
        .group_by("c_custkey", "c_name", *details)
        .agg(revenue=_revenue(pl).sum())
        .select("c_custkey", "c_name", "revenue", *details)
        .sort("revenue", descending=True)
        .head(20)
    )


@_query
def important_stock(pl: Any, scan: Scan) -> Any:
    value = pl.col("value").cast(pl.Float64)
    return (
        _join(scan("partsupp"), _suppliers_of(pl, scan, "GERMANY"), "ps_suppkey", "s_suppkey")
        .group_by("ps_partkey")
        .agg(value=(pl.col("ps_supplycost") * pl.col("ps_availqty")).sum())
        .filter(value > pl.col("value").sum().cast(pl.Float64) * 0.0001)
        .sort("value", "ps_partkey", descending=[True, False])
    )


@_query
def shipping_modes(pl: Any, scan: Scan) -> Any:
    lines = scan("lineitem").filter(
        pl.col("l_shipmode").is_in(["MAIL", "SHIP"]),
        pl.col("l_commitdate") < pl.col("l_receiptdate"),
        pl.col("l_shipdate") < pl.col("l_commitdate"),
        _from(pl, "l_receiptdate", date(1994, 1, 1), date(1995, 1, 1)),
    )
    is_high = pl.col("o_orderpriority").is_in(["1-URGENT", "2-HIGH"])
    return (
        _join(lines, scan("orders"), "l_orderkey", "o_orderkey")
        .group_by("l_shipmode")
        .agg(high_line_count=is_high.sum(), low_line_count=(~is_high).sum())
        .sort("l_shipmode")
    )


@_query
def customer_distribution(pl: Any, scan: Scan) -> Any:
    orders = scan("orders").filter(~pl.col("o_comment").str.contains("special.*requests"))
    return (
        _join(scan("customer"), orders, "c_custkey", "o_custkey", "left")
        .group_by("c_custkey")
        .agg(c_count=pl.col("o_orderkey").count())
        .group_by("c_count")
        .agg(custdist=pl.len())
        .sort("custdist", "c_count", descending=True)
    )


@_query
def promotion_effect(pl: Any, scan: Scan) -> Any:
    lines = scan("lineitem").filter(_from(pl, "l_shipdate", date(1995, 9, 1), date(1995, 10, 1)))
    promoted = _revenue(pl).filter(pl.col("p_type").str.starts_with("PROMO"))
    return _join(lines, scan("part"), "l_partkey", "p_partkey").select(
        promo_revenue=100 * promoted.sum().cast(pl.Float64) / _revenue(pl).sum().cast(pl.Float64)
    )


@_query
def top_supplier(pl: Any, scan: Scan) -> Any:
    best = (
        scan("lineitem")
        .filter(_from(pl, "l_shipdate", date(1996, 1, 1), date(1996, 4, 1)))
        .group_by("l_suppkey")
        .agg(total_revenue=_revenue(pl).sum())
        .filter(pl.col("total_revenue") == pl.col("total_revenue").max())
    )
    return (
        _join(scan("supplier"), best, "s_suppkey", "l_suppkey")
        .select("s_suppkey", "s_name", "s_address", "s_phone", "total_revenue")
        .sort("s_suppkey")
    )


@_query
def part_suppliers(pl: Any, scan: Scan) -> Any:
    parts = scan("part").filter(
        pl.col("p_brand") != "Brand#45",
        ~pl.col("p_type").str.starts_with("MEDIUM POLISHED"),
        pl.col("p_size").is_in([49, 14, 23, 45, 19, 3, 36, 9]),
    )
    complained_of = scan("supplier").filter(pl.col("s_comment").str.contains("Customer.*Complaints"))
    return (
        _join(
            _join(scan("partsupp"), parts, "ps_partkey", "p_partkey"), complained_of, "ps_suppkey", "s_suppkey", "anti"
        )
        .group_by("p_brand", "p_type", "p_size")
        .agg(supplier_cnt=pl.col("ps_suppkey").n_unique())
        .sort("supplier_cnt", "p_brand", "p_type", "p_size", descending=[True, False, False, False])
    )


@_query
def small_quantity_revenue(pl: Any, scan: Scan) -> Any:
    parts = scan("part").filter(pl.col("p_brand") == "Brand#23", pl.col("p_container") == "MED BOX")
    quantity = pl.col("l_quantity").cast(pl.Float64)
    return (
        _join(scan("lineitem"), parts, "l_partkey", "p_partkey")
        .filter(quantity < 0.2 * quantity.mean().over("l_partkey"))
        .select(avg_yearly=pl.col("l_extendedprice").sum().cast(pl.Float64) / 7)
    )


@_query
def large_volume_customers(pl: Any, scan: Scan) -> Any:
    large = scan("lineitem").group_by("l_orderkey").agg(pl.col("l_quantity").sum()).filter(pl.col("l_quantity") > 300)
    return (
        _join(scan("customer"), _join(scan("orders"), large, "o_orderkey", "l_orderkey"), "c_custkey", "o_custkey")
        .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


@_query
def discounted_revenue(pl: Any, scan: Scan) -> Any:
    def kind(brand: int, containers: str, least: int, largest_size: int) -> Any:
        return (
            (pl.col("p_brand") == f"Brand#{brand}")
            & pl.col("p_container").is_in(containers.split(", "))
            & pl.col("l_quantity").is_between(least, least + 10)
            & pl.col("p_size").is_between(1, largest_size)
        )

    lines = scan("lineitem").filter(
        pl.col("l_shipmode").is_in(["AIR", "AIR REG"]), pl.col("l_shipinstruct") == "DELIVER IN PERSON"
    )
    return (
        _join(lines, scan("part"), "l_partkey", "p_partkey")
        .filter(
            kind(12, "SM CASE, SM BOX, SM PACK, SM PKG", 1, 5)
            | kind(23, "MED BAG, MED BOX, MED PKG, MED PACK", 10, 10)
            | kind(34, "LG CASE, LG BOX, LG PACK, LG PKG", 20, 15)
        )
        .select(revenue=_revenue(pl).sum())
    )


@_query
def potential_promotion(pl: Any, scan: Scan) -> Any:
    parts = scan("part").filter(pl.col("p_name").str.starts_with("forest"))
    lines = scan("lineitem").filter(_from(pl, "l_shipdate", date(1994, 1, 1), date(1995, 1, 1)))
    shipped = (
        _join(lines, parts, "l_partkey", "p_partkey", "semi")
        .group_by("l_partkey", "l_suppkey")
        .agg(pl.col("l_quantity").sum())
    )
    stock = _join(scan("partsupp"), shipped, ["ps_partkey", "ps_suppkey"], ["l_partkey", "l_suppkey"])
    excess = stock.filter(2 * pl.col("ps_availqty") > pl.col("l_quantity"))
    return (
        _join(_suppliers_of(pl, scan, "CANADA"), excess, "s_suppkey", "ps_suppkey", "semi")
        .select("s_name", "s_address")
        .sort("s_name")
    )


@_query
def waiting_suppliers(pl: Any, scan: Scan) -> Any:
    """An order has several suppliers if its least and its greatest differ, and one late supplier if those are equal."""
    supplier, is_late = pl.col("l_suppkey"), pl.col("l_receiptdate") > pl.col("l_commitdate")
    finished = scan("orders").filter(pl.col("o_orderstatus") == "F")
    late = supplier.filter(is_late)
    waiting = (
        _join(scan("lineitem"), finished, "l_orderkey", "o_orderkey", "semi")
        .group_by("l_orderkey")
        .agg(
            culprit=late.min(),
            lines=is_late.sum(),
            is_alone=late.min() == late.max(),
            is_shared=supplier.min() < supplier.max(),
        )
        .filter("is_alone", "is_shared")
    )
    return (
        _join(waiting, _suppliers_of(pl, scan, "SAUDI ARABIA"), "culprit", "s_suppkey")
        .group_by("s_name")
        .agg(numwait=pl.col("lines").sum())
        .sort("numwait", "s_name", descending=[True, False])
        .head(100)
    )


@_query
def sales_opportunity(pl: Any, scan: Scan) -> Any:
    balance = pl.col("c_acctbal").cast(pl.Float64)
    customers = (
        scan("customer")
        .with_columns(cntrycode=pl.col("c_phone").str.slice(0, 2))
        .filter(pl.col("cntrycode").is_in(["13", "31", "23", "29", "30", "18", "17"]))
    )
    average = customers.filter(balance > 0).select(average=balance.mean())
    wealthy = customers.join(average, how="cross").filter(balance > pl.col("average"))
    return (
        _join(wealthy, scan("orders"), "c_custkey", "o_custkey", "anti")
        .group_by("cntrycode")
        .agg(numcust=pl.len(), totacctbal=pl.col("c_acctbal").sum())
        .sort("cntrycode")
    )
