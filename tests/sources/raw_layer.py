"""Look at the raw layer."""

import hashlib

import duckdb

from dagster_project.sources.ingest import ingest


def ingest_crimes(folders, raw_dir):
    return ingest(folders, raw_dir, ["crimes"])["crimes"]


def raw_incidents(raw_dir):
    """The records of the listed parts, in file order, with normalized offense codes."""
    folder = raw_dir / "crimes"
    return duckdb.sql(
        f"""
        select incidents.*, files.file, files.feed, codes.code
        from read_parquet('{folder}/parts/*.parquet', file_row_number = true) as incidents
        join '{folder}/files.parquet' as files using (part_id)
        left join '{folder}/codes.parquet' as codes
            on codes.part_id = incidents.part_id and codes.role = 'offense' and codes.as_written = offense
        order by file, file_row_number
        """
    ).df()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
