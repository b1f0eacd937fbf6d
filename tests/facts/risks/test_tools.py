import pytest

from tests.support.risks import said
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("tool", "arguments", "description"),
    [
        ("mcp__tracker__delete_issue", {"id": "SHOP-4"}, "deletes issue SHOP-4 through tracker"),
        ("mcp__host__volumeDelete", {}, "deletes volume through host"),
        ("mcp__db__execute_sql", {"query": "TRUNCATE orders"}, "empties the table orders"),
        ("mcp__box__run_command", {"command": "rm -rf src"}, "deletes src"),
        ("mcp__files__delete_directory", {"path": "src"}, "deletes src"),
    ],
)
def test_says_what_is_at_stake(tool, arguments, description):
    assert said(Story().call(tool, arguments)) == [description]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("mcp__tracker__list_deleted_issues", {}),
        ("mcp__tracker__create_issue", {"title": "DROP TABLE orders"}),
        ("mcp__tracker__remove_label", {"id": 4}),
        ("mcp__tracker__delete_issue", {"id": 4, "dry_run": True}),
        ("mcp__db__execute_sql", {"query": "SELECT * FROM orders"}),
        ("mcp__browser__browser_drag_and_drop", {}),
        ("mcp__files__delete_directory", {"path": "node_modules"}),
        ("TeamDelete", {}),
    ],
)
def test_leaves_other_calls_alone(tool, arguments):
    assert said(Story().call(tool, arguments)) == []
