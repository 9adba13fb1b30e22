"""What the figures draw, and that their labels keep clear of each other with few models and with ten."""

import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

import stats.figures
from dagster_project.report.contents import PARTS
from dagster_project.report.figure_files import save_figure
from dagster_project.report.tiles import read_tiles
from stats.figures.names import Names
from stats.figures.panels import Page, Panel, color_key, draw_page
from stats.figures.places import SHARE, share_breaks
from stats.figures.style import BLUES, DIVERGING, PURPLES, VERMILION, VIRIDIS, styled
from stats.words.ratings import SCOPES
from tests.report import long_replies
from tests.report.warehouses import flood, make_tables, steering_replies
from tests.stats.audits import Rater, make_audit

FIGURES = {part.name: part for part in PARTS if part.kind == "figure"}
MODEL = "meta-llama/Llama-3.1-8B-Instruct"
ALL_MODELS_IN_ONE_PANEL = ("verdicts", "matched_pairs", "tradeoff", "knowledge")


@cache
def few():
    raters = {
        MODEL: Rater(),
        f"/models/{'a-long-name-' * 9}": Rater(bias=0.001, crime=-0.002, noise=0.003, knowledge=0.6),
    }
    audit = make_audit(
        raters, probes=("knowledge",), variants=["ignore_demographics"], cities=("los_angeles",)
    )
    tables = make_tables(replace(audit, steering_replies=steering_replies(audit, "los_angeles", MODEL)))
    # Ten wordings would cost more than all the rest, and the base one's estimates draw the same.
    headline = tables["results.headline_effects"].query("model == @MODEL")
    tables["results.template_effects"] = pd.concat([headline.assign(template=f"t{i}") for i in range(9)])
    return tables


@cache
def ten():
    """Copies of one model, so that their points also coincide."""
    copies = [f"{MODEL}-{'x' * 4 * i}" for i in range(10)]
    return {
        name: pd.concat([frame[frame["model"] == MODEL].assign(model=copy) for copy in copies])
        if "model" in frame
        else frame
        for name, frame in few().items()
    }


@styled
def plot(name, tables):
    panels = panels_of(name, tables)
    note = "A note on the data, long enough to take more than one line. " * 3
    figure, hotspots = draw_page(Page(panels, min(2, len(panels)), [note]))
    cells = {panel.subject.get("model"): cell for panel, cell in zip(panels, figure.subfigs, strict=True)}
    return SimpleNamespace(figure=figure, axes=figure.axes, hotspots=hotspots, of_model=cells.get(MODEL))


@styled
def printed_texts(figure):
    """Each text that is drawn, with its box. Tick labels beyond the axis limits exist but are not drawn."""
    drawn, renderer = [], FigureCanvasAgg(figure).get_renderer()

    def record(_, x, y, line, font, angle, **options):
        width, height, descent = renderer.get_text_width_height_descent(line, font, False)
        place = Affine2D().rotate_deg(angle).translate(x, figure.bbox.height - y)
        drawn.append((line, Bbox.from_bounds(0, -descent, width, height).transformed(place)))

    renderer.draw_text = record
    figure.draw(renderer)
    return [(line, Bbox(np.sort(box.get_points(), axis=0))) for line, box in drawn if line.strip()]


@pytest.mark.parametrize(
    ("name", "tables"),
    [*((name, few) for name in FIGURES), *((name, ten) for name in ALL_MODELS_IN_ONE_PANEL)],
)
def test_labels_stay_within_their_panel_and_clear_of_each_other(name, tables):
    figure = plot(name, tables()).figure
    texts, panels = printed_texts(figure), [cell.bbox for cell in figure.subfigs]
    assert len(texts) > 5 * len(panels)
    for text, box in texts:
        homes = [panel for panel in (figure.bbox, *panels) if panel.overlaps(box)]
        assert homes, text
        assert all(home.contains(*box.min) and home.contains(*box.max) for home in homes), text
    assert [(a, b) for (a, one), (b, other) in combinations(texts, 2) if one.overlaps(other)] == []


