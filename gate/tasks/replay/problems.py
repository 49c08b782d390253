"""The reasons for which a model call of the app's leaves its case unjudged."""

from gate.errors import Unavailable


class BrokenStream(Unavailable):
    """The app has part of the reply, so only another try at the whole attempt can mend this."""


class ExpiredReply(Unavailable):
    """Only another try at the attempt, with no recording, can mend this."""


class HeldUp(Unavailable):
    """The app gave up on a call that gate was pacing or retrying. Another try may get through sooner."""


def missing_key(variable: str) -> Unavailable:
    return Unavailable(
        f"the app made a model call that has no recording, and {variable} is not set. "
        "For a server that needs no key, set it to any value."
    )
