"""Signs webhooks as their senders do."""

import base64
import hmac
import time

from tests.server.asking import ask

SECRET, OTHER_SECRET = (f"whsec_{base64.b64encode(key * 24).decode()}" for key in (b"a", b"b"))


def webhook(verify="standard", secret="{{secrets.HOOK}}", **fields):
    return {"type": "webhook", "verify": verify, **({} if verify == "none" else {"secret": secret}), **fields}


def signed(verify, body, *secrets, at=None, id="msg_1"):
    """Return the headers of a webhook, with a signature for each secret."""
    at, secrets = int(time.time()) if at is None else at, secrets or [SECRET]
    if verify == "github":
        return {"X-Hub-Signature-256": f"sha256={hmac.digest(secrets[0].encode(), body, 'sha256').hex()}"}
    if verify == "stripe":
        macs = [hmac.digest(secret.encode(), f"{at}.".encode() + body, "sha256") for secret in secrets]
        return {"Stripe-Signature": ",".join([f"t={at}", *(f"v1={mac.hex()}" for mac in macs)])}
    keys = [base64.b64decode(secret.removeprefix("whsec_")) for secret in secrets]
    macs = [hmac.digest(key, f"{id}.{at}.".encode() + body, "sha256") for key in keys]
    signatures = " ".join(f"v1,{base64.b64encode(mac).decode()}" for mac in macs)
    return {"Webhook-Id": id, "Webhook-Timestamp": str(at), "Webhook-Signature": signatures}


async def deliver(server, body, headers=(), to="p"):
    return await ask(server, f"POST /api/webhooks/{to}", token=None, data=body, headers=headers)