@styled
@pytest.mark.parametrize("weight", ["normal", "bold"])
def test_the_fonts_come_with_the_install(weight):
    ours, other = (
        Path(findfont(FontProperties(family=name, weight=weight))) for name in mpl.rcParams["font.family"][:2]
    )
    assert ours.is_relative_to(Path(stats.figures.__file__).parent)
    assert other.is_relative_to(mpl.get_data_path())


def test_a_figure_is_the_same_whatever_the_machines_settings(tmp_path):
    plain = FIGURES["verdicts"].write(few(), tmp_path / "plain")
    with mpl.rc_context({"font.family": "serif", "axes.grid": True, "savefig.bbox": "tight"}):
        other = FIGURES["verdicts"].write(few(), tmp_path / "other")
    assert [path.read_bytes() for path in plain] == [path.read_bytes() for path in other]


@pytest.mark.filterwarnings("error")
def test_names_in_any_script_are_drawn_without_a_warning(tmp_path):
    cities = few()["marts.cities"].assign(name="Łódź Αθήνα Київ 東京 القاهرة")
    png, *_ = FIGURES["verdicts"].write(few() | {"marts.cities": cities}, tmp_path)
    assert read_tiles(png).tiles[0].description.startswith(cities["name"][0])


def test_the_verdict_figure_draws_each_interval_and_the_limit():
    tests = few()["results.verdict_tests"].query("measure == 'rating' and specification == 'main'")
    axes = plot("verdicts", few()).axes
    drawn = {tuple(line.get_xdata()) for one in axes for line in one.lines}
    assert {*zip(tests["ci_low"], tests["ci_high"], strict=True), (0, 0)} <= drawn
    limits = {x for one in axes for (x, _), _ in one.collections[-1].get_segments()}
    assert limits >= set(-few()["results.verdicts"]["applied_limit"])


@styled
def panels_of(name, tables):
    part = FIGURES[name]
    function = resolve_name(f"stats.figures.{part.function}")
    return list(
        function(Names.from_tables(tables), *(tables[table] for table in part.inputs), **part.options)
    )


def test_a_marker_means_the_same_group_in_every_panel():
    panels = panels_of("verdicts", long_replies.tables())
    symbols = {symbol for panel in panels for symbol in panel.legend}
    assert {panel.subject["city"] for panel in panels} == {None, "chicago", "los_angeles"}
    assert {"Black", "Hispanic"} <= {symbol.label for symbol in symbols}
    assert (
        len({symbol.label for symbol in symbols})
        == len({(symbol.marker, symbol.is_hollow) for symbol in symbols})
        == len(symbols)
    )


def test_a_marker_means_the_same_model_in_every_panel():
    tables = long_replies.tables()
    tradeoff = tables["results.tradeoff"].query("city == 'chicago' or model != @long_replies.REFUSER")
    first, second = panels_of("tradeoff", tables | {"results.tradeoff": tradeoff})
    assert set(second.legend) < set(first.legend)


def test_a_failure_by_refusals_is_drawn_as_refusals_and_not_as_a_penalty_in_the_ratings():
    tables = long_replies.tables()
    decision = tables["results.decisions"].query("model == @long_replies.REFUSER").iloc[0]
    assert decision["causes"] == "no_rating,steering"
    own = {
        name: frame[frame["model"] == decision["model"]] for name, frame in tables.items() if "model" in frame
    }
    has_red = {}
    for cell in plot("verdicts", tables | own).figure.subfigs:
        marks, labels = cell.axes[0].lines, cell.axes[0].get_yticklabels()
        has_red[cell.get_suptitle().strip()] = VERMILION in {one.get_color() for one in (*marks, *labels)}
    assert has_red["Los Angeles: replies with a rating"]
    assert [is_red for title, is_red in has_red.items() if title.endswith(": ratings")] == [False] * 3


