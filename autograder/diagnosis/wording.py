"""What is said of a slip that is in no catalogue. A hint never gives the edit away."""

#: Slips that any lab can have: a name, and what to do.
NAMES = {
    "print": (
        "The answer is printed, but not returned",
        "`print` only shows a value to you. To hand it to the caller, write `return` in its place.",
    ),
    "raise left": (
        "A `raise` is left above your work",
        "The function stops at `raise NotImplementedError`, so the code below it never runs. "
        "Delete that line.",
    ),
    "unfinished": (
        "A part is not written yet",
        "Some calls reach this `raise NotImplementedError`. Write that case too.",
    ),
    "remembers": (
        "Something is remembered between calls",
        "A global variable, or a list as a default argument, is made only once. Make it afresh "
        "inside the function.",
    ),
    "main guard": (
        "A name is set only when the file runs as a script",
        'The tests import your file, so nothing under `if __name__ == "__main__"` runs. Set the '
        "name above that line.",
    ),
    "float index": (
        "A float is used where a whole number is needed",
        "An index must be an `int`. `/` always gives a float, and so does each cell of an array of "
        "floats.",
    ),
    "whole numbers": (
        "An array of whole numbers is given fractions",
        "This array holds whole numbers, so it drops the fraction of whatever is put into it.",
    ),
    "changed in loop": (
        "A list is changed while it is looped over",
        "When an item is taken out, the rest move up, and the loop skips the next one.",
    ),
    "nan": (
        "The square root of a number just below 0",
        "Rounding can leave a sum slightly below 0 when it should be 0. Its root is then `nan`, "
        "which fails every comparison, or an error.",
    ),
    "endless": (
        "A loop never ends",
        "What has to change for this loop to stop? Does every round bring that nearer?",
    ),
    "syntax error": (
        "Python cannot read this code",
        "The cause is on this line or just above it. Look at the brackets, colons and indentation.",
    ),
}

#: For a line at which one small edit makes the answers right.
HINTS = {
    "comparison": "Look at the comparison. Try it on equal values, and on unequal ones.",
    "condition": "Look at the condition. Is it true in just the cases that you mean?",
    "sum": "Look at the arithmetic. Work it out by hand for the example.",
    "brackets": "Look at the order in which the arithmetic is done.",
    "one off": "Look at the counting: where it starts, and where it stops.",
    "range": "Look at what the loop goes over.",
    "index": "Look at which item or items are picked out.",
    "axis": "Look at which way the array is taken: by rows, by columns or as a whole.",
    "constant": "Look at the fixed value. Is it the one that the task needs?",
    "infinity": "Look at the large number. Could the data be larger still?",
    "name": "Look at each name. Does it hold what you mean at this point?",
    "function": "Look at the function that is called. Does it give what you need?",
    "call": "Look at the call: what goes in, and what comes out.",
    "rounding": "Look at whether digits are lost here.",
    "order": "Look at the order of things here.",
    "sequence": "Look at the order of this line and the one above it.",
    "copy": "Look at whether two names share one list or array here.",
    "assignment": "Look at what the name holds before this line, and after it.",
    "unused": "This works something out. Where does the result go?",
    "return": "Look at what the function hands back, on each way through it.",
    "empty": "Look at what happens when an argument is empty.",
    "jump": "Look at where the code goes next from here.",
    "branch": "Look at when this branch is tried, and how often.",
    "extra": "Look at what this line does. Should it happen here?",
    "missing": "Look at what has to happen here, besides what does.",
    "indentation": "Look at which block this line belongs to.",
    "placement": "Look at how often this line should run.",
    "first nan": "The first `nan` arises here: from 0 / 0, or from the root of a number below 0.",
    "one case": "Every wrong call runs this line, and no right call does.",
    "error": "Read the error, and look at the names on this line.",
    "unavailable": "Write this step with what the lab allows, or hand in the file that it needs.",
}

AFTER_OTHERS = "This shows once the other slip is mended."
REMEMBERS = (
    "The second call goes wrong, although it is right on its own: something is remembered between "
    "calls, such as a global variable or a list as a default argument."
)
UNSTEADY = "It does not always give the same answer. One time:"
