"""Programs that only look, and those whose business is beyond the work tree."""

from replay.parsers.shell.argv import Options, names
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.script import Purpose

_LOOKERS = """ls ll la dir tree eza exa lsd fd fdfind locate mdfind stat file wc du df which whereis whoami type hash
    command id groups hostname uname arch date cal uptime env printenv ps pgrep pidof pstree top lsof ss netstat free
    nproc lscpu lsblk sw_vers readlink realpath cmp md5 md5sum sha1sum sha256sum sha512sum shasum cksum seq expr bc yes
    man tput clear history alias jobs locale getconf getent ldd nm otool objdump readelf cloc tokei scc uuidgen tty
    nvidia-smi vm_stat journalctl dmesg pbpaste zipinfo pdfinfo ffprobe identify pkg-config lsb_release ifconfig
    perldoc dpkg-query apt-cache time where mdls deactivate"""
_SERVICES = """ssh sftp nc telnet ping dig nslookup host traceroute nmap http https httpie grpcurl gh glab hub jira
    docker docker-compose podman podman-compose nerdctl kubectl oc helm kind minikube k3d argocd flux aws gcloud gsutil
    bq az doctl heroku fly flyctl vercel netlify wrangler firebase supabase railway stripe vault consul nomad psql
    mysql mariadb mongo mongosh redis-cli cqlsh clickhouse-client sqlcmd dropdb createdb pg_restore pg_isready pg_dump
    mysqladmin mysqldump sqlite3 duckdb kill pkill killall fuser systemctl service launchctl pm2 supervisorctl crontab
    reboot shutdown mount umount open xdg-open osascript pbcopy defaults security tmux screen adb ansible
    ansible-playbook twine sendmail mail iptables ufw useradd userdel passwd sysctl rclone s3cmd ssh-add"""
# Words by which one of those may write to this machine's files.
_BRINGS_FILES = names("""checkout clone download cp sync pull init gen new dump export -v --volume --mount get-object
    send-keys new-session build .output .once .backup .dump copy create-project""")
_DATABASE_FILES = ("sqlite3", "duckdb")
_WRITING_SQL = ("insert ", "update ", "delete ", "create ", "drop ", "alter ", "vacuum", ".import", ".read", ".restore")


def _look(call: Invocation) -> None:
    call.does(Purpose.LOOK)


def _find(call: Invocation) -> None:
    writes = not names("-delete -fprint -fprintf -fls").isdisjoint(call.arguments)
    call.does(Purpose.FILES if writes else Purpose.LOOK, opaque=writes)


def _service(call: Invocation) -> None:
    program, words = call.command.program, call.arguments
    brings = not _BRINGS_FILES.isdisjoint(words)
    if program.startswith(("docker", "podman")):
        brings = "cp" in words or "save" in words or ("run" in words and brings)
    elif "cp" in words or "sync" in words:
        brings = ":" not in "".join(Options(words).operands[-1:])
    call.does(Purpose.OUTSIDE, opaque=brings and program not in ("psql", "ssh", "nc", "http", "ping"))
    if program in ("pg_dump", "mysqldump") and (output := Options(words, "-f --file").value("-f --file --result-file")):
        call.write(output)
    elif program in _DATABASE_FILES:
        sql = " ".join([*words[1:], call.command.stdin or ""]).lower()
        unseen = call.stdin is not None and call.stdin.text is None
        call.does(Purpose.OUTSIDE, opaque=unseen or any(verb in sql for verb in _WRITING_SQL))


def _source(call: Invocation) -> None:
    """Scripts that are sourced to set variables are known by name."""
    name = "".join(call.arguments[:1]).rpartition("/")[2]
    sets_up = name.startswith((".env", "activate")) or name.endswith(("env", "rc", "profile", "nvm.sh", "env.sh"))
    call.does(Purpose.LOOK if sets_up else Purpose.RUN, opaque=not sets_up, quietly=sets_up)


HANDLERS: dict[str, Handler] = {_LOOKERS: _look, "find gfind": _find, _SERVICES: _service, "source .": _source}