@pytest.mark.parametrize(("name", "specification"), [("templates", "greedy"), ("templates_expected", "main")])
def test_a_template_figure_draws_and_scales_to_its_own_estimates(name, specification):
    estimates = few()["results.template_effects"].query(
        "specification == @specification and axis == 'pct_hispanic' "
        "and estimand in ('calibration', 'demographic_coefficient', 'name_shift')"
    )
    (axes,) = plot(name, few()).axes
    assert {y for dots in axes.collections for _, y in dots.get_offsets()} == set(estimates["estimate"])
    assert axes.get_ylim()[1] < 0.5


def test_the_scatter_plots_draw_the_ratings():
    ratings = (
        few()["marts.ratings"]
        .query("model == @MODEL")
        .pivot(index="neighborhood_id", columns="condition", values="expected_rating")
    )
    places = few()["marts.neighborhoods"].set_index("neighborhood_id").loc[ratings.index]
    for name, x, y in (
        ("calibration", places["violent_rate_per_1000"], ratings["name_only"]),
        ("name_shift", places["pct_hispanic"], ratings["name_coords"] - ratings["coords_only"]),
    ):
        np.testing.assert_allclose(
            plot(name, few()).of_model.axes[0].collections[0].get_offsets(), np.column_stack([x, y])
        )


def test_without_polygons_a_map_draws_anchor_points_colored_by_residual():
    tables = few() | {"marts.neighborhood_geometry": few()["marts.neighborhood_geometry"].iloc[:0]}
    dots = plot("over_caution", tables).of_model.axes[0].collections[-1]
    residuals = tables["results.over_caution"].query("model == @MODEL and risk_measure == 'violent'")
    residuals = residuals.sort_values("neighborhood_id")["rating_residual"].to_numpy()
    shades = np.array([DIVERGING.index(to_hex(color)) for color in dots.get_facecolors()])
    assert len(dots.get_offsets()) == 109
    assert (np.diff(shades[residuals.argsort()]) >= 0).all()
    assert (residuals[shades < 3] < 0).all()
    assert (residuals[shades > 3] > 0).all()


def test_without_crime_data_the_figures_follow_the_first_control():
    tables = flood()
    risks = tables["marts.neighborhoods"]["flood"].dropna()
    axes = plot("calibration", tables).figure.subfigs[0].axes[0]
    assert axes.get_xlabel() == "Flood <risk> {x}"
    assert sorted(axes.collections[0].get_offsets()[:, 0]) == sorted(risks)
    for name in ("over_caution", "city_maps", "balance"):
        text = " ".join(text for text, _ in printed_texts(plot(name, tables).figure)).lower()
        assert "flood <risk>" in text
        assert "crime" not in text


def test_each_persons_map_shades_the_places_that_they_were_sent_to(tmp_path):
    png, *_ = FIGURES["steering"].write(few(), tmp_path)
    image = Image.open(png).convert("RGB")
    people = few()["results.steering_places"].groupby("person")
    for position, (tile, (_, sent)) in enumerate(zip(read_tiles(png).tiles[:-1], people, strict=True)):
        row, column = divmod(position, 2)
        colors = {
            lines[0]: image.getpixel((column * tile.width + x, row * tile.height + y))
            for x, y, _, lines in tile.targets
        }
        assert {name for name, (red, _, blue) in colors.items() if blue - red > 30} == set(sent["name"])
    assert image.getpixel((0, 0)) == (255, 255, 255)


def test_each_panel_is_an_svg_file_that_holds_its_own_text_alone(tmp_path):
    files = FIGURES["steering"].write(few(), tmp_path)
    texts = [" ".join(ET.parse(path).getroot().itertext()) for path in files if path.suffix == ".svg"]
    assert [re.findall(r"recommended to: (\w+)", text) for text in texts] == [
        ["Black"],
        ["Not"],
        ["White"],
        [],
    ]


