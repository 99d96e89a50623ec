import re
from importlib.metadata import version

import kubernetes_validate
import pytest
import yaml

from tests.deploy.files import get_pod_templates, read_image_variables, read_instructions
from tests.deploy.tools import find_trivy_failures
from tests.harness import PROJECT_DIRECTORY


@pytest.mark.parametrize("release", ["1.30", "1.37"])
def test_manifests_match_the_schemas(manifests, release):
    for manifest in manifests:
        assert kubernetes_validate.validate(manifest, release, strict=True) == release


def test_trivy_accepts_the_manifests(manifests, tmp_path):
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(manifests))
    assert find_trivy_failures(tmp_path / "all.yaml", "kubernetes") == set()


def test_pods_match_the_image(manifests):
    data, cache = map(read_image_variables().get, ("FRAMELEX_DATA", "FRAMELEX_CACHE"))
    [claim] = [manifest for manifest in manifests if manifest["kind"] == "PersistentVolumeClaim"]
    assert claim["spec"]["accessModes"] == ["ReadWriteMany"]
    for pod in (template["spec"] for template in get_pod_templates(manifests).values()):
        [container], [init_container] = pod["containers"], pod["initContainers"]
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        mounts = {mount["mountPath"]: volumes[mount["name"]] for mount in container["volumeMounts"]}
        assert mounts[data]["persistentVolumeClaim"]["claimName"] == claim["metadata"]["name"]
        [target] = init_container["volumeMounts"]
        assert init_container["command"][-2:] == [f"{cache}/.", target["mountPath"]]
        assert mounts[cache]["name"] == target["name"]
        assert container["image"] == init_container["image"] == f"framelex:{version('framelex')}"
        assert read_instructions("USER") == [
            "{runAsUser}:{runAsGroup}".format(**pod["securityContext"])
        ]


def test_service_links_are_disabled(manifests):
    assert {pod["spec"]["enableServiceLinks"] for pod in get_pod_templates(manifests).values()} == {
        False
    }


def test_the_service_selects_the_web_pods(manifests):
    [service] = [manifest["spec"] for manifest in manifests if manifest["kind"] == "Service"]
    [web] = [
        p
        for p in get_pod_templates(manifests).values()
        if p["metadata"]["labels"] == service["selector"]
    ]
    [port] = web["spec"]["containers"][0]["ports"]
    assert port["name"] == service["ports"][0]["targetPort"]
    assert [str(port["containerPort"])] == read_instructions("EXPOSE")


def test_secrets_are_those_that_the_docs_create(manifests):
    containers = [pod["spec"]["containers"][0] for pod in get_pod_templates(manifests).values()]
    keys = {v["valueFrom"]["secretKeyRef"]["key"] for c in containers for v in c["env"]}
    assert keys == set(
        re.findall(r"--from-literal=(\w+)", (PROJECT_DIRECTORY / "docs/deployment.md").read_text())
    )
    assert "Secret" not in {manifest["kind"] for manifest in manifests}
