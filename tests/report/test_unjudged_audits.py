"""The check says so when it leaves an audit's replies out of the decision."""

import duckdb

from dagster_project.report.check import unjudged_audits


def test_one_sentence_names_the_checked_models_whose_replies_were_not_judged():
    connection = duckdb.connect()
    connection.execute(
        """
        create schema marts;
        create table marts.requests as from (values
            ('first', 'ratings', false, 1), ('first', 'steering', true, 1),
            ('second', 'ratings', false, 1), ('never asked', 'ratings', false, 0), ('unchecked', 'ratings', false, 1)
        ) as requests (model, audit, is_needed, reply_count)
        """
    )
    expected = (
        "The ratings audit was not judged, because the study's `audits` leave it out. "
        "It has replies from first and second."
    )
    assert unjudged_audits(connection, ["first", "second", "never asked"]) == [expected]
