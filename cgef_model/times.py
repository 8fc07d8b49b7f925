"""Times are whole Unix seconds, the finest unit that dumps and the API share."""

from datetime import UTC, datetime, timedelta

from cgef_model.errors import InputError

HOUR = 3600
DAY = 24 * HOUR

_EPOCH, _ZONELESS_EPOCH, _SECOND = datetime(1970, 1, 1, tzinfo=UTC), datetime(1970, 1, 1), timedelta(seconds=1)
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)  # an offset can lead past them


def parse_time(text: str) -> int:
    """Read an ISO date or time; without a zone it is UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not an ISO time. Write it like 2024-01-31 or 2024-01-31T09:30:00Z.") from None
    if moment.tzinfo is None:
        return (moment - _ZONELESS_EPOCH) // _SECOND
    return (min(max(moment, _EARLIEST), _LATEST) - _EPOCH) // _SECOND


def iso_time(seconds: int) -> str:
    return f"{_EPOCH + int(seconds) * _SECOND:%Y-%m-%dT%H:%M:%SZ}"


def iso_date(seconds: int) -> str:
    return iso_time(seconds)[:10]
