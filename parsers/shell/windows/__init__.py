"""PowerShell and cmd, as far as plain commands, pipelines and variables."""
