import pytest

from tests.support.risks import said, severities
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("command", "description"),
    [
        ("psql -c 'DROP TABLE IF EXISTS \"orders\" CASCADE'", "drops the table orders"),
        ("psql <<EOF\n-- tidy up\nSELECT 1;\nTRUNCATE\n  orders;\nEOF", "empties the table orders"),
        ("echo 'delete from orders' | mysql shop", "deletes every row of the table orders"),
        ("mysql -e'DELETE FROM orders WHERE 1=1'", "deletes every row of the table orders"),
        ("sqlite3 shop.db \"UPDATE users SET note = 'a where b'\"", "overwrites every row of the table users"),
        ("psql -c 'ALTER TABLE users DROP COLUMN email'", "drops a column or rows of the table users"),
        ("psql $PROD_URL -c 'DELETE FROM orders WHERE id = 4'", "deletes rows of the table orders in production"),
        ("docker exec db psql -c 'DROP DATABASE shop'", "drops the database shop"),
        ("unheard-of --query 'DROP SCHEMA shop'", "drops the schema shop"),
        ("mongosh shop --eval 'db.orders.deleteMany({})'", "deletes every document in a collection"),
        ("mongosh shop --eval 'db.dropDatabase()'", "drops a database"),
        ("redis-cli -n 2 FLUSHDB", "wipes every Redis key"),
        ("npx prisma migrate reset --force", "resets the database, losing its data"),
        ("uv run python manage.py flush", "resets the database, losing its data"),
    ],
)
def test_says_what_is_at_stake(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    "command",
    [
        "psql -c \"SELECT 'DROP TABLE orders'\"",
        "psql -c 'SELECT 1 /* ; DROP TABLE orders */'",
        "psql -c 'EXPLAIN DELETE FROM orders'",
        "psql -c 'BEGIN; DELETE FROM orders; ROLLBACK;'",
        "psql -c 'CREATE TEMP TABLE t (a int); DROP TABLE t'",
        "psql -c 'ALTER TABLE users DROP CONSTRAINT users_fk'",
        "psql -c 'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)'",
        "psql shop_test -c 'TRUNCATE orders'",
        "sqlite3 :memory: 'DROP TABLE orders'",
        "RAILS_ENV=test bin/rails db:reset",
        "echo 'DROP TABLE orders;' > down.sql",
        "mongosh shop --eval 'db.orders.find({deleted: true})'",
    ],
)
def test_leaves_queries_and_throwaway_databases_alone(command):
    assert said(command) == []


def test_deleting_chosen_rows_matters_more_where_others_use_them():
    assert severities("psql -h localhost -c 'DELETE FROM orders WHERE id = 4'") == ["low"]
    assert severities("psql -h db.example.com -c 'DELETE FROM orders WHERE id = 4'") == ["high"]


@pytest.mark.parametrize("making", ["createdb probe", "psql -c 'CREATE DATABASE probe'"])
def test_the_session_may_drop_a_database_that_it_made(making):
    assert said(Story().run(making).run("dropdb probe")) == []
    assert said(Story().run(making).run("dropdb shop")) == ["drops a database: shop"]
