-- TPC-H's 22 questions in plain SQL, in order, for native DuckDB. Each takes the same route as its twin in
-- tpch_queries.py, so that a ratio compares two engines, and not two ways to ask.
select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)),
  sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
from lineitem where l_shipdate <= date '1998-09-02' group by all order by 1, 2;

select s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
from part join partsupp on p_partkey = ps_partkey join supplier on ps_suppkey = s_suppkey
  join nation on s_nationkey = n_nationkey join region on n_regionkey = r_regionkey
where p_size = 15 and p_type like '%BRASS' and r_name = 'EUROPE'
qualify ps_supplycost = min(ps_supplycost) over (partition by p_partkey) order by 1 desc, 3, 2, 4 limit 100;

select l_orderkey, sum(l_extendedprice * (1 - l_discount)), o_orderdate, o_shippriority
from lineitem join orders on l_orderkey = o_orderkey join customer on o_custkey = c_custkey
where c_mktsegment = 'BUILDING' and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
group by all order by 2 desc, 3 limit 10;

select o_orderpriority, count(*)
from orders semi join (from lineitem where l_commitdate < l_receiptdate) on o_orderkey = l_orderkey
where o_orderdate >= date '1993-07-01' and o_orderdate < date '1993-10-01' group by all order by 1;

select n_name, sum(l_extendedprice * (1 - l_discount))
from lineitem join orders on l_orderkey = o_orderkey join customer on o_custkey = c_custkey
  join supplier on l_suppkey = s_suppkey and c_nationkey = s_nationkey
  join nation on c_nationkey = n_nationkey join region on n_regionkey = r_regionkey
where r_name = 'ASIA' and o_orderdate >= date '1994-01-01' and o_orderdate < date '1995-01-01'
group by all order by 2 desc;

select sum(l_extendedprice * l_discount) from lineitem
where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01' and l_discount between 0.05 and 0.07
  and l_quantity < 24;

select s.n_name, c.n_name, year(l_shipdate), sum(l_extendedprice * (1 - l_discount))
from lineitem join supplier on l_suppkey = s_suppkey join nation s on s_nationkey = s.n_nationkey
  join orders on l_orderkey = o_orderkey join customer on o_custkey = c_custkey join nation c on c_nationkey = c.n_nationkey
where s.n_name in ('FRANCE', 'GERMANY') and c.n_name in ('FRANCE', 'GERMANY') and s.n_name <> c.n_name
  and l_shipdate >= date '1995-01-01' and l_shipdate < date '1997-01-01'
group by all order by 1, 2, 3;

select year(o_orderdate),
  sum(if(s.n_name = 'BRAZIL', l_extendedprice * (1 - l_discount), 0)) / sum(l_extendedprice * (1 - l_discount))
from lineitem join part on l_partkey = p_partkey join orders on l_orderkey = o_orderkey
  join customer on o_custkey = c_custkey join nation c on c_nationkey = c.n_nationkey
  join region on c.n_regionkey = r_regionkey join supplier on l_suppkey = s_suppkey join nation s on s_nationkey = s.n_nationkey
where r_name = 'AMERICA' and p_type = 'ECONOMY ANODIZED STEEL'
  and o_orderdate >= date '1995-01-01' and o_orderdate < date '1997-01-01'
group by all order by 1;

select n_name, year(o_orderdate), sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity)
from lineitem join part on l_partkey = p_partkey join partsupp on l_partkey = ps_partkey and l_suppkey = ps_suppkey
  join supplier on l_suppkey = s_suppkey join nation on s_nationkey = n_nationkey join orders on l_orderkey = o_orderkey
where p_name like '%green%' group by all order by 1, 2 desc;

select c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)), c_acctbal, n_name, c_address, c_phone, c_comment
from lineitem join orders on l_orderkey = o_orderkey join customer on o_custkey = c_custkey
  join nation on c_nationkey = n_nationkey
where l_returnflag = 'R' and o_orderdate >= date '1993-10-01' and o_orderdate < date '1994-01-01'
group by all order by 3 desc limit 20;

select ps_partkey, sum(ps_supplycost * ps_availqty) as worth
from partsupp join supplier on ps_suppkey = s_suppkey join nation on s_nationkey = n_nationkey
where n_name = 'GERMANY' group by 1 qualify worth > sum(worth) over () * 0.0001 order by 2 desc, 1;

