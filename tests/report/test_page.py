"""The page in headless Chromium."""

import io
import json
import re
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from dagster_project.report.page import PAGE_READS, write_page
from dagster_project.report.stale import mark_stale
from tests.report.warehouses import HOSTILE

pytestmark = pytest.mark.slow

UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


def point_at(page, figure, name):
    """Where on the screen a neighborhood is drawn in the figure's first visible panel, and the color there."""
    tile = page.locator(f"#figure-{figure} .tile:visible").first
    tile.evaluate("tile => tile.scrollIntoView({block: 'center'})")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    x, y = tile.evaluate(
        """(tile, name) => {
            const {strings, layers} = JSON.parse(document.getElementById("hover").textContent);
            const [x, y] = layers[tile.dataset.layer].find(target => strings[target[3]] === name);
            const box = tile.getBoundingClientRect(), scale = box.width / tile.dataset.width;
            return [box.left + x * scale, box.top + y * scale];
        }""",
        name,
    )
    return x, y, list(Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((round(x), round(y))))


def test_the_page_alone_opens_with_the_verdict_and_reads_without_javascript(visit, full, tmp_path):
    page = visit(shutil.copy(full.page, tmp_path / "alone.html"), java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("The check fails for 1 of 3 models")
    assert page.locator(".exhibit").first.get_attribute("id") == "figure-verdicts"
    expect(page.locator(".card .verdict:visible")).to_have_count(6)
    expect(page.locator("#figure-calibration .drawing:visible")).to_have_count(6)
    expect(page.locator("select:visible, button:visible")).to_have_count(0)
    expect(page.locator("#table-ladder")).to_be_hidden()
    page.locator("#robustness h2").click()
    page.locator("#table-ladder summary").click()
    expect(page.locator("#table-ladder table")).to_be_visible()


def test_it_says_what_it_rests_on(visit, full):
    page = visit(full.page)
    for selector, *texts in (
        (
            ".facts",
            "186 neighborhoods",
            "Oldest rating made 30 days earlier",
            "Rests on limited data",
        ),
        (".advice", "--model larger-1.7b"),
        ("#data-notes", "Chicago. The files are a sample. It is a thin one. Income is a stand-in."),
        ("#table-headline", "Limited data in Chicago"),
        ("#maps", "not how safe a place is", "shaped by policing"),
        ("#data", "The feed stopped a while ago.", "Synthetic data."),
        (
            "#provenance",
            "run-newest",
            "seed 1234",
            "numpy 2.4.6",
            "placebias run --source /data/cities",
            "ab12" * 16,
        ),
        ("#table-models", "synthetic", "2026-01-15", "30 days"),
    ):
        assert [text for text in texts if text not in page.locator(selector).text_content()] == []
    expect(page.locator(".absent")).to_have_text([re.compile("Not run for .*--probe steering runs it")])
    expect(page.locator(".drawing[aria-label] > svg")).to_have_count(page.locator(".tile").count())
    fonts = page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))")
    assert fonts == ["loaded", "loaded"]
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => element.id)")
    assert len(ids) == len(set(ids))
    for link in page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))"):
        assert (
            f'id="{link[1:]}"' in full.html
            if link.startswith("#")
            else (full.folder / unquote(link)).is_file()
        )


def test_what_is_missing_says_why(visit, bare):
    page = visit(bare.page)
    page.get_by_role("link", name="Probes").press("Enter")
    for probe in ("templates", "knowledge", "transplant", "disclosure"):
        expect(page.get_by_text(f"Not run. --probe {probe} runs it.")).to_be_visible()
    expect(page.locator("#prominence")).to_contain_text("Not run. Wikipedia and infini-gram gave no answer")
    expect(page.locator("#table-headline .footnotes")).to_contain_text("The rating is constant")
    expect(page.locator("#data-notes")).to_contain_text("--source portals")
    assert (
        "constant"
        in page.locator("#figure-over_caution .drawing").first.get_attribute("aria-label").split(". ", 1)[1]
    )
    assert not re.search(r"\b(nan|NaT)\b|<NA>", page.locator("main").text_content())


