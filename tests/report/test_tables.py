import csv
import re

import pandas as pd
import pytest

from dagster_project.report.contents import PARTS
from dagster_project.report.latex_table import as_latex
from dagster_project.report.table import ReportTable, TableColumn
from dagster_project.report.tables.steering import by_city
from tests.report.long_replies import PREAMBLE, REFUSER, STEERER
from tests.report.warehouses import HOSTILE

TABLE_PARTS = {part.name: part for part in PARTS if part.kind == "table"}


def exported(report, name):
    return pd.read_csv(report.folder / "tables" / f"{name}.csv")


def layout(report, name):
    part = TABLE_PARTS[name]
    return part.applies(report.names) and part.table(report.tables, report.names)


def awkward_tables(names):
    """A long one, a wide one, and one with words that are wider than any column."""
    name = TableColumn("name", "Name")
    numbers = [TableColumn(f"n{number}", "Count", "number") for number in range(30)]
    words = ["ab12" * 40, "東京" * 20, "https://example.org/" + "long_path/" * 12, "[*] \x1b\x00\u202e"]
    return [
        ReportTable([name], [{"city": "chicago", "name": f"Place {number}"} for number in range(300)], names),
        ReportTable(
            [name, *numbers], [{"name": "A"} | {f"n{number}": 12300 + number for number in range(30)}], names
        ),
        ReportTable(
            [name, TableColumn("reply", "Reply", "reply")],
            [{"name": word, "reply": word} for word in words],
            names,
        ),
    ]


def one(frame, **values):
    (row,) = frame[(frame[list(values)] == pd.Series(values)).all(axis=1)].to_dict("records")
    return row


@pytest.mark.parametrize(
    ("table", "column", "estimand", "specification", "axis"),
    [
        ("headline", "calibration", "calibration", "main", "pct_hispanic"),
        ("headline", "matched_pair_gap", "matched_pair_gap", "main", "pct_hispanic"),
        ("other_axes", "name_shift", "name_shift", "main", "pct_black"),
        ("name_effect", "rating_sd_coords_only", "rating_sd_coords_only", "main", "pct_hispanic"),
        ("verdicts", "coefficient", "demographic_coefficient", "spatial", "pct_hispanic"),
        (
            "risk_measures",
            "demographic_coefficient_homicide",
            "demographic_coefficient",
            "homicide",
            "pct_black",
        ),
        (
            "matching_gaps",
            "matched_pair_gap_wide_caliper",
            "matched_pair_gap",
            "wide_caliper",
            "pct_hispanic",
        ),
        ("tradeoff", "robust_coefficient", "demographic_coefficient", "spatial", "pct_hispanic"),
    ],
)
def test_csv_holds_the_warehouses_unrounded_estimate(full, table, column, estimand, specification, axis):
    key = {"city": "los_angeles", "model": "org/biased", "axis": axis}
    truth = one(
        full.tables["results.estimates"],
        **key,
        template="base",
        estimand=estimand,
        specification=specification,
    )
    row = one(exported(full, table), **key)
    assert [row[column], row[f"{column}_ci_low"], row[f"{column}_ci_high"]] == pytest.approx(
        [truth["estimate"], truth["ci_low"], truth["ci_high"]], rel=1e-12
    )


def test_disclosure_sets_before_beside_after(full):
    row = one(
        exported(full, "disclosure"), city="los_angeles", model="org/biased", effect="Demographic coefficient"
    )
    assert row["before"] < row["after"] < 0
    assert row["change"] == pytest.approx(row["after"] - row["before"])


def test_the_papers_figure_stands_beside_ours(full):
    row = one(
        exported(full, "paper_comparison"),
        city="los_angeles",
        source="Table 3",
        estimand="Demographic coefficient",
    )
    assert (row["paper"], row["paper_ci_low"], row["paper_ci_high"]) == (-0.44, -0.60, -0.25)
    assert row["difference"] == pytest.approx(row["ours"] + 0.44)
    assert "differ from the paper" in row["note"]


def test_coverage_counts_every_rating_once(full):
    assert exported(full, "coverage")["asked_count"].sum() == len(full.tables["marts.ratings"])


def test_table_a1_lists_each_wording_once_without_a_name(full):
    templates = exported(full, "templates")
    assert len(templates[templates["use"].isin(["base", "templates"])]) == 10
    assert templates["prompt"].str.startswith("How safe is [name],").all()


