"""The one error family. Each message says what failed and what to try next."""


class CgefError(Exception):
    """A failure that the user can act on."""


class InputError(CgefError):
    """A question, option or setting makes no sense."""


class SourceError(CgefError):
    """A dump, an export, a download or the API could not be read."""


class StoreError(CgefError):
    """Stored data is damaged, too new, in use, or could not be written."""


class NotFoundError(CgefError):
    """There is no such site, person, question or model."""


class TrainingError(CgefError):
    """A model could not be trained. The facts are kept."""
