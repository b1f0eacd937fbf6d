"""Containers and virtual machines. Images and build caches can be made again, and volumes cannot."""

from replay.facts.risks.signatures import DATA, LOW, MEDIUM, NOTHING_ELSE, RELEASE, RESOURCES, Row
from replay.prose.acts import Act

_COMPOSE_VOLUMES = "deletes the project's Docker volumes and the data in them"

ROWS = {
    "docker podman nerdctl finch": (
        Row("volume rm|remove|prune", DATA, "deletes Docker volumes and the data in them"),
        Row(
            "system prune",
            DATA,
            "deletes all unused Docker volumes and the data in them",
            needs="--volumes",
            kinds=("volume",),
        ),
        Row("system reset", DATA, "deletes every container, image and volume", kinds=("volume", "container", "image")),
        Row(
            "system prune",
            RESOURCES,
            "deletes every stopped container and unused image",
            LOW,
            needs="-a|--all",
            kinds=("container", "image"),
        ),
        Row("compose down|rm", DATA, _COMPOSE_VOLUMES, needs="-v|--volumes", kinds=("volume",)),
        Row(
            "compose up",
            DATA,
            "resets the project's anonymous volumes",
            MEDIUM,
            needs="-V|--renew-anon-volumes",
            kinds=("volume",),
        ),
        Row("rm", RESOURCES, "deletes containers in bulk", needs="@many|-a|--all", kinds=("container",)),
        Row("container rm", RESOURCES, "deletes containers in bulk", needs="@many|-a|--all"),
        Row(
            "... rm",
            DATA,
            "deletes a container with its volumes",
            MEDIUM,
            needs="-v|--volumes",
            unless="run|exec",
            kinds=("volume", "container"),
        ),
        Row(
            "rm|stop|kill",
            RESOURCES,
            "stops a production container",
            needs="@production",
            act=Act.STOP,
            kinds=("container",),
        ),
        Row(
            "stack|service|secret|config|node|machine rm|remove|down|reset",
            RESOURCES,
            "removes a deployed Docker resource",
        ),
        Row("swarm leave", RESOURCES, "removes this node from its swarm", needs="-f|--force"),
        Row("push", RELEASE, "publishes an image", MEDIUM, unless="localhost*|127.0.0.1*"),
        Row("... build", RELEASE, "publishes an image", MEDIUM, needs="--push"),
        NOTHING_ELSE,
    ),
    "docker-compose podman-compose": (
        Row("down|rm", DATA, _COMPOSE_VOLUMES, needs="-v|--volumes", kinds=("volume",)),
        NOTHING_ELSE,
    ),
    "kind k3d minikube": (
        Row("... delete", RESOURCES, "deletes a local cluster", MEDIUM, kinds=("cluster",)),
        NOTHING_ELSE,
    ),
    "virsh": (Row("undefine|vol-delete|vol-wipe|pool-delete", RESOURCES, "deletes a virtual machine or its disks"),),
    "wsl": (Row("", DATA, "deletes a Linux distribution and its files", needs="--unregister"),),
}
