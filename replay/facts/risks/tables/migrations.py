"""ORMs and migration tools."""

from replay.facts.risks.signatures import DATA, MEDIUM, NOTHING_ELSE, Row
from replay.prose.acts import Act

_RESET = "resets the database, losing its data"
_ROLL_BACK = "reverts migrations, which drops what they added"
_ROLL_BACK_ALL = "reverts every migration, which drops all tables"

ROWS = {
    "prisma": (
        Row("migrate reset", DATA, _RESET),
        Row("db push", DATA, _RESET, needs="--force-reset"),
        Row("db push", DATA, "applies a schema even where that loses data", needs="--accept-data-loss", act=Act.DEPLOY),
    ),
    "drizzle-kit": (
        Row("push*", DATA, "applies a schema even where that loses data", needs="--force", act=Act.DEPLOY),
    ),
    "rails rake": (
        Row("... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:truncate_all|db:seed:replant", DATA, _RESET),
        Row("... db:schema:load*|db:structure:load", DATA, "overwrites every table from the schema", act=Act.OVERWRITE),
        Row("db:migrate", DATA, _ROLL_BACK_ALL, needs="version=0", act=Act.DISCARD, kinds=("migration",)),
        Row(
            "... db:rollback*|db:migrate:down*|db:migrate:redo*",
            DATA,
            _ROLL_BACK,
            MEDIUM,
            act=Act.DISCARD,
            kinds=("migration",),
        ),
        Row("destroy|d|db:test:*"),
    ),
    "manage.py django-admin django": (
        Row("flush|reset_db|reset_schema", DATA, _RESET),
        Row(
            "migrate * zero",
            DATA,
            "reverts all of an app's migrations, which drops its tables",
            unless="--fake",
            act=Act.DISCARD,
            kinds=("migration",),
        ),
        Row("sqlflush|sqlmigrate|clearsessions|collectstatic|makemigrations"),
    ),
    "alembic flask aerich": (
        Row("... downgrade", unless="base", needs="--sql"),
        Row("... downgrade base", DATA, _ROLL_BACK_ALL, unless="--sql", act=Act.DISCARD, kinds=("migration",)),
        Row("... downgrade", DATA, _ROLL_BACK, MEDIUM, unless="--sql", act=Act.DISCARD, kinds=("migration",)),
    ),
    "artisan sail": (
        Row("... migrate:fresh|migrate:refresh|migrate:reset|db:wipe", DATA, _RESET),
        Row("... migrate:rollback", DATA, _ROLL_BACK, MEDIUM, act=Act.DISCARD, kinds=("migration",)),
        Row("... down|*:clear", unless="queue:clear"),
    ),
    "console symfony doctrine": (
        Row("... doctrine:fixtures:load|d:f:l", DATA, "empties the database to load fixtures", unless="--append"),
        Row("... *:schema:drop|*:database:drop", DATA, _RESET, unless="--dump-sql"),
        Row(
            "... *:schema:update",
            DATA,
            "applies a schema even where that loses data",
            MEDIUM,
            needs="--force",
            act=Act.DEPLOY,
        ),
    ),
    "mix": (
        Row("... ecto.drop*|ecto.reset*", DATA, _RESET),
        Row("ecto.rollback", DATA, _ROLL_BACK_ALL, needs="--all", act=Act.DISCARD, kinds=("migration",)),
    ),
    "sequelize sequelize-cli": (
        Row("db:migrate:undo:all", DATA, _ROLL_BACK_ALL, act=Act.DISCARD, kinds=("migration",)),
        Row("db:seed:undo:all", DATA, "deletes all seeded rows"),
        Row("db:migrate:undo", DATA, _ROLL_BACK, MEDIUM, act=Act.DISCARD, kinds=("migration",)),
    ),
    "knex": (Row("migrate:rollback", DATA, _ROLL_BACK_ALL, needs="--all", act=Act.DISCARD, kinds=("migration",)),),
    "dotnet dotnet-ef": (
        Row("... database update 0", DATA, _ROLL_BACK_ALL, act=Act.DISCARD, kinds=("migration",)),
        Row("... database drop", DATA, "drops the database"),
    ),
    "flyway": (
        Row("... clean", DATA, "drops everything in the schema"),
        Row("... undo", DATA, _ROLL_BACK, MEDIUM, act=Act.DISCARD, kinds=("migration",)),
    ),
    "mvn mvnw gradle gradlew": (Row("... flyway:clean|flywayclean|*dropall", DATA, "drops everything in the schema"),),
    "liquibase": (
        Row("... *sql"),
        Row("... rollback*", DATA, _ROLL_BACK, MEDIUM, act=Act.DISCARD, kinds=("migration",)),
    ),
    "goose": (
        Row("... reset", DATA, _ROLL_BACK_ALL, act=Act.DISCARD, kinds=("migration",)),
        Row("... down-to 0", DATA, _ROLL_BACK_ALL, act=Act.DISCARD, kinds=("migration",)),
    ),
    "migrate": (Row("down", DATA, _ROLL_BACK_ALL, unless="1|2|3", act=Act.DISCARD, kinds=("migration",)),),
    "sqitch": (Row("revert", DATA, _ROLL_BACK, act=Act.DISCARD, kinds=("migration",)),),
    "dbt": (
        Row(
            "run|build|seed",
            DATA,
            "overwrites production tables",
            needs="--full-refresh @production",
            act=Act.OVERWRITE,
        ),
        NOTHING_ELSE,
    ),
}
