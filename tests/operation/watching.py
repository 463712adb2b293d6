"""Reading a service's metrics and log from outside."""

import json

from prometheus_client.parser import text_string_to_metric_families


def metrics_of(api):
    """By a sample's name, followed by the values of its labels in the order of their names."""
    response = api.get("/metrics")
    assert response.status_code == 200, response.text
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    return {(sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value for sample in samples}


def lines_of(log):
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]]
