"""Access control. Every request here goes to the test's own server, whatever its headers say."""

import pytest

from tests.web.clients import create_client, serve_without_workers

TOKEN = "a:long-secret"
NAVIGATION = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://news.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        NAVIGATION,
        {"Host": "news.example"},
        {"Host": "localhost.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "[::1"},
    ],
)
def test_other_sites_can_neither_post_nor_read(api, headers):
    for method, path in (("POST", "documents"), ("GET", "export"), ("OPTIONS", "documents")):
        response = api.request(method, f"/v1/{path}", headers=headers)
        assert response.status_code == 403
        assert not any(name.startswith("access-control") for name in response.headers)


def test_same_origin_requests_loopback_hosts_and_links_are_allowed(api, demo):
    behind_proxy = {"Origin": "https://lexicon.example", "Sec-Fetch-Site": "same-origin"}
    for headers in ({"Origin": demo}, {"Host": "localhost:80"}, {"Host": "[::1]:80"}, behind_proxy):
        assert api.get("/v1/status", headers=headers).is_success
    page = api.get("/", headers=NAVIGATION)
    assert page.is_success
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]


def test_a_token_is_required_except_for_the_health_checks(framelex, store):
    _, url = serve_without_workers(framelex, "--redis", store.url, "--token", TOKEN)
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    with create_client(url) as client:
        routes = client.get("/openapi.json", headers=bearer).json()["paths"]
        files = dict.fromkeys(("/", "/docs", "/openapi.json", "/dashboard/main.js"), ("get",))
        public_paths = {
            path
            for path, methods in (routes | files).items()
            for method in methods
            if client.request(method, path).status_code != 401
        }
        assert public_paths == {"/healthz", "/readyz"}
        for invalid_header in (
            b"Bearer",
            b"Bearer a:long",
            b"Bearer \xfc",
            b"Basic ?\xfc",
            b"Basic Og==",
        ):
            assert (
                client.get("/v1/status", headers={"Authorization": invalid_header}).status_code
                == 401
            )
        assert client.get("/v1/status", params={"token": TOKEN}).status_code == 401
        assert client.get("/v1/status", auth=("anyone", TOKEN)).is_success
        assert client.get("/v1/status", headers=bearer | {"Host": "lexicon.example"}).is_success
        cross_site_headers = bearer | {"Origin": "https://news.example"}
        assert client.post("/v1/documents", headers=cross_site_headers).status_code == 403
