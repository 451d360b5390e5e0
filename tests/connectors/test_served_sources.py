"""SFTP, Kafka and a Delta table in a bucket, through the page that `lite serve` gives."""

from playwright.sync_api import expect

import lite
from lite.hosting.connected import serving_connected
from tests.connectors.relay import relay_to
from tests.connectors.test_buckets import Lake
from tests.connectors.test_kafka_broker import Topic
from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.setup import DIST


def test_the_page_loads_a_bucket_and_python_goes_on_from_there(context, site, connect, moto_port, sshd, cluster):
    (sshd.home / "names.csv").write_text("id,name\n1,one\n2,two\n3,three\n")
    (topic := Topic(cluster)).send(1, 2)
    with relay_to(moto_port) as relay:
        lake = Lake(moto_port, relay, connect)
        login = {"password": sshd.password, "host_key": sshd.host_keys[0]}
        supplier = {"url": f"sftp://supplier@127.0.0.1:{sshd.port}", **login}
        file = connect(lake=lake.settings, events={"url": f"kafka://{cluster.address}"}, supplier=supplier)
        table = {"path": f"{lake.root}/t", "format": "delta", "write_mode": "append"}
        document = flow(
            ("names", "sftp_reader", {"path": "names.csv"}),
            ("clicks", "kafka_source", topic.step),
            ("named", "sql", {"query": "select id, name from input_1 join input_2 using (id)"}, "names", "clicks"),
            ("saved", "cloud_storage_writer", table, "named"),
        )
        with serving_connected(DIST, file) as (address, _):
            designer = Designer(context.new_page(), address)
            designer.load(document)
            designer.node("names").click()
            expect(designer.preview).to_contain_text("Nothing is fetched")
            assert not relay.sent
            designer.run()
            assert lake.table_rows() == [(1, "one"), (2, "two")]
        topic.send(3)
        lite.open_flow(document, connections=file).run()
        assert lake.table_rows() == [(1, "one"), (2, "two"), (3, "three")]
