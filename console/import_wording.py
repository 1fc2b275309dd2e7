"""The engine's messages about a file name flags. In the window, the same things are the import dialog's fields."""

import re

IN_THE_DIALOG = {
    r"--(length|angle)-unit.*": r"the unit of \1s",
    r"no usable channel: no column.*": "no column has a motion's usual name; choose the columns under Channels",
    r"name one with --body.*": "choose which is which under Channels",
    r"--sample-rate HZ.*": "the rate, or choose the time's column",
    r" \(--[^)]*\)|; --[\w-]+ (says|chooses)[^;.]*": "",
    r"; (?=the (scale|axes|zero))": ", ",
    r"--heading": "the heading",
    r"--(second-)?zero": "Zero",
    r"--channel": "Channels",
    r"--(\w+)-?(\w*)": r"\1 \2",
}


def in_words(message: str) -> str:
    for flag, words in IN_THE_DIALOG.items():
        message = re.sub(flag, words, message)
    return f"{message[:1].upper()}{message[1:]}."
