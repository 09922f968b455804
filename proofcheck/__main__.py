"""The `proofcheck` command."""

import gc
import sys

from .engine.worker import DECIDE, DECIDE_STEP, start_early


def main() -> None:
    if sys.argv[1:2] in (["check"], ["explain"], ["try"]) and "--watch" not in sys.argv:
        start_early(DECIDE_STEP if any(each.endswith(".tex") for each in sys.argv) else DECIDE)
    gc.disable()  # imports make no garbage, and looking for it takes a fifth of their time
    try:
        from .cli import run_command
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.set_threshold(100_000)  # nor does reading claims
    gc.enable()
    run_command()


if __name__ == "__main__":
    main()
