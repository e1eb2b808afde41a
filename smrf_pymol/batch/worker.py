"""The inside of a worker process: it performs the tasks on its standard input."""

import json
import os
import queue
import signal
import threading
import traceback
from typing import NoReturn

from ..dependencies import explain_import_error
from ..errors import InputError
from ..export.tsv import Row
from .task import Task

#: Tells a reply from whatever else the libraries print.
REPLY = "smrf-reply:"


def serve() -> NoReturn:
    """Answer each line of JSON with one, and end as soon as the input does."""
    # The parent decides what Ctrl-C means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, libraries hang as they load while a thread reads descriptor 0.
    source = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in source:
            requests.put(line)
        # However the parent ended, its end of the pipe is closed now.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        task, fingerprint = json.loads(requests.get())
        print(f"\n{REPLY}{json.dumps(_answer(Task(*task), fingerprint))}", flush=True)


def _answer(task: Task, fingerprint: str) -> Row:
    try:
        return task.perform(fingerprint)
    except InputError as error:
        return {"error": str(error)}
    except ImportError as error:
        return {"error": explain_import_error(error)}
    except MemoryError:
        return {"error": "Out of memory; run fewer jobs, or use fewer sequences."}
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return {"error": f"A fault in {place.name} ({cause}); please report it."}
