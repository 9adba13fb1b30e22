"""Where the bundled data and the dbt project are, in a checkout and in a wheel."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parents[1]
_ROOT = PACKAGE_DIR if (PACKAGE_DIR / "data").is_dir() else PACKAGE_DIR.parent

DATA_DIR = _ROOT / "data"
DBT_DIR = _ROOT / "dbt"
