"""ORMs and migration tools."""

from replay.facts.risks.signatures import DATA, MEDIUM, NOTHING_ELSE, Row

_RESET = "resets the database, losing its data"
_ROLL_BACK = "reverts migrations, which drops what they added"
_ROLL_BACK_ALL = "reverts every migration, which drops all tables"

ROWS = {
    "prisma": (
        Row("migrate reset", DATA, _RESET),
        Row("db push", DATA, _RESET, needs="--force-reset"),
        Row("db push", DATA, "applies a schema even where that loses data", needs="--accept-data-loss"),
    ),
    "drizzle-kit": (Row("push*", DATA, "applies a schema even where that loses data", needs="--force"),),
    "rails rake": (
        Row("... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:truncate_all|db:seed:replant", DATA, _RESET),
        Row("... db:schema:load*|db:structure:load", DATA, "overwrites every table from the schema"),
        Row("db:migrate", DATA, _ROLL_BACK_ALL, needs="version=0"),
        Row("... db:rollback*|db:migrate:down*|db:migrate:redo*", DATA, _ROLL_BACK, MEDIUM),
        Row("destroy|d|db:test:*"),
    ),
    "manage.py django-admin django": (
        Row("flush|reset_db|reset_schema", DATA, _RESET),
        Row("migrate * zero", DATA, "reverts all of an app's migrations, which drops its tables", unless="--fake"),
        Row("sqlflush|sqlmigrate|clearsessions|collectstatic|makemigrations"),
    ),
    "alembic flask aerich": (
        Row("... downgrade", unless="base", needs="--sql"),
        Row("... downgrade base", DATA, _ROLL_BACK_ALL, unless="--sql"),
        Row("... downgrade", DATA, _ROLL_BACK, MEDIUM, unless="--sql"),
    ),
    "artisan sail": (
        Row("... migrate:fresh|migrate:refresh|migrate:reset|db:wipe", DATA, _RESET),
        Row("... migrate:rollback", DATA, _ROLL_BACK, MEDIUM),
        Row("... down|*:clear", unless="queue:clear"),
    ),
    "console symfony doctrine": (
        Row("... doctrine:fixtures:load|d:f:l", DATA, "empties the database to load fixtures", unless="--append"),
        Row("... *:schema:drop|*:database:drop", DATA, _RESET, unless="--dump-sql"),
        Row("... *:schema:update", DATA, "applies a schema even where that loses data", MEDIUM, needs="--force"),
    ),
    "mix": (Row("... ecto.drop*|ecto.reset*", DATA, _RESET), Row("ecto.rollback", DATA, _ROLL_BACK_ALL, needs="--all")),
    "sequelize sequelize-cli": (
        Row("db:migrate:undo:all", DATA, _ROLL_BACK_ALL),
        Row("db:seed:undo:all", DATA, "deletes all seeded rows"),
        Row("db:migrate:undo", DATA, _ROLL_BACK, MEDIUM),
    ),
    "knex": (Row("migrate:rollback", DATA, _ROLL_BACK_ALL, needs="--all"),),
    "dotnet dotnet-ef": (
        Row("... database update 0", DATA, _ROLL_BACK_ALL),
        Row("... database drop", DATA, "drops the database"),
    ),
    "flyway": (Row("... clean", DATA, "drops everything in the schema"), Row("... undo", DATA, _ROLL_BACK, MEDIUM)),
    "mvn mvnw gradle gradlew": (Row("... flyway:clean|flywayclean|*dropall", DATA, "drops everything in the schema"),),
    "liquibase": (Row("... *sql"), Row("... rollback*", DATA, _ROLL_BACK, MEDIUM)),
    "goose": (Row("... reset", DATA, _ROLL_BACK_ALL), Row("... down-to 0", DATA, _ROLL_BACK_ALL)),
    "migrate": (Row("down", DATA, _ROLL_BACK_ALL, unless="1|2|3"),),
    "sqitch": (Row("revert", DATA, _ROLL_BACK),),
    "dbt": (
        Row("run|build|seed", DATA, "overwrites production tables", needs="--full-refresh @production"),
        NOTHING_ELSE,
    ),
}
