"""Build WARC records byte by byte, with any headers."""


def create_record(block, record_type, headers):
    return (
        (
            f"WARC/1.0\r\nWARC-Type: {record_type}\r\nWARC-Target-URI: https://example.org/1\r\n"
            f"{headers}Content-Length: {len(block)}\r\n\r\n"
        ).encode()
        + block
        + b"\r\n\r\n"
    )


def create_response(body, http_headers="", warc_headers=""):
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{http_headers}\r\n"
    return create_record(head.encode() + body, "response", warc_headers)


def create_conversion(body, warc_headers=""):
    return create_record(body, "conversion", f"Content-Type: text/plain\r\n{warc_headers}")
