FROM python:3.11-slim
RUN --mount=target=/source pip install --no-cache-dir --prefer-binary /source \
    && useradd --create-home wenbai
USER wenbai
ENV NBSITE_DATA_DIR=/home/wenbai
VOLUME /home/wenbai
EXPOSE 8000
ENTRYPOINT ["nbsite"]
CMD ["start", "--host", "0.0.0.0"]
