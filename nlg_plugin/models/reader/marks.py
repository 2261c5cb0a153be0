"""What the reader can say of a question. training/marked/README.md has the meaning of each."""

from enum import StrEnum


class Aim(StrEnum):
    """What kind of answer is wanted."""

    GET = "get"
    IS = "is"
    COUNT = "count"
    SUM = "sum"
    AVERAGE = "average"
    ABOUT = "about"
    AGAIN = "again"
    OTHER = "other"


class Mark(StrEnum):
    """What some words do."""

    NONE = ""
    ASKED = "?"
    IS = "="
    NOT = "!"
    AT_MOST = "<="
    AT_LEAST = ">="
    BELOW = "<"
    ABOVE = ">"
    YES = "+"
    NO = "-"
    GREATEST = "^"
    LEAST = "_"
    GROUP = "@"
    HOW_MANY = "#"
    PLACE = "%"
    BEYOND = "~"


BOUNDS = (Mark.AT_MOST, Mark.AT_LEAST, Mark.BELOW, Mark.ABOVE)
VALUES = (Mark.IS, Mark.NOT, *BOUNDS)
RANKS = (Mark.GREATEST, Mark.LEAST)
OF_COLUMNS = (Mark.ASKED, Mark.YES, Mark.NO, *RANKS, Mark.GROUP, Mark.BEYOND)
"""These are judged for each column from the whole question, so data need not mark their words."""

GROUPS_NUMBER = "*"
