"""The Textual app. Nothing else imports Textual, and nothing here imports NumPy before the first frame."""

import os

# Textual reads this as it is imported. At its default of 60, a ranking can wait 33 ms behind its keystroke's frame.
os.environ.setdefault("TEXTUAL_FPS", "240")