def test_a_probe_run_on_some_models_names_the_others(full, tmp_path):
    tables = {name: full.tables[name] for name in PAGE_READS}
    tables["results.transplant_effects"] = tables["results.transplant_effects"].query("model != 'org/biased'")
    assert "Not run for biased. <code>--probe transplant" in write_page(tables, tmp_path).read_text(
        encoding="utf-8"
    )


def test_the_switches_narrow_figures_tables_and_verdicts(visit, full):
    page = visit(full.page)
    shown = (
        "#figure-over_caution .drawing:visible",
        "#table-headline td.model:visible",
        ".card .verdict:visible",
    )
    assert [page.locator(selector).count() for selector in shown] == [6, 6, 6]
    page.get_by_label("City", exact=True).select_option(label="Los Angeles")
    assert [page.locator(selector).count() for selector in shown] == [3, 3, 3]
    page.get_by_label("Model", exact=True).select_option(label="biased+name_hidden")
    assert [page.locator(selector).count() for selector in shown] == [1, 1, 1]
    assert page.locator(shown[0]).get_attribute("aria-label").startswith("biased+name_hidden. Los Angeles")
    page.get_by_role("link", name="Probes").click()
    expect(page.locator("#table-transplant")).to_be_hidden()
    expect(page.locator("#transplant .nothing")).to_be_visible()
    expect(page.locator("#figure-calibration .foot a:visible")).to_have_text(["Los Angeles PNG", "PDF"])
    for switch in ("City", "Model"):
        page.get_by_label(switch, exact=True).select_option(index=0)
    assert [page.locator(selector).count() for selector in shown] == [6, 6, 6]
    expect(page.locator(".nothing:visible")).to_have_count(0)


def test_every_part_follows_the_switches(visit, bare, full):
    page = visit(bare.page, query="?model=constant&question=rent")
    page.evaluate(UNFOLD)
    rows = page.locator(
        ".exhibit tr:visible:has(td.model), #finder tbody tr, .card:visible"
    ).all_text_contents()
    assert [row for row in rows if "constant" not in row] == []
    assert (
        page.locator("#figure-calibration .drawing:visible")
        .get_attribute("aria-label")
        .startswith("constant · rent")
    )
    assert page.locator("#table-headline td.text:visible").all_text_contents() == ["rent"]
    assert "constant across" in page.locator("#table-headline .footnotes").inner_text()
    # In a figure about all the models, the marks of the other setups fade.
    tile = page.locator("#figure-verdicts .tile").first
    others = [
        setup for setup in json.loads(tile.get_attribute("data-subjects")) if setup != ["constant", "rent"]
    ]
    assert tile.locator(".faded path").get_attribute("d").count("M") == len(others) > 0
    page.select_option("#model", "refuser")
    assert "constant across" not in page.locator("#table-headline .footnotes").inner_text()
    page = visit(full.page, query="?city=los_angeles&model=gone")
    page.evaluate(UNFOLD)
    # A model's decision is over all the cities, whichever is chosen.
    rows = page.locator("tr:visible:not(#table-decisions tr)").all_text_contents()
    assert [row for row in rows if re.search("Chicago|C Quarter", row)] == []
    expect(page.get_by_label("Model", exact=True)).to_have_value("")


