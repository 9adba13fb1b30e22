"""The maintainer's pipeline that makes data/atlas. It is not part of the installed package."""
