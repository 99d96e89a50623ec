from tests.harness import Framelex


def test_prepare_lists_the_models_and_redis(framelex):
    stderr = framelex.run_command("prepare").stderr
    assert all(name in stderr for name in ("en_core_web_sm", "de_core_news_md", "redis-server"))
    assert not framelex.data_directory.exists()


def test_redis_is_located_only_if_it_is_needed(tmp_path):
    english = ("prepare", "--lang", "en")
    with Framelex(tmp_path, FRAMELEX_REDIS_SERVER="no-such-redis") as framelex:
        assert "no-such-redis" in framelex.run_command(*english, status=1).stderr
        assert "de_core" not in framelex.run_command(*english, "--no-redis").stderr
        assert (
            "secret"
            not in framelex.run_command(*english, "--redis", "redis://:secret@127.0.0.1").stderr
        )


def test_an_unknown_model_is_rejected(framelex):
    stderr = framelex.run_command("prepare", "--model", "de=large", status=1).stderr
    assert "There is no model 'large'" in stderr