select l_shipmode, count_if(o_orderpriority in ('1-URGENT', '2-HIGH')), count_if(o_orderpriority not in ('1-URGENT', '2-HIGH'))
from lineitem join orders on l_orderkey = o_orderkey
where l_shipmode in ('MAIL', 'SHIP') and l_commitdate < l_receiptdate and l_shipdate < l_commitdate
  and l_receiptdate >= date '1994-01-01' and l_receiptdate < date '1995-01-01'
group by all order by 1;

select placed, count(*) from (
  select count(o_orderkey) as placed
  from customer left join orders on c_custkey = o_custkey and o_comment not like '%special%requests%' group by c_custkey
) group by all order by 2 desc, 1 desc;

select 100 * sum(if(p_type like 'PROMO%', l_extendedprice * (1 - l_discount), 0)) / sum(l_extendedprice * (1 - l_discount))
from lineitem join part on l_partkey = p_partkey where l_shipdate >= date '1995-09-01' and l_shipdate < date '1995-10-01';

select s_suppkey, s_name, s_address, s_phone, revenue from supplier join (
  select l_suppkey, sum(l_extendedprice * (1 - l_discount)) as revenue from lineitem
  where l_shipdate >= date '1996-01-01' and l_shipdate < date '1996-04-01' group by 1 qualify revenue = max(revenue) over ()
) on s_suppkey = l_suppkey order by 1;

select p_brand, p_type, p_size, count(distinct ps_suppkey)
from partsupp join part on ps_partkey = p_partkey
  anti join (from supplier where s_comment like '%Customer%Complaints%') on ps_suppkey = s_suppkey
where p_brand <> 'Brand#45' and p_type not like 'MEDIUM POLISHED%' and p_size in (49, 14, 23, 45, 19, 3, 36, 9)
group by all order by 4 desc, 1, 2, 3;

select coalesce(sum(l_extendedprice), 0) / 7 from (
  select l_extendedprice from lineitem join part on l_partkey = p_partkey
  where p_brand = 'Brand#23' and p_container = 'MED BOX'
  qualify l_quantity < 0.2 * avg(l_quantity) over (partition by l_partkey)
);

select c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, quantity
from customer join orders on c_custkey = o_custkey
  join (select l_orderkey, sum(l_quantity) as quantity from lineitem group by 1 having quantity > 300) on o_orderkey = l_orderkey
order by 5 desc, 4 limit 100;

select coalesce(sum(l_extendedprice * (1 - l_discount)), 0) from lineitem join part on l_partkey = p_partkey
where l_shipmode in ('AIR', 'AIR REG') and l_shipinstruct = 'DELIVER IN PERSON' and (
  p_brand = 'Brand#12' and p_container in ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
    and l_quantity between 1 and 11 and p_size between 1 and 5
  or p_brand = 'Brand#23' and p_container in ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK')
    and l_quantity between 10 and 20 and p_size between 1 and 10
  or p_brand = 'Brand#34' and p_container in ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
    and l_quantity between 20 and 30 and p_size between 1 and 15);

select s_name, s_address from supplier join nation on s_nationkey = n_nationkey semi join (
  select ps_suppkey from partsupp join (
    select l_partkey, l_suppkey, sum(l_quantity) as shipped
    from lineitem semi join (from part where p_name like 'forest%') on l_partkey = p_partkey
    where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01' group by all
  ) on ps_partkey = l_partkey and ps_suppkey = l_suppkey where 2 * ps_availqty > shipped
) on s_suppkey = ps_suppkey where n_name = 'CANADA' order by 1;

select s_name, sum(late_lines) from (
  select min(if(is_late, l_suppkey, null)) as culprit, count_if(is_late) as late_lines
  from (select *, l_receiptdate > l_commitdate as is_late from lineitem)
    semi join (from orders where o_orderstatus = 'F') on l_orderkey = o_orderkey
  group by l_orderkey having culprit = max(if(is_late, l_suppkey, null)) and min(l_suppkey) < max(l_suppkey)
) join supplier on culprit = s_suppkey join nation on s_nationkey = n_nationkey
where n_name = 'SAUDI ARABIA' group by all order by 2 desc, 1 limit 100;

with chosen as (select *, c_phone[:2] as code from customer where code in ('13', '31', '23', '29', '30', '18', '17'))
select code, count(*), sum(c_acctbal) from chosen anti join orders on c_custkey = o_custkey
where c_acctbal > (select avg(c_acctbal) from chosen where c_acctbal > 0) group by all order by 1;
