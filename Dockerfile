FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/playground && /opt/playground/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/playground /opt/playground
RUN useradd --create-home --uid 10001 playground
USER 10001
WORKDIR /home/playground
# Few malloc arenas keep memory level: every rerun has a thread of its own.
ENV PATH=/opt/playground/bin:$PATH MALLOC_ARENA_MAX=2
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["python", "-c", \
  "import os, posixpath, urllib.request as r; r.urlopen('http://127.0.0.1:8501' + posixpath.join('/', os.getenv('STREAMLIT_SERVER_BASE_URL_PATH', ''), '_stcore/health'))"]
CMD ["nn-playground", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
