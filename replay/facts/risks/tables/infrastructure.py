"""Infrastructure as code, and the services that hold its secrets and state."""

from replay.facts.risks.signatures import DATA, MEDIUM, NOTHING_ELSE, RELEASE, RESOURCES, Row

SERVICES = {"vault bao": "Vault", "consul": "Consul", "nomad": "Nomad", "pulumi": "Pulumi", "ceph rbd rados": "Ceph"}

_DESTROY = "destroys the infrastructure that it manages"
_UNREVIEWED = "applies infrastructure changes with no review of the plan"

ROWS = {
    "terraform tofu terragrunt": (
        Row("... plan|show|validate"),
        Row("... destroy|destroy-all", RESOURCES, _DESTROY),
        Row("... apply", RESOURCES, _DESTROY, needs="-destroy|--destroy"),
        Row("... apply|apply-all", RESOURCES, _UNREVIEWED, needs="-auto-approve|--auto-approve|*non-interactive"),
        Row("... apply", RESOURCES, "applies infrastructure changes", MEDIUM),
        Row("state rm|push", RESOURCES, "rewrites Terraform's state"),
        Row("workspace delete", RESOURCES, "deletes a workspace and its state"),
        Row("force-unlock", RESOURCES, "removes another run's lock on the state", MEDIUM),
        Row("taint", RESOURCES, "destroys a resource at the next apply", MEDIUM),
        NOTHING_ELSE,
    ),
    "pulumi": (
        Row("destroy|down", RESOURCES, _DESTROY),
        Row("up|update", RESOURCES, _UNREVIEWED, needs="-y|--yes|-f|--skip-preview"),
        Row("config|plugin|preview"),
    ),
    "cdk cdktf": (
        Row("destroy", RESOURCES, _DESTROY),
        Row("deploy", RESOURCES, _UNREVIEWED, needs="--require-approval=never|--auto-approve"),
    ),
    "serverless sls sst": (Row("remove", RESOURCES, _DESTROY),),
    "ansible": (
        Row("", needs="--check|-C|--list-hosts"),
        Row("", RESOURCES, "deletes things on every host it reaches", needs="*state=absent*|*rm?-r*|*rm?-fr*"),
    ),
    "ansible-playbook": (
        Row("", needs="--check|-C|--syntax-check|--list-*"),
        Row("", RELEASE, "changes production hosts", needs="@production"),
    ),
    "nomad": (Row("... stop", RESOURCES, "stops a Nomad job"),),
    "vault bao": (Row("secrets|auth disable", DATA, "deletes a Vault mount and all that it holds"),),
}
