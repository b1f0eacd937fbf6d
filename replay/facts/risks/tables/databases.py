"""Database and queue tools. Statements that clients are given are judged in `statements.py`."""

from replay.facts.risks.signatures import ACCESS, BACKUPS, DATA, MEDIUM, NOTHING_ELSE, RESOURCES, SYSTEM, Row
from replay.prose.acts import Act

ROWS = {
    "dropdb": (Row("", DATA, "drops a database"),),
    "dropuser": (Row("", ACCESS, "drops a database user"),),
    "pg_dropcluster pg_resetwal": (
        Row("", DATA, "destroys a PostgreSQL cluster's data", unless="-n", kinds=("cluster",)),
    ),
    "pg_restore": (
        Row(
            "",
            DATA,
            "overwrites a database from a dump",
            needs="-c|--clean -d|--dbname",
            unless="-l|--list",
            act=Act.OVERWRITE,
        ),
        NOTHING_ELSE,
    ),
    "pg_dump pg_dumpall mysqldump mariadb-dump mongodump mongoexport createdb": (NOTHING_ELSE,),
    "mysqladmin mariadb-admin": (
        Row("drop", DATA, "drops a database"),
        Row("shutdown", SYSTEM, "stops the database server", MEDIUM, act=Act.STOP),
        NOTHING_ELSE,
    ),
    "mongorestore mongoimport": (Row("", DATA, "drops collections to load them afresh", needs="--drop"),),
    "redis-cli valkey-cli keydb-cli": (
        Row("flushall|flushdb", DATA, "wipes every Redis key"),
        Row("cluster reset|flushslots", DATA, "resets a Redis cluster node"),
        Row("shutdown nosave", DATA, "stops Redis without saving", act=Act.STOP),
        Row("eval", DATA, "deletes Redis keys in bulk", needs="*'del'*|*\"del\"*|*unlink*|*flush*"),
        Row("del|unlink", DATA, "deletes Redis keys in bulk", needs="@many"),
        Row("del|unlink", DATA, "deletes Redis keys in production", needs="@production"),
        NOTHING_ELSE,
    ),
    "etcdctl": (Row("del|rm", DATA, "deletes etcd keys"), Row("member remove", RESOURCES, "removes an etcd member")),
    "nodetool": (
        Row("clearsnapshot", BACKUPS, "deletes Cassandra snapshots"),
        Row("decommission|removenode|assassinate", RESOURCES, "removes a Cassandra node"),
    ),
    "kafka-consumer-groups": (Row("", DATA, "resets consumer offsets", needs="--reset-offsets --execute"),),
    "rabbitmqctl": (Row("reset|force_reset", DATA, "wipes a RabbitMQ node"),),
    "celery": (Row("... purge", DATA, "deletes every waiting task"),),
    "neo4j-admin": (
        Row("... load|restore|import", DATA, "overwrites a database", needs="--overwrite*|--force", act=Act.OVERWRITE),
    ),
    "hdfs hadoop": (
        Row("dfs|fs", DATA, "deletes files from HDFS", needs="-rm|-rmr|-expunge"),
        Row("namenode", DATA, "erases the HDFS name node", needs="-format"),
    ),
    "ldapdelete": (Row("", DATA, "deletes directory entries", unless="-n"),),
}
