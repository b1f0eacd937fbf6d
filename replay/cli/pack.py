"""`replay pack`: sessions in one masked archive, for a reviewer on another machine."""

import argparse
from pathlib import Path

from replay.audit.opening import open_audit
from replay.audit.packs.packing import pack
from replay.cli.options import add_log_options, request_from
from replay.cli.output import refuse_to_overwrite, replacing
from replay.review.review import Review
from replay.text.wording import count_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the archive to write")


def run(arguments: argparse.Namespace) -> int:
    audit = open_audit(request_from(arguments)).load()
    refuse_to_overwrite(arguments.output, audit)
    with replacing(arguments.output, private=True) as out:
        stand_ins = pack(audit, out, Review(audit).struck)
    print(f"Packed {count_of(len(audit.logs), 'session')}, with {count_of(stand_ins.secret_count, 'secret')} replaced.")
    if stand_ins.token_count:
        print(f"Also replaced: {count_of(stand_ins.token_count, 'token')} that could be a secret.")
    if stand_ins.struck:
        print("Struck text is replaced too.")
    print("It holds the whole conversation and every file the agent read, so share it as you would the code.")
    print(f"The reviewer runs: replay audit {arguments.output.name}")
    return 0
