"""Make sure which site the API is being asked about."""

from cgef_model.errors import SourceError
from cgef_model.sources.api import questions_by_id
from cgef_model.sources.api_client import PAGE_SIZE, ApiClient
from cgef_model.store.facts import Facts
from cgef_model.store.succession import most_agree, same_moment


def host_of(facts: Facts) -> str:
    if not facts.meta.get("host"):
        raise SourceError(f"The API needs the site's host, and none is stored. {_how_to_set_host(facts)}")
    return str(facts.meta["host"])


def check_same_site(client: ApiClient, facts: Facts) -> None:
    """Every site numbers its posts from 1, so syncing with a wrong host would overwrite and delete good facts."""
    ids = [id for (id,) in facts.select("SELECT id FROM questions ORDER BY id")]
    stored = facts.questions(ids[:: max(1, -(-len(ids) // PAGE_SIZE))])
    agreements = [
        same_moment(question.created, stored[question.id].created) or question.title == stored[question.id].title
        for question in questions_by_id(client, stored)
        if question.id in stored
    ]
    if not most_agree(agreements):
        raise SourceError(
            f"The stored questions are not those of {client.host}, so nothing was changed. {_how_to_set_host(facts)}"
        )


def _how_to_set_host(facts: Facts) -> str:
    return f"Set it with: cgef ingest DUMP --site {facts.file.parent.name} --no-train --host HOST"
