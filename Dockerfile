# gate for CI systems other than GitHub Actions. See docs/other-ci.md.
# The local extra needs 3.14. Without it, 3.15 works too.
ARG PYTHON=3.14

FROM python:${PYTHON}-slim AS build
# Any of local, metrics and parquet, separated by commas.
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml README.md action/constraints.txt ./
COPY gate gate
RUN python -m venv --without-pip /opt/gate \
    && python -m venv installer \
    && installer/bin/pip install --no-cache-dir --constraint constraints.txt uv \
    && installer/bin/uv pip install --python /opt/gate --no-cache --compile-bytecode \
        --constraint constraints.txt --build-constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

# This base has the CA certificates that gate's HTTP client reads. Its `python` and `pip` are left to the app.
FROM python:${PYTHON}-slim
COPY --from=build /opt/gate /opt/gate
RUN test -s /etc/ssl/certs/ca-certificates.crt \
    && ln -s /opt/gate/bin/gate /usr/local/bin/gate \
    && useradd --create-home --uid 1000 gate
USER 1000
WORKDIR /home/gate
ENTRYPOINT ["gate"]
CMD ["--help"]
