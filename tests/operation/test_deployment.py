"""The files in deploy/ and the list of settings, against what the code really takes and serves."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import redis
import yaml

from whowrote.cli import main
from whowrote.jobs.queue import Queue
from whowrote.settings import Settings

ROOT = Path(__file__).parents[2]
KUBERNETES = ROOT / "deploy" / "kubernetes"
DOCKERFILE = (ROOT / "Dockerfile").read_text()
COMPOSE = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())["services"]
KUSTOMIZATION = yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())
OBJECTS = [each for name in KUSTOMIZATION["resources"] for each in yaml.safe_load_all((KUBERNETES / name).read_text())]
KEDA = ROOT / "deploy" / "keda"
SCALED_OBJECT, KEDA_POLICY = (each["spec"] for each in yaml.safe_load_all((KEDA / "scaling.yaml").read_text()))
CONFIGURED = dict(line.split("=") for line in KUSTOMIZATION["configMapGenerator"][0]["literals"])
REDIS_URL = urlsplit(CONFIGURED["WHOWROTE_REDIS_URL"])
VARIABLES = {f"WHOWROTE_{name.upper()}": field for name, field in Settings.model_fields.items()}
DRAIN_SECONDS = VARIABLES["WHOWROTE_DRAIN_SECONDS"].default


def named(kind):
    return {each["metadata"]["name"]: each["spec"] for each in OBJECTS if each["kind"] == kind}


def pod(component):
    return named("Deployment")[f"whowrote-{component}"]["template"]["spec"]


def container(component):
    (only,) = pod(component)["containers"]
    return only


def selected(labels):
    templates = {name: each["template"] for name, each in named("Deployment").items()}
    return {
        name: each["spec"] for name, each in templates.items() if labels.items() <= each["metadata"]["labels"].items()
    }


def options_of(command):
    """Parsed by the real command line, which refuses what it does not know."""
    program, name, *arguments = command
    assert program == "whowrote"
    return main.commands[name].make_context(name, arguments).params


def test_the_docs_list_every_setting_with_its_default():
    rows = dict(re.findall(r"^\| `(WHOWROTE_\w+)` \| (.*?) \|", (ROOT / "docs" / "operation.md").read_text(), re.M))
    assert rows.keys() == VARIABLES.keys()
    for name, field in VARIABLES.items():
        if not field.default_factory:
            assert rows[name] == ("unset" if field.default is None else str(field.default)), name


def test_every_variable_that_is_named_exists():
    files = [ROOT / "Dockerfile", *(ROOT / "deploy").rglob("*.yaml")]
    used = {name for file in files for name in re.findall(r"WHOWROTE_[A-Z_]+", file.read_text())}
    assert used - VARIABLES.keys() == {"WHOWROTE_PORT", "WHOWROTE_REDIS_PORT"}  # In a comment on service links.


def test_the_image_runs_and_checks_the_service(client):
    bind = options_of(json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1]))["bind"]
    port, path = re.search(r"'127.0.0.1', (\d+).*'GET', '(.*?)'", DOCKERFILE).groups()
    assert (bind, client.get(path).status_code) == (f"0.0.0.0:{port}", 200)


def test_compose():
    api, worker = COMPOSE["api"], COMPOSE["worker"]
    options = options_of(api["command"])
    assert (options["jobs"], options_of(worker["command"])) == (False, {})
    assert api["ports"] == [f"127.0.0.1:8000:{options['bind'].split(':')[1]}"]
    assert int(api["stop_grace_period"].removesuffix("s")) > DRAIN_SECONDS
    assert worker["healthcheck"] == {"disable": True}
    for service in (api, worker):
        assert (service["read_only"], service["tmpfs"]) == (True, ["/tmp"])
        assert service["volumes"] == [f"data:{re.search(r'WHOWROTE_HOME=(.*)', DOCKERFILE)[1]}"]
        assert "ports" not in COMPOSE[Settings(redis_url=service["environment"]["WHOWROTE_REDIS_URL"]).redis_url.host]


def test_both_run_the_same_redis():
    assert COMPOSE["redis"]["command"] == container("redis")["command"]


@pytest.mark.parametrize("component", ["api", "worker", "redis"])
def test_every_pod_is_confined(component):
    assert pod(component)["enableServiceLinks"] is False
    assert pod(component)["securityContext"]["runAsNonRoot"] is True
    assert container(component)["securityContext"]["readOnlyRootFilesystem"] is True
    assert container(component)["resources"]["requests"].keys() == {"cpu", "memory"}
    assert "memory" in container(component)["resources"]["limits"]
    name = f"whowrote-{component}"
    assert [*selected(named("Deployment")[name]["selector"]["matchLabels"])] == [name]


@pytest.mark.parametrize("component", ["api", "worker"])
def test_pods_share_the_storage_and_have_somewhere_to_write(component):
    options_of(container(component)["command"])
    assert f"USER {pod(component)['securityContext']['runAsUser']}\n" in DOCKERFILE
    volumes = {volume["name"]: volume for volume in pod(component)["volumes"]}
    mounts = {mount["mountPath"]: volumes[mount["name"]] for mount in container(component)["volumeMounts"]}
    claim = mounts[re.search(r"WHOWROTE_HOME=(.*)", DOCKERFILE)[1]]["persistentVolumeClaim"]["claimName"]
    assert named("PersistentVolumeClaim")[claim]["accessModes"] == ["ReadWriteMany"]
    assert "emptyDir" in mounts["/tmp"]
    assert {"configMapRef": {"name": KUSTOMIZATION["configMapGenerator"][0]["name"]}} in container(component)["envFrom"]


def test_probes_ask_public_routes_on_the_port_that_is_bound(client):
    api, paths = container("api"), client.get("/openapi.json").json["paths"]
    (port,) = api["ports"]
    assert options_of(api["command"])["bind"] == f"0.0.0.0:{port['containerPort']}"
    for probe, operation in {"startup": "ready", "readiness": "ready", "liveness": "live"}.items():
        asked = api[f"{probe}Probe"]["httpGet"]
        route = paths[asked["path"]]["get"]
        assert (asked["port"], route["operationId"], route["security"]) == (port["name"], operation, [])
    pause = int(api["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod("api")["terminationGracePeriodSeconds"] > pause + DRAIN_SECONDS


def test_services_and_the_autoscaler_find_their_pods():
    for service in named("Service").values():
        (target,) = selected(service["selector"]).values()
        assert service["ports"][0]["targetPort"] == target["containers"][0]["ports"][0]["name"]
    assert named("Service")[REDIS_URL.hostname]["ports"][0]["port"] == REDIS_URL.port
    (scaler,) = named("HorizontalPodAutoscaler").values()
    assert named("Deployment")[scaler["scaleTargetRef"]["name"]]["replicas"] == scaler["minReplicas"] >= 2


def test_the_plain_manifests_need_nothing_but_kubernetes():
    groups = {each["apiVersion"].rpartition("/")[0] for each in OBJECTS}
    assert groups <= {"", "apps", "autoscaling", "policy", "networking.k8s.io"}


def test_keda_counts_the_tasks_that_wait(redis_server):
    (trigger,) = SCALED_OBJECT["triggers"]
    watched = trigger["metadata"]
    queue = Queue(Settings(redis_url=f"redis://127.0.0.1:{redis_server.port}{REDIS_URL.path}", redis_timeout_seconds=5))
    with redis.Redis("127.0.0.1", redis_server.port, int(watched["databaseIndex"])) as client:
        assert queue.offer([("a", "first"), ("b", "first")])
        assert client.llen(watched["listName"]) == 2
        assert queue.dequeue()
        assert client.llen(watched["listName"]) == 1
    queue.storage.pool.disconnect()


def test_keda_reaches_redis_and_keeps_a_worker():
    overlay = yaml.safe_load((KEDA / "kustomization.yaml").read_text())
    assert [(KEDA / name).resolve() for name in overlay["resources"]] == [KUBERNETES.resolve(), KEDA / "scaling.yaml"]
    assert named("Deployment")[SCALED_OBJECT["scaleTargetRef"]["name"]]["template"]["spec"] == pod("worker")
    assert SCALED_OBJECT["minReplicaCount"] >= 1
    address = SCALED_OBJECT["triggers"][0]["metadata"]["address"]
    assert address == f"{REDIS_URL.hostname}.NAMESPACE.svc.cluster.local:{REDIS_URL.port}"
    assert [*selected(KEDA_POLICY["podSelector"]["matchLabels"])] == ["whowrote-redis"]
    (rule,) = KEDA_POLICY["ingress"]
    assert rule["ports"] == [{"port": container("redis")["ports"][0]["name"]}]
    # As two entries, they would admit every pod of KEDA's namespace, and not just its operator.
    assert [peer.keys() for peer in rule["from"]] == [{"namespaceSelector", "podSelector"}]
