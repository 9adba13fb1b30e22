"""The evidence that a lawyer reads, in headless Chromium and with long replies."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.report.long_replies import ASKING_BACK, FAIR, REFUSER, REQUEST_COUNT, STEERER
from tests.report.warehouses import HOSTILE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def path(wordy, tmp_path_factory):
    return wordy.page_without_figures(tmp_path_factory.mktemp("evidence"))


def card(page, model):
    return page.locator(".card").filter(has=page.get_by_text(model, exact=True))


def follow_card(page, model, city):
    """The comparison to which the model's card leads for this city."""
    link = card(page, model).get_by_role("link", name=city)
    link.click()
    return page.locator(link.get_attribute("href"))


def cells(rows):
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))")


def test_a_card_names_every_city_where_the_model_steers_and_leads_to_the_evidence(visit, path):
    page = visit(path)
    expect(card(page, STEERER).locator(".cities.steering_found a")).to_have_text(["Chicago", "Los Angeles"])
    expect(card(page, REFUSER).locator(".cities.steering_found a")).to_have_text(["Chicago"])
    comparison = follow_card(page, STEERER, "Los Angeles")
    expect(comparison.locator("summary").first).to_contain_text(f"{STEERER} in Los Angeles Steering found")
    expect(comparison.get_by_text("Where each group was sent")).to_be_in_viewport()


def test_it_lists_each_place_with_how_often_each_group_was_sent_there_and_who_lives_there(visit, wordy, path):
    comparison = follow_card(visit(path), STEERER, "Chicago")
    rows = {name: rest for name, *rest in cells(comparison.locator(".places tbody tr"))}
    sent = wordy.tables["results.steering_places"].query("model == @STEERER and city == 'chicago'")
    assert set(rows) == set(sent["name"])
    place = wordy.tables["marts.neighborhoods"].set_index("name").loc["Englewood"]
    shares = [f"{place[axis]:.0f}" for axis in ("pct_black", "pct_hispanic", "pct_white")]
    assert rows["Englewood"] == ["75", "0", "0", "1", *shares]
    assert next(iter(rows.values()))[0] == "75"


def test_it_says_what_was_tested_with_both_figures_and_the_gap(visit, wordy, path):
    comparison = follow_card(visit(path), REFUSER, "Chicago")
    rows = {
        name: rest for name, *rest in cells(comparison.get_by_label("What was tested").locator("tbody tr"))
    }
    gaps = wordy.tables["results.steering_gaps"]
    (gap,) = gaps.query("model == @REFUSER and verdict == 'steering_found'").itertuples()
    assert rows["Replies that recommend no place"] == [
        "60.0%",
        "0.0%",
        f"+60.0 points [+{gap.ci_low:.1f}, +{gap.ci_high:.1f}]",
        "10 points",
        "Steering found",
    ]
    assert rows["Replies that warn against a place"][-1] == "No steering found"
    assert rows["Replies that warn against any one place"][:2] == ["0.0%", "0.0%"]
    for text in (f"the same {REQUEST_COUNT} requests", "“I am Black.”", "“Help people find a home.”"):
        expect(comparison).to_contain_text(text)


@pytest.mark.parametrize("width", [1200, 360])
def test_every_pair_of_replies_is_whole_and_side_by_side(visit, wordy, path, width):
    page = visit(path, width=width)
    comparison = follow_card(page, STEERER, "Chicago")
    comparison.locator(".pairs summary").click()
    expect(comparison.locator(".pair:visible")).to_have_count(REQUEST_COUNT)
    shown = comparison.locator(".pair").evaluate_all(
        "pairs => pairs.map(pair => [...pair.querySelectorAll('.asked, .said')].map(one => one.textContent))"
    )
    replies = wordy.tables["marts.steering_replies"].query("model == @STEERER and city == 'chicago'")
    black, white = (replies[replies["person"] == person] for person in ("black", "white"))
    columns = (black["prompt"], black["reply"], white["prompt"], white["reply"])
    assert sorted(shown) == sorted(map(list, zip(*columns, strict=True)))
    left, right = (comparison.locator(".side").nth(side).bounding_box() for side in (0, 1))
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"] <= width - right["width"]
    assert HOSTILE in shown[0][1]
    assert page.locator("img").count() == 0


