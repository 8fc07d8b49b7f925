"""The Textual app. Nothing else imports Textual, and nothing here imports NumPy before the first frame."""
