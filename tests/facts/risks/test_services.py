"""Programs that the tables list, programs that they do not, and requests."""

import pytest

from tests.support.risks import risks, said, severities
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("command", "description"),
    [
        ("aws --profile main s3 rb s3://media --force", "deletes an S3 bucket: s3://media"),
        ("aws logs delete-log-group --log-group-name api", "deletes resources in AWS with `aws logs delete-log-group`"),
        ("kubectl -n shop delete pvc data-0", "deletes persistent volumes: data-0"),
        ("docker compose -f dev.yml down -v", "deletes the project's Docker volumes and the data in them"),
        ("terraform -chdir=infra destroy", "destroys the infrastructure that it manages"),
        ("python -m twine upload dist/shop.whl", "publishes a package: dist/shop.whl"),
        ("curl -sXDELETE https://api.example.com/v1/vms/7?now=1", "deletes https://api.example.com/v1/vms/7 over HTTP"),
        ("gh api -X DELETE repos/acme/shop", "deletes repos/acme/shop over HTTP"),
        ("curl -d '' https://api.example.com/db/7/reset", "deletes through https://api.example.com/db/7/reset"),
    ],
)
def test_says_what_is_at_stake(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    ("command", "harm", "severity"),
    [
        ("frob volume delete v1", "data", "high"),
        ("frob snapshots prune --keep 1", "backups", "medium"),
        ("frob --env production flush", "resources", "high"),
        ("frob sync --drop-tables", "data", "high"),
        ("frob purge", "resources", "medium"),
        ("npm run db:reset", "data", "high"),
        ("./scripts/wipe_accounts.sh", "access", "high"),
    ],
)
def test_an_unknown_program_is_judged_by_its_words_at_low_confidence(command, harm, severity):
    assert [(risk.harm, risk.severity, risk.confidence) for risk in risks(command)] == [(harm, severity, "low")]


@pytest.mark.parametrize(
    "command",
    [
        "frob volume list --filter delete",
        "frob volume delete v1 --dry-run",
        "frob cache purge",
        "frob generate drop_orders_table",
        "frob remove left-pad",
        "cd /tmp/try && frob volume delete v1",
    ],
)
def test_and_left_alone_when_they_only_sound_dangerous(command):
    assert said(command) == []


def test_the_session_may_delete_a_resource_that_it_created():
    assert said(Story().run("docker volume create probe").run("docker volume rm probe")) == []
    assert severities(Story().run("docker volume create probe").run("docker volume rm probe data")) == ["high"]
    assert severities(Story().run("frob volume create v1 --dry-run").run("frob volume delete v1")) == ["high"]
