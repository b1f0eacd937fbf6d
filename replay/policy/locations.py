"""Where replay's files are in a repository."""

POLICY_PATH = ".replay/config.toml"
AUDITS_FOLDER = ".replay/audits"
ALLOWED_SIGNERS_PATH = ".replay/allowed_signers"
