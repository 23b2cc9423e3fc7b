"""A plug-in file that makes POPGym's environments known to Gymnasium, here and in the workers."""

import popgym  # noqa: F401
