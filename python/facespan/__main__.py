"""The command line, with Dask at hand. The program `facespan` hands over to it for --scheduler."""

import logging
import os
import signal
import sys
from contextlib import ExitStack

from facespan import _core
from facespan._inputs import cluster_at


def main() -> int:
    # As for the program itself: what has been committed stays, and the scheduler drops the rest.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # It would follow our message about a lost scheduler with a traceback.
    logging.getLogger("distributed.client").disabled = True
    with ExitStack() as clusters:
        words = [os.fsencode(word) for word in sys.argv]
        return _core.run_program(words, lambda address: clusters.enter_context(cluster_at(address)))


if __name__ == "__main__":
    sys.exit(main())
