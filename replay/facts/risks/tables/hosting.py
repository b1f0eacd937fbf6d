"""Code hosts, application platforms and other hosted services."""

from replay.facts.risks.signatures import ACCESS, DATA, HISTORY, MEDIUM, NOTHING_ELSE, RELEASE, RESOURCES, Row
from replay.prose.acts import Act

SERVICES = {
    "gh": "GitHub",
    "glab": "GitLab",
    "heroku": "Heroku",
    "vercel vc": "Vercel",
    "netlify ntl": "Netlify",
    "fly flyctl": "Fly.io",
    "railway": "Railway",
    "render": "Render",
    "wrangler": "Cloudflare",
    "firebase": "Firebase",
    "supabase": "Supabase",
    "neon neonctl": "Neon",
    "pscale": "PlanetScale",
    "turso": "Turso",
    "stripe": "Stripe",
    "doppler infisical op": "the secret store",
    "dokku kamal cf": "the application platform",
    "sentry-cli": "Sentry",
    "twilio auth0 shopify contentful algolia": "the hosted account",
}

_DEPLOY = "deploys to production"

ROWS = {
    "gh glab": (
        Row("repo|project archive|transfer", RESOURCES, "changes who can use the repository", act=Act.CONFIGURE),
        Row("repo edit|update", ACCESS, "changes the repository's visibility", needs="--visibility", act=Act.CONFIGURE),
        Row("repo sync", HISTORY, "overwrites a branch with its upstream", needs="--force", act=Act.OVERWRITE),
        Row("repo|project delete", RESOURCES, "deletes a hosted repository"),
        Row("release delete*", RELEASE, "withdraws a release", act=Act.WITHDRAW),
        Row("release create", RELEASE, "publishes a release", MEDIUM, unless="-d|--draft"),
        Row("pr|mr merge", HISTORY, "merges past the branch's protections", needs="--admin", act=Act.MERGE),
        Row(
            "secret|variable|ssh-key|gpg-key|deploy-key delete|remove",
            ACCESS,
            "deletes a secret or key of the repository",
        ),
        Row("repo deploy-key delete", ACCESS, "deletes a secret or key of the repository"),
        Row("issue|gist|run|ci|label|codespace|snippet delete", DATA, "deletes an issue, run or other hosted record"),
        NOTHING_ELSE,
    ),
    "heroku": (
        Row("pg:reset", DATA, "wipes a Heroku database"),
        Row("pg:backups:restore|pg:copy|pg:push", DATA, "overwrites a Heroku database", act=Act.OVERWRITE),
        Row("config:unset", RESOURCES, "removes an application's settings", MEDIUM),
        Row("ps:scale", RESOURCES, "stops an application by scaling it to zero", needs="*=0", act=Act.STOP),
    ),
    "vercel vc": (
        Row("build|pull|ls|list|logs|inspect|dev"),
        Row("promote|rollback", RELEASE, _DEPLOY, act=Act.DEPLOY),
        Row("", RELEASE, _DEPLOY, needs="--prod|--target=production", act=Act.DEPLOY),
    ),
    "firebase": (Row("database:set|database:import", DATA, "overwrites data in a hosted database", act=Act.OVERWRITE),),
    "railway": (Row("down", RESOURCES, "removes the latest deployment"),),
    "fly flyctl": (Row("scale count 0", RESOURCES, "stops an application by scaling it to zero", act=Act.STOP),),
    "wrangler": (Row("", needs="--local"),),
    "supabase": (
        Row("db reset", DATA, "wipes the hosted database", needs="--linked|--db-url"),
        Row("db reset", DATA, "resets the local database, losing its data", MEDIUM),
        Row("stop", DATA, "deletes the local database", MEDIUM, needs="--no-backup"),
    ),
    "stripe": (Row("... create|cancel|update", DATA, "changes live payment data", needs="--live", act=Act.CONFIGURE),),
    "convex": (Row("import", DATA, "overwrites tables", needs="--replace|--replace-all", act=Act.OVERWRITE),),
    "wp": (
        Row("db reset|clean|import", DATA, "overwrites the WordPress database", act=Act.OVERWRITE),
        Row("site empty", DATA, "empties the WordPress site"),
        Row("transient|cache|rewrite"),
    ),
    "drush": (
        Row(
            "site:install|site-install|si|sql:sync|sql-sync", DATA, "overwrites the Drupal database", act=Act.OVERWRITE
        ),
    ),
}
