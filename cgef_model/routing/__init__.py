"""The backlog, coverage of subjects, and drafts."""
