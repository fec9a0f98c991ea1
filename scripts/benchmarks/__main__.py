"""Time every summarizer, metric, reader and stage beside a peer or a baseline, as one Markdown table.

With `gpu` as the first argument, check and time the GPU paths instead.
"""

import importlib
import pkgutil
import sys


def time_everything() -> None:
    import speed
    from common import row

    from studies import parser

    parts = [module.name for module in pkgutil.iter_modules(speed.__path__) if not module.name.startswith("_")]
    command = parser(__doc__)
    command.add_argument("parts", nargs="*", metavar="PART", help=f"by default all of: {', '.join(parts)}")
    arguments = command.parse_args()
    row(*speed.HEADER)
    row(*["---"] * len(speed.HEADER))
    for part in arguments.parts or parts:
        part_folder = arguments.work / part
        part_folder.mkdir(parents=True)  # a new folder, so that nothing is cached
        module = importlib.import_module(f"speed.{part}")
        for timing in module.rows(arguments.data, part_folder):
            row(*timing.cells())


if __name__ == "__main__":
    # Each command imports its own libraries, since a GPU node may have only a few of them.
    if sys.argv[1:2] == ["gpu"]:
        from gpu.command import main

        sys.exit(main(sys.argv[2:]))
    time_everything()
