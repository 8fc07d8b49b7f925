"""Shell completion of site names and tags."""

import typer

from cgef_model.errors import CgefError


def complete_site(incomplete: str) -> list[str]:
    from cgef_model import list_sites

    return [site.name for site in list_sites() if site.name.startswith(incomplete)]


def complete_tag(ctx: typer.Context, incomplete: str) -> list[str]:
    from cgef_model import find_site
    from cgef_model.store.facts import Facts

    try:
        site = find_site(ctx.params.get("site") or ctx.find_root().params.get("site"))
        with Facts(site.facts_file) as facts:
            return sorted(tag for tag in facts.history.tag_names if tag.startswith(incomplete))
    except CgefError:  # a complaint would land in the middle of the line being typed
        return []
