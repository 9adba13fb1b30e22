"""Where a city's data are published, and how the outside services are reached."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from dagster_project.core.web.settings import HttpSettings
from dagster_project.study.settings import Settings


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("must be an address that starts with https:// or http://")
    if parts.username is not None:
        # Addresses are published with the warehouse, as the provenance of each file.
        raise ValueError("must not hold a user name or password")
    return url.strip().rstrip("/")


def _quoted_code(code: object) -> object:
    if isinstance(code, int):
        raise ValueError('must be in quotes, with its leading zeros, as in "031": YAML reads 031 as 25')
    return code


Url = Annotated[str, AfterValidator(_web_address)]
StateCode = Annotated[str, Field(pattern=r"^\d{2}$"), BeforeValidator(_quoted_code)]
CountyCode = Annotated[str, Field(pattern=r"^\d{3}$"), BeforeValidator(_quoted_code)]


class SocrataPortal(Settings):
    """A dataset on a Socrata site: `url` is the site, such as https://data.cityofchicago.org."""

    kind: Literal["socrata"]
    url: Url
    dataset: str = Field(pattern=r"^[a-z0-9]{4}-[a-z0-9]{4}$")


class ArcgisPortal(Settings):
    """A layer of an ArcGIS service: `url` ends in FeatureServer/<n> or MapServer/<n>."""

    kind: Literal["arcgis"]
    url: Url


CrimePortal = Annotated[SocrataPortal | ArcgisPortal, Field(discriminator="kind")]


class BoundaryPortal(Settings):
    """Neighborhood polygons: the address of a GeoJSON file, or of an ArcGIS layer."""

    kind: Literal["geojson", "arcgis"]
    url: Url


class Census(Settings):
    """The counties that a US city touches, as FIPS codes, and the last year of the five-year ACS."""

    state: StateCode
    counties: tuple[CountyCode, ...] = Field(min_length=1)
    year: int = Field(2023, ge=2010)


class Services(Settings, HttpSettings):
    """Addresses and patience. Keys and tokens come from the environment, never from here."""

    census_api_url: Url = "https://api.census.gov/data"
    census_summary_url: Url = "https://www2.census.gov/programs-surveys/acs/summary_file"
    census_tracts_url: Url = "https://www2.census.gov/geo/tiger"
    wikipedia_api_url: Url = "https://en.wikipedia.org/w/api.php"
    pageviews_url: Url = "https://wikimedia.org/api/rest_v1/metrics/pageviews"
    infinigram_url: Url = "https://api.infini-gram.io"
    # From the start of an address in a city file to the start of its mirror.
    mirrors: dict[Url, Url] = Field(default_factory=dict)

    page_size: int = Field(50_000, ge=1)
    reconcile_days: float = Field(30.0, gt=0)

    pageviews_year: int = Field(2023, ge=2016)
    corpus_index: str = "v4_dolma-v1_7_llama"
    prominence_requests_per_minute: float = Field(180.0, gt=0)

    def locate(self, url: str) -> str:
        """Where to ask for `url`: at the mirror with the longest matching prefix, or else as it is."""
        for prefix in sorted(self.mirrors, key=len, reverse=True):
            rest = url.removeprefix(prefix)
            if rest != url and rest[:1] in ("", "/", "?"):
                return self.mirrors[prefix] + rest
        return url
