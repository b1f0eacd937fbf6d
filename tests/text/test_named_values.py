import json

import pytest

from replay.text.masking import Masker

WEAK = "Hunter22x"


@pytest.mark.parametrize(
    "value", ["@Tr0ub4", "/Tr0ub4", "$Tr0ub4", "#Tr0ub4", "-Tr0ub4", "(Tr0ub4)", "a b;c d", "1234"]
)
@pytest.mark.parametrize(
    "template",
    [
        "DB_PASSWORD='{}' ./deploy",
        'export API_KEY_STRIPE="{}"',
        "SMTP_PW='{}'",
        "deploy --client-secret '{}'",
        '{{"password": "{}"}}',
        "- name: DB_PASSWORD\n  value: '{}'",
        "gh secret set DEPLOY_TOKEN --repo shop --body '{}'",
        "curl -sS \\\n  -su 'deploy:{}' https://ci.test",
    ],
)
def test_any_characters_under_a_secret_s_name(template, value):
    assert Masker().mask(template.format(value)) == template.format("[masked]")


@pytest.mark.parametrize(
    "template",
    [
        "PG_PASSWORD=ab3;{}",
        "password: @{}",
        "aws configure set aws_secret_access_key {}",
        "aws ssm put-parameter --name /db/password --type SecureString --value {}",
        "az login --service-principal -u app -p {}",
        "mongosh -u app -p {}",
        "sqlcmd -U sa -P {}",
        "shopctl --user app -p {}",
        "echo deploy:{} | chpasswd",
        "echo {} | wrangler secret put STRIPE",
        "htpasswd -b users app {}",
        "postgres://app:#{}@db/shop",
        "ENV API_TOKEN {}",
        "export AZURE_DEVOPS_PAT={}",
        '{{"Name":"prod/db","SecretString":"{}"}}',
        "log in as admin with password {}.",
        "here is my api key {} use it",
        "REDIS_CACHE_PASSWORD={}",
        "PASS={}",
        "curl -d 'user=app&pass={}'",
        "./login password={} --go",
        "DB_PASSWORD=$'{}'",
        "DB_PASSWORD='Jo'\\''s{}'",
        "DB_PASSWORD=plum\\ {}",
        "keytool -storepass {}",
        "**Password:** `{}`",
        "The password for the staging database is {}",
        "use {} as the password",
        '#define WIFI_PASSWORD "{}"',
    ],
)
def test_a_weak_password_where_one_goes(template):
    text = template.format(WEAK)
    assert WEAK not in Masker().mask(text)
    assert WEAK not in Masker().mask(json.dumps({"command": text}))


@pytest.mark.parametrize("text", ["the password is swordfish", "log in with password swordfish", "password: swordfish"])
def test_a_plain_word_as_a_password(text):
    assert Masker().mask(text) == text.replace("swordfish", "[masked]")


@pytest.mark.parametrize(
    "text",
    [
        'DB_PASSWORD="$DB_PASSWORD" TOKEN=$(cat .token) SECRET=${{ secrets.DEPLOY }}',
        "PASSWORD_FILE=secrets.txt TOKEN_URL=https://auth.test MAX_TOKENS=4096 TOKEN=/run/secrets/token",
        'password: "Enter your password"',
        "token = lexer.next()",
        "SECRET_KEY=os.getenv('K')",
        "fetch(url, { credentials: 'include' })",
        "export API_TOKEN=$T;git push --force",
        "docker run --name mongo -p 27017:27017 mongo",
        "Sign in with password authentication, and add token usage.",
        "the --password flag is optional",
        "docker run -u app -p 8080:80 shop; sudo -u app mkdir -p data2/logs",
        "mysql -u root -p shop",
        'log("password=" + password + "!")',
    ],
)
def test_references_and_talk_about_secrets_stay(text):
    assert Masker().mask(text) == text
