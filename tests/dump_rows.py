"""A site's Posts, Users and Comments as lists of attribute dicts: made up, read, cut back in time, and written."""

import random
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

from cgef_model.routing.unanswered import unanswered_questions
from cgef_model.store.facts import Facts

HOST = "made-up.example"
TABLES = ("Posts", "Users", "Comments")
_WORDS = ("malt", "hops", "yeast", "cask", "Müller's", '"dry"', "<b>", "&amp;", "a;b,c", "50%")


def seconds(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def made_up_tables(questions=120, seed=0):
    """A made-up site with late answers, edits, closures, deleted owners and awkward text."""
    rng, posts, comments = random.Random(seed), [], []

    def moment(days):
        return (datetime(2020, 1, 1) + timedelta(days)).isoformat(timespec="milliseconds")

    def post(days, **fields):
        owner = {"OwnerUserId": str(rng.randint(1, 25))} if rng.random() < 0.95 else {}
        row = {"Id": str(len(posts) + 1), "CreationDate": moment(days), "Score": str(rng.randint(-1, 2))}
        posts.append(row | owner | fields)
        return posts[-1]

    for day in range(questions):
        asked, words = day + rng.random(), rng.choices(_WORDS, k=4)
        tags = "".join(f"<{tag}>" for tag in rng.sample(_WORDS[:4], 2))
        question = post(asked, PostTypeId="1", Title=" ".join(words), Tags=tags, Body=f"<p>{words[0]}</p>\n<p>Why?</p>")
        for _ in range(rng.randint(0, 3)):
            answer = post(asked + rng.expovariate(0.1), PostTypeId="2", ParentId=question["Id"])
            if rng.random() < 0.3:
                question["AcceptedAnswerId"] = answer["Id"]
        for field in ("ClosedDate", "LastEditDate"):
            if rng.random() < 0.1:
                question[field] = moment(asked + rng.uniform(0, 60))
        if rng.random() < 0.4:
            comment = {"PostId": question["Id"], "UserId": str(rng.randint(1, 25)), "CreationDate": moment(asked + 3)}
            comments.append({"Id": str(len(comments) + 1)} | comment)
    users = [
        {"Id": str(id), "DisplayName": f"{rng.choice(_WORDS)} {id}", "LastAccessDate": moment(questions + id)}
        for id in range(1, 26)
    ]
    return posts, users, comments


def first_part(tables, share=0.5):
    """The site as it stood after this share of its posts, with the votes, titles and names of that time."""
    posts, users, comments = tables
    cut = sorted(row["CreationDate"] for row in posts)[int(len(posts) * share)]
    early = [dict(row) for row in posts if row["CreationDate"] < cut]
    ids = {row["Id"] for row in early}
    for row in early:
        if row.get("AcceptedAnswerId") not in ids:
            row.pop("AcceptedAnswerId", None)
        if row.get("ClosedDate", "") >= cut:
            del row["ClosedDate"]
        if row.get("LastEditDate", "") >= cut and "Title" in row:
            row["Title"] = f"Not yet edited: {row['Title']}"
        if seconds(row["CreationDate"]) > seconds(cut) - 86_400:
            row["Score"] = "0"
    owners = {row.get("OwnerUserId") for row in early}
    users = [
        row | {"DisplayName": f"Former name {row['Id']}", "LastAccessDate": cut}
        if row.get("LastAccessDate", "") >= cut
        else row
        for row in users
        if row["Id"] in owners or row.get("CreationDate", "") < cut
    ]
    return early, users, [row for row in comments if row["CreationDate"] < cut]


def read_tables(folder):
    files = [folder / f"{table}.xml" for table in TABLES]
    return tuple([row.attrib for row in ElementTree.parse(file).getroot()] if file.exists() else [] for file in files)


def write_tables(tables, folder):
    folder.mkdir(parents=True)
    for table, rows in zip(TABLES, tables, strict=True):
        root = ElementTree.Element(table.lower())
        for row in rows:
            ElementTree.SubElement(root, "row", row).tail = "\n"
        ElementTree.ElementTree(root).write(folder / f"{table}.xml", "utf-8", xml_declaration=True)
    return folder


def facts_of(site):
    """Everything that a sync must get right. Comments count only on unanswered questions, and people once they post."""
    with Facts(site.facts_file) as facts:
        waiting = {question.id for question in unanswered_questions(facts)}
        comments = facts.select("SELECT question_id, user_id, created FROM comments ORDER BY 1, 2, 3")
        posters = facts.select("SELECT user_id FROM answers UNION SELECT asker_id FROM questions")
        return {
            "questions": facts.questions(facts.history.question_ids),
            "answers": facts.select("SELECT id, question_id, created, user_id, score FROM answers ORDER BY id"),
            "users": facts.users(id for (id,) in posters if id and id > 0),
            "comments": [comment for comment in comments if comment[0] in waiting],
            "edges": facts.history.answer_ids.tolist(),
            "meta": [facts.meta[key] for key in ("questions", "answers", "answerers", "tags", "data_until")],
        }
