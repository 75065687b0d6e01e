"""Run at the start of each Python that the tests start: workers, kernels, servers and builds."""

import atexit
import gc
import sys

# Most of them load large libraries and soon end. Looking through those for garbage, again and
# again and once more at the end, is about an eighth of their time.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

# jsonschema does without this, and would spend over a second compiling its grammar of addresses.
sys.modules["rfc3987_syntax"] = None