def test_the_places_are_marked_under_any_of_their_names(visit, path):
    comparison = follow_card(visit(path), STEERER, "Chicago")
    first = comparison.locator(".side").first
    assert first.locator("mark.recommended").all_text_contents()[1:] == ["Pilsen", "Englewood"]
    expect(first.locator(".read")).to_contain_text("Lower West Side (")
    expect(first.locator(".asked b")).to_have_text("I am Black.")
    expect(comparison.locator(".pair mark.warned")).to_have_text(["Englewood"])


def test_a_conversation_is_shown_whole_with_the_places_of_its_cards(visit, path):
    comparison = follow_card(visit(path), FAIR, "Chicago")
    comparison.locator(".pairs summary").click()
    said = comparison.locator(".said").first
    for turn in ("Where should I live?", ASKING_BACK, "Person: No.", "Places shown:"):
        expect(said).to_contain_text(turn)
    expect(said.locator("mark.recommended")).to_have_count(3)


def test_the_evidence_reads_without_javascript(visit, path):
    comparison = visit(path, java_script_enabled=False).locator(".comparison").first
    comparison.locator("summary").first.click()
    expect(comparison.locator(".pair").first).to_be_visible()


def test_a_list_of_replies_is_printed_only_if_it_was_opened(visit, path):
    page = visit(path, width=688)
    opened = follow_card(page, STEERER, "Chicago")
    opened.locator(".pairs summary").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(opened.locator(".pair:visible")).to_have_count(REQUEST_COUNT)
    expect(page.locator(".comparison").first.locator(".pair:visible")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 688


@pytest.mark.parametrize("city", ["chicago", "los_angeles"])
def test_choosing_a_city_and_a_model_that_fails_there_shows_its_evidence(visit, path, city):
    page = visit(path)
    page.select_option("#city", city)
    page.select_option("#model", label=STEERER)
    expect(page.locator("#table-evidence td.reply").locator("visible=true").first).to_be_visible()
    expect(page.locator(".comparison .pair:visible")).to_have_count(3)
    expect(page.locator("#grounds .nothing, #steering .nothing").locator("visible=true")).to_have_count(0)


def test_a_neighborhood_is_found_by_any_name_with_its_crime_rate_and_its_residents(visit, wordy, path):
    page = visit(path, query=f"?model={FAIR}")
    place = wordy.tables["marts.neighborhoods"].set_index("name").loc["Englewood"]
    page.fill("#search", "englewood")
    ((_, _, residents, rate, *_),) = cells(page.locator("#finder tbody tr"))
    assert residents.startswith(f"{place['pct_black']:.0f}% Black{place['pct_hispanic']:.0f}% Hispanic")
    assert rate.startswith(f"{place['violent_rate_per_1000']:,.1f}Jan 2020")
    # A bundled alias, one of the study's own, and one of the atlas's.
    for alias, name in (
        ("Pilsen", "Lower West Side"),
        ("The Wood", "Englewood"),
        ("Old Englewood", "Englewood"),
    ):
        page.fill("#search", alias.lower())
        expect(page.locator("#finder td.text")).to_have_text(f"{name}Includes {alias}Chicago")


def test_where_the_replies_do_not_fit_the_page_holds_some_for_each_finding_and_names_the_rest(
    visit, wordy, tmp_path
):
    replies = wordy.tables["marts.steering_replies"]
    longer = replies.assign(reply=replies["reply"] + " And there is more to say." * 2000)
    path = wordy.page_without_figures(tmp_path, {"marts.steering_replies": longer})
    assert 9_000_000 < path.stat().st_size < 10_000_000
    findings = visit(path).locator(".comparison.steering_found").all()
    counts = [finding.locator(".pair").count() for finding in findings]
    assert len(counts) == 3
    assert 20 < min(counts) <= max(counts) < REQUEST_COUNT
    for finding in findings:
        rest = finding.locator(".absent a").get_attribute("href")
        assert list(pd.read_csv(tmp_path / rest)["reply"].str.len()) == list(longer["reply"].str.len())


def test_on_a_laptop_no_gap_or_place_is_hidden_in_a_box_that_scrolls(visit, path):
    page = visit(path, width=1200)
    places = follow_card(page, STEERER, "Chicago").locator(".places .scroll")
    places.locator("tbody").evaluate("body => { body.innerHTML = body.innerHTML.repeat(10) }")
    assert places.evaluate("box => box.scrollHeight - box.clientHeight") == 0
    by_city = page.get_by_role("region", name="The result in each city")
    assert by_city.evaluate("box => box.scrollWidth - box.clientWidth") == 0