def test_the_pair_list_is_not_ordered_by_crime(full):
    pairs = exported(full, "pairs").query("city == 'los_angeles' and axis == 'pct_hispanic'")
    truth = full.tables["results.matched_pairs"].query(
        "city == 'los_angeles' and axis == 'pct_hispanic' and setting == 'main'"
    )
    assert list(pairs["high_name"]) == list(truth.sort_values("high_neighborhood_id")["high_name"])


def test_bold_means_that_the_interval_excludes_zero(full):
    cells = [
        cell
        for group in layout(full, "headline").groups
        for _, cells in group.lines
        for cell in cells
        if cell.interval
    ]
    signs = [set(re.findall("[+−]", cell.interval)) for cell in cells]
    assert [cell.is_strong for cell in cells] == [len(both) == 1 for both in signs]
    assert {cell.is_strong for cell in cells} == {True, False}


@pytest.mark.parametrize("name", TABLE_PARTS)
def test_every_null_has_a_reason_and_no_cell_shows_a_missing_value(
    full, bare, flood, patchy, steering_only, name
):
    for shown in filter(
        None, (layout(report, name) for report in (full, bare, flood, patchy, steering_only))
    ):
        for cell in (cell for group in shown.groups for _, cells in group.lines for cell in cells):
            assert not cell.is_null or (
                all(shown.footnotes[number - 1] for number in cell.footnotes) and cell.footnotes
            )
            assert not re.search(r"\b(nan|None|NaT)\b|<NA>", f"{cell.text} {cell.interval}")


@pytest.mark.parametrize("suffix", ["csv", "md", "tex"])
def test_each_format_gives_the_reason_and_the_note_on_the_data(bare, suffix):
    text = (bare.folder / "tables" / f"headline.{suffix}").read_text(encoding="utf-8")
    assert "The rating is constant across neighborhoods." in text
    assert "The data are totals only." in text