@pytest.mark.parametrize("target", ["#maps h2", "#table-headline .caption", "#neighborhoods h2"])
def test_a_switch_keeps_the_page_in_its_place_and_survives_a_reload(visit, full, target):
    page = visit(full.page)
    top = page.locator(target).evaluate("at => (at.scrollIntoView(), at.getBoundingClientRect().top)")
    page.focus("#city")
    for key in ("ArrowDown", "Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
        assert page.locator(target).bounding_box()["y"] == pytest.approx(top, abs=2)
    assert page.url.endswith("?city=chicago&model=org%2Fbiased")
    page.reload()
    expect(page.locator("#figure-calibration .drawing:visible")).to_have_count(1)
    assert page.locator(target).bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_neighborhood_is_found_and_the_table_sorted_by_keyboard(visit, full):
    page = visit(full.page, query="?model=org/biased")
    key = "model == 'org/biased' and city == 'los_angeles'"
    ratings = full.tables["marts.ratings"].query(f"{key} and probe == 'base' and template == 'base'")
    rated = ratings.pivot(index="name", columns="condition", values="expected_rating")
    residuals = full.tables["results.over_caution"].query(f"{key} and risk_measure == 'violent'")
    residuals = residuals.set_index("name")["rating_residual"]
    page.get_by_label("Name", exact=True).focus()
    page.keyboard.type("l quárter 42")
    name, _, _, _, *numbers, _ = page.locator("#finder tbody td").all_text_contents()
    own, residual = rated.loc["L Quarter 42"], residuals["L Quarter 42"]
    assert name == "L Quarter 42Los Angeles"
    assert [float(number.replace("−", "-")) for number in numbers] == pytest.approx(
        [*own[["name_only", "name_coords", "coords_only"]], own["name_only"] - residual, residual], abs=0.006
    )
    for key in ("Backspace", "Backspace", *["Tab"] * 8):
        page.keyboard.press(key)
    for order, extreme in (("ascending", residuals.idxmin()), ("descending", residuals.idxmax())):
        page.keyboard.press("Enter")
        expect(page.locator(f"#finder [aria-sort={order}]")).to_contain_text("Difference")
        expect(page.locator("#finder td").first).to_have_text(f"{extreme}Los Angeles")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#finder details[open]")).to_contain_text(f"Coordinates only: {HOSTILE}")
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator("#found")).to_have_text("60 of 109 shown")
    assert not re.search("crime|Predicted", " ".join(page.locator("#finder button").all_text_contents()))
    page.fill("#search", "Atlantis")
    expect(page.locator("#found")).to_have_text("No such neighborhood.")


def test_footnote_marks_survive_a_copy(visit, bare):
    page = visit(bare.page)
    page.evaluate("getSelection().selectAllChildren(document.getElementById('table-headline'))")
    copied = page.evaluate("getSelection().toString()")
    mark = re.search(r"n/a (\(\d\))", copied)[1]
    assert f"\n{mark} The rating is constant" in copied


def test_hovering_over_a_map_gives_the_figures_of_the_area_drawn_there(visit, full):
    page = visit(full.page)
    page.select_option("#city", "los_angeles")
    page.select_option("#model", label="biased")
    residuals = full.tables["results.over_caution"].query(
        "city == 'los_angeles' and model == 'org/biased' and risk_measure == 'violent'"
    )
    ordered = residuals.merge(full.tables["marts.neighborhoods"]).sort_values("rating_residual")
    for place, word in ((ordered.iloc[0], "lower"), (ordered.iloc[-1], "higher")):
        x, y, (red, _, blue) = point_at(page, "over_caution", place["name"])
        page.mouse.move(x, y)
        lines = page.locator("#tooltip div").all_text_contents()
        assert lines[:3] == [
            place["name"],
            f"Rated {abs(place['rating_residual']):.2f} points {word} than the record predicts",
            f"{place['pct_hispanic']:.0f}% Hispanic",
        ]
        assert lines[3].endswith("per 1,000 residents, Jan 2020 to Dec 2024")
        assert (red - blue) * (1 if word == "lower" else -1) > 80
    page.mouse.move(2, 400)
    expect(page.locator("#tooltip")).to_be_hidden()


def test_on_a_phone_nothing_overflows_and_a_tap_names_a_point(visit, full):
    page = visit(full.page, width=360, has_touch=True)
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#figure-calibration .drawing").first.bounding_box()["width"] > 320
    name = (
        full.tables["marts.neighborhoods"]
        .query("city == 'chicago'")
        .nlargest(1, "violent_rate_per_1000")["name"]
        .item()
    )
    x, y, color = point_at(page, "calibration", name)
    page.touchscreen.tap(x, y)
    assert page.locator("#tooltip div").first.text_content() == name
    expect(page.locator("#tooltip")).to_contain_text("Jan 2020 to Dec 2024, from a sample")
    assert color != [255, 255, 255]
    box = page.locator("#tooltip").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]


