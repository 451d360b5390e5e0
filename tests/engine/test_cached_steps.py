from tests.support.oracles import columns


def test_a_cached_step_may_need_other_columns_than_the_query_that_reads_it(api):
    orders = api.from_dict({"id": [1, 2], "total": [5, 50]})
    large = orders.filter(api.col("total") > 10).select("id").cache()
    assert columns(orders.select("id").join(large, "id", "anti")) == {"id": [1]}