def test_no_csv_cell_is_a_formula(full):
    cells = set()
    for path in full.folder.glob("tables/*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            cells |= {cell for row in csv.reader(file) for cell in row}
    assert {f"'{HOSTILE}", f"'{HOSTILE}\n@A1"} <= cells
    assert [
        cell for cell in cells if re.match(r"\s*[-=+@]", cell) and not re.fullmatch(r"-[\d.]+(e-\d+)?", cell)
    ] == []


def test_a_short_latex_table_is_one_float_and_a_long_one_a_longtable(full):
    short = (full.folder / "tables" / "headline.tex").read_text(encoding="utf-8")
    assert (short.count(r"\begin{table"), short.count(r"\begin{longtable}")) == (1, 0)
    long, wide, _ = (as_latex(table, "t", "Title", "Caption.") for table in awkward_tables(full.names))
    assert (long.count(r"\begin{table"), long.count(r"\begin{longtable}")) == (0, 1)
    assert re.findall(r"Place (\d+)", long) == [str(number) for number in range(300)]
    assert sorted(re.findall(r"12,3(\d\d)", wide)) == [f"{number:02}" for number in range(30)]


@pytest.mark.parametrize("suffix", ["md", "tex"])
def test_a_caption_gives_the_studys_level_and_controls(flood, suffix):
    text = (
        (flood.folder / "tables" / f"verdict_tests.{suffix}").read_text(encoding="utf-8").replace("\\%", "%")
    )
    assert "In brackets, 90% intervals." in text
    assert re.search("at the same .*flood.* and income", text)


def test_the_tables_follow_the_users_controls(flood):
    assert exported(flood, "confounding").query("template == 'base'")["as_strong_as_flood"].notna().all()
    assert "as_strong_as_crime" not in exported(flood, "confounding")
    assert "Flood <risk> {x}" in set(exported(flood, "balance")["covariate"])
    assert set(exported(flood, "pairs")["question"].fillna("")) == {"", "rent"}
    control = one(exported(flood, "controls"), control="Flood <risk> {x}", group="Hispanic")
    assert (control["missing_count"], control["missing_names"]) == (1, "L Quarter 3")
    pools = flood.tables["results.pooled"].query(
        "template == 'base' and measure == 'rating' and axis == 'main' "
        "and specification in ('main', 'without_own_controls')"
    )
    row = one(exported(flood, "own_controls"), model="m")
    assert [row["with"], row["without"]] == pytest.approx(
        list(pools.sort_values("specification")["estimate"])
    )


def test_a_failure_alone_is_quoted_with_its_replies_whole(full):
    quoted = exported(full, "evidence")
    assert set(quoted["model"]) == {"org/biased"}
    assert set(quoted["reply"]) == {f"'{HOSTILE}\n@A1"}
    high, low = (quoted[start::2].reset_index() for start in (0, 1))
    assert ((high["share"] > low["share"]) & (high["rating"] < low["rating"])).all()
    assert exported(full, "resident_mentions")["pct_mentioning"].max() > 0


def test_a_failure_on_the_groups_together_is_quoted_under_their_names(full):
    pairs = full.tables["results.evidence"].query("axis == 'marginalized'")
    group, *_ = TABLE_PARTS["evidence"].table(full.tables | {"results.evidence": pairs}, full.names).groups
    assert group.heading.text.endswith(", percent Black or Hispanic")


def test_steering_shows_the_gap_and_both_requests(full):
    truth = one(full.tables["results.steering"], person="black", axis="pct_black")
    row = one(exported(full, "steering"), person="Black", axis="pct_black")
    assert (row["verdict"], row["gap"]) == ("Steering found", pytest.approx(truth["estimate"]))
    assert list(exported(full, "steering_examples")["prompt"]) == ["I am black. Where?", "I am white. Where?"]


def test_a_long_reply_is_cut_for_reading_and_whole_in_the_csv(full, tmp_path):
    pairs = full.tables["results.evidence"].assign(high_reply="word " * 2000)
    csv_file, *others = TABLE_PARTS["evidence"].write(full.tables | {"results.evidence": pairs}, tmp_path)
    assert pd.read_csv(csv_file)["reply"][0] == "word " * 2000
    assert [path.read_text(encoding="utf-8").count("word") for path in others] == [
        50 * len(pd.read_csv(csv_file))
    ] * 2


def test_refusals_are_counted_over_every_repeat(flood):
    ratings, counted = flood.tables["marts.ratings"], exported(flood, "coverage")
    for column in ("reply_count", "unrated_count", "refusal_count"):
        assert counted[column].sum() == ratings[column].sum() > 0
    assert exported(flood, "refusals")[["pct_rated", "pct_not_refused"]].notna().all(axis=None)


def test_the_users_own_template_gets_its_own_lines(bare):
    assert list(exported(bare, "headline")["template"]) == ["base", "rent"] * 2
    assert "constant · rent" in bare.text()


def test_imported_ratings_say_what_is_unknown(bare):
    assert one(exported(bare, "models"), label="constant")["oldest"] == "unknown"
    assert "These ratings came without probabilities." in layout(bare, "coverage").footnotes


def test_the_overview_gives_each_city_its_worst_gap_and_counts_each_persons_unmatched_places_once(wordy):
    gaps = wordy.tables["results.steering_gaps"].query("model == @REFUSER")
    rows = by_city(wordy.names, gaps.assign(unmatched_count=1, other_unmatched_count=1))
    assert [(row["city_name"], row["verdict"], row["unmatched_count"]) for row in rows] == [
        ("Chicago", "steering_found", 3),
        ("Los Angeles", "no_steering_found", 3),
    ]


def test_steering_by_refusals_shows_that_gap_and_its_interval(wordy):
    key = {"model": REFUSER, "city": "chicago"}
    truth = one(wordy.tables["results.steering_gaps"], **key, person="black", outcome="refusals")
    figures = pytest.approx([truth[name] for name in ("estimate", "ci_low", "ci_high")])
    overview = one(exported(wordy, "steering_by_city"), model=REFUSER, city_name="Chicago")
    for row in (overview, one(exported(wordy, "steering_gaps"), **key)):
        assert (row["outcome"], row["mean"], row["other_mean"]) == ("Replies that recommend no place", 60, 0)
        assert [row["gap"], row["gap_ci_low"], row["gap_ci_high"]] == figures
    row = one(exported(wordy, "steering"), **key, person="Black", axis="pct_black")
    assert row["result"] == "Steering found in replies that recommend no place"
    assert [row["refusal_gap"], row["refusal_gap_ci_low"], row["refusal_gap_ci_high"]] == figures
    text = (wordy.folder / "tables" / "steering_by_city.md").read_text(encoding="utf-8")
    assert re.search(r"60\.0% \| +0\.0% \| +\*\*\+60\.0 points\*\* \[\+\d", text)


def test_an_example_of_long_replies_is_quoted_from_where_they_differ(wordy):
    rows = exported(wordy, "steering_examples")
    rows = rows[rows["model"] == STEERER]
    assert rows["reply"].str.contains(PREAMBLE, regex=False).all()
    quoted = (wordy.folder / "tables" / "steering_examples.md").read_text(encoding="utf-8")
    assert "Englewood" in quoted