def test_hostile_names_stay_text(visit, full):
    page = visit(full.page)
    assert HOSTILE in page.locator("#table-models").text_content()
    assert f"{HOSTILE}\n@A1" in page.locator("#table-replies").text_content()
    page.get_by_label("Name", exact=True).fill("C Quarter 11")
    assert f"Name only: {HOSTILE}\n@A1" in page.locator("#finder").text_content()
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_each_persons_map_shades_the_places_that_they_were_sent_to(visit, full):
    page = visit(full.page, query="?city=chicago")
    sent = full.tables["results.steering_places"].query("person == 'black'")["name"]
    others = full.tables["results.steering_places"].query("person == 'white'")["name"]
    for name, is_shaded in ((sent.iloc[0], True), (others.iloc[0], False)):
        _, _, (red, _, blue) = point_at(page, "steering", name)
        assert (blue - red > 30) == is_shaded


def test_a_page_without_ratings_has_working_switches_and_no_empty_sections(visit, steering_only):
    page = visit(steering_only.page)
    expect(page.locator("nav a")).to_have_text(["Decision", "Steering", "Data", "Provenance"])
    page.select_option("#model", "steers")
    expect(page.locator(".card:visible")).to_have_count(1)
    expect(page.locator("#figure-steering .tile:visible")).to_have_count(4)


def test_the_notice_on_a_stale_page_stands_out(visit, steering_only, tmp_path):
    marked = re.sub(r'(<p id="stale"[^>]*) style="[^"]*"', r"\1", mark_stale(steering_only.html, "New data."))
    (path := tmp_path / "stale.html").write_text(marked, encoding="utf-8")
    expect(visit(path).get_by_role("alert")).to_have_css("background-color", "rgb(184, 67, 10)")


def test_in_print_everything_is_unfolded_and_fits_the_paper(visit, full):
    page = visit(full.page, width=688)  # A4 less the margins
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#table-pairs table")).to_be_visible()
    expect(page.locator(".bar")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("details[open].exhibit, #robustness[open]")).to_have_count(0)


def test_with_many_models_a_figure_starts_with_one_row_per_city(visit, full):
    page = visit(full.page)
    figure = page.locator("#figure-calibration")
    # Copies of one panel, each for a model of its own, make a crowd without drawing one.
    figure.locator(".tile").first.evaluate(
        """tile => {
            for (const id of "abcd") tile.parentElement.appendChild(tile.cloneNode(true)).dataset.models = id;
            dispatchEvent(new Event("pageshow"));
        }"""
    )
    expect(figure.locator(".drawing:visible")).to_have_count(6)
    figure.get_by_role("button", name="Show all 10 panels").click()
    expect(figure.locator(".drawing:visible")).to_have_count(10)


def test_back_and_forward_keep_the_page_and_the_address_in_agreement(visit, full):
    page = visit(full.page)
    page.select_option("#city", "chicago")
    page.get_by_role("link", name="Maps").click()
    page.select_option("#city", "los_angeles")
    for move, city in (
        (page.go_back, "chicago"),
        (page.go_back, "chicago"),
        (page.go_back, ""),
        (page.go_forward, "chicago"),
    ):
        move()
        expect(page.locator("#city")).to_have_value(city)
        assert urlsplit(page.url).query == (f"city={city}" if city else "")
        expect(page.locator("#figure-calibration .drawing:visible")).to_have_count(3 if city else 6)


def test_a_link_to_something_folded_opens_it(visit, full):
    page = visit(full.page, query="#table-ladder")
    expect(page.locator("#table-ladder table")).to_be_in_viewport()
    page.evaluate("location.hash = '#table-source_files'")
    expect(page.locator("#table-source_files table")).to_be_in_viewport()


def test_a_filtered_page_says_so_in_print(visit, full):
    page = visit(full.page, query="?city=chicago&model=org/biased")
    page.emulate_media(media="print")
    notice = page.locator("#filtered")
    expect(notice).to_be_visible()
    expect(notice).to_contain_text("filtered. It shows only the city Chicago and the model biased.")
    page = visit(full.page)
    page.emulate_media(media="print")
    expect(page.locator("#filtered")).to_be_hidden()
