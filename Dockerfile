# Any Debian or Ubuntu image with Python 3.11 or later and its venv module will do.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
# For the compiled kernels. Without a compiler the build would quietly give their slower numpy form.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev python3-dev
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir "uv>=0.9,<1"
ENV UV_PROJECT_ENVIRONMENT=/opt/whowrote UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra s3 --no-install-project
COPY README.md LICENSE hatch_build.py ./
COPY service service
COPY models/registry models/registry
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra s3 --no-editable && /opt/whowrote/bin/python -c "import whowrote.kernels.compiled"

FROM ${BASE_IMAGE}
COPY --from=build /opt/whowrote /opt/whowrote
RUN useradd --uid 10001 --create-home --home-dir /data whowrote
ENV PATH=/opt/whowrote/bin:$PATH WHOWROTE_HOME=/data
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=4); c.request('GET', '/health/ready'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["whowrote", "serve", "--bind", "0.0.0.0:8000"]
