import re
from importlib.metadata import distribution

from packaging.requirements import Requirement

from tests.harness import PROJECT_DIRECTORY


def collect_metadata(name, extras, metadata_by_name):
    """Add the metadata of the library `name`, and of all that it requires."""
    library = distribution(name)
    metadata_by_name[library.name] = library.metadata
    for requirement in map(Requirement, library.requires or ()):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            collect_metadata(requirement.name, requirement.extras, metadata_by_name)
    return metadata_by_name


def has_copyleft_licence(metadata):
    summary = metadata.get("License-Expression") or metadata.get("License", "").partition("\n")[0]
    return re.search("GPL|MPL", " ".join([summary, *metadata.get_all("Classifier", [])]))


def test_the_notice_names_every_library_with_a_copyleft_licence():
    metadata_by_name = collect_metadata("framelex", (), {})
    names = [name for name, metadata in metadata_by_name.items() if has_copyleft_licence(metadata)]
    notice = (PROJECT_DIRECTORY / "NOTICE.md").read_text("utf-8")
    assert names
    assert [name for name in names if f"`{name}`" not in notice] == []
