from tests.web.clients import create_client


def test_every_operation_refuses_an_unknown_parameter_and_lists_its_own(server_url):
    with create_client(server_url) as client:
        paths = client.get("/openapi.json").json()["paths"]
        assert len(paths) > 20
        for path, operations in paths.items():
            for method, operation in operations.items():
                url = path.format(lang="en", lemma="rely")
                response = client.request(method, url, params={"langs": "de"})
                parameters = operation.get("parameters", [])
                names = sorted({each["name"] for each in parameters if each["in"] == "query"})
                expected = f"`langs`. Valid parameters: {', '.join(names) or 'none'}."
                assert response.status_code == 422, path
                assert response.json()["error"].endswith(expected), path


def test_only_a_list_parameter_takes_several_values(server_url):
    with create_client(server_url) as client:
        assert client.get("/v1/entries?lang=en&lang=de&kind=").status_code == 422
        assert client.get("/v1/entries?lang=en&lang=de&method=brent&method=default").is_success
        response = client.get("/v1/status?method=brent&method=default")
        assert response.status_code == 422 and "`method`" in response.json()["error"]
