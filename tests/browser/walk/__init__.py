"""A seeded random walk through the whole app. tests/browser/test_walk.py starts it.

probe.js     runs in the page: it finds the controls, and reads the screen
visitor.py   one person at the browser: pointing, typing, waiting, noticing errors
actions.py   what she may do next; a new action is one function there
promises.py  what an action must have done
replay.py    the experiment, rebuilt in this process and compared with the screen
route.py     the loop, the order of the pages, and the report
"""
