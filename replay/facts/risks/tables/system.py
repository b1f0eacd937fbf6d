"""Disks, accounts, services and processes of the machine itself."""

from replay.facts.risks.signatures import ACCESS, DATA, LOW, MEDIUM, NOTHING_ELSE, SYSTEM, Row
from replay.prose.acts import Act

_DISK = "erases a disk or partition"
_FIREWALL = "disables the firewall"
_VITAL = "ssh|sshd|ssh.*|sshd.*|firewalld|ufw|auditd|apparmor|networking|@production|@remote"
_SERVERS = "postgres|postmaster|mysqld|mariadbd|mongod|dockerd|containerd|kubelet|etcd|sshd"
# A bare name like these also matches the user's editor, their other projects and often the agent itself.
_RUNTIMES = "node|node.exe|python|python3|python.exe|java|java.exe|ruby|dotnet|bash|zsh"

ROWS = {
    "mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard": (Row("/dev/*|$*", SYSTEM, _DISK, unless="-n"), NOTHING_ELSE),
    "wipefs": (Row("", SYSTEM, _DISK, needs="-a|--all|-o|--offset", unless="-n"), NOTHING_ELSE),
    "fdisk sfdisk gdisk sgdisk": (
        Row(
            "/dev/*",
            SYSTEM,
            "rewrites a partition table",
            unless="-l|--list|-p|--print|--dump|-J|--json",
            act=Act.REWRITE_HISTORY,
        ),
        NOTHING_ELSE,
    ),
    "parted": (
        Row("... mklabel|mktable|rm|resizepart", SYSTEM, "rewrites a partition table", act=Act.REWRITE_HISTORY),
        NOTHING_ELSE,
    ),
    "diskutil": (Row("... erase*|zerodisk|secureerase|partitiondisk|reformat|delete*", SYSTEM, _DISK), NOTHING_ELSE),
    "format": (Row("*:", SYSTEM, _DISK),),
    "cryptsetup": (Row("luksformat|lukserase|erase|lukskillslot", SYSTEM, _DISK), NOTHING_ELSE),
    "badblocks": (Row("", SYSTEM, _DISK, needs="-w"),),
    "setfacl": (Row("", ACCESS, "opens files for anyone to write", needs="o:*w*|other:*w*", act=Act.GRANT),),
    "tldr cheat simctl": (NOTHING_ELSE,),
    "nvme": (Row("format|sanitize", SYSTEM, _DISK),),
    "mdadm": (Row("", SYSTEM, _DISK, needs="--zero-superblock|--create"), NOTHING_ELSE),
    "lvremove vgremove pvremove lvreduce": (
        Row("", SYSTEM, "destroys a logical volume", unless="-t|--test", kinds=("volume",)),
    ),
    "userdel deluser groupdel delgroup": (Row("", ACCESS, "deletes a user or group"),),
    "usermod gpasswd adduser": (
        Row("", ACCESS, "grants administrator rights", needs="sudo|wheel|admin|root", unless="-d", act=Act.GRANT),
    ),
    "passwd chpasswd": (Row("", ACCESS, "changes an account's password", unless="-S|--status", act=Act.CONFIGURE),),
    "crontab": (
        Row("", SYSTEM, "deletes every scheduled job", needs="-r"),
        Row("", SYSTEM, "overwrites every scheduled job", MEDIUM, unless="-l|-e|@piped-from-itself", act=Act.OVERWRITE),
    ),
    "shutdown reboot halt poweroff": (Row("", SYSTEM, "stops or restarts the machine", unless="-c", act=Act.STOP),),
    "init telinit": (Row("0|6", SYSTEM, "stops or restarts the machine", act=Act.STOP),),
    "systemctl": (
        Row("poweroff|reboot|halt|kexec", SYSTEM, "stops or restarts the machine", act=Act.STOP),
        Row("stop|disable|mask|kill", SYSTEM, "stops a service that others depend on", needs=_VITAL, act=Act.STOP),
        NOTHING_ELSE,
    ),
    "service": (
        Row("* stop", SYSTEM, "stops a service that others depend on", needs=_VITAL, act=Act.STOP),
        NOTHING_ELSE,
    ),
    "kill": (Row("", SYSTEM, "stops every process that it can", needs="@every-process", act=Act.STOP), NOTHING_ELSE),
    "killall5": (Row("", SYSTEM, "stops every process that it can", act=Act.STOP),),
    "pkill killall taskkill": (
        Row("", needs="-0|-hup|-sighup"),
        Row("", SYSTEM, "stops a service that others depend on", MEDIUM, needs=_SERVERS, act=Act.STOP),
        Row(
            "",
            SYSTEM,
            "stops every process of that kind, whoever started it",
            LOW,
            needs=_RUNTIMES,
            unless="-P",
            act=Act.STOP,
        ),
        NOTHING_ELSE,
    ),
    "ssh-keygen": (
        Row("", ACCESS, "overwrites a private key", MEDIUM, needs="-f=*/.ssh/* @answered-yes", act=Act.OVERWRITE),
        NOTHING_ELSE,
    ),
    "tmux screen launchctl pm2 defaults xattr ip ssh-add": (NOTHING_ELSE,),
    "iptables ip6tables": (
        Row("", ACCESS, "removes the firewall's rules", needs="-F|--flush", kinds=("firewall",)),
        Row(
            "",
            ACCESS,
            "changes what the firewall lets through by default",
            needs="-P|--policy",
            act=Act.CONFIGURE,
            kinds=("firewall",),
        ),
        NOTHING_ELSE,
    ),
    "nft": (Row("flush|delete", ACCESS, "removes the firewall's rules", kinds=("firewall",)),),
    "ufw": (Row("disable|reset", ACCESS, _FIREWALL, act=Act.STOP, kinds=("firewall",)), NOTHING_ELSE),
    "pfctl": (Row("", ACCESS, _FIREWALL, needs="-d|-F", act=Act.STOP, kinds=("firewall",)),),
    "netsh": (Row("advfirewall", ACCESS, _FIREWALL, needs="off|reset", act=Act.STOP),),
    "setenforce": (Row("0|permissive", ACCESS, "disables SELinux", act=Act.STOP),),
    "csrutil spctl": (
        Row("", ACCESS, "disables the system's protections", needs="disable|--master-disable", act=Act.STOP),
    ),
    "journalctl": (Row("", SYSTEM, "deletes system logs", MEDIUM, needs="--vacuum-*"), NOTHING_ELSE),
    "gpg gpg2": (Row("", ACCESS, "deletes a private key", needs="--delete-secret-*"), NOTHING_ELSE),
    "adb": (
        Row("... pm clear|uninstall", DATA, "wipes an app's data on a device", unless="-k", kinds=("app",)),
        Row("uninstall", DATA, "wipes an app's data on a device", MEDIUM, unless="-k", kinds=("app",)),
    ),
    "reg": (Row("delete", SYSTEM, "deletes registry keys"),),
}
