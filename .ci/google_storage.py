"""A model of Google Cloud Storage's JSON API, on loopback, for the tests of the `gs:` store.

It follows Google's reference for objects.get, list, insert and delete, for request preconditions
and for resumable uploads. Objects live in memory. Every bucket exists, and the bucket "read-only"
answers 403 to writes. Any other request gets a 400, so a test fails where the model ends.

Usage: google_storage.py PORT
"""

import base64
import functools
import gzip
import itertools
import json
import operator
import re
import sys
import threading
import uuid
from dataclasses import dataclass, field
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

ROUTE = re.compile(r"(/upload|/download)?/storage/v1/b/([^/]+)(/o(?:/(.+))?)?")
CHUNK = 256 * 1024
PAGE = 1000
CASTAGNOLI = 0x11EDC6F41
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def remainder(value):
    """Divides a polynomial over GF(2) by Castagnoli's. It halves a long one, as bytes are slow."""
    while (length := value.bit_length()) > 32:
        if length <= 128:
            value ^= CASTAGNOLI << (length - 33)
        else:
            half = 1 << (length - 1).bit_length() - 1
            value = multiply(value >> half, power_of_x(half)) ^ (value & (1 << half) - 1)
    return value


def multiply(value, factor):
    return functools.reduce(operator.xor, (value << i for i in range(32) if factor >> i & 1), 0)


@functools.cache
def power_of_x(exponent):
    """Returns the remainder of x to an exponent that is a power of two."""
    return 2 if exponent == 1 else remainder(multiply(*[power_of_x(exponent // 2)] * 2))


def crc32c(data):
    """Returns the checksum that the connector compares after each upload, as Google spells it."""
    message = int.from_bytes(data.translate(MIRRORED), "big") << 32 ^ 0xFFFFFFFF << 8 * len(data)
    digest = (remainder(message) ^ 0xFFFFFFFF).to_bytes(4, "little").translate(MIRRORED)
    return base64.b64encode(digest).decode()


class Failure(Exception):
    """An HTTP status, with the reason that Google gives for it."""


@dataclass
class Upload:
    """A resumable upload. Nobody sees its bytes until the last chunk has come."""

    bucket: str
    name: str
    query: dict
    data: bytearray = field(default_factory=bytearray)
    result: dict | None = None


class Storage:
    """The objects of all buckets. The caller holds the lock."""

    def __init__(self):
        self.lock = threading.Lock()
        self.objects = {}
        self.uploads = {}
        self.generations = itertools.count(1_700_000_000_000_000)

    def find(self, bucket, name, query):
        resource, data = self.objects.get((bucket, name), ({}, b""))
        if not resource or query.get("generation", resource["generation"]) != resource["generation"]:
            raise Failure(404, "notFound")
        return resource, data

    def require_writable(self, bucket, name, query):
        if bucket == "read-only":
            raise Failure(403, "forbidden")
        # Generation 0 stands for "there is no live object of this name".
        live = self.objects[bucket, name][0]["generation"] if (bucket, name) in self.objects else "0"
        if query.get("ifGenerationMatch", live) != live:
            raise Failure(412, "conditionNotMet")

    def publish(self, upload):
        self.require_writable(upload.bucket, upload.name, upload.query)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        upload.result = {
            "kind": "storage#object",
            "bucket": upload.bucket,
            "name": upload.name,
            "size": str(len(upload.data)),
            "generation": str(next(self.generations)),
            "metageneration": "1",
            "contentType": "application/octet-stream",
            "crc32c": crc32c(upload.data),
            "timeCreated": now,
            "updated": now,
        }
        self.objects[upload.bucket, upload.name] = (upload.result, bytes(upload.data))
        upload.data = bytearray()

    def list(self, bucket, query):
        prefix, delimiter = query.get("prefix", ""), query.get("delimiter")
        found = {}
        for (owner, name), (resource, _) in self.objects.items():
            if owner == bucket and name.startswith(prefix) and name >= query.get("startOffset", ""):
                cut = name.find(delimiter, len(prefix)) + 1 if delimiter else 0
                if cut:
                    found.setdefault(name[:cut], {})["prefixes"] = name[:cut]
                if not cut or (cut == len(name) and query.get("includeTrailingDelimiter") == "true"):
                    found.setdefault(name, {})["items"] = resource
        names = sorted(name for name in found if name > query.get("pageToken", ""))
        shown = names[: min(PAGE, int(query.get("maxResults", PAGE)))]
        page = {"kind": "storage#objects"}
        for name in shown:
            for kind, value in found[name].items():
                page.setdefault(kind, []).append(value)
        if len(shown) < len(names):
            page["nextPageToken"] = shown[-1]
        return page


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    storage = Storage()

    def serve(self):
        url = urlsplit(self.path)
        body = self.read_body()
        try:
            with self.storage.lock:
                status, content, headers = self.route(url.path, dict(parse_qsl(url.query)), body)
        except Failure as failure:
            status, reason = failure.args
            errors = [{"domain": "global", "reason": reason, "message": reason}]
            content, headers = {"error": {"code": status, "message": reason, "errors": errors}}, {}
        if isinstance(content, dict):
            content, headers = json.dumps(content).encode(), {"Content-Type": "application/json"}
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def read_body(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        while self.headers.get("Transfer-Encoding") == "chunked":
            size = int(self.rfile.readline(), 16)
            body += self.rfile.read(size + 2)[:size]
            if size == 0:
                break
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def route(self, path, query, body):
        match = ROUTE.fullmatch(path)
        if not match:
            raise Failure(400, f"the model has no {path}")
        bucket, name = match[2], unquote(match[4] or "")
        if "upload_id" in query:
            return self.resume(self.storage.uploads[query["upload_id"]], body)
        if self.command == "POST" and query.get("uploadType") == "resumable":
            name = query.get("name") or json.loads(body)["name"]
            self.storage.require_writable(bucket, name, query)
            key = uuid.uuid4().hex
            self.storage.uploads[key] = Upload(bucket, name, query)
            return 200, b"", {"Location": f"http://{self.headers['Host']}{path}?upload_id={key}"}
        if self.command == "DELETE" and name:
            self.storage.find(bucket, name, query)
            self.storage.require_writable(bucket, name, query)
            del self.storage.objects[bucket, name]
            return 204, b"", {}
        if self.command != "GET":
            raise Failure(400, f"the model has no {self.command} {self.path}")
        if not match[3]:
            return 200, {"kind": "storage#bucket", "name": bucket}, {}
        if not name:
            return 200, self.storage.list(bucket, query), {}
        resource, data = self.storage.find(bucket, name, query)
        return self.download(resource, data) if query.get("alt") == "media" else (200, resource, {})

    def download(self, resource, data):
        headers = {"x-goog-generation": resource["generation"]}
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if not wanted:
            return 200, data, headers
        first, last = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
        if first >= len(data):
            raise Failure(416, "requestedRangeNotSatisfiable")
        headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
        return 206, data[first : last + 1], headers

    def resume(self, upload, chunk):
        first, total = re.fullmatch(
            r"bytes (?:(\d+)-\d+|\*)/(\d+|\*)", self.headers["Content-Range"]
        ).groups()
        if upload.result is None:
            if first and (int(first) > len(upload.data) or (total == "*" and len(chunk) % CHUNK)):
                raise Failure(400, "invalid")
            upload.data += chunk[len(upload.data) - int(first or 0) :]
            if total != str(len(upload.data)):
                stored = {"Range": f"bytes=0-{len(upload.data) - 1}"} if upload.data else {}
                return 308, b"", stored
            self.storage.publish(upload)
        return 200, upload.result, {}

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256


Server(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
