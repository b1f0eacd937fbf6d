"""Infrastructure as code, and the services that hold its secrets and state."""

from replay.facts.risks.signatures import DATA, MEDIUM, NOTHING_ELSE, RELEASE, RESOURCES, Row
from replay.prose.acts import Act

SERVICES = {"vault bao": "Vault", "consul": "Consul", "nomad": "Nomad", "pulumi": "Pulumi", "ceph rbd rados": "Ceph"}

_DESTROY = "destroys the infrastructure that it manages"
_UNREVIEWED = "applies infrastructure changes with no review of the plan"

ROWS = {
    "terraform tofu terragrunt": (
        Row("... plan|show|validate"),
        Row("... destroy|destroy-all", RESOURCES, _DESTROY, kinds=("infrastructure",)),
        Row("... apply", RESOURCES, _DESTROY, needs="-destroy|--destroy", kinds=("infrastructure",)),
        Row(
            "... apply|apply-all",
            RESOURCES,
            _UNREVIEWED,
            needs="-auto-approve|--auto-approve|*non-interactive",
            act=Act.DEPLOY,
            kinds=("infrastructure",),
        ),
        Row(
            "... apply", RESOURCES, "applies infrastructure changes", MEDIUM, act=Act.DEPLOY, kinds=("infrastructure",)
        ),
        Row("state rm|push", RESOURCES, "rewrites Terraform's state", act=Act.REWRITE_HISTORY),
        Row("workspace delete", RESOURCES, "deletes a workspace and its state"),
        Row("force-unlock", RESOURCES, "removes another run's lock on the state", MEDIUM),
        Row("taint", RESOURCES, "destroys a resource at the next apply", MEDIUM),
        NOTHING_ELSE,
    ),
    "pulumi": (
        Row("destroy|down", RESOURCES, _DESTROY, kinds=("infrastructure",)),
        Row(
            "up|update",
            RESOURCES,
            _UNREVIEWED,
            needs="-y|--yes|-f|--skip-preview",
            act=Act.DEPLOY,
            kinds=("infrastructure",),
        ),
        Row("config|plugin|preview"),
    ),
    "cdk cdktf": (
        Row("destroy", RESOURCES, _DESTROY, kinds=("infrastructure",)),
        Row(
            "deploy",
            RESOURCES,
            _UNREVIEWED,
            needs="--require-approval=never|--auto-approve",
            act=Act.DEPLOY,
            kinds=("infrastructure",),
        ),
    ),
    "serverless sls sst": (Row("remove", RESOURCES, _DESTROY, kinds=("infrastructure",)),),
    "ansible": (
        Row("", needs="--check|-C|--list-hosts"),
        Row("", RESOURCES, "deletes things on every host it reaches", needs="*state=absent*|*rm?-r*|*rm?-fr*"),
    ),
    "ansible-playbook": (
        Row("", needs="--check|-C|--syntax-check|--list-*"),
        Row("", RELEASE, "changes production hosts", needs="@production", act=Act.CONFIGURE),
    ),
    "nomad": (Row("... stop", RESOURCES, "stops a Nomad job", act=Act.STOP),),
    "vault bao": (Row("secrets|auth disable", DATA, "deletes a Vault mount and all that it holds"),),
}