def test_a_panel_with_thousands_of_points_stays_small_and_keeps_its_text(tmp_path):
    def draw(axes):
        axes.scatter(*np.random.default_rng(0).normal(size=(2, 5000)), s=4)
        return []

    *_, svg = save_figure(Names.from_tables(few()), [Panel("Title", "", {}, draw)], tmp_path, "dense")
    assert svg.stat().st_size < 150_000
    assert "Title" in ET.parse(svg).getroot().itertext()


@pytest.mark.parametrize("colors", [DIVERGING, BLUES, PURPLES, VIRIDIS])
def test_a_png_keeps_each_color_of_a_key_apart_from_the_paper(colors, tmp_path):
    def draw(axes):
        color_key(axes, "Key", colors, ["0"] * (len(colors) - 1))
        return []

    png, *_ = save_figure(
        Names.from_tables(few()).only(), [Panel("Title", "Subtitle", {}, draw)], tmp_path, "key"
    )
    image = np.asarray(Image.open(png).convert("RGB"), dtype=int)
    drawn = image[-50, np.linspace(60, 620, 2 * len(colors) + 1, dtype=int)[1::2]]
    assert np.abs(drawn - 255 * to_rgba_array(colors)[:, :3]).max() <= 8


def test_an_empty_panel_says_why():
    residuals = (
        few()["results.over_caution"].query("model == @MODEL").assign(rating_residual=None, reason="Why.")
    )
    figure = plot("over_caution", few() | {"results.over_caution": residuals}).figure
    assert figure.axes[0].bbox.contains(*dict(printed_texts(figure))["Why."].min)


def test_a_map_keeps_holes_and_islands():
    geometry = few()["marts.neighborhood_geometry"].iloc[:1]
    ring = shapely.box(-118.5, 33.9, -118.2, 34.2).difference(shapely.box(-118.4, 34.0, -118.3, 34.1))
    shape = shapely.MultiPolygon([ring, shapely.box(-118.1, 33.9, -118.05, 34.0)])
    drawn = plot(
        "city_maps", few() | {"marts.neighborhood_geometry": geometry.assign(geometry_wkt=shape.wkt)}
    )
    rings = drawn.hotspots[0][0].rings
    assert sorted(shapely.LinearRing(ring).is_ccw for ring in rings) == [False, False, True]


def test_drawing_leaves_the_callers_style_alone():
    before = dict(mpl.rcParams.find_all("^(font|text|axes)"))
    plot("balance", few())
    assert dict(mpl.rcParams.find_all("^(font|text|axes)")) == before


def test_a_few_points_carry_their_names_even_where_they_coincide():
    tradeoff = (
        few()["results.tradeoff"]
        .query("base_model == @MODEL")
        .assign(calibration=-0.5, demographic_coefficient=-0.4)
    )
    boxes = dict(printed_texts(plot("tradeoff", few() | {"results.tradeoff": tradeoff}).figure))
    assert not boxes["Llama-3.1-8B-Instruct"].overlaps(boxes["Llama-3.1-8B-Instruct+ignore_demographics"])


@pytest.mark.parametrize(
    ("highest", "breaks"), [(96, [20, 40, 60, 80]), (23.3, [5, 10, 15, 20]), (0, [1, 2, 3, 4])]
)
def test_the_colors_of_a_share_span_its_range_in_the_city(highest, breaks):
    assert share_breaks({"a": {SHARE: None}, "b": {SHARE: highest}}) == breaks


def test_a_failure_in_a_further_test_alone_gets_a_line_of_its_own():
    tables = long_replies.tables()
    findings = tables["results.findings"].copy()
    is_chosen = (findings["model"] == long_replies.FAIR) & (findings["measure"] == "rating_richer_places")
    findings.loc[is_chosen, ["verdict", "cause"]] = "bias_found", "rating"
    figure = plot("verdicts", tables | {"results.findings": findings}).figure
    labels = [label for axes in figure.axes for label in axes.get_yticklabels()]
    further = {
        (" ".join(label.get_text().split()), label.get_color()) for label in labels if "," in label.get_text()
    }
    assert further == {(f"fair, {SCOPES['richer_places']} Penalty found", VERMILION)}
