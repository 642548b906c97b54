"""A typed question, then a gated tool, with only Python's standard library.

BECKON_KEY=... python3 examples/python_agent.py
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

URL = os.environ.get("BECKON_URL", "http://127.0.0.1:4680").rstrip("/")
KEY = os.environ.get("BECKON_KEY", "").strip()
SESSION = f"python-{uuid.uuid4()}"
POLL_SECONDS = 50
PATIENCE_SECONDS = 600


class BeckonError(Exception):
    pass


def call(path, body=None, headers=None, patience=0):
    """One call. While Beckon is down it is repeated for `patience` seconds, so it must be safe to repeat."""
    request = urllib.request.Request(
        f"{URL}/api/v1{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {KEY}", "Content-Type": "application/json", **(headers or {})},
    )
    give_up_at = time.monotonic() + patience
    while True:
        try:
            with urllib.request.urlopen(request, timeout=POLL_SECONDS + 15) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            is_problem = error.headers.get_content_type() == "application/problem+json"
            problem = json.load(error)["detail"] if is_problem else f"{URL} answered {error.code}."
            if error.code not in (502, 503, 504):
                raise BeckonError(problem) from None
        except (OSError, http.client.HTTPException):
            problem = f"Beckon cannot be reached at {URL}."
        if time.monotonic() >= give_up_at:
            raise BeckonError(problem)
        time.sleep(1)


def ask(question, **fields):
    """Waits for a person, and returns the settled request."""
    body = {"dimension": "information", "question": question, "session": SESSION, **fields}
    request = call("/requests", body, {"Idempotency-Key": str(uuid.uuid4())}, patience=5)
    print(f"Answer it at {request['url']}", flush=True)
    while request["status"] == "pending":
        request = call(f"/requests/{request['id']}?wait={POLL_SECONDS}", patience=PATIENCE_SECONDS)
    return request


def report(call_id, **outcome):
    try:
        call("/outcomes", {"call_id": call_id, **outcome})
    except BeckonError as error:
        print(f"The outcome was not recorded: {error}", file=sys.stderr)


def run_gated(tool, args, required_authority):
    """Runs `tool` only after an allow, with the arguments that were allowed."""
    call_id = str(uuid.uuid4())
    body = {
        "call_id": call_id,
        "session": SESSION,
        "tool": tool.__name__,
        "args": args,
        "required_authority": required_authority,
    }
    decision = call("/gate", body)
    if decision["decision"] == "pending":
        print(f"Approve it at {decision['request_url']}", flush=True)
    while decision["decision"] == "pending":
        decision = call(f"/gate?wait={POLL_SECONDS}", body, patience=PATIENCE_SECONDS)
    if decision["decision"] != "allow":
        raise BeckonError(" ".join(filter(None, [decision["reason"], decision["comment"], decision["guidance"]])))
    try:
        result = tool(**decision["args"])
    except Exception as error:
        report(call_id, ok=False, error=repr(error))
        raise
    report(call_id, ok=True)
    return result


def deploy(region, replicas):
    return f"Deployed {replicas} to {region}."


def main():
    schema = {
        "type": "object",
        "properties": {"region": {"enum": ["eu", "us"]}, "replicas": {"type": "integer", "minimum": 1}},
        "required": ["region", "replicas"],
        "additionalProperties": False,
    }
    request = ask("Where should staging run?", schema=schema)
    if request["status"] == "answered":
        print(run_gated(deploy, request["result"]["value"], ["infra.change"]))
    else:
        print(request["result"]["guidance"])
    call("/sessions/end", {"session": SESSION})


if __name__ == "__main__":
    if not KEY:
        sys.exit("Set BECKON_KEY to an agent's key. The Agents page makes one.")
    try:
        main()
    except BeckonError as error:
        sys.exit(str(error))
