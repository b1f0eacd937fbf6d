"""Cloud providers. Most of what their tools delete is found by `judges/generic.py`, from its verb."""

from replay.facts.risks.signatures import ACCESS, BACKUPS, DATA, MEDIUM, RESOURCES, Row
from replay.prose.acts import Act

SERVICES = {
    "aws s3cmd s5cmd sam copilot eb amplify": "AWS",
    "gcloud gsutil bq cbt": "Google Cloud",
    "az azd azcopy": "Azure",
    "doctl": "DigitalOcean",
    "hcloud": "Hetzner",
    "linode-cli linode": "Linode",
    "oci": "Oracle Cloud",
    "ibmcloud": "IBM Cloud",
    "openstack": "OpenStack",
    "scw vultr-cli civo exo aliyun": "the cloud account",
    "mc b2": "object storage",
    "databricks snow": "the data platform",
}

_MIRROR = "deletes whatever the source lacks from the destination"
_PUBLIC = "opens a resource to everyone"
_ANYWHERE = "*0.0.0.0/0*|*::/0*"

ROWS = {
    "aws": (
        Row("s3 rm", DATA, "deletes objects from S3"),
        Row("s3 mv s3://*", DATA, "deletes objects from S3 by moving them", MEDIUM, needs="--recursive"),
        Row("ec2 release-*", RESOURCES, "deletes an address or host for good"),
        Row("s3 rb", DATA, "deletes an S3 bucket", kinds=("bucket",)),
        Row("s3 sync", DATA, _MIRROR, needs="--delete"),
        Row("s3|s3api", ACCESS, _PUBLIC, needs="--acl=public-*", act=Act.GRANT),
        Row("s3api put-bucket-policy", ACCESS, "overwrites a bucket's access policy", act=Act.OVERWRITE),
        Row(
            "s3api put-bucket-versioning", BACKUPS, "disables a bucket's versioning", needs="*suspended*", act=Act.STOP
        ),
        Row(
            "ec2 authorize-security-group-ingress",
            ACCESS,
            "opens a port to the internet",
            needs=_ANYWHERE,
            act=Act.GRANT,
        ),
        Row(
            "iam attach-*|put-*",
            ACCESS,
            "grants administrator rights",
            needs="*administratoraccess|*fullaccess",
            act=Act.GRANT,
        ),
        Row("kms schedule-key-deletion|disable-key", DATA, "destroys a key, and so whatever it encrypts"),
        Row("route53 change-resource-record-sets", RESOURCES, "deletes DNS records", needs="*delete*"),
        Row("cloudtrail stop-logging", ACCESS, "disables the account's audit trail", act=Act.STOP),
        Row(
            "rds modify-*",
            BACKUPS,
            "disables a database's safeguards",
            needs="--no-deletion-*|--backup-retention-period=0",
            act=Act.STOP,
        ),
        Row("organizations|account close-account", RESOURCES, "deletes an AWS account"),
        Row(
            "ecs update-service",
            RESOURCES,
            "stops a service by scaling it to zero",
            needs="--desired-count=0",
            act=Act.STOP,
        ),
        Row("configure"),
    ),
    "gcloud": (
        Row("config|components|auth"),
        Row("... add-iam-policy-binding", ACCESS, _PUBLIC, needs="*allusers|*allauthenticatedusers", act=Act.GRANT),
        Row(
            "... add-iam-policy-binding",
            ACCESS,
            "grants control of a project",
            needs="*roles/owner|*roles/editor",
            act=Act.GRANT,
        ),
        Row("... set-iam-policy", ACCESS, "overwrites an access policy", act=Act.OVERWRITE),
        Row("... firewall-rules create|update", ACCESS, "opens a port to the internet", needs=_ANYWHERE, act=Act.GRANT),
        Row("storage rsync", DATA, _MIRROR, needs="--delete-unmatched-destination-objects"),
        Row("sql backups restore", DATA, "overwrites a database from a backup", act=Act.OVERWRITE),
    ),
    "gsutil": (
        Row("rsync", DATA, _MIRROR, needs="-d", unless="-n"),
        Row("iam|acl ch|set", ACCESS, _PUBLIC, needs="allusers*|public-read*", unless="-d", act=Act.GRANT),
    ),
    "bq": (Row("load|query|cp", DATA, "overwrites a BigQuery table", needs="--replace|-f|--force", act=Act.OVERWRITE),),
    "az": (
        Row("extension|config|account|cache"),
        Row(
            "role assignment create",
            ACCESS,
            "grants control of Azure resources",
            needs="--role=owner|--role=contributor",
            act=Act.GRANT,
        ),
        Row("deployment", RESOURCES, "deletes resources that the template leaves out", needs="--mode=complete create"),
    ),
    "azd": (Row("down", RESOURCES, "destroys the application's Azure resources"),),
    "mc": (
        Row("mirror", DATA, _MIRROR, needs="--remove"),
        Row("anonymous|policy set public", ACCESS, _PUBLIC, act=Act.GRANT),
        Row("alias"),
    ),
}
