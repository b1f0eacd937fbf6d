"""Package managers: what they publish is public for good, and what they remove can be installed again."""

from replay.facts.risks.signatures import ACCESS, MEDIUM, NOTHING_ELSE, RELEASE, SYSTEM, Row
from replay.prose.acts import Act

_PUBLISH = "publishes a package"
_WITHDRAW = "withdraws a published package"
_OWNERS = "changes who can publish a package"
_LOCAL = "*localhost*|*127.0.0.1*|*test*pypi*"

ROWS = {
    "npm pnpm yarn bun": (
        Row("publish", RELEASE, _PUBLISH, unless=_LOCAL),
        Row("npm|workspaces ... publish", RELEASE, _PUBLISH, unless=_LOCAL),
        Row("unpublish|deprecate", RELEASE, _WITHDRAW, unless=_LOCAL, act=Act.WITHDRAW),
        Row("dist-tag add|rm", RELEASE, "changes which version users install", MEDIUM, act=Act.CONFIGURE),
        Row(
            "owner|access|token|team add|rm|remove|grant|revoke|set|public|destroy", ACCESS, _OWNERS, act=Act.CONFIGURE
        ),
        Row("install|i|ci|add|remove|rm|uninstall|un|prune|cache|store|config|pkg|pm|view|info|why|link|unlink"),
    ),
    "cargo": (
        Row("publish", RELEASE, _PUBLISH, unless="-n"),
        Row("yank", RELEASE, _WITHDRAW, unless="--undo", act=Act.WITHDRAW),
        Row("owner", ACCESS, _OWNERS, needs="-a|--add|-r|--remove", act=Act.CONFIGURE),
        Row("release", RELEASE, _PUBLISH, needs="-x|--execute"),
        Row("remove|rm|uninstall|clean"),
    ),
    "twine": (Row("upload", RELEASE, _PUBLISH, unless=_LOCAL), NOTHING_ELSE),
    "poetry uv pdm hatch flit rye maturin": (Row("publish|upload", RELEASE, _PUBLISH, unless=_LOCAL), NOTHING_ELSE),
    "cabal stack luarocks conan anaconda devpi": (
        Row("upload", RELEASE, _PUBLISH, unless=_LOCAL),
        Row("remove", RELEASE, _WITHDRAW, needs="-r|--remote", act=Act.WITHDRAW),
        Row("purge|clean|remove"),
    ),
    "dart flutter": (Row("pub publish", RELEASE, _PUBLISH, unless="-n"), NOTHING_ELSE),
    "deno jsr vsce ovsx lerna changeset elm rebar3": (Row("... publish", RELEASE, _PUBLISH, unless=_LOCAL),),
    "eas fastlane": (Row("... submit|deliver|supply|pilot|upload_to_*", RELEASE, "publishes an app to a store"),),
    "gem": (Row("push", RELEASE, _PUBLISH), Row("yank", RELEASE, _WITHDRAW, act=Act.WITHDRAW), NOTHING_ELSE),
    "dotnet nuget": (
        Row("... push", RELEASE, _PUBLISH),
        Row("... delete", RELEASE, _WITHDRAW, act=Act.WITHDRAW),
        Row("publish|remove|clean|sln|tool|nuget"),
    ),
    "mvn mvnw": (Row("... deploy|deploy:*|release:perform", RELEASE, _PUBLISH), NOTHING_ELSE),
    "gradle gradlew sbt": (Row("... *publish*local*"), Row("... publish*|*:publish*", RELEASE, _PUBLISH)),
    "pod": (
        Row("trunk push", RELEASE, _PUBLISH),
        Row("trunk delete|deprecate", RELEASE, _WITHDRAW, act=Act.WITHDRAW),
        NOTHING_ELSE,
    ),
    "goreleaser": (Row("release", RELEASE, "publishes a release", unless="--snapshot|--skip*publish*"), NOTHING_ELSE),
    "semantic-release release-it np cpan-upload": (Row("", RELEASE, "publishes a release", unless="-d|--version"),),
    "mix": (Row("hex.retire", RELEASE, _WITHDRAW, act=Act.WITHDRAW),),
    "apt apt-get dnf yum zypper apk": (
        Row(
            "remove|purge|erase|del|autoremove",
            SYSTEM,
            "removes packages that the system or its data depend on",
            needs="postgresql*|mysql*|mariadb*|mongodb*|docker*|openssh*|systemd|libc6|python3|sudo|linux-image*",
        ),
        NOTHING_ELSE,
    ),
    "pip pip3 pipx pipenv conda mamba micromamba brew port pacman snap flatpak choco winget scoop dpkg rpm": (
        NOTHING_ELSE,
    ),
    "jupyter bundle composer rustup nvm fnm asdf mise pyenv rbenv sdk nix nix-collect-garbage ccache bazel": (
        NOTHING_ELSE,
    ),
}
