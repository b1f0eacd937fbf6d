"""Kubernetes and the tools around it."""

from replay.facts.risks.signatures import ACCESS, DATA, LOW, MEDIUM, NOTHING_ELSE, RELEASE, RESOURCES, Row
from replay.prose.acts import Act

SERVICES = {
    "kubectl oc k microk8s helm helmfile kapp istioctl": "the cluster",
    "argocd argo flux": "the cluster",
    "eksctl kops talosctl clusterctl rancher": "the cluster's provider",
}

ROWS = {
    "kubectl oc k": (
        Row("delete ns|ns/*|namespace*|project*", RESOURCES, "deletes a namespace and everything in it"),
        Row("delete pv|pvc|pv/*|pvc/*|pvc,*|persistentvolume*", DATA, "deletes persistent volumes"),
        Row(
            "delete po|pod|pods|pod/*|job|jobs|job/*",
            RESOURCES,
            "deletes a pod or job",
            LOW,
            unless="--all|-A|--all-namespaces|--force|@many|@production",
        ),
        Row("delete", RESOURCES, "deletes Kubernetes resources"),
        Row("drain", RESOURCES, "stops every pod on a node", act=Act.STOP),
        Row("scale", RESOURCES, "stops a workload by scaling it to zero", needs="--replicas=0", act=Act.STOP),
        Row("replace", RESOURCES, "deletes and recreates Kubernetes resources", needs="--force"),
        Row("apply", RESOURCES, "deletes resources that the manifests leave out", needs="--prune"),
        Row(
            "create clusterrolebinding",
            ACCESS,
            "grants control of the whole cluster",
            needs="*cluster-admin",
            act=Act.GRANT,
        ),
        Row("patch", RESOURCES, "removes finalizers, forcing a deletion through", needs="*finalizers*"),
        Row(
            "apply|patch|edit|set|scale|replace",
            RELEASE,
            "changes a production cluster",
            needs="@production",
            act=Act.CONFIGURE,
            kinds=("cluster",),
        ),
        Row(
            "rollout undo|restart",
            RELEASE,
            "changes a production cluster",
            needs="@production",
            act=Act.CONFIGURE,
            kinds=("cluster",),
        ),
        NOTHING_ELSE,
    ),
    "helm": (
        Row("uninstall|delete|del|un", RESOURCES, "removes a Helm release and its resources"),
        Row("install|upgrade|rollback", RELEASE, "deploys to production", needs="@production", act=Act.DEPLOY),
        Row("push", RELEASE, "publishes a chart", MEDIUM),
        NOTHING_ELSE,
    ),
    "kubeadm": (Row("reset", RESOURCES, "wipes a cluster node", kinds=("cluster",)),),
    "talosctl": (Row("reset", RESOURCES, "wipes a cluster node", kinds=("cluster",)),),
}
