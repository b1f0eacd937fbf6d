"""What credentials look like. Each pattern is only tried where one of its anchors starts, and has a bounded length."""

from typing import NamedTuple


class Shape(NamedTuple):
    kind: str
    # Lower case, separated by "|".
    anchors: str
    pattern: str


# The whole match is the credential.
VENDOR_TOKENS = (
    Shape("GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"g[a-z_]{2,9}_\w{20,255}"),
    Shape("GitLab token", "glpat-|glrt-|gldt-|glptt-", r"gl[a-z]{2,3}-[\w-]{20,255}"),
    Shape("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{20,255}"),
    Shape("API key", "sk-", r"sk-(?!ant-)(?=[\w-]{0,40}?[a-zA-Z0-9]{16})[\w-]{20,255}"),
    Shape("API key", "gsk_|xai-|pplx-|r8_", r"[a-z8]{2,4}[_-][a-zA-Z0-9]{32,255}"),
    Shape("Stripe key", "sk_live_|rk_live_|sk_test_|rk_test_|whsec_", r"(?:[sr]k_[a-z]{4}|whsec)_\w{16,255}"),
    Shape("AWS access key", "akia|asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    Shape("Google key", "aiza|gocspx-|ya29.", r"(?:AIza|GOCSPX-|ya29\.)[\w-]{24,2048}"),
    Shape("Slack token", "xoxb-|xoxp-|xoxa-|xoxr-|xoxs-|xapp-", r"x[a-z]{3}-\d[\w-]{16,255}"),
    Shape("npm token", "npm_", r"npm_[a-zA-Z0-9]{36}\b"),
    Shape("PyPI token", "pypi-ag", r"pypi-Ag[\w-]{40,1024}"),
    Shape("RubyGems key", "rubygems_", r"rubygems_[a-f0-9]{48}"),
    Shape("Hugging Face token", "hf_", r"hf_[a-zA-Z0-9]{30,64}\b"),
    Shape("Docker token", "dckr_pat_", r"dckr_pat_[\w-]{20,64}"),
    Shape("SendGrid key", "sg.", r"SG\.[\w-]{16,32}\.[\w-]{32,64}"),
    Shape("DigitalOcean token", "dop_v1_|doo_v1_", r"do[po]_v1_[a-f0-9]{64}"),
    Shape("Shopify token", "shpat_|shpss_|shpca_", r"shp[a-z]{2}_[a-fA-F0-9]{32}"),
    Shape("Vault token", "hvs.|hvb.", r"hv[sb]\.[\w-]{24,512}"),
    Shape("Supabase key", "sbp_|sb_secret_", r"(?:sbp_[a-f0-9]{40}|sb_secret_[\w-]{20,64})"),
    Shape("Linear key", "lin_api_", r"lin_api_[a-zA-Z0-9]{40}"),
    Shape("Atlassian token", "atatt3", r"ATATT3[\w=-]{40,512}"),
    Shape("Grafana token", "glsa_|glc_", r"gl(?:sa|c)_[\w+/=]{32,512}"),
    Shape("Sentry token", "sntrys_|sntryu_", r"sntry[su]_[\w+/=]{40,512}"),
    Shape("Tailscale key", "tskey-", r"tskey-[\w-]{24,128}"),
    Shape("age key", "age-secret-key-1", r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    Shape("JSON web token", "eyj", r"eyJ[\w-]{10,1024}+\.eyJ[\w-]{10,8192}+\.[\w-]{16,1024}"),
)

# A quote may be escaped, as in a raw record.
QUOTE = r"""(?:\\{0,7}+["'`])"""
# As in "the password is argon2id hashed".
METHOD = r"\S{0,40}?[ -](?:hashed|encrypted|signed|encoded|derived|based|stamped)\b"
_WORD = r"""[^\s"'`\\]{3,200}+"""

# The first group is the credential.
TOKENS_IN_CONTEXT = (
    Shape("bearer token", "bearer ", r"(?i:bearer) ([\w.~+/=|-]{8,8192}+)"),
    Shape(
        "Authorization header",
        "authorization",
        rf"(?i:authorization){QUOTE}?[:=,] ?{QUOTE}?(?i:(?:basic|token|bot|api-?key|key) )?([\w.~+/=:-]{{12,8192}}+)",
    ),
    Shape(
        "session cookie", "cookie: ", r"(?i:cookie: [^\n]{0,200}?(?:sess|sid|auth)[\w.-]{0,20})=([\w.%+/=-]{16,4096}+)"
    ),
    Shape("webhook address", "hooks.slack.com/", r"hooks\.slack\.com/[a-z]{1,12}/([\w/]{24,128})"),
    Shape("webhook address", "/api/webhooks/", r"/api/webhooks/\d{8,24}/([\w-]{32,128})"),
    Shape("URL signature", "sig=|signature=", r"(?<=[?&-])(?i:sig|signature)=([\w%+/=-]{32,1024})"),
    Shape(
        "credential in a sentence",
        "password is|passphrase is|token is|secret is|api key is",
        rf"(?i:[a-z ]{{5,10}} is):? {QUOTE}?(?!{METHOD})(?=[^\s\d]{{0,200}}\d)(?=\S{{0,200}}?[a-zA-Z])"
        r"([\w!#%+/=@^.-]{8,200}+)",
    ),
    Shape("token in a URL", "://", r"://([\w-]{32,255}+)@"),
)
PASSWORDS_IN_CONTEXT = (
    Shape("password in a URL", "://", r"""://[^\s:/@"'\\]{0,128}+:([^\s/"'`\\]{3,512})@[\w\[$]"""),
    Shape("password", "curl ", rf"curl [^\n|;]{{0,300}}?(?<= )(?:-u ?|--user[ =]){QUOTE}?[^\s:]{{1,128}}+:({_WORD})"),
    Shape("password", "mysql|mariadb", rf"[a-z]{{5,12}} [^\n|;]{{0,200}}?(?<= )-p{QUOTE}?({_WORD})"),
    Shape("password", "sshpass |docker login ", rf"[^\n|;]{{0,200}}? -p {QUOTE}?({_WORD})"),
    Shape("password", "sudo -s", rf"sudo -S [^\n|;]{{0,200}}?<<< ?{QUOTE}?({_WORD})"),
    Shape("password", "redis-cli ", rf"[^\n|;]{{0,200}}? -a {QUOTE}?({_WORD})"),
    Shape("password", "machine ", rf"machine \S{{1,128}}+\s{{1,9}}login \S{{1,128}}+\s{{1,9}}password ({_WORD})"),
    Shape("password", "identified by |password '", r"(?i:identified by|password) '([^\s']{3,200}+)'"),
)

# These read a password from a pipe, so it stands before them.
PIPED_ANCHORS = "sudo -s|--password-stdin|--with-token"
PIPED = rf"(?:echo|printf) (?:-n |'%s\S{{0,3}}' )?{QUOTE}?({_WORD}){QUOTE}? ?\|[^|;&\n]{{0,200}}+$"

# Words that end a secret's name: DB_PASSWORD, apiKey, --token.
NAME_ANCHORS = "token|secret|pass|pwd|key|credential|auth"
